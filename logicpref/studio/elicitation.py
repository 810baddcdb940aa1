"""What the user has told the studio beside the text: the givens, and the interview's answers.

The server holds them once for all tabs. Each change is written to a recovery file, and then
announced to the tabs. "Start again" sets the answers aside, so that they can be restored.
"""

from collections.abc import Iterable
from typing import Any, NamedTuple

from nicegui import Event

from logicpref.base.phrases import count
from logicpref.elicitation.results import Reply
from logicpref.formats.recovery import RecoveryFile


class Responses(NamedTuple):
    """The conditions that are given, as they were typed, and the answers so far."""

    givens: tuple[str, ...] = ()
    answers: tuple[Reply, ...] = ()

    @property
    def description(self) -> str:
        givens = f", given {', '.join(self.givens)}," * bool(self.givens)
        return f"An interview with {count(len(self.answers), 'answer')}{givens} was set aside."


class Elicitation:
    """The givens and answers of a project, with events that announce their changes.

    `current` is immutable, so that work in another thread can read it safely.
    """

    def __init__(self, recovery: RecoveryFile) -> None:
        self.recovery = recovery
        self.current = Responses()
        self.set_aside: list[Responses] = []
        self.givens_changed = Event[[]]()
        self.answers_changed = Event[[]]()
        self.status_changed = Event[[]]()
        self._recover()

    def set_givens(self, givens: Iterable[str]) -> None:
        self._change(self.current._replace(givens=tuple(givens)))

    def set_answers(self, answers: Iterable[Reply]) -> None:
        self._change(self.current._replace(answers=tuple(answers)))

    def start_again(self) -> None:
        if self.current.answers:
            self._put_aside(self.current)
            self.set_answers([])

    def restore(self, entry: Responses) -> None:
        """Bring back answers with their givens. What they replace is set aside in turn."""
        if entry in self.set_aside:
            self.set_aside.remove(entry)
            self._put_aside_unless_in(entry, self.current)
            self._change(entry)

    def delete(self, entry: Responses) -> None:
        if entry in self.set_aside:
            self.set_aside.remove(entry)
            self._change(self.current)

    def _put_aside(self, entry: Responses) -> None:
        self.set_aside = [entry, *(each for each in self.set_aside if each != entry)]

    def _put_aside_unless_in(self, kept: Responses, entry: Responses) -> None:
        has_own_answers = entry.answers and entry.answers != kept.answers
        if has_own_answers or not set(entry.givens) <= set(kept.givens):
            self._put_aside(entry)

    def _change(self, new: Responses) -> None:
        old, self.current = self.current, new
        is_empty = new == Responses() and not self.set_aside
        self.recovery.write(None if is_empty else {"current": new, "set_aside": self.set_aside})
        if new.givens != old.givens:
            self.givens_changed.emit()
        if new.answers != old.answers:
            self.answers_changed.emit()
        self.status_changed.emit()

    def _recover(self) -> None:
        """Go on with the newest responses that a studio left, and set any others aside."""
        states = self.recovery.recover(_parse_state)
        if states:
            newest = states[0][0]
            for current, set_aside in states:
                self.set_aside += set_aside
                self._put_aside_unless_in(newest, current)
            self._change(newest)


def _parse_state(state: Any) -> tuple[Responses, list[Responses]]:
    current, *set_aside = (
        Responses(tuple(map(str, givens)), tuple(Reply(*each) for each in answers))
        for givens, answers in [state["current"], *state["set_aside"]]
    )
    return current, set_aside
