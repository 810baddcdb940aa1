"""`lp.agree`, held against brute force."""

import random
from dataclasses import replace
from itertools import combinations, product

import pandas
import pytest

import logicpref as lp
from logicpref.base import limits
from logicpref.ranking.dominance import Dominance, Verdicts
from logicpref.reasoning.dominance.engines import DominanceResult
from tests.conftest import some_long
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model

CHEAP = lp.loads("numbers price\nprefer price: lower")
ROOMY = lp.loads("numbers seats\nprefer seats: higher")
HALLS = {
    "barn": {"price": 5, "seats": 80},
    "hall": {"price": 7, "seats": 150},
    "hotel": {"price": 9, "seats": 200},
    "shed": {"price": 8, "seats": 90},
}


class Member:
    """A random model whose variables are renamed, so that members share none."""

    def __init__(self, seed, kind, number, rng):
        model = random_model(seed, **EVERY_KIND[kind], constraints=int(number == 0))
        self.oracle = oracle = Oracle(lp.loads(lp.dumps(model) + "\nindifferent to the rest"))
        variables = tuple(replace(v, name=f"m{number}{v.name}") for v in model.space.variables)
        space = replace(model.space, variables=variables)
        self.model = replace(model, net=replace(model.net, space=space))
        self.points = [rng.choice(oracle.points)]
        while len(self.points) < 14:  # many lie below an earlier one, so that some are unanimous
            below = sorted(oracle.reach(self.points[-1])) if rng.random() < 0.8 else ()
            self.points.append(rng.choice([*below, self.points[-1]] if below else oracle.points))

    def prefers(self, a, b):
        return self.oracle.dominates(self.points[a], self.points[b])

    def accepts(self, a, b):
        same = self.oracle.plain(self.points[a]) == self.oracle.plain(self.points[b])
        return same or self.prefers(a, b)


def random_group(seed, kind):
    rng = random.Random(seed)
    group = {f"m{at}": Member(10 * seed + at, kind, at, rng) for at in range(3)}
    items = [
        {k: v for m in group.values() for k, v in m.model.space.decode(m.points[at]).items()}
        for at in range(14)
    ]
    left = [a for a in range(14) if all(m.oracle.feasible(m.points[a]) for m in group.values())]
    return group, {name: each.model for name, each in group.items()}, items, left


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize("seed", some_long(range(4), 1, 2, 3))
def test_counts_orders_and_unanimity(kind, seed):
    group, models, items, left = random_group(seed, kind)
    behind = {b: {n: sum(m.prefers(a, b) for a in left) for n, m in group.items()} for b in left}

    def is_unanimous(a, b):
        members = group.values()
        return all(m.accepts(a, b) for m in members) and any(m.prefers(a, b) for m in members)

    for by, key in {"fairness": lambda counts: sorted(counts, reverse=True), "total": sum}.items():
        found = lp.agree(models, items, by=by)
        order = [int(each.name) for each in found[: len(left)]]
        assert {int(each.name): each.behind for each in found[: len(left)]} == behind
        keys = [key(behind[at].values()) for at in order]
        assert keys == sorted(keys)
        assert [each.place for each in found[: len(left)]] == [keys.index(k) + 1 for k in keys]
        assert not any(is_unanimous(later, first) for first, later in combinations(order, 2))
        for each, b in zip(found, order):
            assert each.unanimous == next((str(a) for a in order if is_unanimous(a, b)), None)
        assert [(e.behind, e.vetoed_by) for e in found[len(left) :]] == [(None, ("m0",))] * (
            14 - len(left)
        )


@pytest.mark.parametrize("seed", range(3))
def test_an_undecided_pair_is_reported_and_bounds_the_count(seed, monkeypatch):
    group, models, items, left = random_group(seed, "wild")
    compare, decide, rng = Dominance.compare, Dominance.decide, random.Random(seed)

    def weakly(self, *arguments):
        entailed, refuted = compare(self, *arguments)
        return Verdicts(entailed * 0, refuted)

    def sometimes(self, *pair):
        return decide(self, *pair) if rng.random() < 0.5 else DominanceResult("unknown", "timeout")

    monkeypatch.setattr(Dominance, "compare", weakly)
    monkeypatch.setattr(Dominance, "decide", sometimes)
    found = lp.agree(models, items)[: len(left)]
    assert any(each.undecided for each in found)
    worst = []
    for each in found:
        most = {name: sure + each.undecided.get(name, 0) for name, sure in each.behind.items()}
        for name, member in group.items():
            true = sum(member.prefers(a, int(each.name)) for a in left)
            assert each.behind[name] <= true <= most[name]
        worst.append(sorted(most.values(), reverse=True))
    assert worst == sorted(worst)


@pytest.mark.parametrize("seed", range(3))
def test_a_member_with_a_utility_goes_by_their_own_ranking(seed):
    rng = random.Random(seed)
    text = "numbers a, b, c, d\nprefer a: lower\nutility a: -1 per unit\nutility b: 2 per unit"
    members = {"scorer": lp.loads(text), "strict": lp.loads("numbers c\nrequire c > 0")}
    items = [{name: rng.randrange(4) for name in "abcd"} for _ in range(40)]
    found = lp.agree(members, items)
    keys = {e.name: (e.layer, -e.utility) for e in lp.rank(found.models["scorer"], items)}
    left = [each for each in found if not each.vetoed_by]
    assert 0 < len(left) < len(items)
    for each in left:
        earlier = sum(keys[other.name] < keys[each.name] for other in left)
        assert each.behind == {"scorer": earlier, "strict": 0}


@pytest.mark.parametrize("blanks", [0, 0.1])
@pytest.mark.parametrize("seed", some_long(range(8), 0, 3, 4, 5, 6, 7))
def test_numbers_and_blanks_are_counted_as_why_decides(seed, blanks):
    rng = random.Random(seed)
    wishes = [
        ["prefer a: lower", "prefer a: near 2", "prefer a: lower if c = yes"],
        ["prefer b: higher", "prefer b: higher if a < 2\nprefer b: lower if a >= 2", ""],
        ["prefer c: yes > no", "prefer c: no > yes\npriority c > b", ""],
    ]
    model = lp.loads("\n".join(["numbers a, b\nlabels c", *map(rng.choice, wishes)]))
    rows = [[rng.randrange(5), rng.randrange(3), rng.choice(["yes", "no"])] for _ in range(9)]
    items = {
        f"i{at}": {name: None if rng.random() < blanks else v for name, v in zip("abc", row)}
        for at, row in enumerate(rows)
    }
    found = lp.agree({"one": model}, items)
    left = [each for each in found if not each.set_aside]
    names = [each.name for each in left]
    for each in left:
        verdicts = (lp.why(found.models["one"], a, each.name, items=items) for a in names)
        assert each.behind["one"] == sum(own.relation == "better" for own in verdicts)


def test_an_item_that_some_member_knows_nothing_of_is_set_aside():
    items = HALLS | {"tent": {"price": None, "seats": 500}}
    last = lp.agree({"finance": CHEAP, "sales": ROOMY}, items)[-1]
    assert (last.name, last.behind, last.vetoed_by) == ("tent", None, ())
    assert last.set_aside.startswith("for finance, ")


@pytest.mark.parametrize(
    ("one", "other", "message"),
    [
        ("unit w: g\noutcome x = (2500)", "unit w: kg\noutcome y = (3)", "in g for a, but in kg"),
        ("outcome x = (1)", "outcome x = (2)", "b gives x other values"),
    ],
)
def test_items_that_would_mean_two_things_are_refused(one, other, message):
    with pytest.raises(lp.InputError, match=message):
        lp.agree({"a": lp.loads(f"numbers w\n{one}"), "b": lp.loads(f"numbers w\n{other}")})


def test_every_form_of_items_gives_the_same(write):
    members = {"finance": CHEAP, "sales": ROOMY}
    frame = pandas.DataFrame(HALLS).T
    path = write("halls.csv", frame.to_csv(index_label="name"))
    loaded = lp.load_items(path, lp.loads("numbers price, seats"))
    expected = lp.agree(members, HALLS)
    assert [(e.name, e.unanimous) for e in expected[::3]] == [("hall", None), ("hotel", None)]
    assert all(lp.agree(members, each) == expected for each in (frame, path, loaded))
    assert list(expected.to_frame()["behind sales"]) == [e.behind["sales"] for e in expected]
    with pytest.raises(lp.InputError, match="without seats"):
        lp.agree(members, lp.load_items(path, CHEAP))
    with pytest.raises(lp.InputError, match="as a dict"):
        lp.agree(members, [[5], [7]])


def test_no_members_variable_serves_as_the_ids(write):
    path = write("a.csv", "colour,price\nred,5\nblue,7\n")
    painter = lp.loads("var colour: red, blue\nprefer colour: blue > red")
    assert [e.name for e in lp.agree({"finance": CHEAP, "painter": painter}, path)] == ["1", "2"]


def test_the_vetoes_that_clash_are_minimal():
    limits_of = {"a": "price < 7", "b": "price > 6", "c": "price != 9"}
    members = {n: lp.loads(f"numbers price\nrequire {own}") for n, own in limits_of.items()}
    found = lp.agree(members, [{"price": price} for price in (5, 6, 7, 9)])
    assert sorted(found.clashing_vetoes) == ["a", "b"]
    assert [each.vetoed_by for each in found] == [("b",), ("b",), ("a",), ("a", "c")]


def test_too_many_items_are_refused(monkeypatch):
    monkeypatch.setattr(limits, "GROUP_ITEMS", limits.GROUP_ITEMS._replace(most=3))
    with pytest.raises(lp.LimitError, match="4 items"):
        lp.agree({"finance": CHEAP}, [[price] for price, _ in product((1, 2), repeat=2)])
