"""Refuses a file whose statements would expand past the limits, before they are parsed.

A short file can need a lot of memory: a ranking of n outcomes gives n(n - 1)/2 pairs, and each pair
has cells for every variable. The counts come from the punctuation alone, so they are cheap.
"""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from logicpref.base import limits
from logicpref.formats.cpn.source import Source, code_of


def require_within_limits(
    statements: Mapping[str, Sequence[Source]], variables: int, features: int
) -> None:
    """Check the statements, which come by keyword, and refuse the first past a limit."""
    costs = {
        "outcome": (limits.DATA_CELLS, "the list of outcomes", variables),
        "query": (limits.QUERY_CELLS, "the list of queries", variables),
        "case": (limits.DATA_CELLS, "the case base", features),
        "solution": (limits.DATA_CELLS, "the list of solutions", variables),
        "compare": (limits.DATA_CELLS, "the list of comparisons", limits.pair_cells(variables)),
        "choose": (limits.DATA_CELLS, "the list of comparisons", limits.pair_cells(variables)),
    }
    counters = {"compare": _pairs_in_ranking, "choose": _pairs_in_choice}
    for keyword, (limit, subject, width) in costs.items():
        sources = statements.get(keyword, ())
        rows = list(map(counters[keyword], sources)) if keyword in counters else [1] * len(sources)
        if sum(rows) * width > limit.most:
            first = bisect_right(list(accumulate(rows)), limit.most // width)
            limit.check(sum(rows) * width, subject, sources[first].place())


def _code(source: Source) -> str:
    if '"' in source.text or "#" in source.text:
        return "".join(map(code_of, source.text.split("\n")))
    return source.text


def _pairs_in_choice(choice: Source) -> int:
    """Count the alternatives after `over`, by the commas outside brackets."""
    return 1 + re.sub(r"[({][^(){}]*", "", _code(choice)).count(",")


def _pairs_in_ranking(ranking: Source) -> int:
    code = _code(ranking)
    signs = code.count(">") + code.count("~")
    return signs * (signs + 1) // 2
