"""An answer in words: each flip with the rule that allows it, or the reason that none will do."""

from collections.abc import Iterator
from pathlib import Path

from logicpref.formats.cpn.writer import Writer
from logicpref.model.conditions import Condition
from logicpref.model.model import Model
from logicpref.model.rules import Rule
from logicpref.model.space import Point
from logicpref.phrases import count, listing
from logicpref.problems import Place
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.consistency import Consistency
from logicpref.reasoning.proofs import (
    FlipProof,
    RegionProof,
    Regions,
    Steps,
    code_regions,
    code_steps,
)
from logicpref.reasoning.reasons import reasons_for
from logicpref.views.text import Line, Toned, clip

_OUTCOME_WIDTH = 90
_STEP_WIDTH = 50
_REGIONS_IN_WORDS = 4
_CONDITIONS_IN_WORDS = 6
_VERDICTS = {
    "entailed": Toned("entailed", "good"),
    "not_entailed": Toned("not entailed", "bad"),
    "unknown": Toned("unknown", "unsure"),
}
_WHY_UNKNOWN = {
    "timeout": "Time ran out. Allow more with --timeout.",
    "limit": "This is too large for the search to hold in memory. More time would not help.",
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
            yield from self._numbered(better, code_steps(model.space, answer.proof))
        elif isinstance(answer.proof, RegionProof):
            yield from self._regions(better, worse, code_regions(model.space, answer.proof))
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
            yield from self._numbered(start, code_steps(self._model.space, result.proof))
        elif result.consistent:
            yield [Toned("Consistent", "good"), ": no flips lead from an outcome back to itself."]
        else:
            why = "time ran out" if result.gave_up == "timeout" else "it is too large to rule out"
            yield [Toned("Consistency is unknown", "unsure"), f": no cycle was found, but {why}."]

    def steps(self, start: Point, steps: Steps) -> Iterator[tuple[str, str]]:
        """What each step changes, and the statements that allow it."""
        names, values = self._writer.names, self._writer.values
        point = list(start)
        for step, reasons in zip(steps, reasons_for(self._model.net, start, steps)):
            changes = [f"{names[x]}: {values[x][point[x]]} -> {values[x][new]}" for x, new in step]
            yield ", ".join(changes), "; ".join(map(self.rule, reasons))
            for x, new in step:
                point[x] = new

    def _numbered(self, start: Point, steps: Steps) -> Iterator[Line]:
        worded = list(self.steps(start, steps))
        width = min(_STEP_WIDTH, max(len(changes) for changes, _ in worded))
        digits = len(str(len(worded)))
        for number, (changes, why) in enumerate(worded, 1):
            yield [f"  {number:{digits}}. {changes:{width}}   ", Toned(why, "faint")]

    def rule(self, rule: Rule) -> str:
        return self.cite(rule.place, self._writer.preference(rule))

    def cite(self, place: Place | None, text: str) -> str:
        if place is None:
            return text
        return f"{f'{Path(place.file).name}:' if self._name_files else 'line '}{place.line}: {text}"

    def _regions(self, better: Point, worse: Point, proof: Regions) -> Iterator[Line]:
        writer, (fixed, regions) = self._writer, proof
        if fixed:
            held = listing(writer.setting(x, better[x]) for x in fixed)
            yield f"  {held} must stay: a change could never be undone."
        opening = "  Then no" if fixed else "  No"
        if len(regions) == 1 and len(regions[0]) == 1:
            (x,) = regions[0]
            source, target = writer.values[x][better[x]], writer.values[x][worse[x]]
            yield f"{opening} flips take {writer.names[x]} from {source} to {target}."
        elif len(regions) <= _REGIONS_IN_WORDS and max(map(len, regions)) <= _CONDITIONS_IN_WORDS:
            yield f"{opening} flip can enter these regions, and only the second outcome is in one:"
            for region in regions:
                yield f"    {writer.conditions(map(Condition._make, sorted(region.items())))}"
        else:
            names = listing(writer.names[x] for x in sorted({x for r in regions for x in r}))
            yield (
                f"{opening} flip can enter any of {count(len(regions), 'region')} over {names}, "
                "and only the second outcome is in one. --json gives them in full."
            )
