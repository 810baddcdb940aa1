"""What `learn` and `evaluate` print."""

import math
from collections.abc import Iterator, Mapping

from logicpref.learning.evaluation import Evaluation
from logicpref.learning.learner import Learned
from logicpref.learning.rulebook import NO_DATA
from logicpref.model.comparisons import Comparisons
from logicpref.phrases import count, listing
from logicpref.views.text import Line, Toned

CUT_SHORT = Toned("Time ran out: this is the best net found so far. See --timeout.", "unsure")


def _shares(fit: Learned | Evaluation, weighted: Mapping[str, float]) -> Iterator[Line]:
    """The shares by weight are given where they are not those of the counts."""
    counts = {name: getattr(fit, name) for name in ("entailed", "contradicted", "undecided")}
    shares = {name: number / max(1, fit.comparisons) for name, number in counts.items()}
    differ = not all(math.isclose(share, shares[name]) for name, share in weighted.items())
    for name, number in counts.items():
        by_weight = f"   by weight {weighted[name]:6.1%}" if differ else ""
        yield f"  {name:13}{number:9,}  {shares[name]:6.1%}{by_weight}"


def learned_lines(learned: Learned, data: Comparisons, path: str) -> Iterator[Line]:
    net = learned.model.net
    edges = sum(map(len, net.parents.values()))
    yield ["Method: ", Toned(learned.method, "strong"), f". {learned.why}"]
    yield f"Learned {learned.model.summary()}, {count(edges, 'edge')}. Wrote {path}."
    if learned.cases:
        yield f"From {count(len(learned.cases), 'case')}: {listing(learned.cases)}."
    yield f"Of the {count(learned.comparisons, 'comparison')} learned from, transparently:"
    yield from _shares(learned, {})
    if learned.accuracy is not None:
        names = net.space.names
        blocks = (sorted(names[x] for x, _ in term.conditions) for term in learned.model.utility)
        pairs = dict.fromkeys(" with ".join(block) for block in blocks if len(block) > 1)
        yield f"The utility predicts {learned.accuracy:.1%} of them."
        yield f"Interactions: {listing(pairs) or 'none'}."
    if learned.method == "noisy":
        yield f"Estimated noise rate: {learned.noise:.1%}."
    if errors := learned.errors:
        yield f"Judged to be reversed: {len(errors):,} ({data.cite(errors)}). --json lists all."
    if learned.ties and learned.accuracy is not None:
        yield f"Used besides, as half a win each way: {count(learned.ties, 'tie')}."
    elif learned.ties:
        yield f"Set aside: {count(learned.ties, 'tie')}, which a net cannot state."
    if guesses := sum(rule.comment == NO_DATA for rule in net.rules):
        yield f"Marked as a guess, for rows with no data: {count(guesses, 'rule')}; see --no-guess."


def evaluation_lines(fit: Evaluation) -> Iterator[Line]:
    yield f"Of {count(fit.comparisons, 'comparison')}:"
    yield from _shares(fit, fit.shares)
    if fit.accuracy is not None:
        yield f"By the utility: accuracy {fit.accuracy:.1%}, log loss {fit.log_loss:.3f}."
        yield "  favourite's chance   comparisons   predicted   observed"
        for band in fit.calibration:
            span = f"{band.low:.0%} to {band.high:.0%}"
            yield f"  {span:18}{band.comparisons:14,}{band.predicted:12.1%}{band.observed:11.1%}"
    if fit.unknown:
        yield Toned(f"The search gave up on {fit.unknown:,} of the undecided ones.", "unsure")
    if fit.ties:
        yield f"Set aside: {count(fit.ties, 'tie')}."
    if fit.unseen:
        yield f"Set aside: {count(fit.unseen, 'comparison')} with a value that the model lacks."
