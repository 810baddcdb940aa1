"""Words the result of `diff`: how two models relate, with example pairs gained and lost."""

from collections.abc import Hashable, Iterable, Iterator

from logicpref.base.phrases import listing
from logicpref.differences.diff import Difference
from logicpref.formats.cpn.writer import Writer
from logicpref.model.constraints.nogood import by_names
from logicpref.model.domain.quoting import quote, spelled_value
from logicpref.model.domain.space import Outcome
from logicpref.model.model import Model
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import StepProof, code_steps
from logicpref.reasoning.proofs.reasons import variables_behind
from logicpref.views.answers import AnswerView
from logicpref.views.text import Line, Toned

_MOST_VARIABLES_IN_FULL = (
    8  # variables; past that, a pair is given by what differs, and in what context
)

_RELATIONS = {
    "same": (Toned("The same", "good"), ": both entail just the same pairs."),
    "more": (
        Toned("More", "strong"),
        ": the new model entails all that the old one did, and more.",
    ),
    "less": (Toned("Less", "strong"), ": the new model entails only part of what the old one did."),
    "different": (Toned("Different", "strong"), ": each entails pairs that the other does not."),
    "unknown": (Toned("Unknown", "unsure"), ": the search gave up. See --timeout."),
}


def difference_lines(old: Model, new: Model, difference: Difference) -> Iterator[Line]:
    """Yield the relation, and each example with its proof in the model that entails it."""
    yield list(_RELATIONS[difference.relation])
    if difference.gained:
        yield from ("", "Gained, for example:")
    for example in difference.gained:
        yield from _example_lines(new, old, example.new)
    if difference.lost:
        yield from ("", "Lost, for example (the lines are the old model's):")
    for example in difference.lost:
        yield from _example_lines(old, new, example.old)
    if difference.changed:
        yield from ("", f"Changes were found for {listing(difference.changed, 20)}.")
    if _constraint_signatures(old) != _constraint_signatures(new):
        yield "The constraints differ too. They do not change what is better than what."


def _example_lines(model: Model, other: Model, answer: Answer) -> Iterator[Line]:
    view = AnswerView(model).covering([answer.better, answer.worse], answer.proof)
    better, worse = view.space.point(answer.better), view.space.point(answer.worse)
    if len(model.space) <= _MOST_VARIABLES_IN_FULL:
        pair = f"{view.outcome(better)} > {view.outcome(worse)}"
    else:
        pair = _in_context(view.model, other, answer)
    yield [pair, ", checked by clingo" * bool(answer.verified)]
    if isinstance(answer.proof, StepProof):
        yield from view.flipping_sequence(better, worse, answer.proof)


def _in_context(model: Model, other: Model, answer: Answer) -> str:
    """Describe a pair by the values that differ, and the shared values that either model tests."""

    def settings(outcome: Outcome, names: Iterable[str]) -> str:
        return listing(f"{quote(name)} = {spelled_value(outcome[name])}" for name in names)

    differing = [name for name, value in answer.better.items() if value != answer.worse[name]]
    parents = other.parents
    tested = dict.fromkeys(parent for name in differing for parent in parents[name])
    if isinstance(answer.proof, StepProof):
        steps = code_steps(model.space, answer.proof)
        behind = variables_behind(model.net, model.point(answer.better), steps)
        tested = dict.fromkeys(model.space.names[x] for x in behind) | tested
    context = settings(answer.better, (name for name in tested if name not in differing))
    pair = f"({settings(answer.better, differing)}) > ({settings(answer.worse, differing)})"
    return f"{pair} where {context}" if context else pair


def _constraint_signatures(model: Model) -> set[Hashable]:
    """Return the constraints and totals in a form that ignores the order of declarations."""
    space, spelling = model.space, Writer(model)
    binding = (each for each in model.constraints if not each.why_vacuous(space))
    parts = ((total.name, *part) for total in model.totals for part in total.parts)
    return {
        *(each.signature(space, spelling) for each in binding),
        *(frozenset([name, amount, *by_names(space, where)]) for name, where, amount in parts),
    }
