"""Completion: the keywords and names that may come next at a cursor.

The statement is parsed up to the word at the cursor. The parser's state gives the keywords that may
follow. If a name may follow, an empty one is put there, and its `Role` says which of the declared
names fit.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

from logicpref.base.problems import Place
from logicpref.editing.draft import Draft, Symbol
from logicpref.editing.roles import VARIABLES, Role, roles_in
from logicpref.editing.unfinished import PrefixParse, parse_prefix
from logicpref.formats.cpn.source import comment_start, split
from logicpref.model.domain.numbers import readings
from logicpref.model.domain.quoting import quote

_WORD = re.compile(r'"(?:[^"\\]|\\.)*+"?|[^\s"(){},:=<>~!]++')
_PHRASES = {
    **{"regardless": "regardless of", "per": "per unit", "to_the_rest": "to the rest"},
    **{"default": "default var", "negation": "not", "at_most": "at most", "at_least": "at least"},
}
_DIRECTIONS = ("lower", "higher", "near")
_SORT_NAMES = {
    "var": "variable",
    "labels": "label",
    "numbers": "any number",
    "kind": "kind of labels",
}


class Option(NamedTuple):
    """One suggestion: the `text` to insert, its `kind` of word, and a `detail` shown beside it."""

    text: str
    kind: str
    detail: str = ""


class Completion(NamedTuple):
    """Each of the `options` would replace the word at `place`, which may be empty."""

    place: Place
    options: list[Option]


def complete(draft: Draft, at: Place) -> Completion:
    """Return the suggestions at a cursor. There are none in a comment or after a syntax error."""
    line, cursor = draft.lines[at.file][at.line - 1], at.column - 1
    words = (word.span() for word in _WORD.finditer(line))
    start, end = next(((a, b) for a, b in words if a <= cursor <= b), (cursor, cursor))
    if line.count('"', start, end) == 1:
        end = cursor  # a quote that is not closed yet does not take in the rest of the line
    place = Place(at.file, at.line, start + 1, end - start, line)
    if comment_start(line[:cursor]) is not None:
        return Completion(place, [])
    before = _statement_before(draft, place)
    parsed = parse_prefix(before, for_completion=True)
    if parsed.end < len(before):
        return Completion(place, [])
    roles = roles_in(parsed.statement, range(len(before), len(before) + 1))
    role = next((each for each in roles if each.word.start_pos == len(before)), None)
    names = _names(draft, role) if role else ()
    return Completion(place, [*names, *_keywords(draft, parsed, role)])


def _statement_before(draft: Draft, at: Place) -> str:
    """Return the text of a statement up to a position. It may begin on an earlier line."""
    source = draft.statement_at(at) or draft.statement_at(at._replace(line=at.line - 1))
    *earlier, line = draft.lines[at.file][(source.line if source else at.line) - 1 : at.line]
    # Some word stands in for the one to come, so that its line is not blank.
    *_, last = split("\n".join([*earlier, line[: at.column - 1] + "_"]), at.file)
    return last.text[:-1]


def _names(draft: Draft, role: Role) -> Iterator[Option]:
    """Yield the declared names that fit a role, quoted where necessary."""
    for name, kind, detail in _declared(draft, role):
        if name not in role.taken and (role.among is None or name in role.among):
            yield Option(quote(name), kind, detail)


def _declared(draft: Draft, role: Role) -> Iterator[Option]:
    if role.declares and "total" not in role.sorts:
        return  # a declared name is new, except that several statements add to one total
    if role.kind == "value":
        owner = draft.symbol_of(role).of
        yield from (Option(value, "value", f"of {owner}") for value in draft.values_of(owner))
        kinds = draft.kinds_of(owner) if "kind" in role.sorts else []
        yield from (Option(kind, "value", f"kind of {owner}") for kind in kinds)
    if role.kind == "name" or role.of == 0:  # an outcome may go on by position, or by name
        for name, sort in draft.sorts.items():
            if sort in (role.sorts or VARIABLES):
                yield Option(name, "name", _SORT_NAMES.get(sort, sort))
    if role.kind in ("outcome", "case"):
        alike = (each for each in draft.declarations if each.kind == role.kind)
        yield from (Option(each.name, role.kind, role.kind) for each in alike)


def _keywords(draft: Draft, parsed: PrefixParse, role: Role | None) -> Iterator[Option]:
    for keyword in parsed.following:
        if keyword not in _DIRECTIONS or (role and _takes(draft, str(role.of), keyword)):
            yield Option(_PHRASES.get(keyword, keyword), "keyword")


def _takes(draft: Draft, variable: str, direction: str) -> bool:
    """Return whether a direction such as `lower` applies to a variable."""
    if direction != "near" and draft.is_ordered(variable):
        return True
    has_bins = bool(draft.mentions_of(Symbol("name", variable), draft.statements("bins")))
    return has_bins or all(map(readings, draft.values_of(variable)))
