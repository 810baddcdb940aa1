import numpy as np
import pytest

import logicpref as lp
from logicpref.model import graph
from logicpref.model.bits import cover, members, pack
from tests.oracle import KINDS, Oracle, closure, random_model


@pytest.mark.parametrize("kind", KINDS)
def test_tables_say_what_the_rules_say(kind):
    for seed in range(5):
        oracle = Oracle(random_model(seed, **KINDS[kind]))
        for point in oracle.points:
            for x, table in enumerate(oracle.model.net.tables):
                assert set(members(table.order(point)[point[x]])) == oracle.below(
                    point, x, point[x]
                )
                assert table.given({0: point[0]}).essential.order(point) == table.order(point)


def test_cubes_partition_the_wanted_cells():
    rng = np.random.default_rng(0)
    for _ in range(50):
        wanted = rng.random(rng.integers(1, 4, size=4)) < 0.6
        times = np.zeros(wanted.shape, dtype=int)
        for cube in cover(wanted.shape, pack(wanted)):
            times[np.ix_(*map(members, cube))] += 1
        assert (times == wanted).all()


def test_blocks_are_the_strong_components_parents_first():
    rng = np.random.default_rng(0)
    for _ in range(50):
        parents = {x: rng.choice(8, rng.integers(3), replace=False).tolist() for x in range(8)}
        block_of = {x: at for at, block in enumerate(graph.blocks(parents)) for x in block}
        for x in parents:
            for y in closure(x, parents.get):
                assert block_of[y] <= block_of[x]
                assert (block_of[y] == block_of[x]) == (x in closure(y, parents.get))


def test_a_table_past_the_limit_is_refused():
    variables = {f"x{i}": ["a", "b"] for i in range(80)}
    rule = lp.Prefer("x0", ["a", "b"], dict.fromkeys(list(variables)[1:], "a"))
    with pytest.raises(lp.LimitError, match="x0 has too many table rows"):
        lp.build(variables, [rule])


@pytest.mark.parametrize(
    "rule",
    [
        lp.Prefer("a", ["x"]),
        lp.Prefer("a", ["x", "x"]),
        lp.Prefer("a", ["x", "z"]),
        lp.Prefer("a", ["x", "y"], {"a": "x"}),
        lp.Prefer("a", ["x", "y"], {"b": "yes"}, otherwise=True),
    ],
)
def test_build_refuses_a_bad_rule(rule):
    with pytest.raises(lp.InputError):
        lp.build({"a": ["x", "y"]}, [rule], labels=["b"])


def test_every_form_of_an_outcome():
    model = lp.build(labels=["a", "b"], outcomes={"both": {"a", "b"}})
    forms = ["both", {"a", "b"}, ["yes", "yes"], {"b": "yes", "a": "yes"}, np.array([1, 1])]
    assert model.encode(forms).tolist() == [[1, 1]] * 5
    for bad in ["neither", [1, 1], ["yes"], {"a": "yes"}, np.array([0, 2]), np.array([0.5, 1]), 3]:
        with pytest.raises(lp.InputError):
            model.encode([bad])
