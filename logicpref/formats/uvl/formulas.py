"""Translates the constraints of a UVL file into the formulas of `require`."""

from typing import Any, NamedTuple

from lark import Token, Transformer

from logicpref.base.names import canonical
from logicpref.formats.cpn.syntax import Compound, FormulaText, Test, Word, WordError, first_word
from logicpref.model.constraints.propositions import Connective

_RELATIONS = {"==": "in", "!=": "not in"}
_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<="}
_SUPPORTED = "Only the sum of an attribute can be compared, with a number, as in sum(Price) < 100."


class Arrow(NamedTuple):
    """`left => right` or `left <=> right`. On its own, it reads best as a `require` with `if`."""

    left: FormulaText
    sign: Word
    right: FormulaText


class Dotted(NamedTuple):
    """A name with dots in it, which may be a namespace, but neither a feature nor a formula."""

    names: list[Word]


class Sum(NamedTuple):
    """`sum(attribute)`."""

    attribute: Word


def unsupported(what: str, word: Word, advice: str = "") -> WordError:
    return WordError(f"{what} is not supported. {advice}".rstrip(), word, "bad-uvl")


def plain_name(reference: Word | Dotted) -> Word:
    if isinstance(reference, Dotted):
        what = f"a reference to an attribute or an import, here {'.'.join(reference.names)},"
        raise unsupported(what, reference.names[0], 'A name with a dot in it needs "quotes".')
    return reference


def formula(part: Any) -> FormulaText:
    """Return a parsed part that stands where something true or false must."""
    if isinstance(part, Arrow) and part.sign.type == "IMPLIES":
        return Compound.of("or", [Compound.of("not", [part.left]), part.right])
    if isinstance(part, Arrow):
        one = Compound.of("exactly", [part.left, part.right], part.sign.update(value="1"))
        return Compound.of("not", [one])
    if isinstance(part, Sum) or (isinstance(part, Token) and part.type in ("NUMBER", "STRING")):
        raise WordError(f"this is neither true nor false. {_SUPPORTED}", _start(part), "bad-uvl")
    return part if isinstance(part, Compound | Test) else plain_name(part)


def _start(part: Any) -> Word:
    """Return a word to point at."""
    if isinstance(part, Sum | Arrow):
        return part.attribute if isinstance(part, Sum) else part.sign
    return part.names[0] if isinstance(part, Dotted) else first_word(part)


class Formulas(Transformer[Token, Any]):
    """Each method is named after a grammar rule. `summed` gets each attribute in a `sum`."""

    def __init__(self) -> None:
        super().__init__()
        self.summed: list[Word] = []

    def name(self, parts: list[Word]) -> Word:
        return parts[0].update(value=canonical(parts[0].strip('"')))

    def reference(self, parts: list[Word]) -> Word | Dotted:
        return Dotted(parts) if len(parts) > 1 else parts[0]

    def arrow(self, parts: list[Any]) -> Arrow:
        return Arrow(formula(parts[0]), parts[1], formula(parts[2]))

    def disjunction(self, parts: list[Any]) -> Compound:
        return _flattened("or", parts)

    def conjunction(self, parts: list[Any]) -> Compound:
        return _flattened("and", parts)

    def negation(self, parts: list[Any]) -> Compound:
        return Compound.of("not", [formula(parts[0])])

    def arithmetic(self, parts: list[Any]) -> None:
        raise unsupported(f"arithmetic, here {parts[1]},", parts[1], _SUPPORTED)

    def function(self, parts: list[Any]) -> Sum:
        name, first, *others = parts
        if name != "sum":
            raise unsupported(f"the function {name}", name, _SUPPORTED)
        if others or not isinstance(first, Token):
            raise unsupported("a sum of anything but one attribute", name, _SUPPORTED)
        self.summed.append(first)
        return Sum(first)

    def comparison(self, parts: list[Any]) -> Test:
        total, relation, bound = parts[0], str(parts[1]), parts[2]
        if isinstance(bound, Sum):
            total, relation, bound = bound, _MIRRORED.get(relation, relation), total
        for side in (total, bound):
            if isinstance(side, Dotted):
                what = f"the attribute of a single feature, here {'.'.join(side.names)},"
                raise unsupported(what, side.names[0], _SUPPORTED)
        if not (isinstance(total, Sum) and isinstance(bound, Token) and bound.type == "NUMBER"):
            raise unsupported("this comparison", parts[1], _SUPPORTED)
        return Test(total.attribute, _RELATIONS.get(relation, relation), [bound])


def _flattened(connective: Connective, parts: list[Any]) -> Compound:
    """Tools write a long list as `((a | b) | c) | d`, which would count as deeply nested."""
    flat: list[FormulaText] = []
    for part in map(formula, parts):
        flat += (
            part.parts if isinstance(part, Compound) and part.connective == connective else [part]
        )
    return Compound.of(connective, flat)
