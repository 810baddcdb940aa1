"""Random CP-nets, as in section 4.1 of Michael and Papageorgiou (2013).

They serve as *targets*: the hidden nets that a learner is to recover from comparisons. They are not
drawn uniformly from all CP-nets, and a random table may ignore some of its parents.
"""

from itertools import product

import numpy as np

from logicpref.base import graph, limits
from logicpref.base.arguments import require_whole
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model

_CHANCE = 0.3  # that a variable is a root, and that a possible parent is picked


def generate_net(variables: int, *, max_parents: int = 3, values: int = 2, seed: int = 0) -> Model:
    """Generate a random acyclic CP-net, with a random total order in every row of every table.

    Args:
        variables: the number of variables, which are named `x0`, `x1` and so on.
        max_parents: the most parents that a variable may have.
        values: the number of values of each variable, from 2 to 26. They are named `a`, `b` and so
            on.
        seed: the random seed. The same arguments always give the same net.

    Returns:
        A `Model` with the net's variables and rules.

    Raises:
        InputError: an argument is out of range.
        LimitError: the net would have too many rules.

    Example:
        >>> import logicpref as lp
        >>> model = lp.generate_net(4, max_parents=1, seed=1)
        >>> list(model.parents)
        ['x0', 'x1', 'x2', 'x3']
        >>> all(len(parents) <= 1 for parents in model.parents.values())
        True
    """
    require_whole("the number of variables", variables, 1, limits.VARIABLES.most)
    require_whole("the number of parents", max_parents, 0)
    require_whole("the number of values", values, 2, 26)
    require_whole("the seed", seed, 0)
    rng = np.random.default_rng(seed)
    parents = _random_graph(rng, variables, max_parents)
    limits.GENERATED_RULES.check(sum(values ** len(p) for p in parents.values()), "such a net")
    domain = tuple(chr(ord("a") + value) for value in range(values))
    rules = [
        Rule(
            x,
            tuple((value,) for value in rng.permutation(values).tolist()),
            tuple(Condition(parent, 1 << value) for parent, value in zip(parents[x], context)),
        )
        for x in range(variables)
        for context in product(range(values), repeat=len(parents[x]))
    ]
    space = Space(tuple(Variable(f"x{x}", domain) for x in range(variables)))
    return Model.of(Net(space, tuple(rules)))


def _random_graph(rng: np.random.Generator, size: int, max_parents: int) -> dict[int, list[int]]:
    """Return each variable's parents in a random acyclic graph.

    Some variables are drawn as roots. Each of the others draws its parents from the variables that
    are not its descendants, so that no cycle can form.
    """
    chance = _CHANCE
    while not (is_root := rng.random(size) < chance).any():
        chance += 0.1
    parents: dict[int, list[int]] = {x: [] for x in range(size)}
    children: dict[int, list[int]] = {x: [] for x in range(size)}
    for x in np.flatnonzero(~is_root).tolist():
        picked = rng.random(size) < _CHANCE
        picked[graph.reachable([x], children.__getitem__)] = False
        parents[x] = sorted(rng.permutation(np.flatnonzero(picked))[:max_parents].tolist())
        for parent in parents[x]:
            children[parent].append(x)
    return parents
