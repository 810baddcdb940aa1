"""Small random models of every kind, to hold against the oracle."""

import random
from dataclasses import replace
from itertools import product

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
    rules += [random_constraint(rng, domains, list(totals)) for _ in range(constraints // 2)]
    return lp.build(domains, rules, forbid=forbid + limits, totals=totals)


def random_constraint(rng, domains, totals=()):
    """A table or a formula, which most outcomes obey."""
    if rng.random() < 0.4:
        names = rng.sample(list(domains), rng.randint(2, 3))
        rows = [
            [rng.sample(domains[name], rng.randint(1, len(domains[name]))) for name in names]
            for _ in range(rng.randint(3, 6))
        ]
        return lp.Allow(names, rows)
    scope = f" if {random_formula(rng, domains, totals, 1)}" * (rng.random() < 0.6)
    return lp.Require(random_formula(rng, domains, totals, 2) + scope)


def random_formula(rng, domains, totals, depth):
    if not depth:
        if totals and rng.random() < 0.3:
            relation = rng.choice(["<", "<=", ">", ">=", "!="])
            return f"{rng.choice(totals)} {relation} {rng.randint(8, 30)}e-1"
        name = rng.choice(list(domains))
        return f"{name} {rng.choice(['=', '!='])} {rng.choice(domains[name])}"
    parts = [
        random_formula(rng, domains, totals, rng.randrange(depth)) for _ in range(rng.randint(2, 4))
    ]
    connective = rng.choice(["or", "or", "and", "at most", "at least", "exactly"])
    if connective in ("and", "or"):
        text = f"({f' {connective} '.join(parts)})"
    else:
        text = f"{connective} {rng.randint(1, len(parts) - 1)} of ({', '.join(parts)})"
    return "not " * (rng.random() < 0.3) + text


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
