"""Applies the constraints, and what is given, to the items of a catalogue.

A blank cell stands for any value. So a constraint rules an item out only if it does so whatever the
blanks hold. If it does for some values and not for others, the item is set aside.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice, product

import numpy as np

from logicpref.base.arrays import Bools, Ints, distinct_rows, present
from logicpref.base.errors import InputError
from logicpref.catalogue.catalogue import Catalogue, CodedItems
from logicpref.catalogue.filters import with_filters
from logicpref.feasibility.budgets import Relaxation, relax_for_items
from logicpref.feasibility.feasibility import Citation, Feasibility
from logicpref.feasibility.solving import every_item_ruled_out
from logicpref.model.constraints.protocol import Budget, Constraint
from logicpref.model.domain.space import Point
from logicpref.model.transform.given import Given, conditioned_on, declared_in

# For one constraint and one item, which takes up to 50 ms. Only one that tests a dozen blank cells
# has more. The item is then set aside, unless its other cells settle the matter.
_MOST_COMPLETIONS = 4_096


class Screening:
    """The rows of a catalogue, divided into the feasible, the ruled out and the set aside.

    Attributes:
        catalogue: The items.
        given: The conditions that were given with the question.
        feasibility: The constraints that apply, with one for each given condition.
        feasible: The rows that obey every constraint, whatever their blanks hold.
        ruled_out: The rows that violate some constraint, whatever their blanks hold.
    """

    def __init__(self, catalogue: Catalogue, given: Given | None) -> None:
        self.catalogue, self.given = catalogue, given
        self._wider, conditions = with_filters(catalogue, given)
        self.feasibility = Feasibility.of(conditioned_on(self._wider.model, conditions))
        self._codes = self._wider.codes(self.feasibility.space)
        self._is_blank = self._codes < 0
        self._has_blanks = np.asarray(self._is_blank.any(axis=0))
        for x in np.flatnonzero(self._has_blanks).tolist():
            self._codes[self._is_blank[:, x], x] = self._possible(x)[0]
        # Rows that violate the same constraints form a group, and group 0 violates none.
        self._group = np.zeros(len(self._codes), dtype=int)
        self._violated: list[tuple[Constraint, ...]] = [()]
        self._turns_on = np.zeros_like(self._is_blank)
        for constraint in self.feasibility.constraints:
            self._apply(constraint)
        is_in_doubt = self._turns_on.any(axis=1)
        is_left = catalogue.is_usable & (self._group == 0)
        self.feasible = np.flatnonzero(is_left & ~is_in_doubt)
        self.ruled_out = np.flatnonzero(catalogue.is_usable & (self._group > 0))
        self._in_doubt = np.flatnonzero(is_left & is_in_doubt)

    def _possible(self, x: int) -> range:
        return self._wider.possible_codes(self.feasibility.space, x)

    def _apply(self, constraint: Constraint) -> None:
        totals = self.feasibility.totals
        violates = constraint.violated_by_rows(self._codes, totals)
        scope = sorted(constraint.scope(totals))
        for rows, blank in self._by_blanks([x for x in scope if self._has_blanks[x]]):
            always, ever = self._over_completions(constraint, rows, blank)
            violates[rows] = always
            self._turns_on[rows[ever & ~always, np.newaxis], blank] = True
        groups = self._group[violates]
        earlier = present(groups)
        self._group[violates] = len(self._violated) + np.searchsorted(earlier, groups)
        self._violated += [(*self._violated[group], constraint) for group in earlier]

    def _by_blanks(self, variables: list[int]) -> Iterator[tuple[Ints, list[int]]]:
        """Yield the rows that are blank in the same ones of these variables, with those."""
        rows = np.flatnonzero(self._is_blank[:, variables].any(axis=1))
        patterns = self._is_blank[rows][:, variables]
        firsts, which = distinct_rows(patterns)
        for at, pattern in enumerate(patterns[firsts]):
            yield rows[which == at], np.array(variables)[pattern].tolist()

    def _over_completions(
        self, constraint: Constraint, rows: Ints, blank: list[int]
    ) -> tuple[Bools, Bools]:
        """Return which rows violate a constraint for all ways to fill in blanks, and for some."""
        codes, totals = self._codes[rows], self.feasibility.totals
        assigned = set(range(codes.shape[1])).difference(blank)
        surely = constraint.violated_by_partial(codes, assigned, totals)
        possibly = ~constraint.obeyed_by_partial(codes, assigned, totals)
        always, ever = possibly.copy(), surely.copy()
        completions = product(*(self._told_apart(constraint, x) for x in blank))
        for codes[:, blank] in islice(completions, _MOST_COMPLETIONS):
            if (always == surely).all() and (ever == possibly).all():
                break  # no further completion could change either
            violates = constraint.violated_by_rows(codes, totals)
            always &= violates
            ever |= violates
        return (always, ever) if next(completions, None) is None else (surely, possibly)

    def _told_apart(self, constraint: Constraint, x: int) -> list[int]:
        """Return one of each kind of possible value that a constraint can tell apart."""
        totals = self.feasibility.totals
        parts = (part for at in constraint.tested_totals() for part in totals[at].parts)
        tested = [*constraint.value_sets(), *(each for part in parts for each in part.conditions)]
        sets = {values for variable, values in tested if variable == x}
        kinds = {tuple(values >> code & 1 for values in sets): code for code in self._possible(x)}
        return list(kinds.values())

    # What was left out, and why

    @cached_property
    def set_aside_rows(self) -> Ints:
        """The rows with an unknown value, and then those with a blank that a constraint tests."""
        return np.concatenate([np.flatnonzero(~self.catalogue.is_usable), self._in_doubt])

    @cached_property
    def in_doubt(self) -> dict[str, str]:
        """The id of each item that a constraint may or may not rule out, with the reason."""
        rows = self._in_doubt
        return self._wider.reasons(rows, self._turns_on[rows], ", and a constraint turns on it")

    @cached_property
    def set_aside(self) -> dict[str, str]:
        """The id of each of the `set_aside_rows`, with the reason."""
        return self.catalogue.set_aside | self.in_doubt

    def forbidden_by(self, rows: Ints) -> list[tuple[str, ...]]:
        """Return, for each row, the citations of the constraints that rule it out."""
        groups = np.where(self.catalogue.is_usable[rows], self._group[rows], 0)
        cited = {group: self.feasibility.cited(self._violated[group]) for group in present(groups)}
        return list(map(cited.__getitem__, groups.tolist()))

    @cached_property
    def violations(self) -> list[tuple[Constraint, int]]:
        """Each constraint that rules out some items, with their number, the largest first."""
        counts: Counter[int] = Counter()
        sizes = np.bincount(self._group[self.ruled_out])
        for group in np.flatnonzero(sizes).tolist():
            counts.update(dict.fromkeys(map(id, self._violated[group]), int(sizes[group])))
        constraints = sorted(self.feasibility.constraints, key=lambda each: -counts[id(each)])
        return [(each, counts[id(each)]) for each in constraints if counts[id(each)]]

    def violating(self, constraint: Constraint) -> Bools:
        """Return, for each row, whether this one of the constraints rules it out."""
        of_groups = [any(each is constraint for each in own) for own in self._violated]
        return np.asarray(np.array(of_groups)[self._group] & self.catalogue.is_usable)

    @property
    def ruled_out_by(self) -> list[tuple[Citation, int]]:
        """The `violations`, with a citation for each constraint."""
        return [(self.feasibility.cited([each])[0], number) for each, number in self.violations]

    @cached_property
    def relaxations(self) -> tuple[Relaxation, ...]:
        """If no item is feasible, the least that each limit on a number would have to give."""
        return () if len(self.feasible) else relax_for_items(self.feasibility, self._nearest)

    def _obeying(self, constraints: Sequence[Constraint]) -> Ints:
        """Return the usable rows that surely obey these constraints."""
        relaxed = self.feasibility.with_constraints(constraints)
        tested = sorted({x for each in constraints for x in each.scope(relaxed.totals)})
        is_sure = self.catalogue.is_usable & ~self._is_blank[:, tested].any(axis=1)
        return np.flatnonzero(is_sure & relaxed.allowed(self._codes))

    def _nearest(self, budget: Budget, relaxed: Feasibility) -> tuple[Point, Decimal] | None:
        """Return the item that obeys these constraints, and is nearest to meeting the budget."""
        rows = self._obeying(relaxed.constraints)
        x = relaxed.space.index.get(budget.name)
        if x is None:
            total = next(total for total in relaxed.totals if total.name == budget.name)
            parts = sorted({y for part in total.parts for y, _ in part.conditions})
            rows = rows[~self._is_blank[rows][:, parts].any(axis=1)]
            keys = total.units_of_rows(self._codes[rows])
        else:
            rows = rows[~self._is_blank[rows, x]]
            keys = self._wider.cells[rows, x]
        if not len(rows):
            return None
        at = keys.argmin() if budget.is_cap else keys.argmax()
        amount = total.amount(int(keys[at])) if x is None else self._wider.numbers[x][keys[at]]
        return tuple(self._codes[rows[at]].tolist()), amount

    # For callers that cannot use an item with a blank

    @cached_property
    def complete(self) -> Ints:
        """The feasible rows that have no blank that counts."""
        return self.feasible[~self.catalogue.blanks_that_count(self.feasible).any(axis=1)]

    @cached_property
    def incomplete(self) -> dict[str, str]:
        """The id of each item that is set aside or has a blank that counts, with the reason."""
        rows = np.setdiff1d(self.feasible, self.complete, assume_unique=True)
        return self.set_aside | self.catalogue.reasons(rows, self.catalogue.blanks_that_count(rows))

    def require_complete(self) -> Ints:
        """Return the `complete` rows. If there are none, raise an error that says why."""
        if len(self.complete):
            return self.complete
        if self.incomplete or not len(self.ruled_out):
            message = "there are no items to choose from."
            for name, reason in islice(self.incomplete.items(), 1):
                message += f" For {name}, {reason}"
            raise InputError(message, code="no-data")
        groups = [self._violated[group] for group in present(self._group[self.ruled_out])]
        raise every_item_ruled_out(self.feasibility, groups, self.relaxations)

    def coded(self, rows: Ints) -> CodedItems:
        """Return some rows as codes, in the model as it is under the given conditions."""
        model = self.catalogue.model
        return self.catalogue.coded(conditioned_on(model, declared_in(model, self.given)), rows)
