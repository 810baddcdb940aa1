"""What `learn` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from logicpref.learning.utility.item_ranking import RankedItem
from logicpref.learning.utility.summary import PersonalWorths, Worth
from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.model import Model
from logicpref.tables.results import Columns, Tabular, columns_of, if_any


@dataclass(frozen=True)
class Learned(Tabular):
    """A learned model with a report on its fit, as `learn` returns it.

    `to_frame()` has a row for each item of a `ranking`. Without one it has a row for each
    part-worth, or without a utility, for each rule.

    Attributes:
        model: The learned model, which includes what the input stated.
        method: The method that was used, which is never "auto".
        comparisons: The number of training comparisons, without ties.
        entailed: How many of them the model entails transparently, that is, without a search.
            For the method "priority", any entailment counts.
        contradicted: For how many it transparently entails only the reverse.
        undecided: How many are neither.
        ties: The number of ties in the training data.
        noise: The estimated share of reversed comparisons, or None if a utility was fitted.
        accuracy: The share of the comparisons that the utility predicts, or None without a utility.
        cases: The names of the cases that were selected by `person` or `problem`.
        errors: The numbers, from 0, of the comparisons that are judged to be reversed.
        complete: False if the time limit cut the search short.
        why: A sentence on why this method was used.
        seconds: The time that learning took.
        error_lines: The line of the input on which each of the `errors` stands.
        notes: Remarks and warnings about the data and the fit.
        against_stated: The numbers of the comparisons that contradict the input's own statements.
        against_stated_lines: The line of the input on which each of those stands.
        tasks: The number of tasks, which are whole questions or rankings.
        log_likelihood: The utility's log-likelihood, summed over the tasks, or None.
        worths: The part-worths, with their standard errors. It is empty without a utility.
        errors_by_person: Whether those standard errors are clustered by person.
        importance: For each variable, its range of utility as a share of the sum of all ranges.
        personal: A table of every person's part-worths, if `personal=True` asked for it.
        ranking: If the data compares bare ids, the items best first, group by group. Each has
            `item`, `group`, `rank`, `worth`, `error`, `wins`, `losses` and `ties`.

    Example:
        >>> import logicpref as lp
        >>> data = lp.loads("var tea: green, black\\ncompare (green) > (black)")
        >>> learned = lp.learn(data, method="exact")
        >>> learned.method, learned.comparisons, learned.entailed
        ('exact', 1, 1)
    """

    model: Model
    method: str
    comparisons: int
    entailed: int
    contradicted: int
    undecided: int
    ties: int
    noise: float | None
    accuracy: float | None
    cases: tuple[str, ...]
    errors: tuple[int, ...]
    complete: bool
    why: str
    seconds: float
    error_lines: tuple[int, ...] = ()
    notes: tuple[str, ...] = ()
    against_stated: tuple[int, ...] = ()
    against_stated_lines: tuple[int, ...] = ()
    tasks: int = 0
    log_likelihood: float | None = None
    worths: tuple[Worth, ...] = ()
    errors_by_person: bool = False
    importance: Mapping[str, float] = field(default_factory=dict, hash=False)
    personal: PersonalWorths | None = field(default=None, repr=False)
    ranking: tuple[RankedItem, ...] = ()

    def to_json(self) -> dict[str, Any]:
        """Return all fields but `model` and `personal`, as a dict that `json.dumps` accepts."""
        record = {
            name: value for name, value in vars(self).items() if name not in ("model", "personal")
        }
        record |= {name: list(value) for name, value in record.items() if isinstance(value, tuple)}
        record |= {name: list(map(vars, record[name])) for name in ("worths", "ranking")}
        return record | {"seconds": round(self.seconds, 6)}

    def _columns(self) -> Columns:
        """Return a row for each ranked item, or else each part-worth, or else each rule."""
        if self.ranking:
            return columns_of(list(map(vars, self.ranking)))
        if self.worths:
            columns = columns_of(list(map(vars, self.worths)))
            importance = [self.importance.get(worth.variable) for worth in self.worths]
            return [*(c for column in columns for c in if_any(*column)), ("importance", importance)]
        rules, spelling = self.model.net.rules, Spelling(self.model.space)
        scopes = ("otherwise" if r.otherwise else spelling.conditions(r.conditions) for r in rules)
        return [
            ("variable", [self.model.space.names[rule.variable] for rule in rules]),
            ("order", list(map(spelling.order, rules))),
            ("when", list(scopes)),
            *if_any("remark", [rule.comment or None for rule in rules]),
        ]

    def _repr_html_(self) -> str:
        from logicpref.views.notebook import learned_html

        return learned_html(self)
