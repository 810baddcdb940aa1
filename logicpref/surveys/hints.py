"""Notes on columns that were read as plain attributes, but look like something else.

Each note names the option that would read them so. It is only suggested, and never acted on.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import count

import numpy as np

from logicpref.base.arrays import Bools
from logicpref.base.phrases import Advice, Option
from logicpref.surveys.layouts import Layout
from logicpref.tables.cells import flags, is_flag
from logicpref.tables.table import Column, normalized

_MIN_ROWS_OFF = 30  # if so many rows are off and none of them was picked, that is no coincidence
_NAME_OF_AVAILABILITY = re.compile(r"avail|offer|stock|shown|^av\b|^av_")


def availability_hints(
    columns: Sequence[Column], layout: Layout, is_picked: Bools
) -> Iterator[str]:
    """Yield a hint for each yes-or-no column that seems to say what was on offer.

    Such a column is always on for what was picked. It is also named for that role, or is off too
    often for that to be chance.
    """
    dummies = (part for parts in layout.one_hot.values() for part in parts)
    has_a_role = set(map(normalized, ["", layout.none or "", *layout.attributes, *dummies]))
    for column in (c for c in columns if normalized(c.name) not in has_a_role and is_flag(c)):
        states = flags(column)
        is_off = states == 0
        is_likely = (
            _NAME_OF_AVAILABILITY.search(normalized(column.name)) or is_off.sum() >= _MIN_ROWS_OFF
        )
        if is_likely and is_off.any() and (states[is_picked] == 1).all():
            remark = (
                f"Nothing was ever picked where {column.name} is off. If it was not on offer, add "
            )
            yield Advice(remark, Option("available", column.name), ".")


def one_hot_hints(columns: Sequence[Column]) -> Iterator[str]:
    """Yield a hint for each run of three or more yes-or-no columns of which at most one is on."""
    in_use = {normalized(column.name) for column in columns}
    names = (
        name for n in count(1) if normalized(name := f"NAME{n if n > 1 else ''}") not in in_use
    )
    run: list[str] = []
    taken = np.False_
    for column in [*columns, None]:
        on = flags(column) == 1 if column and is_flag(column) else None
        if on is None or (on & taken).any():
            if len(run) >= 3:
                option = Option("one_hot", {next(names): run})
                yield Advice("Some columns look like one variable. If so, add: ", option)
            run, taken = [], np.False_
        if column and on is not None and on.any():
            run.append(column.name)
            taken = taken | on
