"""Words what is still open in a product, so that hundreds of variables fit on a screen or two.

Open variables with named values get a row each. Labels, and what the choices have settled, are
listed in paragraphs. What no choice could change is only counted.
"""

from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from textwrap import wrap

from logicpref.base.limits import LARGEST_SPELLED_OUT
from logicpref.base.phrases import count, listing
from logicpref.configuring.options import Options
from logicpref.model.domain.numbers import Value
from logicpref.model.domain.quoting import quote
from logicpref.model.model import Model
from logicpref.model.transform.given import Given, fixed_by
from logicpref.views.text import NO_BREAK_SPACE, Line, TextTable, Toned, named_value_text

_WIDTH = 96
_MOST_LISTED = 25  # rows of the table, or items of a paragraph; either is then under a screenful
_MOST_IN_A_CELL = 8


def options_lines(
    model: Model, given: Given, now: Options, at_first: Options, in_full: bool
) -> Iterator[Line]:
    """Yield what is open, forced and closed. `at_first` has the options before any choice."""
    labels = {each.name for each in model.space.variables if each.label}
    chosen = fixed_by(model, given)
    still_open = [name for name, values in now.possible.items() if len(values) > 1]
    fixed = [name for name, values in at_first.possible.items() if len(values) == 1]
    not_settled = {*still_open, *fixed, *chosen}
    settled = {name: own[0] for name, own in now.possible.items() if name not in not_settled}
    closed = [name for name, value in settled.items() if name in labels and value == "no"]
    forced = [name for name, value in settled.items() if name not in labels or value != "no"]
    named = [name for name in still_open if name not in labels]
    wanted = [name for name in still_open if name in labels and now.suggested[name] == "yes"]
    others = [name for name in still_open if name in labels and now.suggested[name] != "yes"]

    def setting(name: str) -> str:
        (value,) = now.possible[name]
        return (
            quote(name) if name in labels and value == "yes" else f"{quote(name)} = {quote(value)}"
        )

    paragraphs = {
        "Open labels that are suggested": [_with_chance(now, n, "yes", n) for n in wanted],
        "Other open labels" if wanted else "Open labels": list(map(quote, others)),
        "Forced by the choices": list(map(setting, forced)),
        "Labels that the choices have closed": list(map(quote, closed)),
        "The same in every outcome": list(map(setting, fixed)),
    }
    most = len(model.space) if in_full else _MOST_LISTED
    rows = [_row(name, now, at_first, in_full) for name in named[:most]]
    if rows:
        header = ["variable", "possible", "suggested", "closed"]
        kept = [at for at in range(len(header)) if any(row[at] for row in rows)]
        yield TextTable([header[at] for at in kept], [[row[at] for at in kept] for row in rows])
    if len(named) > most:
        yield f"... and {count(len(named) - most, 'more open variable')}."
    for heading, items in paragraphs.items():
        yield from _paragraph(heading, items, most)
    if max(map(len, [named, *paragraphs.values()])) > most:
        yield Toned("--all lists everything, and --why-not tells why a value is closed.", "faint")


def _row(name: str, now: Options, at_first: Options, in_full: bool) -> list[str]:
    possible, suggested = now.possible[name], now.suggested[name]
    closed = [value for value in at_first.possible[name] if value not in possible]
    most = len(at_first.possible[name]) if in_full else _MOST_IN_A_CELL
    advice = "" if suggested is None else _with_chance(now, name, suggested, suggested)
    return [name, _set_text(possible, most), advice, _set_text(closed, most)]


def _set_text(values: Sequence[str], most: int) -> str:
    return f"{{{listing(map(quote, values), most)}}}" if values else ""


def _with_chance(now: Options, name: str, value: str, word: str) -> str:
    chances = now.chances[name]
    return f"{quote(word)} ({chances[value]:.0%})" if chances else quote(word)


def _paragraph(heading: str, items: Sequence[str], most: int) -> list[str]:
    if not items:
        return []
    text = listing((item.replace(" ", NO_BREAK_SPACE) for item in items), most)
    lines = wrap(
        f"{heading} ({len(items):,}): {text}",
        _WIDTH,
        subsequent_indent="  ",
        break_long_words=False,
        break_on_hyphens=False,
    )
    return [line.replace(NO_BREAK_SPACE, " ") for line in lines]


def count_line(outcomes: int | None, totals: Mapping[str, tuple[Value, Value]]) -> Toned:
    """Return the closing line, with the number of feasible outcomes and the range of each total."""
    if outcomes is None:
        parts = ["The feasible outcomes are too many to count"]
    elif outcomes < LARGEST_SPELLED_OUT:
        parts = [count(outcomes, "feasible outcome")]
    else:
        parts = [f"About {Decimal(outcomes):.2e} feasible outcomes"]
    for name, ends in totals.items():
        least, most = (named_value_text(name, end, {}) for end in ends)
        parts.append(f"{quote(name)} {least if least == most else f'from {least} to {most}'}")
    return Toned("; ".join(parts) + ".", "strong")
