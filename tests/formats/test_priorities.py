"""Reading, writing and building priorities, trade-offs and indifference."""

import random
import re

import pytest

import logicpref as lp
from tests.conftest import ROOT
from tests.theories import THEORIES, random_model

STORED = (ROOT / "tests" / "stored" / "priorities.cpn").read_text("utf-8")
HEAD = "var a: x, y\nvar b: p, q, r\nvar c: u, v\nfeature f: number\n"


def test_a_program_reads_the_rules_and_builds_them_again():
    model = lp.loads(STORED)
    assert model.rules[2:] == (
        lp.Prefer("ram", ("32", "16"), {"use": "video"}, regardless_of=("colour", "of")),
        lp.Prefer("ram", (("16", "32"), "8"), otherwise=True, regardless_of=("of",)),
        lp.Prefer("priority", ("acme", "regardless")),
        lp.Priority(("price", "priority", ("colour", "of"))),
        lp.Priority(("price", "ram"), {"use": "office"}),
        lp.TradeOff(
            {"ram": "32", "of": "13"}, {"ram": "16", "of": "15"}, {"use": "office"}, ("priority",)
        ),
        lp.Indifferent("colour"),
        lp.Indifferent("priority", ("acme", "indifferent")),
    )
    assert lp.build(model.variables, model.rules).net == model.net
    assert lp.loads(lp.dumps(model)) == model


@pytest.mark.parametrize("kind", THEORIES)
def test_random_theories_round_trip(kind):
    for seed in range(10):
        model = random_model(seed, **THEORIES[kind])
        assert lp.loads(lp.dumps(model)) == lp.build(model.variables, model.rules) == model


@pytest.mark.parametrize(
    ("written", "plainly"),
    [
        ("PRIORITY a>{c,\n b,}", "priority a > {b, c}"),
        ("prefer a: x > y Regardless OF {c, b}", "prefer a: x > y regardless of b, c"),
        ("prefer(a=x,b=p)>(b=q,a=y)", "prefer (a = x, b = p) > (a = y, b = q)"),
        ("indifferent a, c", "indifferent a\nindifferent c: u, v"),
        ("indifferent b: {q, p}", "indifferent b: p, q"),
    ],
)
def test_other_spellings(written, plainly):
    assert lp.loads(HEAD + written) == lp.loads(HEAD + plainly)


@pytest.mark.parametrize(
    ("lines", "column", "message"),
    [
        ("priority a > a", 14, "listed twice"),
        ("priority a, b", 11, "Write 'priority a > b"),
        ("priority a > bb", 14, "Did you mean 'b'?"),
        ("priority a > f", 14, "is a feature"),
        ("priority a > b if a = x", 19, "one of its own variables"),
        ("prefer a: x > y if c = u\npriority a > b > c", 1, "on which its order depends (line 5)"),
        ("prefer a: x > y regardless of a", 31, "is about a"),
        ("prefer a: x > y if b = r regardless of c, b", 43, "tests b"),
        ("prefer a: x > y regardless of b if c = u", 33, "'regardless of' last"),
        ("prefer a: x > y regardless b", 28, "Write 'regardless of'"),
        ("prefer (a = x, b = p) > (a = y)", 16, "only one side gives b"),
        ("prefer (a = x) > (a = x)", 1, "sides are the same"),
        ("prefer (x, p) > (y, q)", 10, "Write a trade-off as"),
        ("prefer (a = x, b = p) > (a = y, b = q) if a = x", 43, "give a already"),
        ("prefer (a = x, b = p) > (a = y, b = p) regardless of b", 54, "is about b"),
        ("prefer a > b", 10, "write 'priority a > b'"),
        ("prefer a = x, b = p > a = y, b = q", 10, "Write a trade-off as"),
        ("prefer a: x > y regardless of b and c", 33, "Part the variables"),
        ("prefer a: x > y if b = p, regardless of c", 38, "Remove the comma"),
        ("indifferent p, q", 13, "Write 'indifferent b: p, q'"),
        ("prefer b: p ~ q", 13, "write 'indifferent"),
        ("indifferent b: p", 16, "at least two"),
        ("indifferent b, c: p, q", 16, "a line for each"),
        ("indifferent b: p, q\nprefer b: p > r > q", 1, "(line 5), but this rule orders them"),
        ("indifferent b: p, q\nindifferent b: q, r\nprefer b: p > r", 1, "(lines 5, 6)"),
        ("indifferent b: p, q\nprefer a: x > y if b != q", 1, "one without the other"),
        ("indifferent b: p, q\npriority a > c if b = p", 1, "one without the other"),
        ("indifferent c\nprefer (a = x, c = u) > (a = y, c = u)", 1, "one without the other"),
        ("indifferent c\nprefer (c = u) > (c = v)", 1, "changes nothing else"),
        ("indifferent b: p, q\nprefer b: p > r\nprefer b: r > q", 1, "form a cycle"),
    ],
)
def test_a_mistake_has_its_place_and_a_remedy(lines, column, message):
    with pytest.raises(lp.InputError) as caught:
        lp.loads(HEAD + lines)
    (problem,) = caught.value.problems
    assert (problem.place.line, problem.place.column) == (5 + lines.count("\n"), column)
    assert message in problem.message


@pytest.mark.parametrize(
    "statement",
    [
        lp.Priority(["a"]),
        lp.Priority("ab"),
        lp.Priority(["a", ["b", "a"]]),
        lp.Priority(["a", "b"], {"a": "x"}),
        lp.Prefer("a", ["x", "y"], regardless_of="a"),
        lp.TradeOff({"a": "x"}, {"b": "p"}),
        lp.TradeOff({}, {}),
        lp.TradeOff(["x"], ["y"]),
        lp.Indifferent("b", "p"),
        lp.Indifferent("c"),
    ],
)
def test_build_refuses_a_mistake(statement):
    with pytest.raises(lp.InputError):
        lp.build({"a": ["x", "y"], "b": ["p", "q"]}, [statement])


def test_constraints_and_utilities_may_part_a_class():
    model = lp.loads(HEAD + "indifferent a\nforbid a = x\nutility a = y: 1")
    assert lp.best(model, top=1).optima[0].outcome["a"] == "y"


def test_any_damage_gives_a_model_or_a_positioned_error():
    rng = random.Random(0)
    words = [*STORED.split(), *"(){},:=>", "\n", ""]
    read = 0
    for _ in range(300):
        pieces = re.split(r"( )", STORED)
        pieces[rng.randrange(len(pieces))] = rng.choice(words)
        try:
            model = lp.loads("".join(pieces))
        except lp.InputError as error:
            assert all(problem.place.line and problem.place.column for problem in error.problems)
        else:
            read += 1
            assert lp.loads(lp.dumps(model)) == model
    assert read > 8
