"""Counts what a file's statements would expand to, and refuses too much before any is read."""

from collections import Counter
from collections.abc import Iterable

from logicpref import limits
from logicpref.formats.cpn.source import Source, code_of


def require_room(statements: Iterable[tuple[str, Source]], variables: int, features: int) -> None:
    """Each statement comes with its keyword. The error points to the first that does not fit."""
    costs = {
        "outcome": (limits.DATA_CELLS, "the list of outcomes", variables),
        "query": (limits.QUERY_CELLS, "the list of queries", variables),
        "case": (limits.DATA_CELLS, "the case base", features),
        "solution": (limits.DATA_CELLS, "the list of solutions", variables),
        "compare": (limits.DATA_CELLS, "the list of comparisons", limits.pair_cells(variables)),
    }
    cells: Counter[str] = Counter()
    first_too_many: dict[str, Source] = {}
    for keyword, source in statements:
        if keyword in costs:
            limit, _, width = costs[keyword]
            cells[keyword] += width * (_pairs(source) if keyword == "compare" else 1)
            if cells[keyword] > limit.most:
                first_too_many.setdefault(keyword, source)
    for keyword, source in first_too_many.items():
        limit, subject, _ = costs[keyword]
        limit.check(cells[keyword], subject, source.place())


def _pairs(ranking: Source) -> int:
    code = ranking.text
    if '"' in code or "#" in code:
        code = "".join(map(code_of, code.split("\n")))
    signs = code.count(">") + code.count("~")
    return signs * (signs + 1) // 2
