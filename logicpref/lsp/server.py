"""Connects the protocol's messages to the open documents."""

import asyncio
import logging
from collections.abc import Callable
from copy import copy
from importlib.metadata import version
from typing import Any, BinaryIO

from lsprotocol import types as lsp
from pygls.exceptions import JsonRpcException
from pygls.lsp.server import LanguageServer

from logicpref.base.errors import InputError
from logicpref.editing.worker import drop_all_work
from logicpref.lsp import features
from logicpref.lsp.documents import Document
from logicpref.lsp.stdio import run_on_stdio

# How long a request for verdicts waits for a hard query: in an editor that can be told later to ask
# again, and in one that asks only after the next edit.
_SHORT_WAIT_SECONDS = 0.5
_LONG_WAIT_SECONDS = 3.0

_Feature = Callable[[Document, Any], object]
_REQUESTS: dict[str, tuple[_Feature, object]] = {
    lsp.TEXT_DOCUMENT_COMPLETION: (features.completions, lsp.CompletionOptions([" ", "(", "{"])),
    lsp.TEXT_DOCUMENT_HOVER: (features.hover, None),
    lsp.TEXT_DOCUMENT_DEFINITION: (features.definition, None),
    lsp.TEXT_DOCUMENT_REFERENCES: (features.references, None),
    lsp.TEXT_DOCUMENT_PREPARE_RENAME: (features.name_to_rename, None),
    lsp.TEXT_DOCUMENT_RENAME: (features.renaming, None),
    lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL: (features.highlighting, features.LEGEND),
    lsp.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE: (features.highlighting_in, features.LEGEND),
    lsp.TEXT_DOCUMENT_CODE_ACTION: (
        features.quick_fixes,
        lsp.CodeActionOptions([lsp.CodeActionKind.QuickFix]),
    ),
}


class Server(LanguageServer):
    """A pygls server that holds the open documents by their URIs."""

    def __init__(self, timeout: float) -> None:
        # Whole texts are asked for, since pygls would also end lines at form feeds and the like.
        super().__init__("logicpref", version("logicpref"), lsp.TextDocumentSyncKind.Full)
        self.timeout = timeout
        self.documents: dict[str, Document] = {}

    @property
    def can_refresh_verdicts(self) -> bool:
        workspace = self.client_capabilities.workspace
        return bool(workspace and workspace.inlay_hint and workspace.inlay_hint.refresh_support)

    def publish(self, document: Document) -> None:
        """Send a document's diagnostics, and ask the editor to fetch the verdicts again."""
        found = features.diagnostics(document)
        self.text_document_publish_diagnostics(
            lsp.PublishDiagnosticsParams(document.uri, found, document.version)
        )
        if self.can_refresh_verdicts and document.review and document.review.answers:
            self.workspace_inlay_hint_refresh(None)


def serve(timeout: float, stdin: BinaryIO, stdout: BinaryIO) -> bool:
    """Talk with an editor on standard input and output, until it says to exit or goes away.

    The result is False if the editor said to exit without asking for a shutdown first.
    """
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_no_refusal)
    server = Server(timeout)
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_changed)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(lsp.TEXT_DOCUMENT_INLAY_HINT)(_verdicts)
    for method, (feature, options) in _REQUESTS.items():
        server.feature(method, options)(_handler(feature))
    try:
        return run_on_stdio(server, stdin, stdout)
    finally:
        drop_all_work()


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """pygls logs each refused request with a traceback, as if it were a crash."""
    return not (record.exc_info and isinstance(record.exc_info[1], JsonRpcException))


# pygls hands the server to a function whose first parameter is called `ls`.


def _opened(ls: Server, params: lsp.DidOpenTextDocumentParams) -> None:
    item = params.text_document
    document = Document(item.uri, ls.workspace.position_codec, ls.timeout, ls.publish)
    ls.documents.setdefault(item.uri, document).change(item.text, item.version)


def _changed(ls: Server, params: lsp.DidChangeTextDocumentParams) -> None:
    item = params.text_document
    if item.uri in ls.documents and params.content_changes:
        ls.documents[item.uri].change(params.content_changes[-1].text, item.version)


def _closed(ls: Server, params: lsp.DidCloseTextDocumentParams) -> None:
    if document := ls.documents.pop(params.text_document.uri, None):
        document.close()
        ls.text_document_publish_diagnostics(lsp.PublishDiagnosticsParams(document.uri, []))


async def _verdicts(ls: Server, params: lsp.InlayHintParams) -> list[lsp.InlayHint] | None:
    document = ls.documents.get(params.text_document.uri)
    if document is None:
        return None
    await document.wait_for_review(
        _SHORT_WAIT_SECONDS if ls.can_refresh_verdicts else _LONG_WAIT_SECONDS
    )
    return list(features.verdicts(document, params))


def _handler(feature: _Feature) -> Callable[[Server, Any], object]:
    """Wrap a feature as a pygls handler, which reports an `InputError` as a failed request."""

    async def handle(ls: Server, params: Any) -> object:
        """Run in a thread, since a large file is slow, and on a copy that no edit can change."""
        document = ls.documents.get(params.text_document.uri)
        try:
            return document and await asyncio.to_thread(feature, copy(document), params)
        except InputError as error:
            raise JsonRpcException(str(error), lsp.LSPErrorCodes.RequestFailed) from None

    return handle
