"""The server's side of the editor in `editor.js`."""

import asyncio
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import nicegui.elements.codemirror  # noqa: F401  (it makes CodeMirror's modules known to the page)
from nicegui import events, ui

from logicpref.editing.completion import complete
from logicpref.editing.descriptions import describe
from logicpref.editing.draft import Draft, Edit, last_line
from logicpref.editing.review import Review
from logicpref.problems import Place
from logicpref.studio.files import OpenFile, Typed
from logicpref.studio.widgets import tone_of

_PROBLEMS_MARKED = 500


class Editor(ui.element, component="editor.js"):
    """`draft` gives the text of all editors, as this one has last heard it."""

    def __init__(
        self,
        file: OpenFile,
        draft: Callable[[], Draft],
        on_typed: Callable[[], object],
        on_save: Callable[["Editor", bool], object],
    ) -> None:
        super().__init__()
        self.file, self.typed = file, file.typed
        self._version = self._reviewed_version = 0
        self._draft, self._on_typed = draft, on_typed
        self.props.update(
            text=self.typed.text, base=self.typed.base, name=str(file.path or file.name)
        )
        self.on("typed", self._hear)
        self.on("asked", self._answer)
        self.on("save", lambda event: on_save(self, event.args["overwrite"]))

    def _hear(self, event: events.GenericEventArguments) -> None:
        # Half of a surrogate pair can be pasted, but is no text.
        text = event.args["text"].encode(errors="replace").decode()
        self.typed = Typed(text, event.args["base"])
        is_new, self._version = event.args["version"] != self._version, event.args["version"]
        # A page that has just been opened must not take the place of another one's typing.
        if self._version > 1 or not self.file.typed.is_changed:
            self.file.typed = self.typed
        if is_new:
            self._on_typed()

    async def _answer(self, event: events.GenericEventArguments) -> None:
        asked = event.args
        find = {"words": _words, "completions": _completions, "description": _description}
        result = await asyncio.to_thread(find[asked["what"]], self._draft(), self.file.name, asked)
        self.run_method("answer", asked["id"], result)

    def annotate(self, review: Review) -> None:
        self._reviewed_version = self._version
        levels = [("error", review.errors), ("warning", review.warnings)]
        problems = [
            {**self._visible(problem.place), "level": level, "message": problem.message}
            for level, found in levels
            for problem in found[:_PROBLEMS_MARKED]
            if problem.place and problem.place.file == self.file.name and problem.place.line
        ]
        self.run_method("annotate", self._version, problems, list(self._verdicts(review)))

    def _visible(self, place: Place) -> dict[str, int]:
        """Past the end of its line, it is the last character; and without a column, the line."""
        length = len(self._draft().lines[self.file.name][place.line - 1])
        if not place.column:
            return _span(place._replace(column=1, width=length))
        return _span(place._replace(column=max(1, min(place.column, length))))

    def _verdicts(self, review: Review) -> Iterator[dict[str, Any]]:
        for number, query in enumerate(review.queries):
            source = query.place and self._draft().statement_at(query.place)
            if source and source.file == self.file.name:
                tone = tone_of(review, number)
                yield {"line": last_line(source), "text": review.verdict(number), "tone": tone}

    def spotlight(self, places: Sequence[Place]) -> None:
        self.run_method(
            "spotlight", sorted({at.line for at in places if at.file == self.file.name})
        )

    def select(self, place: Place) -> None:
        self.run_method("select", _span(place._replace(column=max(1, place.column))))

    def apply(self, edit: Edit) -> None:
        """An edit that the last review offered, unless the text has changed since."""
        self.run_method("replace", self._reviewed_version, _span(edit.place), edit.text)

    def append(self, text: str) -> None:
        self.run_method("append", text)

    def load(self, typed: Typed) -> None:
        """Unless there is typing that the server has not heard of. Undo takes it back."""
        self.run_method("load", self._version, *typed)

    def request_save(self, *, overwrite: bool = False) -> None:
        """By way of the browser, which has the latest text."""
        self.run_method("save", overwrite)

    def note_saved(self, typed: Typed) -> None:
        self.typed = typed
        self.run_method("rebase", typed.base)


def _span(place: Place) -> dict[str, int]:
    return {"line": place.line, "column": place.column, "width": place.width}


def _words(draft: Draft, file: str, asked: dict[str, int]) -> object:
    found = draft.highlights(file, range(asked["first"], asked["last"] + 1))
    return [{**_span(place), "kind": kind} for place, kind in found]


def _completions(draft: Draft, file: str, asked: dict[str, int]) -> object:
    place, options = complete(draft, Place(file, asked["line"], asked["column"]))
    return {**_span(place), "options": [option._asdict() for option in options]}


def _description(draft: Draft, file: str, asked: dict[str, int]) -> object:
    mention = draft.mention_at(Place(file, asked["line"], asked["column"]))
    return mention and describe(draft, mention)
