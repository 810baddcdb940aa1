"""An answer in words: each flip with the rule that allows it, or the reason that none will do."""

from collections.abc import Iterator
from pathlib import Path

from logicpref.errors import Place, count, listing
from logicpref.formats.cpn.writer import Writer
from logicpref.model.document import Model
from logicpref.model.net import Flip
from logicpref.model.rules import Condition, Rule, applying, chain
from logicpref.model.space import Point
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.cycles import Consistency
from logicpref.reasoning.proofs import Barrier, FlipProof, RegionProof, code_barrier, code_flips
from logicpref.views.terminal import Line, Toned, clip

_OUTCOME_WIDTH = 90
_REGIONS_IN_WORDS = 4
_VERDICTS = {
    "entailed": Toned("entailed", "good"),
    "not_entailed": Toned("not entailed", "bad"),
    "unknown": Toned("unknown", "unsure"),
}
_WHY_UNKNOWN = {
    "timeout": "Time ran out. Allow more with --timeout.",
    "limit": "Any flipping sequence is longer than the search can hold in memory.",
    "reason": "It is not transparently entailed, which is all that this engine tests.",
    "ordering": "The ordering query can only say no, and only in an acyclic net.",
    "asp": "The space is too large for clingo to walk, and its bounded search found no flips.",
}


class AnswerView:
    def __init__(self, model: Model) -> None:
        self._model = model
        self._writer = Writer(model)
        files = {rule.place.file for rule in model.net.rules if rule.place}
        self._name_files = len(files) > 1

    def outcome(self, point: Point) -> str:
        return clip(self._writer.brief(point), _OUTCOME_WIDTH)

    def lines(self, answer: Answer, reverse: Answer | None = None) -> Iterator[Line]:
        model = self._model
        better, worse = model.point(answer.better), model.point(answer.worse)
        question = f"{self.outcome(better)} > {self.outcome(worse)}: "
        yield [question, _VERDICTS[answer.verdict], ", checked by clingo" * bool(answer.verified)]
        if isinstance(answer.proof, FlipProof):
            yield from self.flips(better, code_flips(model.space, answer.proof))
        elif isinstance(answer.proof, RegionProof):
            yield from self._barrier(better, worse, code_barrier(model.space, answer.proof))
        elif better == worse:
            yield "  They are the same outcome."
        else:
            yield f"  {_WHY_UNKNOWN[answer.method]}"
        if reverse is not None:
            yield {
                "entailed": "  The reverse holds: the second is better than the first.",
                "not_entailed": "  Nor does the reverse hold: the two are incomparable.",
                "unknown": "  Whether the reverse holds is unknown.",
            }[reverse.verdict]
        if answer.probability is not None:
            chance = f"{answer.probability:.1%}"
            yield f"  Apart from the verdict, the utility gives the first a chance of {chance}."

    def consistency(self, result: Consistency) -> Iterator[Line]:
        if result.start and result.proof:
            start = self._model.point(result.start)
            yield [
                Toned("Inconsistent", "bad"),
                ", checked by clingo" * bool(result.verified),
                f": these flips lead from {self.outcome(start)} back to itself.",
            ]
            yield from self.flips(start, code_flips(self._model.space, result.proof))
        elif result.consistent:
            yield [Toned("Consistent", "good"), ": no flips lead from an outcome back to itself."]
        else:
            yield [Toned("Consistency is unknown", "unsure"), ": no cycle was found, or ruled out."]

    def steps(self, start: Point, flips: list[Flip]) -> Iterator[tuple[str, str]]:
        """Each flip, and the rules that allow it."""
        net, writer = self._model.net, self._writer
        point = list(start)
        for x, value in flips:
            rules = chain(applying(net.rules_of[x], point), net.space.sizes[x], point[x], value)
            move = f"{writer.names[x]}: {writer.values[x][point[x]]} -> {writer.values[x][value]}"
            yield move, "; ".join(map(self.rule, rules))
            point[x] = value

    def flips(self, start: Point, flips: list[Flip]) -> Iterator[Line]:
        steps = list(self.steps(start, flips))
        width = min(50, max(len(move) for move, _ in steps))
        for number, (move, why) in enumerate(steps, 1):
            yield [f"  {number:{len(str(len(steps)))}}. {move:{width}}   ", Toned(why, "faint")]

    def rule(self, rule: Rule) -> str:
        return self.cite(rule.place, self._writer.preference(rule))

    def cite(self, place: Place | None, text: str) -> str:
        if place is None:
            return text
        return f"{f'{Path(place.file).name}:' if self._name_files else 'line '}{place.line}: {text}"

    def _barrier(self, better: Point, worse: Point, barrier: Barrier) -> Iterator[Line]:
        writer, (fixed, regions) = self._writer, barrier
        if fixed:
            held = listing(writer.setting(x, better[x]) for x in fixed)
            yield f"  {held} must stay: a change could never be undone."
        opening = "  Then no" if fixed else "  No"
        if len(regions) == 1 and len(regions[0]) == 1:
            (x,) = regions[0]
            source, target = writer.values[x][better[x]], writer.values[x][worse[x]]
            yield f"{opening} flips take {writer.names[x]} from {source} to {target}."
        elif len(regions) <= _REGIONS_IN_WORDS and all(len(region) <= 6 for region in regions):
            yield f"{opening} flip can enter these regions, and only the second outcome is in one:"
            for region in regions:
                yield f"    {writer.conditions(map(Condition._make, sorted(region.items())))}"
        else:
            names = listing(writer.names[x] for x in sorted({x for r in regions for x in r}))
            yield (
                f"{opening} flip can enter any of {count(len(regions), 'region')} over {names}, "
                "and only the second outcome is in one. --json gives them in full."
            )
