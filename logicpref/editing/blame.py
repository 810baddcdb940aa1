"""Improves the reader's errors with what the whole draft shows.

The reader takes declarations to be right, and sees a syntax error without knowing any names. With
the symbol table, two common mistakes can be put more truly.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from logicpref.base.phrases import suggestion_in
from logicpref.base.problems import Problem, lines_of
from logicpref.editing.draft import Draft, Symbol, mentions_in
from logicpref.formats.cpn.reader import keyword_of
from logicpref.model.domain.quoting import quote

_AGREEING_USES = 2  # one use against one declaration says nothing about which of them is wrong


def reblamed(draft: Draft, errors: Sequence[Problem]) -> list[Problem]:
    """Return the errors with those two mistakes reworded, in any order."""
    return [_with_variable_named(draft, each) for each in _at_declarations(draft, errors)]


def _at_declarations(draft: Draft, errors: Sequence[Problem]) -> Iterator[Problem]:
    """Blame a declaration that nothing uses, if several uses agree on another spelling of it."""
    groups: dict[tuple[Symbol, str], list[Problem]] = defaultdict(list)
    for problem in errors:
        meant = problem.code == "unknown-name" and suggestion_in(problem.message)
        is_placed = meant and problem.place and problem.place.file in draft.texts
        if meant and is_placed and problem.place and (used := draft.mention_at(problem.place)):
            groups[draft.symbol_of(used.role), meant].append(problem)
        else:
            yield problem
    for (symbol, meant), problems in groups.items():
        declared = symbol._replace(name=meant)
        if (
            len(problems) < _AGREEING_USES
            or declared not in draft.declarations
            or len(draft.mentions_of(declared)) > 1
        ):
            yield from problems
            continue
        place = draft.declarations[declared].place
        lines = lines_of((each.place for each in problems if each.place), [place])
        message = f"{meant!r} is declared here and never used, but {symbol.name!r} is on {lines}."
        yield Problem(f"{message} Did you mean {symbol.name!r}?", place, "unknown-name")


def _with_variable_named(draft: Draft, problem: Problem) -> Problem:
    """Name the variable that a rule such as `prefer tea > coffee` lacks."""
    place = problem.place
    if problem.code != "syntax" or place is None or place.file not in draft.texts:
        return problem
    source = draft.statement_at(place)
    if source is None or keyword_of(source) != "prefer":
        return problem
    words = [each.role.word for each in mentions_in(source)]
    if len(words) != 2 or words[1] in draft.sorts:
        return problem
    owners = [each.of for each in draft.declarations if each.of and each.name == words[1]]
    if len(owners) != 1 or not source.text[words[1].end_pos :].lstrip().startswith(">"):
        return problem
    order = source.text[words[1].start_pos :].partition("\n")[0].strip()
    message = f"name the variable before its values: 'prefer {quote(owners[0])}: {order}'."
    return replace(problem, message=message)
