"""Runs a pygls server on standard input and output.

This takes the place of pygls's `start_io`, which has two faults. It reads standard input in a
thread that it waits for at the end, so a signal cannot end the process while the editor keeps the
pipe open. And it drops the exit status that the protocol prescribes. Here, a daemon thread reads
the input and feeds it to pygls's own message loop.
"""

import asyncio
import os
import threading
from contextlib import suppress
from typing import BinaryIO

from pygls.io_ import StdoutWriter, run_async
from pygls.lsp.server import LanguageServer

_READ_BYTES = 65_536  # what a pipe holds on Linux, so one read empties it


def run_on_stdio(server: LanguageServer, stdin: BinaryIO, stdout: BinaryIO) -> bool:
    """Serve until the editor sends `exit` or closes the input.

    The result is False if `exit` came without `shutdown` before it, which the protocol counts as a
    failure. Ctrl-C and SIGTERM raise `KeyboardInterrupt`, as they do in every command.
    """
    server.protocol.set_writer(StdoutWriter(stdout))
    try:
        asyncio.run(_handle_messages(server, stdin.fileno()))
    except SystemExit as ending:  # pygls raises it when it handles `exit`
        return not ending.code
    return True


async def _handle_messages(server: LanguageServer, descriptor: int) -> None:
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader()
    threading.Thread(target=_read_input, args=(descriptor, loop, reader), daemon=True).start()
    with suppress(asyncio.IncompleteReadError):  # the editor went away in the middle of a message
        await run_async(
            threading.Event(), reader, server.protocol, error_handler=server.report_server_error
        )


def _read_input(
    descriptor: int, loop: asyncio.AbstractEventLoop, reader: asyncio.StreamReader
) -> None:
    """Read without a buffer, since Python aborts at exit if a thread holds the buffer's lock."""
    with suppress(RuntimeError):  # the loop has closed
        with suppress(OSError):  # an input that cannot be read counts as closed
            while data := os.read(descriptor, _READ_BYTES):
                loop.call_soon_threadsafe(reader.feed_data, data)
        loop.call_soon_threadsafe(reader.feed_eof)
