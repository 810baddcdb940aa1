"""Renames a variable, value, kind, feature, total, outcome or case, and keeps the meaning.

A rename is refused whenever that cannot be guaranteed: if the new name is taken, if either name is
a numeric value, or if a statement with a syntax error might hide a use of the old name.
"""

from collections.abc import Iterable
from itertools import groupby

from logicpref.base.errors import InputError
from logicpref.base.names import canonical
from logicpref.base.problems import Place
from logicpref.editing.draft import Draft, Edit, Mention, Symbol, may_mention
from logicpref.editing.roles import NO_ROWS, VARIABLES, analyse_statement
from logicpref.formats.cpn.reader import keyword_of
from logicpref.formats.cpn.source import KEYWORDS, Source, code_of, split
from logicpref.model.domain.numbers import readings
from logicpref.model.domain.quoting import in_quotes, quote, unquote


def symbol_to_rename(draft: Draft, at: Place) -> Symbol:
    """Return the symbol at a cursor, or raise `InputError` if it cannot be renamed safely."""
    mention = draft.mention_at(at)
    symbol = mention and draft.symbol_of(mention.role)
    if symbol is None or symbol not in draft.declarations:
        raise InputError("only a name that is declared in this file can be renamed.")
    _require_no_number(symbol)
    constraints = draft.statements("require", "forbid") if symbol.name == "yes" else []
    if symbol.of and draft.mentions_of(Symbol("name", symbol.of), constraints):
        raise InputError(f"in a formula, {symbol.of} alone means yes, so that value must stay.")
    for source in draft.statements():
        if _may_hide(source, symbol.name):
            raise InputError(f"line {source.line} may use this name, but has an error. Mend it.")
        if symbol.kind == "value" and _may_hide_a_variable(source):
            raise InputError(f"line {source.line} has an error, so positions are unsure. Mend it.")
    return symbol


def rename(draft: Draft, at: Place, typed: str) -> list[Edit]:
    """Return the edits that rename the symbol at a cursor. `typed` may be quoted or not."""
    old, typed = symbol_to_rename(draft, at), typed.strip()
    is_quoted = len(typed) > 1 and typed[0] == typed[-1] == '"'
    new = old._replace(name=canonical(unquote(typed) if is_quoted else typed))
    if not new.name:
        raise InputError("a name cannot be empty.")
    _require_no_number(new)
    if new != old and new in draft.declarations:
        line = draft.declarations[new].place.line
        raise InputError(f"{new.name!r} is declared already, on line {line}.")
    if new.kind == "outcome" and new.name.lower() == "none":
        raise InputError("in a choice, none means none of these. Take another name.")
    mentions = draft.mentions_of(old)
    spelling = (
        quote(new.name) if _parses_the_same(mentions, quote(new.name)) else in_quotes(new.name)
    )
    return [Edit(mention.place, spelling) for mention in mentions]


def _require_no_number(symbol: Symbol) -> None:
    if symbol.kind == "value" and readings(symbol.name):
        raise InputError(f"{symbol.name} is a number, and another could change what rules say.")


def _may_hide(source: Source, name: str) -> bool:
    """Return whether the name may occur after a statement's syntax error, where it is not seen."""
    if not may_mention(source.text, name):
        return False
    rest = source.text[analyse_statement(source.text, NO_ROWS).end :]
    return bool(code_of(rest).strip()) and may_mention(rest, name)


def _may_hide_a_variable(source: Source) -> bool:
    """Return whether a syntax error may hide the declaration of a variable.

    The values of a positional outcome would then be matched with the wrong variables.
    """
    keyword = keyword_of(source)
    return (keyword in (*VARIABLES, "default") or keyword not in KEYWORDS) and _may_hide(source, "")


def _parses_the_same(mentions: Iterable[Mention], spelling: str) -> bool:
    """Return whether the statements parse as before with the new spelling.

    In a few positions a bare name would be taken for a keyword, and must be quoted.
    """
    for source, own in groupby(mentions, key=lambda mention: mention.source):
        words = [mention.role.word for mention in own]
        between = zip([0, *(w.end_pos for w in words)], [*(w.start_pos for w in words), None])
        text = spelling.join(source.text[start:end] for start, end in between)
        if _kinds(text) != _kinds(source.text) or len(list(split(text, ""))) > 1:
            return False
    return True


def _kinds(statement: str) -> list[str]:
    """No word in the rows of a table is ever taken for a keyword."""
    return [role.kind for role in analyse_statement(statement, NO_ROWS).roles]
