"""Words the result of `best`: each undominated outcome, and whether the list is complete."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from textwrap import wrap

from logicpref.base.phrases import Advice, Option, count, listing
from logicpref.feasibility.feasibility import quoted
from logicpref.model.domain.quoting import quote, spelled_value
from logicpref.model.domain.space import Outcome, Space
from logicpref.optimize.best import Front, Optimum
from logicpref.views.text import NO_BREAK_SPACE, Line, Toned, value_text, value_texts

_WIDTH = 96
_MOST_VARIABLES_IN_FULL = 8
_BETTER_VALUES_SHOWN = 4  # for one reason; a budget stands in the way of nearly everything


def optimum_lines(number: int, optimum: Optimum, first: Optimum, space: Space) -> Iterator[Line]:
    """Yield the lines for one optimum.

    With many variables, list only where it differs from `first`. Of many labels, list only those
    that are on.
    """
    brief = number > 1 and len(optimum.outcome) > _MOST_VARIABLES_IN_FULL
    listed = {n: v for n, v in optimum.outcome.items() if not brief or v != first.outcome[n]}
    off = {n for n, value in listed.items() if value == "no" and space[space.index[n]].label}
    rest = ""
    if not brief and len(off) > _MOST_VARIABLES_IN_FULL:
        listed = {name: value for name, value in listed.items() if name not in off}
        rest = f"{', and ' * bool(listed)}no for the {'other ' * bool(listed)}{len(off):,} labels"
    figures = [f"{quote(name)} {text}" for name, text in value_texts(optimum.totals, {}).items()]
    figures += [] if optimum.utility is None else [f"utility {optimum.utility:.2f}"]
    besides = (
        f"  ({', '.join(each.replace(' ', NO_BREAK_SPACE) for each in figures)})" if figures else ""
    )
    text = ("as 1, but " if brief else "") + _settings(listed, space.units) + rest + besides
    label = f"{number}. "
    for line in wrap(
        text,
        _WIDTH,
        initial_indent=label,
        subsequent_indent=" " * len(label),
        break_on_hyphens=False,
    ):
        yield line.replace(NO_BREAK_SPACE, " ")
    for remark in remarks_on(optimum, first if brief else None):
        yield Toned(" " * len(label) + remark.text, remark.tone)


def remarks_on(optimum: Optimum, known: Optimum | None = None) -> Iterator[Toned]:
    """Yield remarks on open bounds, equally good values, and better values that are ruled out.

    A remark that also holds for the `known` optimum is left out, since the reader has seen it.
    """
    for name, bound in optimum.open_bounds.items():
        if not (known and known.open_bounds.get(name) == bound):
            nearest = spelled_value(optimum.outcome[name])
            remark = f"the bound {quote(name)} {bound} is open, so numbers nearer to it than"
            yield Toned(f"{remark} {nearest} would be better still", "faint")
    for name, values in optimum.as_good.items():
        is_same = known and optimum.outcome[name] == known.outcome[name]
        if not (known and is_same and values == known.as_good.get(name)):
            others = " or ".join(map(quote, values))
            yield Toned(f"{quote(name)} = {others} would do as well", "faint")
    blocked: dict[tuple[str, ...], list[str]] = defaultdict(list)
    for each in optimum.concessions:
        if not (known and each in known.concessions):
            blocked[each.blocked_by].append(f"{quote(each.variable)} = {quote(each.preferred)}")
    for constraints, better_values in blocked.items():
        why = (
            f"is ruled out by {listing(quoted(constraints))}" if constraints else "leads back here"
        )
        if len(better_values) > _BETTER_VALUES_SHOWN:
            better_values = [f"each of {listing(better_values, _BETTER_VALUES_SHOWN)}"]
        yield from (
            Toned(f"{value} would be better, but {why}", "faint") for value in better_values
        )


def _settings(values: Outcome, units: Mapping[str, str]) -> str:
    settings = (
        f"{quote(name)} = {value_text(spelled_value(value), units.get(name))}"
        for name, value in values.items()
    )
    return ", ".join(setting.replace(" ", NO_BREAK_SPACE) for setting in settings)


def front_line(front: Front) -> Line:
    """Return the closing line, which says whether there may be more undominated outcomes."""
    found = count(len(front.optima), "undominated outcome")
    if front.complete:
        return Toned(f"{found}; the list is complete.", "good")
    if front.between:
        names = listing(front.between)
        return f"{found}; numbers of {names} between the listed ones are undominated too."
    if front.too_large:
        return Toned(f"{found}; the rest is too large to search, so there may be more.", "unsure")
    if front.timed_out:
        remark = f"{found}; time ran out, so there may be more. See "
        return Toned(Advice(remark, Option("timeout"), "."), "unsure")
    return Advice(f"{found}; there may be more. See ", Option("top"), ".")
