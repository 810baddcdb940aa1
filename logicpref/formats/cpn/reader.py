"""Reads statements in any order into a model, and reports several mistakes at once."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import NamedTuple

from logicpref import limits
from logicpref.errors import InputError, LimitError
from logicpref.formats.cpn.contents import Contents
from logicpref.formats.cpn.declarations import Declarations, distinct
from logicpref.formats.cpn.outcomes import OutcomeReader
from logicpref.formats.cpn.shortcuts import shortcut
from logicpref.formats.cpn.sizes import require_room
from logicpref.formats.cpn.source import Source
from logicpref.formats.cpn.syntax import Statement, Word, WordError, parse
from logicpref.model import graph
from logicpref.model.model import Model, Query
from logicpref.model.space import Space
from logicpref.problems import Place, Problem

_FIRST_WORD = re.compile(r"\s*([A-Za-z]*)")
_NAMES, _BINS, _OUTCOMES, _CASES, _LAST_STAGE = range(5)
_STAGES = {
    **dict.fromkeys(["var", "labels", "feature"], _NAMES),
    **{"bins": _BINS, "outcome": _OUTCOMES, "case": _CASES},
}


class Parsed(NamedTuple):
    """A statement that is parsed already, as those of an XML file are."""

    statement: Statement
    place: Place
    locate: Callable[[WordError], InputError]


Entry = Source | Parsed


def read(entries: Iterable[Entry], file: str) -> Model:
    """The model that these statements make. `file` is named if they declare nothing."""
    stages: dict[int, list[Entry]] = defaultdict(list)
    written: dict[str, list[Source]] = defaultdict(list)
    for entry in entries:
        keyword = _keyword(entry)
        stages[_STAGES.get(keyword, _LAST_STAGE)].append(entry)
        if isinstance(entry, Source):
            written[keyword].append(entry)
    problems = _Problems()

    declared = Declarations()
    for entry in problems.parsed(stages[_NAMES] + stages[_BINS]):
        problems.apply(declared, entry)
    if problems.found or not declared.variables:
        # Every use of a broken declaration would be reported too, so check only syntax from here.
        for _ in problems.parsed(stages[_OUTCOMES] + stages[_CASES] + stages[_LAST_STAGE]):
            pass
        problems.raise_any()
        message = "no variable is declared. Start with a line such as 'var wine: red, white'."
        raise InputError(message, Place(file, 1, 1), "no-data")

    space = Space(tuple(declared.variables.values()))
    require_room(written, len(space), len(declared.features))
    contents = Contents(space, tuple(declared.features.values()))
    _define_outcomes(contents, list(problems.parsed(stages[_OUTCOMES])), problems)
    rest = (e for e in stages[_CASES] + stages[_LAST_STAGE] if not _took_shortcut(contents, e))
    for entry in problems.parsed(rest):
        problems.apply(contents, entry)
    try:
        net = contents.net()
    except InputError as error:
        problems.add(error.at(Place(file)))
    problems.raise_any()
    return contents.model(net)


def read_query(model: Model, text: str, origin: str = "query") -> Query:
    """A query as it is written after the word `query`."""
    source = Source(origin, 1, text)
    *sides, expect = parse(source, "question").parts
    try:
        better, worse = map(model.space.decode, map(OutcomeReader(model.space, model.named), sides))
    except WordError as error:
        raise error.within(source) from None
    return Query(better, worse, expect)


def read_settings(text: str, origin: str) -> dict[str, str]:
    """`name = value, ...`."""
    source = Source(origin, 1, text)
    settings: list[tuple[Word, Word]] = parse(source, "settings") if text.strip() else []
    try:
        names = distinct(name for name, _ in settings)
    except WordError as error:
        raise error.within(source) from None
    return {name: str(value) for name, (_, value) in zip(names, settings)}


def _keyword(entry: Entry) -> str:
    if isinstance(entry, Parsed):
        return entry.statement.kind
    word = _FIRST_WORD.match(entry.text)
    return word[1].lower() if word else ""


class _Problems:
    """Runs statements, and keeps their errors until there are enough to show."""

    def __init__(self) -> None:
        self.found: list[Problem] = []

    def add(self, error: InputError) -> None:
        if isinstance(error, LimitError):
            raise error
        self.found += error.problems
        if len(self.found) >= limits.ERRORS_SHOWN:
            self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise InputError(sorted(self.found, key=lambda problem: problem.place or Place("")))

    def parsed(self, entries: Iterable[Entry]) -> Iterable[Parsed]:
        for entry in entries:
            try:
                yield entry if isinstance(entry, Parsed) else _parse(entry)
            except InputError as error:
                self.add(error)

    def apply(self, target: object, entry: Parsed) -> None:
        try:
            getattr(target, entry.statement.kind)(entry.place, *entry.statement.parts)
        except WordError as error:
            self.add(entry.locate(error))
        except InputError as error:
            self.add(error.at(entry.place))


def _took_shortcut(contents: Contents, entry: Entry) -> bool:
    if isinstance(entry, Parsed) or (statement := shortcut(entry.text)) is None:
        return False
    place = Place(entry.file, entry.line, 1, len(entry.text), entry.text)
    try:
        getattr(contents, statement.kind)(place, *statement.parts)
    except (WordError, InputError):
        return False
    return True


def _parse(source: Source) -> Parsed:
    return Parsed(parse(source), source.place(), lambda error: error.within(source))


def _define_outcomes(contents: Contents, entries: list[Parsed], problems: _Problems) -> None:
    """Define each named outcome after the one that it is built on."""
    names = [entry.statement.parts[0] for entry in entries]
    texts = [entry.statement.parts[1] for entry in entries]
    first = {name: at for at, name in reversed(list(enumerate(names)))}
    bases = {
        at: [first[text.head]] if text.form == "named" and text.head in first else []
        for at, text in enumerate(texts)
    }
    for at in graph.postorder(bases):
        if bases[at] and texts[at].head not in contents.named:
            circular = WordError(f"{names[at]} is defined in terms of itself.", texts[at].head)
            problems.add(entries[at].locate(circular))
        else:
            problems.apply(contents, entries[at])
        # A broken definition still takes its name, so that its uses are not errors too.
        contents.named.setdefault(str(names[at]), (0,) * len(contents.space))
    for name in names:
        contents.named[str(name)] = contents.named.pop(name)
