"""`best` can choose only among listed values. A `numbers` variable must be given its number."""

from collections.abc import Mapping
from dataclasses import replace

from logicpref.errors import InputError
from logicpref.model.conditions import Condition, Conditions
from logicpref.model.constraints import Constraint
from logicpref.model.grid import Grid
from logicpref.model.masks import full
from logicpref.model.model import Model
from logicpref.model.net import Net
from logicpref.model.numbers import Value
from logicpref.model.totals import Part
from logicpref.model.utility import Term
from logicpref.phrases import Advice, Option, listing


def pinned(model: Model, fixed: Mapping[str, Value]) -> Model:
    """A `narrowed` model on its grid, in which each `numbers` variable is held at its number."""
    space = model.space
    if not space.lines:
        return model
    if loose := [space[x] for x in space.lines if space.names[x] not in fixed]:
        raise InputError(
            Advice(
                f"{listing(variable.name for variable in loose)} can be any number, so there is no "
                "best outcome to list. To choose from a catalogue, use rank with ",
                Option("items"),
                ". If the number follows from other choices, as a price does, make it a 'total'. ",
                *("If it is known, pass it with ", Option("given"), "."),
            ),
            loose[0].place,
            "bad-statement",
        )
    grid_space = model.grid.space_for(fixed)
    numbers = {space.names[x]: fixed[space.names[x]] for x in space.lines}
    codes, slots = space.settings(numbers), grid_space.settings(numbers)

    def on_grid(conditions: Conditions) -> Conditions:
        return tuple(
            Condition(x, (values >> codes[x] & 1) << slots[x] if x in codes else values)
            for x, values in conditions
        )

    pins = [
        Constraint(
            (Condition(x, full(grid_space.sizes[x]) ^ 1 << slot),),
            given=grid_space.describe([(x, slot)]),
        )
        for x, slot in slots.items()
    ]
    others = (replace(each, conditions=on_grid(each.conditions)) for each in model.constraints)
    terms = [Term(on_grid(conditions), amount) for conditions, amount in model.utility]
    terms += [
        Term(on_grid(conditions), amount * float(fixed[space.names[x]]))
        for x, amount, conditions in model.slopes
    ]
    totals = (
        replace(total, parts=tuple(Part(on_grid(where), amount) for where, amount in total.parts))
        for total in model.totals
    )
    return replace(
        Model.of(replace(_net_between(model.grid, slots), space=grid_space)),
        constraints=(*pins, *others),
        utility=tuple(terms),
        totals=tuple(totals),
    )


def _net_between(grid: Grid, slots: Mapping[int, int]) -> Net:
    """Silent moves make the search far harder, and matter only if a number can leave and return."""
    can_return = (grid.net.moves.reach(x, slots[x], {}) >> slots[x] & 1 for x in grid.endless)
    return grid.exact if any(can_return) else grid.net
