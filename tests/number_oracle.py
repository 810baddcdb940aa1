"""Small theories with numbers, and their meaning on a fine grid, straight from the definitions.

A way on the grid is a real way, so it refutes a no. A yes must come with real steps, which are
walked here. So the grid need not be complete for every verdict to be held to account.
"""

import graphlib
import random
from dataclasses import dataclass
from fractions import Fraction
from functools import cache
from itertools import product

import logicpref as lp
from logicpref.reasoning.proofs.forms import changes_in
from tests.oracle import RELATIONS, closure

LISTED = {"a": ["a0", "a1"], "b": ["b0", "b1", "b2"]}
STATED = [2, 3, 4]
GRID = [Fraction(halves, 2) for halves in range(1, 12)]


@dataclass
class Statement:
    kind: str
    about: object
    order: object = None
    when: tuple = ()
    frees: tuple = ()
    otherwise: bool = False

    def applies(self, point):
        return all(RELATIONS[relation](point[name], value) for name, relation, value in self.when)

    def puts_above(self, one, other):
        if isinstance(self.order, list):
            return {one, other} <= set(self.order) and self.order.index(one) < self.order.index(
                other
            )
        costs = {"lower": lambda v: v, "higher": lambda v: -v, "near 3": lambda v: abs(v - 3)}
        return costs[self.order](one) < costs[self.order](other)

    def __str__(self):
        signs = {"in": "=", "not in": "!="}
        tests = ", ".join(f"{n} {signs.get(r, r)} {v}" for n, r, v in self.when)
        scope = " otherwise" if self.otherwise else tests and f" if {tests}"
        scope += f" regardless of {', '.join(self.frees)}" if self.frees else ""
        if self.kind == "priority":
            return f"priority {' > '.join(self.about)}{scope}"
        if self.kind == "trade-off":
            better, worse = (
                ", ".join(f"{n} = {v}" for n, v in side.items()) for side in self.about
            )
            return f"prefer ({better}) > ({worse}){scope}"
        order = self.order if isinstance(self.order, str) else " > ".join(map(str, self.order))
        return f"prefer {self.about}: {order}{scope}"


class NumberTheory:
    def __init__(self, seed, numbers=("p", "q"), listed=("a",), wider=2):
        self.rng = random.Random(seed)
        self.numbers = numbers
        self.domains = dict.fromkeys(numbers, GRID) | {name: LISTED[name] for name in listed}
        self.statements = []
        for name in self.domains:
            for _ in range(self.rng.choice([1, 1, 2, 3])):
                self._try(self._rule(name))
        for _ in range(wider):
            self._try(self.rng.choice([self._priority, self._priority, self._trade_off])())
        self.model = lp.loads(self.text())
        self.successors = cache(self._successors)

    def text(self):
        lines = [f"numbers {', '.join(self.numbers)}"]
        lines += [f"var {n}: {', '.join(LISTED[n])}" for n in self.domains if n in LISTED]
        return "\n".join([*lines, *map(str, self.statements), ""])

    def _try(self, statement):
        self.statements.append(statement)
        try:
            lp.loads(self.text())
        except lp.InputError:
            self.statements.pop()

    def _stated(self, name):
        return LISTED.get(name, STATED)

    def _tests(self, others, chance):
        tested = [name for name in others if self.rng.random() < chance]
        relations = {name: ["in"] if name in LISTED else list(RELATIONS) for name in tested}
        return tuple(
            (n, self.rng.choice(relations[n]), self.rng.choice(self._stated(n))) for n in tested
        )

    def _rule(self, name):
        rng, others = self.rng, [other for other in self.domains if other != name]
        order = rng.sample(self._stated(name), rng.randint(2, len(self._stated(name))))
        if name not in LISTED and rng.random() < 0.9:
            order = rng.choice(["lower", "higher", "near 3"])
        otherwise = rng.random() < 0.2
        when = () if otherwise else self._tests(others, 0.35)
        frees = tuple(other for other in others if rng.random() < 0.1)
        return Statement("rule", name, order, when, frees, otherwise)

    def _priority(self):
        names = self.rng.sample(list(self.domains), self.rng.randint(2, min(3, len(self.domains))))
        return Statement(
            "priority", names, when=self._tests([n for n in self.domains if n not in names], 0.3)
        )

    def _trade_off(self):
        *names, other = self.rng.sample(list(self.domains), min(3, len(self.domains)))
        sides = [{name: self.rng.choice(self._stated(name)) for name in names} for _ in range(2)]
        return Statement("trade-off", sides, frees=(other,) * (self.rng.random() < 0.2))

    def moves(self, point, values):
        """Each as what it sets and what it frees. A number moves to one of its `values`."""
        for name in self.domains:
            own = [s for s in self.statements if s.kind == "rule" and s.about == name]
            rules = [s for s in own if not s.otherwise and s.applies(point)]
            rules = rules or [s for s in own if s.otherwise]

            def below(value, rules=rules, name=name):
                return [v for v in values[name] if any(r.puts_above(value, v) for r in rules)]

            for value in closure(point[name], below):
                yield {name: value}, ()
                for s in self.statements:
                    if s.kind == "priority" and name in s.about and s.applies(point):
                        yield {name: value}, s.about[s.about.index(name) + 1 :]
            for rule in rules:
                yield from (({name: value}, rule.frees) for value in below(point[name], [rule]))
        for s in self.statements:
            if s.kind == "trade-off" and s.about[0].items() <= point.items():
                yield s.about[1], s.frees

    def _successors(self, values):
        point = dict(zip(self.domains, values))
        found = set()
        for sets, frees in self.moves(point, self.domains):
            choices = (
                self.domains[n] if n in frees else [sets.get(n, v)] for n, v in point.items()
            )
            found.update(product(*choices))
        return found

    def reach(self, point):
        return closure(tuple(point.values()), self.successors)

    def walk(self, start, proof):
        """Where a proof's steps lead, or None if one is not allowed."""
        point = exact(start)
        for step in map(exact, changes_in(proof)):
            end = point | step
            values = {n: {*self._stated(n), point[n], end[n]} for n in point}
            if not any(
                all(end[n] == sets.get(n, point[n]) for n in point if n not in frees)
                for sets, frees in self.moves(point, values)
            ):
                return None
            point = end
        return point

    def outcome(self):
        return {name: self.rng.choice(values) for name, values in self.domains.items()}

    def pairs(self, number):
        """With enough that are entailed, or nearly so."""
        for _ in range(number):
            a, b = self.outcome(), self.outcome()
            if (below := sorted(self.reach(a))) and self.rng.random() < 0.7:
                name = self.rng.choice([*self.domains, None, None])
                b = {n: b[n] if n == name else v for n, v in zip(a, self.rng.choice(below))}
            yield a, b


def number_theory(seed):
    shapes = [{}, {"numbers": ("p",), "listed": ("a", "b")}, {"listed": ()}, {"wider": 0}]
    return NumberTheory(seed, **shapes[seed % len(shapes)])


def exact(outcome):
    return {n: v if n in LISTED else Fraction(str(v)) for n, v in outcome.items()}


def given_as(outcome):
    return {n: v if n in LISTED else float(v) for n, v in outcome.items()}


def hold_answer(theory, a, b, **options):
    answer = lp.entails(theory.model, given_as(a), given_as(b), **options)
    if answer.verdict == "entailed":
        assert theory.walk(answer.better, answer.proof) == b
    elif answer.verdict == "not_entailed":
        assert a == b or tuple(b.values()) not in theory.reach(a)
    return answer


def hold_number_consistency(theory):
    result = lp.consistency(theory.model, verify=True)
    if result.consistent:
        points = list(product(*theory.domains.values()))
        graph = {point: theory.successors(point) for point in points}
        graphlib.TopologicalSorter(graph).prepare()
    elif result.consistent is False:
        assert theory.walk(result.start, result.proof) == exact(result.start)
        assert result.verified
    return result.consistent


def hold_number_rank(theory, size):
    """Against single queries, which are themselves held against the grid."""
    items = [given_as(outcome) for pair in theory.pairs(size // 2) for outcome in pair]
    entailed = [[bool(lp.entails(theory.model, a, b)) for b in items] for a in items]
    layers, left = {}, set(range(len(items)))
    while left:
        top = {b for b in left if not any(entailed[a][b] > entailed[b][a] for a in left)}
        layers |= dict.fromkeys(map(str, top), 1 + max(layers.values(), default=0))
        left -= top
    assert {each.name: each.layer for each in lp.rank(theory.model, items)} == layers
