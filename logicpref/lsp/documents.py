"""An open file: its latest text, and the review of it that runs beside the typing."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from lsprotocol import types as lsp
from pygls.workspace import PositionCodec

from logicpref.base.problems import Place
from logicpref.editing.draft import Draft
from logicpref.editing.review import TYPING_PAUSE, Review, start_review
from logicpref.editing.worker import Worker


class Document:
    """`on_news` hears of each fuller `review`. A text that has just changed has none."""

    def __init__(
        self, uri: str, codec: PositionCodec, timeout: float, on_news: Callable[["Document"], None]
    ) -> None:
        self.uri, self.version = uri, 0
        self.draft = Draft({uri: ""})
        self.review: Review | None = None
        self._codec, self._timeout, self._on_news = codec, timeout, on_news
        self._is_idle = asyncio.Event()
        self._worker = Worker(self._note_busy)

    def change(self, text: str, version: int) -> None:
        self.draft, self.version, self.review = Draft({self.uri: text}), version, None
        start_review(self._worker, self.draft, self._timeout, self._take)

    def close(self) -> None:
        self._worker.drop()
        self._is_idle.set()

    async def wait_for_review(self, seconds: float) -> None:
        """Until it is complete; or, once the text has been read, for at most so long."""
        while not self._is_idle.is_set():
            was_read = self.review is not None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_idle.wait(), seconds if was_read else TYPING_PAUSE)
            if was_read and self.review is not None:
                return

    def _take(self, review: Review) -> None:
        self.review = review
        self._on_news(self)

    def _note_busy(self, is_busy: bool) -> None:
        if is_busy:
            self._is_idle.clear()
        else:
            self._is_idle.set()

    def place_of(self, position: lsp.Position) -> Place:
        """The protocol counts from 0, and in units of UTF-16 unless another was agreed on."""
        lines = self.draft.lines[self.uri]
        number = min(position.line, len(lines) - 1)
        column = units = 0
        for character in lines[number]:
            units += self._units(character)
            column += units <= position.character
        return Place(self.uri, number + 1, column + 1)

    def range_of(self, place: Place | None) -> lsp.Range:
        """A place that has no column is its whole line, and one that has no line is the first."""
        place = place or Place(self.uri)
        number = max(place.line, 1) - 1
        line = self.draft.lines[self.uri][number]
        ends = (
            (place.column - 1, place.column - 1 + place.width) if place.column else (0, len(line))
        )
        start, end = (lsp.Position(number, self._units(line[:at])) for at in ends)
        return lsp.Range(start, end)

    def _units(self, text: str) -> int:
        return len(text) if text.isascii() else int(self._codec.client_num_units(text))
