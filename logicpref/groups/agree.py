"""`agree` and its results. The package's docstring has the path of a call."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from logicpref.base.arguments import require_function
from logicpref.base.files import PathLike
from logicpref.base.limits import DEFAULT_TIMEOUT
from logicpref.catalogue.items import Items
from logicpref.groups.members import catalogues_for
from logicpref.groups.tally import Order, Tally
from logicpref.groups.vetoes import clashing
from logicpref.model.model import Model
from logicpref.solvers.deadline import Allowance, Timeout
from logicpref.solvers.jobs import Progress, quietly
from logicpref.tables.results import Columns, Tabular, columns_of, if_any


@dataclass(frozen=True)
class Agreed:
    """One item, as a group sees it.

    Attributes:
        name: Its id.
        outcome: Its value for each variable of any member, which is None for a blank.
        place: Its place from 1, which items that tie share, or None if it is left out.
        behind: For each member, how many of the items that nobody vetoes they prefer to this one.
            It is None if the item is vetoed or set aside.
        undecided: For each member whose search gave up, how many more items they may prefer.
        vetoed_by: The members whose constraints rule it out.
        unanimous: An item that someone prefers to this one, and that everyone else prefers or
            finds equally good, or None.
        set_aside: Why it could not be used, though nobody vetoes it, or None.

    Example:
        >>> import logicpref as lp
        >>> thrifty = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> last = lp.agree({"finance": thrifty}, {"dear": [900], "cheap": [500]})[-1]
        >>> last.name, last.behind, last.unanimous
        ('dear', {'finance': 1}, 'cheap')
    """

    name: str
    outcome: dict[str, Any]
    place: int | None
    behind: dict[str, int] | None
    undecided: dict[str, int]
    vetoed_by: tuple[str, ...]
    unanimous: str | None
    set_aside: str | None = None

    def to_json(self) -> dict[str, Any]:
        """Return its fields as a dict that JSON can hold."""
        return vars(self) | {"vetoed_by": list(self.vetoed_by)}


class Agreement(tuple[Agreed, ...], Tabular):
    """The result of `agree`: a tuple with an `Agreed` for each item, the best first.

    Attributes:
        tally: The same counts as arrays, from which the views are made.

    Example:
        >>> import logicpref as lp
        >>> cheap = lp.build({"price": float}, forbid=[{"price": "> 600"}])
        >>> grand = lp.build({"seats": float}, forbid=[{"seats": "< 100"}])
        >>> items = [{"price": 500, "seats": 80}, {"price": 900, "seats": 200}]
        >>> sorted(lp.agree({"finance": cheap, "sales": grand}, items).clashing_vetoes)
        ['finance', 'sales']
    """

    tally: Tally

    @classmethod
    def of(cls, tally: Tally) -> "Agreement":
        """Return the items in the group's order, and then those that are left out."""
        agreement = cls(_items(tally))
        agreement.tally = tally
        return agreement

    @property
    def models(self) -> dict[str, Model]:
        """Each member's model as it was used, on which `why` and `rank` bear out the counts."""
        return {name: own.model for name, own in self.tally.catalogues.items()}

    @property
    def clashing_vetoes(self) -> dict[str, list[str]]:
        """If no item is left, some constraints that are enough for that, by member."""
        found: dict[str, list[str]] = {}
        for veto in () if len(self.tally.rows) else clashing(self.tally.vetoes):
            for member in veto.members:
                found.setdefault(member, []).append(veto.citation)
        return found

    def save(self, path: PathLike) -> None:
        """Write the result in the format of the file's extension, as `logicpref agree -o` does.

        Args:
            path: The file. One that ends in .html or .md is a report on the first five items. One
                that ends in .csv, .tsv or .xlsx is a table of all the items.

        Raises:
            InputError: The extension is that of another format, or the file cannot be written.
        """
        from logicpref.views.report.saving import save_agreement

        save_agreement(path, self)

    def _columns(self) -> Columns:
        def counts(kind: str, member: str) -> list[int | None]:
            return [(getattr(each, kind) or {}).get(member) for each in self]

        members = self.tally.catalogues
        return [
            ("name", [each.name for each in self]),
            ("place", [each.place for each in self]),
            *((f"behind {member}", counts("behind", member)) for member in members),
            *(c for m in members for c in if_any(f"undecided {m}", counts("undecided", m))),
            ("vetoed_by", ["; ".join(each.vetoed_by) or None for each in self]),
            ("unanimous", [each.unanimous for each in self]),
            *if_any("set_aside", [each.set_aside for each in self]),
            *columns_of([each.outcome for each in self]),
        ]


def _items(tally: Tally) -> Iterator[Agreed]:
    members, key = list(tally.catalogues), next(iter(tally.catalogues.values())).key_of
    names, outcomes = list(map(key, tally.ids.texts(tally.rows))), tally.outcomes(tally.rows)
    for item in tally.order.tolist():
        behind = dict(zip(members, tally.behind[item].tolist()))
        undecided = {m: n for m, n in zip(members, tally.undecided[item].tolist()) if n}
        unanimous = names[rival] if (rival := tally.unanimous[item]) >= 0 else None
        place = int(tally.places[item])
        yield Agreed(names[item], outcomes[item], place, behind, undecided, (), unanimous)
    rows = np.append(tally.set_aside_rows, tally.vetoed)
    for name, outcome, by in zip(
        tally.ids.texts(rows), tally.outcomes(rows), tally.vetoed_by(rows)
    ):
        yield Agreed(key(name), outcome, None, None, {}, by, None, tally.set_aside.get(name))


def agree(
    members: Mapping[str, Model],
    items: Items | PathLike | None = None,
    *,
    by: Order = "fairness",
    timeout: Timeout = DEFAULT_TIMEOUT,
    total_timeout: Timeout = None,
    progress: Progress = quietly,
) -> Agreement:
    """Order items for a group, by how many other items each member would rather have.

    Anyone's constraint is a veto. A member prefers an item that their model entails to be better,
    or if the model has a utility, one that `rank` puts earlier. A variable that a member's model
    says nothing about is indifferent to them.

    Args:
        members: Each member's model, by name. The models may have different variables.
        items: The path of a CSV file or workbook, or items in any form that `rank` takes. By
            default, the models' named outcomes.
        by: "fairness" sorts by an item's largest count, then by its next largest, and so on.
            "total" sorts by the sum of its counts.
        timeout: Seconds for each pair that needs a solver, None for no limit, or a `Deadline`.
        total_timeout: The same for the whole call.
        progress: A function that is called with a stage, an amount done and a total.

    Returns:
        Every item, the best first. Those that are set aside follow, and those that are vetoed
        come last.

    Raises:
        InputError: There are no members or no items, or an item or an argument is wrong.
        LimitError: The vetoes leave more than 10,000 items.
        UndecidedError: Time ran out before the items could be compared at all.

    Example:
        >>> import logicpref as lp
        >>> finance = lp.build({"price": float}, [lp.Prefer("price", "lower")])
        >>> sales = lp.build({"seats": float}, [lp.Prefer("seats", "higher")])
        >>> sizes = {"barn": (500, 80), "hall": (700, 150), "hotel": (900, 200)}
        >>> items = {name: {"price": p, "seats": s} for name, (p, s) in sizes.items()}
        >>> first = lp.agree({"finance": finance, "sales": sales}, items)[0]
        >>> first.name, first.behind
        ('hall', {'finance': 1, 'sales': 1})
    """
    require_function("progress", progress)
    allowance = Allowance(timeout, total_timeout)
    return Agreement.of(Tally(catalogues_for(members, items), by, allowance, progress))
