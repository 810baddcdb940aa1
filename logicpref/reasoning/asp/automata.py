"""Writes automata as facts for `check_automata.lp`, whose header defines each predicate.

Only the variables, transitions and accepting states come from the automata, and the program checks
those. Letters and rows are numbered here, from the net as it was written.
"""

from collections.abc import Iterable, Iterator
from math import prod

from logicpref.base.masks import strides_of
from logicpref.model.cpnet.net import Net
from logicpref.reasoning.asp.facts import Facts
from logicpref.reasoning.automata.elimination import Automata


def about_automata(net: Net, facts: Facts, fixed: list[int], automata: Automata) -> Iterator[str]:
    """Yield the facts. The automata are numbered on from the fixed variables."""

    def numbering(digit: str, total: str, variables: Iterable[int]) -> Iterator[str]:
        sizes = {x: net.space.sizes[x] for x in variables}
        for x, weight in zip(sizes, strides_of(list(sizes.values()))):
            yield f"{digit}({number},{x},{weight},{sizes[x]})."
        yield f"{total}({number},{prod(sizes.values())})."

    for number, (x, automaton) in enumerate(automata.items(), len(fixed)):
        yield f"eliminates({number},{x})."
        yield from numbering("digit", "letters", automaton.strides)
        yield from numbering("row_digit", "rows", facts.parents(x).difference(fixed))
        for state, successors in enumerate(automaton.successors):
            yield from (f"next({number},{state},{a},{to})." for a, to in enumerate(successors))
            if automaton.accepting[state]:
                yield f"accepting({number},{state})."


def product_size(net: Net, facts: Facts, fixed: list[int], automata: Automata) -> int:
    """Estimate from above the ground rules that run each automaton beside the one before."""
    sizes = net.space.sizes
    total, earlier_states = 0, 1
    for x, automaton in automata.items():
        states, letters = len(automaton.successors), prod(sizes[y] for y in automaton.strides)
        rows = prod(sizes[parent] for parent in facts.parents(x).difference(fixed))
        total += rows * sizes[x] * (facts.rule_size(x) + letters * sizes[x])
        total += earlier_states * states * letters * sizes[x] ** 2
        earlier_states = states
    return total
