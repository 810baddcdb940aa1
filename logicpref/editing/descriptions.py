"""What there is to tell about a name: for a variable, its values, parents and rules."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from logicpref.base.phrases import listing
from logicpref.editing.draft import Draft, Mention, Symbol, mentions_in
from logicpref.editing.roles import VARIABLES
from logicpref.formats.cpn.source import Source
from logicpref.model.domain.quoting import quote
from logicpref.views.text import clip, inert

_STATEMENTS_SHOWN = 12
_VALUES_SHOWN = 30
_WIDTH = 120


def describe(draft: Draft, mention: Mention) -> str | None:
    symbol = draft.symbol_of(mention.role)
    if symbol.of in draft.sorts:
        symbol = Symbol("name", str(symbol.of))  # a value is told of with its variable
    if symbol not in draft.declarations:
        return None
    if symbol.kind == "name" and draft.sorts[symbol.name] in VARIABLES:
        lines = _variable(draft, symbol)
    else:
        declaring = draft.mentions_of(symbol, draft.declaring(draft.statements()))
        lines = _cited(draft, [each.source for each in declaring if each.role.declares])
    return "\n".join(map(inert, lines))


def _variable(draft: Draft, symbol: Symbol) -> Iterator[str]:
    values = listing(map(quote, draft.values_of(symbol.name)), _VALUES_SHOWN)
    yield f"{quote(symbol.name)}: {values or 'any number'}"
    preferences = draft.mentions_of(symbol, draft.statements("prefer", "priority", "indifferent"))
    about = list(dict.fromkeys(each.source for each in preferences))
    rules = [source for source in about if _orders(source) == symbol.name]
    parents = dict.fromkeys(name for rule in rules for name in _tested(rule))
    yield f"Parents: {listing(map(quote, parents), _VALUES_SHOWN) or 'none'}"
    yield "Rules:" if rules else "No rule orders it."
    yield from _cited(draft, rules, "  ")
    if others := [source for source in about if _orders(source) is None]:
        yield "Also in:"
        yield from _cited(draft, others, "  ")


def _orders(source: Source) -> str | None:
    """The variable of a rule, and None for any other statement."""
    keyword, subject, *_ = (each.role.word for each in mentions_in(source))
    is_rule = keyword.lower() == "prefer" and "(" not in source.text[: subject.start_pos]
    return str(subject) if is_rule else None


def _tested(rule: Source) -> Iterator[str]:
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
