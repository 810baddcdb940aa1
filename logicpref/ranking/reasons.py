"""Says what each item of a short list is there for, such as "the lowest price".

Sampled utilities decide which of an item's strengths are worth a mention. Whether it has them is
decided exactly, by the model's rules. If the model has a utility of its own, that alone decides.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.phrases import listing
from logicpref.catalogue.catalogue import Catalogue
from logicpref.model.domain.numbers import readings, text_of
from logicpref.ranking.completions import Completions, unconditional_direction
from logicpref.ranking.dominance import Dominance
from logicpref.ranking.pareto import costs_of
from logicpref.ranking.sampled_utilities import SampledUtilities

_MOST_STRENGTHS = 2  # in one reason, which has to fit a column
_LEAST_SHARE = 0.3  # of what the greatest strength is worth; a smaller one is not why it is there


def better_in(completions: Completions, one: Ints, other: Ints) -> list[int]:
    """Return the variables in which the rules put one row of cells above another.

    That is so if they do in either item's context, and say the opposite in neither. Nothing is said
    of a variable that is blank, or whose order turns on a blank.
    """
    net = completions.net
    both = np.array([one, other])
    values = completions.values(completions.first_completions(both, "worst"))
    a, b = (codes.tolist() for codes in values.pair(0, values, 1))
    is_known = (one >= 0) & (other >= 0)
    return [
        x
        for x, flips in sorted(net.moves.flips.items())
        if a[x] != b[x]
        and is_known[[x, *net.parents[x]]].all()
        and any(flips.allows(context, a[x], b[x]) for context in (a, b))
        and not any(flips.allows(context, b[x], a[x]) for context in (a, b))
    ]


def reasons_for(
    dominance: Dominance, utilities: SampledUtilities, items: Ints, names: Sequence[str]
) -> list[str]:
    """Return a reason for each of the first items of the first layer, which are rows of cells.

    An item's *supporters* are the people to whom it is better than those before it. Its reason is
    what they gain over its *rival*, the earlier item that most of them would otherwise take.
    """
    scores = utilities.scores.of(items)
    worths = {x: utilities.worths(x, items, scores, utilities.draws) for x in scores}
    totals = utilities.of(items)
    # Without a rule, no item is better than another for most people.
    has_rules = any(dominance.net.rules_of[x] for x in scores) or len(items) == 1
    reasons = ["the best all round" if has_rules else "one choice among equals"]
    for at, item in enumerate(items[1:], 1):
        if (is_equal := (items[:at] == item).all(axis=1)).any():
            # Two blanks may hide different values.
            relation = "as good as" if (item >= 0).all() else "as far as is known, level with"
            reasons.append(f"{relation} {called(names[is_equal.argmax()])}")
            continue
        leads = totals[at] - totals[:at].max(axis=0)
        # An item without supporters is described for the tenth who like it best.
        supporters = leads >= min(0, np.quantile(leads, 0.9))
        rival = int(np.bincount(totals[:at, supporters].argmax(axis=0)).argmax())
        gains = {x: (own[at] - own[rival])[supporters].mean() for x, own in worths.items()}
        better = better_in(dominance.completions, item, items[rival])
        worse = better_in(dominance.completions, items[rival], item)
        differing = np.flatnonzero(
            (item != items[rival]) & (item >= 0) & (items[rival] >= 0)
        ).tolist()
        strengths = [x for x in differing if x in better or (x not in worse and gains[x] > 0)]
        strengths.sort(key=lambda x: -gains[x])
        strengths[1:] = [x for x in strengths[1:] if gains[x] >= _LEAST_SHARE * gains[strengths[0]]]
        reason = _Reason(dominance, utilities, items[: at + 1], rival, called(names[rival]))
        reasons.append(reason.of(strengths[:_MOST_STRENGTHS], better))
    return reasons


def reasons_by_utility(catalogue: Catalogue, front: Ints, feasible: Ints) -> list[str]:
    """Return a reason for each of the first rows of the first layer, which a utility has sorted."""
    scores, names = catalogue.utilities(front), catalogue.ids.texts(front)
    reasons = []
    for at, score in enumerate(scores.tolist()):
        if math.isnan(score):
            (is_blank,) = catalogue.blanks_that_count(front[at : at + 1])
            blank = listing(compress(catalogue.space.names, is_blank))
            reasons.append(f"no score, for want of its {blank}")
        elif at == 0:
            is_topped = (catalogue.utilities(feasible) > score).any()
            reasons.append("the highest score" + " of those that nothing beats" * bool(is_topped))
        elif math.isclose(score, scores[at - 1]):
            reasons.append(f"the same score as {called(names[at - 1])}")
        else:
            gains = _gains(catalogue, front[at], front[at - 1], called(names[at - 1]))
            reasons.append(f"next by score, {gains}")
    return reasons


def _gains(catalogue: Catalogue, row: int, rival: int, name: str) -> str:
    """Word the values of a row that add most to its utility, against those of its rival."""
    own, theirs = catalogue.cells[[row, rival]]
    swapped = replace(catalogue, cells=np.where(np.eye(len(own), dtype=bool), theirs, own))
    gains = catalogue.utilities(np.array([row])) - swapped.utilities(np.arange(len(own)))
    facts, comparisons = [], []
    for x in np.argsort(-gains, kind="stable")[:_MOST_STRENGTHS].tolist():
        variable = catalogue.space[x]
        is_strength = own[x] != theirs[x] and gains[x] > max(0, _LEAST_SHARE * gains.max())
        if is_strength and variable.numeric_domain:
            comparisons.append(_beside(variable.name, own[x], theirs[x]))
        elif is_strength:
            facts.append(f"{variable.name} = {variable.values[own[x]]}")
    words = _joined(facts, comparisons, name)
    return f"with {words}" if words else f"after {name}"


def _beside(name: str, own: int, theirs: int) -> str:
    """Say how one cell of a `numbers` variable stands to another."""
    return f"{'lower' if own < theirs else 'higher'} {name}"


def _joined(facts: list[str], comparisons: list[str], rival: str) -> str:
    than = [f"{' and '.join(comparisons)} than {rival}"] if comparisons else []
    return ", and ".join([*facts, *than])


def called(name: str) -> str:
    """Return an id as a sentence has it, where a bare number would read as a value."""
    return f"item {name}" if readings(name) else name


class _Reason:
    """Words what the last of some items has over its rival."""

    def __init__(
        self, dominance: Dominance, utilities: SampledUtilities, items: Ints, rival: int, name: str
    ) -> None:
        self._dominance, self._scores = dominance, utilities.scores
        self._earlier, self._item, self._rival = items[:-1], items[-1], name
        self._of_rival = items[rival]

    def of(self, strengths: list[int], better: list[int]) -> str:
        """Word the `strengths`. Those that are not among the `better` are matters of taste."""
        facts, comparisons = [], []
        for x in strengths:
            variable = self._dominance.net.space[x]
            is_one_of_two = len(self._scores.cells_on_offer(x)) <= 2
            if not variable.numeric_domain and (x not in better or is_one_of_two):
                facts.append(f"{variable.name} = {variable.values[self._item[x]]}")
            elif x not in better:
                comparisons.append(_beside(variable.name, self._item[x], self._of_rival[x]))
            elif self._is_first_to_be_best(x):
                facts.append(self._graded(x, "the lowest", "the highest", "nearest", "the best"))
            else:
                comparisons.append(self._graded(x, "lower", "higher", "nearer", "better"))
        return _joined(facts, comparisons, self._rival) or f"an alternative to {self._rival}"

    def _is_first_to_be_best(self, x: int) -> bool:
        """Return whether it has the best value on offer, and no earlier item does."""
        costs = costs_of(self._dominance, x)
        cells = self._scores.cells_on_offer(x)
        best = cells[costs.of_cells[cells] == costs.of_cells[cells].min()]
        return (
            costs.is_exact
            and self._item[x] in best
            and not np.isin(self._earlier[:, x], best).any()
        )

    def _graded(self, x: int, low: str, high: str, near: str, good: str) -> str:
        """Return a variable's name with the one of these adjectives that its rule calls for."""
        name = self._dominance.net.space.names[x]
        direction = unconditional_direction(self._dominance.net, x)
        if direction is None:
            return f"{good} {name}"
        if direction.centre is not None:
            return f"{name} {near} to {text_of(direction.centre)}"
        return f"{low if direction.word == 'lower' else high} {name}"
