import pickle
import random
from itertools import product

import numpy as np
import pandas as pd
import pytest

import logicpref as lp
from logicpref.feasibility.feasibility import Feasibility
from logicpref.feasibility.solving import open_search, search_for
from logicpref.solvers.deadline import Deadline

CAR = {"engine": ["petrol", "diesel", "electric"], "gearbox": ["manual", "auto", "dual clutch"]}
DECLARED = 'var engine: petrol, diesel, electric\nvar gearbox: manual, auto, "dual clutch"\n'
ROWS = [("petrol", "*"), ("diesel", ["manual", "dual clutch"]), ("electric", "auto")]


def random_table(seed):
    """Return a model with one table, and its rows as sets of codes."""
    rng = random.Random(seed)
    domains = {name: list("0123"[: rng.randint(1, 4)]) for name in "abcd"}
    names = rng.sample(list(domains), rng.randint(1, 4))
    rows = [
        {
            n: rng.sample(domains[n], rng.choice([1, 1, rng.randint(1, len(domains[n]))]))
            for n in names
        }
        for _ in range(rng.randint(1, 9))
    ]
    coded = [{"abcd".index(n): set(map(int, own)) for n, own in row.items()} for row in rows]
    return lp.build(domains, [lp.Allow(names, rows)]), coded


@pytest.mark.parametrize("seed", range(40))
def test_a_table_agrees_with_its_rows(seed):
    model, rows = random_table(seed)
    (table,), feasible = model.constraints, Feasibility.of(model)
    points = list(product(*map(range, model.space.sizes)))

    def fits(point, known=range(4)):
        return any(all(point[x] in row[x] for x in row if x in known) for row in rows)

    assert feasible.allowed(np.array(points)).tolist() == list(map(fits, points))
    assert list(map(feasible.allows, points)) == list(map(fits, points))
    doomed = table.violated_by_partial(np.array(points), {0, 2}, ())
    assert doomed.tolist() == [not fits(point, {0, 2}) for point in points]
    plain = {tuple(point[x] for x in table.variables) for point in filter(fits, points)}
    assert list(map(tuple, table.expanded(10_000).tolist())) == sorted(plain)
    assert table.expanded(len(plain) - 1) is None
    assert lp.loads(lp.dumps(model)) == model == pickle.loads(pickle.dumps(model))

    obeying, violating = search_for(feasible, Deadline(60)), open_search(feasible, Deadline(60))
    violating.add_all([table.encode_violation(violating, {1: 0})])
    for point in points:
        literals = [-literal for literal in feasible.other_than(point)]
        assert obeying.solve(literals) == fits(point)
        assert violating.solve(literals) != fits((point[0], 0, *point[2:]))


@pytest.mark.parametrize(
    "text",
    [
        'allow (engine, gearbox): (petrol, *), (diesel, {manual, "dual clutch"}), (electric, auto)',
        'ALLOW(engine,gearbox,):\n(petrol,*), # any\n\n( diesel , {"dual clutch",manual,}),\n'
        '("electric", "\\u0061uto")',
    ],
)
def test_text_rows_and_frames_give_the_same_table(text):
    frame = pd.DataFrame(ROWS, columns=list(CAR))[["gearbox", "engine"]]
    built = [lp.build(CAR, [lp.Allow(list(CAR), rows)]) for rows in (ROWS, iter(ROWS), frame)]
    assert built == [lp.loads(DECLARED + text)] * 3


@pytest.mark.parametrize(
    ("text", "where", "message"),
    [
        ("allow (engine, gearbox): (petrol, auto),\n (diesel, atuo)", (4, 11), "mean 'auto'"),
        ("allow (engine, gearbox): (petrol, auto),\n (diesel)", (4, 9), "has 1 cell, but"),
        ("allow (engine, gearbox): (petrol), (diesel, auto, auto)", (3, 33), "has 1 cell, but"),
        ("allow (engine, engine): (petrol, petrol)", (3, 16), "listed twice"),
        ("allow (engine): ({petrol, petrol})", (3, 27), "listed twice"),
        ("numbers n\nallow (n): (1)", (4, 8), "needs listed values"),
        ("allow (engine):", (3, 16), "ends too soon"),
        ("allow (engine): (petrol) (diesel)", (3, 26), "a comma after each row"),
    ],
)
def test_a_mistake_in_a_table_has_its_place(text, where, message):
    with pytest.raises(lp.InputError, match=message) as caught:
        lp.loads(DECLARED + text)
    place = caught.value.problems[0].place
    assert (place.line, place.column) == where


@pytest.mark.parametrize(
    "rows",
    [[], ["petrol"], [("petrol",)], [("petrol", None)], [("petrol", [])], [("petrol", 3)], 5],
)
def test_wrong_rows_are_refused(rows):
    with pytest.raises(lp.InputError):
        lp.build(CAR, [lp.Allow(list(CAR), rows)])


def test_allow_is_still_a_name():
    text = "labels a,\n allow\noutcome allow = {a}\nchoose {} over {allow},\n allow weight 2\n"
    model = lp.loads(text + "forbid a = yes,\n allow = yes\nallow (allow): (no)")
    assert model.summary() == "2 variables, 2 constraints, 1 named outcome, 2 comparisons"
