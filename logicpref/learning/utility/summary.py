"""The report of a conjoint analysis: part-worths, importance, willingness to pay and heterogeneity.

Each part-worth is a contrast of the coefficients, so its standard error and its spread among people
follow from their covariances.
"""

from dataclasses import dataclass, field, replace

import numpy as np

from logicpref.base.arrays import Floats
from logicpref.learning.utility.logit import Z_95, Logit, Uncertainty, errors_of
from logicpref.learning.utility.population import Population
from logicpref.learning.utility.terms import Contrasts
from logicpref.tables.results import Columns, Tabular

_PENALTY_SHARE = 0.5  # of a part-worth's variance, above which the data hardly determines it


@dataclass(frozen=True)
class Worth:
    """One part-worth.

    Attributes:
        variable: The name of the variable.
        value: The value, or for a number, "per unit" and the segment of its curve.
        worth: The part-worth.
        error: Its standard error, which is clustered by person where people answer repeatedly.
        plain_error: Its standard error if all tasks are taken as independent.
        pay: The willingness to pay, which is the part-worth in units of money.
        pay_error: The standard error of `pay`.
        spread: The standard deviation of the part-worth among people.
        mean: The mean of people's own part-worths, which is on the scale of `spread`. Where people
            differ it is further from 0 than `worth`, which predicts an unknown person's choice.
    """

    variable: str
    value: str
    worth: float
    error: float
    plain_error: float
    pay: float | None = None
    pay_error: float | None = None
    spread: float | None = None
    mean: float | None = None


class Summary:
    """Computes what is reported of a fitted utility. `labels` has (variable, value) pairs."""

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
            own |= {
                f"per unit{s.segment_text()}": c for s, c in contrasts.slopes if s.variable == x
            }
            self.labels += [(variable.name, value) for value in own]
            rows += own.values()
        if contrasts.design.basis.has_none:
            self.labels.append(("none", "of these"))
            rows.append(contrasts.of_none())
        self.rows = np.reshape(rows, (len(rows), contrasts.design.width))
        """The contrast for each of the `labels`."""

    def worths(self, money: int | None, people: Population | None) -> tuple[Worth, ...]:
        """Return the part-worths. They have a mean and a spread if there are `people`."""
        rows, uncertainty = self.rows, self._uncertainty
        columns = [rows @ self._coefficients]
        columns += [errors_of(rows, each) for each in (uncertainty.reported, uncertainty.plain)]
        found = [
            Worth(*label, *own) for label, own in zip(self.labels, np.array(columns).T.tolist())
        ]
        if people is not None:
            mean = people.pooled + people.shift
            theirs = Summary(people.contrasts, mean, uncertainty).rows
            spreads = np.linalg.norm(theirs @ people.deviations, axis=1).tolist()
            among = zip(found, spreads, (theirs @ mean).tolist(), strict=True)
            found = [replace(worth, spread=spread, mean=own) for worth, spread, own in among]
        if money is None or not self.is_less_better(money):
            return tuple(found)
        name = self._space.names[money]
        return tuple(
            w if w.variable == name else self._in_money(w, c, money) for w, c in zip(found, rows)
        )

    def _per_unit_saved(self, money: int) -> Floats:
        return -next(
            contrast for slope, contrast in self._contrasts.slopes if slope.variable == money
        )

    def is_less_better(self, money: int) -> bool:
        """Return whether less money is significantly better. If not, a ratio to it is unbounded."""
        saved = self._per_unit_saved(money)
        return bool(
            saved @ self._coefficients > Z_95 * errors_of(saved, self._uncertainty.reported)
        )

    def _in_money(self, worth: Worth, contrast: Floats, money: int) -> Worth:
        """Add the willingness to pay, with its standard error by the delta method."""
        saved = self._per_unit_saved(money)
        rate = float(saved @ self._coefficients)
        pay = worth.worth / rate
        error = errors_of((contrast - pay * saved) / rate, self._uncertainty.reported)
        return replace(worth, pay=pay, pay_error=float(error))

    def importance(self) -> dict[str, float]:
        """Return each variable's range of utility in the data, as a share of the sum of all."""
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

    def poorly_identified(self, logit: Logit) -> list[str]:
        """Return the variables with a part-worth whose variance comes mostly from the prior."""
        ridge = logit.design.ridge
        covariance = np.linalg.inv(logit.precision + np.diag(ridge - logit.ridge))
        by_penalty = errors_of(self.rows, covariance * ridge @ covariance) ** 2
        is_open = by_penalty > _PENALTY_SHARE * errors_of(self.rows, covariance) ** 2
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
