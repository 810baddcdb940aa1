"""Every error that logicpref raises."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from logicpref.base.problems import Code, Place, Problem


class LogicprefError(Exception):
    """The root of every error that logicpref raises."""


class InputError(LogicprefError, ValueError):
    """A file or an argument is wrong. `problems` lists each fault that was found."""

    _usual_code: Code = "bad-argument"

    def __init__(
        self, what: str | Iterable[Problem], place: Place | None = None, code: Code | None = None
    ) -> None:
        if isinstance(what, str):
            what = [Problem(what, place, code or self._usual_code)]
        self.problems = tuple(what)
        super().__init__(self.problems)

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))

    def at(self, place: Place) -> "InputError":
        """The same error, with `place` for each problem that has none."""
        return type(self)(replace(each, place=each.place or place) for each in self.problems)


class LimitError(InputError):
    """The input is past one of the stated limits."""

    _usual_code = "limit"


class CpnError(InputError):
    _usual_code = "syntax"


class CsvError(InputError):
    _usual_code = "bad-csv"


class XmlError(InputError):
    _usual_code = "bad-xml"


class ArffError(InputError):
    _usual_code = "bad-arff"


class UndecidedError(LogicprefError):
    """A result that is neither yes nor no was used as a bool, or time ran out with none."""


class NoFitError(LogicprefError):
    """No net entails all the comparisons. One does without those numbered in `rows`, from 0."""

    def __init__(self, message: str, rows: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.rows = rows


class InfeasibleError(LogicprefError):
    """The constraints leave no outcome.

    `places` and `given` together are a minimal set of constraints that clash: `places` has the
    statements among them, and `given` the caller's own conditions, in the form that `given=` takes.
    Where moving one limit on a number is enough, `budgets` has the nearest amount that it would
    have to allow.
    """

    def __init__(
        self,
        message: str,
        places: tuple[Place, ...] = (),
        budgets: Mapping[str, Any] | None = None,
        given: Mapping[str, Any] | None = None,
    ) -> None:
        super().__init__(message)
        self.places = places
        self.budgets = dict(budgets or {})
        self.given = dict(given or {})

    def to_json(self) -> dict[str, Any]:
        clash = [f"{at.file}:{at.line}" for at in self.places]
        record = {"complete": True, "clash": clash, "given": self.given}
        return record | ({"budgets": self.budgets} if self.budgets else {})


class CrossCheckError(LogicprefError):
    """clingo disagrees with another engine. This is a bug in logicpref."""


Obstacle = Literal["timeout", "limit"]
"""Why a search gave up. More time may get past the first, and never past the second."""


class GaveUpError(Exception):
    """A search ended early. Public functions turn this into `unknown` or a best-so-far result."""

    obstacle: Obstacle


class OutOfTimeError(GaveUpError):
    """The deadline passed, or was cancelled."""

    obstacle = "timeout"


class TooLargeError(GaveUpError):
    """Going on would take more memory, or more cases, than the search allows itself."""

    obstacle = "limit"
