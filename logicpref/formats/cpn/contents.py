"""Reads the statements that are neither declarations, constraints, nor part of the net or utility.

These are totals, named outcomes, queries, cases and comparisons. Comparisons go into
flat arrays and not into objects, because a file may hold millions of pairs.
"""

from array import array
from collections import defaultdict
from collections.abc import Callable
from typing import Any

import numpy as np

from logicpref.base import limits
from logicpref.base.names import position
from logicpref.base.phrases import suggest
from logicpref.base.problems import Place
from logicpref.formats.cpn.constraints import Constraints
from logicpref.formats.cpn.declarations import Declarations, distinct, lookup
from logicpref.formats.cpn.outcomes import OutcomeReader
from logicpref.formats.cpn.syntax import OutcomeText, Setting, Test, Word, WordError
from logicpref.formats.cpn.utilities import amount_in
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import number_of
from logicpref.model.domain.space import Point, Space
from logicpref.model.model import Model, Query
from logicpref.model.parts.cases import Cases, KnownSolution, number
from logicpref.model.parts.comparisons import NO_CASE, NONE_OF_THESE, Comparisons
from logicpref.model.parts.totals import Part, Total

_DETAILS = ("weight", "tie", "case", "twins", "choice", "task", "line", "file")


class Contents(Constraints):
    """Collects a whole model. It extends the other collectors by methods of their form."""

    def __init__(self, space: Space, declared: Declarations) -> None:
        super().__init__(space, declared)
        self.named: dict[str, Point] = {}
        self._outcome = OutcomeReader(space, self.named)
        self._total_places = declared.totals
        self._parts: dict[str, list[Part]] = defaultdict(list)
        self._queries: list[Query] = []
        self._weights: dict[int, int] = {}
        self._cases: dict[str, int] = {}
        self._mentioned_cases: set[str] = set()
        self._problems = array("d")
        self._solutions: list[KnownSolution] = []
        self._better, self._worse = array("h"), array("h")
        self._details = array("d")
        self._files: dict[str, int] = {}
        self._asks_consistency = False

    def total(self, at: Place, name: Word, amount: Word, tests: list[Test] | None) -> None:
        part = Part(self._conditions(tests or []), lookup(number_of, amount))
        self._parts[str(name)].append(part)  # as words, `cost` and `"cost"` would differ

    def distance(self, at: Place, name: Word, word: Word) -> None:
        variable, weight = lookup(self.space.find, name), lookup(number, word)
        if variable in self._weights:
            raise WordError(f"{name} already has a distance weight. Remove one.", name, "duplicate")
        if not (weight.is_integer() and 1 <= weight <= limits.DISTANCE_WEIGHT):
            span = f"from 1 to {limits.DISTANCE_WEIGHT}"
            raise WordError(f"a distance weight is a whole number {span}.", word, "bad-number")
        self._weights[variable] = int(weight)

    def define(self, at: Place, name: Word, outcome: OutcomeText) -> None:
        if name in self.named:
            message = f"there is already an outcome {str(name)!r}. Rename one."
            raise WordError(message, name, "duplicate")
        self.named[str(name)] = self._outcome(outcome)

    def question(
        self, at: Place, better: OutcomeText, worse: OutcomeText, expect: str | None
    ) -> None:
        pair = [self.space.decode(self._outcome(text)) for text in (better, worse)]
        self._queries.append(Query(pair[0], pair[1], expect, at))

    def consistency(self, at: Place) -> None:
        self._asks_consistency = True

    def case(self, at: Place, name: Word, settings: list[Setting] | None = None) -> None:
        self._mentioned_cases.add(str(name))
        if name in self._cases:
            message = f"there is already a case {str(name)!r}. Rename one."
            raise WordError(message, name, "duplicate")
        row = [np.nan] * len(self._features)
        distinct(feature for feature, _ in settings or [])
        for feature, value in settings or []:
            column = lookup(self._find_feature, feature)
            row[column] = lookup(self._features[column].code, value)
        self._problems.extend(row)
        self._cases[str(name)] = len(self._cases)

    def compare(self, at: Place, ranking: list[Any], options: dict[str, Word]) -> None:
        """Add all the pairs of a ranking, in which outcomes alternate with `>` or `~`."""
        points = [self._outcome(text) for text in ranking[::2]]
        record = self._recorder(at, options)
        for first, better in enumerate(points):
            # An outcome was picked over all those that it beats at once.
            tie, choice = True, 0
            for second in range(first + 1, len(points)):
                choice = self._rows() if tie else choice
                tie = tie and ranking[2 * second - 1] == "~"
                record(better, points[second], tie, 0, choice)

    def choose(
        self, at: Place, picked: OutcomeText, others: list[OutcomeText], options: dict[str, Word]
    ) -> None:
        """Add one choice. Alternatives equal to the picked one are only counted, as `twins`."""
        better, *alternatives = map(self._alternative, [picked, *others])
        different = [each for each in alternatives if each != better]
        if not different and better[0] == NONE_OF_THESE:
            raise WordError("a choice needs some outcome besides none.", picked.head)
        twins = len(alternatives) - len(different) if different else 0
        record, choice = self._recorder(at, options), self._rows()
        for worse in different or alternatives:
            record(better, worse, False, twins, choice)

    def _alternative(self, text: OutcomeText) -> Point:
        if text.is_a_name and text.head.lower() == "none" and text.head not in self.named:
            return (NONE_OF_THESE,) * len(self.space)
        return self._outcome(text)

    def _rows(self) -> int:
        return len(self._details) // len(_DETAILS)

    def _recorder(
        self, at: Place, options: dict[str, Word]
    ) -> Callable[[Point, Point, bool, int, int], None]:
        """Return a function that adds a pair to the task of one statement."""
        weight, case, task = _weight_in(options), self._case(options.get("in")), self._rows()
        file = self._files.setdefault(at.file, len(self._files))

        def record(better: Point, worse: Point, tie: bool, twins: int, choice: int) -> None:
            self._better.extend(better)
            self._worse.extend(worse)
            self._details.extend((weight, tie, case, twins, choice, task, at.line, file))

        return record

    def solution(self, at: Place, outcome: OutcomeText, options: dict[str, Word]) -> None:
        case, point = self._case(options.get("in")), self._outcome(outcome)
        self._solutions.append(KnownSolution(case, point, _weight_in(options)))

    def _find_feature(self, name: str) -> int:
        return position(name, self._feature_index, "there is no feature")

    def _case(self, name: Word | None) -> int:
        if name is None:
            return NO_CASE
        # A case whose own statement is wrong has been reported once; its uses need not be.
        if name not in self._mentioned_cases:
            hint = suggest(name, self._cases) if self._cases else "Declare it with 'case'."
            raise WordError(f"there is no case {str(name)!r}. {hint}", name, "unknown-name")
        return self._cases.get(name, NO_CASE)

    def model(self, net: Net) -> Model:
        """Return the model that has this net and everything else that was collected."""
        better, worse = (
            np.frombuffer(codes, dtype=np.int16).reshape(-1, len(self.space))
            for codes in (self._better, self._worse)
        )
        columns = np.frombuffer(self._details).reshape(-1, len(_DETAILS)).T
        choices = Comparisons.of(
            better, worse, **dict(zip(_DETAILS, columns)), files=tuple(self._files)
        )
        problems = np.frombuffer(self._problems).reshape(len(self._cases), len(self._features))
        model = Model(
            net,
            choices,
            tuple(self.constraints),
            self.named,
            tuple(self._queries),
            Cases(self._features, tuple(self._cases), problems, tuple(self._solutions)),
            tuple(self._terms),
            self._weights,
            self._asks_consistency,
            totals=tuple(
                Total(name, tuple(self._parts[name]), at) for name, at in self._total_places.items()
            ),
            slopes=tuple(self._slopes),
            term_errors=self._term_errors,
            worth_of_none=self._worth_of_none,
            spreads=tuple(self._spreads),
            ranges=self._ranges,
        )
        return model.with_choices(choices)


def _weight_in(options: dict[str, Word]) -> float:
    if "weight" not in options:
        return 1.0
    weight = amount_in(options["weight"], limits.LARGEST_WEIGHT)
    if weight <= 0:
        raise WordError("a weight is a positive number.", options["weight"], "bad-number")
    return weight
