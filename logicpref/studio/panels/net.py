"""The net's picture, the file's queries, and the proof of one of them."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from nicegui import ui

from logicpref.base.phrases import count
from logicpref.base.problems import Place
from logicpref.editing.review import Review
from logicpref.model.model import Model
from logicpref.studio.panels.panel import NO_MODEL, PanelContext
from logicpref.studio.panels.proof import show_proof
from logicpref.studio.widgets import Activity, box, clickable_box, set_class, text, tone_of
from logicpref.views.answers import AnswerView
from logicpref.views.drawing.nets import draw_net
from logicpref.views.drawing.pictures import Picture

# Mermaid draws in the thread that takes the typing, and needs about a second for so many.
_BOXES_DRAWN = 60
_QUERIES_LISTED = 100
_CYCLE = -1  # in the place of a query's number
_MERMAID = {
    "theme": "neutral",
    "themeVariables": {"fontFamily": "Roboto, sans-serif", "fontSize": "14px"},
    "flowchart": {"wrappingWidth": 420, "nodeSpacing": 24, "rankSpacing": 34, "padding": 9},
}


class NetPanel:
    """Shows the page's review. It is not a `Panel`, since it starts no work of its own."""

    def __init__(
        self, context: PanelContext, stop: Callable[[], object], again: Callable[[], object]
    ) -> None:
        self._context = context
        self._review: Review | None = None
        self._picture: Picture | None = None
        self._chosen: int | None = None
        self._rows: dict[int, tuple[ui.element, ui.element]] = {}
        with box("panel") as self._root:
            self.activity = Activity(stop, again)
            with box("body") as self._body:
                self._placeholder = text("", "empty")
                self._drawing = ui.mermaid("flowchart TD", _MERMAID).classes("drawing")
                self._queries = box("queries")

    def set_shown(self, is_shown: bool) -> None:
        self._root.set_visibility(is_shown)
        self._highlight([], [])

    def mark_stale(self) -> None:
        set_class(self._body, "stale", True)

    def show_review(self, review: Review) -> None:
        model = review.reading.model
        if self._review is None or model is not self._review.reading.model:
            self._picture = draw_net(model) if model and _boxes(model) <= _BOXES_DRAWN else None
            self._placeholder.text = _too_large(model) if model else NO_MODEL
            self._placeholder.set_visibility(self._picture is None)
            self._drawing.set_visibility(self._picture is not None)
            self._draw()
        self._review = review
        set_class(self._body, "stale", False)
        self._rows = {}
        with self._queries.clear():
            if model:
                self._list(model, review)

    def _draw(self, highlighted: Collection[int] = ()) -> None:
        if self._picture and self._root.visible:
            boxes = enumerate(self._picture.nodes)
            nodes = (
                node._replace(shade="unsure") if x in highlighted else node for x, node in boxes
            )
            self._drawing.content = replace(self._picture, nodes=tuple(nodes)).mermaid()

    def _list(self, model: Model, review: Review) -> None:
        view = AnswerView(model)
        if review.report and review.report.consistent is False:
            self._row(_CYCLE, "The model contradicts itself", "a cycle", "bad")
        for number, query in enumerate(review.queries[:_QUERIES_LISTED]):
            pair = query.better, query.worse
            question = view.covering(pair, None).question(*pair, query.names)
            self._row(number, question, review.verdict(number), tone_of(review, number))
        if rest := review.queries[_QUERIES_LISTED:]:
            text(f"{count(len(rest), 'more verdict')} stand beside their queries.", "quiet")
        if not review.queries:
            text("To ask whether A is better than B, add a line: query A > B", "quiet")
        if self._chosen in self._rows:
            self._open(self._chosen)

    def _row(self, number: int, question: str, verdict: str, tone: str) -> None:
        with box("query") as row:
            with clickable_box("plain", partial(self._toggle, number)):
                text(question, "code", "span")
                text(verdict, f"verdict {tone}", "span")
            self._rows[number] = row, box("proof")

    def _toggle(self, number: int) -> None:
        if self._chosen in self._rows:
            row, proof = self._rows[self._chosen]
            set_class(row, "chosen", False)
            proof.clear()
            self._highlight([], [])
        self._chosen = None if number == self._chosen else number
        if self._chosen is not None:
            self._open(number)

    def _open(self, number: int) -> None:
        review, (row, proof) = self._review, self._rows[number]
        assert review and review.reading.model
        cycle = review.report.consistency if review.report and number == _CYCLE else None
        result = review.answers.get(number, cycle)
        set_class(row, "chosen", True)
        if result is not None:
            with proof:
                show_proof(review.reading.model, result, self._highlight)

    def _highlight(self, variables: Collection[int], places: Sequence[Place]) -> None:
        self._draw(variables)
        self._context.spotlight(places)


def _boxes(model: Model) -> int:
    return len(model.space) + len(model.net.priorities) + len(model.net.trade_offs)


def _too_large(model: Model) -> str:
    return f"A net of {_boxes(model):,} boxes is too large to draw here. Use logicpref draw."
