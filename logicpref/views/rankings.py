"""Words the result of `rank`: the layers (Pareto fronts), and the items that are in none."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice

from logicpref.base.phrases import count, listing
from logicpref.feasibility.feasibility import Citation
from logicpref.ranking.rank import Ranked, Ranking
from logicpref.ranking.tie_breaks import TieBreak
from logicpref.views.text import Cell, Line, TextTable, Toned, value_text

_VARIABLES_SHOWN = 8  # with more that differ, a row would not fit a screen
_EACH_ON_A_LINE = 5  # ruled-out items; more are listed together, by reason
_SET_ASIDE_SHOWN = 20


def ranking_lines(ranking: Ranking, top: int | None = None) -> Iterator[Line]:
    """Yield the table of the first `top` items, and the notes on the whole ranking."""
    placed = [each for each in ranking if each.layer]
    listed, rest = placed[:top], placed[len(placed[:top]) :]
    if listed:
        yield ranking_table(listed)
    else:
        yield Toned("No item is feasible.", "unsure")
    if rest:
        level = sum(each.layer == listed[-1].layer for each in rest)
        alike = f", {level:,} of them also in layer {listed[-1].layer}" if level else ""
        yield Toned(f"... and {len(rest):,} more{alike}.", "faint")
    yield from unplaced_lines(ranking)
    yield from tie_break_lines(ranking.crowding)


def unplaced_lines(ranking: Ranking) -> Iterator[Line]:
    """Yield the items that constraints rule out, and those whose layer is undecided."""
    yield from _ruled_out(ranking)
    for each in ranking:
        if each.undecided:
            doubt = f"Undecided: {each.name} may be dominated by {listing(each.undecided)}."
            yield Toned(doubt, "unsure")


def ranking_table(items: Sequence[Ranked]) -> TextTable:
    """Return a row for each item, with all variables if few, else those that differ if few."""
    first = items[0]
    differing = [
        n for n, value in first.outcome.items() if any(i.outcome[n] != value for i in items)
    ]
    variables = differing if len(differing) <= _VARIABLES_SHOWN else []
    if len(first.outcome) <= _VARIABLES_SHOWN:
        variables = list(first.outcome)
    has_utility = first.utility is not None
    rows: list[list[Cell]] = [
        [
            str(each.layer),
            Toned(each.name, "good") if each.layer == 1 else each.name,
            *(value_text(each.outcome[name]) for name in variables),
            *map(value_text, each.totals.values()),
            *[f"{each.utility or 0:.2f}"] * has_utility,
            each.beaten_by or "",
        ]
        for each in items
    ]
    header = ["layer", "item", *variables, *first.totals, *["utility"] * has_utility, "beaten by"]
    return TextTable(header, rows)


def _ruled_out(ranking: Ranking) -> Iterator[Line]:
    by_reason: dict[str, list[Ranked]] = defaultdict(list)
    for each in ranking:
        if each.forbidden_by:
            by_reason[violations_text(each.forbidden_by)].append(each)
    for reason, items in by_reason.items():
        if len(items) > _EACH_ON_A_LINE:
            names = listing((each.name for each in items), _EACH_ON_A_LINE)
            yield f"{len(items):,} items are ruled out by {reason}: {names}."
            continue
        for each in items:
            totals = listing(f"{name} {value_text(amount)}" for name, amount in each.totals.items())
            yield f"{each.name}{totals and f' ({totals})'} is ruled out by {reason}."
    yield from (f"To let an item in, relax {each}." for each in ranking.relaxations)


def violations_text(constraints: Sequence[str]) -> str:
    """List violated constraints, each followed by the details of its violation, if it has any."""
    faults = ["; ".join(each.faults) if isinstance(each, Citation) else "" for each in constraints]
    return listing(f"{each} ({own})" if own else each for each, own in zip(constraints, faults))


def set_aside_lines(set_aside: Mapping[str, str]) -> Iterator[Line]:
    """Yield the catalogue rows that were not used, from a mapping of their names to the reasons."""
    for name, reason in islice(set_aside.items(), _SET_ASIDE_SHOWN):
        yield [Toned("Set aside", "unsure"), f" {name}: {reason}"]
    if rest := list(set_aside)[_SET_ASIDE_SHOWN:]:
        yield [Toned("Set aside", "unsure"), f" {len(rest):,} more: {listing(rest, len(rest))}."]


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
