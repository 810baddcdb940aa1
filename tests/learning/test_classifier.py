import doctest
import pickle
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pandas
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import logicpref as lp
from logicpref.learning.learner import METHODS
from tests.conftest import ROOT

WORTHS = {"red": 1.5, "green": 0.0, "blue": -1.5}


def pairs(size=300, seed=0):
    rng = np.random.default_rng(seed)
    frame, utility = pandas.DataFrame(index=rng.permutation(size)), {}
    for side in "ab":
        frame[f"colour_{side}"] = rng.choice(list(WORTHS), size)
        frame[f"price_{side}"] = rng.uniform(1, 9, size).round(3)
        frame[f"new_{side}"] = rng.random(size) < 0.5
        utility[side] = frame[f"colour_{side}"].map(WORTHS) - frame[f"price_{side}"]
    return frame, (utility["a"] - utility["b"] > rng.logistic(size=size)).astype(int)


def swapped(frame):
    return frame.rename(columns=lambda name: name[:-1] + {"a": "b", "b": "a"}[name[-1]])


@pytest.mark.parametrize(
    ("scoring", "least"), [("accuracy", 0.8), ("neg_log_loss", -0.45), ("roc_auc", 0.9)]
)
def test_cross_validation(scoring, least):
    pipeline = make_pipeline(FunctionTransformer(), lp.PreferenceClassifier(method="tradeoff"))
    scores = cross_val_score(pipeline, *pairs(), cv=3, scoring=scoring, error_score="raise")
    assert scores.mean() > least


def test_a_grid_search_in_two_processes():
    grid = {"method": ["noisy", "logit"]}
    search = GridSearchCV(lp.PreferenceClassifier(), grid, cv=2, n_jobs=2, error_score="raise")
    assert search.fit(*pairs()).best_params_ == {"method": "logit"}


@pytest.mark.parametrize("method", METHODS)
def test_each_method_is_antisymmetric_on_anything_and_can_be_pickled(method):
    frame, y = pairs(120)
    if method == "exact":
        frame["colour_b"], frame["new_b"] = frame.colour_a, frame.new_a
        y = frame.price_a < frame.price_b
    fitted = clone(lp.PreferenceClassifier(method=method)).fit(frame, y)
    new, _ = pairs(60, seed=1)
    new.iloc[:5, 0], new.iloc[3:8, 1], new.iloc[9, 4], new.iloc[10, 3] = "pink", np.nan, 1e9, None
    chances = fitted.predict_proba(new)
    assert (chances == fitted.predict_proba(swapped(new))[:, ::-1]).all()
    assert (fitted.predict(new) != fitted.predict(swapped(new))).all()
    assert np.allclose(chances.sum(axis=1), 1)
    assert (pickle.loads(pickle.dumps(fitted)).predict_proba(new) == chances).all()
    rows = [fitted.predict_proba(new[at : at + 1])[0] for at in range(12)]
    assert np.allclose(rows, chances[:12])


def test_chances_are_the_models_even_for_more_numbers_than_a_variable_holds():
    fitted = lp.PreferenceClassifier(method="logit").fit(*pairs())
    new, _ = pairs(9_000)
    new[["price_a", "price_b"]] += np.random.default_rng(0).random((len(new), 2))
    chances = fitted.predict_proba(new)[:, 1]
    for at in (0, 4_500, 8_999):
        row = new.iloc[at]
        a, b = ([row[f"colour_{s}"], row[f"price_{s}"], str(row[f"new_{s}"])] for s in "ab")
        assert chances[at] == pytest.approx(fitted.model_.chance(a, b))


@pytest.mark.parametrize("priority", ["", "priority colour > price", "priority price > colour"])
def test_rules_alone_predict_what_they_entail_less_the_noise(priority):
    frame, y = pairs(80)
    frame = frame.drop(columns=["new_a", "new_b"]).round(0)
    fitted = lp.PreferenceClassifier(method="logit").fit(frame, y)
    model = lp.loads(
        "var colour: red, green, blue\nnumbers price\n"
        f"prefer colour: red > green > blue\nprefer price: lower\n{priority}"
    )
    fitted.learned_ = replace(fitted.learned_, model=model, noise=0.1)
    sides = [(row[:2], row[2:]) for row in frame.to_numpy().tolist()]
    verdicts = [bool(lp.entails(model, a, b)) - bool(lp.entails(model, b, a)) for a, b in sides]
    assert np.allclose(fitted.predict_proba(frame)[:, 1], 0.5 + 0.4 * np.array(verdicts))


@pytest.mark.parametrize("name", ["item", "player"])
def test_ids_that_look_like_numbers_and_a_fold_of_one_class(name):
    columns = [f"{name}_a", f"{name}_b"]
    frame = pandas.DataFrame([[7, 2], [2, 9], [9, 4]], columns=columns)
    fitted = lp.PreferenceClassifier().fit(frame, [True] * 3)
    assert [each.item for each in fitted.learned_.ranking] == ["7", "2", "9", "4"]
    new = pandas.DataFrame([[7, 4], [9, 2], [7, 100]], columns=columns)
    assert fitted.predict(new)[:2].tolist() == [True, False]
    assert fitted.classes_.dtype == bool
    assert fitted.predict_proba(new)[2].tolist() == [0.5, 0.5]


def test_a_weight_counts_like_repeats():
    frame, y = pairs(90)
    weights = np.arange(90) % 4
    rows = np.repeat(np.arange(90), weights)
    weighted = lp.PreferenceClassifier(method="logit").fit(frame, y, sample_weight=weights)
    repeated = lp.PreferenceClassifier(method="logit").fit(frame.iloc[rows], y.iloc[rows])
    assert np.allclose(weighted.predict_proba(frame), repeated.predict_proba(frame), atol=1e-3)


def test_a_categorical_column_holds_names():
    frame, y = pairs()
    frame = frame.round(0).astype({"price_a": "category", "price_b": "category"})
    fitted = lp.PreferenceClassifier(method="logit").fit(frame, y)
    assert fitted.model_.variables["price"] == tuple("123456789")


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda x, y: (x.to_numpy(), y), "data frame"),
        (lambda x, y: (x.drop(columns="price_b"), y), "rename: price_a"),
        (lambda x, y: (x.assign(judge=1), y), "rename: judge"),
        (lambda x, y: (x, 2 * y - 1), "y must be 1"),
        (lambda x, y: (x, y[1:]), "one label for each"),
        (lambda x, y: (x, y, -y), "sample_weight"),
    ],
)
def test_bad_input_is_explained(change, message):
    with pytest.raises(lp.InputError, match=message):
        lp.PreferenceClassifier().fit(*change(*pairs(30)))


def test_predicting_needs_a_fit_and_its_columns():
    frame, y = pairs(30)
    with pytest.raises(NotFittedError):
        lp.PreferenceClassifier().predict_proba(frame)
    fitted = lp.PreferenceClassifier(method="logit").fit(frame, y)
    with pytest.raises(lp.InputError, match="new_a, new_b"):
        fitted.predict(frame.drop(columns=["new_a", "new_b"]))


def test_the_example_in_its_docstring():
    (example,) = doctest.DocTestFinder(recurse=False).find(lp.PreferenceClassifier)
    assert doctest.DocTestRunner().run(example) == (0, 3)


def test_only_the_classifier_needs_scikit_learn():
    program = (
        "import pydoc, sys; sys.modules['sklearn'] = None\n"
        "import logicpref as lp; from logicpref import *\n"
        "print('PreferenceClassifier' in pydoc.render_doc(lp)); lp.PreferenceClassifier"
    )
    run = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT)
    assert run.stdout == "True\n"
    assert run.stderr.endswith("pip install '.[sklearn]'.\n")
