"""Reads statements in any order into a model, and reports several mistakes at once.

Statements are sorted into stages, so that a name is defined before it is used: declarations, bins,
units, kinds, named outcomes, cases, and then all the rest. A `numbers` variable needs a breakpoint
at each number that the statements mention before anything can be encoded. So if there is such a
variable, the later stages run twice: once on trial to collect the numbers and their units, and once
to build the model.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from math import inf
from typing import NamedTuple

from logicpref.base import graph, limits
from logicpref.base.errors import InputError, LimitError
from logicpref.base.problems import FOR_SEVERAL_PEOPLE, Place, Problem
from logicpref.catalogue.catalogue import Catalogue
from logicpref.formats.cpn.contents import Contents
from logicpref.formats.cpn.declarations import Declarations, distinct, lookup
from logicpref.formats.cpn.kinds import PASSES
from logicpref.formats.cpn.outcomes import OutcomeReader
from logicpref.formats.cpn.shortcuts import shortcut
from logicpref.formats.cpn.sizes import require_within_limits
from logicpref.formats.cpn.source import Source
from logicpref.formats.cpn.syntax import OutcomeText, Statement, Test, Word, WordError, parse
from logicpref.model.domain.condition_specs import Tests
from logicpref.model.domain.intervals import ValueTest
from logicpref.model.domain.space import Outcome, OutcomeLike, Point, Space
from logicpref.model.model import Model, Query
from logicpref.model.transform.build import checked
from logicpref.model.transform.given import Given
from logicpref.model.transform.kinds import Kinds
from logicpref.model.transform.units import space_for

_FIRST_WORD = re.compile(r"\s*([A-Za-z]*)")
_NAMES, _DEFAULTS, _BINS, _UNITS, _KINDS, _OUTCOMES, _CASES, _LAST_STAGE = range(8)
_STAGES = {
    **dict.fromkeys(["var", "labels", "numbers", "feature"], _NAMES),
    **{"default": _DEFAULTS, "bins": _BINS, "unit": _UNITS, "outcome": _OUTCOMES, "case": _CASES},
    "kind": _KINDS,
}


class Parsed(NamedTuple):
    """A statement that is already parsed. `locate` gives an error in one of its words a place."""

    statement: Statement
    place: Place
    locate: Callable[[WordError], InputError]


Entry = Source | Parsed

_BARE_NAME = re.compile(r'[\w.-]+|"[^"]*"')


def read(entries: Iterable[Entry], file: str, most_errors: float = limits.ERRORS_SHOWN) -> Model:
    """Return the model that these statements make.

    Reading stops after `most_errors` mistakes. `file` is named in errors that belong to no
    statement.
    """
    entries = list(entries)
    try:
        return _read(entries, file, most_errors)
    except InputError as error:
        files = {each.file if isinstance(each, Source) else each.place.file for each in entries}
        problems = list(error.problems)
        clashes = [at for at, each in enumerate(problems) if _is_contradiction(each)]
        if len(files) < 2 or not clashes:
            raise
        last = problems[clashes[-1]]
        problems[clashes[-1]] = replace(last, message=f"{last.message} {FOR_SEVERAL_PEOPLE}")
        raise type(error)(problems) from None


def _is_contradiction(problem: Problem) -> bool:
    """Return whether an error may come from statements that are each right on their own."""
    return problem.code in ("rule-cycle", "duplicate", "bad-statement")


def _read(entries: list[Entry], file: str, most_errors: float) -> Model:
    stages: dict[int, list[Entry]] = defaultdict(list)
    written: dict[str, list[Source]] = defaultdict(list)
    for entry in entries:
        keyword = keyword_of(entry)
        stages[_STAGES.get(keyword, _LAST_STAGE)].append(entry)
        if isinstance(entry, Source):
            written[keyword].append(entry)
    problems = _Problems(most_errors)

    declared = Declarations()
    # A total's mistakes in syntax are reported later, along with its amounts.
    totals = _Problems(inf).parsed(e for e in stages[_LAST_STAGE] if keyword_of(e) == "total")
    declaring = stages[_NAMES] + stages[_DEFAULTS] + stages[_BINS] + stages[_UNITS]
    for entry in [*problems.parsed(declaring), *totals]:
        problems.apply(declared, entry)
    _declare_kinds(declared, list(problems.parsed(stages[_KINDS])), problems)
    if problems.found or not declared.variables:
        # Every use of a broken declaration would be reported too, so check only syntax from here.
        for _ in problems.parsed(stages[_OUTCOMES] + stages[_CASES] + stages[_LAST_STAGE]):
            pass
        problems.raise_any()
        message = "no variable is declared. Start with a line such as 'var wine: red, white'."
        raise InputError(message, Place(file, 1, 1), "no-data")

    space = Space(tuple(declared.variables.values()))
    require_within_limits(written, len(space), len(declared.features))

    def contents_in(space: Space, problems: _Problems) -> Contents:
        contents = Contents(space, declared)
        _define_outcomes(contents, list(problems.parsed(stages[_OUTCOMES])), problems)
        rest = stages[_CASES] + stages[_LAST_STAGE]
        for entry in problems.parsed(e for e in rest if not _applied_by_shortcut(contents, e)):
            problems.apply(contents, entry)
        return contents

    space = space_for(space, lambda trial: contents_in(trial, _Problems(most_errors)))
    contents = contents_in(space, problems)
    try:
        model = checked(contents.model(contents.net()))
    except InputError as error:
        problems.add(error.at(Place(file)))
    problems.raise_any()
    return model


def read_query(model: Model, text: str, origin: str, items: Catalogue | None = None) -> Query:
    """Read a query as it is written after the word `query`. It may name `items` too.

    `origin` stands for the file's name in error messages, here and in the functions below.
    """
    source = Source(origin, 1, text)
    return _query(model, items, parse(source, "question"), source)


def read_with_items(
    entries: Sequence[Entry],
    file: str,
    items_for: Callable[[Model], Catalogue],
    most_errors: float = limits.ERRORS_SHOWN,
) -> tuple[Model, Catalogue]:
    """Read a model whose queries may name items, and return it with those items.

    The items can be read only once there is a model, so the queries are read last. The model is
    returned in the units of the items.
    """
    sources = [each for each in entries if isinstance(each, Source) and keyword_of(each) == "query"]
    deferred = set(map(id, sources))
    model = read((entry for entry in entries if id(entry) not in deferred), file, most_errors)
    items = items_for(model)
    model = items.model
    queries = (replace(_query(model, items, parse(s), s), place=s.place()) for s in sources)
    return replace(model, queries=(*model.queries, *queries)), items


def _query(model: Model, items: Catalogue | None, statement: Statement, source: Source) -> Query:
    *sides, expect = statement.parts
    better, worse = (_outcome(model, items, side, source) for side in sides)
    names = tuple(side.spelled() if side.form == "named" else None for side in sides)
    return Query(better, worse, expect, names=names)


def read_outcome(model: Model, text: str, items: Catalogue | None) -> OutcomeLike:
    """Read a command's argument: a name, which needs no quotes, or an outcome as in a file."""
    is_an_id = items is not None and items.row_of(text) is not None
    if text in model.named or is_an_id or not re.search(r"[({\"]", text):
        return text
    source = Source("the outcome", 1, text)
    outcome: OutcomeText = parse(source, "outcome")
    return str(outcome.head) if outcome.is_a_name else _outcome(model, items, outcome, source)


def _outcome(model: Model, items: Catalogue | None, text: OutcomeText, source: Source) -> Outcome:
    """Resolve an outcome, which may name an item, and may have numbers that the model lacks."""
    space = model.space.opened()
    named: dict[str, Point] = {}
    try:
        if text.form == "named":
            named = _named(model, space, items, text)
        return space.decode(OutcomeReader(space, named)(text))
    except WordError as error:
        raise error.within(source) from None


def _named(
    model: Model, space: Space, items: Catalogue | None, text: OutcomeText
) -> dict[str, Point]:
    """Return the item or outcome that a text names. If there is none, return all the names."""
    if items is not None and (row := lookup(items.row_of, text.head)) is not None:
        replaced = {name for settings in text.changes for name, _ in settings}
        outcome = lookup(lambda _: items.outcome_to_compare(row, replaced), text.head)
        return {text.head: space.point(outcome)}
    if text.head in model.named:
        return {text.head: space.point(model.outcome(text.head))}
    return dict.fromkeys([*(() if items is None else items), *model.named], ())


def read_given(text: str, origin: str) -> Given:
    """Read conditions as they are written after the word `if`."""
    source = Source(origin, 1, text)
    if _BARE_NAME.fullmatch(name := text.strip()):
        raise InputError(
            f"a condition needs a value, as in '{name} = yes'.", source.place(), "syntax"
        )
    tests: list[Test] = parse(source, "given") if text.strip() else []
    try:
        distinct(test.name for test in tests if test.relation == "in")
    except WordError as error:
        raise error.within(source) from None
    given: dict[str, list[ValueTest]] = defaultdict(list)
    for test in tests:
        given[str(test.name)].append(test.of_value)
    return {name: Tests(own) for name, own in given.items()}


def read_settings(text: str, origin: str) -> dict[str, str]:
    """Read a list of the form `name = value, ...`."""
    source = Source(origin, 1, text)
    settings: list[tuple[Word, Word]] = parse(source, "settings") if text.strip() else []
    try:
        names = distinct(name for name, _ in settings)
    except WordError as error:
        raise error.within(source) from None
    return {name: str(value) for name, (_, value) in zip(names, settings)}


def keyword_of(entry: Entry) -> str:
    """Return a statement's first word in lower case, or its kind if it is already parsed."""
    if isinstance(entry, Parsed):
        return entry.statement.kind
    word = _FIRST_WORD.match(entry.text)
    return word[1].lower() if word else ""


class _Problems:
    """Parses and applies statements, and collects their errors until there are `most`."""

    def __init__(self, most: float) -> None:
        self.found: list[Problem] = []
        self._most = most

    def add(self, error: InputError) -> None:
        if error.problems[0].code == "limit":
            raise LimitError(error.problems)
        self.found += error.problems
        if len(self.found) >= self._most:
            self.raise_any()

    def raise_any(self) -> None:
        if self.found:
            raise InputError(sorted(self.found, key=lambda problem: problem.place or Place("")))

    def parsed(self, entries: Iterable[Entry]) -> Iterable[Parsed]:
        for entry in entries:
            try:
                yield parsed(entry)
            except InputError as error:
                self.add(error)

    def apply(self, target: object, entry: Parsed) -> None:
        """Call the method of `target` that is named after the statement, and keep any error."""
        try:
            getattr(target, entry.statement.kind)(entry.place, *entry.statement.parts)
        except WordError as error:
            self.add(entry.locate(error))
        except InputError as error:
            self.add(error.at(entry.place))


def _applied_by_shortcut(contents: Contents, entry: Entry) -> bool:
    """Try the fast path. On any error, return False, so that the parser can locate it."""
    if isinstance(entry, Parsed) or (statement := shortcut(entry.text)) is None:
        return False
    place = Place(entry.file, entry.line, 1, len(entry.text), entry.text)
    try:
        getattr(contents, statement.kind)(place, *statement.parts)
    except (WordError, InputError):
        return False
    return True


def parsed(entry: Entry) -> Parsed:
    """Return a statement in its parsed form."""
    if isinstance(entry, Parsed):
        return entry
    return Parsed(parse(entry), entry.place(), lambda error: error.within(entry))


def _declare_kinds(declared: Declarations, entries: list[Parsed], problems: _Problems) -> None:
    """Give the variables and features their taxonomies, unless some declaration is broken."""
    if not entries:
        return
    kinds = Kinds({**declared.variables, **declared.features}, declared.totals)
    for one_pass in PASSES:
        for entry in () if problems.found else entries:
            problems.apply(one_pass(kinds), entry)
    if not problems.found:
        declared.variables = {name: kinds.given_to(v) for name, v in declared.variables.items()}
        declared.features = {name: kinds.given_to(f) for name, f in declared.features.items()}


def _define_outcomes(contents: Contents, entries: list[Parsed], problems: _Problems) -> None:
    """Define each named outcome after the one that it is built on."""
    names = [entry.statement.parts[0] for entry in entries]
    texts = [entry.statement.parts[1] for entry in entries]
    first = {str(name): at for at, name in reversed(list(enumerate(names)))}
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
