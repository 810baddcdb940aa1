"""Keeps a Ctrl-C that Python would drop.

An exception that is raised while an object is being freed goes nowhere, and PySAT and clingo spend
much time freeing solvers. So such a `KeyboardInterrupt` is noted, and raised at the next look at a
deadline.
"""

import sys
import threading
from functools import cache

SOLVER_THREAD = "solver"
"""How the name of a thread starts that runs a solver, while the main one watches for Ctrl-C."""

_lost = threading.Event()


@cache
def watch() -> None:
    """Start noting them. Every other dropped exception is reported as before."""
    report = sys.unraisablehook

    def note(dropped: "sys.UnraisableHookArgs") -> None:
        if issubclass(dropped.exc_type, KeyboardInterrupt):
            _lost.set()
        else:
            report(dropped)

    sys.unraisablehook = note


def raise_if_lost() -> None:
    if _lost.is_set() and threading.current_thread() is threading.main_thread():
        _lost.clear()
        raise KeyboardInterrupt
