"""Words the result of `rank`: the layers (Pareto fronts), and the items that are in none."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.phrases import count, listing
from logicpref.catalogue.catalogue import Catalogue
from logicpref.feasibility.feasibility import quoted
from logicpref.feasibility.screening import Screening
from logicpref.ranking.ranked_rows import Ranked, RankedRows
from logicpref.ranking.short_list import SHORT_LIST
from logicpref.ranking.tie_breaks import TieBreak
from logicpref.tables.table import Column
from logicpref.views.text import Cell, Line, TextTable, Toned, named_value_text

BLANK = "?"

# Where the ids are codes, a column of such a name tells a person which item is meant.
_TITLE = re.compile(r"^(item|product)?[ _]?(name|title|model|product)$", re.IGNORECASE)
_FEW_VARIABLES = 8  # so many fit a screen, and then the indifferent ones are shown too
_NAMED = 5  # items that are ruled out or set aside; more are only counted
_CAUSES_SHOWN = 4  # of items that are ruled out, so that they fit one line
_UNDECIDED_SHOWN = 20


def ranking_lines(ranking: RankedRows, top: int | None = None) -> Iterator[Line]:
    """Yield the table of the first `top` items, and the notes on the whole ranking."""
    listed = ranking.short_list(top)
    if len(listed):
        yield ranking_table(ranking, listed)
        yield from rest_lines(ranking, listed)
    else:
        yield Toned("No item is feasible.", "unsure")
    yield from unplaced_lines(ranking)
    yield from no_preference_lines(ranking)
    yield from tie_break_lines(ranking.crowding)


def no_preference_lines(ranking: RankedRows) -> Iterator[Line]:
    """Yield advice if the model tells no items apart, as a starter model does at first."""
    if not ranking.catalogue.variables_that_count:
        yield Toned("The model states no preference yet. Add one with 'prefer'.", "unsure")


def rest_lines(ranking: RankedRows, listed: Ints) -> Iterator[Line]:
    """Yield how many feasible items follow the `listed` ones, and a key to any blanks."""
    if rest := len(ranking.screening.feasible) - len(listed):
        last = ranking.layer[listed[-1]]
        level = ranking.layer_sizes[last - 1] - int((ranking.layer[listed] == last).sum())
        some = "all" if level == rest > 1 else f"{level:,}"
        alike = f", {some} of them also in layer {last}" if level else ""
        yield Toned(f"... and {rest:,} more{alike}.", "faint")
    yield from blank_lines(ranking, listed)


def blank_lines(ranking: RankedRows, listed: Ints) -> Iterator[Line]:
    """Yield a key to the blanks, if these rows have any."""
    if ranking.catalogue.blanks_that_count(listed).any():
        meaning = "An item beats another only if it does so whatever their blanks hold."
        yield Toned(f"A {BLANK} is a blank cell. {meaning}", "faint")


def first_layer_line(ranking: RankedRows) -> Line:
    """Say how many items nothing beats, and how the first are picked. Some item is feasible."""
    first, feasible = ranking.layer_sizes[0], len(ranking.screening.feasible)
    share = f"{first:,} of {count(feasible, 'feasible item')}"
    line = f"The first layer, which nothing beats, has {share}."
    if first > SHORT_LIST and not ranking.catalogue.model.has_utility:
        line += " These are picked from it to suit a wide range of tastes."
    return line


def rows_called(ranking: RankedRows, text: str) -> Ints:
    """Return the rows whose id or title has every word of a text, in the order of the ranking.

    Those that are ruled out or set aside come last.
    """
    catalogue, screening = ranking.catalogue, ranking.screening
    deeper = screening.feasible[ranking.layer[screening.feasible] == 0]
    rows = np.concatenate([ranking.placed, deeper, screening.ruled_out, screening.set_aside_rows])
    if words := text.casefold().split():
        columns = (each.texts(rows) for each in (catalogue.ids, *_titles(catalogue)))
        names = (" ".join(cells).casefold() for cells in zip(*columns))
        rows = rows[np.array([all(word in name for word in words) for name in names], dtype=bool)]
    return rows


def _titles(catalogue: Catalogue) -> list[Column]:
    return [each for each in catalogue.other_columns if _TITLE.search(each.name)][:1]


def unplaced_lines(ranking: RankedRows) -> Iterator[Line]:
    """Yield a summary of what constraints rule out, and the items whose layer is undecided."""
    screening, ids = ranking.screening, ranking.catalogue.ids
    if len(screening.ruled_out):
        yield _ruled_out(screening)
    yield from (f"To let an item in, relax {each}." for each in screening.relaxations)
    for row, rivals in islice(ranking.undecided.items(), _UNDECIDED_SHOWN):
        doubt = f"Undecided: {ids[row]} may be dominated by {listing(ids.texts(rivals))}."
        yield Toned(doubt, "unsure")
    if (more := len(ranking.undecided) - _UNDECIDED_SHOWN) > 0:
        yield Toned(f"Undecided: the layers of {count(more, 'more item')}.", "unsure")


def ranking_table(ranking: RankedRows, rows: Ints) -> TextTable:
    """Return a row for each of these items, with every variable that they were ranked by."""
    catalogue = ranking.catalogue
    names, model = catalogue.space.names, catalogue.model
    shown = range(len(names)) if len(names) <= _FEW_VARIABLES else catalogue.variables_that_count
    variables, units = [names[x] for x in shown], model.units
    titles = _titles(catalogue)

    def cells(item: Ranked) -> list[Cell]:
        values = {name: item.outcome[name] for name in variables} | dict(item.totals)
        utility = BLANK if item.utility is None else f"{item.utility:.2f}"
        return [
            str(item.layer or ""),
            Toned(item.name, "good") if item.layer == 1 else item.name,
            *(item.other_columns.get(each.name, "") for each in titles),
            *(named_value_text(name, value, units) or BLANK for name, value in values.items()),
            *[utility] * model.has_utility,
            _why_here(item),
        ]

    totals, utility = (total.name for total in model.totals), ["utility"] * model.has_utility
    header = [
        "layer",
        "item",
        *(each.name for each in titles),
        *variables,
        *totals,
        *utility,
        "why it is here",
    ]
    return TextTable(header, list(map(cells, ranking.items(rows))), keys=2)


def _why_here(item: Ranked) -> str:
    if item.forbidden_by:
        return f"ruled out by {listing(quoted(item.forbidden_by))}"
    if item.set_aside:
        return f"set aside: {item.set_aside}"
    if item.layer is None:
        return "in a later layer"
    return (item.reason or "") if item.beaten_by is None else f"beaten by {item.beaten_by}"


def _ruled_out(screening: Screening) -> Line:
    """Sum up in one line how many items are ruled out, and by what."""
    rows, ids = screening.ruled_out, screening.catalogue.ids
    names = f" ({listing(ids.texts(rows))})" if len(rows) <= _NAMED else ""
    verb = "is" if len(rows) == 1 else "are"
    start = f"{len(rows):,} of {count(len(ids.codes), 'item')}{names} {verb} ruled out"
    causes = [(quoted([each])[0], number) for each, number in screening.ruled_out_by]
    if len(causes) == 1:
        return f"{start}, by {causes[0][0]}."
    each = listing((f"{number:,} by {cause}" for cause, number in causes), _CAUSES_SHOWN)
    return f"{start}: {each}."


def set_aside_lines(set_aside: Mapping[str, str]) -> Iterator[Line]:
    """Yield the catalogue rows that were not used, from a mapping of their names to the reasons."""
    for name, reason in islice(set_aside.items(), _NAMED):
        yield [Toned("Set aside", "unsure"), f" {name}: {reason}"]
    if rest := list(set_aside)[_NAMED:]:
        yield [Toned("Set aside", "unsure"), f" {len(rest):,} more: {listing(rest)}."]


def unordered_line(names: Sequence[str], indifference: str | None) -> str:
    """Return advice on variables that no rule orders. `indifference` is a statement to suggest."""
    other_way = f", or if that does not matter, add '{indifference}'" if indifference else ""
    return f"No rule orders {listing(names)}. Give an order with 'prefer'{other_way}."


def tie_break_lines(tie_break: TieBreak | None) -> Iterator[Line]:
    """Yield advice on how to split a first layer that holds most of the items.

    If a statement is suggested, it is the last line. The studio relies on that.
    """
    if tie_break is None:
        return
    share = f"{tie_break.first:,} of {count(tie_break.ranked, 'item')}"
    yield Toned(f"Most items are in the first layer: {share}.", "unsure")
    if tie_break.unordered:
        yield unordered_line(tie_break.unordered, tie_break.indifference)
    if tie_break.statement:
        sample = "" if tie_break.tried == tie_break.first else f" of a sample of {tie_break.tried}"
        yield f"This priority would part them the most, and leave {tie_break.left}{sample} there:"
        yield f"  {tie_break.statement}"
