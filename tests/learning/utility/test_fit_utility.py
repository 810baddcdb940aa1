import numpy as np
import pytest

import logicpref as lp
from benchmarks.surveys import survey_layouts
from logicpref.experiments.choices import choices_study, model_of
from logicpref.learning import folds
from logicpref.learning.utility.design import Basis, Categorical, Design
from logicpref.learning.utility.logit import Logit
from logicpref.model.parts.utility import utilities
from logicpref.reasoning.consistency.agreement import agrees_with_utility
from tests.oracle import Oracle

VARIABLES = {name: ["a", "b", "c"] for name in "pqrstu"}


def choices(pairs, interaction, seed):
    rng = np.random.default_rng(seed)
    both = rng.integers(3, size=(2, pairs, 6))
    worth = (both - 1) @ np.linspace(0.2, 0.8, 6) + interaction * (both[..., 0] - 1) * (
        both[..., 1] - 1
    )
    wrong = (worth + rng.gumbel(size=worth.shape)).argmax(axis=0) == 1
    both[:, wrong] = both[::-1, wrong]
    return lp.build(VARIABLES, better=both[0], worse=both[1])


@pytest.mark.parametrize("seed", range(3))
def test_a_real_interaction_is_found_and_a_false_one_is_not(seed):
    learned, test = lp.learn(choices(3000, 2, seed)), choices(3000, 2, seed + 100)
    plain = lp.learn(choices(3000, 2, seed), method="tradeoff", max_parents=0)
    assert learned.method == "tradeoff"
    assert "undecided" in learned.why
    assert {name: found for name, found in learned.model.parents.items() if found} == {
        "p": ("q",),
        "q": ("p",),
    }
    ours, theirs = (lp.evaluate(each.model, test, engine="reason") for each in (learned, plain))
    assert ours.accuracy > theirs.accuracy + 0.05
    assert ours.log_loss < theirs.log_loss
    assert all(abs(band.predicted - band.observed) < 0.08 for band in ours.calibration)
    additive = lp.learn(choices(3000, 0, seed), method="tradeoff").model
    assert all(len(term.conditions) == 1 for term in additive.utility)


def test_the_net_never_entails_what_its_utility_denies():
    data = lp.build({name: ["a", "b", "c"][: 2 + at % 2] for at, name in enumerate("pqrs")})
    blocks = map(Categorical, [(0,), (1,), (2,), (3,), (0, 1), (1, 2), (1, 3)])
    space, design = data.space, Design(Basis(data.net, data.comparisons), list(blocks))
    rng = np.random.default_rng(0)
    cyclic = 0
    for decimals in [0, 1, 6] * 8:
        logit = Logit(
            design,
            rng.normal(size=design.width).round(decimals),
            np.eye(design.width),
            design.ridge,
            0,
        )
        oracle = Oracle(lp.loads(lp.dumps(model_of(logit))))
        codes = space.stack(oracle.points)
        amounts = utilities(oracle.model.utility, codes)
        assert np.ptp(amounts - design.rows(codes) @ logit.coefficients) < 0.01
        worth = dict(zip(oracle.points, amounts))
        assert all(worth[a] > worth[b] for a in oracle.points for b in oracle.reach(a))
        assert lp.consistency(oracle.model, timeout=0)
        assert all(flips.essential is flips for flips in oracle.net.moves.flips.values())
        cyclic += not oracle.model.net.acyclic
    assert cyclic > 10


def test_a_probability_is_apart_from_the_verdict():
    model = lp.loads("labels a, b\nutility a = yes: 1\nutility a = yes, b = yes: -3")
    answer = lp.entails(model, {"a"}, {"a", "b"})
    assert (answer.verdict, answer.probability) == ("not_entailed", pytest.approx(0.9526, abs=1e-4))
    ranking = lp.rank(model, {"both": {"a", "b"}, "none": set(), "one": {"a"}})
    assert [(each.name, each.layer) for each in ranking] == [("one", 1), ("none", 1), ("both", 1)]


@pytest.fixture
def coffee(examples):
    layout = lp.Layout(
        choice="chosen", task="task", person="person", people=examples / "drinkers.csv"
    )
    return lp.load_choices(examples / "coffee.csv", layout)


def test_models_for_one_person_and_for_similar_people(coffee):
    def milk(**options):
        return lp.best(lp.learn(coffee, **options).model, top=1).optima[0].outcome["milk"]

    assert milk(problem={"diet": "any"}) == "dairy"
    assert milk(problem={"diet": "vegan"}, k=1) == "oat"
    vegan = coffee.cases.names[coffee.cases.values[:, 2].argmax()]
    own, everyone = lp.learn(coffee, person=vegan), lp.learn(coffee, method="tradeoff")
    oat, dairy = (
        ["iced", "dark", each, "small", coffee.variables["price"][0]] for each in ("oat", "dairy")
    )
    assert own.cases == (vegan,)
    assert (
        lp.entails(own.model, oat, dairy).probability
        > lp.entails(everyone.model, oat, dairy).probability
    )
    assert lp.learn(coffee, person=vegan, method="noisy").comparisons == own.comparisons


def test_a_task_and_a_repeated_question_stay_on_one_side():
    data = lp.loads(
        "var x: a, b, c, d, e\ncase p\ncase q\ncompare (a) > (b) in p\ncompare (a) > (c) in p\n"
        "compare (d) > (e) > (b) in p\ncompare (c) > (a) in p\ncompare (a) > (b) in q"
    ).comparisons
    assert folds.questions(data).tolist() == [0, 0, 1, 1, 1, 0, 2]


@pytest.mark.parametrize(
    ("name", "gain"), [("immigration", 0), ("cars_us", 0), ("camera", 0.05), ("prefs1", 0.15)]
)
@pytest.mark.long
def test_reference_surveys(data, name, gain):
    survey = lp.load_choices(*survey_layouts(data)[name])
    summary = choices_study(survey, ["logit", "tradeoff", *["personal"] * bool(gain)], 60, 0, 1)[
        "summary"
    ]
    rows = {(row["split"].split()[0], row["method"]): row for row in summary}
    assert rows["new", "tradeoff"]["accuracy"] >= rows["new", "logit"]["accuracy"] - 0.005
    assert name == "prefs1" or rows["new", "tradeoff"]["decided_right"] >= 0.9
    assert (
        not gain
        or rows["known", "personal"]["accuracy"] >= rows["known", "logit"]["accuracy"] + gain
    )


def test_a_utility_that_agrees_only_by_rounding_is_not_relied_on():
    text = "var x: a, b\nprefer x: a > b\nutility x = a: 0.1\nutility x = a: 0.2\n"
    text += "utility x = b: 0.3"
    assert not agrees_with_utility(lp.loads(text), lp.Deadline())
    assert agrees_with_utility(lp.loads(text.replace("0.3", "0.29")), lp.Deadline())
