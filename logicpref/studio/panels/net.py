"""The net's picture, the file's queries, and the proof of one of them."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from nicegui import ui

from logicpref.base.phrases import count
from logicpref.editing.review import Review
from logicpref.model.model import Model
from logicpref.reasoning.consistency.consistency import Consistency
from logicpref.reasoning.proofs.answers import Answer
from logicpref.studio.panels.panel import NO_MODEL, PanelContext
from logicpref.studio.panels.proof import Spot, show_proof
from logicpref.studio.widgets import Activity, box, clickable_box, set_class, text, tone_of
from logicpref.views.answers import AnswerView
from logicpref.views.drawing.nets import draw_net
from logicpref.views.drawing.pictures import Picture

# Mermaid draws in the thread that takes the typing, and needs about a second for so many.
_BOXES_DRAWN = 60
_QUERIES_LISTED = 100
_MERMAID = {
    "theme": "neutral",
    "themeVariables": {"fontFamily": "Roboto, sans-serif", "fontSize": "14px"},
    "flowchart": {"wrappingWidth": 420, "nodeSpacing": 24, "rankSpacing": 34, "padding": 9},
}


class _Row(NamedTuple):
    """A row of the list: the result that it can show, its element, and the box for the proof."""

    result: Answer | Consistency | None
    root: ui.element
    proof: ui.element


class NetPanel:
    """Shows the page's review. It is not a `Panel`, since it starts no work of its own.

    The list is made anew for each review. The open proof is found again by its question, since an
    edit may change a query's position, and it stays at the step that the user had reached.
    """

    def __init__(
        self, context: PanelContext, stop: Callable[[], object], again: Callable[[], object]
    ) -> None:
        self._context = context
        self._model: Model | None = None
        self._picture: Picture | None = None
        self._chosen: str | None = None
        self._spot = Spot()
        self._rows: dict[str, _Row] = {}
        self._is_rebuilding = False
        with box("panel") as self._root:
            self.activity = Activity(stop, again)
            with box("body") as self._body:
                self._placeholder = text("", "empty")
                with _Zoom() as self._zoom:
                    self._drawing = ui.mermaid("flowchart TD", _MERMAID)
                self._queries = box("queries")

    def set_shown(self, is_shown: bool) -> None:
        self._root.set_visibility(is_shown)
        self._highlight(scroll=False)

    def mark_stale(self) -> None:
        set_class(self._body, "stale", True)

    def show_review(self, review: Review) -> None:
        model = review.reading.model
        if model is None or model is not self._model:
            self._picture = draw_net(model) if model and _boxes(model) <= _BOXES_DRAWN else None
            self._placeholder.text = _too_large(model) if model else NO_MODEL
            self._placeholder.set_visibility(self._picture is None)
            self._zoom.set_visibility(self._picture is not None)
        self._model, self._rows = model, {}
        set_class(self._body, "stale", False)
        with self._queries.clear():
            if model:
                self._list(model, review)
        self._is_rebuilding = True
        self._open(self._spot.step)
        self._is_rebuilding = False

    def _list(self, model: Model, review: Review) -> None:
        view = AnswerView(model)
        if review.report and review.report.consistent is False:
            self._row("The model contradicts itself", "a cycle", "bad", review.report.consistency)
        for number, query in enumerate(review.queries[:_QUERIES_LISTED]):
            pair = query.better, query.worse
            question = view.covering(pair, None).question(*pair, query.names)
            verdict, tone = review.verdict(number), tone_of(review, number)
            self._row(question, verdict, tone, review.answers.get(number))
        if rest := review.queries[_QUERIES_LISTED:]:
            text(f"{count(len(rest), 'more verdict')} stand beside their queries.", "quiet")
        if not review.queries:
            text("To ask whether A is better than B, add a line: query A > B", "quiet")

    def _row(
        self, question: str, verdict: str, tone: str, result: Answer | Consistency | None
    ) -> None:
        key = question
        while key in self._rows:  # the same question may be asked twice
            key += " again"
        with box("query") as row:
            with clickable_box("plain", partial(self._toggle, key)):
                text(question, "code", "span")
                text(verdict, f"verdict {tone}", "span")
            self._rows[key] = _Row(result, row, box("proof"))

    def _toggle(self, key: str) -> None:
        if row := self._rows.get(self._chosen or ""):
            set_class(row.root, "chosen", False)
            row.proof.clear()
        self._chosen = None if key == self._chosen else key
        self._open(0)

    def _open(self, step: int) -> None:
        """Show the chosen proof at this step. If there is none, take the highlights away."""
        self._spot = Spot(step)
        if row := self._rows.get(self._chosen or ""):
            set_class(row.root, "chosen", True)
            if self._model and row.result is not None:
                with row.proof:
                    show_proof(self._model, row.result, step, self._follow)
        self._highlight(scroll=False)

    def _follow(self, spot: Spot) -> None:
        """Only a click scrolls the editor. After typing, that would take the cursor out of view."""
        self._spot = spot
        self._highlight(scroll=not self._is_rebuilding)

    def _highlight(self, *, scroll: bool) -> None:
        self._context.spotlight(self._spot.places if self._root.visible else [], scroll=scroll)
        if self._picture and self._root.visible:
            nodes = (
                node._replace(shade="unsure") if x in self._spot.variables else node
                for x, node in enumerate(self._picture.nodes)
            )
            self._drawing.content = replace(self._picture, nodes=tuple(nodes)).mermaid()


class _Zoom(ui.element, component="zoom.js"):
    """A frame that scrolls and zooms the drawing inside it."""


def _boxes(model: Model) -> int:
    return len(model.space) + len(model.net.priorities) + len(model.net.trade_offs)


def _too_large(model: Model) -> str:
    return f"A net of {_boxes(model):,} boxes is too large to draw here."
