"""The values of a `numbers` variable: the number line, cut at the numbers that are in use.

With the breakpoints 10 and 20, the codes 0 to 4 stand for: below 10, exactly 10, between 10 and 20,
exactly 20, and above 20. A condition such as `x < 20` is then a set of codes, like a condition on
listed values, so the rest of the package needs no special case for it.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import Any

from logicpref.base import limits
from logicpref.base.errors import InputError
from logicpref.base.masks import full, mask_of, members
from logicpref.model.domain.intervals import Interval, Intervals
from logicpref.model.domain.numbers import INFINITY, between, mirrored, text_of


@dataclass(frozen=True)
class NumericDomain(Sequence[str]):
    """Codes for the `breakpoints`, and for the open intervals between and beyond them.

    Codes run from low to high. An open interval has one code, which stands for all its numbers.
    With `samples`, it has so many numbers of its own instead, and the domain is an ordinary finite
    one. With a `centre`, breakpoints and samples lie symmetrically on both sides of it, as `near`
    needs.
    """

    breakpoints: tuple[Decimal, ...] = ()
    samples: int = 0
    centre: Decimal | None = None

    @classmethod
    def through(
        cls, numbers: Iterable[Decimal], samples: int = 0, centre: Decimal | None = None
    ) -> "NumericDomain":
        """Return the domain with a breakpoint at each number, and at its mirror image."""
        breakpoints = set(numbers)
        if centre is not None:
            breakpoints |= {centre, *(mirrored(number, centre) for number in breakpoints)}
        return cls(tuple(sorted(breakpoints)), samples, centre)

    @cached_property
    def _stride(self) -> int:
        """The number of codes of one open interval and the breakpoint after it."""
        return max(1, self.samples) + 1

    def __len__(self) -> int:
        return (len(self.breakpoints) + 1) * self._stride - 1

    def __getitem__(self, code: Any) -> Any:
        if not 0 <= code < len(self):
            raise IndexError(code)
        return text_of(self.number(code))

    def is_breakpoint(self, code: int) -> bool:
        return (code + 1) % self._stride == 0

    def open_interval(self, code: int) -> Interval:
        """Return the open interval that a code lies in, or that ends at it."""
        at = code // self._stride
        low = self.breakpoints[at - 1] if at else -INFINITY
        return Interval(low, self.breakpoints[at] if at < len(self.breakpoints) else INFINITY)

    def codes_in_intervals(self) -> Iterator[range]:
        return (range(at, at + self._stride - 1) for at in range(0, len(self), self._stride))

    def mirror(self, code: int) -> int:
        return len(self) - 1 - code

    def number(self, code: int) -> Decimal:
        """Return the number of a code. For an open interval, that is a round sample."""
        if self.is_breakpoint(code):
            return self.breakpoints[code // self._stride]
        if self.centre is not None and code < self.mirror(code):
            return mirrored(self.number(self.mirror(code)), self.centre)
        low, high, *_ = self.open_interval(code)
        return between(low, high, self._stride - 1)[code % self._stride]

    @cached_property
    def _codes(self) -> dict[Decimal, int]:
        return {number: (at + 1) * self._stride - 1 for at, number in enumerate(self.breakpoints)}

    def code(self, number: Decimal) -> int:
        if number not in self._codes:
            message = f"{text_of(number)} has no code, as the model does not name this number."
            raise InputError(message, code="bad-outcome")
        return self._codes[number]

    def mask(self, intervals: Iterable[Interval]) -> int:
        """Return the set of the codes of some intervals, whose ends must be breakpoints."""
        mask = 0
        for low, high, has_low, has_high in intervals:
            start = self.code(low) + (not has_low) if low.is_finite() else 0
            stop = self.code(high) + has_high if high.is_finite() else len(self)
            mask |= full(stop) & ~full(start)
        return mask

    def intervals(self, mask: int) -> Intervals:
        """The inverse of `mask`. The set must have all of an open interval, or none of it."""
        edges = members(mask ^ mask << 1)
        runs = zip(edges[::2], edges[1::2])
        return tuple(self._interval(start, stop - 1) for start, stop in runs)

    def _interval(self, first: int, last: int) -> Interval:
        low = (
            self.open_interval(first).high
            if self.is_breakpoint(first)
            else self.open_interval(first).low
        )
        return Interval(
            low, self.open_interval(last).high, self.is_breakpoint(first), self.is_breakpoint(last)
        )


@dataclass(frozen=True)
class GrowingNumericDomain(NumericDomain):
    """A domain that takes any number and records it. Codes follow the order of arrival."""

    name: str = field(default="", compare=False)
    """That of its variable, for the error when there are too many numbers."""
    seen: dict[Decimal, int] = field(default_factory=dict, compare=False)

    def __len__(self) -> int:
        return 2 * limits.NUMBERS.most

    def code(self, number: Decimal) -> int:
        if number not in self.seen:
            limits.NUMBERS.check(len(self.seen) + 1, f"up to here, {self.name}")
        return self.seen.setdefault(number, len(self.seen))

    def number(self, code: int) -> Decimal:
        return next(islice(self.seen, code, None))

    def mask(self, intervals: Iterable[Interval]) -> int:
        return mask_of(self.code(end) for interval in intervals for end in interval.ends())
