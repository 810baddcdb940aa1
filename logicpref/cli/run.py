"""Runs a command, and turns any error into a message and a status."""

import os
import sys
from collections.abc import Sequence

import click

from logicpref.cli.commands import logicpref
from logicpref.cli.status import Status
from logicpref.errors import InputError, LogicprefError, UndecidedError
from logicpref.limits import ERRORS_SHOWN
from logicpref.views.terminal import Toned, note


def run(arguments: Sequence[str]) -> int:
    try:
        with logicpref.make_context("logicpref", list(arguments)) as context:
            return int(logicpref.invoke(context) or Status.DONE)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
    except InputError as error:
        note(str(error))
        if len(error.problems) >= ERRORS_SHOWN:
            note("There may be more: reading stopped here.")
    except LogicprefError as error:
        note(Toned(str(error), "bad"))
        return Status.UNDECIDED if isinstance(error, UndecidedError) else Status.FAILED
    except MemoryError:
        note("This needs more memory than there is.")
    except OSError as error:
        # What is left in the buffer would fail again, with a traceback, as Python exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if isinstance(error, BrokenPipeError):
            return Status.PIPE_CLOSED
        note(f"The system refused: {error.strerror or error}.")
    return Status.BAD_INPUT
