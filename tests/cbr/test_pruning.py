import numpy as np
import pytest

import logicpref as lp
from logicpref.cbr import selection
from tests.cbr.solution_spaces import doses, true_dose


def mean_error(model):
    rng = np.random.default_rng(1)
    xs = rng.random(300)
    return np.mean(
        [
            abs(lp.recommend(model, {"x": x}).solutions[0].outcome["dose"] - true_dose(x, rng))
            for x in xs
        ]
    )


def test_a_corrupted_case_base_is_halved_at_no_loss():
    model = doses(200, wrong=0.2)
    result = lp.prune(model)
    contradicted = [each.case for each in result.dropped if each.reason == "contradicted"]
    assert len(result.model.cases) <= 100
    assert len(contradicted) >= 10
    assert np.mean(["wrong" in name for name in contradicted]) > 0.7
    assert result.loss_after <= result.loss_before + 1.5 * result.error
    assert mean_error(result.model) < 1.1 * mean_error(model)
    assert {name for each in result.dropped for name in each.neighbours} <= {
        *result.model.cases.names
    }


def test_the_costs_are_those_of_dropping_each_case():
    rng = np.random.default_rng(0)
    points, targets, counts = rng.random(90), rng.normal(size=(90, 2)), rng.random(90) + 0.5
    neighbours = np.abs(points[:, np.newaxis] - points).argsort(axis=1)[:, 1:]
    is_kept = np.arange(90) % 9 > 0
    misses, costs = selection._misses_and_costs(targets, neighbours, is_kept, counts, 16)
    for case in np.flatnonzero(is_kept)[::7]:
        after, _ = selection._misses_and_costs(
            targets, neighbours, is_kept & (np.arange(90) != case), counts, 16
        )
        assert costs[case] == pytest.approx(counts @ (after - misses))


def clusters(sizes):
    lines = [f"var y: {', '.join(map(str, range(len(sizes))))}", "feature x: number"]
    for y, size in enumerate(sizes):
        for at in range(size):
            lines += [f"case c{y}_{at} (x = {100 * y + at / size})", f"solution ({y}) in c{y}_{at}"]
    return "\n".join(lines)


def test_every_cluster_survives_and_so_does_a_case_like_no_other():
    result = lp.prune(lp.loads(clusters([70, 12, 50, 1])))
    assert len(result.model.cases) < 70
    assert "c3_0" in result.model.cases.names
    for y in range(3):
        assert lp.recommend(result.model, {"x": 100 * y}).solutions[0].outcome == {"y": str(y)}


def test_the_command_keeps_all_else_and_says_why_each_case_went(cli, write, tmp_path):
    others = '\nforbid y = 0, x > 50\ncase "new one" (x = 3)\ncompare (0) > (1)\nprefer y: 0 > 1\n'
    path, out = write("cases.cpn", clusters([30, 30]) + others), tmp_path / "fewer.cpn"
    assert "as redundant" in cli("prune", path, "-o", out).out
    (record,) = cli("prune", path, "-o", out, "--json").records
    before, after = lp.load(path), lp.load(out)
    assert after == lp.prune(before).model
    assert {*before.cases.names} - {*after.cases.names} == {
        each["case"] for each in record["dropped"]
    }
    assert out.read_text().count("# Dropped") == len(record["dropped"]) >= 30
    assert (after.constraints, after.rules, len(after.comparisons)) == (
        before.constraints,
        before.rules,
        1,
    )
    assert "new one" in after.cases.names
    assert (
        cli("prune", path, "-o", path).status
        == cli("prune", path, "-o", tmp_path / "a.xml").status
        == 2
    )


def test_a_small_case_base_is_kept_whole(examples):
    model = lp.load(examples / "recipes.cpn")
    result = lp.prune(model)
    assert (result.model, result.dropped, result.loss_after) == (model, (), result.loss_before)


def test_out_of_time_there_is_no_result():
    with pytest.raises(lp.UndecidedError):
        lp.prune(doses(40), timeout=0)
