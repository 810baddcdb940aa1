"""Reads a formula in the DIMACS CNF format as `.cpn` statements.

Each variable becomes a label, and each clause a `require`. A comment such as `c 7 Name` names a
variable, as the tools for feature models do. One without a name is called `x7`.
"""

import re
from collections.abc import Iterator
from functools import partial

from lark import Token

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.names import canonical
from logicpref.base.phrases import count
from logicpref.base.problems import Place
from logicpref.formats.cpn.reader import Parsed
from logicpref.formats.cpn.source import LINE_BREAK
from logicpref.formats.cpn.syntax import Compound, FormulaText, Statement, Word, WordError

_HEADER = re.compile(r"p\s+cnf\s+([0-9]{1,18})\s+([0-9]{1,18})")
# FeatureIDE puts a $ after the number of a variable that it has made up.
# A comment such as `c 3 variables and 2 clauses` names nothing.
_NAMING = re.compile(r'c\s+([0-9]{1,18})\$?\s+(?!\s|(?:variables|vars|clauses)\b)(?:"(.+)"|(.+))')
_LITERAL = re.compile(r"-?[0-9]{1,18}")
_WORD = re.compile(r"\S+")
_OTHER_LINES = {"x": "an XOR clause", "a": "a quantifier", "e": "a quantifier"}


def statements(text: str, file: str) -> Iterator[Parsed]:
    """Yield a `labels` statement for each variable, and then a `require` for each clause."""
    comments: list[Place] = []
    lines: list[Place] = []
    for number, line in enumerate(LINE_BREAK.split(text), 1):
        if line.strip() == "%":  # SATLIB's files end so, before a stray 0
            break
        if line.strip():
            place = Place(file, number, 1, len(line.rstrip()), line)
            (comments if line.lstrip()[0] == "c" else lines).append(place)
    header = lines.pop(0) if lines else Place(file, 1, 1)
    variables, expected = _sizes(header)
    named = _names(comments, variables)
    labels: dict[int, Word] = {}
    for variable in range(1, variables + 1):
        name, place = named.get(variable, (f"x{variable}", header))
        labels[variable] = Token("BARE", name)
        yield _parsed(place, "labels", [labels[variable]])
    literals: dict[int, FormulaText] = {**labels}
    literals |= {-variable: Compound.of("not", [name]) for variable, name in labels.items()}
    found = 0
    for found, (place, clause) in enumerate(_clauses(lines, variables), 1):
        if found <= expected:
            parts = [literals[literal] for literal in clause or (1, -1)]
            yield _parsed(place, "require", [Compound.of("or" if clause else "and", parts)], None)
    if found != expected:
        message = f"this line announces {count(expected, 'clause')}, but the file has {found:,}."
        raise _error(f"{message} If none is missing, mend the number.", header)


def _error(message: str, place: Place) -> InputError:
    return InputError(message, place, "bad-dimacs")


def _parsed(place: Place, kind: str, *parts: object) -> Parsed:
    return Parsed(Statement(kind, list(parts)), place, partial(_located, place))


def _located(place: Place, error: WordError) -> InputError:
    return InputError(error.message, place, error.code)


def _sizes(header: Place) -> tuple[int, int]:
    """Return the numbers of variables and of clauses."""
    if not (found := _HEADER.fullmatch(header.text.strip())):
        match header.text.split():
            case ["p", kind, *_] if kind != "cnf":
                raise _error(f"the format {kind[:60]!r} is not supported, but only 'cnf'.", header)
        message = "expected a header such as 'p cnf 3 2', for three variables and two clauses."
        raise _error(message, header)
    variables, clauses = map(int, found.groups())
    if not variables:
        raise InputError("this formula has no variables.", header, "no-data")
    limits.VARIABLES.check(variables, "this formula", header)
    limits.CLAUSES.check(clauses, "this formula", header)
    return variables, clauses


def _names(comments: list[Place], variables: int) -> dict[int, tuple[str, Place]]:
    """Return the name of each variable that has one, with its place."""
    names: dict[int, tuple[str, Place]] = {}
    for place in comments:
        if (found := _NAMING.fullmatch(place.text.strip())) and 0 < int(found[1]) <= variables:
            name = canonical(found[2] or found[3])
            earlier, at = names.setdefault(int(found[1]), (name, place))
            if earlier != name:
                message = f"line {at.line} has named variable {found[1]} already. Remove one."
                raise InputError(message, place, "duplicate")
    return names


def _clauses(lines: list[Place], variables: int) -> Iterator[tuple[Place, list[int]]]:
    """Yield each clause, with the place where it starts. It ends at a 0, on whatever line."""
    clause: list[int] = []
    start = None
    for line in lines:
        for word in _WORD.finditer(line.text):
            is_number = _LITERAL.fullmatch(word[0])
            if not is_number or abs(int(word[0])) > variables:
                place = line._replace(column=word.start() + 1, width=len(word[0]))
                if is_number:
                    raise _error(
                        f"the header announces only {count(variables, 'variable')}.", place
                    )
                if not word.start() and (kind := _OTHER_LINES.get(word[0].rstrip("-0123456789"))):
                    raise _error(f"{kind} is not supported.", place)
                raise _error(f"expected a whole number, not {word[0][:60]!r}.", place)
            start = start or line._replace(column=word.start() + 1, width=line.width - word.start())
            if int(word[0]):
                clause.append(int(word[0]))
            else:
                yield start, clause
                clause, start = [], None
    if start:
        raise _error("the last clause does not end in 0, so the file may be cut short.", start)
