"""The two ways in which `ask` talks: with a person, and with a program."""

import shutil
import sys
from typing import Protocol, cast

import click

from logicpref.cli.output import note, show, show_json
from logicpref.elicitation.interview import Interview
from logicpref.elicitation.results import Question
from logicpref.model.model import Model
from logicpref.views.interviews import InterviewView

_COMMANDS = {word: word for word in ("a", "b", "=", "skip", "undo", "quit")}
# Terminals send the arrows in two ways, and Windows in two more: its number pad has its own codes.
_LEFT_ARROW = ("\x1b[D", "\x1bOD", "\xe0K", "\x00K")
_RIGHT_ARROW = ("\x1b[C", "\x1bOC", "\xe0M", "\x00M")
_BACKSPACE = ("\x7f", "\x08")
_KEYS = {
    **dict.fromkeys(("1", *_LEFT_ARROW), "a"),
    **dict.fromkeys(("2", *_RIGHT_ARROW), "b"),
    **dict.fromkeys(("u", *_BACKSPACE), "undo"),
    **{"e": "=", "s": "skip", "q": "quit"},
}
_SHORT_LIST_LENGTH = 3


class Dialogue(Protocol):
    """How `ask` puts its questions and reads the answers."""

    def ask(self, interview: Interview) -> str:
        """Put the current question, and return "a", "b", "=", "skip", "undo" or "quit"."""

    def end(self, interview: Interview) -> None: ...

    def agrees(self, offer: str) -> bool: ...


class ProgramDialogue:
    """The dialogue of `--json`: it prints a JSON object a line, and reads a word a line."""

    def ask(self, interview: Interview) -> str:
        while True:
            show_json(interview.to_json())
            line = sys.stdin.readline() or "quit"
            if command := _COMMANDS.get(line.strip().lower()):
                return command
            note(f"Expected one of {', '.join(_COMMANDS)}; not {line.strip()[:60]!r}.")

    def end(self, interview: Interview) -> None:
        short_list = [vars(each) for each in interview.short_list(_SHORT_LIST_LENGTH)]
        summary = {key: getattr(interview, key) for key in ("asked", "pick", "confidence")}
        show_json(summary | {"short_list": short_list})

    def agrees(self, offer: str) -> bool:
        return False


class PersonDialogue:
    """The dialogue for a person. An answer is one key in a terminal, or one line from a pipe."""

    def __init__(self, model: Model) -> None:
        self._model = model

    @property
    def _view(self) -> InterviewView:
        """A new view each time, since the window may have been resized since the last question."""
        return InterviewView(self._model, shutil.get_terminal_size((100, 24)).columns)

    def _key(self) -> str:
        try:
            return click.getchar() if sys.stdin.isatty() else sys.stdin.readline() or "quit"
        except EOFError:
            return "quit"

    def ask(self, interview: Interview) -> str:
        view = self._view
        if interview.asked:
            show(view.progress(interview))
        show(view.question(cast(Question, interview.question), interview.asked + 1))
        while True:
            show(view.keys())
            key = self._key().strip()
            if command := _KEYS.get(key) or (_KEYS | _COMMANDS).get(key.lower()):
                show([f"> {command}"])
                return command

    def end(self, interview: Interview) -> None:
        show(self._view.ending(interview, interview.short_list(_SHORT_LIST_LENGTH)))

    def agrees(self, offer: str) -> bool:
        show(["", f"{offer} [y/N]"])
        return self._key().strip().lower() in ("y", "yes")
