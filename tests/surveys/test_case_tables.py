"""Tables with a row per case and a column of known solutions."""

from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest

import logicpref as lp
from logicpref.cli.columns import load_data
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Space


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, stated=None, **options):
    """Read a table, whose solution is `s` by default, and check that it is written faithfully."""
    Path("t.csv").write_text(text, encoding="utf-8")
    layout = lp.Layout(**{"solution": "s", **options})
    if stated:
        Path("m.cpn").write_text(stated, encoding="utf-8")
    model = load_data(["m.cpn", "t.csv"], layout) if stated else lp.load_choices("t.csv", layout)
    assert lp.loads(lp.dumps(model)) == model
    return model


def column(*cells):
    return "id,s\n" + "".join(f'r{at},"{cell}"\n' for at, cell in enumerate(cells))


def lines(model, *keywords):
    return [line for line in lp.dumps(model).splitlines() if line.startswith(keywords)]


def solutions(model):
    return [line.removeprefix("solution ").split(" in ")[0] for line in lines(model, "solution")]


def notes(model):
    return "\n".join(model.notes)


@pytest.mark.parametrize(
    ("cells", "declared", "expected"),
    [
        (["1", "2", "2"], ["numbers s"], ["(1)", "(2)", "(2)"]),
        (["7", "7"], ["numbers s"], ["(7)", "(7)"]),
        (["1.5 kg", "900 g", "2 kg"], ["numbers s", "unit s: kg"], ["(1.5)", "(0.9)", "(2)"]),
        (["1", "0", "?"], ["labels s"], ["{s}", "{}"]),
        (["Yes", "n", "NA"], ["labels s"], ["{s}", "{}"]),
        (["x", "y"], ["var s: x, y"], ["(x)", "(y)"]),
        (["red", "Red", "red", "blue"], ["var s: blue, red"], ["(red)"] * 3 + ["(blue)"]),
        (["01067", "10115"], ["var s: 01067, 10115"], ["(01067)", "(10115)"]),
        (["b; a", "", "none", "NA", "b"], ["labels a, b"], ["{a, b}", "{}", "{b}"]),
        (["a, b.", "b"], ["labels a, b"], ["{a, b}", "{b}"]),
        (["a|b", "b|b"], ["labels a, b"], ["{a, b}", "{b}"]),
        (["{a, b}", "{}"], ["labels a, b"], ["{a, b}", "{}"]),
        (["id; a", "a"], ["labels s_a, s_id"], ["{s_a, s_id}", "{s_a}"]),
    ],
)
def test_the_solutions_type(cells, declared, expected):
    model = read(column(*cells))
    assert lines(model, "numbers", "labels", "var", "unit") == declared
    assert solutions(model) == expected


def test_names_with_commas_stay_whole():
    model = read(column("Portland, OR", "Salem, OR", "Portland, ME", "New York, New York"))
    assert len(model.variables["s"]) == 4
    assert "is read as one name" in notes(model)
    assert list(read(column("Bend, OR; Waco, TX", "Waco, TX")).variables) == [
        "Bend, OR",
        "Waco, TX",
    ]
    assert read(column("a, b", "b"), nominal="s").variables == {"s": ("a, b", "b")}


def test_a_blank_or_a_stray_is_no_solution():
    model = read(column(10, "", 30, "ask", 50, 60))
    assert solutions(model) == ["(10)", "(30)", "(50)", "(60)"]
    assert len(model.cases) == 6
    assert "'ask', the first on line 5" in notes(model)
    assert "2 rows, on lines 3, 5." in notes(model)


def test_which_columns_are_features():
    rows = (
        f"{i + 1},{9000 + i % 150},{i % 7 or ''},{'Y' if i % 3 else 'no'},x,,2024-01-{10 + i % 9},"
        f"{1 + i % 9}/3/2024,remark {i},{i % 50}\n"
        for i in range(300)
    )
    model = read("rownames,zip,beds,lift,same,void,sold,seen,text,s\n" + "".join(rows))
    kinds = {each.name: (each.kind, len(each.values)) for each in model.cases.features}
    assert kinds == {"zip": ("nominal", 150), "beds": ("number", 0), "lift": ("nominal", 2)}
    assert lines(model, "case")[0] == "case 1 (zip = 9000, lift = no)"
    for name in ("same", "void", "sold", "seen", "text"):
        assert f"Left out: {name}." in notes(model)


@pytest.mark.parametrize(
    "date", ["1.3.202{}", "1 Mar 202{}", "March 1, 202{}", "202{}-03-01T09:30"]
)
def test_dates_are_left_out(date):
    model = read(f'id,sold,s\np,"{date.format(3)}",5\nq,"{date.format(4)}",6\n')
    assert "Left out: sold. It holds dates." in notes(model)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("a,id,s\n1,x,5\n2,x,6\n3,,7\n", ("x (row 1)", "x (row 2)", "row 3")),
        (",a,s\n0,4,5\n1,5,6\n", ("0", "1")),
        ("a,s\n40,5\n50,6\n", ("1", "2")),
        ("s,a\nred,40\nblue,50\n", ("1", "2")),
    ],
)
def test_the_cases_names(text, names):
    cases = read(text).cases
    assert cases.names == names
    assert list(cases.feature_index) == ["a"]


def test_options_choose_the_columns():
    text = "id,a,b,red,blue,s\np,3,5,1,0,7\nq,4,5,0,1,8\n"
    hot = {"colour": ["red", "blue"]}
    assert lines(read(text, attributes="b"), "feature") == ["feature b: number"]
    model = read(text, ignore="b", nominal="a", one_hot=hot)
    assert lines(model, "feature") == ["feature a: 3, 4", "feature colour: blue, red"]
    assert solutions(read(text, solution=["colour", "s"], one_hot=hot)) == ["(red, 7)", "(blue, 8)"]


def test_counts_and_weights():
    text = "id,n,s\np,0,5\nq,1,6\nr,3,7\n"
    counted = read(text, count="n")
    assert lines(counted, "feature", "solution") == [
        "solution (6) in q",
        "solution (7) in r weight 3",
    ]
    assert "weight of 0: 1 row, on line 2" in notes(counted)
    assert read(text, weight="n").cases.weights.tolist() == [0.5, 1.5]


def test_a_data_frame():
    data = {"size": [1.5, 2], "s": [["a, b", "c"], []], "ok": [True, False]}
    model = lp.load_choices(pd.DataFrame(data, index=["p", "q"]), lp.Layout(solution=["s", "ok"]))
    assert lines(model, "case") == ["case p (size = 1.5)", "case q (size = 2)"]
    assert solutions(model) == ['{"a, b", c, ok}', "{}"]


def test_a_model_keeps_its_statements():
    stated = (
        "numbers s\nunit s: g\nrange s: 0 to 5000\nfeature size: s < m < l\nfeature age: number\n"
        "forbid size = s, s > 1200\n"
    )
    model = read("id,beds,Size,s\np,1,L,2 kg\nq,2,s,1 kg\nr,2,NA,1 kg\n", stated)
    assert set(lp.dumps(lp.loads(stated)).splitlines()) <= set(lp.dumps(model).splitlines())
    assert solutions(model) == ["(2000)", "(1000)", "(1000)"]
    assert lines(model, "case")[::2] == ["case p (size = l, beds = 1)", "case r (beds = 2)"]
    assert "No column gives the feature age" in notes(model)


def test_a_model_keeps_its_variables():
    assert solutions(read(column("a; B", "a"), "labels c, b, a")) == ["{b, a}", "{a}"]
    plain = lp.loads("var s: small, large")
    scale = replace(plain.space[0], ordered=True)
    Path("t.csv").write_text(column("large", "small"), encoding="utf-8")
    like = replace(plain, net=Net(Space((scale,))))
    assert lp.load_choices("t.csv", lp.Layout(solution="s"), like=like).space[0] == scale


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"solution": "prise"}, "Did you mean 'price'"),
        ({"ignore": "sise"}, "Did you mean 'size'"),
        ({"solution": ()}, "A row per case needs `solution`"),
        ({"solution": "void"}, "no row has a solution"),
        ({"person": "id"}, "`person` is for a table of choices"),
        ({"ignore": "s"}, "named by both"),
        ({"stated": "var s: a"}, "the data has s = b"),
        ({"stated": "var s: a, b\nnumbers price"}, "no column in `solution` gives it"),
        ({"stated": "numbers price", "solution": ["price", "s"]}, "s, which the model lacks"),
        ({"stated": "numbers s"}, "'a' is not a number"),
        ({"stated": "var s: a, b\nfeature size: s < m"}, "t.csv:3: column size: 'l' is not"),
    ],
)
def test_refusals(options, message):
    with pytest.raises(lp.InputError, match=message):
        read("id,size,price,void,s\np,s,5,,a\nq,l,6,,b\n", **options)


def test_too_many_numbers_are_refused_and_never_rounded():
    with pytest.raises(lp.InputError, match="the column s has 16,001 different numbers"):
        read(column(*range(16_001)))
