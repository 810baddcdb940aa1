"""What an analyst reports of a utility: worths, importance, willingness to pay, and tastes."""

from dataclasses import dataclass, field, replace

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.logit import SURE, Logit, Uncertainty, errors_of
from logicpref.learning.utility.terms import Contrasts
from logicpref.tables.results import Columns, Tabular

_MOSTLY = 0.5  # of a worth's variance


@dataclass(frozen=True)
class Worth:
    """Of one `value`, or of each unit of a number, which `value` then says.

    `error` is the standard error, by person where people repeat. `plain_error` takes all tasks as
    independent. `pay` is the worth in money, and `spread` its standard deviation among people.
    """

    variable: str
    value: str
    worth: float
    error: float
    plain_error: float
    pay: float | None = None
    pay_error: float | None = None
    spread: float | None = None


class Findings:
    def __init__(
        self, contrasts: Contrasts, coefficients: Floats, uncertainty: Uncertainty
    ) -> None:
        self._contrasts, self._coefficients, self._uncertainty = (
            contrasts,
            coefficients,
            uncertainty,
        )
        self._space = contrasts.design.space
        self.labels: list[tuple[str, str]] = []
        rows: list[Floats] = []
        for x, variable in enumerate(self._space.variables):
            own = (
                dict(zip(variable.values, contrasts.tables[x,]))
                if not variable.numeric_domain
                else {}
            )
            own |= {f"per unit{s.stretch()}": c for s, c in contrasts.slopes if s.variable == x}
            self.labels += [(variable.name, value) for value in own]
            rows += own.values()
        if contrasts.design.basis.has_none:
            self.labels.append(("none", "of these"))
            rows.append(contrasts.of_none())
        self.rows = np.reshape(rows, (len(rows), contrasts.design.width))
        """The contrast for each of the `labels`."""

    def worths(self, money: int | None, tastes: Floats | None) -> tuple[Worth, ...]:
        """`tastes` is the covariance of people's coefficients."""
        rows, uncertainty = self.rows, self._uncertainty
        columns = [rows @ self._coefficients]
        columns += [errors_of(rows, each) for each in (uncertainty.reported, uncertainty.plain)]
        found = [
            Worth(*label, *own) for label, own in zip(self.labels, np.array(columns).T.tolist())
        ]
        if tastes is not None:
            spreads = errors_of(rows, tastes).tolist()
            found = [replace(worth, spread=own) for worth, own in zip(found, spreads)]
        if money is None or not self.is_worth_saving(money):
            return tuple(found)
        name = self._space.names[money]
        return tuple(
            w if w.variable == name else self._in_money(w, c, money) for w, c in zip(found, rows)
        )

    def _per_unit_saved(self, money: int) -> Floats:
        return -next(
            contrast for slope, contrast in self._contrasts.slopes if slope.variable == money
        )

    def is_worth_saving(self, money: int) -> bool:
        """Unless less money is surely better, a ratio to its slope can be anything."""
        saved = self._per_unit_saved(money)
        return bool(
            saved @ self._coefficients > SURE * errors_of(saved, self._uncertainty.reported)
        )

    def _in_money(self, worth: Worth, contrast: Floats, money: int) -> Worth:
        """The error is by the delta method."""
        saved = self._per_unit_saved(money)
        rate = float(saved @ self._coefficients)
        pay = worth.worth / rate
        error = errors_of((contrast - pay * saved) / rate, self._uncertainty.reported)
        return replace(worth, pay=pay, pay_error=float(error))

    def importance(self) -> dict[str, float]:
        """How far each variable can move the utility within the data, as a share of them all."""
        reaches = {}
        for x, name in enumerate(self._space.names):
            if x in self._space.numeric_domains:
                low, high = self._contrasts.design.basis.ranges[x]
                knots = [float(s.low) for s, _ in self._contrasts.slopes if s.variable == x]
                rows = self._contrasts.of_number(x, np.clip([*knots, low, high], low, high))
            else:
                rows = self._contrasts.tables[x,]
            reaches[name] = float(np.ptp(rows @ self._coefficients))
        return {name: reach / (sum(reaches.values()) or 1) for name, reach in reaches.items()}

    def resting_on_the_penalty(self, logit: Logit) -> list[str]:
        """The variables with a worth whose error the usual penalty would set more than the data."""
        ridge = logit.design.ridge
        covariance = np.linalg.inv(logit.precision + np.diag(ridge - logit.ridge))
        by_penalty = errors_of(self.rows, covariance * ridge @ covariance) ** 2
        is_open = by_penalty > _MOSTLY * errors_of(self.rows, covariance) ** 2
        return list(dict.fromkeys(name for (name, _), own in zip(self.labels, is_open) if own))


@dataclass(frozen=True)
class PersonalWorths(Tabular):
    """A row of `worths` for each of the `people`, with a column for each of the `labels`."""

    people: tuple[str, ...]
    labels: tuple[str, ...]
    worths: Floats = field(compare=False)

    def _columns(self) -> Columns:
        columns = ([float(f"{worth:.4g}") for worth in column] for column in self.worths.T)
        return [("person", self.people), *zip(self.labels, columns)]
