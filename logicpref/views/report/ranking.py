"""Makes the `Report` on the first items of a ranking."""

from collections.abc import Iterator

from logicpref.base.arrays import Ints
from logicpref.base.phrases import count
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.ranking.short_list import SHORT_LIST
from logicpref.reasoning.consistency.consistency import plainly_inconsistent
from logicpref.views.report.comparison import Comparison
from logicpref.views.report.content import Report
from logicpref.views.report.left_out import left_out_section
from logicpref.views.report.plain_words import PlainWords, agreeing
from logicpref.views.report.wishes import wish_sections

# `rank` gives no more items a reason, and each two of them are compared.
MOST_ITEMS = 50


def ranking_report(ranking: RankedRows) -> Report:
    """Return the report on a ranking's `top` items, or without that limit, on a short list."""
    catalogue, listed = (
        ranking.catalogue,
        ranking.short_list(min(ranking.top or SHORT_LIST, MOST_ITEMS)),
    )
    wishes = wish_sections(ranking.screening)
    left_out = left_out_section(ranking, listed)
    if not len(listed):
        summary = list(_why_none(ranking))
        return Report("No item qualifies", summary, (), (), (), (), wishes, left_out)
    comparison = Comparison(ranking, listed)
    rows, other_rows, table_notes = comparison.table()
    return Report(
        title=f"A short list: {len(listed):,} of {count(len(catalogue.cells), 'item')}",
        summary=list(_summary(ranking, listed)),
        entries=list(comparison.entries()),
        rows=rows,
        other_rows=other_rows,
        table_notes=table_notes,
        wishes=wishes,
        left_out=left_out,
    )


def _summary(ranking: RankedRows, listed: Ints) -> Iterator[str]:
    screening, model = ranking.screening, ranking.catalogue.model
    size, number = len(ranking.catalogue.cells), len(screening.feasible)
    if number < size:
        verb = agreeing(number, "meets", "meet")
        if len(screening.set_aside_rows):
            verb = f"{agreeing(number, 'is', 'are')} known to meet"
        what = f"{verb} the requirements" if screening.feasibility.constraints else "could be read"
        yield f"Of {count(size, 'item')}, {number:,} {what}."
    first = listed[ranking.layer[listed] == 1].tolist()
    rest = len(listed) - len(first)
    if number > 1:
        which = f"the {'first ' * bool(rest)}{agreeing(len(first), 'one', str(len(first)))} below"
        verb = agreeing(len(first), "has", "have")
        among = "Among those," if number < size else "Going by what was asked for,"
        if ranking.undecided.keys() & first:
            yield f"{among} no clearly better rival to {which} was found in the time allowed."
        else:
            yield f"{among} {which} {verb} no clearly better rival."
    if len(first) > 1 and model.has_utility:
        yield "They come in the order of their score."
    elif len(first) > 1:
        yield "Choosing between them is a matter of taste."
    if rest:
        yield agreeing(rest, "The last is a runner-up.", f"The other {rest} are runners-up.")
    if plainly_inconsistent(model):
        yield "Some of the wishes contradict each other, so take this list with care."


def _why_none(ranking: RankedRows) -> Iterator[str]:
    screening = ranking.screening
    verb = "is known to meet" if len(screening.set_aside_rows) else "meets"
    yield f"Of {count(len(ranking.catalogue.cells), 'item')}, none {verb} all the requirements."
    words = PlainWords(screening.feasibility.space)
    changes = [
        f"{each.budget.name} could be as {'high' if each.budget.is_cap else 'low'} as "
        + words.value(each.budget.name, each.amount)
        for each in screening.relaxations
    ]
    if changes:
        yield f"At least one would if {', or if '.join(changes)}."
