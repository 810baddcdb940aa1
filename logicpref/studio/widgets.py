"""The small elements that the page is built from. They escape all text, so none acts as markup."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import partial
from typing import Any, Generic, Protocol, TypeVar

from nicegui import ui
from nicegui.elements.mixins.text_element import TextElement

from logicpref.editing.review import Review
from logicpref.model.domain.space import Outcome
from logicpref.studio.wording import worded, worded_line
from logicpref.views.html import lines_html
from logicpref.views.text import Line, escape_controls, named_value_text

_ROWS_ON_A_CARD = 16
_FIRST_CLICK = "(event) => event.detail < 2 && emit()"


class _Described(Protocol):
    @property
    def description(self) -> str: ...


_Entry = TypeVar("_Entry", bound=_Described)


def box(classes: str = "", tag: str = "div") -> ui.element:
    """Add an HTML element with these CSS classes to the current container."""
    return ui.element(tag).classes(classes)


def text(content: str, classes: str = "", tag: str = "div") -> TextElement:
    """Add an element that holds plain text."""
    return TextElement(tag=tag, text=escape_controls(worded(content))).classes(classes)


def tone_of(review: Review, number: int) -> str:
    """Return the CSS class of a query's verdict. "Not entailed" is no error, so it is not red."""
    answer = review.answers.get(number)
    if answer is None or review.reading.is_partial:
        return "faint"
    if review.is_unexpected(number):
        return "bad"
    return {"entailed": "good", "not_entailed": "", "unknown": "unsure"}[answer.verdict]


def chip(name: str, value: str, classes: str = "") -> None:
    """Add a small badge with a name and its value. An amount of money gets both decimals."""
    with box(f"chip {classes}", "span"):
        text(name, tag="small")
        text(named_value_text(name, value, {}), tag="span")


def value_rows(
    values: Outcome, differing: Collection[str], units: Mapping[str, str] | None = None
) -> None:
    """Add the values of one of two compared outcomes. Of many, add only those that differ."""
    names = list(values if len(values) <= _ROWS_ON_A_CARD else differing)
    for name in names:
        with box("pair" + " differs" * (name in differing), "span"):
            text(name, tag="span")
            text(named_value_text(name, values[name], units or {}), tag="span")
    if alike := len(values) - len(names):
        text(f"{alike:,} more are the same in both.", "quiet", "span")


def lines(content: Iterable[Line], classes: str = "") -> None:
    """Add the lines of a view from `logicpref.views`."""
    if html := lines_html(map(worded_line, content)):
        ui.html(html).classes(f"lines {classes}")


def button(
    label: str,
    on_click: Callable[[], Any],
    icon: str | None = None,
    *,
    main: bool = False,
    once: bool = False,
) -> ui.button:
    """Add a button. A `main` one is filled with colour. With `once`, a double click is one."""
    own = ui.button(label, icon=icon).props(f"no-caps {'unelevated' if main else 'flat'}")
    if once:
        return own.on("click", lambda: on_click(), js_handler=_FIRST_CLICK)
    return own.on_click(lambda: on_click())


def clickable_box(classes: str, on_click: Callable[[], Any], *, once: bool = False) -> ui.element:
    """Add a button that is filled with other elements."""
    own = box(classes, "button").props("type=button")
    return own.on("click", lambda: on_click(), js_handler=_FIRST_CLICK if once else "() => emit()")


def set_class(element: ui.element, name: str, is_on: bool) -> None:
    """Add or remove a CSS class."""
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
        set_class(self._root, "busy", is_busy)
        if is_busy:
            set_class(self._root, "stopped", False)
            self._bar.props("indeterminate")
            self._label.text = "Working..."

    def show_progress(self, stage: str, done: int, total: int) -> None:
        self._bar.props(remove="indeterminate").set_value(done / max(total, 1))
        self._label.text = f"{stage.capitalize()}: {done:,} of {total:,}"

    def _stop_now(self) -> None:
        self._on_stop()
        set_class(self._root, "stopped", True)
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
                        button(label, partial(action, entry), once=True)
