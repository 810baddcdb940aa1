"""The background review of a draft, and the worker that runs it."""

import asyncio
import threading
from functools import partial

import pytest

import logicpref as lp
from logicpref.catalogue.files import catalogue_in
from logicpref.editing.draft import Draft
from logicpref.editing.reading import fix_for
from logicpref.editing.review import reviews
from logicpref.editing.worker import Worker
from tests.conftest import endless

RULES = "var a: x, y\nvar b: p, q\nprefer a: x > y\n"


def last_review(text, timeout=10):
    *_, last = reviews(Draft({"f": text}), lp.Deadline(), timeout)
    return last


def test_verdicts_warnings_and_failed_expectations():
    review = last_review(RULES + "query (x, p) > (y, p)\nquery (x, p) > (x, q) expect entailed")
    assert review.verdict(0) == "entailed"
    assert review.verdict(1) == "not entailed, against the expectation"
    found = [(each.code, each.place.line) for each in review.warnings]
    assert found == [("unordered-variable", 2), ("failed-expectation", 5)]


def test_a_verdict_says_when_it_leaves_out_a_broken_rule():
    review = last_review(RULES + "prefer b: p >\nquery (x, p) > (x, q) expect entailed")
    assert review.verdict(0) == "not entailed, without the lines that have errors"
    assert review.warnings == []


def test_a_hard_query_holds_up_no_other_and_is_never_reported_as_not_entailed():
    text = lp.dumps(endless()) + "query first > first with (hole0 = shut)"
    deadline, seen = lp.Deadline(), []
    for review in reviews(Draft({"f": text}), deadline, 600):
        seen.append((review.verdict(0), review.verdict(1)))
        if 1 in review.answers:
            deadline.cancel()
    assert ("solving...", "entailed") in seen
    assert seen[-1] == ("unknown", "entailed")


def test_a_stale_job_is_cancelled_and_its_results_are_discarded():
    heard, has_begun = [], threading.Event()

    def slow(job):
        has_begun.set()
        while not job.deadline.passed:
            job.report(lambda: None)
        job.report(heard.append, "stale")

    async def run():
        is_done = asyncio.Event()
        worker = Worker(lambda is_busy: is_busy or is_done.set())
        worker.start(slow)
        await asyncio.to_thread(has_begun.wait)
        worker.start(lambda job: heard.append("never begun"), delay=0.05)
        worker.start(lambda job: job.report(heard.append, "newest"), delay=0.1)
        await is_done.wait()

    asyncio.run(run())
    assert heard == ["newest"]


def errors_in(text):
    return [(each.place.line, each.message) for each in last_review(text).errors]


def test_a_misspelt_declaration_is_blamed_and_not_its_uses():
    uses = "var b: p, q\nprefer wine: red > white if b = p\nprefer wine: white > red if b = q"
    for declaration, meant in [("wine: red, whte", "white"), ("wnie: red, white", "wine")]:
        (error,) = last_review(f"var {declaration}\n{uses}").errors
        assert (error.place.line, fix_for(error).text) == (1, meant)
        assert "lines 3, 4" in error.message
    also_used = f"var wine: red, whte\n{uses}\nforbid wine = whte"
    assert [line for line, _ in errors_in(also_used)] == [3, 4]


def test_a_rule_without_its_variable_is_told_from_a_priority():
    declared = "var drink: tea, coffee\nvar cake: yes, no\n"
    ((_, message),) = errors_in(declared + "prefer tea > coffee")
    assert message == "name the variable before its values: 'prefer drink: tea > coffee'."
    ((_, message),) = errors_in(declared + "prefer drink > cake")
    assert "priority a > b" in message


@pytest.mark.parametrize("has_items", [True, False])
@pytest.mark.parametrize("more", ["priority screen > price", "priority battery > weight"])
def test_a_cycle_has_plausible_numbers_and_is_still_a_cycle(examples, has_items, more):
    draft = Draft({"f": (examples / "laptops.cpn").read_text() + more})
    items_for = partial(
        catalogue_in, examples / "laptops.csv", given=None, decimal=None, sheet=None
    )
    *_, last = reviews(draft, lp.Deadline(), 60, items_for if has_items else None)
    cycle = last.report.consistency
    assert lp.verify(last.reading.model, cycle.to_json()).verified
    for outcome in [cycle.start, *cycle.proof.moves]:
        assert 10 < outcome.get("screen", 14) < 18
        assert 300 < outcome.get("price", 999) < 3000
