"""`PreferenceClassifier`: `learn` as a scikit-learn estimator.

A frame of pairs is read as a survey is, by `load_choices`, and `prediction` predicts. This is the
only module that imports scikit-learn.
"""

from typing import Any, Self

import numpy as np
import pandas

from logicpref.base.arrays import Bools, Floats
from logicpref.base.errors import InputError
from logicpref.base.limits import LEARNING_TIMEOUT
from logicpref.base.phrases import listing
from logicpref.learning.learner import Method, learn
from logicpref.learning.prediction import leads
from logicpref.solvers.deadline import Timeout
from logicpref.solvers.jobs import Progress, quietly
from logicpref.surveys.bare_ids import names_contestants, with_named_items
from logicpref.surveys.choices import load_choices
from logicpref.surveys.layouts import Layout
from logicpref.tables.frames import categorical_columns, is_frame, table_of_frame
from logicpref.tables.table import Table

try:
    from sklearn.base import BaseEstimator, ClassifierMixin
    from sklearn.utils.validation import check_is_fitted
except ModuleNotFoundError as error:
    message = (
        "PreferenceClassifier needs scikit-learn. In the project's folder, run: "
        "pip install '.[sklearn]'."
    )
    raise ModuleNotFoundError(message, name=error.name) from None

_SIDES = ("_a", "_b")


class PreferenceClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """A scikit-learn classifier that predicts which of two alternatives is preferred.

    `X` is a data frame with the columns `NAME_a` and `NAME_b` for each attribute, and `y` is 1 or
    True where a was preferred. If a pair has a value that is missing, or a name that was not seen
    in training, that attribute plays no part in its prediction.

    Args:
        method, max_parents, guess, money, seed, timeout, progress: As in `learn`.

    Attributes:
        model_: The learned model.
        learned_: All that `learn` returned, with its worths and its notes on the data.
        classes_: Always both classes: 0 and 1, or False and True.

    Example:
        >>> import logicpref as lp, pandas
        >>> X = pandas.DataFrame({"tea_a": ["green", "black"], "tea_b": ["black", "green"]})
        >>> lp.PreferenceClassifier().fit(X, [1, 0]).predict(X).tolist()
        [1, 0]
    """

    def __init__(
        self,
        *,
        method: Method = "auto",
        max_parents: int = 3,
        guess: bool = True,
        money: str | None = None,
        seed: int = 0,
        timeout: Timeout = LEARNING_TIMEOUT,
        progress: Progress = quietly,
    ) -> None:
        self.method = method
        self.max_parents = max_parents
        self.guess = guess
        self.money = money
        self.seed = seed
        self.timeout = timeout
        self.progress = progress

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:  # noqa: N803
        """Learn a model from the pairs. A `sample_weight` counts like so many repeats."""
        sides, labels = _stacked(X), np.asarray(y)
        if labels.shape != (len(X),):
            raise InputError(f"y needs one label for each of the {len(X):,} rows of X.")
        if not pandas.Series(labels).isin([0, 1]).all():
            raise InputError("y must be 1 or True where a was preferred, and else 0 or False.")
        weights = np.ones(len(X)) if sample_weight is None else np.asarray(sample_weight)
        if weights.shape != labels.shape:
            raise InputError(f"sample_weight needs one weight for each of the {len(X):,} rows.")
        rows = np.arange(len(X))
        better, worse = (
            sides.iloc[rows + len(X) * (labels == label)].reset_index(drop=True) for label in (0, 1)
        )
        frame = better.add_prefix("better_").join(worse.add_prefix("worse_"))
        nominal = categorical_columns(X)
        nominal = [name for name in sides if any(name + side in nominal for side in _SIDES)]
        if sides.shape[1] == 1 and names_contestants(sides.columns[0]):
            nominal = list(sides)
        layout = Layout(count="sample_weight", nominal=nominal)
        data = load_choices(frame.assign(sample_weight=weights), layout)
        if sides.shape[1] == 1 and not data.space.numeric_domains:
            data = with_named_items(data)
        self.learned_ = learn(data, **self.get_params())
        self.model_ = self.learned_.model
        self.classes_ = np.array([0, 1], dtype=bool if labels.dtype == bool else int)
        self.feature_names_in_ = np.array(X.columns, dtype=object)
        self.n_features_in_ = X.shape[1]
        return self

    def predict_proba(self, X: Any) -> Floats:  # noqa: N803
        """Return for each pair the chance that b is preferred, and the chance that a is."""
        sides = self._sides(X)
        lead = leads(self.learned_, sides)
        return np.column_stack([0.5 - lead, 0.5 + lead])

    def predict(self, X: Any) -> Any:  # noqa: N803
        """Return 1 where a is likelier to be preferred, and else 0.

        At even chances the side whose cells come first as text wins, whether it is a or b.
        """
        sides = self._sides(X)
        lead = leads(self.learned_, sides)
        return self.classes_[np.where(lead == 0, _first_as_text(sides), lead > 0).astype(int)]

    def _sides(self, frame: Any) -> Table:
        check_is_fitted(self)
        sides = _stacked(frame)
        if differing := sorted({*frame.columns} ^ {*self.feature_names_in_}):
            raise InputError(
                f"X must have the columns that fit had. These differ: {listing(differing)}."
            )
        names = [name[:-2] for name in self.feature_names_in_ if name.endswith(_SIDES[0])]
        return table_of_frame(sides[names])

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.classifier_tags.multi_class = False
        tags.input_tags.string = tags.input_tags.categorical = tags.input_tags.allow_nan = True
        return tags


def _stacked(frame: Any) -> Any:
    """Return a frame with a column for each attribute, with all of side a above all of side b."""
    if not is_frame(frame):
        raise InputError(
            "X must be a pandas data frame with the columns NAME_a and NAME_b. After a "
            "transformer, keep the names with set_output(transform='pandas')."
        )
    columns = list(map(str, frame.columns))
    if not columns or len(set(columns)) < len(columns):
        raise InputError("X needs the columns NAME_a and NAME_b, each of them once.")
    names = [column[:-2] for column in columns if column.endswith(_SIDES[0]) and column[:-2]]
    paired = {name + side for name in names if name + _SIDES[1] in columns for side in _SIDES}
    if lone := [column for column in columns if column not in paired]:
        raise InputError(
            f"the columns of X come in pairs NAME_a and NAME_b. Drop or rename: {listing(lone)}."
        )
    halves = (frame[[name + side for name in names]].set_axis(names, axis=1) for side in _SIDES)
    return pandas.concat(halves, ignore_index=True)


def _first_as_text(sides: Table) -> Bools:
    """Return for each pair whether its first side sorts before its second."""
    is_first = np.zeros(len(sides) // 2, dtype=bool)
    for column in reversed(sides.columns):
        first, second = np.split(np.array(list(column.levels))[column.codes], 2)
        is_first = np.where(first == second, is_first, first < second)
    return is_first
