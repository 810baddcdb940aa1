"""Every exception that logicpref raises.

Those that derive from `LogicprefError` reach the caller. Those that derive from `GaveUpError` are
internal: a search raises one to stop, and the public function turns it into a result.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, Literal

from logicpref.base.problems import Code, Place, Problem


class LogicprefError(Exception):
    """The base class of every error that logicpref raises.

    Example:
        >>> import logicpref as lp
        >>> try:
        ...     lp.loads("prefer wine: red > white")
        ... except lp.LogicprefError as error:
        ...     caught = error
        >>> caught.problems[0].code
        'no-data'
    """


class InputError(LogicprefError, ValueError):
    """A file or an argument is wrong. It is also a `ValueError`.

    Args:
        what: A message, or several problems.
        place: Where in a file the message points to.
        code: The kind of problem, as listed in docs/problems.md.

    Attributes:
        problems: Each fault that was found, with its `message`, `code`, `place` and `span`.

    Example:
        >>> import logicpref as lp
        >>> try:
        ...     lp.build({"wine": ["red", "white"]}, [lp.Prefer("wine", ["red", "whte"])])
        ... except lp.InputError as error:
        ...     problems = error.problems
        >>> problems[0].code, problems[0].message
        ('unknown-name', "wine has no value 'whte'. Did you mean 'white'?")
    """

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
        """Return the same error, with `place` for each problem that has none."""
        return type(self)(replace(each, place=each.place or place) for each in self.problems)


class LimitError(InputError):
    """An `InputError` for input that is past one of the limits in docs/limits.md.

    Example:
        >>> import logicpref as lp
        >>> try:
        ...     lp.build({"size": [str(number) for number in range(1001)]})
        ... except lp.LimitError as error:
        ...     message = str(error)
        >>> message
        'size has 1,001 values; the limit is 1,000.'
    """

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
    """An unknown verdict was used as a bool, or time ran out before there was any result.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"wine": ["red", "white"]}, [lp.Prefer("wine", ["red", "white"])])
        >>> answer = lp.reason(model, ["white"], ["red"])  # this quick test can never say no
        >>> try:
        ...     verdict = bool(answer)
        ... except lp.UndecidedError:
        ...     verdict = answer.verdict
        >>> verdict
        'unknown'
    """


class NoFitError(LogicprefError):
    """Exact learning found that no CP-net entails all the comparisons.

    Attributes:
        message: What went wrong, and what to try instead.
        rows: The positions, counted from 0, of some comparisons without which a net fits.

    Example:
        >>> import logicpref as lp
        >>> red, white = ["red"], ["white"]
        >>> pairs = {"better": [red, red, white], "worse": [white, white, red]}
        >>> data = lp.build({"wine": red + white}, **pairs)
        >>> try:
        ...     lp.learn(data, method="exact")
        ... except lp.NoFitError as error:
        ...     rows = error.rows
        >>> rows
        (2,)
    """

    def __init__(self, message: str, rows: tuple[int, ...] = ()) -> None:
        super().__init__(message)
        self.rows = rows


class InfeasibleError(LogicprefError):
    """The constraints leave no outcome.

    `places` and `given` together are a minimal unsatisfiable subset of the constraints.

    Attributes:
        message: The constraints that clash, and what would help.
        places: The statements in that subset, each with its `file` and `line`.
        given: The caller's own conditions in it, in the form that `given=` takes.
        budgets: Where moving one limit on a number is enough, the amount that it must allow.
        rules: From a `Configurator`, those statements, each quoted after its file and line.
        repairs: From a `Configurator`, the smallest sets of choices to give up, each as a dict.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build(labels=["gpu"], totals={"cost": [(500, {}), (300, {"gpu": "yes"})]})
        >>> try:
        ...     lp.best(model, given={"gpu": "yes", "cost": "<= 700"})
        ... except lp.InfeasibleError as error:
        ...     given, budgets = error.given, error.budgets
        >>> given, budgets
        ({'gpu': 'yes', 'cost': '<= 700'}, {'cost': 800})
    """

    def __init__(
        self,
        message: str,
        places: tuple[Place, ...] = (),
        budgets: Mapping[str, Any] | None = None,
        given: Mapping[str, Any] | None = None,
        rules: tuple[str, ...] = (),
        repairs: tuple[Mapping[str, Any], ...] = (),
    ) -> None:
        super().__init__(message)
        self.places = places
        self.budgets = dict(budgets or {})
        self.given = dict(given or {})
        self.rules, self.repairs = rules, repairs

    def to_json(self) -> dict[str, Any]:
        """Return the last line that the command `best` writes as JSON when nothing is feasible."""
        clash = [f"{at.file}:{at.line}" for at in self.places]
        record = {"complete": True, "clash": clash, "given": self.given}
        return record | ({"budgets": self.budgets} if self.budgets else {})


class CrossCheckError(LogicprefError):
    """clingo rejected a proof that another engine found. This is a bug in logicpref.

    Only a call with `verify=True` can raise it, so catching it is a way to refuse a doubtful
    answer.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"wine": ["red", "white"]}, [lp.Prefer("wine", ["red", "white"])])
        >>> try:
        ...     verdict = lp.entails(model, ["red"], ["white"], verify=True).verdict
        ... except lp.CrossCheckError:
        ...     verdict = "unknown"
        >>> verdict
        'entailed'
    """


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
