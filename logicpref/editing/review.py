"""All that is found out about a draft as it is typed: errors, verdicts and warnings."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from logicpref.base.problems import Code, Problem
from logicpref.editing.draft import Draft
from logicpref.editing.reading import ItemsFor, Reading, read_draft
from logicpref.editing.worker import Job, Worker
from logicpref.model.model import Model, Query
from logicpref.reasoning.lint.check import Report, check
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Deadline

TYPING_PAUSE = 0.15
"""Seconds without a key, after which a review starts. A steady typist needs less for the next."""

_GLANCE_SECONDS = 0.3  # enough for nearly any query, so that a hard one holds up no others
_REPORT_SECONDS = 0.2  # between two reports on a long list of queries
_OF_WHAT_IS_MISSING: tuple[Code, ...] = (
    "unordered-variable",
    "missing-rule",
    "idle-parent",
    "idle-priority",
)


@dataclass(frozen=True)
class Review:
    """What is known so far. `answers` go by the numbers of the model's queries."""

    reading: Reading
    answers: Mapping[int, Answer] = field(default_factory=dict)
    report: Report | None = None

    @property
    def queries(self) -> tuple[Query, ...]:
        return self.reading.model.queries if self.reading.model else ()

    @property
    def errors(self) -> list[Problem]:
        return list(self.reading.errors)

    @property
    def warnings(self) -> list[Problem]:
        """While a statement is left out, nothing is said that it might mend."""
        found = list(self.report.warnings) if self.report else []
        if self.reading.is_partial:
            return [each for each in found if each.code not in _OF_WHAT_IS_MISSING]
        failed = (self.queries[at].unmet_by(each.verdict) for at, each in self.answers.items())
        return [*found, *filter(None, failed)]

    def verdict(self, number: int) -> str:
        """In words that can stand beside the query."""
        answer = self.answers.get(number)
        if answer is None:
            return "solving..."
        without = ", without the lines that have errors" * self.reading.is_partial
        return answer.verdict.replace("_", " ") + without


def start_review(
    worker: Worker,
    draft: Draft,
    timeout: float,
    receive: Callable[[Review], object],
    items_for: ItemsFor | None = None,
) -> None:
    """In the place of any earlier one, as soon as the typing pauses."""

    def work(job: Job) -> None:
        for review in reviews(draft, job.deadline, timeout, items_for):
            if job.is_stale:
                return
            job.report(receive, review)

    worker.start(work, TYPING_PAUSE)


def reviews(
    draft: Draft, deadline: Deadline, timeout: float, items_for: ItemsFor | None = None
) -> Iterator[Review]:
    """Fuller and fuller ones. `timeout` is for each search, and the deadline ends them all."""
    review = Review(read_draft(draft, deadline, items_for))
    yield review
    if (model := review.reading.model) is None:
        return
    for seconds in dict.fromkeys([min(_GLANCE_SECONDS, timeout), timeout]):
        is_last = seconds == timeout
        for answers in _answers(model, dict(review.answers), deadline, seconds, is_last):
            yield (review := replace(review, answers=answers))
        if review.report is None:
            report = check(model, timeout=deadline.within(seconds))
            if is_last or not _was_cut_short(report):
                yield (review := replace(review, report=report))


def _answers(
    model: Model, answers: dict[int, Answer], deadline: Deadline, seconds: float, is_last: bool
) -> Iterator[dict[int, Answer]]:
    """Before the last round, a query that runs out of time stays open."""
    open_queries = [number for number in range(len(model.queries)) if number not in answers]
    next_report = Deadline(_REPORT_SECONDS)
    for number in open_queries:
        query = model.queries[number]
        answer = entails(model, query.better, query.worse, timeout=deadline.within(seconds))
        if is_last or answer.method != "timeout":
            answers[number] = answer
        if next_report.passed or number == open_queries[-1]:
            next_report = Deadline(_REPORT_SECONDS)
            yield dict(answers)


def _was_cut_short(report: Report) -> bool:
    is_unchecked = any(each.code == "unchecked" for each in report.warnings)
    return is_unchecked or report.consistency.gave_up == "timeout"
