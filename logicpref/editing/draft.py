"""`Draft`: a snapshot of text that may be half written, with its symbol table.

The text is split into statements, and each is parsed only when a request needs it. `roles` caches
the result by the statement's text, so a new draft after each key costs little.
"""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from logicpref.base.problems import Place
from logicpref.editing.roles import NO_ROWS, VARIABLES, Kind, Role, Sort, analyse_statement
from logicpref.formats.cpn.reader import keyword_of
from logicpref.formats.cpn.source import LINE_BREAK, Source, code_of, comment_start, split
from logicpref.model.domain.numbers import readings
from logicpref.model.domain.variable import LABEL_VALUES

_DECLARING = ("var", "default", "labels", "numbers", "feature", "total", "kind", "outcome", "case")


class Symbol(NamedTuple):
    """The identity of a named thing. For a value, `of` is its variable or feature."""

    kind: Kind
    name: str
    of: str | None = None


class Mention(NamedTuple):
    """One occurrence of a word: the statement that it is in, and its role there."""

    source: Source
    role: Role

    @property
    def place(self) -> Place:
        return self.source.place(self.role.word.start_pos, self.role.word.end_pos)


class Edit(NamedTuple):
    """A replacement of the text at `place` with `text`."""

    place: Place
    text: str


class Highlight(NamedTuple):
    """A span for syntax highlighting. `kind` is a `Kind` of word, or "comment"."""

    place: Place
    kind: str


def mentions_in(source: Source, rows: range | None = None) -> Iterator[Mention]:
    """Yield the words of a statement in order, up to its first syntax error.

    With `rows`, the rows of a table that lie outside these positions may be left out.
    """
    return (Mention(source, role) for role in analyse_statement(source.text, rows).roles)


def _mentions_on(source: Source, lines: range) -> Iterator[Mention]:
    span = source.offsets(lines)
    return (each for each in mentions_in(source, span) if each.role.word.start_pos in span)


def _rows_that_may_name(source: Source, symbol: Symbol) -> range | None:
    """Return all rows or none. A table's rows hold only values, of the variables in its head."""
    is_value = symbol.of is not None and may_mention(source.text, symbol.of)
    return None if is_value else NO_ROWS


def last_line(source: Source) -> int:
    """Return the number of the line on which a statement ends."""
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
        """Return the statements that start with one of these keywords, or all if none is given."""
        every = (source for own in self._statements_of.values() for source in own)
        return [source for source in every if not keywords or keyword_of(source) in keywords]

    def statement_at(self, at: Place) -> Source | None:
        """Return the statement that covers a position's line, if there is one."""
        own = self._statements_of[at.file]
        before = bisect_right(own, at.line, key=lambda source: source.line)
        return own[before - 1] if before and at.line <= last_line(own[before - 1]) else None

    def mention_at(self, at: Place) -> Mention | None:
        """Return the word that a cursor is in or touches, if there is one."""
        source = self.statement_at(at)
        for mention in _mentions_on(source, range(at.line, at.line + 1)) if source else ():
            place = mention.place
            if 0 <= at.column - place.column <= place.width:
                return mention
        return None

    @staticmethod
    def declaring(sources: Iterable[Source]) -> list[Source]:
        """Return those of the statements that can declare a name."""
        return [source for source in sources if keyword_of(source) in _DECLARING]

    @cached_property
    def declarations(self) -> dict[Symbol, Mention]:
        """The first declaration of each symbol. As for the reader, a `default var` comes last."""
        found: dict[Symbol, Mention] = {}
        defaults: dict[Symbol, Mention] = {}
        for source in self.declaring(self.statements()):
            own = defaults if keyword_of(source) == "default" else found
            for mention in mentions_in(source):
                if mention.role.declares:
                    own.setdefault(self.symbol_of(mention.role), mention)
        return found | {
            each: mention
            for each, mention in defaults.items()
            if Symbol("name", each.of or each.name) not in found
        }

    @cached_property
    def sorts(self) -> dict[str, Sort]:
        """The keyword that declares each variable, feature, total and kind of labels, by name."""
        declared = self.declarations.items()
        return {each.name: at.role.sorts[0] for each, at in declared if each.kind == "name"}

    @cached_property
    def variables(self) -> list[str]:
        return [name for name, sort in self.sorts.items() if sort in VARIABLES]

    def values_of(self, name: str | None) -> list[str]:
        if name and self.sorts.get(name) in ("labels", "kind"):
            return list(LABEL_VALUES)
        own = (each for each in self.declarations if name and each.of == name)
        return [each.name for each in own if not self.is_kind(each)]

    def kinds_of(self, name: str | None) -> list[str]:
        """Return the kinds of a variable's or a feature's values."""
        own = (each for each in self.declarations if name and each.of == name)
        return [each.name for each in own if self.is_kind(each)]

    def is_kind(self, symbol: Symbol) -> bool:
        return symbol in self.declarations and "kind" in self.declarations[symbol].role.sorts

    def is_ordered(self, name: str) -> bool:
        """Return whether a variable's values are declared with `<` between them."""
        declared = self.declarations.get(Symbol("name", name))
        lines = declared.source.text.split("\n") if declared and self.sorts[name] == "var" else []
        return any("<" in code_of(line) for line in lines)

    def symbol_of(self, role: Role) -> Symbol:
        """Return the symbol that a word refers to, resolving a value's position to its variable."""
        owner = role.of
        if isinstance(owner, int):
            owner = self.variables[owner] if owner < len(self.variables) else None
        return Symbol(role.kind, str(role.word), None if owner is None else str(owner))

    def mentions_of(self, symbol: Symbol, among: Iterable[Source] | None = None) -> list[Mention]:
        """Return a symbol's declarations and uses, in the statements `among` or else in all."""
        sources = self.statements() if among is None else among
        return [
            mention
            for source in sources
            if may_mention(source.text, symbol.name)
            for mention in mentions_in(source, _rows_that_may_name(source, symbol))
            if self.symbol_of(mention.role) == symbol
        ]

    def highlights(self, file: str, lines: range) -> list[Highlight]:
        """Return the words and comments of some lines, in the order of the text."""
        found = [
            Highlight(mention.place, _kind_shown(mention.role))
            for source in self._statements_of[file]
            if source.line < lines.stop and lines.start <= last_line(source)
            for mention in _mentions_on(source, lines)
        ]
        for number, line in enumerate(self.lines[file], 1):
            if number in lines and (start := comment_start(line)) is not None:
                found.append(
                    Highlight(Place(file, number, start + 1, len(line) - start), "comment")
                )
        return sorted(found)


def may_mention(text: str, name: str) -> bool:
    """Return False only if the name cannot occur in the text, which saves parsing it.

    Escapes and combining accents can spell a name in other ways, so a text with a backslash or a
    non-ASCII character always passes.
    """
    return name in text or "\\" in text or not text.isascii()


def _kind_shown(role: Role) -> str:
    return "number" if role.kind == "value" and readings(role.word) else role.kind
