"""Makes the `Report` on the best configurations of a product, which has no catalogue."""

from dataclasses import replace

from logicpref.base.phrases import count
from logicpref.model.model import Model
from logicpref.model.transform.given import Given
from logicpref.optimize.best import Front
from logicpref.ranking.rank import ranked_rows
from logicpref.solvers.deadline import Allowance
from logicpref.views.report.content import Report, Section
from logicpref.views.report.ranking import ranking_report


def front_report(model: Model, given: Given, front: Front, allowance: Allowance) -> Report:
    """Return the report on a front's outcomes, which are numbered as they were found."""
    items = {f"Option {number}": each.outcome for number, each in enumerate(front.optima, 1)}
    report = ranking_report(ranked_rows(model, items, given, len(items), allowance))
    listed = len(report.entries)
    summary = ["Nothing that meets the requirements is clearly better than an option below."]
    if listed < len(items) or not front.complete:
        summary.append("There may be more such options.")
    if listed > 1:
        summary.append("Words such as “the highest” compare them only with each other.")
    title = f"A short list: {count(listed, 'option')}"
    return replace(report, title=title, summary=summary, left_out=Section("", "", ()))
