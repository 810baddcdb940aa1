"""Counts what a file's statements would expand to, and refuses too much before any is read."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate

from logicpref.base import limits
from logicpref.formats.cpn.source import Source, code_of


def require_room(statements: Mapping[str, Sequence[Source]], variables: int, features: int) -> None:
    """The statements come by keyword. An error points to the first one that does not fit."""
    costs = {
        "outcome": (limits.DATA_CELLS, "the list of outcomes", variables),
        "query": (limits.QUERY_CELLS, "the list of queries", variables),
        "case": (limits.DATA_CELLS, "the case base", features),
        "solution": (limits.DATA_CELLS, "the list of solutions", variables),
        "compare": (limits.DATA_CELLS, "the list of comparisons", limits.pair_cells(variables)),
        "choose": (limits.DATA_CELLS, "the list of comparisons", limits.pair_cells(variables)),
    }
    counters = {"compare": _pairs, "choose": _others}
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


def _others(choice: Source) -> int:
    return 1 + re.sub(r"[({][^(){}]*", "", _code(choice)).count(",")


def _pairs(ranking: Source) -> int:
    code = _code(ranking)
    signs = code.count(">") + code.count("~")
    return signs * (signs + 1) // 2
