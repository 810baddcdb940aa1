"""The advice of the readers of tables, tested by following it."""

import random
import re
import shlex

import pytest

import logicpref as lp
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.tables.reader import read_table


@pytest.fixture
def convert(cli, write, tmp_path):
    """Gives what was said on standard error, and the model if there is one."""

    def convert(text, options=""):
        run = cli("convert", write("a.csv", text), tmp_path / "a.cpn", *shlex.split(options))
        return run.err, lp.load(tmp_path / "a.cpn") if run.status == 0 else None

    return convert


def suggestion(said):
    return said.partition("Try adding:")[2].strip()


def conjoint(header):
    """Two products and an opt-out in each task. Questions are numbered within each person."""
    rng = random.Random(0)
    rows = [header]
    for task in range(24):
        chosen = rng.randrange(3)
        for at, price in enumerate([*rng.sample([10, 15, 20], 2), 0]):
            cells = task // 4, task % 4, at + 1, price, int(at < 2 and rng.random() < 0.5)
            rows.append(",".join(map(str, (*cells, int(at == 2), int(at == chosen)))))
    return "\n".join(rows)


@pytest.mark.parametrize(
    ("header", "given", "expected"),
    [
        (
            "respID,question,alt,price,wired,no_choice,choice",
            "",
            "--choice choice --task question --person respID --none no_choice --ignore alt",
        ),
        ("a,b,c,price,selected_wire,choice_3,y", "", "--choice y --task a,b --ignore c"),
        ("a,b,c,price,wired,out,y", "--choice y --person a", "--task b --ignore c"),
        ("user,b,c,price,wired,out,y", "--task b --ignore c", "--choice y --person user"),
    ],
)
def test_the_data_decides_which_options_are_suggested(header, given, expected, convert):
    said, _ = convert(conjoint(header), given)
    assert suggestion(said) == expected
    _, model = convert(conjoint(header), f"{given} {expected}")
    assert len(model.choices.starts()) == 24
    assert next(iter(model.variables)) == "price"


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("g,alt,x,r\n1,1,a,2\n1,2,b,1\n1,3,c,3\n2,1,b,1\n2,2,a,2", "(b) over (a), (c)"),
        ("set,x,pick\n1,a,0\n1,b,best\n1,c,worst\n2,a,worst\n2,b,best", "(b) over (a), (c)"),
        ("id,task,x,chosen\n1,1,b,1\n2,1,a,0\n3,2,b,1\n4,2,c,0", "(b) > (a)"),
        ("x_A,x_B,answer\na,b,B\nc,a,A", "(b) > (a)"),
        ("loser,winner\n1,2\n2,3", "(2) > (1)"),
    ],
)
def test_the_suggestion_reads_each_layout(text, first, convert):
    _, model = convert(text, suggestion(convert(text)[0]))
    assert re.search("(?:compare|choose) (.*)", lp.dumps(model))[1] == first


@pytest.mark.parametrize(
    "text", ["task,choice,x\n1,1,a\n1,1,b\n2,0,c\n2,0,d", "left,right,winner\na,b,b\nb,c,b\nc,a,a"]
)
def test_names_that_the_data_does_not_bear_out_are_not_suggested(text, convert):
    assert suggestion(convert(text)[0]) == "--choice COLUMN --task COLUMN"


def test_in_python_several_columns_are_a_list(write):
    with pytest.raises(lp.InputError, match=r"`task=\['a', 'b'\]`"):
        lp.load(write("a.csv", conjoint("a,b,c,price,wired,out,y")))


def test_the_reference_survey(data, convert):
    text = (data / "faults" / "cbc.csv").read_text()
    options = suggestion(convert(text)[0])
    assert options.startswith("--choice choice --task obsID")
    worths = {
        w.variable: w.worth for w in lp.learn(convert(text, options)[1], method="logit").worths
    }
    found = round(worths["price"], 3), round(worths["hours"], 3), round(worths["wired"], 2)
    assert found == (-0.222, 0.231, -1.08)


@pytest.mark.parametrize("more", ["", "--attributes a,b,c,d,e,f"])
def test_two_groups_of_dummies_become_two_variables(more, convert):
    text = "t,y,a,b,c,d,e,f\n1,1,1,0,0,0,1,0\n1,0,0,1,0,0,0,1\n1,0,0,0,1,1,0,0"
    options = f"--choice y --task t {more} "
    hints = re.findall(r"--one-hot \S+", convert(text, options)[0])
    _, model = convert(text, options + " ".join(hints))
    assert model.variables == {"NAME": ("a", "b", "c"), "NAME2": ("d", "e", "f")}
    assert "a name of its own" in convert(text, options + "--one-hot v=a,b --one-hot v=d,e")[0]


def test_availability_is_suggested_only_where_it_would_be_accepted(convert):
    text = "t,x,stock,r\n1,a,1,1\n1,b,1,2\n1,c,0,{}"
    assert "--available" not in convert(text.format(3), "--rank r --task t")[0]
    (hint,) = re.findall(r"--available \w+", convert(text.format(""), "--rank r --task t")[0])
    assert convert(text.format(""), f"--rank r --task t {hint}")[1].variables == {"x": ("a", "b")}


@pytest.mark.parametrize(
    ("text", "option", "choices"),
    [
        ("x_1,x_2,c\n5,6,3\n7,3,1\n4,3,2", r"--none \w+", 3),
        ("x_A,x_B,x_C,c\n5,6,4,0\n7,3,4,A\n4,3,5,B", r"--none \w+", 3),
        ("price_A,prize_B,price_C,x_A,x_B,x_C,c\n1,2,3,u,v,u,A\n3,2,1,u,v,v,C", r"--ignore \w+", 2),
    ],
)
def test_a_doubtful_wide_file_is_read_with_the_option_named(text, option, choices, convert):
    said, model = convert(text, "--choice c")
    assert (model, "counts from 0" in said) == (None, False)
    _, model = convert(text, f"--choice c {re.search(option, said)[0]}")
    assert len(model.choices.starts()) == choices


def test_a_variable_that_never_differs_can_be_ignored_even_if_it_is_made_of_dummies(convert):
    text = "t,y,x,a,b\n1,1,u,1,0\n1,0,v,1,0\n2,1,u,0,1\n2,0,v,0,1"
    options = "--choice y --task t --one-hot g=a,b"
    assert (
        "within a pair: g. To leave such a column out, name it in --ignore"
        in convert(text, options)[0]
    )
    assert list(convert(text, options + " --ignore g")[1].variables) == ["x"]


def test_advice_on_cells_speaks_of_that_cell_alone(write):
    model = lp.loads("numbers mass")
    items = lp.load_items(write("a.csv", "id,mass\na,2\nb,ask\nc,2-3"), model)
    assert [reason.endswith("Write one number there.") for reason in items.set_aside.values()] == [
        True
    ] * 2


def test_the_declaration_that_is_offered_takes_the_item_in(write):
    path = write("a.csv", "id,ram size\na,8\nb,24")
    rule = '\nprefer "ram size": higher'
    reason = lp.load_items(path, lp.loads('var "ram size": 8, 16' + rule)).set_aside["b"]
    declaration = re.search("replace them with '(.*)'", reason)[1]
    assert lp.load_items(path, lp.loads(declaration + rule))["b"] == {"ram size": 24}


def test_another_variables_column_is_not_offered_for_a_missing_one(write):
    path, model = write("a.csv", "id,price_tax\na,1"), lp.loads("numbers price, price_tax")
    with pytest.raises(lp.InputError, match="pass that with `given`"):
        lp.load_items(path, model)
    assert lp.load_items(path, model, given={"price": 5})["a"] == {"price": 5, "price_tax": 1}


def test_ids_that_repeat(write):
    model, text = lp.loads("numbers price"), "make,code,price\nacme,a,10\nacme,b,20"
    assert list(lp.load_items(write("a.csv", text), model)) == ["a", "b"]
    assert list(lp.load_items(write("a.csv", text.replace("code", "id")), model)) == ["a", "b"]
    moved = read_table(write("a.csv", "code,make,price\na,acme,10\nb,acme,20"))
    assert list(catalogue_alone(moved, {})[1]) == ["a", "b"]
