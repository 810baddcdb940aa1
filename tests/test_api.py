import pytest

import logicpref as lp

MODEL = "labels a, b\nfeature f: number\ncase c\ncompare {a} > {} in c\noutcome o = {}"
W = {"w": ["red", "white"]}


@pytest.mark.parametrize(
    "call",
    [
        lambda _: lp.build(W, [lp.Prefer("w", {"red", "white"})]),
        lambda _: lp.build({"w": "red"}),
        lambda _: lp.build(labels="calm"),
        lambda _: lp.build(W, ["prefer w: red > white"]),
        lambda _: lp.build(W, forbid={"w": "red"}),
        lambda _: lp.build(W, better=[["red"]], worse=[["white"]], ties=["no"]),
        lambda _: lp.entails("dinner.cpn", "o", "o"),
        lambda _: lp.learn("survey.csv"),
        lambda _: lp.loads(b"var a: x"),
        lambda _: lp.load_choices("a.csv", {"choice": "chosen"}),
        lambda model: lp.rank(model, "o"),
        lambda model: lp.best(model, top=1.5),
        lambda model: lp.best(model, given="a=yes"),
        lambda model: lp.recommend(model, "f=1"),
        lambda model: lp.recommend(model, k=2.5),
        lambda model: lp.learn(model, max_parents=1.5),
        lambda model: lp.entails(model, "o", "o", timeout="5"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_refused(call):
    model = lp.loads(MODEL)
    with pytest.raises(lp.InputError):
        call(model)
