from itertools import pairwise, permutations

import numpy as np
import pandas
import pytest
from scipy.optimize import minimize
from scipy.sparse.csgraph import connected_components, shortest_path

import logicpref as lp
from logicpref.learning.utility import design


def load(rows, person=None):
    """Rows of a winner, a loser, "one" or "tie", and any person."""
    frame = pandas.DataFrame(rows).rename(columns=dict(enumerate(["one", "two", "won", "who"])))
    return lp.load_choices(
        frame.iloc[:, : 3 + bool(person)], lp.Layout(choice="won", person=person)
    )


def games(items, size, seed, ties=0.2, noise=1):
    rng = np.random.default_rng(seed)
    truth = rng.normal(size=items)
    for _ in range(size):
        a, b = rng.choice(items, 2, replace=False)
        a, b = (a, b) if truth[a] - truth[b] > noise * rng.logistic() else (b, a)
        yield a, b, "tie" if rng.random() < ties else "one", rng.integers(12)


def entailed(model):
    pairs = list(permutations(model.outcomes, 2))
    verdicts = lp.reason_batch(model, *map(list, zip(*pairs)))
    return {pair for pair, verdict in zip(pairs, verdicts) if verdict}


@pytest.mark.parametrize("items", [6, 40])
def test_worths_and_errors_are_those_of_an_independent_fit(items):
    rows = list(games(items, 15 * items, 0))
    matrix = np.array([np.eye(items)[a] - np.eye(items)[b] for a, b, _, _ in rows])
    won = np.array([0.5 if row[2] == "tie" else 1 for row in rows])

    def loss(worths):
        margins = matrix @ worths
        return np.logaddexp(0, margins).sum() - won @ margins + worths @ worths / 2

    worths = minimize(loss, np.zeros(items)).x
    chances = 1 / (1 + np.exp(-matrix @ worths))
    covariance = np.linalg.inv(matrix.T * chances * (1 - chances) @ matrix + np.eye(items))
    found = lp.learn(load(rows)).to_frame().astype({"item": int})
    assert found.item.tolist() == np.argsort(-worths).tolist()
    assert np.allclose(found.worth, worths[found.item], atol=1e-3)
    assert np.allclose(found.error, np.sqrt(covariance.diagonal() - 1 / items)[found.item], 1e-2)


def test_the_sparse_matrix_gives_the_errors_by_person_of_the_dense_one(monkeypatch):
    data = load(games(70, 600, 1), person="who")
    sparse = lp.learn(data)
    monkeypatch.setattr(design, "_WIDEST_DENSE", 100)
    assert sparse.errors_by_person
    pandas.testing.assert_frame_equal(sparse.to_frame(), lp.learn(data).to_frame())


@pytest.mark.parametrize("seed", range(12))
def test_rules_keep_within_groups_and_say_what_consistent_wins_imply(seed):
    items, is_clean = (80 if seed < 2 else 14), seed % 2
    rows = list(games(items, items, seed, ties=0, noise=not is_clean))
    rows += rows[:3] * 20
    wins = np.zeros((items, items))
    for a, b, _, _ in rows:
        wins[a, b] = 1
    group = connected_components(wins, directed=False)[1]
    whole, shown = (lp.learn(load(rows), guess=guess) for guess in (True, False))
    place = {each.item: each for each in whole.ranking}
    pairs = list(permutations(place, 2))
    linked = {(a, b) for a, b in pairs if group[int(a)] == group[int(b)]}
    assert linked == {(a, b) for a, b in pairs if place[a].group == place[b].group}
    ranked = {(a, b) for a, b in linked if place[a].rank < place[b].rank}
    assert entailed(shown.model) <= entailed(whole.model) == ranked
    if is_clean:
        reaches = np.isfinite(shortest_path(wins))
        assert {(a, b) for a, b in pairs if reaches[int(a), int(b)]} <= entailed(shown.model)


def test_a_chain_is_entailed_however_flat_its_worths():
    learned = lp.learn(load([(a, b, "one") for a, b in pairwise(range(200))]))
    assert (learned.entailed, len(learned.model.rules)) == (199, 1)
    assert [(each.item, each.rank) for each in learned.ranking] == [
        (str(at), at + 1) for at in range(200)
    ]


@pytest.mark.parametrize("options", [{}, {"method": "logit"}, {"person": "Al"}, {"personal": True}])
def test_groups_are_reported(options):
    rows = [("p", "q", "one", "Al"), ("q", "r", "one", "Bo"), ("s", "t", "tie", "Al")]
    learned = lp.learn(load(rows, person="who"), **options)
    assert learned.to_frame().group.tolist() == [1, 1, 1, 2, 2]
    assert learned.to_frame()["rank"].tolist() == [1, 2, 3, 1, 1]
    assert np.isfinite(learned.to_frame()[["worth", "error"]]).all(axis=None)
    assert entailed(learned.model) == {("p", "q"), ("q", "r"), ("p", "r")}
    assert any("2 groups that were never compared" in note for note in learned.notes)
    assert any("Never lost" in note and note.endswith(": p.") for note in learned.notes)


def test_a_stated_rule_is_kept():
    data = lp.loads("var item: p, q, r\nprefer item: r > p\ncompare (p) > (q)\ncompare (p) > (r)")
    learned = lp.learn(data)
    assert entailed(learned.model) & {("r", "p"), ("p", "r")} == {("r", "p")}
    assert "clashes in part with what is stated" in learned.notes[-1]


@pytest.mark.parametrize(
    "text", ["x_a,x_b,won\np,q,a\nr,q,b\np,r,tie\np,r,a", "s,t,won\n3,1,3\n1,2,1\n2,3,tie\n2,3,3"]
)
def test_the_converted_file_gives_the_same_and_commands_take_the_model(text, cli, write, tmp_path):
    table, converted = write("a.csv", text), tmp_path / "a.cpn"
    first, second = tmp_path / "first.cpn", tmp_path / "second.cpn"
    cli("convert", table, converted, "--choice", "won")
    ranking = cli("learn", table, "--choice", "won", "-o", first, "--json").records[0]["ranking"]
    assert cli("learn", converted, "-o", second, "--json").records[0]["ranking"] == ranking
    assert first.read_text() == second.read_text()
    best, *_, worst = (each["item"] for each in ranking)
    assert cli("query", first, "-q", f"{best} > {worst}").status == 0
    assert cli("evaluate", first, table, "--choice", "won", "--json").records[0]["entailed"] == 3
    assert max(lp.shares(lp.load(first)), key=lambda each: each.share).name == best
    assert lp.rank(lp.load(first)).to_frame().eq(best).iloc[0].any()


@pytest.mark.parametrize(
    ("name", "options", "order"),
    [
        ("arena", {"choice": "winner"}, "ash birch cedar dogwood"),
        ("winner_loser", {"better": "winner", "worse": "loser"}, "2 0 4 1 3"),
        ("chain_ids", {}, "11 6 3 5 1 12 13 2 14 9 10 0 8 7 4"),
        ("chain_names", {}, "i11 i6 i3 i5 i1 i12 i13 i2 i14 i9 i10 i0 i8 i7 i4"),
    ],
)
def test_the_reference_files(name, options, order, data):
    learned = lp.learn(lp.load_choices(data / "faults" / f"{name}.csv", lp.Layout(**options)))
    assert [each.item for each in learned.ranking] == order.split()
    assert set(pairwise(order.split())) <= entailed(learned.model)


def _matches(examples):
    return lp.load_choices(examples / "matches.csv", lp.Layout(choice="winner"))


@pytest.mark.parametrize("method", ["noisy", "priority", "logit"])
def test_no_method_orders_two_groups(examples, method):
    model = lp.learn(_matches(examples), method=method).model
    for one in ("Otters", "Badgers"):
        for other in ("Wrens", "Voles"):
            assert lp.why(model, [one], [other]).relation == "incomparable"


def test_another_group_does_not_change_an_error(write):
    def errors(rows):
        data = lp.load_choices(
            write("a.csv", "winner,loser\n" + rows), lp.Layout(better="winner", worse="loser")
        )
        return [each.error for each in lp.learn(data).ranking[:3]]

    first = "a,b\nb,c\nc,a\na,c\n" * 5
    assert errors(first + "x,y\n") == pytest.approx(errors(first), abs=1e-4)


def test_learning_again_repeats_no_rule(examples, cli, tmp_path):
    data, files = (examples / "matches.csv", "--choice", "winner"), [tmp_path / "a.cpn"]
    cli("learn", *data, "-o", files[0])
    cli("learn", files[0], *data, "-o", tmp_path / "b.cpn")
    assert lp.load(tmp_path / "b.cpn").rules == lp.load(files[0]).rules
