"""Exact decimal numbers, and the one way to read them: in a file, an option or a table's cell.

`readings` gives what a text means with a decimal point and with a decimal comma. Most texts have
one meaning. `1.299` and `1,299` have two, and `number_of` refuses those for which no convention
settles it. In a table, other cells can settle it too: see `tables/decimals.py`.

A number may have a unit, such as `kg` or `$`. `measure_of` returns it, and `Variable.number`
converts it. `number_of` is for numbers that have nothing to be converted to.
"""

import math
import re
import reprlib
from decimal import Context, Decimal
from functools import lru_cache
from numbers import Real
from unicodedata import normalize

from logicpref.base import limits
from logicpref.base.errors import InputError, LimitError
from logicpref.model.domain.units import is_money, is_money_or_percent, split_unit

Value = str | int | float
"""What an outcome gives a variable: the name of a listed value, or a number."""

EXACT = Context(prec=1_000)
"""Sums and differences of numbers within the limits are never rounded in this context."""

INFINITY = Decimal("Infinity")

_LONGEST = 500  # characters; no number within the limits needs as many
# Prices in these are usually written with a comma for thousands.
_POINT_CURRENCIES = {"$", "£", "¥", "₹", "USD", "GBP", "JPY", "INR"}
_PLAIN = re.compile(r"[+-]?[0-9]{1,20}(?:\.[0-9]{1,2}|\.[0-9]{4,20})?")
_NO_CENTS = re.compile(r"(?<=[0-9][.,])[-\u2013\u2014]{1,2}(?![0-9])")  # as in the price 999,-
_MARK_AND_THREE = re.compile(r"[.,]\d{3}(?!\d)")  # a quick test that rules out most texts


def _style(decimal: str, thousands: str) -> re.Pattern[str]:
    whole = rf"[1-9][0-9]{{0,2}}(?:[{thousands} '’][0-9]{{3}})+|[0-9]+"  # noqa: RUF001
    return re.compile(
        rf"[+-]?(?:(?:{whole})(?:[{decimal}][0-9]*)?|[{decimal}][0-9]+)(?:[eE][+-]?[0-9]{{1,3}})?"
    )


_STYLES = {".": _style(".", ","), ",": _style(",", ".")}
_NOT_OF_A_NUMBER = {mark: re.compile(rf"[^0-9eE+{mark}-]") for mark in _STYLES}


def readings(text: str) -> dict[str, Decimal]:
    """Return the text's number under each decimal mark, `.` and `,`, that makes it a number."""
    return readings_with_unit(text)[0]


def readings_with_unit(text: str) -> tuple[dict[str, Decimal], str | None]:
    """Return the `readings` of a text, and if it is a number, the unit that it has."""
    unit = None
    if not _PLAIN.fullmatch(text):
        text = normalize("NFKC", text[:_LONGEST]).replace("\u2212", "-").strip()
        if len(text) >= _LONGEST:
            return {}, None
        text, unit = split_unit(_NO_CENTS.sub("00", text))
        if not (unit and _PLAIN.fullmatch(text)):
            found = {
                mark: Decimal(_NOT_OF_A_NUMBER[mark].sub("", text).replace(",", "."))
                for mark, style in _STYLES.items()
                if style.fullmatch(text)
            }
            return found, unit if found else None
    return dict.fromkeys("." if "." in text else _STYLES, Decimal(text)), unit


def unit_of(text: str) -> str | None:
    """Return the unit of a number, or None if the text is a bare number or no number."""
    return readings_with_unit(text)[1]


def is_grouped_price(text: str) -> bool:
    """Whether a text with two readings is like `$1,299`, whose comma marks thousands by custom."""
    return "," in text and unit_of(text) in _POINT_CURRENCIES


def number_of(value: object, decimal_mark: str | None = None) -> Decimal:
    """Return the exact value of a Python number, or of text as people write numbers and prices.

    `1,299`, `$1.299` and `1.299 €` can each be read in two ways. They need the `decimal_mark`.
    A unit that has other scales, such as `kg`, is an error, as dropping it could change the amount.
    """
    number, unit = measure_of(value, decimal_mark)
    if unit and not is_money_or_percent(unit):
        message = f"{str(value)[:60]!r} has a unit, but only a bare number can stand here."
        raise InputError(message, code="bad-number")
    return number


def measure_of(value: object, decimal_mark: str | None = None) -> tuple[Decimal, str | None]:
    """Return a number as `number_of` does, together with any unit that it has."""
    if isinstance(value, str):
        return _measure_in(str(value), decimal_mark)
    if isinstance(value, (float, int, Decimal, Real)) and not isinstance(value, bool):
        return _measure_in(str(value), ".")
    raise InputError(f"{reprlib.repr(value)} is not a number.", code="bad-number")


@lru_cache(maxsize=2**15)  # a catalogue is gone through several times, and its columns repeat
def _measure_in(text: str, decimal_mark: str | None) -> tuple[Decimal, str | None]:
    found, unit = readings_with_unit(text)
    return within_limits(_one_reading(text, found, decimal_mark)), unit


def is_within_limits(number: Decimal) -> bool:
    size, places = number.adjusted(), decimals_in(number)
    return not number or (size < limits.NUMBER_DIGITS and places <= limits.NUMBER_DECIMALS)


def within_limits(number: Decimal) -> Decimal:
    """Return the same number, or raise `LimitError` if it has too many digits."""
    if not is_within_limits(number):
        raise LimitError(
            f"this number is past the limit of {limits.NUMBER_DIGITS} digits before the point and "
            f"{limits.NUMBER_DECIMALS} after it."
        )
    return number


def _one_reading(text: str, found: dict[str, Decimal], decimal_mark: str | None) -> Decimal:
    if not found:
        message = f"{str(text)[:60]!r} is not a number such as 1299 or 12.5."
        raise InputError(message, code="bad-number")
    if decimal_mark in found:
        return found[decimal_mark]
    if is_ambiguous(text):
        small, large = map(text_of, sorted(found.values(), key=abs))
        raise InputError(
            f"{str(text)!r} may be {large} or {small}: its {'comma' if ',' in text else 'point'} "
            f"may mark thousands or decimals. Write {large} or {clear_text(small)}.",
            code="bad-number",
        )
    return found["." if "." in found else ","]


def is_ambiguous(text: str) -> bool:
    """Return whether it cannot be read by itself. A plain `1.299` can, and so can `$1,299`."""
    if not has_two_readings(text) or is_grouped_price(text):
        return False
    return "," in text or is_money(unit_of(text))


def has_two_readings(text: str) -> bool:
    return _MARK_AND_THREE.search(text) is not None and len(set(readings(text).values())) > 1


def clear_text(text: str) -> str:
    """Return a plain number in a form with only one reading: `1.299` becomes `1.2990`."""
    return text + "0" if has_two_readings(text) else text


def decimals_in(number: Decimal) -> int:
    """Return how many digits it needs after the point."""
    return max(0, -int(number.normalize(EXACT).as_tuple().exponent))


def text_of(number: Decimal) -> str:
    if number.is_infinite():
        return "inf" if number > 0 else "-inf"
    return format(number.normalize(EXACT), "f") if number else "0"


def number_text(value: float) -> str:
    """Return a float as a `.cpn` file has it: the shortest text that reads back the same."""
    return repr(float(value)).removesuffix(".0")


def plain(number: Decimal) -> Value:
    """Return a number as an int or a float, or as text if a float would not be exact."""
    if number == int(number):
        return int(number)
    return float(number) if Decimal(repr(float(number))) == number else text_of(number)


def mirrored(number: Decimal, centre: Decimal) -> Decimal:
    """Return the number that is as far from the centre, on its other side."""
    return EXACT.subtract(EXACT.add(centre, centre), number)


def between(low: Decimal, high: Decimal, wanted: int = 1) -> list[Decimal]:
    """Return so many round numbers in order, strictly between two ends that may be infinite."""
    if low.is_infinite() and high > 0:
        low = Decimal(0)  # most numbers are prices and sizes, for which -1 would be an odd example
    if low.is_infinite():
        return [number.copy_negate() for number in between(high.copy_negate(), INFINITY, wanted)][
            ::-1
        ]
    if high.is_infinite():
        high = EXACT.add(low, max(low.copy_abs(), Decimal(wanted + 1)))
    power = EXACT.subtract(high, low).adjusted()
    while True:
        first = math.floor(low.scaleb(-power, EXACT)) + 1
        room = math.ceil(high.scaleb(-power, EXACT)) - first
        if room >= wanted:
            multiples = (first + (2 * at + 1) * room // (2 * wanted) for at in range(wanted))
            return [Decimal(multiple).scaleb(power, EXACT) for multiple in multiples]
        power -= 1
