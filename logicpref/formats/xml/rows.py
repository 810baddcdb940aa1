"""Translates a row of a conditional preference table, in either dialect, into statements."""

from collections.abc import Iterator, Mapping
from itertools import pairwise, product
from math import prod
from typing import NamedTuple

from logicpref.base import limits
from logicpref.base.errors import XmlError
from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.syntax import Setting, Test, Word
from logicpref.formats.xml.tree import Element

Domains = Mapping[str, list[Word]]


def setting_in(element: Element, text: str) -> Setting:
    """Parse a condition that is written as `variable=value`."""
    name, equals, value = text.partition("=")
    if not equals:
        raise XmlError("write a condition as variable=value.", element.place)
    return element.word(name), element.word(value)


def order_in(element: Element, text: str, sign: str, name: Word, domains: Domains) -> list[Word]:
    """Return the values of a preference, best first. A single value states no preference."""
    values = [element.word(part) for part in text.split(sign)]
    if len(values) == 1 and values[0] and values[0] not in domains.get(name, values):
        hint = f"Write a preference as better{sign}worse."
        raise XmlError(f"{name} has no value {str(values[0])!r}. {hint}", element.place)
    return values


class Row(NamedTuple):
    """One row of a conditional preference table.

    Where the `tests` hold, the variable `name` has these `orders`, regardless of those `freed`.
    """

    element: Element
    name: Word
    tests: list[Setting]
    orders: list[list[Word]]
    freed: list[Word]

    def statements(self, domains: Domains) -> Iterator[Parsed]:
        """Yield a rule for each chain of values, and trade-offs for a variable tested and freed."""
        tested = dict(self.tests)
        freed = list(dict.fromkeys(self.freed))
        untested = [name for name in freed if name not in tested]
        for chain in self._chains():
            tiers = [[value] for value in chain]
            yield self.element.statement("prefer", self.name, tiers, _tests(self.tests), untested)
        both = {name: tested[name] for name in freed if name in tested and name in domains}
        can_hold = len(tested) == len(set(self.tests))
        if both and can_hold:
            yield from self._trade_offs(both, untested, domains)

    def _pairs(self) -> list[tuple[Word, Word]]:
        return [pair for order in self.orders for pair in pairwise(order)]

    def _chains(self) -> list[list[Word]]:
        """Join consecutive pairs such as a > b and b > c into one chain."""
        chains: list[list[Word]] = []
        for better, worse in self._pairs():
            if chains and chains[-1][-1] == better and worse not in chains[-1]:
                chains[-1].append(worse)
            else:
                chains.append([better, worse])
        return chains

    def _trade_offs(
        self, both: dict[Word, Word], untested: list[Word], domains: Domains
    ) -> Iterator[Parsed]:
        """Yield the trade-offs for the variables that are `both` tested and freed.

        CRISNER tests a condition in the worse outcome only. So a freed variable has the tested
        value there, and may have any value in the better outcome. The rule covers the case in which
        it keeps its value, and each other value needs a trade-off.
        """
        number = len(self._pairs()) * prod(len(domains[name]) for name in both)
        limits.XML_TRADE_OFFS.check(number, "spelled out, this statement", self.element.place)
        other_tests = _tests([test for test in self.tests if test[0] not in both])
        choices = [domains[name] for name in both]
        for (high, low), values in product(self._pairs(), product(*choices)):
            if values != tuple(both.values()):
                better = [(self.name, high), *zip(both, values)]
                worse = [(self.name, low), *both.items()]
                yield self.element.statement("trade_off", better, worse, other_tests, untested)


def _tests(settings: list[Setting]) -> list[Test]:
    return [Test(name, "in", [value]) for name, value in settings]
