"""The list of commands. Each is imported only when it is run, which keeps start-up short."""

from importlib import import_module
from typing import Any

import click

from logicpref.base.arguments import require_choice
from logicpref.cli.output import drop_output
from logicpref.cli.status import Status

_TASKS = {
    "Write a model": {
        "init": "init",
        "studio": "editors",
        "lsp": "editors",
        "check": "reasoning",
        "diff": "choosing",
        "draw": "files",
        "convert": "files",
    },
    "Ask what is better": {"query": "reasoning", "why": "choosing", "verify": "reasoning"},
    "Choose": {
        "best": "choosing",
        "rank": "choosing",
        "agree": "groups",
        "options": "configuring",
        "ask": "ask",
    },
    "Learn from choices": {"learn": "learning", "evaluate": "learning", "shares": "learning"},
    "Recommend from cases": {"ideal": "cbr", "recommend": "cbr", "retain": "cbr", "prune": "cbr"},
    "Study": {"generate": "generate", "experiment": "experiments"},
}
_MODULES = {name: module for commands in _TASKS.values() for name, module in commands.items()}
_HELP_LENGTH = 100  # no first sentence is longer, so none is cut


class _Commands(click.Group):
    """A click group that imports its commands lazily, and lists them by task in `--help`."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command:
        require_choice("command", cmd_name, _MODULES)
        module = import_module(f"logicpref.cli.{_MODULES[cmd_name]}")
        command: click.Command = getattr(module, cmd_name)
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, _MODULES))
        for task, names in _TASKS.items():
            helps = (self.get_command(ctx, name).get_short_help_str(_HELP_LENGTH) for name in names)
            with formatter.section(task):
                formatter.write_dl([(name.ljust(width), text) for name, text in zip(names, helps)])

    def invoke(self, ctx: click.Context) -> Any:
        """Run the command, and take over the handling of Ctrl-C and of a closed pipe.

        Left to itself, click would print an empty line for Ctrl-C, and exit with status 1 for a
        closed pipe.
        """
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
