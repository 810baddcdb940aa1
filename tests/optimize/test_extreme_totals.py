"""`best` with the least or the most of a total."""

import random
from itertools import combinations

import pytest

import logicpref as lp
from logicpref.base.graph import clique_cover
from tests.against_oracle import hold_best
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model


@pytest.mark.parametrize("kind", EVERY_KIND)
def test_the_extremes_agree_with_brute_force(kind):
    for seed, goal in enumerate(["least", "most"]):
        model = random_model(seed, **EVERY_KIND[kind], constraints=2, budget=True)
        hold_best(Oracle(model), {}, **{goal: "cost"})


def test_only_a_total_can_be_least(cli, examples):
    arguments = "best", examples / "desktop.cpn"
    assert "Did you mean 'cost'?" in cli(*arguments, "--least", "cots").err
    assert "prefer ram: higher" in cli(*arguments, "--most", "ram").err
    assert cli(*arguments, "--most", "cost", "--least", "cost").status == 2


def test_out_of_time_is_not_a_cheapest_outcome(examples):
    front = lp.best(lp.load(examples / "desktop.cpn"), least="cost", timeout=0)
    assert (front.optima, front.timed_out) == ((), True)


def test_of_many_labels_only_those_that_are_on_are_listed(cli, write):
    names = [f"part{at}" for at in range(12)]
    text = f"labels {', '.join(names)}\nrequire part3 = yes\n"
    model = write("a.cpn", text + "".join(f"total cost: 5 if {name} = yes\n" for name in names))
    first = cli("best", model, "--least", "cost").out.splitlines()[0]
    assert first == "1. part3 = yes, and no for the other 11 labels  (cost 5)"


def test_the_most_of_many_groups_of_labels_that_exclude_each_other_in_pairs():
    groups = [[f"g{group}_{at}" for at in range(12)] for group in range(15)]
    forbid = [dict.fromkeys(pair, "yes") for own in groups for pair in combinations(own, 2)]
    prices = [(100 + 7 * at, {name: "yes"}) for own in groups for at, name in enumerate(own)]
    labels = [name for own in groups for name in own]
    model = lp.build(labels=labels, forbid=forbid, totals={"cost": prices})
    assert lp.best(model, most="cost").optima[0].totals == {"cost": 15 * 177}


def test_the_cliques_have_just_the_edges_of_their_graph():
    for seed in range(30):
        edges = random.Random(seed).sample(list(combinations(range(-4, 5), 2)), seed)
        cliques = clique_cover(edges)
        assert {pair for own in cliques for pair in combinations(sorted(own), 2)} == set(edges)
