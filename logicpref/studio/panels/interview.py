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
_KEEP_KEYS = "(event) => [...'abesu'].includes(event.key) && event.currentTarget.focus()"


class _InterviewSnapshot(NamedTuple):
    """All that is shown of an interview. It is computed in a thread, since it may take a search."""

    interview: Interview
    question: Question | None
    pick: str
    confidence: float
    is_settled: bool
    reasons: list[str]
    ending: list[Line]
    units: dict[str, str]


class InterviewPanel(Panel):
    """Shows the next question of an `Interview`, and the pick so far."""

    def __init__(self, context: PanelContext) -> None:
        super().__init__(context)
        self._shown_snapshot: _InterviewSnapshot | None = None
        self._lifetime = Deadline()  # of an interview, which outlasts the job that sets it up
        self.body.props("tabindex=0")
        # Whatever is clicked, or has the focus when a key answers, is about to be replaced.
        # The keys should still work after that.
        self.body.on("click", js_handler="(event) => event.currentTarget.focus()")
        self.body.on("keydown", js_handler=_KEEP_KEYS)
        self._is_finished = False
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
        question = self._shown_snapshot and self._shown_snapshot.question
        if question and not self._is_finished:
            reply = Reply(question.first, question.second, answer)
            self._elicitation.set_answers([*self._elicitation.current.answers, reply])

    def _undo(self) -> None:
        if self._shown_snapshot:
            self._elicitation.set_answers(self._elicitation.current.answers[:-1])

    def _add_to_model(self) -> None:
        """Move the answers into the text, where they count as the model's own comparisons.

        The text is changed first, so that the answers are on disk at every moment. Skipped
        questions stay in the interview, so that they are not asked again.
        """
        statements = (
            answer_statements(self._shown_snapshot.interview) if self._shown_snapshot else []
        )
        if statements and self.context.append("\n".join(statements)):
            answers = self._elicitation.current.answers
            self._elicitation.set_answers(each for each in answers if each.answer == "skip")

    def _set_finished(self, is_finished: bool) -> None:
        self._is_finished = is_finished
        if self._shown_snapshot:
            self._show(self._shown_snapshot)

    def _start_again(self) -> None:
        self._is_finished = False
        self._elicitation.start_again()

    def _show(self, snapshot: _InterviewSnapshot) -> None:
        """The question comes first, so that it is in view on a small screen."""
        self._shown_snapshot, interview = snapshot, snapshot.interview
        question = None if self._is_finished else snapshot.question
        with self.cleared_body():
            if question:
                anyway = ", if you want to go on" * snapshot.is_settled
                text(f"Question {interview.asked + 1}{anyway}: which is better?", "heading")
                self._add_cards(question)
            with box("toolbar centred"):
                if question:
                    button("Equal (e)", partial(self._answer, "="), once=True)
                    button("Skip (s)", partial(self._answer, "skip"), once=True)
                button("Undo (u)", self._undo, once=True).set_enabled(bool(interview.asked))
                if snapshot.question:
                    label = "Finish" if question else "Go on with the questions"
                    button(label, partial(self._set_finished, bool(question)), once=True)
            if snapshot.is_settled or not question:
                lines(snapshot.ending, "short-list")
            if interview.answered:
                self._add_pick(snapshot, with_reasons=bool(question) and not snapshot.is_settled)
            if interview.asked:
                with box("toolbar centred"):
                    keep = button(
                        "Add the answers to the model", self._add_to_model, "add", once=True
                    )
                    keep.set_enabled(any(each.answer != "skip" for each in interview.answers))
                    button("Start again", self._start_again, "restart_alt")

    def _add_cards(self, question: Question) -> None:
        first, second, differing = sides_of(question)
        with box("cards"):
            self._add_card("a", question.a, first, differing)
            self._add_card("b", question.b, second, differing)

    def _add_card(self, key: Choice, name: Name, values: Outcome, differing: list[str]) -> None:
        with clickable_box("option", partial(self._answer, key), once=True):
            with box("title", "span"):
                text(key, tag="kbd")
                text(name if isinstance(name, str) else "", tag="span")
            shown = self._shown_snapshot
            value_rows(values, differing, shown.units if shown else None)

    def _add_pick(self, snapshot: _InterviewSnapshot, *, with_reasons: bool) -> None:
        with box("pick").props("aria-live=polite"):
            text(f"Pick so far: {snapshot.pick}", "strong")
            ui.linear_progress(snapshot.confidence, show_value=False, size="6px").props("rounded")
            text(f"{percent(snapshot.confidence)} sure", "quiet")
            lines(snapshot.reasons if with_reasons else [], "reasons")

    def _show_unusable_answers(self, reason: str) -> None:
        with self.cleared_body():
            text(f"The answers so far do not fit this model: {reason}", "refusal")
            button("Start again", self._elicitation.start_again, "restart_alt")


def _snapshot(interview: Interview) -> _InterviewSnapshot:
    model = interview.model
    view = InterviewView(model, _UNWRAPPED)
    short_list = interview.short_list()
    return _InterviewSnapshot(
        interview,
        interview.question,
        view.named(interview.pick, _VALUES_NAMED),
        interview.confidence,
        interview.settled,
        list(view.reasons_for_pick(short_list)),
        list(view.ending(interview, short_list))[1:],
        model.units,
    )
