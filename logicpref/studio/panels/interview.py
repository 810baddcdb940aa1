"""The interview, as two cards."""

from functools import partial
from typing import NamedTuple

from nicegui import ui

from logicpref.asking.interview import Interview
from logicpref.asking.results import Choice, Name, Question, Reply
from logicpref.editing.worker import Job
from logicpref.errors import InputError
from logicpref.formats.interviews import answer_statements
from logicpref.model.model import Model
from logicpref.model.space import Outcome
from logicpref.solvers.deadline import Deadline
from logicpref.studio.panels.panel import Desk, Panel
from logicpref.studio.widgets import box, button, choice, lines, text, value_rows
from logicpref.views.interviews import InterviewView, percent, sides_of
from logicpref.views.text import Line

_UNWRAPPED = 10_000  # the browser breaks the lines
_VALUES_NAMED = 16
_KEYS: dict[str, Choice] = {"a": "a", "b": "b", "e": "=", "s": "skip"}


class _Standing(NamedTuple):
    """All that is shown of an interview. Working it out may take a search."""

    interview: Interview
    question: Question | None
    pick: str
    confidence: float
    ending: list[Line]


class InterviewPanel(Panel):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self._now: _Standing | None = None
        self._lifetime = Deadline()  # of an interview, which outlasts the job that sets it up
        self.body.props("tabindex=0")
        # Whatever is clicked is about to be replaced, and the keys should still work.
        self.body.on("click", js_handler="(event) => event.currentTarget.focus()")

    def press(self, key: str) -> None:
        if key in _KEYS:
            self._answer(_KEYS[key])
        elif key == "u":
            self._undo()

    def drop_work(self) -> None:
        super().drop_work()
        self._now = None
        self._lifetime.cancel()
        self._lifetime = Deadline()

    def stop(self) -> None:
        self._lifetime.cancel()

    def work(self, job: Job, model: Model) -> None:
        desk, lifetime = self.desk, self._lifetime
        interview = Interview(
            model,
            desk.items(model),
            given=desk.given(),
            timeout=desk.timeout,
            total_timeout=lifetime,
        )
        try:
            interview = interview.with_answers(desk.project.answers)
        except InputError as error:
            job.report(self._show_misfit, str(error))
            return
        job.report(self._show, _standing(model, interview))

    def _go_on(self, answers: list[Reply]) -> None:
        """Until the next question is there, keys and clicks do nothing."""
        now, model, self._now = self._now, self.model, None
        if now is None or model is None:
            return
        self.desk.project.answers = answers

        def work(job: Job) -> None:
            job.report(self._show, _standing(model, now.interview.with_answers(answers)))

        if self._lifetime.passed:
            self.renew()
        else:
            self.start(work)

    def _answer(self, answer: Choice) -> None:
        if self._now and (question := self._now.question):
            self._go_on(
                [*self.desk.project.answers, Reply(question.first, question.second, answer)]
            )

    def _undo(self) -> None:
        self._go_on(self.desk.project.answers[:-1])

    def _start_again(self) -> None:
        self.desk.project.answers = []
        self.renew()

    def _add_to_model(self) -> None:
        """From then on they count as the model's own comparisons."""
        if self._now and (statements := answer_statements(self._now.interview)):
            self.desk.project.answers, self._now = [], None
            self.desk.append("\n".join(statements))

    def _show(self, now: _Standing) -> None:
        self._now, asked = now, now.interview.asked
        with self.anew():
            lines(now.ending, "short-list")
            if now.question:
                anyway = ", if you want to go on" * bool(now.ending)
                text(f"Question {asked + 1}{anyway}: which is better?", "heading")
                self._add_cards(now.question)
            with box("toolbar centred"):
                if now.question:
                    button("Equal (e)", partial(self._answer, "="))
                    button("Skip (s)", partial(self._answer, "skip"))
                button("Undo (u)", self._undo).set_enabled(bool(asked))
            if asked:
                self._add_pick(now)

    def _add_cards(self, question: Question) -> None:
        first, second, differing = sides_of(question)
        with box("cards"):
            self._add_card("a", question.a, first, differing)
            self._add_card("b", question.b, second, differing)

    def _add_card(self, key: Choice, name: Name, values: Outcome, differing: list[str]) -> None:
        with choice("option", partial(self._answer, key)):
            with box("title", "span"):
                text(key, tag="kbd")
                text(name if isinstance(name, str) else "", tag="span")
            value_rows(values, differing)

    def _add_pick(self, now: _Standing) -> None:
        with box("pick").props("aria-live=polite"):
            text(f"Pick so far: {now.pick}", "strong")
            ui.linear_progress(now.confidence, show_value=False, size="6px").props("rounded")
            text(f"{percent(now.confidence)} sure", "quiet")
        with box("toolbar centred"):
            button("Add the answers to the model", self._add_to_model, "add")
            button("Start again", self._start_again, "restart_alt")

    def _show_misfit(self, reason: str) -> None:
        with self.anew():
            text(f"The answers so far do not fit this model: {reason}", "refusal")
            button("Start again", self._start_again, "restart_alt")


def _standing(model: Model, interview: Interview) -> _Standing:
    view = InterviewView(model, _UNWRAPPED)
    is_over = interview.question is None or interview.settled
    ending = list(view.ending(interview, interview.short_list())) if is_over else []
    pick = view.named(interview.pick, _VALUES_NAMED)
    return _Standing(interview, interview.question, pick, interview.confidence, ending[1:])
