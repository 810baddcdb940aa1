import numpy as np
import pandas
import pytest
from scipy.special import expit, softmax

import logicpref as lp
from logicpref.learning.utility.posteriors import Panel, Posteriors
from logicpref.learning.utility.tasks import Choices
from logicpref.model.transform.units import converted_to
from tests.learning.surveys import BRANDS, LAYOUT, survey, survey_frame, worths_of

NODES, WEIGHTS = np.polynomial.hermite_e.hermegauss(80)
WEIGHTS /= WEIGHTS.sum()


def shares_of(model, items, **options):
    return [each.share for each in lp.shares(model, items, **options)]


def test_a_skewed_posterior_agrees_with_quadrature():
    people, effects = 200, np.array([1.0, 2.0, -0.5])
    codes, rows = np.zeros((3 * people, 1), dtype=np.int16), np.arange(3 * people)
    choices = Choices(codes, codes, np.ones(len(rows)), 0 * rows, rows // 3, rows)
    panel = Panel(choices, np.tile(effects, people)[:, None], np.zeros(len(rows)), [3] * people)
    posteriors = Posteriors(panel)
    for _ in range(6):
        means, covariances = posteriors.under(np.zeros(1), np.array([[4.0]]))
    weights = WEIGHTS * expit(np.outer(2 * NODES, effects)).prod(axis=1)
    mean = np.average(2 * NODES, weights=weights)
    assert means.mean() == pytest.approx(mean, rel=0.02)
    variance = np.average((2 * NODES - mean) ** 2, weights=weights)
    assert covariances.mean() == pytest.approx(variance, rel=0.04)


@pytest.mark.parametrize(("method", "of_contrast"), [("tradeoff", 0.75**0.5), ("logit", 2**0.5)])
def test_few_answers_each_give_the_true_spread_and_mean(method, of_contrast):
    worths = worths_of(lp.learn(survey(1000, 5, spread=2), method=method))
    spreads = [each.spread for (name, _), each in worths.items() if name == "brand" and each.spread]
    assert spreads == pytest.approx([2 * of_contrast] * len(spreads), rel=0.15)
    price = worths["price", "per unit"]
    assert price.mean == pytest.approx(-0.03, rel=0.15)
    assert abs(price.worth) < 0.8 * abs(price.mean)


def test_people_who_differ_in_a_slope_do_so_on_every_segment_of_the_pooled_curve():
    rng, frame = np.random.default_rng(0), survey_frame(300, 20)
    worth = rng.normal(-0.03, 0.08, 300)[frame.person] * frame.price + rng.gumbel(size=len(frame))
    frame["chosen"] = worth == worth.to_numpy().reshape(-1, 3).max(axis=1).repeat(3)
    learned = lp.learn(lp.load_choices(frame, LAYOUT), method="tradeoff")
    spreads = [each.spread for each in learned.worths if each.variable == "price"]
    assert len(spreads) > 1
    assert spreads == pytest.approx([0.08] * len(spreads), rel=0.15)


def test_a_written_model_gives_the_shares_of_the_simulated_people():
    model = lp.loads(lp.dumps(lp.learn(survey(1500, 6, spread=2)).model))
    items = [("d", 50), ("d", 52), ("b", 30)]
    own = BRANDS + 2 * np.random.default_rng(0).normal(size=(100_000, 4))
    truth = softmax(own[:, [3, 3, 1]] - 0.03 * np.array([50, 52, 30]), axis=1).mean(axis=0)
    named = [{"brand": brand, "big": "1", "price": price} for brand, price in items]
    assert shares_of(model, named) == pytest.approx(truth, abs=0.03)
    assert shares_of(model, named) == shares_of(model, named)


def test_the_share_of_none_is_the_observed_one():
    rng, frame = np.random.default_rng(0), survey_frame(300, 8)
    is_none = frame.index % 3 == 2
    slope, of_none = rng.normal([-0.03, -2], [0.02, 2], (300, 2))[frame.person].T
    worth = np.where(is_none, of_none, slope * frame.price) + rng.gumbel(size=len(frame))
    frame["chosen"] = worth == worth.reshape(-1, 3).max(axis=1).repeat(3)
    frame = frame.drop(columns=["brand", "big"]).assign(price=frame.price.mask(is_none))
    model = lp.loads(lp.dumps(lp.learn(lp.load_choices(frame, LAYOUT), method="logit").model))
    offers = rng.integers(10, 100, (40, 2)).tolist()
    predicted = np.mean([shares_of(model, [{"price": p} for p in own])[-1] for own in offers])
    assert predicted == pytest.approx(frame.chosen[is_none].mean(), abs=0.03)


def test_a_copy_takes_its_share_from_the_original():
    text = "var way: car, bus\nvar colour: red, blue\nutility way = car: 0\n"
    items = [("car", "red"), ("bus", "red"), ("bus", "blue")]
    assert shares_of(lp.loads(text), items) == pytest.approx([1 / 3] * 3)
    car = WEIGHTS @ (1 / (1 + 2 * np.exp(4 * NODES)))
    model = lp.loads(text + "spread way = bus: 4")
    assert shares_of(model, items) == pytest.approx([car, *[(1 - car) / 2] * 2], abs=0.001)
    assert shares_of(model, items, given={"way": "bus"}) == pytest.approx([0, 0.5, 0.5])


@pytest.mark.parametrize(
    ("spreads", "mean", "deviation"),
    [
        ("spread a = y: 3\nspread size > 1: 4 shift 1", 2, 5),
        ("spread a = y: 3 with t\nspread size > 1: -1 with t", 1, 2),
        ("spread size: 1 per unit to 2\nspread size: 2 per unit from 2 shift 1", 2, 3),
    ],
)
def test_spreads_are_independent_unless_they_share_a_taste(spreads, mean, deviation):
    model = lp.loads(f"var a: x, y\nnumbers size\nutility a = y: 1\n{spreads}")
    expected = WEIGHTS @ expit(mean + deviation * NODES)
    assert shares_of(model, [("x", 1), ("y", 3)])[1] == pytest.approx(expected, abs=0.001)


def test_a_spread_per_unit_is_converted_with_its_variable():
    text = "numbers mass\nunit mass: kg\nutility mass: 1 per unit to 2\n"
    model = lp.loads(text + "spread mass: 2 per unit to 2 shift 1")
    in_grams = pandas.DataFrame({"id": ["a", "b"], "mass": ["1000 g", "3000 g"]})
    expected = WEIGHTS @ expit(2 + 2 * NODES)
    for each in (model, converted_to(model, {"mass": "g"})):
        assert shares_of(each, in_grams)[1] == pytest.approx(expected, abs=0.001)
