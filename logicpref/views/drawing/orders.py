"""Draws the dominance relation on a set of outcomes as a Hasse diagram.

A `DominanceMatrix` decides every pair. The arrows are the transitive reduction of strict dominance:
a > b is drawn only if no drawn c has a > c > b. Outcomes that are equivalent, or that lie on one
cycle, are joined to the rest through one representative. The diagram is exact unless a search gave
up, and such pairs are counted in `Picture.undecided`.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from logicpref.base import limits
from logicpref.base.arrays import Bools, Codes, Ints
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.catalogue.items import Items, catalogue_for, catalogue_of_codes
from logicpref.feasibility.screening import Screening
from logicpref.formats.cpn.writer import Writer
from logicpref.model.domain.space import Space
from logicpref.model.model import Model, require_model
from logicpref.model.transform.given import Given
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.dominance_matrix import DominanceMatrix
from logicpref.ranking.rank import ranked_rows
from logicpref.reasoning.proofs.forms import StepProof, code_steps
from logicpref.reasoning.proofs.reasons import reasons_for
from logicpref.reasoning.queries import entails
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.views.answers import AnswerView
from logicpref.views.drawing.layers import SHADE_MEANINGS, draw_layers, ruled_out_box
from logicpref.views.drawing.parts import Edge, Legend, Node, Shade, legend_for
from logicpref.views.drawing.pictures import Picture
from logicpref.views.drawing.proofs import label_of

_UNDECIDED_SHOWN = 20  # Graphviz takes minutes over a thousand, and nobody could read them
_NEIGHBOURS_TRIED = 6  # for the next outcome of a cycle; the nearest are mostly one move away
_STATEMENTS_SHOWN = 3
# What a page holds in letters that can be read: boxes side by side, and one below the other.
_MOST_SIDE_BY_SIDE = 6
_MOST_STACKED = 24
_MEANINGS: Legend = {
    "arrow": "is better than",
    "cycle": "is better than, and so on in a cycle; narrow or remove one of its statements",
    "undecided": "the search gave up",
    "bad": "on a cycle",
    **SHADE_MEANINGS,
}


def draw_order(
    model: Model,
    items: Items | None = None,
    *,
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    given: Given | None = None,
) -> Picture:
    """Draw which outcomes dominate which, leaving out arrows that follow from others.

    Arrows lead from better to worse. Undominated feasible outcomes are green, forbidden ones grey,
    and those on a cycle red. Where the search gave up, outcomes that may be undominated are yellow,
    and the first few undecided pairs are dashed. If the arrows between items would not fit a page,
    each layer of their ranking is drawn as one box.

    Args:
        model: The model whose preferences are drawn.
        items: The items to compare, as for `rank`. By default it draws all outcomes if there are at
            most 256, and otherwise the named outcomes.
        timeout: The time limit of each search, in seconds.
        total_timeout: The time limit of all searches together. By default there is none.
        given: Conditions that an outcome must meet to be feasible, as for `rank`.

    Returns:
        A `Picture`. Its `undecided` counts the pairs on which the search gave up.

    Raises:
        InputError: If the items or `given` do not fit the model, or if there are too many outcomes
            to draw and neither items nor named outcomes.

    Example:
        >>> import logicpref as lp
        >>> model = lp.loads('''
        ... var size: s, m, l
        ... prefer size: l > m > s
        ... ''')
        >>> lp.draw_order(model)
        <Picture: 3 nodes, 2 edges>
    """
    require_model(model)
    space, allowance = model.space, Allowance(timeout, total_timeout)
    if items is None and (_is_small(space) or not model.named):
        space.require_listed("the whole order", "Draw it over a catalogue, or named outcomes.")
        limits.DRAWN_ORDER.check(space.size, "this order")
        codes = space.numbered(0, space.size)
        names = list(map(Writer(model).outcome, codes.tolist()))
        screening = Screening(catalogue_of_codes(model, codes, names), given)
        return _graph(screening, np.arange(len(codes)), allowance)
    screening = Screening(catalogue_for(model, items, given), given)
    # A few forbidden items show what a constraint costs. Many would only crowd the rest.
    drawn, rest = screening.feasible, screening.ruled_out
    if len(rest) <= _MOST_SIDE_BY_SIDE:
        drawn, rest = np.union1d(drawn, rest), rest[:0]
    if len(drawn) <= _MOST_SIDE_BY_SIDE * _MOST_STACKED:
        picture = _graph(screening, drawn, allowance, screening.catalogue.ids.texts(rest))
        if _fits_a_page(picture) or "cycle" in picture.legend:
            return picture
    return draw_layers(ranked_rows(model, screening.catalogue, given, None, allowance))


def _is_small(space: Space) -> bool:
    return not space.numeric_domains and space.size <= limits.DRAWN_ORDER.most


def _graph(
    screening: Screening, rows: Ints, allowance: Allowance, ruled_out: Sequence[str] = ()
) -> Picture:
    """Draw the Hasse diagram of some rows of a catalogue, and a box for `ruled_out`."""
    model, names, codes = screening.coded(rows)
    dominance = Dominance(screening.catalogue, allowance)
    cells = dominance.completions.cells(rows)
    matrix = DominanceMatrix(dominance, cells)
    matrix.decide_all_pairs()
    entailed, refuted, unknown = (
        each.rows() for each in (matrix.entailed, matrix.refuted, matrix.unknown)
    )
    dominates = matrix.dominates(np.arange(len(codes)))
    equivalent = ((cells[:, np.newaxis] == cells) & (cells >= 0)).all(axis=2)
    on_cycle = entailed & entailed.T
    # The first of some outcomes that are equivalent, or on one cycle, joins them to the rest.
    is_first_of_class = ~np.tril(equivalent, -1).any(axis=1)
    is_first = is_first_of_class & ~np.tril(on_cycle, -1).any(axis=1)
    direct = dominates & ~(dominates @ dominates) & is_first & is_first[:, np.newaxis]
    edges = [Edge(a, b) for a, b in np.argwhere(direct).tolist()]
    equivalent_pairs = np.triu(equivalent, 1) & is_first_of_class[:, np.newaxis]
    edges += [
        Edge(a, b, "equally good", "equal") for a, b in np.argwhere(equivalent_pairs).tolist()
    ]
    for first in np.flatnonzero(is_first & on_cycle.any(axis=1)).tolist():
        others = np.flatnonzero(on_cycle[first] & is_first_of_class).tolist()
        edges += _ring(model, codes, first, [at for at in others if at != first], allowance)
    undecided = np.argwhere(unknown & ~refuted & ~entailed).tolist()
    edges += [Edge(a, b, "?", "undecided") for a, b in undecided[:_UNDECIDED_SHOWN]]

    shades = _shades(matrix, dominates, np.isin(rows, screening.feasible), on_cycle)
    nodes = [Node(name, (), shade) for name, shade in zip(names, shades)]
    if ruled_out:
        nodes.append(ruled_out_box(ruled_out))
    widest, deepest = _extent(len(nodes), edges)
    return Picture(
        tuple(nodes),
        tuple(edges),
        sideways=widest > max(_MOST_SIDE_BY_SIDE, deepest),
        undecided=len(undecided),
        legend=legend_for(nodes, edges, _MEANINGS),
    )


def _shades(
    matrix: DominanceMatrix, dominates: Bools, allowed: Bools, on_cycle: Bools
) -> Iterator[Shade]:
    in_doubt = matrix.in_doubt(matrix.everyone)
    for item, is_allowed in enumerate(allowed):
        if on_cycle[item].any():
            yield "bad"
        elif not is_allowed:
            yield "out"
        elif dominates[allowed, item].any():
            yield "plain"
        else:
            yield "unsure" if in_doubt[allowed, item].any() else "top"


def _ring(
    model: Model, codes: Codes, first: int, others: list[int], allowance: Allowance
) -> Iterator[Edge]:
    """Yield a ring of arrows through outcomes that all dominate each other.

    Any order of them is a cycle. This greedily takes the neighbour with the shortest flipping
    sequence, so that each arrow cites few statements.
    """
    at = first
    while True:
        others.sort(key=lambda other: np.count_nonzero(codes[other] != codes[at]))
        tried = others[:_NEIGHBOURS_TRIED] or [first]
        ways = {
            other: _statements_per_step(model, codes[at], codes[other], allowance)
            for other in tried
        }
        nearest = min(tried, key=lambda other: len(ways[other]) or np.inf)
        cited = list(dict.fromkeys(each for step in ways[nearest] for each in step))
        cited[_STATEMENTS_SHOWN:] = ["..."] * (len(cited) > _STATEMENTS_SHOWN)
        yield Edge(at, nearest, label_of(cited), "cycle")
        if nearest == first:
            return
        others.remove(at := nearest)


def _statements_per_step(
    model: Model, better: Codes, worse: Codes, allowance: Allowance
) -> list[Sequence[str]]:
    """Return the statements behind each step from `better` to `worse`, or [] if time runs out."""
    answer = entails(model, better, worse, timeout=allowance.start())
    if not isinstance(answer.proof, StepProof):
        return []
    view = AnswerView(model).covering([answer.better, answer.worse], answer.proof)
    start, steps = view.space.point(answer.better), code_steps(view.space, answer.proof)
    reasons = reasons_for(view.model.net, start, steps)
    return [[view.cited(each, whole=True) for each in reason.statements] for reason in reasons]


def _extent(nodes: int, edges: Sequence[Edge]) -> tuple[int, int]:
    """Estimate the layout's size: the most boxes on one level, and the number of levels."""
    levels = np.zeros(nodes, dtype=int)
    arrows = np.array([edge[:2] for edge in edges if edge.link == "arrow"], dtype=int)
    tails, heads = arrows.reshape(-1, 2).T
    while (is_too_high := levels[heads] <= levels[tails]).any():
        levels[heads[is_too_high]] += 1
    widths = np.bincount(levels, minlength=1)
    return int(widths.max()), len(widths)


def _fits_a_page(picture: Picture) -> bool:
    widest, deepest = _extent(len(picture.nodes), picture.edges)
    abreast, stacked = (deepest, widest) if picture.sideways else (widest, 2 * deepest)
    return abreast <= _MOST_SIDE_BY_SIDE and stacked <= _MOST_STACKED
