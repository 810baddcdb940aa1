"""Shows a proof on the page: a flipping sequence or a cycle step by step, a refutation in words."""

from collections.abc import Callable, Collection, Sequence
from functools import partial, reduce
from typing import NamedTuple

from logicpref.base.problems import Place
from logicpref.model.cpnet.move import after
from logicpref.model.domain.space import Outcome, Point
from logicpref.model.model import Model
from logicpref.reasoning.consistency.consistency import Consistency
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import RefutationProof, StepProof, code_refutation, code_steps
from logicpref.studio.widgets import box, button, chip, lines, text
from logicpref.views.answers import AnswerView
from logicpref.views.text import named_value_text

_VALUES_SHOWN = 24


class Spot(NamedTuple):
    """The `step` of a proof that is in view, and the variables and statements that it is about."""

    step: int = 0
    variables: Collection[int] = ()
    places: Sequence[Place] = ()


Highlighter = Callable[[Spot], None]


def show_proof(
    model: Model, result: Answer | Consistency, step: int, highlight: Highlighter
) -> None:
    """Add a proof to the current container, at this `step` if it has steps.

    `highlight` is told what is in view, now and whenever the user goes to another step.
    """
    if isinstance(result, Consistency):
        assert result.start and result.proof
        view = AnswerView(model).covering([result.start], result.proof)
        _Stepper(view, result.start, result.proof, highlight, "That is where it began.").go(step)
        return
    view = AnswerView(model).covering([result.better, result.worse], result.proof)
    if isinstance(result.proof, StepProof):
        _Stepper(
            view, result.better, result.proof, highlight, "That is as good as the second outcome."
        ).go(step)
        return
    lines(view.proof(result))
    if isinstance(result.proof, RefutationProof):
        refutation = code_refutation(view.space, result.proof)
        blocked = refutation.variables().difference(refutation.fixed)
        places = [rule.place for x in blocked for rule in model.net.rules_of[x] if rule.place]
        highlight(Spot(0, blocked, places))


class _Stepper:
    """Shows one step of a flipping sequence at a time, with buttons to go back and on."""

    def __init__(
        self,
        view: AnswerView,
        start: Outcome,
        proof: StepProof,
        highlight: Highlighter,
        ending: str,
    ) -> None:
        self._view, self._highlight, self._ending = view, highlight, ending
        self._start, self._steps = view.space.point(start), code_steps(view.space, proof)
        self._taken = 0
        with box("stepper") as root:
            with box("toolbar"):
                button("Back", partial(self.go, -1), "chevron_left")
                self._counter = text("", "counter")
                button("Next", partial(self.go, 1)).props("icon-right=chevron_right")
            self._step = box("step").props("aria-live=polite")
        root.on("keydown.left", partial(self.go, -1), args=[])
        root.on("keydown.right", partial(self.go, 1), args=[])

    def go(self, by: int) -> None:
        self._taken = min(max(self._taken + by, 0), len(self._steps))
        self._counter.text = f"Step {self._taken:,} of {len(self._steps):,}"
        with self._step.clear():
            if self._taken:
                self._show_step()
            else:
                self._show_outcome(self._start, [])
                text("Start here. Each step changes the outcome for the worse.", "quiet")
                self._highlight(Spot())

    def _show_step(self) -> None:
        *earlier, step = self._steps[: self._taken]
        before = reduce(after, earlier, self._start)
        (worded,) = self._view.steps(before, [step])
        changed = [x for x, _ in step]
        self._show_outcome(after(before, step), changed)
        text(worded.sets + (worded.freed and f", regardless of {worded.freed}"), "code")
        for statement in worded.statements:
            text(f"by {statement}", "quiet")
        if self._taken == len(self._steps):
            text(self._ending, "good")
        self._highlight(Spot(self._taken, changed, worded.places))

    def _show_outcome(self, point: Point, changed: list[int]) -> None:
        """Show an outcome's values. With many variables, show only those that have just changed."""
        space = self._view.space
        with box("chips"):
            for x in range(len(space)) if len(space) <= _VALUES_SHOWN else changed[:_VALUES_SHOWN]:
                name, value = space.names[x], space[x].values[point[x]]
                chip(name, named_value_text(name, value, space.units), "changed" * (x in changed))
