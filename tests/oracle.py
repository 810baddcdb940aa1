"""Brute force, straight from the definitions. It reads rules as written and shares no algorithm."""

import random
from functools import cache
from itertools import product

import logicpref as lp

KINDS = {
    "binary": {"sizes": [2], "variables": 7},
    "multi-valued": {"sizes": [1, 2, 3, 3, 4], "variables": 5},
    "partial": {"sizes": [2, 2, 3], "variables": 6, "partial": True},
    "cyclic": {"sizes": [2, 2, 2, 3], "variables": 6, "cyclic": True},
    "cyclic-partial": {"sizes": [2, 3], "variables": 5, "cyclic": True, "partial": True},
}


def random_model(seed, sizes=(2,), variables=6, partial=False, cyclic=False, constraints=0):
    rng = random.Random(seed)
    domains = {f"x{i}": [f"v{j}" for j in range(rng.choice(sizes))] for i in range(variables)}
    names = rng.sample(list(domains), variables)
    rules = []
    for at, name in enumerate(names):
        pool = [other for other in (names if cyclic else names[:at]) if other != name]
        parents = rng.sample(pool, min(len(pool), rng.choice([1, 2, 2, 3])))
        groups = [_groups(rng, domains[parent], partial) for parent in parents]
        for context in product(*groups) if len(domains[name]) > 1 else []:
            if not partial or rng.random() < 0.8:
                when = dict(zip(parents, context))
                rules += [lp.Prefer(name, o, when) for o in _orders(rng, domains[name], partial)]
        if partial and len(domains[name]) > 1 and rng.random() < 0.3:
            rules += [lp.Prefer(name, o, otherwise=True) for o in _orders(rng, domains[name], True)]
    forbid = [
        {name: rng.choice(domains[name]) for name in rng.sample(names, rng.choice([1, 2, 2, 3]))}
        for _ in range(constraints)
    ]
    return lp.build(domains, rules, forbid=forbid)


def _groups(rng, values, merge):
    if merge and len(values) > 2 and rng.random() < 0.5:
        return [values[:2], *values[2:]]
    return values


def _orders(rng, values, partial):
    order = rng.sample(values, len(values))
    if len(order) == 2 or (not partial and rng.random() < 0.7):
        return [order]
    if not partial:
        return [order[:2], order[1:]]
    return rng.choice([[order], [order[:2]], [[order[0], order[1:]]], [order[:2], order[1:]]])


class Oracle:
    def __init__(self, model):
        self.model = model
        self.sizes = model.space.sizes
        self.points = list(product(*map(range, self.sizes)))
        self.flips = cache(self._flips)
        self.reach = cache(self._reach)

    def below(self, point, x, value):
        rules = [rule for rule in self.model.net.rules if rule.variable == x]
        applying = [
            rule
            for rule in rules
            if not rule.otherwise and all(mask >> point[p] & 1 for p, mask in rule.conditions)
        ] or [rule for rule in rules if rule.otherwise]
        edges = {
            (u, v)
            for rule in applying
            for upper, lower in zip(rule.tiers, rule.tiers[1:])
            for u, v in product(upper, lower)
        }
        return closure(value, lambda u: [v for source, v in edges if source == u])

    def _flips(self, point):
        return [
            changed(point, x, value)
            for x in range(len(point))
            for value in self.below(point, x, point[x])
        ]

    def _reach(self, point):
        return closure(point, self.flips)

    def entails(self, a, b):
        return a != b and b in self.reach(a)

    def dominates(self, a, b):
        return self.entails(a, b) and not self.entails(b, a)

    def feasible(self, point):
        return not any(
            all(mask >> point[x] & 1 for x, mask in constraint.conditions)
            for constraint in self.model.constraints
        )

    def transparent(self, a, b):
        differing = [x for x in range(len(a)) if a[x] != b[x]]
        rules = self.model.net.rules

        def parents(x):
            return [p for r in rules if r.variable == x for p, _ in r.conditions if p in differing]

        if any(x in closure(x, parents) for x in differing):
            return None
        return a != b and all(
            b[x] in self.below(a, x, a[x]) | self.below(b, x, a[x]) for x in differing
        )

    def walk(self, point, flips):
        """Where named flips lead, or None if one is not allowed."""
        for name, value in flips:
            ((x, code),) = self.model.space.settings({name: value}).items()
            if changed(point, x, code) not in self.flips(point):
                return None
            point = changed(point, x, code)
        return point

    def proof_holds(self, a, b, proof):
        if "flips" in proof:
            return a != b and self.walk(a, proof["flips"]) == b
        space = self.model.space
        points = self.points
        fixed = [space.find(name) for name in proof["fixed"]]
        for x in fixed:
            edges = {(p[x], q[x]) for p in points for q in self.flips(p) if p[x] != q[x]}
            returns = closure(a[x], lambda u, edges=edges: [v for s, v in edges if s == u])
            if a[x] != b[x] or a[x] in returns:
                return False
            points = [p for p in points if p[x] == a[x]]

        @cache
        def inside(point):
            named = space.decode(point)
            return any(all(named[n] in vs for n, vs in r.items()) for r in proof["unreachable"])

        entered = (
            inside(q) and all(q[x] == a[x] for x in fixed)
            for p in points
            if not inside(p)
            for q in self.flips(p)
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
            yield a, b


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
