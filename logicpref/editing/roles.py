"""Classifies each word of a statement as a keyword, number, name, value, outcome or case.

It looks at one statement alone, so it does not know what is declared. A role also records which
words could stand in its position, which is what completion needs. A new kind of statement in the
grammar needs a method of the same name in `_Statements`.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from logicpref.editing.unfinished import PrefixParse, is_keyword, parse_prefix
from logicpref.formats.cpn.outcomes import items_in
from logicpref.formats.cpn.rows import rows_in
from logicpref.formats.cpn.syntax import (
    Compound,
    DirectionText,
    FormulaText,
    OutcomeText,
    Row,
    Scale,
    Setting,
    Statement,
    Test,
    Word,
)
from logicpref.model.domain.intervals import COMPARATORS

Kind = Literal["keyword", "number", "name", "value", "outcome", "case"]
"""Variables, features, totals and kinds of labels are each a `name`, as no two of them may be
called alike. For the same reason, a kind of values is a `value`."""

Sort = Literal["var", "labels", "numbers", "feature", "total", "kind"]
"""The statement that declares a name."""

VARIABLES: tuple[Sort, ...] = ("var", "labels", "numbers")
_CONSTRAINED: tuple[Sort, ...] = (*VARIABLES, "feature", "total", "kind")
_STATEMENTS_CACHED = 20_000  # an edit changes one or two, and the rest need no second parse
# Each key that is typed in a long statement makes another text, so only a few of those are kept.
_SHORT = 2_000
_LONG_CACHED = 16

NO_ROWS = range(0)


class Role(NamedTuple):
    """What one word stands for in its statement.

    Attributes:
        word: The token, with its position in the statement.
        kind: What kind of thing it names.
        declares: Whether this is a declaration, and not a use.
        of: For a value, the name of its variable or feature. In a positional outcome, it is the
            position of the variable.
        sorts: For a name, the kinds of declaration that it may refer to. A value has "kind" here
            if it may be a kind of values, or is declared as one.
        taken: Words that the statement has used already, which completion does not offer here.
        among: If not None, the only words that may stand here.
    """

    word: Word
    kind: Kind
    declares: bool = False
    of: str | int | None = None
    sorts: Sequence[Sort] = ()
    taken: Collection[str] = ()
    among: Collection[str] | None = None


class StatementRoles(NamedTuple):
    """The `roles` of a statement's words in order, and the `end` of its valid part."""

    roles: tuple[Role, ...]
    end: int


def analyse_statement(text: str, rows: range | None = None) -> StatementRoles:
    """Return the roles of the words in a statement, which may be incomplete or have an error.

    A table may have a million words. With `rows`, those of its rows that lie outside these
    positions may be left out.
    """
    return _of_short(text) if len(text) <= _SHORT else _analysed(_parse_long(text), rows)


@lru_cache(_STATEMENTS_CACHED)
def _of_short(text: str) -> StatementRoles:
    return _analysed(parse_prefix(text), None)


_parse_long = lru_cache(_LONG_CACHED)(parse_prefix)


def _analysed(parsed: PrefixParse, rows: range | None) -> StatementRoles:
    keywords = (Role(token, "keyword") for token in parsed.tokens if is_keyword(token.type))
    written = (role for role in roles_in(parsed.statement, rows) if role.word.start_pos is not None)
    roles = sorted([*keywords, *written], key=lambda role: role.word.start_pos or 0)
    return StatementRoles(tuple(roles), parsed.end)


def roles_in(statement: Statement | None, rows: range | None = None) -> Iterator[Role]:
    """Yield the roles of a parsed statement's names, values and numbers, even made-up ones."""
    if statement is not None:
        parts = statement.parts
        if statement.kind == "allow" and rows is not None:
            parts = [parts[0], [part for part in parts[1] if _may_overlap(part, rows)]]
        yield from getattr(_Statements, statement.kind)(*parts)


def _may_overlap(part: Row | Word, span: range) -> bool:
    """Return whether a row, or a run of plain rows, may have a word at some of these positions."""
    words = [word for cell in part.cells for word in cell] if isinstance(part, Row) else [part]
    return any(
        (word.start_pos or 0) < span.stop and span.start <= (word.end_pos or 0) for word in words
    )


class _Statements:
    """Each method is named after its statement, and takes the parts that the grammar gives it."""

    @staticmethod
    def var(name: Word, listed: list[Word] | Scale) -> Iterator[Role]:
        yield Role(name, "name", declares=True, sorts=["var"])
        values = listed.values if isinstance(listed, Scale) else listed
        yield from (Role(value, "value", declares=True, of=name) for value in values)

    default = var

    @staticmethod
    def labels(names: list[Word]) -> Iterator[Role]:
        yield from (Role(name, "name", declares=True, sorts=["labels"]) for name in names)

    @staticmethod
    def numbers(names: list[Word]) -> Iterator[Role]:
        yield from (Role(name, "name", declares=True, sorts=["numbers"]) for name in names)

    @staticmethod
    def feature(name: Word, listed: list[Word] | Scale) -> Iterator[Role]:
        yield Role(name, "name", declares=True, sorts=["feature"])
        values = listed.values if isinstance(listed, Scale) else listed
        if [(word.type, word.lower()) for word in values] == [("BARE", "number")]:
            yield Role(values[0], "keyword")
        else:
            yield from (Role(value, "value", declares=True, of=name) for value in values)

    @staticmethod
    def kind(name: Word, owner: Word | None, members: list[Word]) -> Iterator[Role]:
        taken = [name, *members]
        if owner is None:
            yield Role(name, "name", declares=True, sorts=["kind"])
            yield from (Role(m, "name", sorts=["labels", "kind"], taken=taken) for m in members)
        else:
            yield Role(name, "value", declares=True, of=owner, sorts=["kind"])
            yield Role(owner, "name", sorts=["var", "feature"])
            yield from (Role(m, "value", of=owner, sorts=["kind"], taken=taken) for m in members)

    @staticmethod
    def unit(name: Word, symbol: Word) -> Iterator[Role]:
        yield Role(name, "name", sorts=["numbers", "var", "feature"])
        yield Role(symbol, "keyword")

    @staticmethod
    def range(name: Word, *ends: Word) -> Iterator[Role]:
        yield Role(name, "name", sorts=["numbers"])
        yield from _numbers(ends)

    @staticmethod
    def bins(name: Word, cuts: list[Word]) -> Iterator[Role]:
        yield Role(name, "name", sorts=["var"])
        yield from _numbers(cuts)

    @staticmethod
    def distance(name: Word, weight: Word) -> Iterator[Role]:
        yield from _variables([name])
        yield from _numbers([weight])

    @staticmethod
    def prefer(name: Word, order: Any, scope: Any, freed: list[Word] | None) -> Iterator[Role]:
        yield from _variables([name])
        if isinstance(order, DirectionText):
            yield from _numbers([order.centre])
        else:
            yield from _values(name, [value for tier in order for value in tier])
        yield from _scope([name], scope if isinstance(scope, list) else None, freed)

    @staticmethod
    def trade_off(
        better: list[Setting],
        worse: list[Setting],
        tests: list[Test] | None,
        freed: list[Word] | None,
    ) -> Iterator[Role]:
        traded = [name for name, _ in better]
        yield from _settings(better)
        yield from _settings(worse, among=traded)
        yield from _scope(traded, tests, freed)

    @staticmethod
    def priority(order: list[list[Word]], tests: list[Test] | None) -> Iterator[Role]:
        names = [name for tier in order for name in tier]
        yield from _variables(names)
        yield from _scope(names, tests, None)

    @staticmethod
    def indifferent(names: list[Word], values: list[Word] | None) -> Iterator[Role]:
        yield from _variables(names)
        yield from _values(names[0], values or [])

    @staticmethod
    def rest() -> Iterator[Role]:
        yield from ()

    @staticmethod
    def total(name: Word, amount: Word, tests: list[Test] | None) -> Iterator[Role]:
        yield Role(name, "name", declares=True, sorts=["total"])
        yield from _numbers([amount])
        yield from _tests(tests)

    @staticmethod
    def forbid(*lists: list[FormulaText] | None) -> Iterator[Role]:
        for parts in filter(None, lists):
            yield from _formulas(parts, are_joined=True)

    require = forbid

    @staticmethod
    def allow(names: list[Word], rows: list[Row | Word]) -> Iterator[Role]:
        yield from (Role(name, "name", sorts=["var", "labels"], taken=names) for name in names)
        for row in (row for part in rows for row in rows_in(part)):
            for name, values in zip(names, row.cells):
                yield from _values(name, values)

    @staticmethod
    def utility(tests: list[Test], *amounts: Word | None) -> Iterator[Role]:
        yield from _tests(tests)
        yield from _numbers(amounts)

    @staticmethod
    def slope(name: Word, amount: Word, per_unit: Any, error: Word | None) -> Iterator[Role]:
        start, stop, tests = per_unit or (None, None, None)
        is_none = per_unit is None and name.lower() == "none"
        yield from [Role(name, "keyword")] if is_none else _variables([name])
        yield from _numbers([amount, start, stop, error])
        yield from _tests(tests)

    @staticmethod
    def spread(
        tests: list[Test], amount: Word, shift: Word | None, taste: Word | None
    ) -> Iterator[Role]:
        yield from _Statements.utility(tests, amount, shift)
        yield from _taste(taste)

    @staticmethod
    def spread_of(
        name: Word, amount: Word, per_unit: Any, shift: Word | None, taste: Word | None
    ) -> Iterator[Role]:
        yield from _Statements.slope(name, amount, per_unit, shift)
        yield from _taste(taste)

    @staticmethod
    def define(name: Word, outcome: OutcomeText) -> Iterator[Role]:
        yield Role(name, "outcome", declares=True)
        yield from _outcome(outcome, taken=[name])

    @staticmethod
    def question(better: OutcomeText, worse: OutcomeText, _: object) -> Iterator[Role]:
        yield from _outcomes([better, worse])

    @staticmethod
    def compare(ranking: list[Any], options: dict[str, Word]) -> Iterator[Role]:
        yield from _outcomes(ranking[::2])
        yield from _options(options)

    @staticmethod
    def choose(
        picked: OutcomeText, others: list[OutcomeText], options: dict[str, Word]
    ) -> Iterator[Role]:
        yield from _outcomes([picked, *others])
        yield from _options(options)

    @staticmethod
    def case(name: Word, settings: list[Setting] | None = None) -> Iterator[Role]:
        yield Role(name, "case", declares=True)
        yield from _settings(settings or [], sorts=["feature"])

    @staticmethod
    def solution(outcome: OutcomeText, options: dict[str, Word]) -> Iterator[Role]:
        yield from _outcome(outcome)
        yield from _options(options)


def _numbers(words: Iterable[Word | None]) -> Iterator[Role]:
    return (Role(word, "number") for word in words if word is not None)


def _variables(names: list[Word], besides: Sequence[Word] = ()) -> Iterator[Role]:
    taken = [*names, *besides]
    return (Role(name, "name", sorts=VARIABLES, taken=taken) for name in names)


def _taste(taste: Word | None) -> Iterator[Role]:
    """A taste may have any name. One that is named after a variable is renamed along with it."""
    return _variables([] if taste is None else [taste])


def _values(name: Word, values: list[Word]) -> Iterator[Role]:
    return (Role(value, "value", of=name, sorts=["kind"], taken=values) for value in values)


def _scope(changed: list[Word], tests: list[Test] | None, freed: list[Word] | None) -> list[Role]:
    """Return the roles in a statement's `if` and `regardless of` clauses.

    A variable may be changed, tested or freed by a statement, but only one of these.
    """
    tested = [test.name for test in tests or []]
    return [*_tests(tests, taken=changed), *_variables(freed or [], [*changed, *tested])]


def _tests(tests: list[Test] | None, taken: Sequence[Word] = ()) -> Iterator[Role]:
    settled = [*taken, *(test.name for test in tests or [] if _fixes_a_value(test))]
    for test in tests or []:
        yield Role(test.name, "name", sorts=VARIABLES, taken=settled)
        yield from _values(test.name, test.values)


def _formulas(parts: list[FormulaText], *, are_joined: bool) -> Iterator[Role]:
    """Where the parts `are_joined` by "and", a variable that one fixes is not offered again."""
    tests = [part for part in parts if isinstance(part, Test)] if are_joined else []
    settled = {test.name for test in tests if _fixes_a_value(test)}
    for part in parts:
        if isinstance(part, Compound):
            yield from _numbers([part.number])
            yield from _formulas(part.parts, are_joined=part.connective == "and")
        elif isinstance(part, Test):
            yield Role(part.name, "name", sorts=_CONSTRAINED, taken=settled)
            yield from _values(part.name, part.values)
        else:
            yield Role(part, "name", sorts=_CONSTRAINED, taken=settled)


def _fixes_a_value(test: Test) -> bool:
    return test.relation not in (*COMPARATORS, "not in") and len(test.values) == 1


def _settings(
    settings: Sequence[tuple[Word, Word | None]],
    sorts: Sequence[Sort] = VARIABLES,
    among: list[Word] | None = None,
) -> Iterator[Role]:
    names = [name for name, _ in settings]
    for name, value in settings:
        yield Role(name, "name", sorts=sorts, taken=names, among=among)
        if value is not None:
            yield Role(value, "value", of=name)


def _outcomes(texts: list[OutcomeText]) -> Iterator[Role]:
    for text in texts:
        yield from _outcome(text)


def _outcome(text: OutcomeText, taken: Sequence[Word] = ()) -> Iterator[Role]:
    if text.form == "named":
        yield Role(text.head, "outcome", taken=taken)
    else:
        items = items_in(text.head) if text.form == "plain" else text.items
        if text.head.startswith("{") or any(value is not None for _, value in items):
            yield from _settings(items)
        else:
            yield from (Role(value, "value", of=at) for at, (value, _) in enumerate(items))
    for settings in text.changes:
        yield from _settings(settings)


def _options(options: dict[str, Word]) -> Iterator[Role]:
    if "in" in options:
        yield Role(options["in"], "case")
    yield from _numbers([options.get("weight")])
