"""How models and answers show in a notebook."""

from collections.abc import Iterable, Mapping
from html import escape

from logicpref.model.model import Model
from logicpref.reasoning.answers import Answer
from logicpref.reasoning.proofs import RegionProof, StepProof, changes_in
from logicpref.views.drawing import draw_net

_DRAWN_VARIABLES = 60


def model_html(model: Model) -> str:
    drawn = model.net.statements and len(model.space) <= _DRAWN_VARIABLES
    return f"<p>{escape(model.summary())}</p>" + (draw_net(model)._repr_html_() if drawn else "")


def answer_html(answer: Answer) -> str:
    verdict = answer.verdict.replace("_", " ") + ", checked by clingo" * bool(answer.verified)
    rows = [(name, value, answer.worse[name]) for name, value in answer.better.items()]
    html = f"<p><b>{verdict}</b></p>"
    if answer.probability is not None:
        html += f"<p>By the utility, the first is chosen {answer.probability:.1%} of the time.</p>"
    html += _table(("differs", "better", "worse"), (row for row in rows if row[1] != row[2]))
    if isinstance(answer.proof, StepProof):
        steps = enumerate(changes_in(answer.proof), 1)
        changes = ((str(at), *change) for at, step in steps for change in step.items())
        html += _table(("step", "variable", "to"), changes)
    elif isinstance(answer.proof, RegionProof):
        held = [("must stay", f"{name} = {answer.better[name]}") for name in answer.proof.fixed]
        regions = [("unreachable", _region(region)) for region in answer.proof.unreachable]
        html += _table(("proof", ""), held + regions)
    return html


def _region(region: Mapping[str, tuple[str, ...]]) -> str:
    return ", ".join(f"{name} = {' or '.join(values)}" for name, values in region.items())


def _table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    def row(cells: Iterable[str], tag: str) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    return f"<table>{row(header, 'th')}{''.join(row(cells, 'td') for cells in rows)}</table>"
