"""What `ask` shows: a question, the pick so far, and the short list with its reasons."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.cells import cell_len

from logicpref.base.phrases import count, listing
from logicpref.elicitation.belief_state import MOST_QUESTIONS
from logicpref.elicitation.interview import Interview
from logicpref.elicitation.results import Finalist, Name, Question, ShortList
from logicpref.model.domain.space import Outcome
from logicpref.model.domain.variable import LABEL_VALUES
from logicpref.model.model import Model
from logicpref.views.text import (
    Cell,
    Line,
    TextTable,
    Toned,
    escape_controls,
    named_value_text,
)

_TABLE_PADDING = 10  # columns that a question's table takes beside its cells
_REASONS = 3
_WHY_THIS_ORDER = (
    "They stand in the order of how well they are expected to suit you. A gamble can be likelier "
    "to be the very best."
)
_WORDY_KEYS = "a or b: the better   =: equal   s: skip   u: undo   q: quit"
_TERSE_KEYS = "a, b, =, (s)kip, (u)ndo, (q)uit"


class InterviewView:
    """Words an interview for a terminal that is `width` columns wide."""

    def __init__(self, model: Model, width: int) -> None:
        self._space, self._width = model.space, width
        self._labels = {variable.name for variable in model.space.variables if variable.label}

    def _text(self, values: Outcome, name: str) -> str:
        return named_value_text(name, values[name], self._space.units)

    def _wrapped(self, text: str, indent: str = "") -> list[str]:
        """Wrap a text between words, since a terminal would break it in the middle of one."""
        return textwrap.wrap(
            escape_controls(text),
            max(20, self._width - 1),
            initial_indent=indent,
            subsequent_indent=indent + "  ",
        )

    def keys(self) -> list[Line]:
        keys = _WORDY_KEYS if self._width > len(_WORDY_KEYS) else _TERSE_KEYS
        return [Toned(line, "faint") for line in self._wrapped(keys)]

    def question(self, question: Question, number: int) -> Iterator[Line]:
        """Yield the two options as a table, or one below the other if a table would not fit."""
        yield ""
        for line in self._wrapped(f"Question {number}: which is better?"):
            yield Toned(line, "strong")
        first, second, differing = sides_of(question)
        titles = [
            f"{side}: {name}" if isinstance(name, str) else side
            for side, name in (("a", question.a), ("b", question.b))
        ]
        columns = [differing]
        for title, values in zip(titles, (first, second)):
            columns.append([title, *(self._text(values, name) for name in differing)])
        if (
            sum(max(map(cell_len, texts), default=0) for texts in columns) + _TABLE_PADDING
            > self._width
        ):
            for title, values in zip(titles, (first, second)):
                yield from (Toned(line, "strong") for line in self._wrapped(title))
                for name in differing:
                    yield from self._wrapped(f"{name}: {self._text(values, name)}", "  ")
        else:
            rows: list[list[Cell]] = [
                [
                    "\u2260",
                    name,
                    *(Toned(self._text(side, name), "strong") for side in (first, second)),
                ]
                for name in differing
            ]
            yield TextTable(["", "", *titles], rows)
        if same := self._described({n: v for n, v in first.items() if n not in differing}, most=8):
            yield from (Toned(line, "faint") for line in self._wrapped(f"Both: {same}."))

    def _described(self, values: Outcome, most: int) -> str:
        """List at most `most` values of an outcome. A label that is off is omitted."""
        parts = (
            name if name in self._labels else f"{name} = {self._text(values, name)}"
            for name, value in values.items()
            if name not in self._labels or value != LABEL_VALUES[0]
        )
        return listing(parts, most)

    def named(self, name: Name, most: int) -> str:
        """Return an item's name, or for an outcome without one, at most `most` of its values."""
        return name if isinstance(name, str) else self._described(name, most) or "no label"

    def progress(self, interview: Interview) -> list[str]:
        pick, chance = self.named(interview.pick, 12), percent(interview.confidence)
        return self._wrapped(f"Pick so far: {pick} ({chance} sure).")

    def ending(self, interview: Interview, short_list: ShortList) -> Iterator[Line]:
        """Yield a blank line, why the interview ends, and the short list with pros and cons."""
        yield ""
        yield from self._wrapped(self._why_it_ends(interview))
        pick = short_list[0]
        for place, each in enumerate(short_list, 1):
            compared_with = short_list[:2][-1] if each is pick else pick
            title = f"{place}. {self._title(each, pick)}"
            yield from (
                Toned(line, "good" if each is pick else "strong") for line in self._wrapped(title)
            )
            totals = "".join(
                f", {name} {named_value_text(name, amount, {})}"
                for name, amount in each.totals.items()
            )
            yield from self._wrapped(
                f"{percent(each.chance)} likely to be your best{totals}.", "   "
            )
            for word, names in (("For it", each.pros), ("Against it", each.cons)):
                if names:
                    beside = f"{word}, beside no. {2 if each is pick else 1}"
                    yield from self._wrapped(
                        f"{beside}: {self._reasons(names, each, compared_with)}.", "   "
                    )
        if interview.question is None and not interview.asked:
            yield from self._wrapped(_why_nothing_is_asked(interview.model))
        chances = [round(each.chance, 2) for each in short_list]
        if chances != sorted(chances, reverse=True):
            yield from self._wrapped(_WHY_THIS_ORDER)

    def reasons_for_pick(self, short_list: ShortList) -> Iterator[str]:
        """Yield what speaks for the pick and against it, beside the next best."""
        pick, rival = short_list[0], short_list[:2][-1]
        called = rival.name if isinstance(rival.name, str) else "the next best"
        for word, names in (("For it", pick.pros), ("Against it", pick.cons)):
            if names:
                yield f"{word}, beside {called}: {self._reasons(names, pick, rival)}."

    def _title(self, each: Finalist, pick: Finalist) -> str:
        if isinstance(each.name, str) or each is pick:
            return self.named(each.name, len(self._space))
        changes = (
            f"{n} = {self._text(each.outcome, n)}"
            for n, v in each.outcome.items()
            if v != pick.outcome[n]
        )
        return f"The same, but {listing(changes, 20)}"

    def _reasons(self, names: Sequence[str], own: Finalist, compared_with: Finalist) -> str:
        parts = (
            f"{n} {self._text(own.outcome, n)}, not {self._text(compared_with.outcome, n)}"
            for n in names[:_REASONS]
        )
        return "; ".join(parts)

    def _why_it_ends(self, interview: Interview) -> str:
        asked = count(interview.asked, "question")
        if interview.question is None:
            return f"After {asked}, there is no pair left that could change the pick:"
        if not interview.answered:
            return "With no answer to go by, this is only a guess:"
        if not interview.asked:
            return "By the comparisons in the model:"
        if interview.settled and interview.asked < MOST_QUESTIONS:
            return f"After {asked}, more would hardly help:"
        return f"After {asked}:"


def _why_nothing_is_asked(model: Model) -> str:
    text = "Nothing was asked, since by the model any other choice is worse, or just as good."
    variables = sorted({each.variable for each in model.net.indifferences})
    if names := listing(model.space.names[x] for x in variables):
        text += f" To be asked about {names}, remove what says 'indifferent' there."
    return text


def sides_of(question: Question) -> tuple[Outcome, Outcome, list[str]]:
    """Return a question's two outcomes, with their totals, and the names in which they differ."""
    outcomes = question.first, question.second
    first, second = ({**outcome, **totals} for outcome, totals in zip(outcomes, question.totals))
    return first, second, [name for name in first if first[name] != second[name]]


def percent(chance: float) -> str:
    return "under 1%" if chance < 0.005 else f"{chance:.0%}"
