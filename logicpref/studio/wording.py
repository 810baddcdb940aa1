"""Words the library's messages for the page, which has neither flags nor keyword arguments.

A message that points to an option is an `Advice`. The option `given` is a field of the page. Advice
about any other option could not be followed here, so it is left out.
"""

import re
from dataclasses import replace

from logicpref.base.errors import InputError, LogicprefError
from logicpref.base.phrases import Advice, Option, spelled
from logicpref.views.text import Cell, Line, TextTable, Toned

_LACKING = "\uffff"  # a noncharacter, which marks the place of an option that the page lacks
_SENTENCE_END = re.compile(r"(?<=[.?]) +")
_CLAUSE_START = re.compile(r"; |, or ")


def worded(message: str) -> str:
    """Return a message without the clauses that point to an option which the page lacks."""
    if not isinstance(message, Advice):
        return message
    marked = spelled(message, lambda each: "the field Given" if each.name == "given" else _LACKING)
    return " ".join(filter(None, map(_without_advice, _SENTENCE_END.split(marked))))


def _without_advice(sentence: str) -> str:
    before, found, _ = sentence.partition(_LACKING)
    if not found:
        return sentence
    starts = [each.start() for each in _CLAUSE_START.finditer(before)]
    return f"{before[: starts[-1]]}." if starts else ""


def worded_line(line: Line) -> Line:
    """Return a line of a view with each of its pieces `worded`."""
    if isinstance(line, TextTable):
        return line
    return list(map(_worded_cell, line if isinstance(line, list) else [line]))


def _worded_cell(cell: Cell) -> Cell:
    return cell._replace(text=worded(cell.text)) if isinstance(cell, Toned) else worded(cell)


def worded_error(error: LogicprefError) -> str:
    """Return the `worded` message of an error, with the place of each of its problems."""
    if not isinstance(error, InputError):
        return worded(error.args[0])
    return "\n".join(str(replace(each, message=worded(each.message))) for each in error.problems)


def options_in(error: InputError) -> list[Option]:
    """Return the options that an error points to, for a page that can offer them as buttons."""
    found: list[Option] = []

    def note(option: Option) -> str:
        found.append(option)
        return ""

    for problem in error.problems:
        spelled(problem.message, note)
    return found
