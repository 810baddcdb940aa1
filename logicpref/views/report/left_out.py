"""Accounts for the items that are not on a list. Each is counted under exactly one cause."""

from collections.abc import Iterator

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.phrases import count
from logicpref.feasibility.screening import Screening
from logicpref.ranking.ranked_rows import RankedRows
from logicpref.ranking.reasons import called
from logicpref.views.report.content import Point, Section
from logicpref.views.report.plain_words import PlainWords, agreeing, series

_MOST_NAMED = 5  # items of one cause; more are only counted
_MOST_REQUIREMENTS = 8  # the ones that rule out the most; the rest seldom explain much


def left_out_section(ranking: RankedRows, listed: Ints) -> Section:
    """Return how many items are not among the `listed` rows, by cause."""
    screening, catalogue = ranking.screening, ranking.catalogue
    rest = np.setdiff1d(screening.feasible, listed, assume_unique=True)
    empty, rest = rest[catalogue.is_empty[rest]], rest[~catalogue.is_empty[rest]]
    is_first, is_undecided = ranking.layer[rest] == 1, np.isin(rest, list(ranking.undecided))
    aside = screening.set_aside_rows
    is_readable = catalogue.is_usable[aside]

    def cause(rows: Ints, one: str, many: str, *details: str) -> Iterator[Point]:
        if len(rows):
            names = catalogue.ids.texts(rows) if len(rows) <= _MOST_NAMED else ()
            which = f": {series(map(called, names))}" if names else ""
            text = f" {agreeing(len(rows), one, many)}{which}."
            yield Point(count(len(rows), "item"), text, details)

    has_requirements = bool(screening.feasibility.constraints)
    by_score = "The list goes by the score, and puts an item without one last."
    by_variety = "The list was picked to suit a wide range of tastes."
    points = [
        *cause(
            screening.ruled_out,
            "fails a requirement",
            "fail a requirement",
            *_requirements(screening),
        ),
        *cause(
            aside[is_readable],
            "lacks a value that is needed to check a requirement",
            "lack a value that is needed to check a requirement",
        ),
        *cause(
            aside[~is_readable],
            "has a value that could not be understood",
            "have a value that could not be understood",
        ),
        *cause(empty, "has no value to go by", "have no value to go by"),
        *cause(
            rest[~is_first],
            "meets the requirements, but " * has_requirements + "has a clearly better rival",
            "meet the requirements, but " * has_requirements + "have a clearly better rival",
        ),
        *cause(
            rest[is_first & is_undecided],
            "may or may not have a clearly better rival, as time ran out before that was settled",
            "may or may not have a clearly better rival, as time ran out before that was settled",
        ),
        *cause(
            rest[is_first & ~is_undecided],
            "has no clearly better rival, but did not fit on the list",
            "have no clearly better rival, but did not fit on the list",
            by_score if catalogue.model.has_utility else by_variety,
        ),
    ]
    size = len(catalogue.cells)
    number = size - len(listed)
    key = f"{number:,} of {count(size, 'item')} {agreeing(number, 'is', 'are')} not on the list."
    if len(rest):
        key += " An item is clearly better than another if that follows from what was asked for."
    return Section("What was left out", key if len(listed) else "", points)


def _requirements(screening: Screening) -> Iterator[str]:
    """Yield how many items fail each requirement."""
    feasibility, violations = screening.feasibility, screening.violations
    words = PlainWords(feasibility.space)
    for constraint, number in violations[:_MOST_REQUIREMENTS]:
        lead, rest, _ = words.requirement(constraint, feasibility)
        yield f"{number:,} {agreeing(number, 'fails', 'fail')} “{lead}{rest}”."
    if (more := len(violations) - _MOST_REQUIREMENTS) > 0:
        yield f"Some fail {count(more, 'other requirement')}."
    if sum(number for _, number in violations) > len(screening.ruled_out):
        yield "An item that fails several is counted under each."
