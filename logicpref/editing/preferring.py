"""Writes a variable's order into a draft, in place of whatever would contradict it.

The order takes the place of the variable's first rule without conditions. Further such rules, and
indifferences to its values, become comments. Rules with conditions stay, and the order then holds
`otherwise`.
"""

from collections.abc import Sequence
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.editing.descriptions import ordered_variable
from logicpref.editing.draft import Draft, Symbol, last_line, mentions_in
from logicpref.formats.cpn.reader import keyword_of
from logicpref.formats.cpn.source import Source, comment_start
from logicpref.model.cpnet.spelling import braced
from logicpref.model.domain.numbers import text_of
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.variable import Variable


class Rewritten(NamedTuple):
    """The new `texts` of all files, and the `file` and `line` of the statement that was written."""

    texts: dict[str, str]
    file: str
    line: int


def order_of(best_first: Sequence[str], values: Sequence[str]) -> str:
    """Return an order that starts with some of the values, and has all the others below them."""
    rest = [quote(value) for value in values if value not in best_first]
    return " > ".join([*map(quote, best_first), *([braced(rest)] if len(rest) > 1 else rest)])


def direction_near(variable: Variable, typed: str) -> str:
    """Return the direction towards a typed number, which may have a unit."""
    if not typed.strip():
        raise InputError("type the number that would be best beside the button.")
    return f"near {text_of(variable.number(typed.strip()))}"


def with_order(draft: Draft, name: str, order: str, file: str) -> Rewritten:
    """Return the texts with the rule `prefer name: order`. A new line goes into `file`."""
    mentions = draft.mentions_of(Symbol("name", name), draft.statements("prefer", "indifferent"))
    about = list(dict.fromkeys(each.source for each in mentions))
    rules = [each for each in about if ordered_variable(each) == name]
    plain = [each for each in rules if "if" not in _keywords(each)]
    statement = f"prefer {quote(name)}: {order}" + " otherwise" * (len(plain) < len(rules))

    new = {each: _without(name, each) for each in about if keyword_of(each) == "indifferent"}
    new |= {each: _as_comment(each) for each in plain}
    if plain:
        new[plain[0]] = statement + _ending(plain[0])
    # An entry stands for a line of the old text, so line numbers hold until they are joined.
    entries = {each: [f"{line}\n" for line in lines] for each, lines in draft.lines.items()}
    for source, text in new.items():
        rest = [""] * source.text.count("\n")
        entries[source.file][source.line - 1 : last_line(source)] = [f"{text}\n", *rest]
    if plain:
        file, at = plain[0].file, plain[0].line - 1
    else:
        at = _insert(entries[file], name, statement)
    texts = {each: "".join(own).removesuffix("\n") for each, own in entries.items()}
    return Rewritten(texts, file, "".join(entries[file][:at]).count("\n") + 1)


def _insert(entries: list[str], name: str, statement: str) -> int:
    """Add a line below a starter model's offers for this variable, or else at the end."""
    offers = [at for at, each in enumerate(entries) if each.startswith(f"# prefer {quote(name)}:")]
    if not offers and entries[-1] != "\n":
        entries.append("\n")
    at = offers[-1] + 1 if offers else len(entries) - 1
    entries.insert(at, f"{statement}\n")
    return at


def _keywords(source: Source) -> dict[str, int]:
    """Return where each keyword of a statement starts."""
    words = (each.role.word for each in mentions_in(source) if each.role.kind == "keyword")
    return {word.lower(): word.start_pos or 0 for word in words}


def _ending(source: Source) -> str:
    """Return what a rewritten statement keeps: its `regardless of`, and its last comment."""
    if start := _keywords(source).get("regardless"):
        return f" {source.text[start:]}"
    line = source.text.rpartition("\n")[2]
    start = comment_start(line)
    return "" if start is None else f"  {line[start:]}"


def _without(name: str, indifference: Source) -> str:
    names = (str(each.role.word) for each in mentions_in(indifference) if each.role.kind == "name")
    if others := [quote(each) for each in names if each != name]:
        return f"indifferent {', '.join(others)}{_ending(indifference)}"
    return _as_comment(indifference)


def _as_comment(source: Source) -> str:
    return "\n".join(f"# {line}" for line in source.text.split("\n"))
