"""Checks stated kinds, and stores the taxonomies that they form in variables and features."""

from collections import defaultdict
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import TypeVar

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.variable import Variable
from logicpref.model.parts.cases import Feature

_Known = TypeVar("_Known", Variable, Feature)


class Kinds:
    """Collects kinds. A kind may hold a later one, so `declare` them all before any `add`.

    An `owner` is the variable or feature whose values a kind groups, or None for a kind of labels.
    An error is always about the method's last argument.
    """

    def __init__(self, known: Mapping[str, Variable | Feature], totals: Collection[str]) -> None:
        self._known, self._totals = known, totals
        self._labels = dict.fromkeys(
            name for name, each in known.items() if isinstance(each, Variable) and each.label
        )
        self._kinds: dict[str | None, dict[str, None]] = defaultdict(dict)
        self._parents: dict[str | None, dict[str, str]] = defaultdict(dict)

    def require_owner(self, owner: str) -> None:
        """Raise an error unless this is a variable or a feature whose values can have kinds."""
        known = self._known.get(owner)
        if known is None:
            message = f"there is no variable or feature {owner!r}. {suggest(owner, self._known)}"
            raise InputError(message, code="unknown-name")
        if owner in self._labels:
            reason = "is a label. To group labels, leave out 'of', as in 'kind cheese: feta, brie'."
        elif not known.index:
            reason = "is any number, and only listed values can have kinds."
        elif known.ordered if isinstance(known, Variable) else known.kind == "ordered":
            reason = "is ordered, so it cannot have kinds too. List its values with commas."
        else:
            return
        raise InputError(f"{owner} {reason}", code="bad-statement")

    def declare(self, owner: str | None, kind: str) -> None:
        if kind in self._kinds[owner]:
            message = f"there is already a kind {kind!r}. List all its members in one statement."
        elif owner is None and (kind in self._known or kind in self._totals):
            message = f"{kind!r} is already declared. Give the kind another name."
        elif owner is not None and _stands_for_a_value(self._known[owner], kind):
            message = f"{kind!r} stands for a value of {owner}. Give the kind another name."
        else:
            self._kinds[owner][kind] = None
            return
        raise InputError(message, code="duplicate")

    def add(self, owner: str | None, kind: str, member: str) -> None:
        leaves = self._labels if owner is None else self._known[owner].index
        if member not in leaves and member not in self._kinds[owner]:
            lacking = "there is no label" if owner is None else f"{owner} has no value"
            hint = self._other_form(kind, member) if owner is None else ""
            hint = hint or suggest(member, [*leaves, *self._kinds[owner]])
            raise InputError(f"{lacking} or kind {member!r}. {hint}", code="unknown-name")
        if (parent := self._parents[owner].get(member)) == kind:
            raise InputError(f"{member!r} is listed twice. Remove one.", code="duplicate")
        if parent is not None:
            message = f"{member} is already in the kind {parent}, and nothing has two parents."
            raise InputError(f"{message} Remove it from one of them.", code="duplicate")
        if member in (chain := [kind, *self.above(owner, kind)]):
            cycle = " holds ".join([kind, *reversed(chain[: chain.index(member) + 1])])
            message = f"a kind cannot hold itself, but {cycle}. Remove one of these members."
            raise InputError(message, code="bad-statement")
        self._parents[owner][member] = kind

    def above(self, owner: str | None, member: str) -> tuple[str, ...]:
        """Return the kinds that hold a member, from the narrowest to the widest."""
        chain, parents = [member], self._parents[owner]
        while chain[-1] in parents:
            chain.append(parents[chain[-1]])
        limits.KIND_DEPTH.check(len(chain) - 1, member)
        return tuple(chain[1:])

    def given_to(self, known: _Known) -> _Known:
        """Return a variable or a feature with its taxonomy."""
        if known.name in self._parents[None]:
            return replace(known, kinds=((), self.above(None, known.name)))
        if known.name in self._kinds:
            return replace(known, kinds=tuple(self.above(known.name, v) for v in known.values))
        return known

    def _other_form(self, kind: str, member: str) -> str:
        """Return advice for a member that was meant for a kind of values, or else ""."""
        for owner, known in self._known.items():
            if owner not in self._labels and member in (*known.index, *self._kinds.get(owner, ())):
                return f"It belongs to {owner}, so write 'kind {quote(kind)} of {quote(owner)}:'."
        return f"{member} is declared, but not as a label." if member in self._known else ""


def _stands_for_a_value(known: Variable | Feature, name: str) -> bool:
    """Return whether a name is a value, or is a number that would be read as one."""
    try:
        known.code(name)
    except InputError:
        return False
    return True
