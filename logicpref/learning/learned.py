"""What `learn` returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from logicpref.learning.utility.summary import PersonalWorths, Worth
from logicpref.model.cpnet.spelling import Spelling
from logicpref.model.model import Model
from logicpref.tables.results import Columns, Tabular, columns_of, if_any


@dataclass(frozen=True)
class Learned(Tabular):
    """A learned model, and how many of its training comparisons it transparently entails.

    `cases` names the cases that were learned from, if not all were. `errors` numbers the
    comparisons, from 0, that are judged to be reversed, and `against_stated` those that go against
    the input's own statements; `error_lines` and `against_stated_lines` give their lines.
    `complete` is False if the time limit cut the search short, and `why` says why this method
    was used.

    With a utility, `accuracy` is the share of comparisons that it predicts, and `log_likelihood` is
    the sum over the `tasks`. `worths` and `importance` describe it, and `personal` has each
    person's worths if they were asked for.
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

    def to_json(self) -> dict[str, Any]:
        record = {
            name: value for name, value in vars(self).items() if name not in ("model", "personal")
        }
        record |= {name: list(value) for name, value in record.items() if isinstance(value, tuple)}
        return record | {"seconds": round(self.seconds, 6), "worths": list(map(vars, self.worths))}

    def _columns(self) -> Columns:
        """A row for each worth, or without a utility, for each rule."""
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
