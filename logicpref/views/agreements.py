"""Words the result of `agree`: the first items with each member's count, and why they are first."""

import shlex
from collections.abc import Iterator, Mapping, Sequence

from logicpref.groups.clashes import concessions_for
from logicpref.groups.tally import Tally
from logicpref.ranking.reasons import called
from logicpref.views.rankings import BLANK
from logicpref.views.report.content import Section
from logicpref.views.report.group_wording import GroupWording
from logicpref.views.text import Cell, Line, TextTable, Toned


def agreement_lines(tally: Tally, top: int) -> Iterator[Line]:
    """Yield the table of the first `top` items, and what each member gives up for the first."""
    wording, items = GroupWording(tally), tally.order[:top].tolist()
    sections = [wording.vetoes(cited=True)]
    if items:
        yield _table(tally, wording, items)
        if rest := len(tally.rows) - len(items):
            yield Toned(f"... and {rest:,} more.", "faint")
        yield Toned("A member's column counts the items that they would rather have.", "faint")
        yield ""
        heading = f"What each gives up for {called(wording.name(items[0]))}"
        concessions = Section(heading, "", wording.concessions(items[0]))
        sections = [concessions, wording.clashes(), *sections]
    yield from wording.summary()
    yield from wording.remarks(items[0]) if items else ()
    for heading, key, points in sections:
        if points:
            yield ""
            yield [Toned(f"{heading}.", "strong"), f" {key}".rstrip()]
            yield from (f"  {lead}{rest}" for lead, rest, _ in points)


def _table(tally: Tally, wording: GroupWording, items: Sequence[int]) -> TextTable:
    variables = wording.variables_that_count()

    def cells(item: int) -> list[Cell]:
        place, name = int(tally.places[item]), wording.name(item)
        values = (wording.value(each, item) or BLANK for each in variables)
        return [
            str(place),
            Toned(name, "good") if place == 1 else name,
            *wording.behind(item),
            *values,
        ]

    return TextTable(
        ["place", "item", *tally.catalogues, *variables], list(map(cells, items)), keys=2
    )


def follow_up_lines(
    tally: Tally, shared: Sequence[str], files: Mapping[str, str], table: Sequence[str]
) -> Iterator[Line]:
    """Yield a command that bears out the first concession. `table` has the catalogue's flags."""
    if not len(tally.order):
        return
    first = int(tally.order[0])
    if (concession := next(concessions_for(tally, first), None)) is None:
        return
    member, rather, _ = concession
    own = [*shared, "--member", files[member], *table]
    if tally.catalogues[member].model.has_utility:
        command = ["rank", *own]
    else:
        names = tally.ids.texts(tally.rows[[rather, first]])
        end_of_options = ["--"] if any(name.startswith("-") for name in names) else []
        command = ["why", *own, *end_of_options, *names]
    yield from ("", f"To see the reasons of {member}:", f"  logicpref {shlex.join(command)}")
