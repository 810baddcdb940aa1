"""A survey weight counts against the other weights, and a count as so many repeats."""

import numpy as np
import pandas as pd
import pytest

import logicpref as lp


def survey():
    """Size matters, and colour is noise. Tasks have two or three alternatives."""
    rng = np.random.default_rng(0)
    rows = []
    for task in range(80):
        sizes = rng.permutation([1, 2, 3])[: 2 + task % 2]
        chosen = np.argmax(sizes + rng.gumbel(size=len(sizes)))
        weight, count = int(rng.integers(1, 9)), int(rng.integers(1, 4))
        for at, size in enumerate(sizes):
            rows.append((task, int(at == chosen), size, rng.choice(["red", "blue"]), weight, count))
    return pd.DataFrame(rows, columns=["task", "chosen", "size", "colour", "w", "n"])


def read(table, **roles):
    layout = lp.Layout(choice="chosen", task="task", attributes=["size", "colour"], **roles)
    return lp.load_choices(table, layout)


def numeric_columns(data):
    worths = lp.learn(data, method="logit").worths
    return [number for worth in worths for number in (worth.worth, worth.error)]


@pytest.mark.parametrize("scale", [1e-7, 0.3, 2_500, 1e15])
def test_the_scale_of_the_weights_changes_nothing(scale):
    table = survey()
    assert read(table.assign(w=table["w"] * scale), weight="w") == read(table, weight="w")
    assert read(table.assign(w=scale), weight="w") == read(table)


def test_weights_have_a_mean_of_one_over_the_tasks_that_are_used():
    table = survey()
    table.loc[table["task"] == 0, "w"] = 0
    data = read(table, weight="w").choices
    own = table.groupby("task")["w"].first().to_numpy()[1:]
    assert data.weight[data.starts()] == pytest.approx(own / own.mean())


def test_large_weights_make_no_firm_rule_of_noise():
    table = survey()
    data = read(table.assign(w=10_000 + table["w"]), weight="w")
    assert numeric_columns(data) == pytest.approx(numeric_columns(read(table)), abs=1e-3)
    text = lp.dumps(lp.learn(data, guess=False).model)
    assert ("prefer size" in text, "prefer colour" in text) == (True, False)


@pytest.mark.parametrize("roles", [{}, {"weight": "w"}])
def test_a_count_equals_repeating_the_rows(roles):
    table = survey()
    copies = [table[table["n"] > n].assign(task=lambda t, n=n: t.task + 100 * n) for n in range(3)]
    repeated = read(pd.concat(copies), **roles)
    assert numeric_columns(read(table, count="n", **roles)) == pytest.approx(
        numeric_columns(repeated), rel=1e-5
    )


def test_counts_above_one_are_repeats_for_people_too():
    """Two wins in three for the middle size are chance, unless each was seen many times."""
    rows = [
        (f"p{at}", *((2, other) if (at + turn) % 3 else (other, 2)), 40)
        for at in range(12)
        for turn, other in enumerate((1, 3))
    ]
    table = pd.DataFrame(rows, columns=["who", "better_size", "worse_size", "n"])
    counted = lp.load_choices(table, lp.Layout(person="who", count="n"))
    repeated = lp.load_choices(
        table.loc[table.index.repeat(40)].reset_index(drop=True), lp.Layout(person="who")
    )
    first, second = (lp.learn(each, method="tradeoff") for each in (counted, repeated))
    assert first.log_likelihood == pytest.approx(second.log_likelihood, rel=1e-4)


@pytest.mark.parametrize(
    ("text", "options"),
    [
        ("t,c,x,w,n\n1,1,a,100,2\n1,0,b,100,2\n2,0,a,400,1\n2,1,b,400,1", "--choice c --task t"),
        ("t,r,x,w,n\n1,1,a,100,2\n1,2,b,100,2\n2,2,a,400,1\n2,1,b,400,1", "--rank r --task t"),
        ("x_A,x_B,c,w,n\na,b,A,100,2\na,b,B,400,1", "--choice c"),
        ("better_x,worse_x,w,n\na,b,100,2\nb,a,400,1", ""),
    ],
)
def test_they_multiply_in_every_layout(text, options, cli, write, tmp_path):
    out = tmp_path / "a.cpn"
    cli("convert", write("a.csv", text), out, *options.split(), "--weight", "w", "--count", "n")
    expected = lp.loads("var x: a, b\ncompare (a) > (b)\ncompare (b) > (a) weight 2")
    assert (lp.load(out).space, lp.load(out).choices) == (expected.space, expected.choices)


@pytest.mark.parametrize("role", ["weight", "count"])
@pytest.mark.parametrize("cell", ["-1", "", "many"])
def test_a_wrong_one_is_an_error_at_its_line(role, cell, write):
    path = write("a.csv", f"better_x,worse_x,w\na,b,1\nb,a,{cell}")
    with pytest.raises(lp.InputError, match=rf"a\.csv:3: column w: '{cell}' is not a"):
        lp.load_choices(path, lp.Layout(**{role: "w"}))
