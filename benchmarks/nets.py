"""Seeded families of nets, and queries that the prefilters do not decide."""

import random
from collections import defaultdict
from itertools import combinations, islice, pairwise, product

import numpy as np

import logicpref as lp
from logicpref.base.masks import members
from logicpref.reasoning.prefilters.fixing import fix
from logicpref.reasoning.prefilters.greedy import greedy_steps
from logicpref.reasoning.prefilters.transparent import differing, reason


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


def chain(variables, values=2):
    """Each variable wants to match the one before. Some pairs are n * n / 4 flips apart."""
    names = [f"x{i}" for i in range(variables)]
    domain = list("abcdefgh"[:values])
    orders = [domain[at:] + domain[:at] for at in range(values)]
    rules = [lp.Prefer("x0", domain)]
    for parent, name in pairwise(names):
        rules += [lp.Prefer(name, order, {parent: order[0]}) for order in orders]
    return lp.build(dict.fromkeys(names, domain), rules)


def ladder(variables, seed=0):
    """Each variable wants to match the one before, but only if the one before that agrees."""
    rng = random.Random(seed)
    names = [f"x{i}" for i in range(variables)]
    rules = list(chain(2).rules)
    for first, second, name in zip(names, names[1:], names[2:]):
        both = {first: rng.choice("ab"), second: "a"}
        rules += [lp.Prefer(name, ["a", "b"], both), lp.Prefer(name, ["b", "a"], otherwise=True)]
    return lp.build(dict.fromkeys(names, ("a", "b")), rules)


def almost_chain(variables, every=5, seed=0):
    """A chain in which every few variables have a second parent, that turns their order round."""
    rng = random.Random(seed)
    names = [f"x{i}" for i in range(variables)]
    rules = [lp.Prefer("x0", ["a", "b"])]
    for at in range(1, variables):
        parents = [names[at - 1]]
        if at % every == 0:
            parents.append(names[at - rng.randint(2, every)])
        rules += _by_parity(names[at], parents)
    return lp.build(dict.fromkeys(names, ("a", "b")), rules)


def side_chain(variables, seed=0):
    """A chain in which one more root turns round the order of two variables in five."""
    rng = random.Random(seed)
    names = [f"x{i}" for i in range(variables)]
    rules = [lp.Prefer("side", ["a", "b"]), lp.Prefer("x0", ["a", "b"])]
    for parent, name in pairwise(names):
        parents = [parent, "side"] if rng.random() < 0.4 else [parent]
        rules += _by_parity(name, parents)
    return lp.build(dict.fromkeys(["side", *names], ("a", "b")), rules)


def _by_parity(name, parents):
    for context in product("ab", repeat=len(parents)):
        order = ["b", "a"] if context.count("b") % 2 else ["a", "b"]
        yield lp.Prefer(name, order, dict(zip(parents, context)))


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
    return list(islice(endless_hard_pairs(model, seed), number))


def hard_pairs_by_verdict(model, number):
    """So many that are entailed, and as many others, among which are any that stay unknown."""
    yeses, others = [], []
    pairs = endless_hard_pairs(model)
    while min(len(yeses), len(others)) < number:
        pair = next(pairs)
        is_entailed = lp.entails(model, *np.array(pair)).verdict == "entailed"
        (yeses if is_entailed else others).append(pair)
    return yeses[:number], others[:number]


def endless_hard_pairs(model, seed=0):
    """Random pairs, each mended where a variable is stuck, that are not transparent either."""
    rng = random.Random(seed)
    while True:
        better, worse = map(list, random_pair(model, rng))
        while (stuck := fix(model.net.moves, better, worse).stuck) is not None:
            better[stuck], worse[stuck] = (rng.randrange(model.space.sizes[stuck]) for _ in "bw")
        if survives(model.net, tuple(better), tuple(worse)):
            yield tuple(better), tuple(worse)


def thriftily_flipped(model, start, rounds):
    """In each round children go first and take their smallest step, which wastes no chance."""
    point = list(start)
    for _ in range(rounds):
        for x, flips in reversed(model.net.moves.flips.items()):
            order = flips.order(point)
            if lower := members(order[point[x]]):
                point[x] = max(lower, key=lambda value: order[value].bit_count())
    return point


def near_misses(model, seed=0, **options):
    """Answers at the edge of what is entailed, without end.

    It starts from a way with little to spare, and changes one value at a time. A change is kept if
    the pair is still entailed, and needs no fewer steps.
    """
    rng, sizes = random.Random(seed), model.space.sizes
    better = random_pair(model, rng)[0]
    pair, steps = np.array([better, thriftily_flipped(model, better, 3)]), 0
    while True:
        tried, side, x = pair.copy(), rng.choice([0, 1, 1]), rng.randrange(len(sizes))
        tried[side, x] = (tried[side, x] + rng.randrange(1, sizes[x])) % sizes[x]
        answer = lp.entails(model, *tried, **options)
        if answer.verdict == "entailed" and len(answer.proof.flips) >= steps:
            pair, steps = tried, len(answer.proof.flips)
        yield answer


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
