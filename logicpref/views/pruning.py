"""Words the result of `prune`."""

from collections.abc import Iterator

from logicpref.base.phrases import count, listing
from logicpref.cbr.pruning import DroppedCase, Pruning
from logicpref.model.domain.quoting import quote
from logicpref.views.text import Line, TextTable

_REASONS = {
    "contradicted": "its nearest cases have other solutions",
    "redundant": "its nearest cases suggest its solution as well",
}
_CASES_SHOWN = 6


def pruning_lines(result: Pruning, output: str) -> Iterator[Line]:
    kept = len(result.model.cases)
    if not result.dropped:
        yield f"Wrote {output} with all {kept:,} cases, as fewer could not be shown to do as well."
        yield f"The loss on {count(result.held_out, 'held-out case')} is {result.loss_before:.4f}."
        return
    yield f"Wrote {output} with {kept:,} of {kept + len(result.dropped):,} cases."
    for reason, meaning in _REASONS.items():
        if names := [quote(each.case) for each in result.dropped if each.reason == reason]:
            yield f"Dropped {len(names):,} as {reason} ({meaning}): {listing(names, _CASES_SHOWN)}."
    yield "The top of the file lists them all, with their nearest cases."
    yield ""
    losses = {"before": result.loss_before, "after": result.loss_after}
    header = ["", f"loss on {count(result.held_out, 'held-out case')}"]
    yield TextTable(header, [[name, f"{loss:.4f}"] for name, loss in losses.items()])
    yield ""
    change = result.loss_after - result.loss_before
    verdict = "counts as a tie" if change >= -2 * result.error else "is better"
    yield f"The change of {change:+.4f} has a standard error of {result.error:.4f}, and {verdict}."


def dropped_cases(result: Pruning) -> str:
    """Return a line for each case that was dropped, for a comment in the pruned file."""
    return "\n".join(map(_dropped, sorted(result.dropped, key=lambda each: each.reason)))


def _dropped(case: DroppedCase) -> str:
    beside = f", beside {', '.join(map(quote, case.neighbours))}" if case.neighbours else ""
    return f"Dropped {quote(case.case)} as {case.reason}{beside}."
