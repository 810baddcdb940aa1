"""Reads the `kind` statements. Each class is one pass over all of them."""

from functools import partial

from logicpref.base.problems import Place
from logicpref.formats.cpn.declarations import lookup
from logicpref.formats.cpn.syntax import Word
from logicpref.model.transform.kinds import Kinds


class _Pass:
    def __init__(self, kinds: Kinds) -> None:
        self._kinds = kinds


class _Names(_Pass):
    def kind(self, at: Place, name: Word, owner: Word | None, members: list[Word]) -> None:
        if owner is not None:
            lookup(lambda word: self._kinds.require_owner(str(word)), owner)
        lookup(lambda word: self._kinds.declare(_text(owner), str(word)), name)


class _Members(_Pass):
    def kind(self, at: Place, name: Word, owner: Word | None, members: list[Word]) -> None:
        for member in members:
            lookup(lambda word: self._kinds.add(_text(owner), str(name), str(word)), member)


class _Depths(_Pass):
    def kind(self, at: Place, name: Word, owner: Word | None, members: list[Word]) -> None:
        lookup(partial(self._kinds.above, _text(owner)), members[0])


def _text(owner: Word | None) -> str | None:
    return None if owner is None else str(owner)


PASSES = (_Names, _Members, _Depths)
