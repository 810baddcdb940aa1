"""Runs an answer set program on clingo, within a deadline."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from logicpref.base.resources import resource
from logicpref.solvers.deadline import Deadline
from logicpref.solvers.waiting import run_stoppable

Atoms = dict[str, list[tuple[Any, ...]]]
"""The shown atoms of an answer set: for each predicate, its tuples of integers and other terms."""


def answer_set(encodings: Sequence[str], facts: Iterable[str], deadline: Deadline) -> Atoms | None:
    """Return one answer set of the named `encodings/*.lp` with these facts, or None if none exists.

    Grounding cannot be interrupted, so callers bound its size first.
    """
    import clingo

    control = clingo.Control(["--warn=none"])
    program = "\n".join([*facts, *(resource(f"encodings/{name}.lp") for name in encodings)])
    atoms: Atoms = defaultdict(list)

    def value(term: clingo.Symbol) -> int | str:
        return term.number if term.type == clingo.SymbolType.Number else str(term)

    def keep(model: clingo.Model) -> None:
        for atom in model.symbols(shown=True):
            atoms[atom.name].append(tuple(map(value, atom.arguments)))

    def work() -> bool:
        control.add("base", [], program)
        control.ground([("base", [])])
        return bool(control.solve(on_model=keep).satisfiable)

    return atoms if run_stoppable(work, control.interrupt, deadline) else None
