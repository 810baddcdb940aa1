"""Builds the HTML that a Jupyter notebook shows for a model or a result.

The `_repr_html_` methods of those classes import this module when they are called. Those imports
come from lower layers, so pyproject.toml lists them as exceptions.
"""

from collections.abc import Mapping
from html import escape

from logicpref.explain.why import Explanation
from logicpref.learning.learned import Learned
from logicpref.model.domain.numbers import Value
from logicpref.model.model import Model
from logicpref.optimize.best import Front
from logicpref.ranking.rank import Ranking
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import (
    CountProof,
    RefutationProof,
    RegionProof,
    StepProof,
    changes_in,
)
from logicpref.tables.results import table_of
from logicpref.views.best import front_line
from logicpref.views.drawing.nets import draw_net
from logicpref.views.explanations import ExplanationView
from logicpref.views.html import lines_html, table_html
from logicpref.views.learning import worth_lines
from logicpref.views.rankings import ranking_lines, set_aside_lines
from logicpref.views.text import Toned, value_text

_DRAWN_VARIABLES = 60
_ROWS_SHOWN = 60  # as pandas does
_COLUMNS_SHOWN = 20


def model_html(model: Model) -> str:
    drawn = model.net.statements and len(model.space) <= _DRAWN_VARIABLES
    return f"<p>{escape(model.summary())}</p>" + (draw_net(model)._repr_html_() if drawn else "")


def answer_html(answer: Answer) -> str:
    verdict = answer.verdict.replace("_", " ") + ", checked by clingo" * bool(answer.verified)
    rows = [(name, value, answer.worse[name]) for name, value in answer.better.items()]
    html = f"<p><b>{verdict}</b></p>"
    if answer.probability is not None:
        html += f"<p>By the utility, the first is chosen {answer.probability:.1%} of the time.</p>"
    html += table_html(("differs", "better", "worse"), (row for row in rows if row[1] != row[2]))
    if isinstance(answer.proof, StepProof):
        steps = enumerate(changes_in(answer.proof), 1)
        changes = ((str(at), *change) for at, step in steps for change in step.items())
        html += table_html(("step", "variable", "to"), changes)
    elif answer.proof:
        held = [("must stay", f"{name} = {answer.better[name]}") for name in answer.proof.fixed]
        html += table_html(("proof", ""), held + _refutation(answer.proof))
    return html


def _refutation(proof: RefutationProof) -> list[tuple[str, str]]:
    if isinstance(proof, RegionProof):
        return [("unreachable", _region(region)) for region in proof.unreachable]
    if isinstance(proof, CountProof):
        return [("most changes", f"{name}: {bound}") for name, bound in proof.counts]
    return [("walked", name) for name in proof.walked]


def front_html(front: Front) -> str:
    """Return a row for each outcome, or with many variables, a column for each outcome."""
    table = table_of(front)
    numbers = [str(number) for number in range(1, len(front.optima) + 1)]
    if len(table) > _COLUMNS_SHOWN:
        html = table_html(["", *numbers], ([name, *cells] for name, cells in table.items()))
    else:
        html = table_html(["", *table], zip(numbers, *table.values())) if numbers else ""
    return html + lines_html([front_line(front)])


def ranking_html(ranking: Ranking) -> str:
    top = min(_ROWS_SHOWN, ranking.rows.top or _ROWS_SHOWN)
    return lines_html([*ranking_lines(ranking.rows, top), *set_aside_lines(ranking.set_aside)])


def explanation_html(explanation: Explanation) -> str:
    return lines_html(ExplanationView(explanation).lines())


def learned_html(learned: Learned) -> str:
    table = table_of(learned)
    rows = list(zip(*table.values()))
    html = lines_html([["Method: ", Toned(learned.method, "strong"), f". {learned.why}"]])
    fit = {
        name: getattr(learned, name)
        for name in ("comparisons", "entailed", "contradicted", "undecided")
    }
    if learned.accuracy is not None:
        fit["predicted by the utility"] = f"{learned.accuracy:.1%}"
    html += table_html(fit, [fit.values()])
    if learned.worths:
        return html + lines_html(worth_lines(learned))
    html += table_html(table, rows[:_ROWS_SHOWN])
    return html + lines_html(
        [f"... and {len(rows) - _ROWS_SHOWN:,} more."] * (len(rows) > _ROWS_SHOWN)
    )


def _region(region: Mapping[str, tuple[Value, ...]]) -> str:
    listed = {name: " or ".join(map(value_text, values)) for name, values in region.items()}
    return ", ".join(f"{name} = {values}" for name, values in listed.items())
