"""`Draft`: text that may be half written, and where each name in it is declared and used."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from logicpref.base.problems import Place
from logicpref.editing.roles import VARIABLES, Kind, Role, Sort, understand
from logicpref.formats.cpn.reader import keyword_of
from logicpref.formats.cpn.source import LINE_BREAK, Source, comment_start, split
from logicpref.model.domain.numbers import readings
from logicpref.model.domain.variable import LABEL_VALUES

_DECLARING = ("var", "labels", "numbers", "feature", "total", "outcome", "case")


class Symbol(NamedTuple):
    """One thing that has a name. A value is `of` a variable or a feature."""

    kind: Kind
    name: str
    of: str | None = None


class Mention(NamedTuple):
    """A word of a statement."""

    source: Source
    role: Role

    @property
    def place(self) -> Place:
        return self.source.place(self.role.word.start_pos, self.role.word.end_pos)


class Edit(NamedTuple):
    """Put this text in the place of what is there."""

    place: Place
    text: str


class Highlight(NamedTuple):
    """`kind` is that of a word, or `comment`."""

    place: Place
    kind: str


def mentions_in(source: Source) -> Iterator[Mention]:
    return (Mention(source, role) for role in understand(source.text).roles)


def last_line(source: Source) -> int:
    return source.line + source.text.count("\n")


class Draft:
    """The texts of some files, which are read as one. Statements are parsed only when needed.

    A position is a `Place`, with lines and columns that count from 1.
    """

    def __init__(self, texts: Mapping[str, str]) -> None:
        # A byte-order mark takes up a column in an editor that shows it.
        self.texts = {
            file: " " + text[1:] if text.startswith("\ufeff") else text
            for file, text in texts.items()
        }

    @cached_property
    def lines(self) -> dict[str, list[str]]:
        return {file: LINE_BREAK.split(text) for file, text in self.texts.items()}

    @cached_property
    def _statements_of(self) -> dict[str, list[Source]]:
        return {file: list(split(text, file)) for file, text in self.texts.items()}

    def statements(self, *keywords: str) -> list[Source]:
        """Those that start with one of these keywords, or else all."""
        every = (source for own in self._statements_of.values() for source in own)
        return [source for source in every if not keywords or keyword_of(source) in keywords]

    def statement_at(self, at: Place) -> Source | None:
        own = self._statements_of[at.file]
        before = bisect_right(own, at.line, key=lambda source: source.line)
        return own[before - 1] if before and at.line <= last_line(own[before - 1]) else None

    def mention_at(self, at: Place) -> Mention | None:
        """The word that a cursor is in, or touches."""
        source = self.statement_at(at)
        for mention in mentions_in(source) if source else ():
            place = mention.place
            if place.line == at.line and 0 <= at.column - place.column <= place.width:
                return mention
        return None

    @staticmethod
    def declaring(sources: Iterable[Source]) -> list[Source]:
        return [source for source in sources if keyword_of(source) in _DECLARING]

    @cached_property
    def declarations(self) -> dict[Symbol, Mention]:
        """The first of each."""
        found: dict[Symbol, Mention] = {}
        for source in self.declaring(self.statements()):
            for mention in mentions_in(source):
                if mention.role.declares:
                    found.setdefault(self.symbol_of(mention.role), mention)
        return found

    @cached_property
    def sorts(self) -> dict[str, Sort]:
        """For each variable, feature and total, how it is declared."""
        declared = self.declarations.items()
        return {each.name: at.role.sorts[0] for each, at in declared if each.kind == "name"}

    @cached_property
    def variables(self) -> list[str]:
        return [name for name, sort in self.sorts.items() if sort in VARIABLES]

    def values_of(self, name: str | None) -> list[str]:
        if name and self.sorts.get(name) == "labels":
            return list(LABEL_VALUES)
        return [each.name for each in self.declarations if name and each.of == name]

    def symbol_of(self, role: Role) -> Symbol:
        owner = role.of
        if isinstance(owner, int):
            owner = self.variables[owner] if owner < len(self.variables) else None
        return Symbol(role.kind, str(role.word), None if owner is None else str(owner))

    def mentions_of(self, symbol: Symbol, among: Iterable[Source] | None = None) -> list[Mention]:
        """Its declaration and its uses, in some statements or else in all."""
        sources = self.statements() if among is None else among
        return [
            mention
            for source in sources
            if may_spell(source.text, symbol.name)
            for mention in mentions_in(source)
            if self.symbol_of(mention.role) == symbol
        ]

    def highlights(self, file: str, lines: range) -> list[Highlight]:
        """The words and comments of some lines, in their order."""
        found = [
            Highlight(mention.place, _kind_shown(mention.role))
            for source in self._statements_of[file]
            if source.line < lines.stop and lines.start <= last_line(source)
            for mention in mentions_in(source)
        ]
        for number, line in enumerate(self.lines[file], 1):
            if number in lines and (start := comment_start(line)) is not None:
                found.append(
                    Highlight(Place(file, number, start + 1, len(line) - start), "comment")
                )
        return sorted(found)


def may_spell(text: str, name: str) -> bool:
    """Escapes and accents can spell a name in other ways."""
    return name in text or "\\" in text or not text.isascii()


def _kind_shown(role: Role) -> str:
    return "number" if role.kind == "value" and readings(role.word) else role.kind
