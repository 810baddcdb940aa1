import re
from itertools import product
from pathlib import Path

import pytest
import xlsxwriter

import logicpref as lp
from logicpref.feasibility.feasibility import Feasibility

BIKE = """namespace shop.bikes
include
    Boolean.*
    Arithmetic.aggregate-function

features // the tree
    Bike {abstract, Price 400, Maker 'A // B', Box {Price 9, Sizes [1, 'x']}}
        mandatory
            /* It comes
               in two kinds. */
            Boolean Gears\t
                alternative
                    Hub {Price 150.5, constraint Light => Belt}
// a comment at the margin
                    Chain {Price -20}

        optional
            Belt {Price 90}
            "Extra (all)"
                or
                    Light
                    Bell
constraints
    Belt => Hub
    !Bell | Light & Hub <=> (Chain |
  Belt)
    Chain | 640 >= sum(Price) | "Extra (all)"
"""
TWIN = """c the same, without prices
c 1 Bike
c 2 Gears
c 3 Hub
c 4 Chain
c 5 Belt
c 6 "Extra (all)"
c 7 Light
c 8 Bell
p cnf 8 12
1 0 2 0
3 4 0
-3 -4 0
-6 7
  8 0
6 -7 0
6 -8 0
c in between
-7 5 0
-5 3 0
-8 7 0
4 5 0
4 6 0
%
0
"""


def feasible(model):
    points = model.space.numbered(0, model.space.size)
    return set(map(tuple, points[Feasibility.of(model).allowed(points)].tolist()))


def is_a_bike(bike, gears, hub, chain, belt, extra, light, bell):
    tree = bike and gears and hub + chain == 1 and extra == (light or bell)
    price = 400 + 150.5 * hub - 20 * chain + 90 * belt
    rules = light <= belt <= hub and (not bell or (light and hub)) == (chain or belt)
    return tree and rules and (chain or price <= 640 or extra)


@pytest.mark.parametrize("line_break", ["\n", "\r\n"])
def test_a_feature_model_means_what_it_says(write, line_break):
    path = write("bike.uvl", "")
    path.write_bytes(BIKE.replace("\n", line_break).encode())
    model = lp.load(path)
    assert feasible(model) == {own for own in product([0, 1], repeat=8) if is_a_bike(*own)}
    assert [total.name for total in model.totals] == ["Price"]
    assert lp.loads(lp.dumps(model)) == model


def test_a_feature_model_agrees_with_its_twin(write):
    uvl, dimacs = lp.load(write("bike.uvl", BIKE)), lp.load(write("bike.cnf", TWIN))
    assert uvl.variables == dimacs.variables
    cheap = (1, 1, 1, 0, 0, 1, 0, 1)  # only a bell, which the twin's clauses leave out
    assert feasible(uvl) - feasible(dimacs) == {cheap}
    assert feasible(dimacs) <= feasible(uvl)


@pytest.mark.parametrize(
    ("group", "counts"),
    [("[2]", {2}), ("[1..2]", {1, 2}), ("[0..1]", {0, 1}), ("[2..*]", {2, 3}), ("[4..5]", set())],
)
def test_a_group_cardinality(write, group, counts):
    text = f"features\n\tR\n\t\t{group}\n\t\t\tA\n\t\t\tB\n\t\t\tC"
    assert {sum(own) - 1 for own in feasible(lp.load(write("a.uvl", text)))} == counts


def test_product_files_combine_with_others(write, cli, tmp_path):
    wishes = write(
        "wishes.cpn", "prefer Belt: no > yes\ntotal Price: 5 if Bell = yes\nrequire Light"
    )
    best = lp.best(lp.load(write("bike.uvl", BIKE), wishes), given={"Bell": "yes"}).optima[0]
    assert best.totals == {"Price": 645.5}
    with pytest.raises(lp.InfeasibleError, match=r"bike.cnf:19 \(require not Light or Belt\)"):
        lp.best(lp.load(write("bike.cnf", TWIN), wishes), given={"Belt": "no"})
    cli("convert", tmp_path / "bike.cnf", tmp_path / "bike.cpn")
    assert lp.load(tmp_path / "bike.cpn") == lp.load(tmp_path / "bike.cnf")
    with pytest.raises(lp.InputError, match="is written as"):
        lp.dump(lp.load(tmp_path / "bike.cpn"), tmp_path / "copy.uvl")


TREE = "features\n  R\n    optional\n      A {Price 1}\n"
RULES = TREE + "constraints\n  "


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("imports\n  other as o\n" + TREE, 1, "'imports' is not supported"),
        (TREE + "      Integer B", 5, "type Integer is not supported"),
        (TREE + "      B cardinality [1..3]", 5, "feature cardinality is not supported"),
        (TREE + "      o.B", 5, "here o.B, is not supported"),
        (RULES + "avg(Price) > 1", 6, "function avg is not supported"),
        (RULES + "sum(Price) * 2 > 1", 6, "arithmetic, here *, is not supported"),
        (RULES + "sum(R, Price) > 1", 6, "anything but one attribute"),
        (RULES + "A.Price > 1", 6, "single feature, here A.Price,"),
        (RULES + "A == R", 6, "this comparison is not supported"),
        (RULES + "sum(Price)", 6, "neither true nor false"),
        (RULES + "sum(Prize) > 1", 6, "Did you mean 'Price'"),
        (TREE + "      B {Price '2'}\nconstraints\n  sum(Price) > 1", 5, "not a number here"),
        (RULES + "A => B", 6, "there is no variable or total 'B'"),
        (RULES + "!" * 500 + "A", 6, "nested more than 100"),
        (RULES + "(A | R", 6, "still open"),
        (RULES + "A |\n", 6, "the end of the line is not expected"),
        (TREE + "      A", 5, "already declared"),
        (TREE + "      B C", 5, 'needs "quotes"'),
        (TREE + "      B {Price 1, Price 2}", 5, "listed twice"),
        (TREE + "        B", 5, "are its groups"),
        (TREE + "     B", 5, "like no earlier one"),
        (TREE + "\tB", 5, "tabs and spaces"),
        (TREE + "    or\n", 5, "needs indented lines"),
        (TREE + "    [3..2]\n      B", 5, "lower end first"),
        (TREE + "  S", 5, "just one root"),
        ("var a: x, y", 1, "A UVL file starts with"),
        ("", 1, "has no features"),
    ],
)
def test_what_uvl_cannot_be_read_is_named_at_its_line(write, text, line, message):
    with pytest.raises(lp.InputError, match=re.escape(message)) as caught:
        lp.load(write("a.uvl", text))
    assert caught.value.problems[0].place.line == line


@pytest.mark.parametrize(
    ("text", "line", "message"),
    [
        ("", 1, "expected a header"),
        ("c none\n1 2 0", 2, "expected a header"),
        ("p wcnf 2 1\n3 1 2 0", 1, "'wcnf' is not supported"),
        ("p cnf 2 2\n1 2 0", 1, "announces 2 clauses, but the file has 1"),
        ("p cnf 2 1\n1 0 2 0", 1, "announces 1 clause, but the file has 2"),
        ("p cnf 2 1\n1 2", 2, "may be cut short"),
        ("p cnf 2 1\n1 -3 0", 2, "only 2 variables"),
        ("p cnf 2 1\n1 2.0 0", 2, "not '2.0'"),
        ("p cnf 2 1\nx1 2 0", 2, "XOR clause is not supported"),
        ("c 1 a\nc 2 a\np cnf 2 0", 2, "already declared"),
        ("c 1 a\nc 1 b\np cnf 2 0", 2, "has named variable 1 already"),
        ("p cnf 99999999999 0", 1, "the limit is 50,000"),
    ],
)
def test_a_mistake_in_dimacs_has_its_line(write, text, line, message):
    with pytest.raises(lp.InputError, match=re.escape(message)) as caught:
        lp.load(write("a.dimacs", text))
    assert caught.value.problems[0].place.line == line


def test_a_total_is_the_same_in_quotes():
    model = lp.loads('labels a\ntotal cost: 1\ntotal "cost": 2')
    assert lp.best(model).optima[0].totals == {"cost": 3}


def test_unnamed_variables_and_the_empty_clause(write):
    model = lp.load(write("a.cnf", "c 2024 was a good year\np cnf 2 1\n1 -1 0\n"))
    assert (list(model.variables), len(feasible(model))) == (["x1", "x2"], 4)
    assert not feasible(lp.load(write("a.cnf", "p cnf 2 1\n0\n")))


ENGINES = (
    'engine;gear box;tow;note\nPetrol;*;TRUE;\npetrol;auto;false;\ndiesel;"{manual, auto}";no;x\n'
)


def test_a_spreadsheet_becomes_a_table_that_loads_alone_or_beside_others(write, cli, tmp_path):
    engines, trims = tmp_path / "engines.cpn", tmp_path / "trims.cpn"
    cli("convert", write("engines.csv", ENGINES), engines, "--allow", "--ignore", "note")
    assert engines.read_text().splitlines() == [
        "default var engine: Petrol, diesel",
        'default var "gear box": auto, manual',
        "default var tow: no, yes",
        "",
        'allow (engine, "gear box", tow):',
        "  (Petrol, *, yes),",
        "  (Petrol, auto, no),",
        "  (diesel, {manual, auto}, no)",
    ]
    with xlsxwriter.Workbook(tmp_path / "trims.xlsx") as book:
        book.add_worksheet("other")
        sheet = book.add_worksheet("trims")
        for at, row in enumerate([("gear box", "doors"), ("cvt", 3), ("*", 5)]):
            sheet.write_row(at, 0, row)
    cli("convert", tmp_path / "trims.xlsx", trims, "--allow", "--sheet", "trims")
    both = lp.load(engines, trims).variables
    assert (both["gear box"], both["doors"]) == (("auto", "manual", "cvt"), ("3", "5"))

    model = write("model.cpn", "labels tow\nvar engine: diesel, Petrol, electric")
    beside = lp.load(engines, model)
    assert list(beside.variables) == ["tow", "engine", "gear box"]
    assert lp.check(beside).dead_values == {"engine": ("electric",)}
    with pytest.raises(lp.InputError, match="engine has no value 'Petrol'"):
        lp.load(engines, write("model.cpn", "var engine: diesel, petrol"))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ENGINES, "a.csv:2: column note: a cell is blank"),
        ("a,a\nx,y\n", "two columns are called 'a'"),
        ('a,b\nx,"{y,}"\n', "not a set of values"),
        ("a,b\n*,*\n", "names no values"),
    ],
)
def test_a_spreadsheet_that_is_no_table_of_combinations(write, cli, tmp_path, text, message):
    assert message in cli("convert", write("a.csv", text), tmp_path / "a.cpn", "--allow").err
    assert not (tmp_path / "a.cpn").exists()


def test_numbers_are_read_as_the_table_writes_them(write, cli, tmp_path):
    table = write("a.csv", "power;mass;code\n1,5;1.200 kg;02\n2,25;950,5 kg;7\n1.000;2 t;7\n")
    cli("convert", table, tmp_path / "a.cpn", "--allow")
    assert lp.load(tmp_path / "a.cpn").variables == {
        "power": ("1.5", "2.25", "1000"),
        "mass": ("1200 kg", "950.5 kg", "2 t"),
        "code": ("02", "7"),
    }


def test_equal_amounts_with_a_unit_are_one_value(write, cli, tmp_path):
    table = write("a.csv", "ram,disk,release\n8GB,1 TB,1.1\n16 GB,512 GB,1.10\n8 GB,1000 GB,2\n")
    cli("convert", table, tmp_path / "a.cpn", "--allow")
    assert lp.load(tmp_path / "a.cpn").variables == {
        "ram": ("8GB", "16 GB"),
        "disk": ("1 TB", "512 GB"),
        "release": ("1.1", "1.10", "2"),
    }


@pytest.mark.parametrize(
    ("name", "value", "expected"),
    [
        ("Engine", "petrol", ["engine and Engine are two variables"]),
        ("engine", "Petrol", ["petrol and Petrol are two values of engine"]),
        ("engine", "petrol", []),
    ],
)
def test_check_warns_of_tables_that_spell_a_name_in_two_ways(name, value, expected):
    table = "default var {0}: {1}, diesel\nallow ({0}): ({1}), (diesel)\n"
    model = lp.loads(table.format("engine", "petrol") + table.format(name, value))
    warnings = [own for own in lp.check(model).warnings if own.code == "spelled-alike"]
    assert [own.message.partition(",")[0] for own in warnings] == expected


def test_the_stored_sample_keeps_its_meaning():
    model = lp.load(Path(__file__).parents[1] / "stored" / "product_rules.cpn")
    assert model.variables["port"] == ("vga", "dvi", "display port")

    def holds(tower, big, overclocked, usb_c, hdmi, on, port):
        return (
            (big or not overclocked or tower)
            and not ((usb_c and hdmi) or (overclocked and port == 0))
            and not (on and (40 * big + 15 * usb_c > 50 or hdmi))
            and (usb_c or (hdmi and not on))
            and on + tower == 1
            and (tower or port > 0)
            and big <= usb_c
        )

    assert feasible(model) == {own for own in product(*[[0, 1]] * 6, range(3)) if holds(*own)}


def test_a_last_combination_is_never_taken_for_a_summary(cli, write, tmp_path):
    table = write("a.csv", "level,size\nlow,100\nhigh,200\naverage,150\n")
    cli("convert", table, tmp_path / "a.cpn", "--allow")
    assert lp.Configurator(lp.load(tmp_path / "a.cpn")).options().count == 3


def test_a_comment_on_the_size_of_a_dimacs_file_names_no_variable(write):
    model = lp.load(write("a.cnf", "c 1 fan\nc 2 variables and 1 clause\np cnf 2 1\n1 2 0\n"))
    assert list(model.variables) == ["fan", "x2"]
