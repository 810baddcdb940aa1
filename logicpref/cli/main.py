"""The entry point: sets the process up, and ends it."""

import codecs
import gc
import io
import os
import signal
import sys
import threading
from typing import NoReturn

from logicpref.cli.status import Status
from logicpref.solvers import interrupts

# The signs that the tables are drawn with, each with a stand-in of the same width.
_ASCII_SIGNS = str.maketrans({"\u2500": "-", "\u2260": "*", "\u2026": "."})


def _spelled_in_ascii(error: UnicodeError) -> tuple[str, int]:
    """Replace what the output's encoding lacks. A character of the user's own becomes an escape."""
    assert isinstance(error, UnicodeEncodeError)
    text = error.object[error.start : error.end].translate(_ASCII_SIGNS)
    return text.encode("ascii", "backslashreplace").decode(), error.end


def main() -> NoReturn:
    """Run the command that the process's arguments name, and exit with its status."""
    codecs.register_error("logicpref", _spelled_in_ascii)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="logicpref")
    # Imports and large files make many objects and no garbage. So collect less often.
    gc.set_threshold(200_000)
    interrupts.watch()
    # A polite kill then cleans up as Ctrl-C does.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        # Imported here, so that Ctrl-C during start-up leaves no traceback either.
        from logicpref.cli.run import run

        status = run()
        interrupts.raise_if_lost()
    except KeyboardInterrupt:
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        print("Interrupted.", file=sys.stderr)
        status = Status.INTERRUPTED
    solving = any(
        thread.name.startswith(interrupts.SOLVER_THREAD) for thread in threading.enumerate()
    )
    if solving and status in (Status.INTERRUPTED, Status.UNDECIDED):
        os._exit(status)  # clingo cannot be stopped while it grounds, and need not be waited for
    gc.freeze()  # a last search for garbage would take longer than a small query
    sys.exit(status)
