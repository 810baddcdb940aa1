"""What `best` and `rank` print."""

from collections.abc import Iterator, Mapping, Sequence
from textwrap import wrap

from logicpref.deciding.best import Front, Optimum
from logicpref.deciding.rank import Ranked
from logicpref.formats.cpn.names import quote
from logicpref.phrases import count, listing
from logicpref.views.text import Cell, Line, Table, Toned

_WIDTH = 96
_SPELLED_OUT = 8


def optimum_lines(number: int, optimum: Optimum, first: Optimum) -> Iterator[Line]:
    """In a large space, each outcome after the first is given by how it differs from that one."""
    brief = number > 1 and len(optimum.outcome) > _SPELLED_OUT
    shown = {n: v for n, v in optimum.outcome.items() if not brief or v != first.outcome[n]}
    worth = "" if optimum.utility is None else f"  (utility {optimum.utility:.2f})"
    text = ("as 1, but " if brief else "") + _settings(shown) + worth
    label = f"{number}. "
    for line in wrap(
        text,
        _WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    ):
        yield line.replace("\xa0", " ")
    for name, values in optimum.as_good.items():
        if not (brief and name not in shown and values == first.as_good.get(name)):
            others = " or ".join(map(quote, values))
            yield Toned(f"{' ' * len(label)}{quote(name)} = {others} would do as well", "faint")
    for each in optimum.concessions:
        if not (brief and each in first.concessions):
            why = (
                f"is ruled out by {listing(each.blocked_by)}"
                if each.blocked_by
                else "leads back here"
            )
            wish = f"{quote(each.variable)} = {quote(each.preferred)}"
            yield Toned(f"{' ' * len(label)}{wish} would be better, but {why}", "faint")


def _settings(values: Mapping[str, str]) -> str:
    return ", ".join(f"{quote(n)} = {quote(v)}".replace(" ", "\xa0") for n, v in values.items())


def front_line(front: Front) -> Line:
    found = count(len(front.optima), "undominated outcome")
    if front.complete:
        return Toned(f"{found}; the list is complete.", "good")
    if front.too_large:
        return Toned(f"{found}; the rest is too large to search, so there may be more.", "unsure")
    if front.timed_out:
        return Toned(f"{found}; time ran out, so there may be more. See --timeout.", "unsure")
    return f"{found}; there may be more. See --top."


def ranking_lines(ranking: Sequence[Ranked]) -> Iterator[Line]:
    placed = [each for each in ranking if each.layer]
    with_utility = ranking[0].utility is not None
    rows: list[list[Cell]] = [
        [
            str(each.layer),
            Toned(each.name, "good") if each.layer == 1 else each.name,
            *[f"{each.utility or 0:.2f}"] * with_utility,
            each.beaten_by or "",
        ]
        for each in placed
    ]
    if rows:
        yield Table(["layer", "item", *["utility"] * with_utility, "beaten by"], rows)
    for each in ranking:
        if each.forbidden_by:
            yield f"{each.name} is ruled out by {listing(each.forbidden_by)}."
        if each.undecided:
            doubt = f"Undecided: {each.name} may be dominated by {listing(each.undecided)}."
            yield Toned(doubt, "unsure")
