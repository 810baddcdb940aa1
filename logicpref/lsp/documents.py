"""An open file: its latest text, and the review of that text which runs in the background."""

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
    """One file that the editor has open.

    `review` is None just after a change. `on_review` is called whenever it becomes more complete.
    """

    def __init__(
        self,
        uri: str,
        codec: PositionCodec,
        timeout: float,
        on_review: Callable[["Document"], None],
    ) -> None:
        self.uri, self.version = uri, 0
        self.draft = Draft({uri: ""})
        self.review: Review | None = None
        self._codec, self._timeout, self._on_review = codec, timeout, on_review
        self._is_idle = asyncio.Event()
        self._worker = Worker(self._note_busy)

    def change(self, text: str, version: int) -> None:
        """Replace the text, and start a new review."""
        self.draft, self.version, self.review = Draft({self.uri: text}), version, None
        start_review(self._worker, self.draft, self._timeout, self._receive_review)

    def close(self) -> None:
        self._worker.drop()
        self._is_idle.set()

    async def wait_for_review(self, seconds: float) -> None:
        """Wait until the review is complete, or for about `seconds` once the text has been read."""
        while not self._is_idle.is_set():
            was_read = self.review is not None
            with suppress(TimeoutError):
                await asyncio.wait_for(self._is_idle.wait(), seconds if was_read else TYPING_PAUSE)
            if was_read and self.review is not None:
                return

    def _receive_review(self, review: Review) -> None:
        self.review = review
        self._on_review(self)

    def _note_busy(self, is_busy: bool) -> None:
        if is_busy:
            self._is_idle.clear()
        else:
            self._is_idle.set()

    def place_of(self, position: lsp.Position) -> Place:
        """Convert a position of the protocol to a `Place`, which counts characters from 1.

        The protocol counts from 0, and in UTF-16 code units unless another encoding was agreed on.
        """
        lines = self.draft.lines[self.uri]
        number = min(position.line, len(lines) - 1)
        column = units = 0
        for character in lines[number]:
            units += self._units(character)
            column += units <= position.character
        return Place(self.uri, number + 1, column + 1)

    def range_of(self, place: Place | None) -> lsp.Range:
        """Convert a `Place` to a range of the protocol.

        A place without a column covers its whole line, and one without a line covers the first.
        """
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
