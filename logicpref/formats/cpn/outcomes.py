"""Turns the written forms of an outcome into codes."""

import re
from collections.abc import Iterable, Mapping

from lark import Token

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggest
from logicpref.formats.cpn.declarations import distinct, lookup
from logicpref.formats.cpn.syntax import OutcomeText, Word, WordError
from logicpref.model.domain.space import Point, Space

Items = list[tuple[Word, Word | None]]


class OutcomeReader:
    """Encodes outcomes when it is called. `named` may still grow after it has been made."""

    def __init__(self, space: Space, named: Mapping[str, Point]) -> None:
        self._space = space
        self._named = named
        self._codes = [variable.index for variable in space.variables]
        self._labels = {v.name: x for x, v in enumerate(space.variables) if v.label}

    def __call__(self, text: OutcomeText) -> Point:
        point = self._base(text)
        if not text.changes:
            return point
        changed = list(point)
        for settings in text.changes:
            for variable, value in self._settings(settings, labels=False).items():
                changed[variable] = value
        return tuple(changed)

    def _base(self, text: OutcomeText) -> Point:
        head = text.head
        if text.form == "named":
            if head not in self._named:
                hint = suggest(head, self._named) if self._named else "Values go in (brackets)."
                raise WordError(f"there is no outcome {str(head)!r}. {hint}", head, "unknown-name")
            return self._named[head]
        if text.form == "plain":
            try:
                return self._plain(head)
            except (KeyError, ValueError):
                pass
        try:
            return self._listed(text.items or items_in(head), labels=head[0] == "{")
        except InputError as error:
            raise WordError.of(error, head) from None

    def _plain(self, text: str) -> Point:
        """Encode a plain list quickly. If this raises, `_listed` finds the cause."""
        names = text[1:-1].replace(" ", "").split(",")
        if text[0] == "(":
            if len(names) != len(self._codes):
                raise ValueError
            return tuple(map(dict.__getitem__, self._codes, names))
        point = [0] * len(self._codes)
        for name in names:
            point[self._labels[name]] = 1
        if len(self._labels) < len(point) or sum(point) < len(names):
            raise ValueError
        return tuple(point)

    def _listed(self, items: Items, *, labels: bool) -> Point:
        space = self._space
        if labels or any(value is not None for _, value in items):
            return space.complete(self._settings(items, labels=labels), labels_off=labels)
        space.require_length(len(items))
        return tuple(lookup(space[x].code, word) for x, (word, _) in enumerate(items))

    def _settings(
        self, items: Iterable[tuple[Word, Word | None]], *, labels: bool
    ) -> dict[int, int]:
        distinct(name for name, _ in items)
        settings = {}
        for name, value in items:
            if value is not None:
                variable = lookup(self._space.find, name)
                settings[variable] = lookup(self._space[variable].code, value)
            elif labels:
                settings[lookup(self._space.label, name)] = 1
            else:
                message = "give every value by name, or every value by position."
                raise WordError(message, name, "bad-outcome")
        return settings


def items_in(plain: Word) -> Items:
    """Split a plain list, which the parser takes as one token, into words with positions."""
    start = getattr(plain, "start_pos", 0)
    return [
        (Token("BARE", name[0], start + name.start(), end_pos=start + name.end()), None)
        for name in re.finditer(r"[^(){}, ]+", plain)
    ]
