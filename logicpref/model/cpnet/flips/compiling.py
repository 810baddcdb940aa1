"""Compiles each variable's rules into its `Flips`, and refuses rules that contradict each other."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from math import prod

from logicpref.base import limits
from logicpref.base.errors import InputError, LimitError, TooLargeError
from logicpref.base.phrases import listing
from logicpref.base.problems import Problem
from logicpref.model.cpnet.flips.by_rules import RuleFlips
from logicpref.model.cpnet.flips.by_table import tabulate
from logicpref.model.cpnet.flips.flips import Flips
from logicpref.model.cpnet.rules import Rule, above_itself, applying, chain, ordinary, parents_in
from logicpref.model.domain.conditions import Conditions
from logicpref.model.domain.space import Space

# A table is the quickest to ask. It is made only where its cost stays within a small multiple of
# the text's, which every table that is written out row by row does.
_FREE_ROWS = 256
_ROWS_PER_RULE = 8
_CELLS_PER_WORD = 256


def flips_of(
    sizes: Sequence[int], variable: int, parents: tuple[int, ...], rules: Sequence[Rule]
) -> Flips:
    """Return a stored table if that would be about as small as the rules, and else the rules."""
    if _suits_a_table(sizes, variable, parents, rules):
        with suppress(TooLargeError):
            return tabulate(sizes, variable, parents, rules)
    return RuleFlips(sizes, variable, rules)


def contexts_left(
    sizes: Sequence[int], variable: int, rules: Sequence[Rule]
) -> Iterator[Conditions]:
    """Yield disjoint cubes of where an `otherwise` rule applies. May raise `TooLargeError`."""
    rules = ordinary(rules)
    return flips_of(sizes, variable, parents_in(rules), rules).unordered_contexts()


def checked_flips(
    space: Space, rules_of: Sequence[Sequence[Rule]], parents: Mapping[int, tuple[int, ...]]
) -> tuple[Flips, ...]:
    """Return the flips of every variable, or raise `InputError` with each cycle of rules."""
    found = []
    problems = []
    for variable, rules in enumerate(rules_of):
        found.append(flips_of(space.sizes, variable, parents[variable], rules))
        context = _clash(space, found[-1], rules)
        if context is not None:
            problems.append(_contradiction(space, found[-1], rules, context))
        if len(problems) == limits.ERRORS_SHOWN:
            break
    if problems:
        raise InputError(problems)
    return tuple(found)


def _contexts(sizes: Sequence[int], parents: Iterable[int]) -> int:
    """Count the contexts. An array has at most 64 axes, so a parent of one value counts twice."""
    return prod([max(2, sizes[parent]) for parent in parents])


def _suits_a_table(
    sizes: Sequence[int], variable: int, parents: Iterable[int], rules: Sequence[Rule]
) -> bool:
    rows = _contexts(sizes, parents)
    words = sizes[variable] + sum([len(rule.conditions) + len(rule.tiers) for rule in rules])
    if rows * sizes[variable] ** 2 > _CELLS_PER_WORD * words:
        return False
    if rows <= _FREE_ROWS:
        return True
    if rows > _ROWS_PER_RULE * len(rules):
        return False
    written = sum(_rows_written(sizes, rule, rows) for rule in rules)
    return written <= _CELLS_PER_WORD * words


def _rows_written(sizes: Sequence[int], rule: Rule, rows: int) -> int:
    for parent, values in rule.conditions:
        rows = rows // sizes[parent] * values.bit_count()
    return rows


def _clash(space: Space, flips: Flips, rules: Sequence[Rule]) -> dict[int, int] | None:
    """Return a context with a cycle. Rules too tangled to search are checked row by row."""
    with suppress(TooLargeError):
        return flips.clash()
    subject = f"{space.names[flips.variable]}, whose rules overlap in very many ways,"
    rows = _contexts(space.sizes, parents_in(rules))
    limits.TANGLED_CONTEXTS.check(rows, subject, rules[0].place)
    written = sum(_rows_written(space.sizes, rule, rows) for rule in rules)
    limits.TANGLED_RULE_CONTEXTS.check(written, subject, rules[0].place)
    try:
        return tabulate(space.sizes, flips.variable, parents_in(rules), rules).clash()
    except TooLargeError:
        message = f"{subject} has too many different orders to check. Use fewer values or parents."
        raise LimitError(message, rules[0].place) from None


def _contradiction(
    space: Space, flips: Flips, rules: Sequence[Rule], context: dict[int, int]
) -> Problem:
    variable = space[flips.variable]
    point = [context.get(x, 0) for x in range(len(space))]
    value = above_itself(flips.order(point))
    assert value is not None
    culprits = chain(applying(rules, point), flips.size, value, value)
    places = [rule.place for rule in culprits if rule.place]
    one_file = len({place.file for place in places}) == 1

    def cite(rule: Rule) -> str:
        tiers = ("/".join(variable.values[v] for v in tier) for tier in rule.tiers)
        order = str(rule.direction or " > ".join(tiers))
        if rule.place is None:
            return order
        return f"{order} ({'line ' if one_file else rule.place.file + ':'}{rule.place.line})"

    where = f" when {space.describe(context.items())}" if context else ""
    return Problem(
        f"the rules of {variable.name} form a cycle{where}: {listing(map(cite, culprits))} "
        f"put {variable.values[value]} above itself. Narrow or remove one of them.",
        max(places, default=None),
        "rule-cycle",
    )
