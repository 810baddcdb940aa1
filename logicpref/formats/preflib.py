"""Reads PrefLib's files of rankings (`.soc`, `.soi`, `.toc`, `.toi`) and of categories (`.cat`).

Lines that start with `#` name the alternatives. Each other line, such as `5: 1,{2,3},4`, has a
number of voters and their ranking, best first and with ties in braces. In a `.cat` file each
place is a category, such as "yes" or "no", which may be empty.
"""

import re
from collections import Counter
from collections.abc import Mapping
from math import inf
from typing import NamedTuple

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Floats, Ints
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike, extension, read_text
from logicpref.base.names import canonical
from logicpref.base.phrases import count
from logicpref.base.problems import Place
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.comparisons import Comparisons

_UNSUPPORTED = {
    ".wmd": "a weighted matching graph",
    ".tog": "a tournament graph",
    ".mjg": "a majority graph",
    ".wmg": "a weighted majority graph",
    ".pwg": "a pairwise graph",
}
_VARIABLE = "alternative"
_NAME = re.compile(r"#\s*ALTERNATIVE NAME\s+([0-9]{1,9})\s*:(.*)", re.IGNORECASE)
_NUMBER = r"\s*+[0-9]{1,9}+\s*+"
_TIER = rf"(?:{_NUMBER}|\s*+\{{(?:{_NUMBER}(?:,{_NUMBER})*+)?\s*+\}}\s*+)"
_ORDER = re.compile(rf"({_NUMBER}):({_TIER}(?:,{_TIER})*+)")
_MOST_REPEATED_PAIRS = 100_000  # past so many, the voters of one line are a weight and not repeats


def read_preflib(path: PathLike) -> Model:
    """Return a model with one variable, `alternative`, and the file's orders as comparisons.

    An alternative that a ranking leaves out is below all that it ranks. An alternative that is in
    no category of a `.cat` file is not compared.
    """
    if kind := _UNSUPPORTED.get(extension(path)):
        raise InputError(
            f"PrefLib's {extension(path)} files hold {kind}, which logicpref does not read. "
            "It reads rankings (.soc, .soi, .toc and .toi) and categories (.cat).",
            Place(str(path)),
            "file",
        )
    names: dict[int, str] = {}
    orders = []
    for number, line in enumerate(LINE_BREAK.split(read_text(path)), 1):
        if named := _NAME.match(line.strip()):
            names[int(named[1])] = canonical(named[2].strip()) or named[1]
        elif line.strip() and not line.lstrip().startswith("#"):
            orders.append(_order(Place(str(path), number, 1, len(line), line)))
    if not any(voters for voters, _, _ in orders):
        raise InputError("there are no rankings here.", Place(str(path)), "no-data")
    names = names or {
        n: str(n) for n in sorted({n for o in orders for tier in o.tiers for n in tier})
    }
    times = Counter(names.values())
    values = tuple(name if times[name] == 1 else f"{name} ({n})" for n, name in names.items())
    try:
        space = Space((Variable(_VARIABLE, values),))
    except InputError as error:
        raise error.at(Place(str(path))) from None
    with_voters = [order for order in orders if order.voters]
    return _model(space, list(names), with_voters, has_categories=extension(path) == ".cat")


class _Order(NamedTuple):
    """One line of the file: its number of `voters`, and its `tiers` of alternatives, best first."""

    voters: int
    tiers: list[list[int]]
    place: Place


def _order(place: Place) -> _Order:
    found = _ORDER.fullmatch(place.text)
    if found is None:
        message = "expected a number of voters and their ranking, such as '5: 1,{2,3},4'."
        raise InputError(
            f"{message} PrefLib's files from before 2022 are not read.", place, "syntax"
        )
    tiers = (re.findall("[0-9]+", tier) for tier in re.findall(r"\{[^}]*\}|[0-9]+", found[2]))
    return _Order(int(found[1]), [list(map(int, tier)) for tier in tiers], place)


def _ranks(order: _Order, code_of: Mapping[int, int]) -> Floats:
    """Return each alternative's tier by its code, with infinity for those that are left out."""
    ranks = np.full(len(code_of), inf)
    for at, tier in enumerate(order.tiers):
        for number in tier:
            if number not in code_of:
                raise InputError(
                    f"no line names the alternative {number}.", order.place, "unknown-name"
                )
            if ranks[code_of[number]] < inf:
                raise InputError(
                    f"the alternative {number} is ranked twice.", order.place, "duplicate"
                )
            ranks[code_of[number]] = at
    return ranks


def _model(
    space: Space, numbers: list[int], orders: list[_Order], *, has_categories: bool
) -> Model:
    """Expand each order into all its pairs. The pairs that share a winner are one choice."""
    file, code_of = orders[0].place.file, {number: code for code, number in enumerate(numbers)}
    most_pairs = [len(numbers) * sum(map(len, order.tiers)) for order in orders]
    limits.DATA_CELLS.check(
        sum(most_pairs) * limits.pair_cells(1), "the list of pairs", Place(file)
    )
    repeats = sum(n * order.voters for n, order in zip(most_pairs, orders)) <= _MOST_REPEATED_PAIRS
    parts: list[Ints] = []
    for order in orders:
        ranks = _ranks(order, code_of)
        ranked = np.argsort(ranks, kind="stable")
        placed = int(np.isfinite(ranks).sum())
        first, second = np.triu_indices(placed, 1, placed if has_categories else len(ranked))
        better, worse = ranked[first], ranked[second]
        for _ in range(order.voters if repeats else 1):
            details = (1 if repeats else order.voters, len(parts), order.place.line)
            parts.append(
                np.array(
                    np.broadcast_arrays(better, worse, ranks[better] == ranks[worse], *details)
                )
            )
    better, worse, tie, weight, task, line = np.hstack(parts)
    if not len(better):
        raise InputError("no line here compares two alternatives.", Place(file), "no-data")
    starts = (
        (np.diff(better, prepend=-1) != 0)
        | (np.diff(task, prepend=-1) != 0)
        | (tie + np.roll(tie, 1) > 0)
    )
    sides = (side[:, np.newaxis].astype(np.int16) for side in (better, worse))
    data = Comparisons.of(
        *sides,
        weight=weight,
        tie=tie,
        choice=np.cumsum(starts),
        task=task,
        line=line,
        files=(file,),
    )
    voters = sum(order.voters for order in orders)
    note = f"Read {count(voters, 'ranking')} of {count(len(numbers), 'alternative')}."
    if any(sum(map(len, order.tiers)) < len(numbers) for order in orders):
        fate = "not compared" if has_categories else "taken to be below all that it has"
        note += f" Those that a ranking leaves out are {fate}."
    return Model(Net(space), data, notes=(note,))
