"""Seeded families of nets, and queries that the cheap tests do not decide."""

import random
from collections import defaultdict
from itertools import combinations, pairwise, product

import logicpref as lp
from logicpref.model.masks import members
from logicpref.reasoning.fixing import fix
from logicpref.reasoning.greedy import greedy_steps
from logicpref.reasoning.transparent import differing, reason


def random_net(
    variables, parents=3, values=2, *, window=None, missing=0.0, parity=False, seed=0, **extra
):
    """Each variable has `parents` parents among the `window` before it, and a random table.

    With `parity`, the sum of the parents' values rotates the order, so that no rows merge.
    """
    rng = random.Random(seed)
    names = [f"x{i}" for i in range(variables)]
    domain = "abcdefgh"[:values]
    rules = []
    for at, name in enumerate(names):
        pool = names[max(0, at - (window or at)) : at]
        chosen = rng.sample(pool, min(parents, len(pool)))
        base = rng.sample(domain, values)
        for context in product(domain, repeat=len(chosen)):
            turn = sum(map(domain.index, context)) % values
            order = base[turn:] + base[:turn] if parity else rng.sample(domain, values)
            if rng.random() >= missing:
                rules.append(lp.Prefer(name, order, dict(zip(chosen, context))))
    return lp.build(dict.fromkeys(names, tuple(domain)), rules, **extra)


def wide_net(variables, parents=8, values=6, seed=0):
    """Huge tables from few rules: a decision list, in which each rule tests one more parent."""
    rng = random.Random(seed)
    names, domain = [f"x{i}" for i in range(variables)], list("abcdefgh"[:values])
    rules = []
    for at, name in enumerate(names):
        earlier = {}
        for parent in rng.sample(names[:at], min(parents, at)):
            first, *rest = rng.sample(domain, values)
            rules.append(lp.Prefer(name, rng.sample(domain, values), earlier | {parent: first}))
            earlier = earlier | {parent: rest}
        rules.append(lp.Prefer(name, rng.sample(domain, values), otherwise=True))
    return lp.build(dict.fromkeys(names, domain), rules)


def chain(variables):
    """Each variable wants to match the one before. Some pairs are n * n / 4 flips apart."""
    names = [f"x{i}" for i in range(variables)]
    rules = [lp.Prefer("x0", ["a", "b"])]
    for parent, name in pairwise(names):
        rules += [lp.Prefer(name, order, {parent: order[0]}) for order in (["a", "b"], ["b", "a"])]
    return lp.build(dict.fromkeys(names, ("a", "b")), rules)


def random_theory(variables, statements, values=2, *, window=None, tidy=True, seed=0):
    """A random net with so many priorities, and as many trade-offs, each over nearby variables.

    If `tidy`, what matters more comes earlier, and a trade-off makes its first variable worse: the
    theory is consistent. Otherwise the statements point any way that is allowed.
    """
    rng = random.Random(seed)
    net = random_net(variables, values=values, window=window, seed=seed)
    names, parents, rules = list(net.variables), net.parents, defaultdict(list)
    for rule in net.rules:
        rules[rule.variable].append(rule)

    def some_variables(number):
        while True:
            span = 3 * window if window else variables
            first = rng.randrange(variables - span + 1)
            chosen = rng.sample(range(first, first + span), number)
            chosen = [names[at] for at in (sorted(chosen) if tidy else chosen)]
            if not any(later in parents[x] for x, later in combinations(chosen, 2)):
                return chosen

    priorities = [lp.Priority(some_variables(rng.randint(2, 4))) for _ in range(statements)]
    trade_offs = []
    while len(trade_offs) < statements:
        first, second, *freed = some_variables(rng.choice([2, 2, 3]))
        rule, gain = rng.choice(rules[first]), rng.sample(net.variables[second], 2)
        better, worse = ({first: rule.order[at], second: gain[at]} for at in (0, 1))
        trade_offs.append(lp.TradeOff(better, worse, rule.when if tidy else {}, freed))
    return lp.build(net.variables, [*net.rules, *priorities, *trade_offs])


def traded_by_worth(variables, trade_offs, seed=0):
    """Trade-offs in every direction that follow one hidden utility, and some constraints."""
    rng = random.Random(seed)
    names, values = [f"x{i}" for i in range(variables)], ["a", "b", "c"]
    worth = {name: dict(zip(values, sorted(rng.random() for _ in values)[::-1])) for name in names}
    rules = [lp.Prefer(name, values) for name in names]
    while len(rules) < variables + trade_offs:
        x, y = rng.sample(names, 2)
        (high, low), (gained, given_up) = (sorted(rng.sample(values, 2)) for _ in "xy")
        if worth[x][high] - worth[x][low] > worth[y][gained] - worth[y][given_up]:
            rules.append(lp.TradeOff({x: high, y: given_up}, {x: low, y: gained}))
    forbid = [dict.fromkeys(rng.sample(names, 2), "a") for _ in range(variables // 2)]
    return lp.build(dict.fromkeys(names, values), rules, forbid=forbid)


def lexicographic(variables):
    names = [f"x{i}" for i in range(variables)]
    rules = [lp.Prefer(name, ["a", "b", "c"]) for name in names]
    return lp.build(dict.fromkeys(names, ("a", "b", "c")), [*rules, lp.Priority(names)])


def random_pair(model, rng):
    return tuple(tuple(rng.randrange(size) for size in model.space.sizes) for _ in range(2))


def survives(net, better, worse):
    variables = differing(net, better, worse)
    if better == worse or (variables and reason(net, better, worse, variables)):
        return False
    if net.moves.families and greedy_steps(net.moves, better, worse):
        return False
    return fix(net.moves, better, worse).stuck is None


def hard_pairs(model, number, seed=0):
    """Random pairs, each mended where a variable is stuck, that are not transparent either."""
    rng = random.Random(seed)
    found = []
    while len(found) < number:
        better, worse = map(list, random_pair(model, rng))
        while (stuck := fix(model.net.moves, better, worse).stuck) is not None:
            better[stuck], worse[stuck] = (rng.randrange(model.space.sizes[stuck]) for _ in "bw")
        if survives(model.net, tuple(better), tuple(worse)):
            found.append((tuple(better), tuple(worse)))
    return found


def walked_pairs(model, number, seed=0):
    """Pairs that a long random walk joins, with five values of every second one then changed."""
    rng = random.Random(seed)
    moves, sizes = list(model.net.moves), model.space.sizes
    found = []
    while len(found) < number:
        better = random_pair(model, rng)[0]
        worse = list(better)
        for move in rng.choices(moves, k=2 * len(moves)):
            if move.applies(worse):
                for x, values in move.sets:
                    worse[x] = rng.choice(members(values))
                for x in move.frees:
                    worse[x] = rng.randrange(sizes[x])
        for x in rng.sample(range(len(sizes)), 5 * (len(found) % 2)):
            worse[x] = rng.randrange(sizes[x])
        if survives(model.net, better, tuple(worse)):
            found.append((better, tuple(worse)))
    return found
