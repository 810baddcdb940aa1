"""`rank` and its results. The package's docstring has the path of a call."""

from collections.abc import Mapping
from dataclasses import replace
from math import inf

import numpy as np

from logicpref.base.arguments import require_function, require_whole
from logicpref.base.arrays import Bools, Ints, distinct_rows
from logicpref.base.errors import InputError
from logicpref.base.files import PathLike
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.catalogue.catalogue import Catalogue
from logicpref.catalogue.items import Items, catalogue_for
from logicpref.feasibility.budgets import Relaxation, amounts_of
from logicpref.feasibility.screening import Screening
from logicpref.model.domain.numbers import Value
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.layers import layers_of
from logicpref.ranking.ranked_rows import Ranked, RankedRows
from logicpref.ranking.reasons import called, reasons_by_utility, reasons_for
from logicpref.ranking.sampled_utilities import SampledUtilities
from logicpref.ranking.scores import Scores
from logicpref.ranking.short_list import short_list_order
from logicpref.ranking.tie_breaks import TieBreak
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.solvers.jobs import Progress, quietly
from logicpref.tables.results import Columns, Tabular

_FEWEST_REASONS, _MOST_REASONS = 10, 50  # items that get one; between these, `top` decides


class Ranking(tuple[Ranked, ...], Tabular):
    """The result of `rank`: a tuple with a `Ranked` for each item, the best first.

    Attributes:
        rows: The same ranking as arrays, from which the views are made.

    Example:
        >>> import logicpref as lp
        >>> model = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> ranking = lp.rank(model, {"dear": [900], "cheap": [500]}, given={"price": "< 400"})
        >>> [each.layer for each in ranking], ranking.budgets
        ([None, None], {'price': 500})
    """

    rows: RankedRows

    @classmethod
    def of(cls, rows: RankedRows) -> "Ranking":
        """Return the items that are listed, apart from those that are set aside."""
        items = rows.items(rows.listed[~np.isin(rows.listed, rows.screening.set_aside_rows)])
        if rows.catalogue.own_keys:
            key = rows.catalogue.key_of
            items = (
                replace(
                    each,
                    name=key(each.name),
                    beaten_by=key(each.beaten_by),
                    undecided=tuple(map(key, each.undecided)),
                )
                for each in items
            )
        ranking = cls(items)
        ranking.rows = rows
        return ranking

    @property
    def set_aside(self) -> Mapping[str, str]:
        """The id of each item that could not be ranked, with the reason."""
        key = self.rows.catalogue.key_of
        return {key(name): reason for name, reason in self.rows.screening.set_aside.items()}

    @property
    def relaxations(self) -> tuple[Relaxation, ...]:
        """If no item is feasible, which limits on numbers must give, and how far."""
        return self.rows.screening.relaxations

    @property
    def budgets(self) -> dict[str, Value]:
        """Where moving one limit would let an item in, the amount that it would have to allow."""
        return amounts_of(self.relaxations)

    @property
    def crowding(self) -> TieBreak | None:
        """If most items are in the first layer, a tie-break whose `statement` would part them."""
        return self.rows.crowding

    def save(self, path: PathLike) -> None:
        """Write the ranking in the format of the file's extension, as `logicpref rank -o` does.

        Args:
            path: The file. One that ends in .html or .md is a report on the `top` items, or on the
                first five. One that ends in .csv, .tsv or .xlsx is a table of all its items.

        Raises:
            InputError: The extension is that of another format, or the file cannot be written.
        """
        from logicpref.views.report.saving import save_ranking

        save_ranking(path, self.rows)

    def _columns(self) -> Columns:
        columns = self.rows._columns()
        for at in (0, 2):  # the name, and the item that beats it
            columns[at] = columns[at][0], list(map(self.rows.catalogue.key_of, columns[at][1]))
        return columns

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import ranking_html

        return ranking_html(self)


def rank(
    model: Model,
    items: Items | None = None,
    *,
    given: Given | None = None,
    top: int | None = None,
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    jobs: int = 1,
    progress: Progress = quietly,
) -> Ranking:
    """Sort items into layers, so that nothing dominates an item but items of earlier layers.

    Within a layer, items come by their utility if the model has one. Otherwise the first items are
    a short list: whatever a person who agrees with the model wants, one of them is near their best.
    An item with a blank (None or NaN) is beaten only by one that is better whatever it holds.

    Args:
        model: The model.
        items: A dict of outcomes by id, a list of outcomes, or a pandas data frame. By default, the
            model's named outcomes.
        given: Conditions that items must meet. A variable that is fixed here needs no column.
            They may also test those columns of a catalogue that are no variables.
        top: Return only so many of the best items. For a large catalogue, that is much quicker.
        timeout: Seconds for each pair that needs a solver, None for no limit, or a `Deadline`.
        total_timeout: The same for the whole ranking.
        jobs: The number of processes that decide pairs.
        progress: A function that is called with a stage, an amount done and a total.

    Returns:
        Every item, the best first. Those that a constraint rules out come last, and those
        that could not be ranked are in its `set_aside`.

    Raises:
        InputError: There are no items, or an item or an argument is wrong.
        LimitError: There are too many items.
        UndecidedError: Time ran out before the items could be compared at all.

    Example:
        >>> import logicpref as lp
        >>> rules = [lp.Prefer("price", "lower"), lp.Prefer("ram", "higher")]
        >>> model = lp.build({"price": float, "ram": float}, rules)
        >>> items = {"basic": [500, 8], "pro": [900, 32], "old": [950, 16]}
        >>> {each.name: each.layer for each in lp.rank(model, items)}
        {'pro': 1, 'basic': 1, 'old': 2}
    """
    return Ranking.of(
        ranked_rows(model, items, given, top, Allowance(timeout, total_timeout), jobs, progress)
    )


def ranked_rows(
    model: Model,
    items: Items | None,
    given: Given | None,
    top: int | None,
    allowance: Allowance,
    jobs: int = 1,
    progress: Progress = quietly,
) -> RankedRows:
    """Do what `rank` does, but make no object for each item."""
    require_model(model)
    require_function("progress", progress)
    if top is not None:
        require_whole("top", top, 1)
    catalogue = catalogue_for(model, items, given)
    size = len(catalogue.cells)
    if not size:
        message = "there is nothing to rank. Name some outcomes, or give a catalogue."
        raise InputError(message, code="no-data")
    screening = Screening(catalogue, given)
    rows, dominance = screening.feasible, Dominance(catalogue, allowance, jobs)
    layer, beaten_by = np.zeros(size, dtype=int), np.full(size, -1)
    if not len(rows):
        return RankedRows(screening, rows, layer, beaten_by, {}, {}, top)
    empty = int(catalogue.is_empty[rows].sum())
    layers = layers_of(dominance, rows, (top or inf) + empty, progress)
    layer[rows], beaten_by[rows] = layers.number, np.append(rows, -1)[layers.beaten_by]
    undecided = {int(rows[at]): rows[rivals] for at, rivals in layers.undecided.items()}
    utilities = SampledUtilities(Scores(dominance, catalogue, dominance.completions.cells(rows)))
    placed, first_equal = _in_order(catalogue, dominance, utilities, layer)
    beaten_by = first_equal[beaten_by]

    first = placed[: min(_MOST_REASONS, max(_FEWEST_REASONS, top or 0))]
    explained = dict.fromkeys(first.tolist(), "nothing is known about it")
    first = placed[~catalogue.is_empty[placed]][: len(first)]
    front = first[layer[first] == 1]
    if not len(front):
        reasons = []
    elif catalogue.model.has_utility:
        reasons = reasons_by_utility(catalogue, front, rows)
    else:
        cells, names = dominance.completions.cells(front), catalogue.ids.texts(front)
        reasons = reasons_for(dominance, utilities, cells, names)
    above = catalogue.ids.texts(beaten_by[first[len(front) :]])
    reasons += [f"a fallback for {called(name)}" for name in above]
    explained.update(zip(first.tolist(), reasons))
    return RankedRows(screening, placed, layer, beaten_by, undecided, explained, top)


def _in_order(
    catalogue: Catalogue, dominance: Dominance, utilities: SampledUtilities, layer: Ints
) -> tuple[Ints, Ints]:
    """Return the rows that have a layer, in order, and for each row the first that is as good.

    That second array ends with a -1, so that it maps -1 to itself.
    """
    rows = np.flatnonzero(layer)
    cells = dominance.completions.cells(rows)
    firsts, which = distinct_rows(cells)
    keys: tuple[Ints | Bools, ...]
    if catalogue.model.has_utility:
        _, places = np.unique(-catalogue.utilities(rows), return_inverse=True)  # NaN comes last
        keys = _repeats(catalogue, rows, places), places
    else:
        places = np.argsort(short_list_order(utilities, cells[firsts], layer[rows[firsts]]))
        # An item that is just as good as an earlier one adds nothing to a short list. It comes
        # after the others of its layer, and which is the earlier goes by the ids.
        repeats = _repeats(catalogue, rows, which)
        keys = repeats, places[which], repeats > 0
    order = np.lexsort((*keys, catalogue.is_empty[rows], layer[rows]))
    _, earliest = np.unique(which[order], return_index=True)
    first_equal = np.full(len(layer) + 1, -1)
    first_equal[rows] = rows[order[earliest]][which]
    return rows[order], first_equal


def _repeats(catalogue: Catalogue, rows: Ints, which: Ints) -> Ints:
    """Number the rows that are equal to each other from 0, in the order of their ids."""
    tied = np.flatnonzero(np.bincount(which)[which] > 1)
    ids = catalogue.ids.texts(rows[tied])
    # Shorter ids come first, so that 9 comes before 10.
    by_id = sorted(sorted(range(len(ids)), key=ids.__getitem__), key=lambda at: len(ids[at]))
    tied = tied[by_id][np.argsort(which[tied[by_id]], kind="stable")]
    repeats = np.zeros(len(rows), dtype=int)
    repeats[tied] = np.arange(len(tied)) - np.searchsorted(which[tied], which[tied])
    return repeats
