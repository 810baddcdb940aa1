"""The list of commands. Each is imported only when it is run, which keeps start-up short."""

from importlib import import_module
from typing import Any

import click

from logicpref.arguments import require_choice
from logicpref.cli.output import drop_output
from logicpref.cli.status import Status

_MODULES = {
    "check": "reasoning",
    "query": "reasoning",
    "verify": "reasoning",
    "best": "deciding",
    "rank": "deciding",
    "why": "deciding",
    "diff": "deciding",
    "ask": "asking",
    "draw": "files",
    "convert": "files",
    "learn": "learning",
    "evaluate": "learning",
    "shares": "learning",
    "ideal": "cbr",
    "recommend": "cbr",
    "retain": "cbr",
    "generate": "generate",
    "experiment": "experiments",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        require_choice("command", cmd_name, _MODULES)
        module = import_module(f"logicpref.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        """click's own ways with these two would print an empty line, and exit with status 1."""
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            raise click.Abort from None
        except BrokenPipeError:
            drop_output()
            return Status.PIPE_CLOSED


@click.group(
    cls=_Commands,
    context_settings={
        "help_option_names": ["-h", "--help"],
        "show_default": True,
        "max_content_width": 100,
    },
)
@click.version_option(package_name="logicpref")
def logicpref() -> None:
    """State preferences, or learn them, and get answers that come with proofs.

    \b
    Example:
      logicpref query examples/dinner.cpn --verify
    """
