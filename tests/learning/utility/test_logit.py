"""The fit and what is reported of it, against the textbook's formulas and known true worths."""

import re
from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

import logicpref as lp
from benchmarks.surveys import survey_layouts
from tests.learning.surveys import LAYOUT, survey, survey_frame, worths_of

KEYS = [("brand", "b"), ("brand", "c"), ("brand", "d"), ("big", "1"), ("price", "per unit")]


@pytest.mark.parametrize("seed", range(3))
def test_the_plain_fit_is_the_multinomial_logit_with_both_kinds_of_error(seed):
    frame = survey_frame(30, 6, spread=1, seed=seed)
    frame["price"] = frame["price"] // 40 * 5  # so that some tasks have two alike
    columns = [*(frame["brand"] == name for name in "bcd"), frame["big"], frame["price"]]
    x = np.array(columns, dtype=float).T.reshape(-1, 3, 5)
    is_chosen = frame["chosen"].to_numpy().reshape(-1, 3)
    found = minimize(lambda w: (logsumexp(x @ w, axis=1) - x[is_chosen] @ w).sum(), np.zeros(5))
    chances = softmax(x @ found.x, axis=1)
    centred = x - np.einsum("ta,tai->ti", chances, x)[:, np.newaxis]
    plain = np.linalg.inv(np.einsum("ta,tai,taj->ij", chances, centred, centred))
    scores = centred[is_chosen].reshape(30, 6, 5).sum(axis=1)
    by_person = plain @ scores.T @ scores @ plain * 30 / 29

    learned = lp.learn(lp.load_choices(frame, LAYOUT), method="logit")
    worths = [worths_of(learned)[key] for key in KEYS]
    all_alike = (x == x[:, :1]).all(axis=(1, 2)).sum()  # such a task is set aside
    assert learned.log_likelihood == pytest.approx(all_alike * np.log(3) - found.fun, abs=1e-3)
    assert [each.worth for each in worths] == pytest.approx(found.x, abs=1e-4)
    assert [each.plain_error**2 for each in worths] == pytest.approx(np.diag(plain), rel=2e-3)
    assert [each.error**2 for each in worths] == pytest.approx(np.diag(by_person), rel=2e-3)


def test_intervals_for_willingness_to_pay_cover_the_truth():
    covered = 0
    for seed in range(40):
        big = worths_of(lp.learn(survey(40, 8, seed=seed), method="logit", money="price"))[
            "big", "1"
        ]
        covered += abs(big.pay - 0.5 / 0.03) < 1.96 * big.pay_error
    assert 34 <= covered <= 40


def test_nothing_is_priced_in_money_that_does_not_matter():
    learned = lp.learn(survey(20, 5, of_price=lambda price: 0 * price), money="PRICE")
    assert all(each.pay is None for each in learned.worths)
    assert "nothing is priced" in learned.notes[-1]


def test_importance_is_each_attributes_reach():
    reaches = {"brand": 1.5, "big": 0.5, "price": 0.03 * 89}
    expected = {name: reach / sum(reaches.values()) for name, reach in reaches.items()}
    assert lp.learn(survey(300, 10), method="tradeoff").importance == pytest.approx(
        expected, abs=0.03
    )


@pytest.mark.parametrize(("spread", "low", "high"), [(0, 0, 0.2), (1, 0.55, 1.1)])
def test_heterogeneity_is_reported_only_where_people_differ(spread, low, high):
    worths = worths_of(lp.learn(survey(200, 20, spread=spread), method="tradeoff"))
    assert low <= worths["brand", "a"].spread <= high
    assert worths["big", "1"].spread < 0.2


def test_everyones_worths_are_those_of_their_own_models():
    data = survey(12, 20, spread=1)
    table = lp.learn(data, personal=True).personal.to_frame().set_index("person")
    own = worths_of(lp.learn(data, person="7.0"))
    assert len(table) == 12
    assert table.loc["7", "brand: a"] == pytest.approx(own["brand", "a"].worth, abs=1e-3)
    assert table["brand: a"].std() > 0.25


def shares_at(model, prices):
    items = {str(price): {"brand": "a", "big": 0, "price": price} for price in prices}
    return np.array([each.share for each in lp.shares(model, items)])


@pytest.mark.parametrize(
    ("of_price", "rule", "segments"),
    [
        (lambda price: -0.03 * price, "lower", {1}),
        (lambda price: -2.5 * np.log(price), "lower", range(2, 6)),
        (lambda price: -0.06 * abs(price - 50), "near (4[5-9]|5[0-5])", {2, 4, 6}),
    ],
)
def test_a_number_gets_the_simplest_shape_that_suits_it(of_price, rule, segments):
    learned = lp.learn(survey(300, 10, of_price=of_price), method="tradeoff", guess=False)
    text = lp.dumps(learned.model)
    assert re.search(f"prefer price: {rule}", text)
    assert len(learned.model.slopes) in segments
    assert lp.check(lp.loads(text)).warnings == ()
    prices = np.array([12.5, 33.3, 50.1, 77.7, 98])
    assert shares_at(lp.loads(text), prices) == pytest.approx(softmax(of_price(prices)), abs=0.08)


@pytest.mark.parametrize(
    ("worths", "rule"),
    [
        ({4: 0, 8: 1.2, 16: 2.4, 32: 2.4, 64: 2.4}, r"\{?16.* > 8 > 4"),
        ({10: 0, 12: 1.5, 14: 3, 18: 2.6, 22: 2.2}, "14 > 18 > 22 > 12 > 10"),
        ({1: 3, 10: 2, 100: 1, 1000: 0, 10_000: -1}, "lower"),
    ],
)
def test_a_plateau_a_lopsided_peak_and_a_long_tail(worths, rule):
    frame = survey_frame(300, 10, prices=list(worths), of_price=np.vectorize(worths.get, [float]))
    model = lp.learn(lp.load_choices(frame, LAYOUT), method="tradeoff", guess=False).model
    assert re.fullmatch(rule, re.search("prefer price: (.*)", lp.dumps(model))[1])
    assert shares_at(model, worths) == pytest.approx(softmax(list(worths.values())), abs=0.04)
    assert lp.check(lp.loads(lp.dumps(model))).consistency


def test_weights_that_stand_for_many_people_add_no_heterogeneity():
    frame = survey_frame(100, 10)
    layout = replace(LAYOUT, weight="weight")
    data = lp.load_choices(frame.assign(weight=1000 + 2000 * (frame["person"] % 2)), layout)
    learned = lp.learn(data, method="tradeoff")
    assert worths_of(learned)["brand", "a"].spread < 0.3
    assert len(learned.worths) == 7


@pytest.mark.parametrize("method", ["logit", "tradeoff"])
def test_a_column_that_gives_the_answer_away_is_pointed_out(method):
    frame = survey_frame(30, 5)
    data = lp.load_choices(frame.assign(bought=frame["chosen"]), LAYOUT)
    assert "gives the answer away" in " ".join(lp.learn(data, method=method).notes)


def test_a_lower_price_never_has_a_lower_share():
    model = lp.learn(survey(100, 10, of_price=lambda price: -2.5 * np.log(price))).model
    assert (np.diff(shares_at(model, np.arange(-20, 200, 0.5))) < 0).all()


def test_shares_with_none_of_these_and_a_given(cli, write):
    path = write("a.cpn", "var x: a, b, c\nutility x = a: 1\nutility none: 1")
    items = write("a.csv", "id,x\nfirst,a\nsecond,b\nthird,c")
    records = cli("shares", path, "--items", items, "--given", "x != c", "--json").records
    assert [each["name"] for each in records] == ["first", "second", "third", "none of these"]
    assert [each["share"] for each in records] == pytest.approx(softmax([1, 0, -np.inf, 1]))


@pytest.mark.parametrize(
    ("name", "log_likelihood", "key", "worth", "error"),
    [
        ("yogurt", -2656.888, ("brand", "hiland"), -3.7156, 0.1454),
        ("train_wide", -1724.150, ("time", "per unit"), -0.02868, 0.00267),
    ],
)
def test_reference_fits(data, name, log_likelihood, key, worth, error):
    learned = lp.learn(lp.load_choices(*survey_layouts(data)[name]), method="logit")
    found = worths_of(learned)[key]
    assert learned.log_likelihood == pytest.approx(log_likelihood, abs=0.01)
    assert (found.worth, found.plain_error) == pytest.approx((worth, error), rel=2e-3)
