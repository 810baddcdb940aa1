"""Tells what a statement that is on offer would do to a ranking, before it is added to the text."""

from collections.abc import Iterator, Mapping
from contextlib import suppress

from logicpref.base.errors import LogicprefError
from logicpref.base.phrases import count
from logicpref.formats.io import dumps, loads
from logicpref.model.transform.finite import statements_of
from logicpref.ranking.rank import ranked_rows
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.solvers.deadline import Allowance, Deadline


def effect_of(
    statement: str, ranking: RankedRows, names: Mapping[int, str], deadline: Deadline
) -> str:
    """Say how the first layer would change, and where the items in some rows would be.

    `names` has what to call each of those rows. The result is empty if that is not known in time.
    """
    catalogue = ranking.catalogue
    with suppress(LogicprefError):
        model = loads(f"{dumps(statements_of(catalogue.model))}\n{statement}")
        given, allowance = ranking.screening.given, Allowance(deadline, deadline)
        after = ranked_rows(model, catalogue, given, ranking.top, allowance)
        if not after.undecided and after.layer_sizes:
            return " ".join(_changes(ranking, after, names))
    return ""


def _changes(before: RankedRows, after: RankedRows, names: Mapping[int, str]) -> Iterator[str]:
    for row, name in names.items():
        old, new = before.layer[row], after.layer[row]
        if new:
            verb = "stays in" if new == old else "drops to" if 0 < old < new else "rises to"
            yield f"{name} {verb} layer {new:,}."
        elif old:
            yield f"{name} drops below layer {len(after.layer_sizes):,}."
    old, new = before.layer_sizes[0], after.layer_sizes[0]
    change = (
        f"keeps its {count(new, 'item')}"
        if old == new
        else f"goes from {count(old, 'item')} to {new:,}"
    )
    yield f"The first layer {change}."
