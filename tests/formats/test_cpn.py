import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

import logicpref as lp
from logicpref.formats.cpn.shortcuts import shortcut
from logicpref.formats.cpn.source import Source
from logicpref.formats.cpn.syntax import parse
from tests.conftest import ROOT
from tests.oracle import KINDS, random_model

EVERYTHING = (ROOT / "tests" / "stored" / "everything.cpn").read_text("utf-8")
HEAD = "var main: meat, fish\nvar wine: red, white\n"


def test_every_statement_reads_and_round_trips():
    model = lp.loads(EVERYTHING)
    assert model.variables["if"] == ("in", "02", "2.5", "C#", 'a "b" \\ é', "हिन्दी")
    assert model.outcomes["b"] == {"happy": "no", "calm": "no", "key": "major", "if": "02"}
    assert model.comparisons.tie.tolist() == [False, False, False, True, False, False]
    assert set(model.comparisons.weight) == {2.5}
    assert model.cases.values[0, [0, 1, 3]].tolist() == [120, 0, 2]
    assert [query.expect for query in model.queries] == ["not_entailed", "entailed"]
    assert lp.loads(lp.dumps(model)) == model
    assert lp.loads(EVERYTHING.replace("2.5 in", "2 in")) != model


@pytest.mark.parametrize("kind", KINDS)
def test_random_nets_round_trip(kind):
    for seed in range(5):
        model = random_model(seed, **KINDS[kind], constraints=3)
        assert lp.loads(lp.dumps(model)) == model


@given(st.text(), st.text())
def test_any_name_round_trips(name, value):
    model = lp.build({name: [value, value + "!"]}, [lp.Prefer(name, [value, value + "!"])])
    assert lp.loads(lp.dumps(model)) == model


@pytest.mark.parametrize(
    "save",
    [
        lambda text: "\ufeff" + text,
        lambda text: text.replace("\n", "\r\n"),
        lambda text: text.replace("\n", "\r"),
        lambda text: text.replace("\n", " \n\n\t"),
        lambda text: text.replace(", ", ",\t"),
        lambda text: text.replace(": ", "\u00a0: "),
        lambda text: text.replace("prefer", "Prefer").replace("otherwise", "OTHERWISE"),
        lambda text: text.replace("\\u00e9", "e\u0301"),
        str.rstrip,
    ],
)
def test_a_file_as_people_save_it(write, save):
    assert lp.load(write("a.cpn", save(EVERYTHING))) == lp.loads(EVERYTHING)


@pytest.mark.parametrize(
    ("line", "column", "message"),
    [
        ("prefer wine: red > whte", 20, "Did you mean 'white'?"),
        ("prefer wine: red -> white", 18, "not '->'"),
        ("prefer wine: red->white", 17, "not '->'"),
        ("prefer wine: red > {white, red}", 28, "listed twice"),
        ("prefer wine: red > white if wine = red", 29, "cannot depend on wine"),
        ("prefer wine: red > white iffy = a", 26, "not 'iffy'"),
        ("prefer wine: red > white if main < fish", 29, "test a variable with"),
        ("prefer wine: red >", 19, "ends too soon"),
        ("prefr wine: red > white", 1, "Did you mean 'prefer'?"),
        ("var lang: C#, Go", 12, "needs quotes"),
        ("var side dish: a, b", 10, '"quotes"'),
        ("var x: a, b,", 12, "trailing comma"),
        ("var x: a, €", 11, "bare name"),
        ('var x: "a\\q"', 8, "not an escape"),
        ('var x: "a', 8, "not closed"),
        ("var wine: a", 5, "already declared"),
        ("query (meat, rd) > (fish, red)", 14, "Did you mean 'red'?"),
        ("query (meat) > (fish, red)", 7, "has 1 value"),
        ("query (main = meat) > (fish, red)", 7, "lacks wine"),
        ("query (main = meat, red) > (fish, red)", 21, "by position"),
        ("query {main} > (fish, red)", 8, "not a label"),
        ("query (meat, red) > (fish, red", 21, "never closed"),
        ("outcome a = a", 13, "in terms of itself"),
        ("compare (meat, red) > (fish, red) weight 0", 42, "positive"),
        ("compare (meat, red) > (fish, red) weight 1e999", 42, "finite"),
        ("compare (meat, red) > (fish, red) weight ٣", 42, "finite"),
        ("compare (meat, red) > (fish, red) in ann", 38, "no case"),
        ("bins wine: 1, 2", 6, "needs 1 cut"),
        ("distance wine: 1.5", 16, "whole number"),
    ],
)
def test_an_error_has_its_place_and_a_remedy(line, column, message):
    with pytest.raises(lp.InputError) as caught:
        lp.loads(f"{HEAD}{line}\nprefer main: meat > fish\n")
    (problem,) = caught.value.problems
    assert (problem.place.line, problem.place.column) == (3, column)
    assert message in problem.message
    assert str(problem).splitlines()[-1].index("^") == column + 1


def test_several_errors_at_once_and_a_cycle_names_its_rules():
    text = "query (meat, red\nprefer wine: red > white\nprefer wine: white > red if main = fish\nx"
    with pytest.raises(lp.InputError) as caught:
        lp.loads(HEAD + text)
    assert [problem.place.line for problem in caught.value.problems] == [3, 5, 6]
    assert "when main = fish: red > white (line 4), white > red (line 5)" in str(caught.value)


def test_several_files_are_one_model(write):
    files = write("q.cpn", "query (meat, red) > (fish, red)"), write("net.cpn", HEAD)
    assert lp.load(*files).queries[0].worse == {"main": "fish", "wine": "red"}


def test_other_encodings_and_missing_files_are_named(write, tmp_path):
    with pytest.raises(lp.InputError, match=r"a\.cpn:3: this is not UTF-8"):
        lp.load(write("a.cpn", (HEAD + "var é: a").encode("latin-1")))
    with pytest.raises(lp.InputError, match="cannot read"):
        lp.load(tmp_path / "absent.cpn")


def test_any_damage_gives_a_model_or_a_positioned_error():
    rng = random.Random(0)
    pieces = [*'(){},:=<>~!#"\\\n\t\0é\u2028', " in ", " with ", "-", "var ", "1e9", " not "]
    read = 0
    for _ in range(1500):
        text = EVERYTHING
        for _ in range(rng.randint(1, 3)):
            at, other = rng.randrange(len(text)), rng.randrange(len(text))
            piece = rng.choice(["", rng.choice(pieces), text[other : other + rng.randrange(20)]])
            text = text[:at] + piece + text[at + rng.randrange(4) :]
        try:
            model = lp.loads(text)
        except lp.InputError as error:
            assert all(p.place.line and p.place.column and str(p) for p in error.problems), text
        else:
            read += 1
            assert lp.loads(lp.dumps(model)) == model
    assert read > 20


@pytest.mark.parametrize(
    "text",
    [
        "compare (a, if) > {b-, in} in in",
        "compare {a} > (1.5)",
        "prefer if: a- > if if if = if, b = 2",
        "prefer x: a > b > c",
        "case case (a = -1e3, b = c)",
    ],
)
def test_a_shortcut_gives_what_the_grammar_gives(text):
    assert shortcut(text) == parse(Source("", 1, text))
