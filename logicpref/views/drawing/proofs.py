"""Draws a proof: a flipping sequence, a cycle, or the refutation of a dominance query."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from textwrap import wrap

from logicpref.base import limits
from logicpref.base.arguments import require_type
from logicpref.base.errors import InputError
from logicpref.base.phrases import Advice, count, listing
from logicpref.formats.cpn.writer import Writer
from logicpref.model.cpnet.move import after
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.statements import MovingStatement
from logicpref.model.domain.conditions import Condition, meets
from logicpref.model.domain.space import Outcome, Point
from logicpref.model.model import Model, require_model
from logicpref.reasoning.consistency.consistency import Consistency
from logicpref.reasoning.proofs.answers import Answer
from logicpref.reasoning.proofs.forms import (
    Counts,
    Refutation,
    RefutationProof,
    Regions,
    StepProof,
    changes_in,
    code_refutation,
    code_steps,
)
from logicpref.views.answers import WHY_NO_PROOF, AnswerView
from logicpref.views.drawing.parts import Edge, Legend, Node
from logicpref.views.drawing.pictures import Picture
from logicpref.views.text import clip

_WIDTH = 60
_PARTS_SHOWN = 8
_LINES_OF_AN_OUTCOME = 3
_CYCLE: Legend = {"cycle": "is better than, by these statements; narrow or remove one"}
_REFUTATION: Legend = {"blocked": "not entailed: no changes for the worse get past this"}


def draw_proof(model: Model, answer: Answer | Consistency) -> Picture:
    """Draw the proof of an answer, or the cycle that makes a model inconsistent.

    A flipping sequence or a cycle gets a box for each outcome, and the statements that allow each
    step are on its arrow. A refutation shows the values that must stay, the statements that could
    change the rest, and what is out of reach.

    Args:
        model: The model that the answer is about.
        answer: What `entails` or `consistency` returned.

    Returns:
        A `Picture`, which can be saved or shown in a notebook.

    Raises:
        InputError: If there is no proof or cycle to draw, or it has too many steps.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var wine: red, white
        ... prefer wine: red > white
        ... ''')
        >>> answer = lp.entails(model, {"wine": "red"}, {"wine": "white"})
        >>> lp.draw_proof(model, answer).nodes[1].title
        'wine: red -> white'
    """
    return draw_named_proof(model, answer, (None, None))


def draw_named_proof(
    model: Model, answer: Answer | Consistency, names: Sequence[str | None]
) -> Picture:
    """Do as `draw_proof` does, and label the two outcomes with the `names` that the query used."""
    require_model(model)
    require_type("the answer", answer, Answer | Consistency, "what entails or consistency returns")
    if isinstance(answer, Consistency):
        if not (answer.start and answer.proof):
            verdict = "the model is consistent" if answer.consistent else "none was found"
            raise InputError(f"there is no cycle to draw: {verdict}.")
        return _cycle(model, answer.start, answer.proof)
    if answer.proof is None:
        raise InputError(Advice("there is no proof to draw. ", WHY_NO_PROOF[answer.method]))
    if isinstance(answer.proof, RefutationProof):
        return _refutation(model, answer, answer.proof, names)
    view = AnswerView(model).covering([answer.better, answer.worse], answer.proof)
    nodes, edges = [_end(view, answer.better, names[0])], []
    for number, (node, why) in enumerate(_steps(view, answer.better, answer.proof)):
        edges.append(Edge(number, number + 1, why))
        nodes.append(node)
    if names[1]:
        nodes[-1] = nodes[-1]._replace(lines=(*nodes[-1].lines, f"That is as good as {names[1]}."))
    return Picture(tuple(nodes), tuple(edges))


def _end(view: AnswerView, outcome: Outcome, name: str | None) -> Node:
    """Return the box for one of the two outcomes of a query."""
    point = view.space.point(outcome)
    if name is None:
        return Node(view.outcome(point))
    values = clip(Writer(view.model).by_name(point), _LINES_OF_AN_OUTCOME * _WIDTH)
    return Node(name, tuple(wrap(values, _WIDTH)))


def _steps(view: AnswerView, start: Outcome, proof: StepProof) -> Iterator[tuple[Node, str]]:
    """Yield, for each step, the box of the outcome that it leads to and the label of its arrow."""
    limits.DRAWN.check(len(changes_in(proof)), "this picture")
    point, steps = view.space.point(start), code_steps(view.space, proof)
    for step, worded in zip(steps, view.steps(point, steps)):
        point = after(point, step)
        besides = wrap(f"regardless of {worded.freed}", _WIDTH) if worded.freed else []
        yield Node(worded.sets, (*besides, view.outcome(point))), label_of(worded.statements)


def label_of(statements: Iterable[str]) -> str:
    """Return an arrow's label, with one statement on each line."""
    return "\n".join(clip(each, 2 * _WIDTH) for each in statements)


def _cycle(model: Model, start: Outcome, proof: StepProof) -> Picture:
    steps = list(_steps(AnswerView(model).covering([start], proof), start, proof))
    # Each box is named after its outcome, and each arrow after the change that leads on from it.
    nodes = [Node(node.lines[-1], (), "bad") for node, _ in [steps[-1], *steps[:-1]]]
    edges = [
        Edge(at, (at + 1) % len(steps), "\n".join([node.title, *node.lines[:-1], why]), "cycle")
        for at, (node, why) in enumerate(steps)
    ]
    return Picture(tuple(nodes), tuple(edges), legend=_CYCLE)


def _refutation(
    model: Model, answer: Answer, named: RefutationProof, names: Sequence[str | None]
) -> Picture:
    """Draw a chain from the first outcome, through the reasons and a barrier, to the second."""
    view = AnswerView(model).covering([answer.better, answer.worse], named)
    writer, proof = Writer(view.model), code_refutation(view.space, named)
    better, worse = view.space.point(answer.better), view.space.point(answer.worse)
    nodes = [_end(view, answer.better, names[0])]
    if proof.fixed:
        held = listing((writer.setting(x, better[x]) for x in proof.fixed), 2 * _PARTS_SHOWN)
        nodes.append(Node("must stay", (*wrap(held, _WIDTH), "A change could never be undone.")))
    nodes += _reasons(view.model, proof)
    nodes.append(_out_of_reach(writer, proof, worse))
    nodes.append(_end(view, answer.worse, names[1]))
    *way, barrier, inside = (Edge(at, at + 1) for at in range(len(nodes) - 1))
    edges = (*way, barrier._replace(link="blocked"), inside._replace(label="as in", link="trade"))
    return Picture(tuple(nodes), edges, legend=_REFUTATION)


def _reasons(model: Model, proof: Refutation) -> Iterator[Node]:
    """Yield a box with the statements that can change the proof's variables, or with its counts."""
    writer, names = Writer(model), model.space.names
    if isinstance(proof, Counts):
        lines = [f"{names[x]}: {count(max(bound, 0), 'time')}" for x, bound in proof.bounds]
        if len(lines) > 2 * _PARTS_SHOWN:
            lines[_PARTS_SHOWN:-_PARTS_SHOWN] = ["..."]
        yield Node("can change at most", tuple(lines))
        return
    variables = dict.fromkeys(sorted(proof.variables().difference(proof.fixed)))
    lines = [clip(writer.statement(each), 2 * _WIDTH) for each in _changing(model.net, variables)]
    if len(lines) > 2 * _PARTS_SHOWN:
        lines = wrap(f"the statements on {listing((names[x] for x in variables), 30)}", _WIDTH)
    yield Node("all that could change it", tuple(lines or ["no statement"]))


def _changing(net: Net, variables: Collection[int]) -> Iterator[MovingStatement]:
    """Yield the statements that set or free any of these variables."""
    for rule in net.rules:
        if rule.variable in variables or any(x in variables for x in rule.frees):
            yield rule
    for priority in net.priorities:
        if any(x in variables for tier in priority.tiers[1:] for x in tier):
            yield priority
    for trade_off in net.trade_offs:
        changed = [*(trade.variable for trade in trade_off.trades), *trade_off.frees]
        if any(x in variables for x in changed):
            yield trade_off


def _out_of_reach(writer: Writer, proof: Refutation, worse: Point) -> Node:
    if isinstance(proof, Regions):
        regions = sorted(proof.unreachable, key=lambda region: not meets(worse, region.items()))
        texts = [writer.conditions(map(Condition._make, sorted(r.items()))) for r in regions]
    else:
        ends = [proof.bounds[-1][0]] if isinstance(proof, Counts) else proof.walked
        texts = [", ".join(writer.setting(x, worse[x]) for x in ends)]
    lines = [clip(f"or {text}" if at else text, 2 * _WIDTH) for at, text in enumerate(texts)]
    if len(lines) > _PARTS_SHOWN:
        lines[_PARTS_SHOWN:] = [f"... and {len(lines) - _PARTS_SHOWN:,} more"]
    return Node("out of reach", tuple(lines), "bad")
