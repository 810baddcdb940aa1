"""What `learn` and `ask` write must load again and predict the same, at any scale of numbers."""

from decimal import Decimal

import numpy as np
import pytest

import logicpref as lp
from logicpref.model.domain.numbers import EXACT, text_of

EXPONENTS = [-100, -60, -19, -5, 13, 28]
LAYOUT = lp.Layout(choice="chosen", task="task")
METHODS = ["auto", "exact", "noisy", "tradeoff", "logit"]


def price_of(step, exponent=0, offset=0):
    return text_of(EXACT.add(Decimal(int(step)).scaleb(exponent), offset))


@pytest.fixture
def survey(write):
    """Makes choices between two products. A price is `offset` plus a step times 10^`exponent`."""

    def survey(exponent=0, offset=0, steps=range(1, 7), worth=lambda step: -step, none=False):
        rng, rows = np.random.default_rng(0), ["task,chosen,brand,price"]
        for task in range(120):
            brands, own = rng.integers(2, size=2), rng.choice(steps, size=2)
            utilities = np.append(brands + worth(own), -3 if none else -np.inf)
            winner = (utilities + rng.gumbel(size=3)).argmax()
            for at in range(2):
                price = price_of(own[at], exponent, offset)
                rows.append(f"{task},{int(at == winner)},b{brands[at]},{price}")
            rows += [f"{task},{int(winner == 2)},,"] * none
        return lp.load_choices(write("survey.csv", "\n".join(rows)), LAYOUT)

    return survey


def saved(model):
    again = lp.loads(lp.dumps(model))
    assert (again.utility, again.slopes) == (model.utility, model.slopes)
    return again


@pytest.mark.parametrize("method", ["logit", "tradeoff"])
@pytest.mark.parametrize("exponent", EXPONENTS)
def test_learned_worths_scale_with_the_numbers(survey, exponent, method):
    data = survey(exponent, none=True)
    plain, scaled = (lp.learn(d, method=method, money="price") for d in (survey(none=True), data))
    model = saved(scaled.model)
    assert lp.evaluate(model, data).log_likelihood == pytest.approx(plain.log_likelihood, abs=1e-6)
    assert model.utility == plain.model.utility
    assert model.slopes[0].amount * 10.0**exponent == pytest.approx(plain.model.slopes[0].amount)
    assert model.slopes[0].error * 10.0**exponent == pytest.approx(plain.model.slopes[0].error)
    assert scaled.worths[1].pay / 10.0**exponent == pytest.approx(plain.worths[1].pay)


@pytest.mark.parametrize("exponent", EXPONENTS)
def test_a_curve_scales_with_the_numbers(survey, exponent):
    peaked = {"steps": range(1, 10), "worth": lambda step: -2 * abs(step - 5)}
    data = survey(exponent, **peaked)
    plain, scaled = (lp.learn(each, method="tradeoff") for each in (survey(**peaked), data))
    assert f"prefer price: near {price_of(5, exponent)}\n" in lp.dumps(scaled.model)
    fit = lp.evaluate(saved(scaled.model), data)
    assert fit.log_likelihood == pytest.approx(plain.log_likelihood, abs=0.01)


@pytest.mark.parametrize("exponent", EXPONENTS)
def test_a_rule_can_test_a_number_of_any_scale(exponent):
    """At 1e-100, no number between two of the prices is within the limit on decimals."""
    text = "numbers price\nvar brand: a, b\n"
    for step, order in enumerate(["ab", "ab", "ba", "ba"], 1):
        price = price_of(step, exponent)
        text += f"compare ({price}, {order[0]}) > ({price}, {order[1]})\n"
    data = lp.loads(text)
    assert lp.evaluate(saved(lp.learn(data, method="exact").model), data).entailed == 4


@pytest.mark.parametrize("offset", [2020, 10**6, 10**11])
def test_an_offset_does_not_change_the_chance_of_choosing_none(survey, offset):
    data = survey(offset=offset, none=True)
    plain, shifted = (lp.learn(each, method="logit") for each in (survey(none=True), data))
    fit = lp.evaluate(saved(shifted.model), data)
    assert fit.log_likelihood == pytest.approx(plain.log_likelihood, abs=0.01)


def test_numbers_that_floats_cannot_tell_apart_get_no_slope_and_a_note(survey):
    learned = lp.learn(survey(offset=10**17, steps=range(40)), method="logit")
    assert [slope.amount for slope in saved(learned.model).slopes] == [0]
    assert any("agree in their first 12 digits" in note for note in learned.notes)


def test_the_table_of_worths_uses_exponents_at_extreme_scales(survey, cli, tmp_path):
    survey(-19)
    options = ["--choice", "chosen", "--task", "task", "--money", "price", "-o"]
    out = cli("learn", tmp_path / "survey.csv", *options, tmp_path / "a.cpn").out
    (slope,) = lp.load(tmp_path / "a.cpn").slopes
    assert f" {slope.amount:.3e} " in out
    assert "e-20 " in out  # what one would pay for a brand


ODD_COLUMNS = {
    "constant": {"steps": [7]},
    "two values": {"steps": [3, 8]},
    "negative": {"steps": range(-20, 5)},
    "heavily tied": {"steps": [5] * 150 + list(range(20))},
    "tiny": {"steps": range(1, 40), "exponent": -100},
    "huge": {"steps": range(-39, 0), "exponent": 28, "offset": 10**30 + 10**28 - 1},
    "huge and negative": {"steps": range(1, 40), "exponent": 20, "offset": 1 - 10**30 - 10**20},
    "past floats": {"offset": 10**29},
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("column", ODD_COLUMNS)
def test_every_method_takes_an_odd_column(survey, column, method):
    """The brand alone decides, unless it is the same; then the lower price wins."""
    data = survey(**ODD_COLUMNS[column])
    better, worse = data.choices.better, data.choices.worse
    agrees = np.where(better[:, 0] == worse[:, 0], better[:, 1] < worse[:, 1], better[:, 0] == 1)
    data = data.with_choices(data.choices[agrees & (better[:, 1] <= worse[:, 1])])
    learned = lp.learn(data, method=method)
    fit = lp.evaluate(saved(learned.model), data, engine="reason")
    assert (fit.entailed, fit.contradicted) == (learned.entailed, 0)
    assert "prefer brand: b1 > b0" in lp.dumps(learned.model)


def test_noisy_takes_a_variable_that_no_comparison_tells_anything_about():
    """With over four values its table is found by local search, although it has no rows."""
    data = lp.loads("var a: x, y\nvar b: p, q, r, s, t\ncompare (x, p) > (y, p)")
    text = lp.dumps(lp.learn(data, method="noisy", guess=False).model)
    assert "prefer a: x > y" in text
    assert "prefer b" not in text


def interviewed(rule, steps, exponent=0, offset=0):
    """The saved model of a short interview, and its chance that each item beats the first."""
    items = {
        f"item{at}": {"brand": "ab"[at % 2], "price": price_of(step, exponent, offset)}
        for at, step in enumerate(steps)
    }
    answers = [("item0", "item3", "a"), ("item1", "item2", "a"), ("item4", "item1", "b")]
    stated = lp.loads(f"var brand: a, b\nnumbers price\n{rule}")
    interview = lp.Interview(stated, items, answers=answers)
    model = saved(interview.model)
    chances = [model.chance(outcome, items["item0"]) for outcome in items.values()]
    return model, [interview.confidence, *chances]


@pytest.mark.parametrize("rule", ["", "prefer price: lower if brand = a"])
@pytest.mark.parametrize("steps", [range(1, 6), range(1, 21)], ids=["curve", "line"])
def test_an_interview_scales_with_the_numbers(rule, steps):
    plain, expected = interviewed(rule, steps)
    for exponent in EXPONENTS:
        model, chances = interviewed(rule, steps, exponent)
        assert chances == pytest.approx(expected, abs=1e-3)
        amounts = [slope.amount * 10.0**exponent for slope in model.slopes]
        assert amounts == pytest.approx([slope.amount for slope in plain.slopes], rel=1e-3)
    for offset in (2020, 10**9):
        assert interviewed(rule, steps, offset=offset)[1] == pytest.approx(expected, abs=2e-3)


def test_an_interview_passes_over_numbers_that_floats_cannot_tell_apart():
    model, _ = interviewed("prefer price: lower if brand = a", range(1, 6), offset=10**29)
    assert model.utility
    assert not model.slopes


def test_an_interview_that_starts_at_the_limit_on_a_worth_stays_within_it():
    model, _ = interviewed("utility price: 1e120 per unit", range(1, 6))
    assert max(abs(slope.amount) for slope in model.slopes) == 1e120


def test_a_worth_past_the_limit_is_an_error_at_its_place():
    for text in ("utility x = 1: 2e120", "utility x: 1e120 per unit"):
        with pytest.raises(lp.InputError, match=r":2:1\d: .*limit (is|of) 1e\+120"):
            lp.loads(f"var x: 1, 2\n{text}")
