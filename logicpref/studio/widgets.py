"""The few pieces that the page is built from. All of them show text as text."""

from collections.abc import Callable, Collection, Iterable, Sequence
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from logicpref.editing.review import Review
from logicpref.model.domain.space import Outcome
from logicpref.views.html import lines_html
from logicpref.views.text import Line, inert, shown

_ROWS_ON_A_CARD = 16
_FIRST_CLICK = "(event) => event.detail < 2 && emit()"


class _Described(Protocol):
    @property
    def description(self) -> str: ...


_Entry = TypeVar("_Entry", bound=_Described)


def box(classes: str = "", tag: str = "div") -> ui.element:
    return ui.element(tag).classes(classes)


def text(content: str, classes: str = "", tag: str = "div") -> TextElement:
    return TextElement(tag=tag, text=inert(content)).classes(classes)


def tone_of(review: Review, number: int) -> str:
    """That of a query's verdict. A no is no fault, and so is not red."""
    answer = review.answers.get(number)
    if answer is None or review.reading.is_partial:
        return "faint"
    return {"entailed": "good", "not_entailed": "", "unknown": "unsure"}[answer.verdict]


def chip(name: str, value: str, classes: str = "") -> None:
    with box(f"chip {classes}", "span"):
        text(name, tag="small")
        text(value, tag="span")


def value_rows(values: Outcome, differing: Collection[str]) -> None:
    """For one of two cards. Of many variables, only those in which the two differ."""
    names = list(values if len(values) <= _ROWS_ON_A_CARD else differing)
    for name in names:
        with box("pair" + " differs" * (name in differing), "span"):
            text(name, tag="span")
            text(shown(values[name]), tag="span")
    if alike := len(values) - len(names):
        text(f"{alike:,} more are the same in both.", "quiet", "span")


def lines(content: Iterable[Line], classes: str = "") -> None:
    if html := lines_html(content):
        ui.html(html).classes(f"lines {classes}")


def button(
    label: str, on_click: Callable[[], Any], icon: str | None = None, *, main: bool = False
) -> ui.button:
    look = "unelevated" if main else "flat"
    return ui.button(label, on_click=lambda: on_click(), icon=icon).props(f"no-caps {look}")


def choice(classes: str, on_click: Callable[[], Any]) -> ui.element:
    """A button that is filled with other elements."""
    return box(classes, "button").props("type=button").on("click", lambda: on_click(), args=[])


def mark(element: ui.element, name: str, is_on: bool) -> None:
    if is_on:
        element.classes(add=name)
    else:
        element.classes(remove=name)


class Activity:
    """Shows that work goes on, with a way to stop it; and once stopped, a way to start again."""

    def __init__(self, stop: Callable[[], object], again: Callable[[], object]) -> None:
        self._on_stop = stop
        with box("activity").props("role=status") as self._root:
            self._bar = ui.linear_progress(show_value=False, size="3px")
            self._label = text("", "quiet")
            button("Stop", self._stop_now, "stop").classes("stop")
            button("Run again", again, "refresh").classes("again")

    def show_busy(self, is_busy: bool) -> None:
        mark(self._root, "busy", is_busy)
        if is_busy:
            mark(self._root, "stopped", False)
            self._bar.props("indeterminate")
            self._label.text = "Working..."

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self._bar.props(remove="indeterminate").set_value(done / max(total, 1))
        self._label.text = f"{stage.capitalize()}: {done:,} of {total:,}"

    def _stop_now(self) -> None:
        self._on_stop()
        mark(self._root, "stopped", True)
        self._label.text = "Stopped before the end."


class SetAsideList(Generic[_Entry]):
    """A row for each piece of work that was set aside, with buttons to restore and to delete it."""

    def __init__(
        self, restore: Callable[[_Entry], object], delete: Callable[[_Entry], object]
    ) -> None:
        self._actions = {"Restore": restore, "Delete": delete}
        self._entries: list[_Entry] = []
        self.root = box("set-aside").props("role=status")

    def show(self, entries: Sequence[_Entry]) -> None:
        if list(entries) == self._entries:
            return
        self._entries = list(entries)
        with self.root.clear():
            for entry in entries:
                with box("notice"):
                    text(entry.description)
                    for label, action in self._actions.items():
                        # The second half of a double click would hit the row that moves up.
                        each = ui.button(label).props("no-caps flat")
                        each.on("click", partial(action, entry), js_handler=_FIRST_CLICK)
