import random

import hypothesis
import pytest
from hypothesis import given
from hypothesis import strategies as st

import logicpref as lp
from logicpref.formats.cpn.shortcuts import shortcut
from logicpref.formats.cpn.source import KEYWORDS, Source
from logicpref.formats.cpn.syntax import parse
from tests.conftest import ROOT
from tests.theories import KINDS, random_model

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
        ("prefer wine: red > white if main < fish", 29, "cannot be used as a number"),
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
    for _ in range(600):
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
    assert read > 8


def spelled_as_the_writer_does():
    name = st.sampled_from([*KEYWORDS, "if", "in", "not", "with", "otherwise", "weight", "IF"])
    name |= st.text("aZ09_.+-", min_size=1, max_size=3)
    names = st.lists(name, min_size=1, max_size=3).map(", ".join)
    outcome = names.map("({})".format) | names.map("{{{}}}".format)
    setting = st.builds("{} = {}".format, name, name)
    settings = st.lists(setting, min_size=1, max_size=3).map(", ".join)
    order = st.lists(name, min_size=2, max_size=3).map(" > ".join)
    return st.one_of(
        st.builds("compare {} > {}".format, outcome, outcome),
        st.builds("compare {} > {} in {}".format, outcome, outcome, name),
        st.builds("prefer {}: {}".format, name, order),
        st.builds("prefer {}: {} if {}".format, name, order, settings),
        st.builds("case {} ({})".format, name, settings),
    )


@hypothesis.settings(max_examples=1000)
@given(spelled_as_the_writer_does())
def test_a_shortcut_gives_what_the_grammar_gives(text):
    assert shortcut(text) == parse(Source("", 1, text))


@given(spelled_as_the_writer_does(), st.integers(0, 60), st.sampled_from([*' ,>=(){}:#"é', ""]))
def test_a_shortcut_takes_nothing_that_the_grammar_refuses(text, at, piece):
    damaged = text[:at] + piece + text[at + 1 :]
    assert shortcut(damaged) is None or shortcut(damaged) == parse(Source("", 1, damaged))


@pytest.mark.parametrize(
    ("line", "code", "span"),
    [
        ("prefer wine: red > whte", "unknown-name", (3, 20, 3, 24)),
        ("prefer wine: red -> white", "syntax", (3, 18, 3, 20)),
        ("var wine: a", "duplicate", (3, 5, 3, 9)),
        ("query (meat) > (fish, red)", "bad-outcome", (3, 7, 3, 13)),
        ("utility main = meat: much", "bad-number", (3, 22, 3, 26)),
        ("prefer wine: red > white if wine = red", "bad-statement", (3, 29, 3, 33)),
        ("prefer main: meat > fish\nprefer main: fish > meat", "rule-cycle", (4, 1, 4, 25)),
    ],
)
def test_a_problem_has_a_code_and_a_span(line, code, span):
    with pytest.raises(lp.InputError) as caught:
        lp.loads(HEAD + line)
    assert [(problem.code, problem.span) for problem in caught.value.problems] == [(code, span)]


def test_two_paths_of_one_file_are_one_file(write, cli):
    path = write("a.cpn", HEAD)
    other = path.with_name("b.cpn")
    other.hardlink_to(path)
    assert lp.load(path, other) == lp.load(path)
    assert "in use as well" in cli("convert", path, other).err
