"""The interview, as two cards.

The answers belong to the project's `Elicitation`. A key or a button only changes them there, and
the panel of every tab then works out the next question. Until it is shown, that panel takes no
keys or clicks, so none can act on answers that are out of date.
"""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from nicegui import ui

from logicpref.base.errors import InputError
from logicpref.editing.worker import Job
from logicpref.elicitation.interview import Interview
from logicpref.elicitation.results import Choice, Name, Question, Reply
from logicpref.formats.interviews import answer_statements
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.solvers.deadline import Deadline
from logicpref.studio.panels.panel import Panel, PanelContext
from logicpref.studio.widgets import (
    SetAsideList,
    box,
    button,
    clickable_box,
    lines,
    text,
    value_rows,
)
from logicpref.views.interviews import InterviewView, percent, sides_of
from logicpref.views.text import Line

_UNWRAPPED = 10_000  # the browser breaks the lines
_VALUES_NAMED = 16
_KEYS: dict[str, Choice] = {"a": "a", "b": "b", "e": "=", "s": "skip"}


class _InterviewSnapshot(NamedTuple):
    """All that is shown of an interview. It is computed in a thread, since it may take a search."""

    interview: Interview
    question: Question | None
    pick: str
    confidence: float
    ending: list[Line]
    units: dict[str, str]


class InterviewPanel(Panel):
    """Shows the next question of an `Interview`, and the pick so far."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._shown_snapshot: _InterviewSnapshot | None = None
        self._lifetime = Deadline()  # of an interview, which outlasts the job that sets it up
        self.body.props("tabindex=0")
        # Whatever is clicked is about to be replaced, and the keys should still work.
        self.body.on("click", js_handler="(event) => event.currentTarget.focus()")
        self._elicitation = shared = context.project.elicitation
        self._set_aside = SetAsideList(shared.restore, shared.delete)
        self._set_aside.root.move(self._root, target_index=0)
        self._show_set_aside()
        shared.answers_changed.subscribe(self._follow_answers)
        shared.status_changed.subscribe(self._show_set_aside)

    def _show_set_aside(self) -> None:
        self._set_aside.show(self._elicitation.set_aside)

    def press(self, key: str) -> None:
        if key in _KEYS:
            self._answer(_KEYS[key])
        elif key == "u":
            self._undo()

    def drop_work(self) -> None:
        super().drop_work()
        self._shown_snapshot = None
        self._lifetime.cancel()
        self._lifetime = Deadline()

    def stop(self) -> None:
        self._lifetime.cancel()

    def work(self, job: Job, model: Model) -> None:
        context, lifetime = self.context, self._lifetime
        interview = Interview(
            model,
            context.items(model),
            given=context.given(),
            timeout=context.timeout,
            total_timeout=lifetime,
        )
        self._report_snapshot(job, interview, self._elicitation.current.answers)

    def _follow_answers(self) -> None:
        """Go on from the interview that is shown, if possible, since setting one up takes long."""
        snapshot, model, self._shown_snapshot = self._shown_snapshot, self.model, None
        if snapshot is None or model is None or self._lifetime.passed or not self._root.visible:
            self.refresh()
            return
        answers = self._elicitation.current.answers

        def work(job: Job) -> None:
            self._report_snapshot(job, snapshot.interview, answers)

        self.start(work)

    def _report_snapshot(self, job: Job, interview: Interview, answers: Sequence[Reply]) -> None:
        try:
            interview = interview.with_answers(answers)
        except InputError as error:
            job.report(self._show_unusable_answers, str(error))
        else:
            job.report(self._show, _snapshot(interview))

    def _answer(self, answer: Choice) -> None:
        if self._shown_snapshot and (question := self._shown_snapshot.question):
            reply = Reply(question.first, question.second, answer)
            self._elicitation.set_answers([*self._elicitation.current.answers, reply])

    def _undo(self) -> None:
        if self._shown_snapshot:
            self._elicitation.set_answers(self._elicitation.current.answers[:-1])

    def _add_to_model(self) -> None:
        """Move the answers into the text, where they count as the model's own comparisons.

        The text is changed first, so that the answers are on disk at every moment.
        """
        statements = (
            answer_statements(self._shown_snapshot.interview) if self._shown_snapshot else []
        )
        if statements and self.context.append("\n".join(statements)):
            self._elicitation.set_answers([])

    def _show(self, snapshot: _InterviewSnapshot) -> None:
        self._shown_snapshot, asked = snapshot, snapshot.interview.asked
        with self.cleared_body():
            lines(snapshot.ending, "short-list")
            if snapshot.question:
                anyway = ", if you want to go on" * bool(snapshot.ending)
                text(f"Question {asked + 1}{anyway}: which is better?", "heading")
                self._add_cards(snapshot.question)
            with box("toolbar centred"):
                if snapshot.question:
                    button("Equal (e)", partial(self._answer, "="))
                    button("Skip (s)", partial(self._answer, "skip"))
                button("Undo (u)", self._undo).set_enabled(bool(asked))
            if asked:
                self._add_pick(snapshot)

    def _add_cards(self, question: Question) -> None:
        first, second, differing = sides_of(question)
        with box("cards"):
            self._add_card("a", question.a, first, differing)
            self._add_card("b", question.b, second, differing)

    def _add_card(self, key: Choice, name: Name, values: Outcome, differing: list[str]) -> None:
        with clickable_box("option", partial(self._answer, key)):
            with box("title", "span"):
                text(key, tag="kbd")
                text(name if isinstance(name, str) else "", tag="span")
            shown = self._shown_snapshot
            value_rows(values, differing, shown.units if shown else None)

    def _add_pick(self, snapshot: _InterviewSnapshot) -> None:
        with box("pick").props("aria-live=polite"):
            text(f"Pick so far: {snapshot.pick}", "strong")
            ui.linear_progress(snapshot.confidence, show_value=False, size="6px").props("rounded")
            text(f"{percent(snapshot.confidence)} sure", "quiet")
        with box("toolbar centred"):
            button("Add the answers to the model", self._add_to_model, "add")
            button("Start again", self._elicitation.start_again, "restart_alt")

    def _show_unusable_answers(self, reason: str) -> None:
        with self.cleared_body():
            text(f"The answers so far do not fit this model: {reason}", "refusal")
            button("Start again", self._elicitation.start_again, "restart_alt")


def _snapshot(interview: Interview) -> _InterviewSnapshot:
    model = interview.model
    view = InterviewView(model, _UNWRAPPED)
    is_over = interview.question is None or interview.settled
    ending = list(view.ending(interview, interview.short_list())) if is_over else []
    pick = view.named(interview.pick, _VALUES_NAMED)
    return _InterviewSnapshot(
        interview, interview.question, pick, interview.confidence, ending[1:], model.units
    )
