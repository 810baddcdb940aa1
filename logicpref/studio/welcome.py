"""What the studio shows when it was given no file."""

from nicegui import ui

from logicpref.studio.projects import EXAMPLES
from logicpref.studio.widgets import box, text


def welcome() -> None:
    with box("welcome", "main"):
        text("logicpref studio", tag="h1")
        text("Say what you like, and watch what follows. Start from an example:", "lead")
        with box("examples"):
            for name, example in EXAMPLES.items():
                with ui.link(target=f"/?example={name}").classes("example"):
                    text(example.title, tag="h2")
                    text(example.about)
        text("To work on a file of your own, run:", "quiet")
        text("logicpref studio FILE.cpn --items CATALOGUE.csv", "code")
