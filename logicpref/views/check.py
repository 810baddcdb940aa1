"""Words the report of `check`: lint warnings, a summary of the model, and its consistency."""

from collections.abc import Iterator
from math import log10

from logicpref.base import limits
from logicpref.base.phrases import count, listing
from logicpref.base.problems import FOR_SEVERAL_PEOPLE, lines_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space
from logicpref.reasoning.lint.check import Report
from logicpref.views.answers import AnswerView
from logicpref.views.text import Line, Toned

_WARNINGS_SHOWN = 30
_VALUES_SHOWN = 12  # a line or two


def report_lines(report: Report) -> Iterator[Line]:
    """Yield the warnings, the summary and the consistency verdict, in that order."""
    model, net = report.model, report.model.net
    # An inconsistency is shown in full at the end.
    warnings = [warning for warning in report.warnings if warning.code != "inconsistent"]
    for warning in warnings[:_WARNINGS_SHOWN]:
        yield [Toned("warning: ", "unsure"), str(warning)]
    if len(warnings) > _WARNINGS_SHOWN:
        yield f"... and {len(warnings) - _WARNINGS_SHOWN:,} more; --json lists them all."
    yield f"{model.summary()}; {_outcomes(model.space)}."
    if report.dead_values and not any(warning.code == "infeasible" for warning in warnings):
        dead = [f"{quote(x)} = {quote(v)}" for x, own in report.dead_values.items() for v in own]
        more = "; --json lists them all" * (len(dead) > _VALUES_SHOWN)
        yield f"No feasible outcome has {listing(dead, _VALUES_SHOWN)}{more}."
    if net.rules:
        most = max(map(len, net.parents.values()))
        edges = sum(map(len, net.parents.values()))
        yield f"The parent graph has {count(edges, 'edge')}, at most {most} into a variable."
    for component in net.cyclic_components:
        names = listing(net.space.names[x] for x in sorted(component))
        yield f"These depend on each other: {names}."
    if report.warnings:
        counting = ", counting the inconsistency" if len(report.warnings) > len(warnings) else ""
        yield f"{count(len(report.warnings), 'warning')}{counting}."
    else:
        yield Toned("No warnings.", "good")
    if net.statements:
        yield from AnswerView(model).consistency(report.consistency)
    if report.blamed:
        lines = lines_of(report.blamed, model.places())
        yield f"Narrow or remove one of the statements on {lines}."
        if len({place.file for place in report.blamed}) > 1:
            yield FOR_SEVERAL_PEOPLE


def _outcomes(space: Space) -> str:
    size = space.size
    if space.numeric_domains:
        return "infinitely many outcomes"
    if size < limits.LARGEST_SPELLED_OUT:
        return count(size, "outcome")
    return f"about 10^{log10(size):.0f} outcomes"
