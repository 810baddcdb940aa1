"""Formulas and tables reach every command that recommends, and are cited by each."""

import random
from itertools import product

import pytest

import logicpref as lp
from tests.oracle import Oracle
from tests.theories import KINDS, random_model

CAR = """var engine: petrol, diesel, electric
var gearbox: manual, auto
labels roof, towbar
prefer engine: electric > diesel > petrol
prefer gearbox: manual > auto
prefer roof: yes > no
prefer towbar: yes > no
forbid (roof and towbar) or (towbar and engine = electric)
require roof or towbar, exactly 1 of (roof, towbar, gearbox = auto) if engine != petrol or roof
allow (engine, gearbox): (petrol, *), (diesel, *), (electric, auto)
"""


@pytest.mark.parametrize("seed", range(12))
def test_a_blank_counts_only_where_a_constraint_turns_on_it(seed):
    model = random_model(seed, **KINDS["binary"], constraints=4, budget=seed % 3 == 0)
    model = model.with_constraints(model.constraints[:2])  # the tables and formulas come first
    oracle, rng = Oracle(model), random.Random(seed)
    rows = {str(at): [rng.choice([0, 1, None]) for _ in range(7)] for at in range(25)}
    items = {
        name: {
            v.name: None if c is None else v.values[c] for v, c in zip(model.space.variables, row)
        }
        for name, row in rows.items()
    }
    ranking = lp.rank(model, items)
    ruled_out = {each.name for each in ranking if each.forbidden_by}
    for name, row in rows.items():
        points = list(product(*([0, 1] if code is None else [code] for code in row)))
        broken = [[oracle.breaks(point, each) for point in points] for each in model.constraints]
        assert (name in ruled_out) == any(map(all, broken))
        assert (name in ruled_out or name in ranking.set_aside) == any(map(any, broken))


def test_many_blanks_are_no_obstacle_where_the_other_cells_settle_it():
    names = [f"x{at}" for at in range(20)]
    rules = [lp.Require(f"(a and b) or at least 9 of ({', '.join(names)})")]
    rules.append(lp.Allow(["a", *names], [["yes", *"*" * 20], ["no", *["yes"] * 20]]))
    model, blank = lp.build(rules=rules, labels=["a", "b", *names]), dict.fromkeys(names)
    items = {
        "sure": {"a": "yes", "b": "yes", **blank},
        "open": {"a": "yes", "b": "no", **blank},
        "out": {"a": "no", "b": "no", **blank, "x0": "no"},
    }
    ranking = lp.rank(model, items)
    assert {each.name: each.layer for each in ranking} == {"sure": 1, "out": None}
    assert list(ranking.set_aside) == ["open"]


def test_reasons_quote_the_rule_and_json_keeps_the_place(cli, write):
    path = write("car.cpn", CAR)
    pair = "(electric, manual, yes, no)", "(petrol, manual, no, no)"
    assert f"{path}:10 (allow (engine, gearbox))" in cli("why", path, *pair).out
    why = lp.why(
        lp.load(path), ["electric", "manual", "yes", "no"], ["petrol", "auto", "no", "yes"]
    )
    assert why.to_json()["forbidden_by"] == [[f"{path}:10"], []]
    assert ":8 (forbid (roof and towbar) or (towbar and engine" in cli("best", path).out


def test_a_report_words_each_kind(tmp_path):
    items = {"a": ["petrol", "manual", "yes", "no"], "b": ["electric", "manual", "yes", "yes"]}
    lp.rank(lp.loads(CAR + "allow (gearbox): (manual)"), items).save(tmp_path / "car.md")
    text = (tmp_path / "car.md").read_text("utf-8").replace("**", "")
    for words in [
        "An item is ruled out if (roof is yes and towbar is yes) or (towbar is yes and engine is",
        "An item is allowed only if roof is yes or towbar is yes. That applies if engine is diesel "
        "or electric, or roof is yes.",
        "exactly 1 of these conditions is met: roof is yes, towbar is yes and gearbox is auto",
        "engine and gearbox must be an allowed combination.",
        "gearbox must be manual.",
    ]:
        assert words in text


def test_an_interview_offers_only_what_is_feasible():
    model = lp.loads("\n".join(line for line in CAR.splitlines() if "prefer" not in line))
    oracle, interview = Oracle(model), lp.Interview(model)
    for _ in range(3):
        offered = [interview.question.first, interview.question.second, interview.pick]
        assert all(oracle.feasible(model.point(each)) for each in offered)
        interview.answer("a")


def test_an_answer_file_keeps_a_dropped_table_whole(cli, write, tmp_path):
    answers, other = tmp_path / "answers.cpn", "allow (engine, roof): (petrol, *), (diesel, no)\n"
    free = "\n".join(line for line in CAR.splitlines() if "prefer" not in line) + "\n"
    cli("ask", write("car.cpn", free + other), "-o", answers, typed="a\nq\n")
    cli("ask", write("car.cpn", free), "-o", answers, typed="q\n")
    dropped = [line for line in answers.read_text().splitlines() if "no longer" in line]
    assert [line.partition("model: ")[2] for line in dropped] == [
        "allow (engine, roof):",
        "  (petrol, *),",
        "  (diesel, no)",
    ]


def test_recommend_and_ideal_settle_features_inside_formulas():
    text = "labels a, b\nfeature f: number\ncase c (f = 1)\ncase d (f = 9)\n"
    text += "solution {a, b} in c\nsolution {a, b} in d\nrequire (a and not b) or f < 5"
    model, both, one = lp.loads(text), {"a": "yes", "b": "yes"}, {"a": "yes", "b": "no"}
    assert [lp.recommend(model, {"f": f}).solutions[0].outcome for f in (1, 9)] == [both, one]
    assert [lp.ideal(model, case=name).outcome for name in "cd"] == [both, one]
    shop = lp.Configurator(model)
    assert [shop.options({"f": f}).count for f in (1, 9, 2)] == [4, 1, 4]


def test_a_limit_under_a_formula_can_be_relaxed():
    text = "labels a, b\ntotal cost: 7\ntotal cost: 1 if a = yes\nrequire a or b\n"
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.best(lp.loads(text + "forbid cost > 5 if a or b"))
    assert caught.value.budgets == {"cost": 7}


@pytest.mark.parametrize(
    ("old", "new", "differs"),
    [
        ("(roof and towbar) or (towbar", "(towbar and roof) or (towbar", False),
        ("(petrol, *), (diesel, *)", "(diesel, {auto, manual}), (petrol, *)", False),
        ("labels roof, towbar", "labels towbar, roof", False),
        ("exactly 1", "exactly 2", True),
        ("(diesel, *)", "(diesel, auto)", True),
    ],
)
def test_diff_tells_whether_the_constraints_differ(cli, write, old, new, differs):
    out = cli("diff", write("old.cpn", CAR), write("new.cpn", CAR.replace(old, new))).out
    assert ("constraints differ" in out) == differs
