import pytest

import logicpref as lp
from logicpref.base.errors import OutOfTimeError
from logicpref.reasoning.lint import constraints
from tests.oracle import Oracle
from tests.theories import KINDS, random_model

SHOP = """labels frame, roof, rack
var ram: 8, 16, 32
feature season: summer, winter
require frame or roof, frame or not roof, ram >= 16
require roof and not frame if rack or ram = 32
forbid roof if season = winter
"""


@pytest.mark.parametrize("seed", range(24))
def test_dead_values_agree_with_enumeration(seed):
    model = random_model(
        seed, **KINDS["multi-valued"], constraints=2 + seed % 3, budget=seed % 3 == 0
    )
    oracle = Oracle(model)
    feasible = [model.space.decode(point) for point in oracle.points if oracle.feasible(point)]
    dead = {
        name: tuple(value for value in values if all(each[name] != value for each in feasible))
        for name, values in model.variables.items()
    }
    assert lp.check(model).dead_values == {name: own for name, own in dead.items() if own}


def test_all_are_listed_and_the_unforeseen_are_warnings(cli, write):
    report = lp.check(lp.loads(SHOP))
    assert report.to_json()["dead_values"] == {"frame": ["no"], "rack": ["yes"], "ram": ["8", "32"]}
    assert [(each.code, each.place.line, each.message) for each in report.warnings] == [
        ("dead-value", 1, "no feasible outcome has rack = yes."),
        ("dead-value", 2, "no feasible outcome has ram = 32."),
    ]
    listed = "No feasible outcome has frame = no, rack = yes, ram = 8, ram = 32."
    assert listed in cli("check", write("shop.cpn", SHOP)).out


def test_out_of_time_is_said(monkeypatch):
    def give_up(*_):
        raise OutOfTimeError

    monkeypatch.setattr(constraints, "dead_values", give_up)
    report = lp.check(lp.loads(SHOP))
    assert (report.dead_values, [each.code for each in report.warnings]) == (None, ["unchecked"])
