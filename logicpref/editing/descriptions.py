"""Hover text for a name. For a variable, it lists the values, the parents and the rules.

It works from the words of the draft and not from a model, so it also works while there are errors.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path

from logicpref.base.phrases import listing
from logicpref.editing.draft import Draft, Mention, Symbol, mentions_in
from logicpref.editing.roles import VARIABLES
from logicpref.formats.cpn.source import Source
from logicpref.model.domain.quoting import quote
from logicpref.views.text import clip, escape_controls

_STATEMENTS_SHOWN = 12
_VALUES_SHOWN = 30
_WIDTH = 120


def describe(draft: Draft, mention: Mention) -> str | None:
    """Return the hover text for a word, or None if the word is not a declared name."""
    symbol = draft.symbol_of(mention.role)
    if symbol.of in draft.sorts and not draft.is_kind(symbol):
        symbol = Symbol("name", str(symbol.of))  # for a value, describe its variable
    if symbol not in draft.declarations:
        return None
    if symbol.kind == "name" and draft.sorts[symbol.name] in VARIABLES:
        lines = _variable(draft, symbol)
    else:
        declaring = draft.mentions_of(symbol, draft.declaring(draft.statements()))
        lines = _cited(draft, [each.source for each in declaring if each.role.declares])
    return "\n".join(map(escape_controls, lines))


def _variable(draft: Draft, symbol: Symbol) -> Iterator[str]:
    values = listing(map(quote, draft.values_of(symbol.name)), _VALUES_SHOWN)
    remark = " (ordered, from the least)" if draft.is_ordered(symbol.name) else ""
    yield f"{quote(symbol.name)}: {values or 'any number'}{remark}"
    details = draft.mentions_of(symbol, draft.statements("unit", "kind"))
    yield from _cited(draft, [each.source for each in details])
    preferences = draft.mentions_of(symbol, draft.statements("prefer", "priority", "indifferent"))
    about = list(dict.fromkeys(each.source for each in preferences))
    rules = [source for source in about if ordered_variable(source) == symbol.name]
    parents = dict.fromkeys(name for rule in rules for name in _tested_variables(rule))
    yield f"Parents: {listing(map(quote, parents), _VALUES_SHOWN) or 'none'}"
    yield "Rules:" if rules else "No rule orders it."
    yield from _cited(draft, rules, "  ")
    if others := [source for source in about if ordered_variable(source) is None]:
        yield "Also in:"
        yield from _cited(draft, others, "  ")


def ordered_variable(source: Source) -> str | None:
    """Return the variable that a rule orders, or None if the statement is not a rule."""
    keyword, subject, *_ = (each.role.word for each in mentions_in(source))
    is_rule = keyword.lower() == "prefer" and "(" not in source.text[: subject.start_pos]
    return str(subject) if is_rule else None


def _tested_variables(rule: Source) -> Iterator[str]:
    """Yield the variables in a rule's conditions, which are its parents."""
    last_keyword = ""
    for _, role in mentions_in(rule):
        if role.kind == "keyword":
            last_keyword = role.word.lower()
        elif role.kind == "name" and last_keyword in ("if", "in"):
            yield str(role.word)


def _cited(draft: Draft, sources: Sequence[Source], indent: str = "") -> Iterator[str]:
    for source in sources[:_STATEMENTS_SHOWN]:
        where = f"{Path(source.file).name}:" if len(draft.lines) > 1 else "line "
        yield f"{indent}{where}{source.line}: {clip(' '.join(source.text.split()), _WIDTH)}"
    if len(sources) > _STATEMENTS_SHOWN:
        yield f"{indent}... and {len(sources) - _STATEMENTS_SHOWN:,} more"
