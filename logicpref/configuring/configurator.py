"""`Configurator`: a product that is prepared once, and then answers each click."""

from collections.abc import Mapping
from itertools import compress
from typing import Any

import numpy as np

from logicpref.base.arguments import require_type
from logicpref.base.errors import InputError
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.base.masks import full
from logicpref.configuring.by_circuit import prepared
from logicpref.configuring.by_solver import BySolver
from logicpref.configuring.history import History, vote_of
from logicpref.configuring.options import Options, predicted
from logicpref.configuring.preferred import Preferences
from logicpref.configuring.reasons import Reason, reason_against, together
from logicpref.configuring.selection import Request, Selection, how_many
from logicpref.configuring.vote import Vote
from logicpref.feasibility.feasibility import Feasibility
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import Interval
from logicpref.model.model import Model, require_model
from logicpref.model.transform.finite import statements_of
from logicpref.model.transform.given import Given, binding_in, range_constraint
from logicpref.solvers.deadline import Deadline, Timeout, deadline_for, or_undecided
from logicpref.tables.table import DecimalName

_PRODUCTS_KEPT = 32  # one for each set of constraints that features switch on; each may take 20 MB


class Configurator:
    """Leads a person through a product's choices, so that they never reach a dead end.

    It keeps no state between calls: each is given all the choices so far. So one configurator can
    serve many people from several threads, and it can be pickled for other processes.

    Args:
        model: The product: its variables, constraints and totals, and any preferences.
        history: Past choices, with a row for each outcome and a column for each variable: the path
            of a CSV file or workbook, a data frame, or a list of dicts. It may lack variables, and
            have blanks, unknown values and rows that the constraints forbid.
        sheet: The sheet of a history that is a workbook. By default, it is the first.
        decimal: "point" or "comma": how to read a number such as `1.299` in a file or a data frame
            where its own column does not tell.
        timeout: Seconds to prepare it, None for no limit, or a `Deadline`.

    Attributes:
        notes: What there is to tell about how the history was read.

    Raises:
        InputError: An argument is wrong, or the history cannot be read.
        UndecidedError: Time ran out.

    Example:
        >>> import logicpref as lp
        >>> engines, gearboxes = ["petrol", "electric"], ["manual", "auto"]
        >>> car = lp.build(
        ...     {"engine": engines, "gearbox": gearboxes},
        ...     forbid=[{"engine": "electric", "gearbox": "manual"}],
        ... )
        >>> shop = lp.Configurator(car, history=[{"engine": "petrol", "gearbox": "manual"}])
        >>> shop.options({"engine": "electric"}).possible["gearbox"]
        ('auto',)
        >>> shop.complete({"engine": "petrol"})
        {'engine': 'petrol', 'gearbox': 'manual'}
    """

    def __init__(
        self,
        model: Model,
        history: History | None = None,
        *,
        sheet: str | None = None,
        decimal: DecimalName | None = None,
        timeout: Timeout = DEFAULT_TIMEOUT,
    ) -> None:
        require_model(model)
        deadline = deadline_for(timeout)
        self._model = model = statements_of(model)
        self._bare = model.with_constraints(())
        self._on_features = [each for each in model.constraints if each.tested_features()]
        self._products: dict[tuple[object, ...], BySolver] = {}
        self._vote: Vote | None = None
        self.notes: tuple[str, ...] = ()
        if history is not None:
            self._vote, notes = vote_of(model.space, history, sheet, decimal)
            self.notes = tuple(notes)
        with or_undecided("the product was prepared"):
            self._preferences = Preferences(model, deadline)
            self._product(Request(self._bare, None), deadline)

    def options(self, given: Given | None = None, *, timeout: Timeout = DEFAULT_TIMEOUT) -> Options:
        """Return what is still possible after some choices, and what to suggest.

        Args:
            given: The choices: conditions that fix or limit variables and totals, and the values of
                any features that constraints test.
            timeout: Seconds for the search, None for no limit, or a `Deadline`.

        Returns:
            The `possible` values, with `suggested`, `chances`, `count` and `totals`.

        Raises:
            InfeasibleError: No feasible outcome has all these choices. It has `given`, `rules` and
                `repairs`, as a `Reason` does.
            InputError: An argument is wrong.
            UndecidedError: Time ran out.
        """
        request, deadline = Request(self._bare, given), deadline_for(timeout)
        product, selection = self._possible(request, deadline)
        return Options(product, request, selection, self._preferences, self._vote, timeout)

    def why_not(
        self, choice: Given, given: Given | None = None, *, timeout: Timeout = DEFAULT_TIMEOUT
    ) -> Reason:
        """Tell why a further choice cannot be had, and which choices to give up for it.

        Args:
            choice: The further choice, or several, in the form of `given`.
            given: The choices so far.
            timeout: Seconds for the search, None for no limit, or a `Deadline`.

        Returns:
            The reason. If the choice can be had after all, its `possible` is true.

        Raises:
            InputError: An argument is wrong.
            UndecidedError: Time ran out.
        """
        require_type("the choice", choice, Mapping, "a dict of values")
        request, deadline = Request(self._bare, given, choice), deadline_for(timeout)
        if not request.asked:
            raise InputError("the choice to explain must name a variable or a total.")
        with or_undecided("the choice was explained"):
            product = self._product(request, deadline)
            if product.has_outcome(request.selection([*request.made, *request.asked]), deadline):
                return Reason(possible=True, message=f"{together(request.asked)} is possible.")
            return reason_against(product, request, deadline)

    def complete(
        self, given: Given | None = None, *, timeout: Timeout = DEFAULT_TIMEOUT
    ) -> dict[str, Any]:
        """Return one whole feasible outcome with these choices, by following the suggestions.

        With a history, the likeliest suggestion is taken first, and the others are made again. What
        the history leaves open is as in an outcome that `best` could list.

        Args:
            given: The choices so far.
            timeout: Seconds for the search, None for no limit, or a `Deadline`.

        Returns:
            A value for each variable.

        Raises:
            InfeasibleError: No feasible outcome has all these choices.
            InputError: An argument is wrong.
            UndecidedError: Time ran out.
        """
        request, deadline = Request(self._bare, given), deadline_for(timeout)
        product, selection = self._possible(request, deadline)
        with or_undecided("the outcome was completed"):
            while likeliest := self._likeliest(selection):
                selection = selection.within(product.space, [likeliest])
                selection = Selection(product.possible(selection, deadline), selection.limits)
            return self._preferences.preferred(product, request, selection, deadline).outcome

    def _likeliest(self, selection: Selection) -> Condition | None:
        """Return the value that the history is surest of, among the variables that are open."""
        space = self._model.space
        is_open = how_many(space, selection.allowed) > 1
        chances = predicted(self._vote, space, selection.allowed)
        x = max((x for x in chances if is_open[x]), key=lambda x: chances[x].max(), default=None)
        return None if x is None else Condition(x, 1 << int(np.argmax(chances[x])))

    def _possible(self, request: Request, deadline: Deadline) -> tuple[BySolver, Selection]:
        """Return the selection that allows just the possible values, or raise the clash."""
        selection = request.selection(request.made)
        with or_undecided("the possible values were found"):
            product = self._product(request, deadline)
            possible = product.possible(selection, deadline)
        if not possible.any():
            with or_undecided("it was found why no feasible outcome has these choices"):
                raise reason_against(product, request, deadline).as_error()
        return product, Selection(possible, selection.limits)

    def _product(self, request: Request, deadline: Deadline) -> BySolver:
        """Return the constraints that apply to a request, prepared.

        As in `best`, a range does not hold for a variable that is fixed at a number outside it. Two
        threads may prepare the same constraints at once, which only wastes time.
        """
        model = self._model
        problem, ranges = model.cases.problem(request.features), _ranges(model)
        in_range = [not request.is_fixed_within(x, own) for x, own in ranges.items()]
        key = (*in_range, *(each.in_problem(problem) for each in self._on_features))
        product = self._products.get(key)
        if product is None:
            constraints = binding_in(problem, model.constraints)
            constraints += (range_constraint(model, x) for x in compress(ranges, in_range))
            product = prepared(Feasibility.of(model).with_constraints(constraints), deadline)
            self._products = dict([*self._products.items(), (key, product)][-_PRODUCTS_KEPT:])
        return product


def _ranges(model: Model) -> dict[int, int]:
    """Return the set of the codes that lie outside each range."""
    domains = model.space.numeric_domains
    return {
        x: full(len(domains[x])) ^ domains[x].mask([Interval(*ends, has_low=True, has_high=True)])
        for x, ends in model.ranges.items()
    }
