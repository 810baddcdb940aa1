"""Translates a UVL file's tree of features, with their attributes, into `.cpn` statements.

The meaning is the usual one of a feature model: the root is on, a feature needs its parent, and a
parent that is on needs as many features of each of its groups as that group says.
"""

import re
from collections import defaultdict
from typing import Any, NamedTuple

from lark import Token

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.syntax import (
    Compound,
    FormulaText,
    Statement,
    Test,
    Word,
    WordError,
    first_word,
)
from logicpref.formats.uvl.formulas import Arrow, Formulas, formula, plain_name, unsupported
from logicpref.formats.uvl.syntax import UvlText
from logicpref.model.constraints.propositions import Connective

_Attributes = list[tuple[Word, Any]]


class _Group(NamedTuple):
    kind: Word
    features: list[Word]


def statements(text: str, file: str) -> list[Parsed]:
    """Return the statements of a feature model, in the order of the file."""
    source = UvlText(text, file)
    reader = _Reader(source)
    source.parse(reader)
    if not reader.found:
        message = "this file has no features. List them under a line that says 'features'."
        raise InputError(message, Place(file, 1, 1), "no-data")
    return sorted(reader.found, key=lambda each: each.place.line)


class _Reader(Formulas):
    """Each public method is named after a grammar rule, and adds its statements to `found`."""

    def __init__(self, source: UvlText) -> None:
        super().__init__()
        self.found: list[Parsed] = []
        self._source = source
        self._amounts: dict[str, list[tuple[Word, Word, Word]]] = defaultdict(list)
        self._not_numbers: dict[str, Word] = {}

    def _add(self, at: Word, kind: str, *parts: Any) -> None:
        statement = Statement(kind, list(parts))
        self.found.append(Parsed(statement, self._source.place(at), self._source.locate))

    def _require(self, at: Word, need: FormulaText, *when: FormulaText) -> None:
        self._add(at, "require", [need], list(when))

    def start(self, _: object) -> None:
        """Add the totals, now that it is known which attributes are numbers throughout."""
        totals = [name for name in self._amounts if name not in self._not_numbers]
        for name in self.summed:
            if other := self._not_numbers.get(name):
                message = f"{name} is summed on line {name.line}, but is not a number here."
                raise WordError(message, other, "bad-number")
            if name not in self._amounts:
                message = f"no feature has the attribute {str(name)!r}. {suggest(name, totals)}"
                raise WordError(message, name, "unknown-name")
        for feature, name, amount in (own for each in totals for own in self._amounts[each]):
            is_on = Test(feature, "in", [feature.update(value="yes")])
            self._add(name, "total", name, amount, [is_on])

    def imports(self, parts: list[Any]) -> None:
        if any(parts[1:]):
            advice = "Copy the imported features into this file."
            raise unsupported("'imports'", parts[0], advice)

    def features(self, roots: list[Word]) -> None:
        if len(roots) > 1:
            raise WordError("a feature model has just one root.", roots[1], "bad-uvl")
        self._require(roots[0], roots[0])

    def type(self, parts: list[Word]) -> None:
        if parts[0] != "Boolean":
            advice = "A feature is either on or off."
            raise unsupported(f"a feature of the type {parts[0]}", parts[0], advice)

    def head(self, parts: list[Any]) -> Word:
        _, reference, cardinality, _, attributes = parts
        if cardinality:
            advice = "A feature is either on or off."
            raise unsupported("a feature cardinality", cardinality, advice)
        feature = plain_name(reference)
        self._add(feature, "labels", [feature])
        for name, value in attributes or ():
            if isinstance(value, Token) and value.type == "NUMBER":
                self._amounts[str(name)].append((feature, name, value))
            else:
                self._not_numbers.setdefault(str(name), name)
        return feature

    def attributes(self, parts: list[tuple[Word, Any] | None]) -> _Attributes:
        pairs, seen = list(filter(None, parts)), set()
        for name, _ in pairs:
            if name in seen:
                raise WordError(f"{str(name)!r} is listed twice. Remove one.", name, "duplicate")
            seen.add(str(name))
        return pairs

    def attribute(self, parts: list[Any]) -> tuple[Word, Any]:
        return parts[0], parts[1]

    def group_kind(self, parts: list[Word]) -> Word:
        return parts[0]

    def group(self, parts: list[Word]) -> _Group:
        return _Group(parts[0], parts[1:])

    def feature(self, parts: list[Any]) -> Word:
        parent: Word = parts[0]
        for kind, children in parts[1:]:
            for child in children:
                self._require(child, parent, child)
                if kind == "mandatory":
                    self._require(child, child, parent)
            for need in _counts(kind, children):
                self._require(kind, need, parent)
        return parent

    def constraint(self, parts: list[Any]) -> None:
        (whole,) = parts
        if not isinstance(whole, Arrow):
            self._require(first_word(formula(whole)), formula(whole))
            return
        at = first_word(whole.left)
        self._require(at, whole.right, whole.left)
        if whole.sign.type == "IFF":
            self._require(at, whole.left, whole.right)

    def own_constraints(self, parts: list[Any]) -> None:
        for each in parts:
            self.constraint([each])


def _counts(kind: Word, children: list[Any]) -> list[Compound]:
    """Return what a group asks of its features together, where their parent is on."""
    if kind in ("mandatory", "optional"):
        return []
    if kind == "or":
        return [Compound.of("or", children)]
    ends = ["1"] if kind == "alternative" else re.findall(r"[0-9]+|\*", kind)
    least, most = ends[0], ends[-1]
    if most != "*" and int(least) > int(most):
        raise WordError("a cardinality has its lower end first.", kind, "bad-uvl")
    bounds: dict[Connective, str] = {"at least": least, "at most": most}
    if least == most:
        bounds = {"exactly": least}
    return [
        Compound.of(connective, children, kind.update(value=number))
        for connective, number in bounds.items()
        if (connective, number) not in (("at least", "0"), ("at most", "*"))
    ]
