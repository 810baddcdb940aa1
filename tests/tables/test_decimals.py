"""`1.299` is read by the same rule in every column of every kind of table."""

import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.catalogue.without_model import catalogue_alone
from logicpref.tables.reader import read_table

MODEL = "numbers price\nprefer price: lower\n"
PRICE = lp.loads(MODEL)
DOUBTFUL = "id;price\na;1.299\nb;2.499\n"


def prices(items):
    return [item["price"] for item in items.values()]


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("id;price\na;1.299\nb;2.5", [1.299, 2.5], None),
        ("id;price\na;1.299\nb;2,5", [1299, 2.5], None),
        ("id;price;x\na;1.299;1,5\nb;2.5;2", [1.299, 2.5], None),
        ("id;price;x\na;1.299;1,5\nb;2.499;2", [1299, 2499], "the column x has a decimal comma"),
        ("id;price;\na;1.299;1,5\nb;2.499;2", [1299, 2499], "the column 3 has a decimal comma"),
        ("id;price;x\na;1.299;1.5\nb;2.499;NA", [1.299, 2.499], None),
        ("id;price;x\na;1,299;1.5\nb;2,499;2", [1299, 2499], "1,299 is read as 1299"),
        ("id,price\na,1.299\nb,2.499", [1.299, 2.499], "1.299 is read as 1.299"),
        ('id,price,x\na,1.299,"0,5"\nb,2.499,2', [1299, 2499], "1.299 is read as 1299"),
        ('id,price,x,y\na,1.299,"12,15",1.5\nb,2.499,2,2', [1.299, 2.499], None),
        (
            'id,price,x\na,1.299,"12,15"\nb,2.499,"12,15,18"\nc,3.499,7\nd,4.499,8',
            [1.299, 2.499, 3.499, 4.499],
            "1.299 is read as 1.299",
        ),
        ("id,price\na,$1.299\nb,$1.35", [1.299, 1.35], None),
        ("id;price;x\na;$1.299;1,5\nb;$999;2", [1299, 999], "$1.299 is read as 1299"),
        ("id;price\na;$1,299\nb;$999", [1299, 999], None),
        ("id;price\na;$1,299\nb;$1,35", [1.299, 1.35], None),
    ],
)
def test_what_settles_it(text, expected, note, write):
    items = lp.load_items(write("a.csv", text), PRICE)
    assert prices(items) == expected
    notes = [each for each in items.notes if each.startswith("In price")]
    assert [note in each for each in notes] == [True] * bool(note)


@pytest.mark.parametrize(
    "text",
    [
        DOUBTFUL,
        DOUBTFUL.replace(";", "\t"),
        "id;price;x;y\na;1.299;1,5;2.5\nb;2.499;1;2",
        "id;price;remark\na;1.299;1,5\nb;2.499;new\nc;3.499;old",
        "id,price\na,1.299\nb,999",
        'id,price,x\na,1.299,"3,1"\nb,2.499,2',
        "id\tprice\tx\na\t1.299\t38,40\nb\t2.499\t40,42",
        'id,price\na,"1,299"\nb,"2,499"',
        "id,price\na,$1.299\nb,$2.499",
        "id,price,x\na,£1.299,1.5\nb,£2,2",
        "id;price;x\na;1,299 €;1,5\nb;2,499 €;2",
        "id;price\na;$1.299\nb;$2,499",
    ],
)
def test_what_nothing_settles_is_an_error_whose_advice_gives_either_reading(text, write):
    path = write("a.csv", text)
    with pytest.raises(lp.InputError, match=r"a\.csv:2: column price: .* may be 1299") as caught:
        lp.load_items(path, PRICE)
    marks = [
        part.value for part in caught.value.problems[0].message.parts if hasattr(part, "value")
    ]
    assert [prices(lp.load_items(path, PRICE, decimal=mark))[0] for mark in marks] == [1299, 1.299]


def test_a_column_of_lists_does_not_turn_decimals_into_thousands(write):
    path = write("a.csv", 'id,price,sizes\na,1.250,"38,40"\nb,2.125,"40,42"')
    cause = "the commas in the column sizes may mark decimals or separate a list"
    with pytest.raises(lp.InputError, match=cause):
        lp.load_items(path, PRICE)
    with pytest.raises(lp.InputError, match=cause):
        catalogue_alone(read_table(path), {})
    assert prices(lp.load_items(path, lp.loads("numbers price, sizes"))) == [1250, 2125]


def test_a_stated_mark_that_goes_against_a_column_is_neither_advised_nor_silent(write):
    model, text = lp.loads("numbers price, mass"), "id,price,mass\na,1.299,1.250\nb,999,2\nc,899,1"
    path = write("a.csv", text)
    with pytest.raises(lp.InputError, match=r"would read 1\.250 in mass as 1250") as caught:
        lp.load_items(path, model)
    assert "'comma'" not in str(caught.value).replace('"', "'")
    (note,) = lp.load_items(path, model, decimal="comma").notes
    assert "In mass, 1.250 is read as 1250" in note
    mended = lp.load_items(write("a.csv", text.replace("1.299", "1299")), model)
    assert mended["a"] == {"price": 1299, "mass": 1.25}


def test_the_spellings_that_the_error_offers_need_no_option(write):
    with pytest.raises(lp.InputError, match=r"Write 1299 or 1\.2990,"):
        lp.load_items(write("a.csv", "id;price\na;1.299\nb;999"), PRICE)
    assert prices(lp.load_items(write("a.csv", "id;price\na;1.2990\nb;999"), PRICE)) == [1.299, 999]


def test_a_column_that_shows_its_own_mark_keeps_it_against_the_option(write):
    path = write("a.csv", "id;price;mass\na;1.299;1.250\nb;2.499;1.5")
    items = lp.load_items(path, lp.loads("numbers price, mass"), decimal="comma")
    assert items["a"] == {"price": 1299, "mass": 1.25}
    assert "In mass, 1.250 is read as 1.25" in items.notes[0]
    with pytest.raises(lp.InputError, match="no decimal mark 'dot'"):
        lp.load_items(path, PRICE, decimal="dot")


SURVEYS = {
    "long": ("t;c;price\n1;1;1.299\n1;0;2.499", {"choice": "c", "task": "t"}),
    "wide": ("c;price_A;price_B\nA;1.299;2.499\nB;2.499;1.299", {"choice": "c"}),
    "pairs": ("better_price;worse_price\n1.299;2.499", {}),
    "ids": (DOUBTFUL, {"better": "b", "worse": "w"}),
}


@pytest.mark.parametrize("kind", SURVEYS)
@pytest.mark.parametrize(
    ("like", "expected"),
    [
        (None, "(1299) > (2499)"),
        ("numbers price", "(1299) > (2499)"),
        ("var price: 1299, 2499, unknown", "(1299) > (2499)"),
        ("var price: low, mid, high\nbins price: 1000, 2000", "(mid) > (high)"),
    ],
)
def test_the_attributes_of_every_layout(kind, like, expected, write):
    text, options = SURVEYS[kind]

    def read(table, **more):
        path = write("a.csv", table)
        if kind == "ids":
            path, more = write("b.csv", "b,w\na,b"), more | {"items": path}
        return lp.load_choices(path, lp.Layout(**options, **more), like=like and lp.loads(like))

    with pytest.raises(lp.InputError, match=r"a\.csv:2: column price: '1\.299' may be"):
        read(text)
    assert expected in lp.dumps(read(text, decimal="comma"))
    header, *rows = text.splitlines()
    accounted_for = read("\n".join([f"{header};x", *(f"{row};0,5" for row in rows)]), ignore="x")
    assert expected in lp.dumps(accounted_for)
    assert any("1.299 is read as 1299" in note for note in accounted_for.notes)


def test_ranks_counts_weights_and_people(write):
    text = "p;t;x;r;n;w\nann;1;a;1.001;1.200;1.000\nann;1;b;950;1.200;1.000\n"
    text += "bo;1;a;1;800;250\nbo;1;b;2;800;250"
    people = write("people.csv", "p;income\nann;2.500\nbo;NA")
    roles = {"rank": "r", "task": "t", "person": "p", "count": "n", "weight": "w", "people": people}
    model = lp.load_choices(write("a.csv", text), lp.Layout(**roles, decimal="comma"))
    assert {"case ann (income = 2500)", "case bo"} <= set(lp.dumps(model).splitlines())
    assert model.choices.better[:, 0].tolist() == [1, 0]
    assert model.choices.weight.tolist() == pytest.approx([1200 / 0.7, 800 * 0.25 / 0.7])
    for doubt, clear in {
        "1.001": "1001",
        "2.500": "2500",
        "1.000": "1000",
        "1.200": "1200",
    }.items():
        with pytest.raises(lp.InputError, match=f"'{doubt}' may be {clear}"):
            lp.load_choices(write("a.csv", text), lp.Layout(**roles))
        text = text.replace(doubt, clear)
        write("people.csv", people.read_text().replace(doubt, clear))


@pytest.mark.parametrize(
    "command",
    [
        "rank MODEL",
        "why MODEL a b",
        "query MODEL -q a>b",
        "shares MODEL",
        "draw MODEL -o OUT.dot",
        "ask -o OUT.cpn --questions 0",
        "ask MODEL -o OUT.cpn --questions 0",
        "convert PAIRS OUT.cpn --better b --worse w",
        "evaluate MODEL PAIRS --better b --worse w",
    ],
)
def test_every_command_that_reads_a_table_takes_the_option(command, cli, write, tmp_path):
    files = {
        "MODEL": write("a.cpn", MODEL + "utility price: -0.001 per unit"),
        "PAIRS": write("b.csv", "b,w\na,b"),
    }
    words = [
        files.get(word, word.replace("OUT", str(tmp_path / "out"))) for word in command.split()
    ]
    words += ["--items", write("a.csv", DOUBTFUL)]
    refused = cli(*words)
    assert (refused.status, "add --decimal comma for the one" in refused.err) == (2, True)
    assert cli(*words, "--decimal", "comma").status == 0


@pytest.mark.parametrize(
    "statement", ["total cost: $1.299", 'require price < "$1.299"', "outcome o = (£1.299)"]
)
def test_a_price_with_a_point_and_three_digits_is_refused_in_a_model(statement):
    with pytest.raises(lp.InputError, match=r":3:.* may be 1299 or 1\.299.* Write 1299 or 1\.2990"):
        lp.loads(MODEL + statement)
    assert "1.299" in lp.dumps(lp.loads(MODEL + statement.replace("1.299", "1.2990")))


def test_such_a_price_is_refused_in_what_is_given(cli, write):
    items = write("a.csv", "id,price\na,999")
    run = cli("rank", write("a.cpn", MODEL), "--items", items, "--given", "price <= $1.299")
    assert (run.status, "'$1.299' may be 1299 or 1.299" in run.err) == (2, True)


def test_such_a_price_is_still_a_name_among_listed_values(write):
    model = lp.loads('var price: "$1.299", "$999"\nprefer price: "$999" > "$1.299"')
    assert lp.loads(lp.dumps(model)) == model
    items = lp.load_items(write("a.csv", "id;price\na;$1.299\nb;$999"), model)
    assert [each.name for each in lp.rank(model, items)] == ["b", "a"]


def test_a_spreadsheets_error_is_missing_among_numbers(write):
    text = "better_price,worse_price\n3,4\n#DIV/0!,5"
    assert lp.dumps(lp.load(write("a.csv", text))) == "numbers price\n\ncompare (3) > (4)\n"


def test_the_limit_on_different_numbers_names_the_column(monkeypatch):
    monkeypatch.setattr("logicpref.base.limits.NUMBERS", limits.NUMBERS._replace(most=5))
    with pytest.raises(lp.InputError, match="price has 6 different numbers"):
        lp.Interview(lp.loads("numbers size, price"), [(1, price) for price in range(6)])
