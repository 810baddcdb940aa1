"""Suggestions from a history: what is learned, and how well the chances hold."""

import numpy as np
import pytest

from logicpref.configuring import vote, vote_fitting
from logicpref.configuring.vote import Vote

SIZES = [3, 3, *[2] * 10]


def sales(size, seed):
    """The second variable follows the first four times in five. The others are noise."""
    rng = np.random.default_rng(seed)
    rows = rng.integers(SIZES, size=(size, len(SIZES)))
    rows[:, 1] = np.where(rng.random(size) < 0.7, rows[:, 0], rows[:, 1])
    return rows


def chances_of_second(voting, row):
    possible = [np.arange(size) == value for size, value in zip(SIZES, row)]
    possible[1][:] = True
    return voting.chances(possible)[1]


@pytest.mark.parametrize("blanks", [0, 0.2])
def test_noise_is_ignored_and_the_chances_are_near_the_true_ones(blanks):
    rows = sales(600, 0)
    rows[np.random.default_rng(1).random(rows.shape) < blanks] = -1
    voting = Vote(range(len(SIZES)), SIZES, rows)
    chances = [chances_of_second(voting, row)[row[0]] for row in sales(100, 1)]
    assert min(chances) > 0.5
    assert np.mean(chances) == pytest.approx(0.8, abs=0.1)


def test_the_order_of_the_rows_plays_no_part():
    rows = sales(60, 0)
    one, other = (Vote(range(len(SIZES)), SIZES, own) for own in (rows, rows[::-1]))
    assert chances_of_second(one, rows[0]).tolist() == chances_of_second(other, rows[0]).tolist()


def test_a_sample_of_a_long_history_votes_as_the_whole_does(monkeypatch):
    monkeypatch.setattr(vote_fitting, "_STEPS", 100)
    voting, tried = Vote(range(len(SIZES)), SIZES, sales(5_000, 0)), sales(30, 1)
    whole = np.array([chances_of_second(voting, row) for row in tried])
    monkeypatch.setattr(vote, "_MOST_VOTES", 1)
    sampled = np.array([chances_of_second(voting, row) for row in tried])
    assert 0 < np.abs(whole - sampled).mean() < 0.03


def test_one_sale_makes_nothing_certain_and_an_impossible_value_has_no_chance():
    voting = Vote([0, 1], [3, 2], np.array([[0, -1]]))
    everything = voting.chances([np.ones(3, dtype=bool), np.ones(2, dtype=bool)])
    assert 0.5 < everything[0][0] < 0.9
    assert everything[1].tolist() == [0.5, 0.5]
    assert voting.chances([np.array([False, True, True]), np.ones(2, dtype=bool)])[0].tolist() == [
        0,
        0.5,
        0.5,
    ]


def test_the_gradient_is_that_of_the_likelihood_of_the_trials(monkeypatch):
    """Two variables, so that a trial's vote is easy to work out by hand."""
    monkeypatch.setattr(vote_fitting, "_TRIALS", 20_000)
    rows = np.array([[0, 0], [0, 1], [1, 1], [2, 1], [2, 0], [1, 2]])
    trials = vote_fitting._Trials(rows, np.ones(6), [3, 3], np.random.default_rng(0))

    def likelihood(term):
        """Of the second variable, in the trials that reveal the first."""
        found = 0
        for at, (first, second) in enumerate(rows):
            others = np.delete(rows, at, axis=0)
            weights = np.exp(-2.5 * np.exp(term) * (others[:, 0] != first))
            found += np.log(weights[others[:, 1] == second].sum() / weights.sum() + 0.01) / 6
        return found

    # Half of the trials have that target, and two fifths of those reveal the other variable.
    expected = (likelihood(0.001) - likelihood(-0.001)) / 0.002 / 5
    gradient = trials.gradients(vote_fitting.Kernel(np.zeros(2), np.zeros((2, 2))))
    assert gradient.own[1, 0] == pytest.approx(expected, rel=0.1)
