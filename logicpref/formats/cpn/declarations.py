"""Reads the statements that introduce names, and helps the other readers to look names up."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import TypeVar

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.masks import mask_of
from logicpref.base.phrases import count, suggest
from logicpref.base.problems import Place
from logicpref.formats.cpn.syntax import Scale, Word, WordError
from logicpref.model.domain.numeric_domain import NumericDomain
from logicpref.model.domain.variable import LABEL_VALUES, Variable, stated_unit
from logicpref.model.parts.cases import Feature, number

T = TypeVar("T")


def lookup(find: Callable[[str], T], word: Word) -> T:
    """Return `find(word)`, and attach any error to the word."""
    try:
        return find(word)
    except InputError as error:
        raise WordError.of(error, word) from None


def distinct(words: Iterable[Word]) -> tuple[str, ...]:
    """Return the words as strings. One that is repeated is an error."""
    seen: dict[str, None] = {}
    for word in words:
        if word in seen:
            raise WordError(f"{str(word)!r} is listed twice. Remove one.", word, "duplicate")
        seen[str(word)] = None
    return tuple(seen)


def values_named(variable: Variable, words: Iterable[Word]) -> int:
    """Return the set of values that some words stand for. Each is a value or a kind."""
    return mask_of([code for word in words for code in lookup(variable.codes, word)])


class Declarations:
    """Collects variables, features and totals. Each method is named after its statement."""

    def __init__(self) -> None:
        self.variables: dict[str, Variable] = {}
        self.features: dict[str, Feature] = {}
        self.totals: dict[str, Place] = {}
        self._by_default: set[str] = set()

    def _new_name(self, name: Word) -> str:
        if name in self.variables or name in self.features:
            message = f"{str(name)!r} is already declared. Rename or remove one."
            raise WordError(message, name, "duplicate")
        limits.VARIABLES.check(len(self.variables) + 1, "the model")
        return str(name)

    def var(self, at: Place, name: Word, values: list[Word] | Scale) -> None:
        is_scale = isinstance(values, Scale)
        listed = distinct(values.values if isinstance(values, Scale) else values)
        variable = Variable(str(name), listed, place=at, ordered=is_scale)
        self.variables[self._new_name(name)] = lookup(lambda _: variable.with_order_checked(), name)

    def default(self, at: Place, name: Word, values: list[Word]) -> None:
        """Declare a variable that nothing else does. Several such statements pool their values."""
        if name in self._by_default:
            known = self.variables[name]
            pooled = tuple(dict.fromkeys([*known.values, *distinct(values)]))
            self.variables[known.name] = replace(known, values=pooled)
        elif name not in self.variables:
            self.var(at, name, values)
            self._by_default.add(str(name))

    def labels(self, at: Place, names: list[Word]) -> None:
        limits.VARIABLES.check(len(self.variables) + len(names), "the model")
        for name in names:
            label = Variable(str(name), LABEL_VALUES, label=True, place=at)
            self.variables[self._new_name(name)] = label

    def numbers(self, at: Place, names: list[Word]) -> None:
        for name in names:
            self.variables[self._new_name(name)] = Variable(str(name), NumericDomain(), place=at)

    def total(self, at: Place, name: Word, *_: object) -> None:
        """Declare a total, if this is its first part. `Contents.total` reads the amount later."""
        if name not in self.totals:
            self.totals[self._new_name(name)] = at

    def feature(self, at: Place, name: Word, values: list[Word] | Scale) -> None:
        if isinstance(values, Scale):
            feature = Feature(str(name), "ordered", distinct(values.values))
        elif [(word.type, word.lower()) for word in values] == [("BARE", "number")]:
            feature = Feature(str(name), "number")
        else:
            feature = Feature(str(name), "nominal", distinct(values))
        self.features[self._new_name(name)] = feature

    def unit(self, at: Place, name: Word, word: Word) -> None:
        known = self.variables.get(name) or self.features.get(name)
        if known is None:
            hint = suggest(name, [*self.variables, *self.features])
            message = f"there is no variable or feature {str(name)!r}. {hint}"
            raise WordError(message, name, "unknown-name")
        if known.unit:
            raise WordError(f"{name} already has a unit. Remove one.", name, "duplicate")
        if isinstance(known, Variable):
            self.variables[known.name] = lookup(known.stated_in, word)
        elif known.kind == "number":
            unit = lookup(partial(stated_unit, known.name), word)
            self.features[known.name] = replace(known, unit=unit)
        else:
            raise WordError(f"the values of {name} are not numbers, so it has no unit.", name)

    def bins(self, at: Place, name: Word, words: list[Word]) -> None:
        variable = self.variables.get(name)
        if variable is None:
            hint = suggest(name, self.variables)
            raise WordError(f"there is no variable {str(name)!r}. {hint}", name, "unknown-name")
        if variable.numeric_domain:
            raise WordError(f"{name} is any number, and only a 'var' can be cut into bins.", name)
        cuts = tuple(lookup(number, word) for word in words)
        if variable.bins:
            raise WordError(f"{name} already has bins. Remove one statement.", name, "duplicate")
        if len(cuts) != len(variable.values) - 1:
            needed = count(len(variable.values) - 1, "cut")
            raise WordError(f"{name} needs {needed}: one between each two of its values.", name)
        for (low, high), word in zip(pairwise(cuts), words[1:]):
            if low >= high:
                raise WordError("each cut must be larger than the one before it.", word)
        self.variables[str(name)] = replace(variable, bins=cuts)
