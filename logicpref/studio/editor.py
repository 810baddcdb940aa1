"""The server's side of the editor in `editor.js`, for one file in one tab.

It passes the tab's typing to the `OpenFile`, and every change of that file back to the tab. It also
answers the tab's requests for highlighting, completions and descriptions.
"""

import asyncio
import json
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Literal

import nicegui.elements.codemirror  # noqa: F401  (it makes CodeMirror's modules known to the page)
from nicegui import events, ui

from logicpref.base import limits
from logicpref.base.problems import Place
from logicpref.editing.completion import complete
from logicpref.editing.descriptions import describe
from logicpref.editing.draft import Draft, Edit, last_line
from logicpref.editing.review import Review
from logicpref.studio.files import Change, OpenFile, fingerprint
from logicpref.studio.splices import Splice
from logicpref.studio.widgets import tone_of
from logicpref.studio.wording import worded

SaveMode = Literal["save", "overwrite", "download"]

_PROBLEMS_MARKED = 500


class Editor(ui.element, component="editor.js"):
    """`draft` gives the latest text of all files. `on_save` is called to save or download it."""

    def __init__(
        self,
        file: OpenFile,
        draft: Callable[[], Draft],
        on_save: Callable[["Editor", SaveMode], object],
    ) -> None:
        super().__init__()
        self.file, self._draft, self._on_save = file, draft, on_save
        self._reviewed_revision = -1
        self._chunks: list[str] = []
        self._answering = asyncio.Lock()
        self.props.update(text=file.text, revision=file.revision, limit=limits.EDITED.most)
        self.on("typed", self._receive_chunk)
        self.on("asked", self._answer)
        self.on("save", self._save)
        file.text_changed.subscribe(self._send_change)

    def _receive_chunk(self, event: events.GenericEventArguments) -> None:
        """Typing arrives as JSON, which is cut into chunks if it is long."""
        sent = event.args
        if sent["index"] == 0:
            self._chunks = []
        if sent["index"] != len(self._chunks):
            return  # a chunk was lost with the connection, and the tab will send them all again
        self._chunks.append(sent["chunk"])
        if len(self._chunks) == sent["count"]:
            splices = [Splice(*each) for each in json.loads("".join(self._chunks))]
            self._chunks = []
            self.file.type(sent["revision"], splices, self)

    def _send_change(self, change: Change) -> None:
        is_own = change.author is self
        if is_own and change.kind == "typed":
            self.run_method("confirm", self.file.revision)
        else:
            splices = json.dumps(change.splices)  # NiceGUI's encoder refuses a lone surrogate
            self.run_method("receive", self.file.revision, splices, change.kind, is_own)

    def _save(self, event: events.GenericEventArguments) -> None:
        """Only the very text that the tab shows is saved."""
        if event.args["fingerprint"] == fingerprint(self.file.text):
            self._on_save(self, event.args["mode"])
        else:
            message = "Not saved: the text changed at that moment. Look it over, and save again."
            ui.notify(message, type="warning")

    async def _answer(self, event: events.GenericEventArguments) -> None:
        """One request at a time, so that in a large file those that typing outdates are skipped."""
        asked, result = event.args, None
        find = {"words": _words, "completions": _completions, "description": _description}
        async with self._answering:
            if asked["revision"] == self.file.revision:
                draft = self._draft()
                result = await asyncio.to_thread(find[asked["what"]], draft, self.file.name, asked)
        self.run_method("answer", asked["id"], result)

    def annotate(self, review: Review) -> None:
        """Mark a review's errors and warnings in the text, and show the queries' verdicts."""
        self._reviewed_revision = self.file.revision
        levels = [("error", review.errors), ("warning", review.warnings)]
        problems = [
            {**self._visible(problem.place), "level": level, "message": worded(problem.message)}
            for level, found in levels
            for problem in found[:_PROBLEMS_MARKED]
            if problem.place and problem.place.file == self.file.name and problem.place.line
        ]
        self.run_method("annotate", self.file.revision, problems, list(self._verdicts(review)))

    def _visible(self, place: Place) -> dict[str, int]:
        """Return a span that can be underlined.

        A place past the end of its line becomes the last character, and one without a column
        becomes the whole line.
        """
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

    def spotlight(self, places: Sequence[Place], *, scroll: bool) -> None:
        """Highlight the lines of these places, and no others."""
        lines = sorted({at.line for at in places if at.file == self.file.name})
        self.run_method("spotlight", lines, scroll)

    def select(self, place: Place) -> None:
        self.run_method("select", _span(place._replace(column=max(1, place.column))))

    def apply(self, edit: Edit) -> None:
        """Apply an edit that the last review offered, unless the text has changed since."""
        self.run_method("replace", self._reviewed_revision, _span(edit.place), edit.text)

    def append(self, statements: str) -> None:
        """Add lines at the end, and highlight the first. Ctrl-Z in this tab removes them."""
        self.point_out(self.file.append(statements, self))

    def point_out(self, line: int) -> None:
        """Highlight a line that a button has written, until the text changes again."""
        self.run_method("pointOut", line)

    def request_save(self, mode: SaveMode) -> None:
        """Ask the tab to save, which it does once the server has all of its typing."""
        self.run_method("save", mode)

    def report_saved(self, name: str) -> None:
        self.run_method("reportSaved", self.file.revision, name)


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
