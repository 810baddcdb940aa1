import numpy as np
import pytest

import logicpref as lp
from tests.oracle import Oracle
from tests.theories import EVERY_KIND, random_model


@pytest.mark.parametrize("kind", EVERY_KIND)
@pytest.mark.parametrize("engine", ["auto", "reason"])
def test_counts_agree_with_brute_force_whatever_the_order_of_names(kind, engine):
    for seed in range(5):
        oracle = Oracle(random_model(seed, **EVERY_KIND[kind]))
        pairs = [pair[:: (-1) ** at] for at, pair in enumerate(oracle.pairs(seed, 60))]
        better, worse = ([oracle.model.space.decode(p) for p in side] for side in zip(*pairs))
        shuffled = {name: values[::-1] for name, values in reversed(oracle.model.variables.items())}
        fit = lp.evaluate(
            oracle.model, lp.build(shuffled, better=better, worse=worse), engine=engine
        )
        holds = oracle.entails if engine == "auto" else oracle.transparent
        assert fit.entailed == sum(bool(holds(a, b)) for a, b in pairs)
        assert fit.contradicted == sum(bool(holds(b, a) and not holds(a, b)) for a, b in pairs)
        assert fit.entailed + fit.contradicted + fit.undecided == fit.comparisons == 60


def test_ties_unseen_values_and_timeouts_are_counted(examples):
    model = lp.loads("var x: a, b\nprefer x: a > b")
    data = lp.loads("var x: a, b, c\ncompare (a) > (b) ~ (b)\ncompare (c) > (a)")
    fit = lp.evaluate(model, data)
    assert (fit.comparisons, fit.ties, fit.unseen) == (2, 1, 1)
    with pytest.raises(lp.InputError, match="the data lacks x"):
        lp.evaluate(model, lp.loads("var y: a, b\ncompare (a) > (b)"))
    paper = lp.load(examples / "paper.cpn")
    hidden = lp.build(
        paper.variables, better=np.array([[0, 1, 0, 0]]), worse=np.array([[1, 0, 1, 1]])
    )
    assert lp.evaluate(paper, hidden, timeout=0).unknown == 1


def test_a_weight_counts_like_repeats():
    head = "var x: a, b, c\n"
    model = lp.loads(head + "prefer x: a > b\nutility x = a: 1\nutility x = c: 0.9")
    rows = {"compare (a) > (b)": 1, "compare (b) > (a)": 5, "compare (c) > (b)": 2}
    weighted = lp.loads(head + "".join(f"{row} weight {n}\n" for row, n in rows.items()))
    repeated = lp.loads(head + "".join(f"{row}\n" * n for row, n in rows.items()))
    one, other = lp.evaluate(model, weighted), lp.evaluate(model, repeated)
    assert (
        one.shares == other.shares == {"entailed": 1 / 8, "contradicted": 5 / 8, "undecided": 0.25}
    )
    assert one.accuracy == other.accuracy == 3 / 8
    assert one.log_loss == pytest.approx(other.log_loss)
    assert [band.observed for band in one.calibration] == [3 / 8]
