"""Reads a draft with error recovery: it finds every error, and builds a model from the rest.

The ordinary reader is called repeatedly. After each failure, the faulty statements are dropped,
along with those that depend on their declarations. Errors that merely follow from an earlier one
are not reported.
"""

from collections.abc import Callable, Collection, Sequence
from math import inf
from typing import NamedTuple

from logicpref.base.errors import InputError
from logicpref.base.phrases import suggestion_in
from logicpref.base.problems import Place, Problem
from logicpref.catalogue.catalogue import Catalogue
from logicpref.editing.blame import reblamed
from logicpref.editing.draft import Draft, Edit, Symbol, mentions_in
from logicpref.editing.roles import NO_ROWS, VARIABLES
from logicpref.formats.cpn.reader import keyword_of, read, read_with_items
from logicpref.formats.cpn.source import Source, code_of
from logicpref.model.domain.quoting import quote
from logicpref.model.model import Model
from logicpref.solvers.deadline import Deadline

ItemsFor = Callable[[Model], Catalogue]

_WITH_OUTCOMES = ("outcome", "query", "compare", "choose", "solution")


class Reading(NamedTuple):
    """The result of reading a draft.

    Attributes:
        model: The model of the statements that were kept, or None if there is none.
        errors: The errors, in the order of the text.
        left_out: Where the faulty statements are, and those that depend on them.
    """

    model: Model | None
    errors: tuple[Problem, ...]
    left_out: tuple[Place, ...]
    is_partial: bool
    """Whether what is left out could change a verdict."""


def read_draft(draft: Draft, deadline: Deadline, items_for: ItemsFor | None = None) -> Reading:
    """Read a draft, dropping faulty statements until the rest makes a model.

    `items_for` loads a catalogue for a model, so that queries can name its items.
    """
    kept, first_file = draft.statements(), next(iter(draft.texts))
    errors: list[Problem] = []
    model = None
    while kept and model is None:
        deadline.check()
        try:
            model = _read(kept, first_file, items_for)
        except InputError as error:
            faulty = {_statement_of(draft, problem) for problem in error.problems}
            errors += [
                each for each in error.problems if not _is_follow_on_error(draft, each, errors)
            ]
            if faulty.isdisjoint(kept) or error.problems[0].code in ("limit", "no-data"):
                break
            kept = _without(draft, kept, faulty)
    whole = set(kept)
    left_out = [source for source in draft.statements() if source not in whole]
    errors = reblamed(draft, errors)
    errors.sort(key=lambda problem: problem.place or Place(""))
    places = tuple(source.place() for source in left_out)
    return Reading(model, tuple(errors), places, not all(map(_is_just_a_query, left_out)))


def _is_just_a_query(source: Source) -> bool:
    """Return whether a statement is only a query, so that dropping it changes no other verdict.

    A query with an unclosed bracket does not count if it has swallowed the lines below it.
    """
    _, *later_lines = source.text.split("\n")
    return keyword_of(source) == "query" and not any(code_of(line).strip() for line in later_lines)


def _read(sources: Sequence[Source], file: str, items_for: ItemsFor | None) -> Model:
    if items_for and any(keyword_of(source) == "query" for source in sources):
        return read_with_items(sources, file, items_for, most_errors=inf)[0]
    return read(sources, file, most_errors=inf)


def _is_follow_on_error(draft: Draft, problem: Problem, earlier: Sequence[Problem]) -> bool:
    """Return whether an error is only a consequence of a faulty statement having been dropped."""
    if problem.code == "no-data":
        return bool(earlier)
    if problem.code != "unknown-name" or problem.place is None:
        return False
    used = draft.mention_at(problem.place)
    if used is None or used.role.kind not in ("outcome", "case"):
        return False
    return draft.symbol_of(used.role) in draft.declarations


def _statement_of(draft: Draft, problem: Problem) -> Source | None:
    place = problem.place
    return draft.statement_at(place) if place and place.file in draft.texts else None


def _without(draft: Draft, sources: list[Source], wrong: Collection[Source | None]) -> list[Source]:
    """Drop the `wrong` statements, and transitively those that use a name only they declare."""
    while wrong:
        gone = _declared_by(draft, [source for source in sources if source in wrong])
        sources = [source for source in sources if source not in wrong]
        if gone:
            gone -= _declared_by(draft, sources)
        wrong = {source for source in sources if gone and _needs(draft, source, gone)}
    return sources


def _declared_by(draft: Draft, sources: Sequence[Source]) -> set[Symbol]:
    roles = (each.role for source in draft.declaring(sources) for each in mentions_in(source))
    return {draft.symbol_of(role) for role in roles if role.declares}


def _needs(draft: Draft, source: Source, gone: Collection[Symbol]) -> bool:
    """Return whether a statement depends on a symbol that is `gone`.

    An outcome depends on every variable, whether it names them or not.
    """
    if keyword_of(source) in _WITH_OUTCOMES and any(
        each.kind == "name" and draft.sorts[each.name] in VARIABLES for each in gone
    ):
        return True
    return any(draft.symbol_of(each.role) in gone for each in mentions_in(source, NO_ROWS))


def fix_for(problem: Problem) -> Edit | None:
    """Return the edit that applies an error's "Did you mean", or None if it has none."""
    name = suggestion_in(problem.message)
    if name is None or problem.place is None or not problem.place.column:
        return None
    return Edit(problem.place, quote(name))
