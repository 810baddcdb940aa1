"""Data frames: which part is the id, and that cells keep their values."""

import numpy as np
import pandas as pd
import pytest

import logicpref as lp

MODEL = lp.loads(
    "numbers price, weight\nprefer price: lower\nprefer weight: lower\nutility price: -0.1 per unit"
)
CELLS = {"price": [10, 20, 30], "weight": [1.5, 2.5, 0.5]}
OUTCOMES = pd.DataFrame(CELLS).to_dict("records")
PAIRS = [("acme", 1), ("acme", 2), ("apex", 1)]
JOINED = ["acme / 1", "acme / 2", "apex / 1"]


def frame(index=None, **more):
    return pd.DataFrame(CELLS | more, index=index)


@pytest.mark.parametrize(
    ("items", "names"),
    [
        (frame(), ["0", "1", "2"]),
        (frame([7, 3, 5]), ["7", "3", "5"]),
        (frame(list("abc")), ["a", "b", "c"]),
        (frame(id=[5, 6, 7]), ["5", "6", "7"]),
        (frame(sku=[5, 6, 7]).set_index("sku"), ["5", "6", "7"]),
        (frame(sku=[5, 6, 7])[["sku", *CELLS]], ["5", "6", "7"]),
        (frame(title=list("abc"))[["title", *CELLS]], ["a", "b", "c"]),
        (frame(tags=[["x"], [], ["x"]], more=[{}, {1}, np.ones(2)]), ["0", "1", "2"]),
        (frame(pd.MultiIndex.from_tuples(PAIRS)), JOINED),
        (frame(pd.MultiIndex.from_tuples(PAIRS, names=["make", "series"])), JOINED),
        (frame(pd.MultiIndex.from_tuples(PAIRS, names=["id", None])), JOINED),
    ],
)
def test_every_function_finds_the_same_ids_and_outcomes(items, names):
    expected = dict(zip(names, OUTCOMES))
    assert {each.name: each.outcome for each in lp.rank(MODEL, items)} == expected
    assert lp.why(MODEL, *names[:2], items=items).relation == "better"
    assert [each.name for each in lp.shares(MODEL, items)] == names
    for model in (MODEL, None):
        question = lp.Interview(model, items).question
        assert (question.first, question.second) == (expected[question.a], expected[question.b])


def test_a_level_of_the_index_may_be_a_variable_too():
    items = frame(make=["acme", "acme", "apex"]).set_index(["make", "price"])
    assert [each.name for each in lp.rank(MODEL, items)] == ["acme / 10", "apex / 30", "acme / 20"]
    repeated = frame(sku=list("abc")).set_index("price", drop=False)
    assert lp.rank(MODEL, repeated)[0].outcome == OUTCOMES[0]


@pytest.mark.parametrize("kind", ["float32", "Float32", "category", "object"])
def test_a_float32_keeps_the_number_that_it_shows(kind):
    prices = np.array([0.1, 1234567, 1.299], dtype=np.float32)
    cells = pd.Series(list(prices) if kind == "object" else prices, dtype=kind)
    items = frame(price=cells).set_axis(np.array([1234567, 2, 3], dtype=np.float32))
    found = {each.name: each.outcome["price"] for each in lp.rank(MODEL, items)}
    assert found == {"1234567": 0.1, "2": 1234567, "3": 1.299}


@pytest.mark.parametrize("kind", ["float64", "Int64", "object", "string", "category"])
def test_a_missing_cell_is_a_blank(kind):
    ranking = lp.rank(MODEL, frame(price=pd.Series([10, None, 30], dtype=kind)))
    prices = {each.name: (each.outcome["price"], each.blank) for each in ranking}
    assert prices == {"0": (10, ()), "1": (None, ("price",)), "2": (30, ())}


def test_doubtful_text_is_refused_until_it_is_converted():
    items = frame(price=["1.299", "2.499", "3.499"], weight=[1, 2, 3])
    with pytest.raises(lp.InputError, match="Convert this column from text to numbers"):
        lp.rank(MODEL, items)
    assert lp.rank(MODEL, items.astype({"price": float}))[0].outcome["price"] == 1.299


def test_choices_take_no_attribute_from_an_unnamed_index():
    cells = {"t": [1, 1, 2, 2], "c": [1, 0, 0, 1], "x": np.float32([0.1, 1.299, 999, 0.1])}
    index = pd.MultiIndex.from_product([["u", "v"], [0, 1]])
    table = pd.DataFrame(cells | {"tags": [[1], [], [2], []]}, index=index)
    model = lp.load_choices(table, lp.Layout(choice="c", task="t", ignore="tags"))
    assert model == lp.loads("numbers x\ncompare (0.1) > (1.299)\ncompare (0.1) > (999)")


def test_floats_in_the_other_layouts_and_tables():
    expected = lp.loads("numbers x\ncompare (1.299) > (999)")
    assert lp.load_choices(pd.DataFrame({"better_x": [1.299], "worse_x": [999]})) == expected
    wide = pd.DataFrame({"x_A": [1.299], "x_B": [999], "c": ["A"]})
    assert lp.load_choices(wide, lp.Layout(choice="c")) == expected
    items = pd.DataFrame({"x": [1.299, 999]}, index=pd.MultiIndex.from_tuples(PAIRS[:2]))
    pairs = pd.DataFrame({"b": PAIRS[:1], "w": JOINED[1:2]})
    assert lp.load_choices(pairs, lp.Layout(better="b", worse="w", items=items)) == expected
