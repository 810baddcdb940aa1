"""The portfolio shares time equally, by a clock that only the methods move."""

import pytest

from logicpref.solvers import portfolio as scheduling


@pytest.fixture
def log(monkeypatch):
    """The name and length of each turn so far."""
    turns = []
    monkeypatch.setattr(scheduling, "perf_counter", lambda: sum(length for _, length in turns))
    return turns


def method(log, name, lengths):
    for length in lengths:
        yield log.append((name, length))


def order_of_turns(portfolio, log):
    while portfolio:
        portfolio.take_one()
    return "".join(name for name, _ in log)


def test_the_method_with_the_least_time_goes_next(log):
    portfolio = scheduling.Portfolio()
    portfolio.add(method(log, "a", [3, 3]))
    portfolio.add(method(log, "b", [1] * 5))
    portfolio.add(method(log, "c", [1]), after=5)
    assert order_of_turns(portfolio, log) == "abbbabbc"


def test_a_method_that_was_passed_over_makes_up_for_it(log):
    portfolio = scheduling.Portfolio()
    portfolio.add(method(log, "a", [1] * 5))
    portfolio.add(method(log, "b", [1] * 4), only_if=lambda: len(log) >= 3)
    portfolio.add(method(log, "c", [1]), only_if=lambda: False)
    assert order_of_turns(portfolio, log) == "aaabbbaba"
