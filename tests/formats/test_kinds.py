"""Ordered variables, and kinds of labels and of values."""

import itertools
import random
from pathlib import Path

import pytest

import logicpref as lp
from logicpref.model.transform.given import conditioned_on

STORED = Path(__file__).parents[1] / "stored" / "kinds.cpn"
HEAD = """\
labels feta, brie, cream, vegan
var size: small < medium < large
var cuisine: roman, sicilian, thai
kind dairy: cheese, cream
kind cheese: feta, brie
kind italian of cuisine: roman, sicilian
"""
MORE = "numbers dose\nfeature day: mon, sat, sun\nkind weekend of day: sat, sun\n"
TESTS = {
    "dairy = yes": lambda o: "yes" in (o["feta"], o["brie"], o["cream"]),
    "dairy = no": lambda o: "yes" not in (o["feta"], o["brie"], o["cream"]),
    "cheese != no": lambda o: "yes" in (o["feta"], o["brie"]),
    "cheese not in {yes}": lambda o: "yes" not in (o["feta"], o["brie"]),
    "cheese in {no, yes}": lambda o: True,
    "cheese not in {no, yes}": lambda o: False,
    "cuisine = italian": lambda o: o["cuisine"] != "thai",
    "cuisine != italian": lambda o: o["cuisine"] == "thai",
    "cuisine in {italian, roman, thai}": lambda o: True,
    "size < large": lambda o: o["size"] != "large",
    "size <= small": lambda o: o["size"] == "small",
    "size > medium": lambda o: o["size"] == "large",
    "size >= medium": lambda o: o["size"] != "small",
    "vegan = yes": lambda o: o["vegan"] == "yes",
}
GIVEN = {
    "dairy = yes": {"dairy": True},
    "dairy = no": {"dairy": False},
    "cheese != no": {"cheese": "!= no"},
    "cheese not in {yes}": {"cheese": "no"},
    "cheese in {no, yes}": {"cheese": ["no", "yes"]},
    "cuisine = italian": {"cuisine": "italian"},
    "size < large": {"size": "< large"},
}


def outcomes_of(model):
    return [dict(zip(model.variables, o)) for o in itertools.product(*model.variables.values())]


def feasible(model, given=None):
    model, outcomes = conditioned_on(model, given), outcomes_of(model)
    broken = [each.violated_by_rows(model.encode(outcomes), ()) for each in model.constraints]
    return [o for at, o in enumerate(outcomes) if not any(own[at] for own in broken)]


def test_the_stored_sample_opens_and_is_written_back(cli):
    model = lp.load(STORED)
    assert model.space.label_kinds == {"cheese": [0, 1], "dairy": [0, 1, 2]}
    assert model.space[0].kinds == ((), ("cheese", "dairy"))
    assert model.space[3].kinds == ()
    assert model.space[6].kinds == (*[("italian", "european")] * 2, (), ("european",))
    assert model.cases.features[0].kinds == (("warm",), ("warm",), ())
    assert model.summary().startswith("7 variables, 5 kinds, 4 rules")
    assert lp.loads(lp.dumps(model)) == model
    assert cli("query", STORED, "--verify").status == 0
    assert cli("check", STORED).status == 0


def test_kinds_may_be_in_another_file(tmp_path):
    lines = HEAD.splitlines()
    (tmp_path / "a.cpn").write_text("\n".join(lines[:2:-1]))
    (tmp_path / "b.cpn").write_text("\n".join(lines[:3]))
    assert lp.load(tmp_path / "a.cpn", tmp_path / "b.cpn") == lp.loads(HEAD)


def test_kind_and_of_are_still_names():
    model = lp.loads(
        "var of: a, b\nkind kind of of: a\noutcome kind = (a)\n"
        "choose (b) over (a),\n  kind weight 2\nchoose (b) over (a),\n  kind with (of = a)"
    )
    assert model.space[0].kinds == (("kind",), ())
    assert len(model.choices) == 4


@pytest.mark.parametrize(
    ("line", "word", "message"),
    [
        ("kind soft: brie", "brie", "already in the kind cheese"),
        ("kind a: a", "a", "a holds a"),
        ("kind a: b\nkind b: c\nkind c: a", "a", "c holds a holds b holds c"),
        ("kind a: vegn", "vegn", "Did you mean 'vegan'"),
        ("kind asian: thai", "thai", "write 'kind asian of cuisine:'"),
        ("kind work: mon", "mon", "write 'kind work of day:'"),
        ("kind asian of cuisine: tai", "tai", "Did you mean 'thai'"),
        ("kind asian of cusine: thai", "cusine", "Did you mean 'cuisine'"),
        ("kind size: vegan", "size", "already declared"),
        ("total cost: 1\nkind cost: vegan", "cost", "already declared"),
        ("kind thai of cuisine: italian", "thai", "stands for a value of cuisine"),
        ("kind cheese: vegan", "cheese", "already a kind"),
        ("kind low of dose: 1", "dose", "is any number"),
        ("kind big of size: large", "size", "is ordered"),
        ("feature f: a < b\nkind big of f: b", "f", "is ordered"),
        ("kind on of vegan: yes", "vegan", "is a label"),
        ("outcome o = {cheese}", "cheese", "holds feta, brie. Kinds are no part of an outcome"),
        ("outcome o = {cuisine = italian}", "italian", "roman, sicilian. Kinds are no part"),
        ("case c (day = weekend)", "weekend", "holds sat, sun. Kinds are no part"),
        ("prefer size: lower if dairy = yes", "dairy", "only 'forbid', 'require'"),
        ("utility dairy = yes: 1", "dairy", "only 'forbid', 'require'"),
        ("total cost: 1 if dairy = yes", "dairy", "only 'forbid', 'require'"),
        ("allow (dairy): (yes)", "dairy", "only 'forbid', 'require'"),
        ("forbid diary", "diary", "Did you mean 'dairy'"),
        ("forbid dairy = feta", "feta", "dairy has no value"),
        ("forbid feta = cheese", "cheese", "feta has no value"),
        ("forbid cuisine = italain", "italain", "Did you mean 'italian'"),
        ("forbid size < larg", "larg", "Did you mean 'large'"),
        ("prefer cuisine: roman > italian", "italian", "a value of 'italian' is listed twice"),
        ("prefer size: near medium", "near", "needs numbers"),
        ("var v: a, b < c", "<", "all with '<'"),
        ("var v: a < b, c", ",", "all with '<'"),
        ("var v: 1.9 < 1.10", "v", "1.9 is not less than 1.10"),
    ],
)
def test_an_error_points_at_its_word(line, word, message):
    with pytest.raises(lp.InputError) as caught:
        lp.loads(HEAD + MORE + line)
    (problem,) = caught.value.problems
    assert message in problem.message
    assert problem.place.text[problem.place.column - 1 :][: problem.place.width] == word


@pytest.mark.parametrize("step", [1, -1])
def test_a_deep_chain_of_kinds_is_refused(step):
    chain = [f"kind k{at + 1}: k{at}" for at in range(3000)][::step]
    with pytest.raises(lp.LimitError, match="kinds above it"):
        lp.loads("\n".join(["labels k0", *chain]))


@pytest.mark.parametrize("seed", range(40))
def test_constraints_and_givens_agree_with_brute_force(seed):
    rng = random.Random(seed)
    a, b, c = rng.sample(sorted(TESTS), 3)
    text, obeys = rng.choice(
        [
            (f"forbid {a} if {b}", lambda x, y, _: not (x and y)),
            (f"require {a} or not {b} if {c}", lambda x, y, z: x or not y or not z),
            (f"require at most 1 of ({a}, {b}, {c})", lambda *truths: sum(truths) <= 1),
        ]
    )
    model = lp.loads(f"{HEAD}{text}\nprefer size: higher\nprefer feta: no > yes")
    assert lp.loads(lp.dumps(model)) == model
    chosen = rng.sample(sorted(GIVEN), 2)
    chosen = chosen[:1] if GIVEN[chosen[0]].keys() == GIVEN[chosen[1]].keys() else chosen
    given = {name: spec for each in chosen for name, spec in GIVEN[each].items()}
    expected = [
        o
        for o in outcomes_of(model)
        if obeys(*(TESTS[t](o) for t in (a, b, c))) and all(TESTS[t](o) for t in chosen)
    ]
    assert feasible(model, given) == expected
    shop = lp.Configurator(model)
    if not expected:
        for call in (lambda: shop.options(given), lambda: lp.best(model, given=given)):
            with pytest.raises(lp.InfeasibleError):
                call()
        return
    options = shop.options(given)
    assert options.count == len(expected)
    for name, values in options.possible.items():
        assert set(values) == {o[name] for o in expected}
    assert shop.complete(given) in expected
    assert all(each.outcome in expected for each in lp.best(model, given=given).optima)


def test_a_given_kind_goes_with_a_budget_and_is_named_in_a_clash():
    model = lp.loads(HEAD + "total cost: 5 if feta = yes\ntotal cost: 3 if brie = yes")
    shop = lp.Configurator(model)
    options = shop.options({"cheese": "yes", "cost": "<= 4"})
    assert (options.possible["brie"], options.count) == (("yes",), 36)
    reason = shop.why_not({"brie": "yes"}, {"dairy": "no"})
    assert reason.message.startswith("brie = yes is ruled out by dairy = no.")


def test_outcomes_are_counted_under_a_large_kind():
    labels = [f"l{at}" for at in range(60)]
    shop = lp.Configurator(lp.build(labels=labels, kinds={"some": labels}))
    assert shop.options({"some": True}).count == 2**60 - 1


def test_a_kind_stands_for_its_members():
    short = "forbid day = weekend, not cheese\nallow (cuisine, size): (italian, *), (thai, small)\n"
    short += "prefer cuisine: italian > thai\nprefer size: lower if cuisine != italian"
    spelled = (
        short.replace("= weekend", "in {sat, sun}")
        .replace("cheese", "(feta or brie)")
        .replace("!= italian", "= thai")
        .replace("italian", "{roman, sicilian}")
    )
    assert lp.loads(HEAD + MORE + short) == lp.loads(HEAD + MORE + spelled)


def test_an_ordered_variable_of_numbers_is_still_numbers():
    model = lp.loads("var ram: 8 < 16 < 32\nprefer ram: near 15\nforbid ram > 20")
    assert feasible(model) == [{"ram": "8"}, {"ram": "16"}]
    assert lp.best(model).optima[0].outcome == {"ram": "16"}


def test_build_states_the_same():
    stated = lp.loads(
        "var size: small < large\nvar cuisine: roman, thai\nlabels feta, brie, vegan\n"
        "kind cheese: feta, brie\nkind italian of cuisine: roman\nprefer size: lower\n"
        "prefer cuisine: italian > thai\nrequire cheese\nforbid cheese = yes, vegan = yes"
    )
    built = lp.build(
        {"size": lp.Ordered(["small", "large"]), "cuisine": ["roman", "thai"]},
        [
            lp.Prefer("size", "lower"),
            lp.Prefer("cuisine", ["italian", "thai"]),
            lp.Require("cheese"),
        ],
        labels=["feta", "brie", "vegan"],
        kinds={"cheese": ["feta", "brie"], "cuisine": {"italian": ["roman"]}},
        forbid=[{"cheese": "yes", "vegan": "yes"}],
    )
    assert built == stated
    assert lp.build(built.variables, built.rules).space[0].ordered


@pytest.mark.parametrize(
    ("old", "relation"),
    [
        ("var size: large < small\nprefer size: lower", "different"),
        ("var size: large, small\nprefer size: small > large", "same"),
    ],
)
def test_diff_reads_a_direction_by_its_own_models_order(old, relation):
    new = lp.loads("var size: small < large\nprefer size: lower")
    assert lp.diff(lp.loads(old), new).relation == relation


def test_commands_keep_them_or_say_what_is_lost(cli, tmp_path):
    model, items, survey = (tmp_path / name for name in ("m.cpn", "items.csv", "survey.csv"))
    model.write_text(HEAD + "prefer size: higher\n")
    names = "feta,brie,cream,vegan,size,cuisine"
    rows = ["yes,no,no,no,large,roman", "no,no,no,no,small,thai", "no,no,no,no,medium,thai"]
    items.write_text("\n".join([f"id,{names}", *(f"{n},{row}" for n, row in zip("abc", rows))]))
    ranking = lp.rank(lp.load(model), lp.load_items(items, lp.load(model)), given={"dairy": False})
    assert {each.name: each.layer for each in ranking} == {"c": 1, "b": 2, "a": None}
    items.write_text(f"{items.read_text()}\nd,no,no,no,no,small,italian")
    assert "is a kind" in lp.load_items(items, lp.load(model)).set_aside["d"]
    tasks = (f"{t},{int(row == rows[0])},{row}" for t in range(12) for row in rows)
    survey.write_text("\n".join([f"task,choice,{names}", *tasks]))
    layout = ("--choice", "choice", "--task", "task")
    assert cli("learn", model, survey, *layout, "-o", tmp_path / "learned.cpn").status == 0
    assert lp.load(tmp_path / "learned.cpn").space == lp.load(model).space
    assert "3 kinds, 1 order mark" in cli("convert", model, tmp_path / "m.xml").err
