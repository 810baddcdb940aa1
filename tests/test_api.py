import inspect
import re
from pathlib import Path

import pytest

import logicpref as lp

MODEL = """
labels a, b
prefer a: yes > no
utility a = yes: 1
feature f: number
case c (f = 1)
compare {a} > {} in c
outcome o = {a}
outcome p = {}
"""
W = {"w": ["red", "white"]}


@pytest.mark.parametrize(
    "call",
    [
        lambda _: lp.build(W, [lp.Prefer("w", {"red", "white"})]),
        lambda _: lp.build({"w": "red"}),
        lambda _: lp.build(labels="calm"),
        lambda _: lp.build(W, ["prefer w: red > white"]),
        lambda _: lp.build(W, [lp.Prefer("w", ["red", 5])]),
        lambda _: lp.build(W, forbid={"w": "red"}),
        lambda _: lp.build(W, better=[["red"]], worse=[["white"]], ties=["no"]),
        lambda _: lp.entails("dinner.cpn", "o", "o"),
        lambda _: lp.learn("survey.csv"),
        lambda _: lp.loads(b"var a: x"),
        lambda _: lp.load("a\0.cpn"),
        lambda _: lp.load_choices("a.csv", {"choice": "chosen"}),
        lambda _: lp.Layout(one_hot={"a": []}),
        lambda model: lp.rank(model, "o"),
        lambda model: lp.best(model, top=1.5),
        lambda model: lp.best(model, given="a=yes"),
        lambda model: lp.recommend(model, "f=1"),
        lambda model: lp.recommend(model, k=2.5),
        lambda model: lp.learn(model, max_parents=1.5),
        lambda model: lp.entails(model, "o", "o", timeout="5"),
        lambda model: lp.entails(model, "o", "o", verify="no"),
        lambda model: lp.draw_net(model).render("bitmap"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(call):
    model = lp.loads(MODEL)
    with pytest.raises(lp.InputError):
        call(model)


CHECKED = [name for name in lp.__all__ if name.islower()] + ["Layout", "Deadline", "Interview"]
FLAGS = {"verify", "guess", "scale", "equal_flips", "transparent_only", "ties", "personal"}
FLAGS |= {"every"}


@pytest.mark.parametrize("name", CHECKED)
def test_every_public_argument_is_checked(name, write, examples):
    """Each argument in turn gets nonsense, and a negative number, while the others are good."""
    model = lp.loads(MODEL)
    path = write("a.cpn", MODEL)
    good = {"model": model, "data": model, "better": "o", "worse": "p", "text": MODEL, "path": path}
    good |= {"answer": lp.entails(model, "o", "p"), "comparisons": 2, "variables": 3}
    good |= {"old": model, "new": model, "first": "o", "second": "p", "members": {"a": model}}
    good |= {
        "reason_batch": {"better": ["o"], "worse": ["p"]},
        "entails_batch": {"better": ["o"], "worse": ["p"]},
        "build": {"variables": W, "better": [["red"]], "worse": [["white"]]},
        "load_items": {"path": write("items.csv", "id,a,b\n1,yes,no\n")},
        "load_choices": {"path": write("pairs.csv", "better_a,worse_a\nx,y\n")},
        "plot_utility": {"path": path.with_suffix(".png")},
        "prune": {"model": lp.loads(MODEL + "case d\nsolution {a} in d")},
        "Layout": {"better": None, "worse": None},
    }.get(name, {})
    function = getattr(lp, name)
    parameters = inspect.signature(function).parameters.values()
    rest = {"load": [path], "retain": [path, "case d"]}.get(name)
    arguments = {} if rest else {p.name: good[p.name] for p in parameters if p.name in good}
    function(*rest or [], **arguments)
    for at, parameter in enumerate(parameters):
        for bad in [object()] if parameter.name in FLAGS else [object(), -5]:
            with pytest.raises(lp.InputError):
                if rest:
                    function(*rest[:at], bad)
                else:
                    function(**arguments | {parameter.name: bad})
                pytest.fail(f"{name} took {parameter.name}={bad}")


def test_the_library_neither_prints_nor_names_flags():
    for path in Path(lp.__file__).parent.rglob("*.py"):
        text = path.read_text("utf-8")
        if path.parent.name != "cli":
            assert not re.search(r"\bprint\(|import click|sys\.std", text), path
        if path.parent.name not in ("cli", "views", "studio", "panels"):
            assert not re.search(r"(?<![\w-])--(?!warn=)[a-z]", text), path


def test_the_command_line_spells_options_as_flags(cli, examples, tmp_path):
    output = "-o", tmp_path / "a.cpn"
    assert "--choice chosen --task task" in cli("learn", examples / "coffee.csv", *output).err
    plot = cli("draw", examples / "dinner.cpn", "--utility", "-o", tmp_path / "a.png")
    assert "--method tradeoff" in plot.err
