"""A fast path for the statements that fill large files, in exactly the writer's spelling.

Regular expressions give the same parts as the grammar does, but their words do not know their
columns. So a statement that turns out to be wrong goes through the parser after all, in order that
its error can point at the word.
"""

import re
from typing import Any, cast

from logicpref.formats.cpn.syntax import OutcomeText, Statement, Test

_NAME = r"[A-Za-z0-9_.+-]++"
_LIST = rf"{_NAME}(?:, {_NAME})*+"
_OUTCOME = rf"\({_LIST}\)|\{{{_LIST}\}}"
_SETTINGS = rf"{_NAME} = {_NAME}(?:, {_NAME} = {_NAME})*+"
_COMPARE = re.compile(rf"compare ({_OUTCOME}) > ({_OUTCOME})(?: in ({_NAME}))?")
_CHOOSE = re.compile(
    rf"choose ({_OUTCOME}) over ((?:{_OUTCOME})(?:, (?:{_OUTCOME}))*+)(?: in ({_NAME}))?"
)
_PREFER = re.compile(rf"prefer ({_NAME}): ({_NAME}(?: > {_NAME})++)(?: if ({_SETTINGS}))?")
_CASE = re.compile(rf"case ({_NAME}) \(({_SETTINGS})\)")


def shortcut(text: str) -> Statement | None:
    """Return the statement, or None if the text needs the parser."""
    if found := _COMPARE.fullmatch(text):
        better, worse, case = cast(Any, found.groups())
        ranking = [OutcomeText("plain", better, [], []), ">", OutcomeText("plain", worse, [], [])]
        return Statement("compare", [ranking, {"in": case} if case else {}])
    if found := _CHOOSE.fullmatch(text):
        picked, rest, case = cast(Any, found.groups())
        first, *others = (
            OutcomeText("plain", o, [], []) for o in [picked, *re.findall(_OUTCOME, rest)]
        )
        return Statement("choose", [first, others, {"in": case} if case else {}])
    if found := _PREFER.fullmatch(text):
        name, order, conditions = cast(Any, found.groups())
        tests = conditions and [Test(parent, "in", [value]) for parent, value in _pairs(conditions)]
        tiers = [[value] for value in order.split(" > ")]
        return Statement("prefer", [name, tiers, tests, None])
    if found := _CASE.fullmatch(text):
        return Statement("case", [found[1], _pairs(found[2])])
    return None


def _pairs(settings: str) -> list[Any]:
    return [tuple(setting.split(" = ")) for setting in settings.split(", ")]
