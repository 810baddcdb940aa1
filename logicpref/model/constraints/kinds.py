"""Turns a test of a kind of labels into a proposition about the labels under it."""

from logicpref.model.constraints.propositions import Proposition, joined, negation
from logicpref.model.domain.conditions import Condition
from logicpref.model.domain.intervals import ValueTest
from logicpref.model.domain.space import Space
from logicpref.model.domain.variable import LABEL_VALUES, Variable

_NO, _YES = 0b01, 0b10


def as_label(kind: str) -> Variable:
    """Return a label by the kind's name, which reads the values that the kind is tested against."""
    return Variable(str(kind), LABEL_VALUES, label=True)


def kind_passing(space: Space, kind: str, test: ValueTest) -> Proposition:
    """Return the proposition that a kind passes a test. It is `yes` when one of its labels is."""
    on = joined("or", [Condition(x, _YES) for x in space.label_kinds[str(kind)]])
    values = as_label(kind).passing(test)
    if values in (_NO, _YES):
        return on if values == _YES else negation(on)
    return joined("or" if values else "and", [on, negation(on)])
