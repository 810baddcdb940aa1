import random
from dataclasses import replace

import pytest

import logicpref as lp
from logicpref.model.cpnet.move import step_between
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.conditions import Condition
from logicpref.model.parts.comparisons import Comparisons
from logicpref.model.parts.utility import Term, utilities
from logicpref.reasoning.proofs.reasons import reasons_for
from tests.cli.test_choosing import LOOP
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, KINDS, THEORIES, random_model

HEAD = "var a: x, y, z\nvar b: p, q\nprefer a: x > y > z\n"


@pytest.mark.parametrize(
    ("rules", "expected"),
    [
        ("", ["no rule orders b,"]),
        ("prefer b: p > q if a = x", ["no rule orders b when a = y or z (2 of 3 contexts)"]),
        ("prefer b: p > q\nprefer b: q > p otherwise", ["5:1: this rule can never apply"]),
        ("prefer b: p > q\nprefer b: q > p if a = x, a = y", ["never apply", "never changes"]),
        ("prefer b: p > q if a = x\nprefer b: p > q otherwise", ["a never changes the order of b"]),
        ("prefer b: p > q\nforbid b = p, b != p", ["forbids nothing"]),
        ("prefer b: p > q\ncompare (x, p) > (x, p)", ["beat itself"]),
        ("prefer b: p > q if a = x\nprefer b: q > p otherwise", []),
        ("indifferent b", []),
        ("indifferent b\ncompare (x, p) > (x, q)", ["beat an equivalent one"]),
        ("priority a > b", []),
        ("priority b > a", ["no rule orders b, so outcomes", "this priority gives it no weight"]),
        (
            "var c: u\nprefer (a = x, b = p) > (a = y, b = q) if c != u",
            ["orders b, so", "never apply"],
        ),
        ("var c: u, v\nprefer b: p > q\nprefer b: p > q if a = x regardless of c", []),
        (
            "priority a > b\nutility a = x: 1\nutility b = p: 2",
            ["4:1: this statement goes against"],
        ),
    ],
)
def test_lint_warnings(rules, expected, held_as):
    found = [str(warning) for warning in lp.check(lp.loads(HEAD + rules)).warnings]
    assert len(found) == len(expected)
    assert all(part in text for part, text in zip(expected, found))


def codes(text):
    return [warning.code for warning in lp.check(lp.loads(text)).warnings]


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_contradicted_comparisons_agree_with_brute_force(kind):
    found = 0
    for seed in range(8):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        pairs = [pair[:: (-1) ** at] for at, pair in enumerate(oracle.pairs(seed, 16))]
        ties = [at % 3 == 0 for at in range(len(pairs))]
        better, worse = map(oracle.model.space.stack, zip(*pairs))
        data = Comparisons.of(better, worse, tie=ties, line=range(1, 17), files=("a.cpn",))
        warnings = lp.check(replace(oracle.model, comparisons=data)).warnings
        lines = [
            each.place.line for each in warnings if each.message.startswith("the rules contradict")
        ]
        assert lines == [
            line
            for line, ((a, b), tie) in enumerate(zip(pairs, ties), 1)
            if oracle.dominates(b, a) or (tie and oracle.dominates(a, b))
        ]
        found += len(lines)
    assert found > 5


@pytest.mark.parametrize("kind", KINDS)
def test_the_utility_warning_fires_just_where_a_flip_raises_it(kind, held_as):
    for seed in range(10):
        rng = random.Random(seed)
        model = random_model(seed, **KINDS[kind])
        terms = [
            Term(tuple(Condition(x, 1) for x in rng.sample(range(5), 2)), rng.choice([-1, 1, 2]))
            for _ in range(2)
        ]
        oracle = Oracle(replace(model, utility=tuple(terms)))
        worth = dict(zip(oracle.points, utilities(terms, model.space.stack(oracle.points))))
        raising = {
            f"x{x}"
            for a in oracle.points
            for b in oracle.flips(a)
            for x in range(len(a))
            if worth[b] > worth[a] and a[x] != b[x]
        }
        warnings = [w for w in lp.check(oracle.model).warnings if w.code == "against-utility"]
        assert {warning.message.split()[3] for warning in warnings} == raising


def test_strict_fails_on_any_warning(cli, write):
    clean = HEAD + "prefer b: p > q\n"
    texts = {clean: [], clean + "compare (y, p) > (x, q) > (x, p)": ["contradicted-comparison"] * 2}
    texts[LOOP] = ["inconsistent"]
    for text, expected in texts.items():
        path = write("a.cpn", text)
        assert codes(text) == expected
        assert cli("check", path).status == 0
        assert cli("check", path, "--strict").status == bool(expected)
    (warning,) = cli("check", path, "--json").records[0]["warnings"]
    assert list(warning) == ["message", "file", "line", "code", "span"]


@pytest.mark.parametrize("kind", THEORIES)
def test_the_statements_named_for_a_step_allow_it_alone(kind):
    for seed in range(10):
        oracle = Oracle(random_model(seed, **THEORIES[kind]))
        net = oracle.net
        for a in random.Random(seed).sample(oracle.classes, 4):
            for b in oracle.steps(a):
                (reason,) = reasons_for(
                    net, a, [step_between(dict(enumerate(a)), dict(enumerate(b)))]
                )
                alone = Net.of(net.space, [*reason.statements, *net.indifferences])
                assert b in Oracle(lp.Model.of(alone)).steps(a)


@pytest.mark.parametrize(
    ("utility", "lines"),
    [
        ("utility price: 0.7 per unit", [3]),
        ("utility price: -0.7 per unit", []),
        ("utility price: -1 per unit to 5\nutility price: 0.1 per unit from 5", [3]),
        ("utility price: -1 per unit\nutility price: 2 per unit if size = small", [3, 4]),
        ("utility price: -1 per unit\nutility price > 5: 3", [3]),
        ("utility price: -1 per unit\nutility size = small: 1", [4]),
    ],
)
def test_check_and_shares_say_where_the_utility_goes_against_a_rule(cli, write, utility, lines):
    text = "numbers price\nvar size: small, large\nprefer price: lower\n"
    text += "prefer size: large > small\n"
    path = write("a.cpn", f"{text}{utility}\noutcome cheap = (2, large)\noutcome dear = (9, large)")
    model = lp.load(path)
    for warnings in (lp.check(model).warnings, lp.shares(model).warnings):
        assert sorted((w.code, w.place.line) for w in warnings) == [
            ("against-utility", line) for line in lines
        ]
    assert ("go against the utility" in cli("shares", path).err) == bool(lines)


@pytest.mark.parametrize(
    "statement", ["priority b > a", "prefer c: yes > no", "compare {} > {a}", "forbid a = no"]
)
def test_a_line_of_another_file_is_cited_with_its_file(cli, write, statement):
    rules = "prefer a: yes > no\nprefer b: yes > no if a = yes\nprefer b: no > yes if a = no\n"
    first = write("first.cpn", f"labels a, b, c\nindifferent c\nforbid a = yes\n{rules}")
    run = cli("check", first, write("second.cpn", statement))
    said = run.out + run.err
    assert "second.cpn:1" in said and "first.cpn:" in said and "line " not in said
