"""Each test follows a piece of advice as it is printed, and checks that it then works."""

import random
import re
from itertools import combinations

import pytest

import logicpref as lp


def test_a_budget_names_every_limit_that_must_move(cli, examples, write):
    text = (examples / "desktop.cpn").read_text()
    path, wanted = write("a.cpn", text), "cpu=fastest, graphics=top"
    run = cli("best", path, "--given", f"cost<=1200, {wanted}", "--json")
    assert f"Relax both the given cost <= 1200 and {path}:31 to cost <= 1619.5." in run.err
    given = {"cpu": "fastest", "graphics": "top"}
    assert run.records == [{"complete": True, "clash": [f"{path}:31"], "given": given}]
    write("a.cpn", text.replace("cost <= 1500", "cost <= 1619.5"))
    assert cli("best", path, "--given", f"cost<=1619.5, {wanted}").status == 0
    assert cli("best", path, "--given", f"cost<1619.5, {wanted}").status == 1


@pytest.mark.parametrize(
    "given",
    [
        {"graphics": "top", "cost": "< 1000"},
        {"graphics": ["mid", "top"], "ram": "!= 16, != 32, != 64"},
        {"cost": "> 900, < 800"},
    ],
)
def test_the_givens_of_an_unsatisfiable_subset_can_be_given_again(examples, given):
    model = lp.load(examples / "desktop.cpn")
    with pytest.raises(lp.InfeasibleError) as first:
        lp.best(model, given=given | {"disk": "!= 2048"})
    assert first.value.given.keys() == given.keys()
    with pytest.raises(lp.InfeasibleError):
        lp.best(model, given=first.value.given)


@pytest.mark.parametrize("command", ["rank", "ask"])
@pytest.mark.parametrize("given", ["price<849", "weight<1.05", "battery>99"])
def test_a_relaxed_limit_lets_an_item_in(cli, examples, tmp_path, command, given):
    files = examples / "laptops.cpn", "--items", examples / "laptops.csv"
    output = ("-o", tmp_path / "mine.cpn") * (command == "ask")
    run = cli(command, *files, *output, "--given", given)
    (relaxed,) = re.findall(r"relax the given [^:]*? to (\w+ [<>]= [\d.]*\d)", run.out + run.err)
    assert any(each["layer"] for each in cli("rank", *files, "--given", relaxed, "--json").records)


def test_an_infeasible_catalogue_names_its_statements_and_givens(examples):
    model = lp.load(examples / "laptops.cpn")
    items = lp.load_items(examples / "laptops.csv", model)
    with pytest.raises(lp.InfeasibleError) as caught:
        lp.Interview(model, items, given={"price": "< 849", "colour": "!= blue"})
    error = caught.value
    assert ([at.line for at in error.places], error.given) == ([15], {"price": "< 849"})
    assert error.budgets.keys() == {"price"}


@pytest.mark.parametrize("command", [["rank"], ["why", "one", "two"]])
def test_a_suggested_indifference_can_be_added(cli, write, command):
    names = [f'"colour {at}"' for at in range(10)]
    text = "".join(f"var {name}: p, q, r\n" for name in [*names, "use", "size"])
    text += "prefer size: p > q if use = p\nprefer size: q > p otherwise\n"
    for name, value in zip(("one", "two", "three"), "pqr"):
        text += f"outcome {name} = ({', '.join([value] * 11)}, r)\n"
    run = cli(command[0], write("a.cpn", text), *command[1:])
    (statement,) = re.findall(r"add '(indifferent .*)'", run.out)
    assert len(lp.loads(text + statement).net.indifferences) == len(names)


def chains_offered(text):
    warnings = lp.check(lp.loads(text)).warnings
    return [re.search("add '(.*)'", w.message)[1] for w in warnings if w.code == "split-priority"]


def binary(names):
    return "".join(f"labels {name}\nprefer {name}: yes > no\n" for name in names)


@pytest.mark.parametrize(
    ("priorities", "chains"),
    [
        (["a > b", "b > c"], ["a > b > c"]),
        (["c > d", "b > c", "a > b"], ["a > b > c > d"]),
        (["{a, b} > c", "c > {d, e}"], ["{a, b} > c > {d, e}"]),
        (["a > b if e = yes", "b > c"], ["a > b > c if e = yes"]),
        (["a > b if e = yes", "b > c if e = no"], []),
        (["a > b", "b > c", "a > c"], []),
        (["a > b > c", "b > c"], []),
        (["a > b", "a > c"], []),
        (["a > b", "b > c", "c > a"], []),
    ],
)
def test_priorities_in_pieces_are_offered_as_one_chain(priorities, chains):
    text = binary("abcde") + "".join(f"priority {each}\n" for each in priorities)
    assert chains_offered(text) == [f"priority {each}" for each in chains]


def test_an_offered_chain_adds_meaning_and_keeps_the_model_consistent():
    offered = 0
    for seed in range(16):
        pairs = random.Random(seed).sample(list(combinations("abcde", 2)), 4)
        text = binary("abcde") + "".join(f"priority {x} > {y}\n" for x, y in pairs)
        for chain in chains_offered(text):
            longer = lp.loads(text + chain)
            assert lp.diff(lp.loads(text), longer).relation == "more"
            assert lp.consistency(longer).consistent
            offered += 1
        assert not chains_offered(text + "\n".join(chains_offered(text)))
    assert offered > 5
