"""Words the answer to a dominance query, or to a consistency check, with its proof.

A flipping sequence is listed step by step, each with the statements that allow it. A refutation is
summarised according to its form: unreachable regions (cubes), bounds on how often each variable can
change, or an exhaustive explicit-state search.
"""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property, reduce
from pathlib import Path
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.base.problems import Place
from logicpref.formats.cpn.writer import Writer
from logicpref.model.cpnet.move import after
from logicpref.model.cpnet.rules import Rule
from logicpref.model.cpnet.statements import NetStatement
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.space import Outcome, Point, Space
from logicpref.model.model import Model
from logicpref.reasoning.consistency.consistency import Consistency
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import (
    Counts,
    Proof,
    Refutation,
    RefutationProof,
    Regions,
    StepProof,
    Steps,
    code_refutation,
    code_steps,
    net_for,
)
from logicpref.reasoning.proofs.reasons import reasons_for, variables_behind
from logicpref.views.text import Line, Toned, clip

_OUTCOME_WIDTH = 90
_STATEMENT_WIDTH = 160
_STEP_WIDTH = 50
_COUNTS_IN_WORDS = 8
_REGIONS_IN_WORDS = 4
_CONDITIONS_IN_WORDS = 6
_SETTINGS_IN_WORDS = 16

_VERDICTS = {
    "entailed": Toned("entailed", "good"),
    "not_entailed": Toned("not entailed", "bad"),
    "unknown": Toned("unknown", "unsure"),
}
WHY_NO_PROOF = {
    "identical": "They are the same outcome.",
    "equivalent": "They are equivalent: they differ only in values that are equally good.",
    "timeout": Advice("Time ran out. Allow more with ", Option("timeout"), "."),
    "limit": "This is too large for the search to hold in memory. More time would not help.",
    "reason": "It is not transparently entailed, which is all that this engine tests.",
    "ordering": "The ordering query can only say no, and only in an acyclic net.",
    "asp": "The space is too large for clingo to walk, and its bounded search found no way.",
}
_REVERSE = {
    "entailed": "The reverse holds: the second is better than the first.",
    "not_entailed": "Nor does the reverse hold: the two are incomparable.",
    "unknown": "Whether the reverse holds is unknown.",
}


class WordedStep(NamedTuple):
    """One step of a flipping sequence, in words.

    Attributes:
        sets: The changes that the statements order, such as "wine: red -> white".
        freed: The other changes, of variables that the statements leave free.
        statements: The statements that allow the step, each with its line number.
        places: Where those statements are in the source.
    """

    sets: str
    freed: str
    statements: list[str]
    places: list[Place]


class AnswerView:
    """Words answers and proofs with the names and line numbers of one model.

    If the model has numeric variables, call `covering` first, so that every number has a code.
    `lines` and `consistency` do that themselves.
    """

    def __init__(self, model: Model) -> None:
        self.model = model
        self._writer = Writer(model)
        self._name_files = len({place.file for place in model.places()}) > 1
        self._move = "move" if model.net.wider_statements else "flip"

    def covering(self, outcomes: Sequence[Outcome], proof: Proof | None) -> "AnswerView":
        """Return a view whose space has a code for each number in these outcomes and this proof."""
        model = self.model
        if not model.space.numeric_domains:
            return self
        net = net_for(model.net, outcomes, proof, samples=1)
        named = {}
        for name, outcome in self._named.items():
            with suppress(InputError):
                named[name] = net.space.point(outcome)
        return AnswerView(replace(Model.of(net), named=named))

    @cached_property
    def _named(self) -> Mapping[str, Outcome]:
        return self.model.outcomes

    @property
    def space(self) -> Space:
        return self.model.space

    def outcome(self, point: Point) -> str:
        return clip(self._writer.brief(point), _OUTCOME_WIDTH)

    def question(self, better: Outcome, worse: Outcome, names: Sequence[str | None]) -> str:
        """Return "A > B", with each side given by its name if it has one."""
        sides = zip(names, map(self.space.point, (better, worse)))
        return " > ".join(name or self.outcome(point) for name, point in sides)

    def lines(
        self,
        answer: Answer,
        reverse: Answer | None = None,
        names: Sequence[str | None] = (None, None),
    ) -> Iterator[Line]:
        """Yield the verdict and its proof.

        `reverse` is the answer to the opposite query, if that was asked. `names` are the names by
        which the query referred to its two outcomes.
        """
        view = self.covering([answer.better, answer.worse], answer.proof)
        yield [
            f"{view.question(answer.better, answer.worse, names)}: ",
            _VERDICTS[answer.verdict],
            ", checked by clingo" * bool(answer.verified),
        ]
        yield from view.proof(answer)
        if reverse is not None:
            yield f"  {_REVERSE[reverse.verdict]}"
        if answer.probability is not None:
            chance = f"{answer.probability:.1%}"
            yield f"  Apart from the verdict, the utility gives the first a chance of {chance}."

    def proof(self, answer: Answer) -> Iterator[Line]:
        """Yield an answer's proof, or the reason why it has none."""
        better, worse = self.space.point(answer.better), self.space.point(answer.worse)
        if isinstance(answer.proof, RefutationProof):
            yield from self._refutation(better, worse, code_refutation(self.space, answer.proof))
        elif answer.proof:
            yield from self.flipping_sequence(better, worse, answer.proof)
        else:
            yield Advice("  ", WHY_NO_PROOF[answer.method])
            yield from self._equally_good(better, worse) if answer.verdict != "unknown" else ()

    def consistency(self, result: Consistency) -> Iterator[Line]:
        """Yield the verdict of a consistency check, with the cycle if one was found."""
        if result.start and result.proof:
            view = self.covering([result.start], result.proof)
            start, steps = view.space.point(result.start), code_steps(view.space, result.proof)
            yield [
                Toned("Inconsistent", "bad"),
                ", checked by clingo" * bool(result.verified),
                f": these {self._move}s lead from {view._start(start, steps)} back to itself.",
            ]
            yield from view._numbered(start, steps)
        elif result.consistent:
            yield [
                Toned("Consistent", "good"),
                f": no {self._move}s lead from an outcome back to itself.",
            ]
        else:
            why = "time ran out" if result.gave_up == "timeout" else "it is too large to rule out"
            yield [Toned("Consistency is unknown", "unsure"), f": no cycle was found, but {why}."]

    def _start(self, start: Point, steps: Steps) -> str:
        """Describe the start of a cycle.

        If it is long, give only the values that the steps need.
        """
        whole = self._writer.brief(start)
        if len(whole) <= _OUTCOME_WIDTH:
            return whole
        variables = variables_behind(self.model.net, start, steps)
        settings = (self._writer.setting(x, start[x]) for x in variables)
        return f"any outcome with {listing(settings, _SETTINGS_IN_WORDS)}"

    def flipping_sequence(self, better: Point, worse: Point, proof: StepProof) -> Iterator[Line]:
        """Yield the numbered steps, and then any equally good values that still differ."""
        steps = code_steps(self.model.space, proof)
        yield from self._numbered(better, steps)
        yield from self._equally_good(reduce(after, steps, better), worse)

    def steps(self, start: Point, steps: Steps) -> Iterator[WordedStep]:
        """Word each step of a flipping sequence that begins at `start`."""
        point = list(start)
        for step, reason in zip(steps, reasons_for(self.model.net, start, steps)):
            changes = {x: self._change(x, point[x], value) for x, value in step}
            sets = ", ".join(text for x, text in changes.items() if x in reason.sets)
            freed = listing(text for x, text in sorted(changes.items()) if x not in reason.sets)
            places = [each.place for each in reason.statements if each.place]
            yield WordedStep(sets, freed, list(map(self.cited, reason.statements)), places)
            for x, value in step:
                point[x] = value

    def _numbered(self, start: Point, steps: Steps) -> Iterator[Line]:
        worded = list(self.steps(start, steps))
        width = min(_STEP_WIDTH, max(len(step.sets) for step in worded))
        digits = len(str(len(worded)))
        for number, step in enumerate(worded, 1):
            why = Toned("; ".join(step.statements), "faint")
            yield [f"  {number:{digits}}. {step.sets:{width}}   ", why]
            if step.freed:
                yield f"  {'':{digits}}  regardless of {step.freed}"

    def _change(self, x: int, old: int, new: int) -> str:
        values = self._writer.values[x]
        return f"{self._writer.names[x]}: {values[old]} -> {values[new]}"

    def cited(self, statement: NetStatement, *, whole: bool = False) -> str:
        """Return a statement with its line number.

        Unless `whole` is set, it omits `prefer` and a rule's variable, which the step beside it
        shows already.
        """
        writer, place = self._writer, statement.place
        if whole:
            text = clip(writer.statement(statement), _STATEMENT_WIDTH)
        elif isinstance(statement, Rule):
            text = writer.preference(statement)
        else:
            text = clip(writer.statement(statement).removeprefix("prefer "), _STATEMENT_WIDTH)
        if place is None:
            return text
        where = f"{Path(place.file).name}:" if self._name_files else "line "
        return f"{where}{place.line}: {text}"

    def _equally_good(self, one: Point, other: Point) -> Iterator[Line]:
        """Yield a line for each variable in which two equivalent outcomes differ."""
        net = self.model.net
        for x in sorted(x for x in net.classes.variables if one[x] != other[x]):
            own_class = net.classes.of(x, one[x])
            sources = [i for i in net.indifferences if i.variable == x and i.values & own_class]
            name, values = self._writer.names[x], self._writer.values[x]
            text = f"  {name}: {values[one[x]]} and {values[other[x]]} are equally good   "
            yield [text, Toned("; ".join(map(self.cited, sources)), "faint")]

    def _refutation(self, better: Point, worse: Point, proof: Refutation) -> Iterator[Line]:
        writer = self._writer
        if proof.fixed:
            held = listing(writer.setting(x, better[x]) for x in proof.fixed)
            yield f"  {held} must stay: a change could never be undone."
        if isinstance(proof, Regions):
            yield from self._regions(better, worse, proof)
        elif isinstance(proof, Counts):
            yield from self._counts(better, worse, proof)
        else:
            names = listing(writer.names[x] for x in proof.walked)
            yield f"  Every way to change {names} was tried. None ends as the second outcome does."

    def _counts(self, better: Point, worse: Point, proof: Counts) -> Iterator[Line]:
        names, (*earlier, (x, _)) = self._writer.names, proof.bounds
        if earlier:
            bounds = [f"{names[each]} {bound}" for each, bound in earlier]
            if len(bounds) > _COUNTS_IN_WORDS:
                bounds[_COUNTS_IN_WORDS // 2 : -_COUNTS_IN_WORDS // 2] = ["..."]
            yield "  A variable can change only at the start, or after a parent has changed."
            yield f"  So these can change at most so often: {', '.join(bounds)}."
        source, target = (self._writer.values[x][point[x]] for point in (better, worse))
        yield f"  That leaves {names[x]} no turn to get from {source} to {target}."

    def _regions(self, better: Point, worse: Point, proof: Regions) -> Iterator[Line]:
        writer, (fixed, regions) = self._writer, proof
        no_move = f"  {'Then no' if fixed else 'No'} {self._move}"
        if len(regions) == 1 and len(regions[0]) == 1:
            (x,) = regions[0]
            source, target = writer.values[x][better[x]], writer.values[x][worse[x]]
            yield f"{no_move}s take {writer.names[x]} from {source} to {target}."
        elif len(regions) <= _REGIONS_IN_WORDS and max(map(len, regions)) <= _CONDITIONS_IN_WORDS:
            yield f"{no_move} can enter these regions, and only the second outcome is in one:"
            for region in regions:
                yield f"    {writer.conditions(map(Condition._make, sorted(region.items())))}"
        else:
            names = listing(writer.names[x] for x in sorted({x for r in regions for x in r}))
            yield Advice(
                f"{no_move} can enter any of {count(len(regions), 'region')} over {names}, "
                "and only the second outcome is in one. ",
                Option("json"),
                " gives them in full.",
            )
