"""Words the results of case-based reasoning: those of `ideal` and of `recommend`."""

import math
from collections.abc import Iterator, Mapping, Sequence

from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.cbr.ideal.inference import Ideal
from logicpref.cbr.likelihood import TOLERANCE
from logicpref.cbr.recommendation import Neighbour, Recommendation
from logicpref.cbr.suggestions import Suggestion
from logicpref.formats.cpn.writer import Writer
from logicpref.model.cpnet.net import Net
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.views.text import Cell, Line, TextTable, Toned, value_text

_BAR = 10
_CONFIDENCES_SHOWN = 25
_WEIGHTS_SHOWN = 10


class CbrView:
    """Words ideal solutions and recommendations with the names of one model."""

    def __init__(self, model: Model) -> None:
        self._model = model
        self._space = model.space.opened()
        self._writer = Writer(Model.of(Net(self._space)))

    def _outcome(self, outcome: Outcome) -> str:
        spell = self._writer.by_name if self._space.numeric_domains else self._writer.outcome
        return spell(self._space.point(outcome))

    def _value(self, name: str, value: Value) -> str:
        is_number = self._space.index[name] in self._space.numeric_domains
        return value_text(value, self._space.units.get(name)) if is_number else quote(str(value))

    def ideal(self, result: Ideal) -> Iterator[Line]:
        proved = result.status == "optimal"
        yield ["Ideal solution: ", Toned(self._outcome(result.outcome), "strong")]
        yield [
            f"Log-likelihood {result.log_likelihood:.3f} at beta {result.beta:.2f}, ",
            Toned("proved optimal", "good") if proved else Toned("not proved optimal", "unsure"),
            f" ({result.search}, {duration(result.seconds)}).",
        ]
        yield from self._caveats(result)

    def comparison(self, results: Sequence[Ideal]) -> Iterator[Line]:
        """Yield the results of several searches side by side. Hill climbing must come first."""
        best = _best_of(results)
        header = ["search", "log-likelihood", "gap", "beta", "time", "status"]
        yield TextTable(header, [_figures(result, best) for result in results])
        yield ""
        width = max(len(result.search) for result in results)
        for result in results:
            yield f"{result.search:{width}}   {self._outcome(result.outcome)}"
        yield ""
        differences = [
            [quote(name), *(self._marked(name, each.outcome[name], value) for each in results)]
            for name, value in best.outcome.items()
            if any(result.outcome[name] != value for result in results)
        ]
        if differences:
            yield TextTable(["they differ on", *(result.search for result in results)], differences)
            yield ""
        yield from self.conclusion(results)

    def _marked(self, name: str, value: Value, best: Value) -> Cell:
        text = self._value(name, value)
        return text if value == best else Toned(text, "bad")

    def conclusion(self, results: Sequence[Ideal]) -> Iterator[Line]:
        """Say how hill climbing, which must be the first result, compares with the best search."""
        best = _best_of(results)
        yield _conclusion(results[0], best)
        yield from self._caveats(best)

    def _caveats(self, result: Ideal) -> Iterator[Line]:
        if result.status == "feasible" and result.bound:
            gap = result.bound - result.log_likelihood
            yield (
                f"Time ran out. No solution has a log-likelihood above {result.bound:.3f}, "
                f"so this one is within {gap:.3f} of the best."
            )
        elif result.status == "feasible" and result.bound is not None:
            yield "Time ran out, and no bound short of a perfect fit was proved."
        if result.beta == 0:
            yield "Beta is 0: no solution explains the comparisons better than coin flips do."
            return
        if result.beta_at_cap:
            remark = "Beta is at its cap, past which the fit would still improve. See "
            yield Advice(remark, Option("max_beta"), ".")
        if result.undetermined:
            yield f"The data does not determine {listing(map(quote, result.undetermined))}."
        if result.ties:
            yield f"Just as likely: {'; '.join(map(self._outcome, result.ties))}"

    def recommendation(self, result: Recommendation) -> Iterator[Line]:
        if result.searches:
            several = len(result.searches) > 1
            yield from self.comparison(result.searches) if several else self.ideal(*result.searches)
            yield ""
        yield self._solutions(result)
        yield ""
        first = result.solutions[0]
        if result.intervals:
            yield TextTable(
                ["in the first", "the ideal, four times in five"],
                [self._interval(first, *each) for each in result.intervals.items()],
            )
            yield ""
        if listed := {n: c for n, c in first.confidence.items() if n not in result.intervals}:
            yield from _confidences(first.outcome, listed)
            yield ""
        yield from _weights(result.weights)
        yield from _neighbours(result.neighbours)
        if result.equally_near:
            yield f"Just as near, but past -k: {count(result.equally_near, 'case')}."
        if result.forbidden:
            yield f"Ruled out by a constraint: {listing(result.forbidden)}."

    def _interval(self, first: Suggestion, name: str, ends: tuple[Value, Value]) -> list[Cell]:
        number, low, high = (self._value(name, each) for each in (first.outcome[name], *ends))
        return [f"{quote(name)} = {number}", low if low == high else f"{low} to {high}"]

    def _solutions(self, result: Recommendation) -> TextTable:
        named = result.solutions[0].name is not None
        distance = "expected distance" if result.search == "vote" else "distance"
        rows = []
        for at, each in enumerate(result.solutions, 1):
            name = [each.name or ""] if named else []
            rows.append([str(at), *name, self._outcome(each.outcome), f"{each.distance:.3f}"])
        return TextTable(["", *(["item"] if named else []), "solution", distance], rows)


def _neighbours(cases: Sequence[Neighbour]) -> Iterator[Line]:
    """List the neighbours. If the last ones share their places, that is said once for them all."""
    last = cases[-1]
    sharing = [each for each in cases if math.isclose(each.distance, last.distance, rel_tol=1e-6)]
    if len(sharing) == 1 or any(each.count >= 1 for each in sharing):
        sharing = []
    near = (_neighbour(each, at >= len(cases) - len(sharing)) for at, each in enumerate(cases))
    yield f"From {count(len(cases), 'case')}, by distance: {listing(near, 15)}."
    if sharing:
        places = sum(each.count for each in sharing)
        yield f"The last {len(sharing)} are equally near, and together count as {places:.3g}."


def _neighbour(neighbour: Neighbour, is_sharing: bool) -> str:
    times = "" if neighbour.count == 1 or is_sharing else f", counted {neighbour.count:.3g} times"
    return f"{quote(neighbour.case)} ({neighbour.distance:.2f}{times})"


def _best_of(results: Sequence[Ideal]) -> Ideal:
    return max(results, key=lambda r: (round(r.log_likelihood, 9), r.status == "optimal"))


def _confidences(outcome: Outcome, confidence: Mapping[str, float]) -> Iterator[Line]:
    """Yield the confidence in each value of the top solution. Of many, show the least certain."""
    least_sure = set(sorted(confidence, key=confidence.__getitem__)[:_CONFIDENCES_SHOWN])
    rows = [
        [f"{quote(name)} = {quote(outcome[name])}", f"{chance:.0%}", _bar(chance)]
        for name, chance in confidence.items()
        if name in least_sure
    ]
    yield TextTable(["in the first", "sure", ""], rows)
    if hidden := len(confidence) - len(rows):
        yield f"It is surer of the other {hidden:,}; --json lists them."


def _weights(weights: Mapping[str, float]) -> Iterator[Line]:
    """Yield each feature's share of the weights, the greatest first."""
    if len(set(weights.values())) > 1:
        names = sorted(weights, key=weights.__getitem__, reverse=True)
        shares = (f"{quote(name)} {weights[name] / len(weights):.0%}" for name in names)
        yield f"Learned weights of the features: {listing(shares, _WEIGHTS_SHOWN)}."
    elif len(weights) > 1:
        yield "All the features have the same weight."


def duration(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _bar(chance: float) -> Cell:
    return Toned("#" * round(chance * _BAR), "good" if chance >= 0.75 else "unsure")


def _figures(result: Ideal, best: Ideal) -> list[Cell]:
    gap = max(0, best.log_likelihood - result.log_likelihood)
    return [
        result.search,
        f"{result.log_likelihood:.3f}",
        Toned(f"{gap:.3f}", "bad" if gap > TOLERANCE else "good"),
        f"{result.beta:.2f}",
        duration(result.seconds),
        Toned(result.status, "good" if result.status == "optimal" else "unsure"),
    ]


def _conclusion(hill: Ideal, best: Ideal) -> Line:
    gap = best.log_likelihood - hill.log_likelihood
    if gap > TOLERANCE:
        return Toned(f"Hill climbing stopped {gap:.3f} short, at a local optimum.", "strong")
    if best.status == "optimal":
        return Toned("Hill climbing found an optimum.", "strong")
    return Toned("Nothing better than hill climbing's result was found.", "strong")
