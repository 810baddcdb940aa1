"""Brute force, straight from the definitions. It reads rules as written and shares no algorithm."""

import operator
import random
from fractions import Fraction
from functools import cache
from itertools import permutations, product

from logicpref.model.constraints.allow import AllowTable
from logicpref.model.constraints.atoms import TotalTest
from logicpref.model.constraints.formula import Formula
from logicpref.model.constraints.propositions import Count

RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELATIONS |= {"in": operator.eq, "not in": operator.ne}


class Oracle:
    """It works on representatives: each value stands as the least code of its class."""

    def __init__(self, model):
        self.model = model
        self.net = model.net
        self.sizes = model.space.sizes
        self.points = list(product(*map(range, self.sizes)))
        self.least = [[self._least(x, v) for v in range(size)] for x, size in enumerate(self.sizes)]
        self.classes = sorted(set(map(self.plain, self.points)))
        self.flips = cache(self._flips)
        self.moves = cache(self._moves)
        self.reach = cache(lambda point: closure(self.plain(point), self.steps))
        self.steps = cache(lambda point: {q for _, _, ends in self.moves(point) for q in ends})

    def _least(self, x, value):
        listed = [i.values for i in self.net.indifferences if i.variable == x]
        values = range(self.sizes[x])
        equal = closure(value, lambda u: [v for m in listed for v in values if m >> u & m >> v & 1])
        return min(equal | {value})

    def plain(self, point):
        return tuple(least[value] for least, value in zip(self.least, point))

    def applying(self, point, x):
        rules = [rule for rule in self.net.rules if rule.variable == x]
        ordinary = [rule for rule in rules if not rule.otherwise and holds(point, rule)]
        return ordinary or [rule for rule in rules if rule.otherwise]

    def below(self, point, x, value, rules=None):
        least = self.least[x]
        edges = {
            (least[u], least[v])
            for rule in rules or self.applying(point, x)
            for upper, lower in zip(rule.tiers, rule.tiers[1:])
            for u, v in product(upper, lower)
        }
        return closure(least[value], lambda u: [v for source, v in edges if source == u])

    def _flips(self, point):
        return [
            changed(point, x, value)
            for x in range(len(point))
            for value in self.below(point, x, point[x])
        ]

    def _moves(self, point):
        """For each move that is possible here: what it sets and frees, and where it can end."""
        found = []

        def add(sets, frees):
            choices = [
                [sets[x]] if x in sets else set(self.least[x]) if x in frees else [value]
                for x, value in enumerate(point)
            ]
            found.append((sets, frees, list(product(*choices))))

        for x in range(len(point)):
            for value in self.below(point, x, point[x]):
                add({x: value}, ())
                for priority in self.net.priorities:
                    for at, tier in enumerate(priority.tiers):
                        if x in tier and holds(point, priority):
                            add({x: value}, sum(priority.tiers[at + 1 :], ()))
            for rule in self.applying(point, x):
                for value in self.below(point, x, point[x], [rule]) if rule.frees else ():
                    add({x: value}, rule.frees)
        for trade_off in self.net.trade_offs:
            trades = [(x, self.least[x][u], self.least[x][v]) for x, u, v in trade_off.trades]
            if holds(point, trade_off) and all(point[x] == u for x, u, _ in trades):
                add({x: v for x, u, v in trades if u != v}, trade_off.frees)
        return found

    def entails(self, a, b):
        return self.plain(a) != self.plain(b) and self.plain(b) in self.reach(a)

    def shortest_cycle(self):
        """Its length, or None if the net is consistent."""
        lengths = []
        for start in (point for point in self.classes if point in self.reach(point)):
            level, length = self.steps(start), 1
            while start not in level:
                level, length = {q for p in level for q in self.steps(p)}, length + 1
            lengths.append(length)
        return min(lengths, default=None)

    def dominates(self, a, b):
        return self.entails(a, b) and not self.entails(b, a)

    def totals(self, point):
        return [
            sum(Fraction(part.amount) for part in total.parts if holds(point, part))
            for total in self.model.totals
        ]

    def feasible(self, point):
        return not any(self.breaks(point, constraint) for constraint in self.model.constraints)

    def breaks(self, point, constraint):
        if isinstance(constraint, AllowTable):
            columns = list(zip(constraint.variables, constraint.sets))
            return not any(
                all(sets[cell] >> point[x] & 1 for (x, sets), cell in zip(columns, row))
                for row in constraint.cells.tolist()
            )
        if isinstance(constraint, Formula):
            applies = all(self.is_true(point, each) for each in constraint.when)
            return applies and not self.is_true(point, constraint.needed)
        tests = (*constraint.conditions, *constraint.total_tests)
        return all(self.is_true(point, each) for each in tests)

    def is_true(self, point, proposition):
        match proposition:
            case Count(least, most, parts):
                return least <= sum(self.is_true(point, part) for part in parts) <= most
            case TotalTest(at, (relation, (bound,))):
                return RELATIONS[relation](self.totals(point)[at], Fraction(str(bound)))
            case (x, values):
                return bool(values >> point[x] & 1)

    def transparent(self, a, b):
        a, b = self.plain(a), self.plain(b)
        differing = [x for x in range(len(a)) if a[x] != b[x]]
        rules = self.model.net.rules

        def parents(x):
            return [p for r in rules if r.variable == x for p, _ in r.conditions if p in differing]

        if any(x in closure(x, parents) for x in differing):
            return None
        return a != b and all(
            b[x] in self.below(a, x, a[x]) | self.below(b, x, a[x]) for x in differing
        )

    def walk(self, point, steps):
        """Where named flips or moves lead, or None if one is not allowed."""
        point = self.plain(point)
        for step in steps:
            settings = self.model.space.settings(step if isinstance(step, dict) else dict([step]))
            end = self.plain([settings.get(x, value) for x, value in enumerate(point)])
            if end not in self.steps(point):
                return None
            point = end
        return point

    def proof_holds(self, a, b, proof):
        a, b = self.plain(a), self.plain(b)
        if "fixed" not in proof:
            return a != b and self.walk(a, *proof.values()) == b
        space = self.model.space
        points = self.classes
        fixed = [space.find(name) for name in proof["fixed"]]
        for at, x in enumerate(fixed):
            edges = set()
            for point in points:
                for sets, frees, _ in self.moves(point):
                    if x in sets and not sets.keys() & fixed[:at]:
                        edges.add((point[x], sets[x]))
                    if x in frees and not sets.keys() & fixed[:at] and x not in fixed[:at]:
                        edges.update(permutations(set(self.least[x]), 2))
            returns = closure(a[x], lambda u, edges=edges: [v for s, v in edges if s == u])
            if a[x] != b[x] or a[x] in returns:
                return False
            points = [p for p in points if p[x] == a[x]]

        if "unreachable" not in proof:  # it claims that these cannot all get to their values
            named = list(map(space.find, proof.get("walked") or dict(proof["counts"])))
            held = set(points)
            reached = closure(a, lambda p: self.steps(p) & held) | {a}
            return not any(all(p[x] == b[x] for x in named) for p in reached)

        regions = [
            {
                (x := space.find(name)): {self.least[x][space[x].code(v)] for v in values}
                for name, values in r.items()
            }
            for r in proof["unreachable"]
        ]

        @cache
        def inside(point):
            return any(all(point[x] in values for x, values in r.items()) for r in regions)

        entered = (
            inside(q) and all(q[x] == a[x] for x in fixed)
            for p in points
            if not inside(p)
            for q in self.steps(p)
        )
        return not inside(a) and inside(b) and not any(entered)

    def pairs(self, seed, number):
        """Random pairs, with enough that are entailed or nearly so."""
        rng = random.Random(seed)
        for _ in range(number):
            a = rng.choice(self.points)
            b = rng.choice(sorted(self.reach(a)) or self.points)
            if rng.random() < 0.6:
                x = rng.randrange(len(a))
                b = rng.choice(
                    [changed(b, x, rng.randrange(self.sizes[x])), rng.choice(self.points)]
                )
            if self.net.indifferences:
                b = rng.choice(
                    [point for point in self.points if self.plain(point) == self.plain(b)]
                )
            yield a, b


def holds(point, statement):
    return all(mask >> point[x] & 1 for x, mask in statement.conditions)


def changed(point, x, value):
    return (*point[:x], value, *point[x + 1 :])


def closure(start, step):
    found, todo = set(), [start]
    while todo:
        for other in step(todo.pop()):
            if other not in found:
                found.add(other)
                todo.append(other)
    return found
