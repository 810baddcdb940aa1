"""Parses one statement with Lark's LALR(1) parser and `grammar/cpn.lark`.

Names are not resolved here. Each stays a `Word`, which is a string that knows its position, so that
a later error can point at it.
"""

from functools import cache
from typing import Any, NamedTuple, TypeAlias

from lark import Lark, Token, Transformer, UnexpectedInput

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.names import canonical
from logicpref.base.problems import Code
from logicpref.base.resources import resource
from logicpref.formats.cpn.diagnosis import diagnose
from logicpref.formats.cpn.source import TABLE, Source
from logicpref.model.constraints.propositions import Connective
from logicpref.model.domain.intervals import ValueTest
from logicpref.model.domain.numbers import unit_of
from logicpref.model.domain.quoting import is_bare, quote, unquote

Word = Token
Setting = tuple[Word, Word]


class WordError(Exception):
    """An error in one word. The caller, which knows the statement, gives it a place."""

    def __init__(self, message: str, word: Word, code: Code = "bad-statement") -> None:
        self.message = message
        self.word = word
        self.code = code

    @classmethod
    def of(cls, error: InputError, word: Word) -> "WordError":
        """Attach an error that has no place to a word."""
        return cls(str(error), word, error.problems[0].code)

    def within(self, source: Source) -> InputError:
        """Return this error with its place in the statement that has the word."""
        place = source.place(self.word.start_pos, self.word.end_pos)
        return InputError(self.message, place, self.code)


class Statement(NamedTuple):
    """A parsed statement. `kind` names its grammar rule, and `parts` are the rule's children."""

    kind: str
    parts: list[Any]


class Test(NamedTuple):
    """A condition as written. `=` and `!=` have the relations "in" and "not in", with one value."""

    name: Word
    relation: str
    values: list[Word]

    @property
    def of_value(self) -> ValueTest:
        """The test without its variable."""
        return ValueTest(self.relation, tuple(map(str, self.values)))


FormulaText: TypeAlias = "Word | Test | Compound"
"""A formula as written. A word alone is a label."""


class Compound(NamedTuple):
    """A connective with its parts, and with its `number` if it counts. Make one with `of`."""

    connective: Connective
    parts: list[FormulaText]
    number: Word | None
    depth: int
    is_bracketed: bool = False

    @classmethod
    def of(
        cls, connective: Connective, parts: list[FormulaText], number: Word | None = None
    ) -> "Compound":
        """Refuse deep nesting here, so that all the code that walks a formula may recurse."""
        depth = 1 + max(part.depth if isinstance(part, Compound) else 0 for part in parts)
        compound = cls(connective, parts, number, depth)
        if depth > limits.NESTING.most:
            message = f"this formula is nested more than {limits.NESTING.most} levels deep, which "
            message += f"is the limit. {limits.NESTING.advice}"
            raise WordError(message, first_word(compound), "limit")
        return compound


def first_word(formula: FormulaText) -> Word:
    """Return the first name in a formula, for an error to point at."""
    while isinstance(formula, Compound):
        formula = formula.parts[0]
    return formula.name if isinstance(formula, Test) else formula


class Row(NamedTuple):
    """A row of a table: the values in each cell, or none for `*`, and the bracket that ends it."""

    cells: list[list[Word]]
    end: Word


class DirectionText(NamedTuple):
    """`lower`, `higher`, or `near` with its `centre`, as written."""

    word: Word
    centre: Word | None = None


class Scale(NamedTuple):
    """The values of an ordered variable or feature, from the least."""

    values: list[Word]


class OutcomeText(NamedTuple):
    """An outcome as written.

    Attributes:
        form: "named"; "plain" for a list of bare names, which is one token; or "listed".
        head: The name, the whole plain list, or the bracket that opens `items`.
        items: For the listed form, each name with the value after its `=`, or with None.
        changes: The settings of each `with (...)` that follows.
    """

    form: str
    head: Word
    items: list[tuple[Word, Word | None]]
    changes: list[list[Setting]]

    @property
    def is_a_name(self) -> bool:
        return self.form == "named" and not self.changes

    def spelled(self) -> str:
        """Return the text of an outcome whose form is "named", with its changes."""
        lists = (", ".join(f"{quote(n)} = {quote(v)}" for n, v in own) for own in self.changes)
        return " with ".join([quote(self.head), *(f"({settings})" for settings in lists)])


class _Parts(Transformer[Token, Any]):
    """Builds the parts of each grammar rule as the parser reduces it, so no tree is needed."""

    def __default__(self, data: str, children: list[Any], meta: object) -> Any:
        # Lark's own helper rules, whose children it splices into their parent, need its trees.
        if data.startswith("_"):
            return super().__default__(data, children, meta)  # type: ignore[no-untyped-call]
        return Statement(str(data), children)

    def name(self, parts: list[Word]) -> Word:
        word = parts[0]
        if word.type == "QUOTED":
            try:
                return word.update(value=canonical(unquote(word)))
            except InputError as error:
                raise WordError.of(error, word) from None
        if word.isascii() or word.type == "PRICE":
            return word
        if "\u2264" in word or "\u2265" in word:
            raise WordError("write a comparison with <= or >=.", word, "syntax")
        if not is_bare(word):
            message = "a bare name has only letters, digits and _ . + -."
            raise WordError(f'{message} Put it in straight "quotes".', word, "syntax")
        return word.update(value=canonical(word))

    def measure(self, parts: list[Word]) -> Word:
        word = parts[0].update(value=" ".join(canonical(parts[0]).split()))
        if unit_of(word) is None:
            message = f"{str(word)[:60]!r} is not a number with one of the units that are known."
            raise WordError(f'{message} If it is a name, put it in "quotes".', word, "syntax")
        return word

    def names(self, parts: list[Any]) -> list[Any]:
        return parts

    order = tier = conditions = given = ranking = outcomes = per_unit = settings = several = names
    values = columns = rows = cell = formulas = requirement = names

    def require(self, parts: list[Any]) -> Statement:
        return Statement("require", parts[0])

    def disjunction(self, parts: list[FormulaText]) -> Compound:
        return Compound.of("or", parts)

    def conjunction(self, parts: list[FormulaText]) -> Compound:
        return Compound.of("and", parts)

    def bracketed(self, parts: list[FormulaText]) -> Compound:
        """The first pair of brackets around a connective is no further level."""
        if len(parts) == 1 and isinstance(parts[0], Compound) and not parts[0].is_bracketed:
            return parts[0]._replace(is_bracketed=True)
        return Compound.of("and", parts)._replace(is_bracketed=True)

    def negation(self, parts: list[FormulaText]) -> Compound:
        return Compound.of("not", parts)

    def at_most(self, parts: list[Any]) -> Compound:
        return Compound.of("at most", parts[1:], parts[0])

    def at_least(self, parts: list[Any]) -> Compound:
        return Compound.of("at least", parts[1:], parts[0])

    def exactly(self, parts: list[Any]) -> Compound:
        return Compound.of("exactly", parts[1:], parts[0])

    def row(self, parts: list[Any]) -> Row:
        return Row(parts[:-1], parts[-1])

    def direction(self, parts: list[Word]) -> DirectionText:
        return DirectionText(*parts)

    def item(self, parts: list[Word]) -> tuple[Word, Word | None]:
        return parts[0], parts[1]

    setting = item

    def scale(self, parts: list[Word]) -> Scale:
        return Scale(parts)

    def options(self, parts: list[tuple[str, Word]]) -> dict[str, Word]:
        return dict(parts)

    def equal(self, parts: list[Word]) -> Test:
        return Test(parts[0], "in", parts[1:])

    def unequal(self, parts: list[Word]) -> Test:
        return Test(parts[0], "not in", parts[1:])

    among, outside = equal, unequal

    def bounded(self, parts: list[Word]) -> Test:
        return Test(parts[0], str(parts[1]), parts[2:])

    def named(self, parts: list[Word]) -> OutcomeText:
        return OutcomeText("named", parts[0], [], [])

    def plain(self, parts: list[Word]) -> OutcomeText:
        return OutcomeText("plain", parts[0], [], [])

    def listed(self, parts: list[Any]) -> OutcomeText:
        return OutcomeText("listed", parts[0], parts[1:], [])

    def changed(self, parts: list[Any]) -> OutcomeText:
        outcome: OutcomeText = parts[0]
        outcome.changes.append(parts[1])
        return outcome

    def entailed(self, _: list[Word]) -> str:
        return "entailed"

    def not_entailed(self, _: list[Word]) -> str:
        return "not_entailed"

    def within(self, parts: list[Word]) -> tuple[str, Word]:
        return "in", parts[0]

    def weight(self, parts: list[Word]) -> tuple[str, Word]:
        return "weight", parts[0]

    def query(self, parts: list[Any]) -> Any:
        return parts[0]

    regardless = query


@cache
def parser(start: str = "statement") -> Lark:
    """Return the parser for the grammar rule `start`. It is built once."""
    return Lark(resource("grammar/cpn.lark"), parser="lalr", start=start, transformer=_Parts())


def parse(source: Source, start: str = "statement") -> Any:
    """Return a `Statement`, or with another `start`, the parts of that grammar rule."""
    if len(source.text) > limits.STATEMENT_LENGTH.most:
        limit = limits.TABLE_LENGTH if TABLE.match(source.text) else limits.STATEMENT_LENGTH
        limit.check(len(source.text), "this statement", source.place())
    try:
        return parser(start).parse(source.text.rstrip())
    except UnexpectedInput as error:
        raise diagnose(error, source) from None
    except WordError as error:
        raise error.within(source) from None
