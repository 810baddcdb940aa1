"""Makes the `Report` on a group's choice, from which each member can see why it is fair."""

from collections.abc import Iterator
from itertools import islice

from logicpref.groups.tally import Tally
from logicpref.ranking.reasons import called
from logicpref.views.report.content import Entry, Point, Report, Row, Section, Value
from logicpref.views.report.group_wording import GroupWording
from logicpref.views.report.plain_words import MOST_NAMED, series
from logicpref.views.report.wishes import wish_sections


def agreement_report(tally: Tally, top: int) -> Report:
    """Return the report on the first `top` items."""
    wording, items = GroupWording(tally), tally.order[:top].tolist()
    summary, vetoes = list(wording.summary()), wording.vetoes(cited=False)
    wishes, left_out = list(_wishes(tally)), _set_aside(tally)
    if not items:
        return Report("No item suits everyone", summary, (), (), (), (), wishes, left_out, [vetoes])
    counts = zip(tally.catalogues, zip(*map(wording.behind, items)))
    key = (
        f"Each member's row counts the items that they would rather have, of the "
        f"{len(tally.rows):,} that are left. Fewer is better, and 0 means that they prefer none."
    )
    return Report(
        title=f"A choice for {series(tally.catalogues)}",
        summary=summary,
        entries=[_entry(tally, wording, item) for item in items],
        rows=[Row(f"{member} would rather have", list(map(Value, own))) for member, own in counts],
        other_rows=[
            Row(name, [Value(wording.value(name, item) or None) for item in items])
            for name in wording.variables_that_count()
        ],
        table_notes=[key],
        wishes=wishes,
        left_out=left_out,
        findings=[wording.alone(), wording.clashes(), vetoes],
    )


def _entry(tally: Tally, wording: GroupWording, item: int) -> Entry:
    counts, name = tally.at_most[item], wording.name(item)
    if tally.by == "fairness":
        reason = f"its largest count is {counts.max():,}"
    else:
        reason = f"its counts add up to {counts.sum():,}"
    heading = name if called(name) == name else f"Item {name}"
    return Entry(heading, reason, list(wording.remarks(item)), wording.concessions(item), ())


def _wishes(tally: Tally) -> Iterator[Section]:
    """Yield a section for each member, with a point for each kind of wish."""
    for member, screening in tally.screenings.items():
        points = [
            Point(kind.heading, "", [lead + rest for lead, rest, _ in kind.points])
            for kind in wish_sections(screening)
        ]
        key = "Items that the rules leave level go by the score, and more is better."
        yield Section(member, key * screening.catalogue.model.has_utility, points)


def _set_aside(tally: Tally) -> Section:
    shown = islice(tally.set_aside.items(), MOST_NAMED)
    points = [Point(called(name), f": {reason}") for name, reason in shown]
    if more := len(tally.set_aside) - len(points):
        points.append(Point("", f"{more:,} more are not shown."))
    return Section("What was set aside", "", points)
