"""Taxonomies: trees of *kinds* over labels, or over the values of one variable or feature.

A taxonomy is stored at its leaves, so it goes wherever a variable or a feature goes.
"""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from logicpref.base.arrays import Ints
from logicpref.base.errors import InputError
from logicpref.base.phrases import listing

Taxonomy: TypeAlias = tuple[tuple[str, ...], ...]
"""For each value, the kinds that hold it, from the narrowest to the widest. It is empty if no value
has a kind. A label's kinds are those of its value `yes`, and it shares them with other labels."""


def members_by_kind(leaves: Iterable[tuple[str, tuple[str, ...]]]) -> dict[str, list[str]]:
    """Return the direct members of each kind, given each label or value with the kinds above it."""
    found: dict[str, dict[str, None]] = {}
    for leaf, above in leaves:
        for member, kind in zip((leaf, *above), above):
            found.setdefault(kind, {})[member] = None
    return {kind: list(own) for kind, own in found.items()}


def codes_by_kind(kinds: Taxonomy) -> dict[str, list[int]]:
    """Return the codes of all the values under each kind."""
    found: dict[str, list[int]] = {}
    for code, above in enumerate(kinds):
        for kind in above:
            found.setdefault(kind, []).append(code)
    return found


def misplaced_kind(kind: str, of: str, members: Iterable[str], advice: str) -> InputError:
    """Return the error for a kind that stands where only one of its members can."""
    message = f"{kind} is a kind of {of}, which holds {listing(members)}. {advice}"
    return InputError(message, code="bad-statement")


def path_lengths(kinds: Taxonomy) -> Ints:
    """Return the number of edges between each two values in the tree, under one implied root."""
    names = {name: at for at, name in enumerate(dict.fromkeys(k for own in kinds for k in own))}
    above = np.zeros((len(kinds), len(names)), dtype=np.float32)
    for value, own in enumerate(kinds):
        above[value, [names[name] for name in own]] = 1
    depths = above.sum(axis=1) + 1
    lengths: Ints = (depths[:, np.newaxis] + depths - 2 * above @ above.T).astype(np.int64)
    np.fill_diagonal(lengths, 0)
    return lengths
