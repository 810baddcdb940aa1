"""Brute force, straight from the definitions. It reads rules as written and shares no algorithm."""

import operator
import random
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import permutations, product

import logicpref as lp

KINDS = {
    "binary": {"sizes": [2], "variables": 7},
    "multi-valued": {"sizes": [1, 2, 3, 3, 4], "variables": 5},
    "partial": {"sizes": [2, 2, 3], "variables": 6, "partial": True},
    "cyclic": {"sizes": [2, 2, 2, 3], "variables": 6, "cyclic": True},
    "cyclic-partial": {"sizes": [2, 3], "variables": 5, "cyclic": True, "partial": True},
}


# Theories have `wider` statements too. If `tidy`, those follow one order, and so are consistent.
THEORIES = {
    "tidy": {"sizes": [2, 2, 3], "variables": 6, "wider": 4, "tidy": True},
    "tidy-classes": {"sizes": [2, 3, 4], "variables": 4, "wider": 3, "tidy": True, "classes": True},
    "wild": {"sizes": [1, 2, 2, 3], "variables": 6, "wider": 3, "partial": True},
    "wild-cyclic": {
        "sizes": [2, 2, 3],
        "variables": 5,
        "wider": 2,
        "partial": True,
        "cyclic": True,
    },
    "wild-classes": {
        "sizes": [2, 3, 4],
        "variables": 4,
        "wider": 2,
        "partial": True,
        "classes": True,
    },
}
EVERY_KIND = KINDS | THEORIES


RELATIONS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
RELATIONS |= {"in": operator.eq, "not in": operator.ne}


def random_model(seed, constraints=0, wider=0, tidy=False, classes=False, budget=False, **shape):
    rng = random.Random(seed)
    domains, names, rules = _random_net(rng, **shape)
    for _ in range(wider):
        rules += _wider_statement(rng, domains, names, rules, tidy)
    if classes:
        rules = _with_classes(rng, domains, rules)
    forbid = [
        {name: rng.choice(domains[name]) for name in rng.sample(names, rng.choice([1, 2, 2, 3]))}
        for _ in range(constraints)
    ]
    totals, limits = _random_totals(rng, domains) if budget else ({}, [])
    return lp.build(domains, rules, forbid=forbid + limits, totals=totals)


def _random_totals(rng, domains):
    """Prices in tenths, which floats would add up wrongly, and limits that some sum just meets."""

    def conditions(number):
        names = rng.sample(list(domains), number)
        return {
            name: rng.sample(domains[name], 1 + rng.randrange(4) // 3 % len(domains[name]))
            for name in names
        }

    totals = {
        name: [
            (f"{rng.randint(-3, 12)}e-1", conditions(rng.choice([0, 1, 1, 1, 2]))) for _ in range(9)
        ]
        for name in ("cost", "mass")
    }
    limits = [{"cost": f"{rng.choice(['>', '>='])} {rng.randint(8, 30)}e-1"}]
    if rng.random() < 0.5:
        relation = rng.choice(["<", "<=", ">", "!="])
        limits.append(
            {"mass": f"{relation} {rng.randint(8, 30)}e-1"} | conditions(rng.randrange(2))
        )
    return totals, limits


def _wider_statement(rng, domains, names, rules, tidy):
    """One random statement that is valid beside these rules, or none."""
    chosen = rng.sample(names, rng.randint(2, 4))
    if tidy:
        chosen.sort(key=names.index)
    others = [name for name in names if name not in chosen]
    tested = rng.sample(others, min(len(others), rng.choice([0, 0, 1])))
    when = {name: rng.sample(domains[name], 1 + len(domains[name]) // 3) for name in tested}
    kind = rng.choice(["priority", "regardless", "trade-off"])
    if kind == "priority":
        tiers = [[chosen[0]], [chosen[1]]]
        for name in chosen[2:]:
            tiers += [[name]] if rng.random() < 0.6 else [tiers.pop() + [name]]  # noqa: RUF005
        statement = lp.Priority(tiers[:: 1 if tidy else rng.choice([1, -1])], when)
    elif kind == "regardless":
        own = [r for r in rules if isinstance(r, lp.Prefer) and r.variable == chosen[0]]
        if not own:
            return []
        rule = rng.choice(own)
        statement = replace(rule, order=rule.order[: rng.randint(2, 3)], regardless_of=chosen[1:])
    else:
        cut = rng.choice([1, 2, 2, 2, 3])
        better, worse = ({n: rng.choice(domains[n]) for n in chosen[:cut]} for _ in range(2))
        own = [r for r in rules if isinstance(r, lp.Prefer) and r.variable == chosen[0]]
        if tidy and own:
            rule = rng.choice(own)
            better[chosen[0]], worse[chosen[0]] = rule.order[:2]
            when = when | rule.when
        statement = lp.TradeOff(better, worse, when, chosen[cut:][: rng.randint(0, 2)])
    try:
        lp.build(domains, [*rules, statement])
    except lp.InputError:
        return []
    return [statement]


def _with_classes(rng, domains, rules):
    """Gives some values an equally good twin, which orders and sides may name instead."""
    twins = {}
    for name in rng.sample(list(domains), 2):
        value = rng.choice(domains[name])
        twins[name, value] = [value, "twin"]
        domains[name].insert(rng.randint(0, len(domains[name])), "twin")

    def listed(values):
        return [values] if isinstance(values, str) else values

    def members(name, values):
        return [each for value in listed(values) for each in twins.get((name, value), [value])]

    def any_member(name, value):
        return rng.choice(members(name, value))

    found = [lp.Indifferent(name, values) for (name, _), values in twins.items()]
    if rng.random() < 0.3:
        domains["idle"] = ["v0", "v1"]
        found.append(lp.Indifferent("idle"))
    for rule in rules:
        rule = replace(
            rule, when={name: members(name, values) for name, values in rule.when.items()}
        )
        if isinstance(rule, lp.Prefer):
            order = [[any_member(rule.variable, v) for v in listed(tier)] for tier in rule.order]
            rule = replace(rule, order=order)
        if isinstance(rule, lp.TradeOff):
            better, worse = dict(rule.better), dict(rule.worse)
            for name in better:
                if better[name] == worse[name]:
                    better[name], worse[name] = (members(name, better[name])[at] for at in (0, -1))
                else:
                    worse[name] = any_member(name, worse[name])
            rule = replace(rule, better=better, worse=worse)
        found.append(rule)
    return found


def _random_net(rng, sizes=(2,), variables=6, partial=False, cyclic=False):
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
    return domains, names, rules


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
        return holds(point, constraint) and all(
            RELATIONS[relation](self.totals(point)[at], Fraction(str(bound)))
            for at, (relation, (bound,)) in constraint.sums
        )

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
