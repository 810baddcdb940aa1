"""Keeps a Ctrl-C that Python would drop.

An exception that is raised while an object is being freed goes nowhere, and PySAT and clingo spend
much time freeing solvers. So such a `KeyboardInterrupt` is noted, and raised at the next look at a
deadline.
"""

import sys
import threading
from functools import cache

SOLVER_THREAD = "solver"
"""The prefix of the names of threads that run a solver while the main one watches for Ctrl-C."""

_lost = threading.Event()


@cache
def watch() -> None:
    """Start recording dropped interrupts. Other dropped exceptions are reported as before."""
    report = sys.unraisablehook

    def note(dropped: "sys.UnraisableHookArgs") -> None:
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            _lost.set()
        else:
            report(dropped)

    sys.unraisablehook = note


def raise_if_lost() -> None:
    """Raise a recorded `KeyboardInterrupt`, if this is the main thread."""
    if _lost.is_set() and threading.current_thread() is threading.main_thread():
        _lost.clear()
        raise KeyboardInterrupt
