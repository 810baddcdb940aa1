"""`best` and `ask` over a `range`, held against every number at the model's resolution."""

import random
from itertools import product

import pytest

import logicpref as lp
from tests.conftest import some_long
from tests.number_oracle import LISTED, number_theory
from tests.oracle import RELATIONS

SIGNS = {"in": "=", "not in": "!="}


def optima(text, **options):
    front = lp.best(lp.loads(text), top=None, **options)
    return front, [(each.outcome, each.open_bounds) for each in front.optima]


@pytest.mark.parametrize(
    ("statements", "number", "bound"),
    [
        ("prefer x: higher\nrequire x < 18", 17, "< 18"),
        ("prefer x: higher\nrequire x < 17.25", 17.24, "< 17.25"),
        ("prefer x: higher\nrequire x <= 18", 18, None),
        ("prefer x: lower\nrequire x < 18", 10, None),
        ("prefer x: lower\nrequire x > 12, x < 19", 13, "> 12"),
        ("prefer x: lower\nrequire x > 12, x < 13", 12.1, "> 12"),
        ("prefer x: higher\nrequire x > 12, x < 13", 12.9, "< 13"),
        ("prefer x: higher\nrequire x < 11", 10, "< 11"),
        ("prefer x: lower\nrequire x > 12, x != 13", 14, "> 13"),
        ("prefer x: lower\nrequire x != 10", 11, "> 10"),
        ("prefer x: near 14.5\nrequire x < 14", 13.9, "< 14"),
        ("prefer x: higher\ntotal cost: 9 if x >= 15\nrequire cost < 5", 14, "< 15"),
    ],
)
def test_the_nearest_number_to_an_open_bound_is_taken(statements, number, bound):
    text = f"numbers x\nrange x: 10 to 20\n{statements}"
    front, found = optima(text)
    assert found == [({"x": number}, {"x": bound} if bound else {})]
    assert front.complete
    assert lp.Interview(lp.loads(text)).pick == {"x": number}


def test_a_finer_number_is_taken_where_just_one_context_needs_it():
    text = "numbers x\nlabels a\nrange x: 1 to 9\nprefer x: lower\nprefer a: yes > no\n"
    _, found = optima(text + "require x > 4, x < 5 if a = yes")
    assert sorted((each["x"], each["a"]) for each, _ in found) == [(1, "no"), (4.1, "yes")]


def test_a_learned_model_gives_the_cheapest_price_above_a_bound(cli, examples, tmp_path):
    columns = "--choice", "chosen", "--task", "task", "--person", "person"
    cli("learn", examples / "coffee.csv", *columns, "-o", tmp_path / "a.cpn")
    run = cli("best", tmp_path / "a.cpn", "--given", "price>3")
    assert "price = 3.1" in run.out and "the bound price > 3 is open" in run.out


def test_written_zeros_and_the_steps_of_the_data_set_the_resolution(write):
    def cheapest(model, bound):
        return lp.best(lp.loads(lp.dumps(model)), given={"price": bound}).optima[0].outcome["price"]

    text = "numbers price\nprefer price: lower\nrange price: "
    assert cheapest(lp.loads(text + "2.00 to 6"), "> 5") == 5.01
    assert cheapest(lp.loads(text + "2 to 6"), "> 5.0") == 5.1
    survey = write("a.csv", "better_price,worse_price\n2,3.5\n3.5,4.1\n4.1,6\n")
    assert cheapest(lp.learn(lp.load(survey)).model, "> 5") == 5.1


def test_a_list_that_skips_undominated_numbers_is_not_called_complete(cli, write):
    path = write("a.cpn", "numbers x\nrange x: 10 to 20")
    assert cli("best", path, "--json").records[-1] == {"complete": False, "between": ["x"]}
    assert "between the listed ones are undominated too" in cli("best", path).out
    assert optima("numbers x\nrange x: 10 to 20\nindifferent x")[0].complete


def test_a_range_is_named_in_a_clash_but_not_as_something_given():
    with pytest.raises(lp.InfeasibleError, match=r"the range of x \(10 to 20\)") as caught:
        optima("numbers x\nrange x: 10 to 20", given={"x": "> 20"})
    assert caught.value.given == {"x": "> 20"}


def ranged_theory(seed):
    """A random theory with ranges and constraints, and its feasible outcomes of whole numbers.

    The bounds are even, so that a whole number lies between any two of them.
    """
    theory, rng = number_theory(seed), random.Random(seed)
    lines = [f"range {name}: 0 to 7" for name in theory.numbers]
    nogoods = [
        [
            (name, "in", rng.choice(LISTED[name]))
            if name in LISTED
            else (name, rng.choice(list(RELATIONS)), rng.choice([0, 2, 4, 6]))
            for name in rng.sample(list(theory.domains), rng.randint(1, 2))
        ]
        for _ in range(rng.randint(1, 3))
    ]
    for tests in nogoods:
        lines.append("forbid " + ", ".join(f"{n} {SIGNS.get(r, r)} {v}" for n, r, v in tests))
    domains = {name: LISTED.get(name, range(8)) for name in theory.domains}
    outcomes = [dict(zip(domains, values)) for values in product(*domains.values())]
    feasible = [
        each
        for each in outcomes
        if not any(all(RELATIONS[r](each[n], v) for n, r, v in tests) for tests in nogoods)
    ]
    return lp.loads(theory.text() + "\n".join(lines)), feasible


def hold_range(seed):
    """`rank` is the oracle here. It is held against the definitions in its own tests."""
    model, feasible = ranged_theory(seed)
    if not feasible:
        with pytest.raises(lp.InfeasibleError):
            lp.best(model)
        return
    expected = [each.outcome for each in lp.rank(model, feasible) if each.layer == 1]
    front = lp.best(model, top=None)
    found = [each.outcome for each in front.optima]
    assert all(each in expected for each in found)
    assert front.complete == (len(found) == len(expected))
    assert front.complete != bool(front.between)
    assert lp.Interview(model).pick in expected or not lp.consistency(model).consistent


@pytest.mark.parametrize("seed", some_long(range(24), 0, 4, 23))
def test_best_agrees_with_trying_every_number(seed):
    hold_range(seed)
