"""Writes a net as facts for the programs in encodings/, whose headers define each predicate.

The facts come from the statements as they were written. On purpose, this module works out parents
and classes again, and does not use the compiled moves. The facts hold only integers, so no name
from a model ever reaches clingo's parser.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import pairwise, starmap

from logicpref.base.masks import members
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, Tiers
from logicpref.model.cpnet.statements import MovingStatement, PriorityRule, TradeOffRule
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.space import Point


class Facts:
    """The facts of one net. A variable is its position, and a value the least code in its class."""

    def __init__(self, net: Net) -> None:
        self._net = net
        self._class_of: dict[int, list[int]] = {}
        for each in net.indifferences:
            x = each.variable
            numbers = self._class_of.get(x, range(net.space.sizes[x]))
            merged = {numbers[value] for value in members(each.values)}
            self._class_of[x] = [min(merged) if number in merged else number for number in numbers]
        self._changing: dict[int, list[int]] = defaultdict(list)
        """For each variable, the numbers of the statements beyond flips that name it as changed."""
        for number, statement in enumerate(net.wider_statements):
            for x in _changed(statement):
                self._changing[x].append(number)

    def value(self, x: int, value: int) -> int:
        """Return the number that stands for a value's class."""
        return self._class_of[x][value] if x in self._class_of else value

    def values(self, x: int, values: Iterable[int]) -> list[int]:
        """Return the numbers of these values' classes, sorted."""
        return sorted({self.value(x, value) for value in values})

    def point(self, point: Point) -> Point:
        """Return an outcome with each value replaced by the number of its class."""
        return tuple(starmap(self.value, enumerate(point))) if self._class_of else point

    # Which variables and statements a question involves

    def parents(self, x: int) -> set[int]:
        """Return the variables that the rules of x test, as they were written."""
        return {parent for rule in self._net.rules_of[x] for parent, _ in rule.conditions}

    def statements(self, variables: Iterable[int]) -> dict[int, MovingStatement]:
        """Return, by number, the statements beyond flips that can change these variables."""
        numbers = sorted({number for x in variables for number in self._changing.get(x, ())})
        return {number: self._net.wider_statements[number] for number in numbers}

    def ruled(self, variables: Collection[int]) -> set[int]:
        """Return these variables, and those whose rules the statements about them may need."""
        found = set(variables)
        for statement in self.statements(variables).values():
            found.update(_leaders(statement, variables))
        return found

    def influences(self, x: int) -> set[int]:
        """Return a superset of what is set or tested by a move that can change x."""
        found = self.parents(x)
        for statement in self.statements([x]).values():
            found.update(_leaders(statement, [x]), dict(statement.conditions))
        return found

    # Estimates of the size of the ground program

    def rule_size(self, x: int) -> int:
        """Estimate from above the ground rules for one context of this variable."""
        size, rules = self._net.space.sizes[x], self._net.rules_of[x]
        return size + sum(map(_size, rules)) + size**2 * any(not rule.tiers for rule in rules)

    def moves_size(self, x: int, held: Collection[int] = ()) -> int:
        """Estimate the ground rules for the moves that change x and set nothing `held`."""
        tests = sum(len(each.conditions) + 1 for each in self.statements([x]).values())
        return tests + sum(map(self.rule_size, self.ruled([x]).difference(held) | {x}))

    # The facts

    def about_moves(self, variables: Collection[int]) -> Iterator[str]:
        """Yield facts for `moves.lp`: all the statements that can change these variables."""
        statements = self.statements(variables)
        tested = (x for statement in statements.values() for x, _ in statement.conditions)
        ruled = self.ruled(variables)
        yield from self.about_rules(ruled, also_values_of=tested)
        yield from (f"ruled({x})." for x in ruled)
        yield from (f"watched({x})." for x in variables)
        for number, statement in statements.items():
            yield from self._statement(number, statement)

    def _statement(self, number: int, statement: MovingStatement) -> Iterator[str]:
        for x, values in statement.conditions:
            yield f"tests({number},{x})."
            yield from (f"accepts({number},{x},{v})." for v in self.values(x, members(values)))
        if isinstance(statement, PriorityRule):
            for at, tier in enumerate(statement.tiers):
                yield from (f"ranks({number},{x},{at})." for x in tier)
            return
        yield from (f"regardless({number},{x})." for x in statement.frees)
        if isinstance(statement, TradeOffRule):
            for x, better, worse in statement.trades:
                yield f"trades({number},{x},{self.value(x, better)},{self.value(x, worse)})."
            return
        x = statement.variable
        if not statement.tiers:
            yield f"follows({number},{x},{self._direction(statement)})."
        for at, tier in enumerate(statement.tiers):
            yield from (f"orders({number},{x},{at},{v})." for v in self.values(x, tier))
        if statement.otherwise:
            yield f"falls_back({number})."

    def about_rules(
        self, variables: Collection[int], also_values_of: Iterable[int] = ()
    ) -> Iterator[str]:
        """Yield facts for `rules.lp`: these variables' rules, and all values they mention."""
        seen = {*variables, *also_values_of}
        scopes: dict[tuple[int, Condition], int] = {}
        orders: dict[Tiers, int] = {}
        for x in variables:
            parents = self.parents(x)
            seen |= parents
            yield from (f"parent({x},{parent})." for parent in parents)
            for rule in self._net.rules_of[x]:
                scope = x
                for condition in rule.conditions:
                    if (scope, condition) not in scopes:
                        narrower = scopes[scope, condition] = len(self._net.space) + len(scopes)
                        yield from self._narrowing(scope, narrower, condition)
                    scope = scopes[scope, condition]
                order: int | str
                if rule.tiers:
                    order = orders.setdefault(self._tiers(rule), len(orders))
                else:
                    order = self._direction(rule)
                yield f"{'otherwise' if rule.otherwise else 'rule'}({scope},{order})."
        for tiers, order in orders.items():
            yield from (f"tier({order},{at},{v})." for at, tier in enumerate(tiers) for v in tier)
        for x in seen:
            yield from (f"value({x},{v})." for v in self.values(x, range(self._net.space.sizes[x])))
        for x in self._net.space.numeric_domains.keys() & variables:
            yield from (
                f"interval({x},{codes[0]})."
                for codes in self._net.space.numeric_domains[x].codes_in_intervals()
            )

    def _direction(self, rule: Rule) -> str:
        assert rule.direction
        x, (word, centre) = rule.variable, rule.direction
        if centre is None:
            return f"{word}({x})"
        return f"near({x},{self._net.space.numeric_domains[x].code(centre)})"

    def _narrowing(self, scope: int, narrower: int, condition: Condition) -> list[str]:
        """A condition has all the members of a class or none, so it needs no translating."""
        parent, values = condition
        return [f"narrows({scope},{narrower},{parent},{value})." for value in members(values)]

    def _tiers(self, rule: Rule) -> Tiers:
        if rule.variable not in self._class_of:
            return rule.tiers
        return tuple(tuple(self.values(rule.variable, tier)) for tier in rule.tiers)

    def about_pair(
        self, better: Point, worse: Point, variables: Iterable[int] | None = None
    ) -> list[str]:
        """Return the facts that give the two outcomes, on these variables or on all."""
        better, worse = self.point(better), self.point(worse)
        chosen = range(len(better)) if variables is None else variables
        return [f"better({x},{better[x]}).worse({x},{worse[x]})." for x in chosen]


def _leaders(statement: MovingStatement, variables: Collection[int]) -> list[int]:
    """Return what a statement's moves may set when they change one of these variables."""
    if isinstance(statement, PriorityRule):
        tiers = statement.tiers
        last = max(at for at, tier in enumerate(tiers) if any(x in variables for x in tier))
        return [x for tier in tiers[:last] for x in tier]
    if isinstance(statement, TradeOffRule):
        return [trade.variable for trade in statement.trades]
    return [statement.variable]


def _changed(statement: MovingStatement) -> list[int]:
    if isinstance(statement, PriorityRule):
        return statement.variables()
    return [*_leaders(statement, ()), *statement.frees]


def _size(rule: Rule) -> int:
    steps = sum(len(upper) * len(lower) for upper, lower in pairwise(rule.tiers))
    return steps + sum(values.bit_count() for _, values in rule.conditions)
