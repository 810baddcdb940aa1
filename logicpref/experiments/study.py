"""What every study returns: named tables of plain records."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

Record = dict[str, Any]
Study = dict[str, list[Record]]


def averaged(records: Iterable[Record], by: Sequence[str]) -> list[Record]:
    """Return a record for each distinct value of the `by` keys, with the other keys' means."""
    groups: dict[tuple[Any, ...], list[Record]] = defaultdict(list)
    for record in records:
        groups[tuple(record[key] for key in by)].append(record)
    return [
        {key: value if key in by else _mean(group, key) for key, value in group[0].items()}
        for group in groups.values()
    ]


def _mean(group: list[Record], key: str) -> float | None:
    values = [record[key] for record in group if record[key] is not None]
    return fmean(values) if values else None
