"""Words the results of `learn`, `evaluate` and `shares`."""

import math
from collections.abc import Iterator, Mapping, Sequence

from logicpref.base.phrases import count, listing
from logicpref.learning.evaluation import Evaluation
from logicpref.learning.learned import Learned
from logicpref.learning.orders import GUESS
from logicpref.learning.utility.shares import Shares
from logicpref.learning.utility.summary import Worth
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.parts.comparisons import Comparisons
from logicpref.views.text import Line, TextTable, Toned, clip

_WORTHS_SHOWN = 80  # rows; a longer table is for the file, or for --json
_PRIORITIES_SHOWN = 8
_PRIORITY_WIDTH = 300  # characters: about three lines
_MOST_DIGITS = 12  # on one side of the point; more would not fit the table, so an exponent is used

_PENALTY = Toned(
    "A penalty draws worths and errors a little toward 0; --method logit has none.", "faint"
)
CUT_SHORT = Toned("Time ran out: this is the best net found so far. See --timeout.", "unsure")


def _shares(fit: Learned | Evaluation, weighted: Mapping[str, float]) -> Iterator[Line]:
    """Yield the counts and shares of each verdict, and the weighted shares if those differ."""
    counts = {name: getattr(fit, name) for name in ("entailed", "contradicted", "undecided")}
    shares = {name: number / max(1, fit.comparisons) for name, number in counts.items()}
    differ = not all(math.isclose(share, shares[name]) for name, share in weighted.items())
    for name, number in counts.items():
        by_weight = f"   by weight {weighted[name]:6.1%}" if differ else ""
        yield f"  {name:13}{number:9,}  {shares[name]:6.1%}{by_weight}"


def learned_lines(learned: Learned, data: Comparisons, path: str) -> Iterator[Line]:
    """Yield the report on a model that was learned from `data` and written to `path`."""
    net = learned.model.net
    edges = sum(map(len, net.parents.values()))
    yield ["Method: ", Toned(learned.method, "strong"), f". {learned.why}"]
    yield f"Learned {learned.model.summary()}, {count(edges, 'edge')}. Wrote {path}."
    if learned.cases:
        yield f"From {count(len(learned.cases), 'case')}: {listing(learned.cases)}."
    how = "" if learned.method == "priority" else ", transparently"
    yield f"Of the {count(learned.comparisons, 'comparison')} learned from{how}:"
    yield from _shares(learned, {})
    if learned.accuracy is not None:
        names = net.space.names
        blocks = (sorted(names[x] for x, _ in term.conditions) for term in learned.model.utility)
        pairs = dict.fromkeys(" with ".join(block) for block in blocks if len(block) > 1)
        fit = (
            f"a log-likelihood of {learned.log_likelihood:,.3f} over {count(learned.tasks, 'task')}"
        )
        yield f"The utility predicts {learned.accuracy:.1%} of them, with {fit}."
        if not learned.ranking:
            yield f"Interactions: {listing(pairs) or 'none'}."
    if learned.method in ("noisy", "priority"):
        besides = ", besides what goes against the statements" * bool(learned.against_stated)
        yield f"Estimated noise rate: {learned.noise:.1%}{besides}."
    if errors := learned.errors:
        yield f"Judged to be reversed: {len(errors):,} ({data.cite(errors)}). --json lists all."
    if against := learned.against_stated:
        rows = f"{count(len(against), 'comparison')} ({data.cite(against)})"
        yield Toned(f"Against what is stated, which is kept: {rows}.", "unsure")
    if learned.ties and learned.accuracy is not None:
        yield f"Used besides, as half a win each way: {count(learned.ties, 'tie')}."
    elif learned.ties:
        yield f"Set aside: {count(learned.ties, 'tie')}, which a net cannot state."
    comments = [*(each.comment for each in net.rules), *(each.comment for each in net.priorities)]
    if guesses := sum(comment.endswith(GUESS) for comment in comments):
        number = count(guesses, "statement" if learned.method == "priority" else "rule")
        yield f"Marked as more than the data shows: {number}. See --no-guess."
    if learned.method == "priority":
        yield from _priority_lines(net)
    if learned.ranking or 0 < len(learned.worths) <= _WORTHS_SHOWN:
        yield from ("", *worth_lines(learned))


def _priority_lines(net: Net) -> Iterator[Line]:
    """Yield what the data shows to matter more, as the file states it."""
    shown = [each for each in net.priorities if not each.comment.endswith(GUESS)]
    yield ""
    if shown:
        yield "What matters more:"
    else:
        shown = list(net.priorities)
        yield "The data does not show what matters more." + " This is a guess:" * bool(shown)
    for priority in shown[:_PRIORITIES_SHOWN]:
        yield "  " + clip(Spelling(net.space).statement(priority), _PRIORITY_WIDTH)
    if hidden := shown[_PRIORITIES_SHOWN:]:
        yield f"  The file has {len(hidden):,} more."


def worth_lines(learned: Learned) -> Iterator[Line]:
    """Yield the table of part-worths, without its empty columns, and the notes on it."""
    if learned.ranking:
        yield from _ranking_lines(learned)
        return
    worths = learned.worths
    columns: dict[str, Sequence[float | None]] = {
        "worth": [each.worth for each in worths],
        "error": [each.error for each in worths],
        "plain error": [each.plain_error if learned.errors_by_person else None for each in worths],
        "mean": [each.mean for each in worths],
        "spread": [each.spread for each in worths],
        "would pay": [each.pay for each in worths],
        "its error": [each.pay_error for each in worths],
    }
    columns = {name: cells for name, cells in columns.items() if any(c is not None for c in cells)}
    rows = []
    for at, each in enumerate(worths):
        is_first = not at or worths[at - 1].variable != each.variable
        importance = learned.importance.get(each.variable) if is_first else None
        figures = (_figure(cells[at], each, name) for name, cells in columns.items())
        share = "" if importance is None else f"{importance:.0%}"
        rows.append([each.variable if is_first else "", share, each.value, *figures])
    yield TextTable(["attribute", "importance", "value", *columns], rows)
    if learned.errors_by_person:
        yield Toned(
            "Errors are standard errors by person; plain ones take all tasks as independent.",
            "faint",
        )
    if "spread" in columns:
        yield Toned(
            "People's own worths have this mean, and the spread is their standard deviation.",
            "faint",
        )
    if learned.method == "tradeoff":
        yield _PENALTY


def _ranking_lines(learned: Learned) -> Iterator[Line]:
    """Yield the table of ranked items, with their groups if there are several."""
    groups = learned.ranking[-1].group
    header = ["group", "rank", "item", "worth", "error", "wins", "losses", "ties"]
    rows = [
        [
            *(str(each.group), str(each.rank), each.item),
            *(f"{round(amount, 4) + 0.0:,.4f}" for amount in (each.worth, each.error)),
            *(f"{n:,.1f}".removesuffix(".0") for n in (each.wins, each.losses, each.ties)),
        ]
        for each in learned.ranking[:_WORTHS_SHOWN]
    ]
    kept = slice(0 if groups > 1 else 1, None if learned.ties else -1)
    yield TextTable(header[kept], [row[kept] for row in rows])
    if more := len(learned.ranking) - len(rows):
        yield f"... and {more:,} more. --json lists all."
    if groups > 1:
        yield Toned(
            f"The {groups:,} groups were never compared, so each is ranked alone.", "unsure"
        )
    errors = "standard errors by person" if learned.errors_by_person else "standard errors"
    yield Toned(f"A difference of worths is the log-odds of a win. Errors are {errors}.", "faint")
    if learned.method == "tradeoff":
        yield _PENALTY


def _figure(amount: float | None, worth: Worth, column: str) -> str:
    """Format one cell of a part-worth's row.

    Slopes and amounts of money may have any scale, so small ones keep four significant digits.
    """
    if amount is None:
        return ""
    is_money = column in ("would pay", "its error")
    size = abs(worth.pay or 0) if is_money else abs(worth.worth)
    is_small = size < 0.001 if is_money else size < 0.1 and worth.value.startswith("per unit")
    decimals = 3 - math.floor(math.log10(size)) if is_small and size else 2 if size >= 10 else 4
    if decimals > _MOST_DIGITS or size >= 10**_MOST_DIGITS:
        return f"{amount:.3e}"
    return f"{round(amount, decimals) + 0.0:,.{decimals}f}"


def conflict_lines(shares: Shares) -> Iterator[Line]:
    """Yield warnings where the utility behind the shares goes against the stated preferences."""
    for warning in shares.warnings:
        yield [Toned("warning: ", "unsure"), str(warning)]
    if shares.warnings:
        yield "The shares follow the utility, and so go against what is stated there."


def shares_table(shares: Shares) -> TextTable:
    return TextTable(["item", "share"], [[each.name, f"{each.share:.1%}"] for each in shares])


def evaluation_lines(fit: Evaluation) -> Iterator[Line]:
    """Yield how well a model fits comparisons, with a calibration table if it has a utility."""
    yield f"Of {count(fit.comparisons, 'comparison')}:"
    yield from _shares(fit, fit.shares)
    if fit.accuracy is not None:
        yield f"By the utility: accuracy {fit.accuracy:.1%}, log loss {fit.log_loss:.3f}."
        by_task = f"hit rate {fit.hit_rate:.1%}, log-likelihood {fit.log_likelihood:,.3f}"
        yield f"Over {count(fit.tasks, 'task')}: {by_task}."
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
