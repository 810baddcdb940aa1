"""Runs a command, and turns any error into a message and a status."""

from collections.abc import Sequence
from dataclasses import replace

import click

from logicpref.base.errors import InputError, LogicprefError, UndecidedError
from logicpref.base.limits import ERRORS_SHOWN
from logicpref.cli.commands import logicpref
from logicpref.cli.output import drop_output, note, with_flags
from logicpref.cli.status import Status
from logicpref.views.text import Toned


def run(arguments: Sequence[str] | None = None) -> int:
    """Run one command, and return its exit status.

    `arguments` defaults to those of the process, whose wildcards click then expands on Windows.
    """
    try:
        return int(logicpref.main(arguments, "logicpref", standalone_mode=False) or Status.DONE)
    except click.Abort:
        raise KeyboardInterrupt from None
    except click.ClickException as error:
        error.show()
    except InputError as error:
        note(*(str(replace(each, message=with_flags(each.message))) for each in error.problems))
        if len(error.problems) >= ERRORS_SHOWN:
            note("There may be more: reading stopped here.")
    except LogicprefError as error:
        note(Toned(error.args[0], "bad"))
        return Status.UNDECIDED if isinstance(error, UndecidedError) else Status.FAILED
    except MemoryError:
        note("This needs more memory than there is.")
    except OSError as error:
        drop_output()
        note(f"The system refused: {error.strerror or error}.")
    return Status.BAD_INPUT
