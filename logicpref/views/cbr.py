"""What `ideal` and `recommend` print."""

from collections.abc import Iterator, Mapping, Sequence

from logicpref.cbr.exact import TOLERANCE
from logicpref.cbr.inference import Ideal
from logicpref.cbr.recommendation import Recommendation
from logicpref.errors import count, listing
from logicpref.formats.cpn.names import quote
from logicpref.formats.cpn.writer import Writer
from logicpref.model.document import Model
from logicpref.views.tables import Cell, show_table
from logicpref.views.terminal import Line, Toned, show

_BAR = 10
_CONFIDENCES_SHOWN = 25


class CbrView:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._writer = Writer(model)

    def _outcome(self, outcome: Mapping[str, str]) -> str:
        return self._writer.outcome(self._model.point(outcome))

    def ideal(self, result: Ideal) -> None:
        proved = result.status == "optimal"
        status = (
            Toned("proved optimal", "good") if proved else Toned("not proved optimal", "unsure")
        )
        show(
            [
                ["Ideal solution: ", Toned(self._outcome(result.outcome), "strong")],
                [
                    f"Log-likelihood {result.log_likelihood:.3f} at beta {result.beta:.2f}, ",
                    status,
                    f" ({result.search}, {_time(result.seconds)}).",
                ],
                *self._caveats(result),
            ]
        )

    def comparison(self, results: Sequence[Ideal]) -> None:
        best = max(results, key=lambda r: (round(r.log_likelihood, 9), r.status == "optimal"))
        header = ["search", "log-likelihood", "gap", "beta", "time", "status"]
        show_table(header, [_figures(result, best) for result in results])
        width = max(len(result.search) for result in results)
        show(["", *(f"{r.search:{width}}   {self._outcome(r.outcome)}" for r in results), ""])
        differing = [n for n in best.outcome if len({r.outcome[n] for r in results}) > 1]
        if differing:
            rows = (
                [quote(name), *(_value(r.outcome[name], best.outcome[name]) for r in results)]
                for name in differing
            )
            show_table(["they differ on", *(result.search for result in results)], rows)
            show([""])
        show([_conclusion(results[0], best), *self._caveats(best)])

    def _caveats(self, result: Ideal) -> Iterator[Line]:
        if result.status == "feasible" and result.bound is not None:
            yield f"Time ran out. No solution has a log-likelihood above {result.bound:.3f}."
        if result.beta == 0:
            yield "Beta is 0: no solution explains the comparisons better than coin flips do."
            return
        if result.beta_at_cap:
            yield "Beta is at its cap: the fit would still improve past --max-beta."
        if result.undetermined:
            yield f"The data does not determine {listing(map(quote, result.undetermined))}."
        if result.ties:
            yield f"Just as likely: {'; '.join(map(self._outcome, result.ties))}"

    def recommendation(self, result: Recommendation) -> None:
        if len(result.searches) > 1:
            self.comparison(result.searches)
        elif result.searches:
            self.ideal(result.searches[0])
        show([""] * bool(result.searches))
        named = result.solutions[0].name is not None
        rows = [
            [
                str(at),
                *[each.name or ""] * named,
                self._outcome(each.outcome),
                f"{each.distance:.3f}",
            ]
            for at, each in enumerate(result.solutions, 1)
        ]
        distance = "expected distance" if result.search == "vote" else "distance"
        show_table(["", *["item"] * named, "solution", distance], rows)
        first = result.solutions[0]
        least_sure = set(
            sorted(first.confidence, key=first.confidence.__getitem__)[:_CONFIDENCES_SHOWN]
        )
        chances = [
            [f"{quote(name)} = {quote(first.outcome[name])}", f"{chance:.0%}", _bar(chance)]
            for name, chance in first.confidence.items()
            if name in least_sure
        ]
        show([""])
        show_table(["in the first", "sure", ""], chances)
        if hidden := len(first.confidence) - len(chances):
            show([f"It is surer of the other {hidden:,}; --json lists them."])
        near = (f"{quote(each.case)} ({each.distance:.2f})" for each in result.neighbours)
        show(
            ["", f"From {count(len(result.neighbours), 'case')}, by distance: {listing(near, 15)}."]
        )
        if result.equally_near:
            show([f"Just as near, but past -k: {count(result.equally_near, 'case')}."])
        if result.forbidden:
            show([f"Ruled out by a constraint: {listing(result.forbidden)}."])


def _time(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.2f} s"


def _bar(chance: float) -> Cell:
    return Toned("#" * round(chance * _BAR), "good" if chance >= 0.75 else "unsure")


def _value(value: str, best: str) -> Cell:
    return quote(value) if value == best else Toned(quote(value), "bad")


def _figures(result: Ideal, best: Ideal) -> list[Cell]:
    gap = max(0, best.log_likelihood - result.log_likelihood)
    return [
        result.search,
        f"{result.log_likelihood:.3f}",
        Toned(f"{gap:.3f}", "bad" if gap > TOLERANCE else "good"),
        f"{result.beta:.2f}",
        _time(result.seconds),
        Toned(result.status, "good" if result.status == "optimal" else "unsure"),
    ]


def _conclusion(hill: Ideal, best: Ideal) -> Line:
    gap = best.log_likelihood - hill.log_likelihood
    if gap > TOLERANCE:
        return Toned(f"Hill climbing stopped {gap:.3f} short, at a local optimum.", "strong")
    if best.status == "optimal":
        return Toned("Hill climbing found an optimum.", "strong")
    return Toned("Nothing better than hill climbing's result was found.", "strong")
