"""The summary that `check` prints."""

from collections.abc import Iterator, Sequence
from math import log10
from typing import Any

from logicpref.errors import Problem, count, listing
from logicpref.model.document import Model
from logicpref.views.terminal import Line, Toned

_WARNINGS_SHOWN = 30


def lines(model: Model, warnings: Sequence[Problem]) -> Iterator[Line]:
    for warning in warnings[:_WARNINGS_SHOWN]:
        yield [Toned("warning: ", "unsure"), str(warning)]
    if len(warnings) > _WARNINGS_SHOWN:
        yield f"... and {len(warnings) - _WARNINGS_SHOWN:,} more; --json lists them all."
    net, size = model.net, model.space.size
    outcomes = count(size, "outcome") if size < 10**12 else f"about 10^{log10(size):.0f} outcomes"
    yield f"{model.summary()}; {outcomes}."
    if net.rules:
        most = max(map(len, net.parents.values()))
        edges = sum(map(len, net.parents.values()))
        yield f"The parent graph has {count(edges, 'edge')}, at most {most} into a variable."
    for block in net.cyclic_blocks:
        yield f"These depend on each other: {listing(net.space.names[x] for x in sorted(block))}."
    yield count(len(warnings), "warning") + "." if warnings else Toned("No warnings.", "good")


def record(model: Model, warnings: Sequence[Problem]) -> dict[str, Any]:
    return {
        "variables": len(model.space),
        "rules": len(model.net.rules),
        "constraints": len(model.constraints),
        "outcomes": len(model.named),
        "queries": len(model.queries),
        "comparisons": len(model.comparisons),
        "cases": len(model.cases),
        "acyclic": model.net.acyclic,
        "warnings": [
            {
                "message": warning.message,
                "file": warning.place.file if warning.place else None,
                "line": warning.place.line if warning.place else None,
            }
            for warning in warnings
        ],
    }
