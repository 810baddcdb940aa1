"""Reviews a draft in the background: finds its errors, its queries' verdicts and its warnings.

Results are reported as they come, the errors first. The queries and the lint checks then get two
rounds. The first has a short time limit, so that one hard query does not hold up the easy ones. The
second gives the full timeout to whatever is still open.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from logicpref.base.problems import Code, Problem
from logicpref.editing.draft import Draft
from logicpref.editing.plausible import with_plausible_numbers
from logicpref.editing.reading import ItemsFor, Reading, read_draft
from logicpref.editing.worker import Job, Worker
from logicpref.model.model import Model, Query
from logicpref.reasoning.lint.check import Report, check
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Deadline

TYPING_PAUSE = 0.15
"""Seconds without a key before a review starts. A steady typist's keys come faster than this."""

_FIRST_ROUND_SECONDS = 0.3  # enough for nearly any query, so that a hard one holds up no others
_REPORT_SECONDS = 0.2  # between two reports on a long list of queries
_WARNINGS_ON_OMISSIONS: tuple[Code, ...] = (
    "unordered-variable",
    "missing-rule",
    "idle-parent",
    "idle-priority",
)


@dataclass(frozen=True)
class Review:
    """What is known about a draft so far.

    Attributes:
        reading: The errors, and the model of the statements without errors.
        answers: The answers found so far, by the position of each query in the model.
        report: The result of `check`, once it has finished.
    """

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
        """The lint warnings, and the queries whose `expect` failed.

        While statements are left out, warnings that those statements might resolve are hidden.
        """
        found = list(self.report.warnings) if self.report else []
        if self.reading.is_partial:
            return [each for each in found if each.code not in _WARNINGS_ON_OMISSIONS]
        failed = (self.queries[at].unmet_by(each.verdict) for at, each in self.answers.items())
        return [*found, *filter(None, failed)]

    def verdict(self, number: int) -> str:
        """Return the text to show beside the query at this position."""
        answer = self.answers.get(number)
        if answer is None:
            return "solving..."
        without = ", without the lines that have errors" * self.reading.is_partial
        surprise = ", against the expectation" * self.is_unexpected(number)
        return answer.verdict.replace("_", " ") + without + surprise

    def is_unexpected(self, number: int) -> bool:
        """Return whether the whole model gives this query the opposite of its `expect`."""
        answer = self.answers.get(number)
        if answer is None or self.reading.is_partial:
            return False
        return self.queries[number].unmet_by(answer.verdict) is not None


def start_review(
    worker: Worker,
    draft: Draft,
    timeout: float,
    receive: Callable[[Review], object],
    items_for: ItemsFor | None = None,
) -> None:
    """Cancel the worker's earlier review, and start a new one once the typing pauses.

    `receive` is called in the event loop with each partial result.
    """

    def work(job: Job) -> None:
        for review in reviews(draft, job.deadline, timeout, items_for):
            if job.is_stale:
                return
            job.report(receive, review)

    worker.start(work, TYPING_PAUSE)


def reviews(
    draft: Draft, deadline: Deadline, timeout: float, items_for: ItemsFor | None = None
) -> Iterator[Review]:
    """Yield ever more complete reviews.

    `timeout` limits each search, and `deadline` all of them.
    """
    review = Review(read_draft(draft, deadline, items_for))
    yield review
    if (model := review.reading.model) is None:
        return
    for seconds in dict.fromkeys([min(_FIRST_ROUND_SECONDS, timeout), timeout]):
        is_last = seconds == timeout
        for answers in _answers(model, dict(review.answers), deadline, seconds, is_last):
            yield (review := replace(review, answers=answers))
        if review.report is None:
            report = check(model, timeout=deadline.within(seconds))
            if is_last or not _was_cut_short(report):
                yield (review := replace(review, report=_plausible(report, items_for)))


def _plausible(report: Report, items_for: ItemsFor | None) -> Report:
    """Return the report with plausible numbers in its cycle, if it has one."""
    model = report.model
    if report.consistent is not False or not model.space.numeric_domains:
        return report
    items = items_for(model) if items_for else None
    return replace(report, consistency=with_plausible_numbers(model, report.consistency, items))


def _answers(
    model: Model, answers: dict[int, Answer], deadline: Deadline, seconds: float, is_last: bool
) -> Iterator[dict[int, Answer]]:
    """Try each open query for `seconds`, and now and then yield all the answers so far.

    Except in the last round, a query that runs out of time stays open.
    """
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
