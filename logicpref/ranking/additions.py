"""Tries out a statement on a model, so that only statements that work are ever suggested."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.model.cpnet.named_statements import Indifferent, NamedStatement, Priority
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.recoding import Recoding, cut_at
from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.model import Model
from logicpref.model.transform.build import checked, coded
from logicpref.reasoning.consistency.consistency import is_shown_consistent
from logicpref.solvers.deadline import Deadline


class Addition(NamedTuple):
    """A statement as a file would have it, and a model with just the old net and that."""

    text: str
    model: Model


def added(
    model: Model, statements: Sequence[NamedStatement], deadline: Deadline
) -> Addition | None:
    """Return the statements' text and the wider model, if that is valid and shown to be consistent.

    Several statements must each be an indifference to a whole variable, which one line can state.
    """
    old = cut_at(model.net, {})
    try:
        space = old.space.extended_by(lambda trial: [coded(trial, each) for each in statements])
        new = [coded(space, each) for each in statements]
        kept = Recoding(old.space, space).net(old).statements
        wider = checked(Model.of(Net.of(space, [*kept, *new])))
    except InputError:
        return None
    if not is_shown_consistent(wider, deadline):
        return None
    first, *rest = map(Spelling(space).statement, new)
    return Addition(", ".join([first, *(text.split(" ", 1)[1] for text in rest)]), wider)


def indifference_to(model: Model, names: Sequence[str], deadline: Deadline) -> str | None:
    """Return the statement that these variables never matter, without any that it is invalid for.

    It is invalid for a variable that some statement tests, for example.
    """
    tested = {x for each in model.net.wider_statements for x, _ in each.conditions}
    tested.update(*model.net.parents.values())
    statements = [Indifferent(name) for name in names if model.space.index[name] not in tested]
    addition = added(model, statements, deadline) if statements else None
    return addition.text if addition else None


def priority_over(net: Net, x: int, others: Iterable[int]) -> Priority | None:
    """Return the priority of x over the others, or None if none is left.

    A variable's own parents are left out, since they cannot be below it.
    """
    lower = [net.space.names[y] for y in others if y != x and y not in net.parents[x]]
    return Priority([net.space.names[x], lower]) if lower and net.rules_of[x] else None
