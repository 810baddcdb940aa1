"""The list of commands. Each is imported only when it is run, which keeps start-up short."""

from importlib import import_module

import click

from logicpref.errors import require_choice

_MODULES = {
    "check": "reasoning",
    "query": "reasoning",
    "verify": "reasoning",
    "best": "deciding",
    "rank": "deciding",
    "draw": "files",
    "convert": "files",
    "learn": "learning",
    "evaluate": "learning",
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
