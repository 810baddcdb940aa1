"""Words the result of `why`: two outcomes side by side, the proofs, and suggested statements."""

from collections.abc import Collection, Iterator

from logicpref.base.limits import ADVICE_SECONDS
from logicpref.base.phrases import Advice, Option, listing
from logicpref.explain.why import Explanation, Relationship
from logicpref.feasibility.feasibility import quoted
from logicpref.model.cpnet.move import after
from logicpref.model.domain.conditions import meets
from logicpref.model.domain.space import Outcome
from logicpref.ranking.additions import indifference_to
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import (
    RefutationProof,
    Regions,
    StepProof,
    code_refutation,
    code_steps,
)
from logicpref.reasoning.proofs.reasons import reasons_for
from logicpref.solvers.deadline import Deadline
from logicpref.views.answers import WHY_NO_PROOF, AnswerView
from logicpref.views.rankings import unordered_line
from logicpref.views.text import (
    Cell,
    Line,
    TextTable,
    Toned,
    clipped_apart,
    value_text,
    value_texts,
)

_NAME_WIDTH = 40
_ALIKE_SHOWN = 8


class ExplanationView:
    """Words an `Explanation`.

    `lines` gives the whole text. The studio uses its two halves, `findings` and `offers`, so that
    it can put a button beside each suggested statement.
    """

    def __init__(self, explanation: Explanation) -> None:
        self._why = explanation
        self._answers = AnswerView(explanation.model)
        first, second = (name or "" for name in explanation.names)
        first, second = clipped_apart(first, second * (first != second), _NAME_WIDTH)
        self.names = self._first, self._second = first or "the first", second or "the second"

    def lines(self) -> Iterator[Line]:
        yield from self.findings()
        for name, statements in self.offers().items():
            yield Toned(f"  for {name}", "strong")
            yield from (f"    {text}" for text in statements)

    def offers(self) -> dict[str, list[str]]:
        """Return, by the name of each side, the statements that would make that side the better."""
        offered = list(zip(self._why.settle, self._why.favours))
        sides = {"first": self._first, "second": self._second}
        found = {
            name: [text for text, own in offered if own == side] for side, name in sides.items()
        }
        return {name: statements for name, statements in found.items() if statements}

    def findings(self) -> Iterator[Line]:
        """Yield everything except the suggested statements themselves."""
        yield self._headline()
        yield from self._side_by_side()
        if reasons := list(self._reasons()):
            yield from ("", *reasons)
        if remarks := list(self._remarks()):
            yield from ("", *remarks)
        if self._why.relation == "incomparable" and self._why.blank:
            yield from ("", f"Fill in {listing(self._why.blank)} to see what would settle it.")
        elif self._why.relation == "incomparable":
            yield from ("", *self._suggestion_lines())

    def _headline(self) -> Line:
        why, first, second = self._why, self._first, self._second
        checked = ", checked by clingo" * bool(why.forward.verified and why.backward.verified)
        both = f"{first} and {second} are "
        parts: dict[Relationship, tuple[str, Toned, str]] = {
            "better": (f"{first} is ", Toned("better", "good"), f" than {second}"),
            "worse": (f"{first} is ", Toned("worse", "bad"), f" than {second}"),
            "equivalent": (both, Toned("equally good", "good"), ""),
            "incomparable": (both, Toned("incomparable", "unsure"), ""),
            "cycle": (both, Toned("each better than the other", "bad"), ""),
            "unknown": ("It is ", Toned("unknown", "unsure"), f" how {first} stands to {second}"),
        }
        start, verdict, end = parts[why.relation]
        if why.blank and why.relation in ("better", "worse"):
            end += ", whatever the blanks hold"
        return [_capitalized(start), verdict, f"{end}{checked}."]

    def _side_by_side(self) -> Iterator[Line]:
        why = self._why
        speaks_for: dict[str, Cell] = dict.fromkeys(why.pros, self._first)
        speaks_for |= dict.fromkeys(why.cons, self._second)
        speaks_for |= dict.fromkeys(why.unranked, Toned("neither: not ordered", "unsure"))
        speaks_for |= dict.fromkeys(why.blank, Toned("not known: a blank", "unsure"))
        differing = [name for name, value in why.first.items() if value != why.second[name]]
        for name in differing:
            speaks_for.setdefault(name, Toned("neither: equally good", "faint"))
        first, second = (value_texts(each, why.model.units) for each in (why.first, why.second))
        rows: list[list[Cell]] = [
            [name, first[name], second[name], side] for name, side in speaks_for.items()
        ]
        one, other = (value_texts(each, {}) for each in why.totals)
        rows += [[name, one[name], other[name], Toned("(a total)", "faint")] for name in one]
        if rows:
            yield from ("", TextTable(["", self._first, self._second, "speaks for"], rows))
        alike = [f"{n} = {text}" for n, text in first.items() if n not in speaks_for]
        if alike:
            yield Toned(f"Both have {listing(alike, _ALIKE_SHOWN)}.", "faint")

    def _reasons(self) -> Iterator[Line]:
        why, first, second = self._why, self._first, self._second
        ways = [(why.forward, first, second), (why.backward, second, first)]
        if why.relation == "better":
            ways = ways[:1]
        elif why.relation == "worse":
            ways = ways[1:]
        elif why.relation == "equivalent":
            yield from self._answers.covering([why.forward.better, why.forward.worse], None).proof(
                why.forward
            )
            return
        for answer, winner, loser in ways:
            view = self._answers.covering([answer.better, answer.worse], answer.proof)
            if why.blank and answer.proof:
                yield self._supposition(answer)
            if why.blank and answer.method in ("identical", "equivalent"):
                yield f"{_capitalized(winner)} is not the better: the two are equally good."
            elif isinstance(answer.proof, StepProof):
                yield f"{_capitalized(winner)} becomes {loser} by changes for the worse:"
                yield from _steps_in_words(view, answer.better, answer.proof)
            elif answer.proof:
                yield _obstacle_in_words(view, answer, (winner, loser), why.unranked)
            else:
                yield Advice(
                    f"Whether {winner} is the better is unknown. ", WHY_NO_PROOF[answer.method]
                )

    def _supposition(self, answer: Answer) -> Line:
        """Say which values an answer has in the place of the blanks."""
        why = self._why
        filled = (answer.better, answer.worse)[:: 1 if answer is why.forward else -1]
        values = (
            f"{side} has {name} = {value_text(full[name])}"
            for side, own, full in zip((self._first, self._second), (why.first, why.second), filled)
            for name in why.blank
            if own[name] is None
        )
        hardest = (
            "In a case that is hardest for the winner,"
            if answer.verdict == "entailed"
            else "It may be that"
        )
        return Toned(f"{hardest} {listing(values)}. Then:", "faint")

    def _remarks(self) -> Iterator[Line]:
        why = self._why
        for name, broken in zip((self._first, self._second), why.forbidden_by):
            if broken:
                yield Toned(
                    f"{_capitalized(name)} is ruled out by {listing(quoted(broken))}.", "unsure"
                )
        if why.forward.probability is not None and not why.blank:
            chance = f"{why.forward.probability:.1%}"
            yield f"Apart from all this, the utility gives {self._first} a chance of {chance}."

    def _suggestion_lines(self) -> Iterator[Line]:
        why = self._why
        if why.timed_out:
            remark = "Time ran out before all statements were tried. See "
            yield Toned(Advice(remark, Option("timeout"), "."), "unsure")
        if unordered := [
            n for n in why.unranked if not why.model.net.rules_of[why.model.space.index[n]]
        ]:
            indifference = indifference_to(why.model, unordered, Deadline(ADVICE_SECONDS))
            yield unordered_line(unordered, indifference)
        if not why.settle:
            yield "No statement was found that settles it and surely keeps the model consistent."
            return
        yield "Any one of these would settle it and keep the model consistent, the weakest first:"


def _capitalized(text: str) -> str:
    """Capitalise "the first" or "the second" to start a sentence. A real name stays as it is."""
    return text.capitalize()[0] + text[1:] if text.startswith(("the first", "the second")) else text


def _steps_in_words(view: AnswerView, start: Outcome, proof: StepProof) -> Iterator[Line]:
    space, point = view.space, view.space.point(start)
    steps = code_steps(space, proof)
    for number, (step, reason) in enumerate(
        zip(steps, reasons_for(view.model.net, point, steps)), 1
    ):
        changes = {
            x: " to ".join(
                value_text(space[x].values[code], space[x].unit) for code in (point[x], new)
            )
            for x, new in step
        }
        sets = " and ".join(f"{space.names[x]} from {changes[x]}" for x in reason.sets)
        freed = (
            f"{space.names[x]} ({changes[x]})" for x in sorted(changes) if x not in reason.sets
        )
        label, besides = f"  {number}. ", listing(freed)
        yield f"{label}Changing {sets} is worse{besides and ', regardless of '}{besides}."
        for statement in reason.statements:
            yield Toned(" " * len(label) + view.cited(statement, whole=True), "faint")
        point = after(point, step)


def _obstacle_in_words(
    view: AnswerView, answer: Answer, sides: tuple[str, str], unranked: Collection[str]
) -> Line:
    """Word a refutation as one sentence that names the variables which block the way.

    Of several unreachable regions, it uses the one with the fewest variables that contains the
    second outcome. That nearly always names a single variable.
    """
    assert isinstance(answer.proof, RefutationProof)
    space, (winner, loser) = view.space, sides
    proof = code_refutation(space, answer.proof)
    named = proof.variables().difference(proof.fixed)
    if isinstance(proof, Regions):
        worse = space.point(answer.worse)
        named = min((set(r) for r in proof.unreachable if meets(worse, r.items())), key=len)
    names = [space.names[x] for x in sorted(named)]
    better, worse_texts = (value_texts(each, space.units) for each in (answer.better, answer.worse))
    held = listing(f"{each} = {better[each]}" for each in answer.proof.fixed)
    if len(names) > 1:
        together = listing(f"{name} = {worse_texts[name]}" for name in names)
        obstacle = f"no changes for the worse give it all of {together}, as {loser} has"
    else:
        (name,) = names
        own, other = better[name], worse_texts[name]
        obstacle = f"nothing in the model makes up for its {name} of {own} against {other}"
        if name in unranked:
            obstacle = f"nothing says that its {name} of {own} is as good as {other}"
    context = held and f", where both have {held}"
    return f"{_capitalized(winner)} is not the better: {obstacle}{context}."
