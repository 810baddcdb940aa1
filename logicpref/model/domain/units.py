"""Units of measure: which there are, how they are written, and how a number converts between them.

Everywhere else, a unit is just its symbol, such as "kg". Two units convert if they measure the same
`quantity`. Every currency is a quantity of its own, since rates of exchange are not known here.
docs/units.md has the same table for users.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterator
from decimal import Context, Decimal
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from logicpref.base.errors import InputError

# Each line is a quantity. An entry has a unit's symbol, its other spellings, and after `=` its
# exact size in the unit of size 1. A `_` stands for a space.
_TABLE = """
data: B byte bytes = 1, kB = 1e3, MB = 1e6, GB = 1e9, TB = 1e12, PB = 1e15,
    KiB = 1024, MiB = 1048576, GiB = 1073741824, TiB = 1099511627776
data rate: bps bit/s = 1, kbps kbit/s = 1e3, Mbps Mbit/s Mb/s = 1e6, Gbps Gbit/s Gb/s = 1e9,
    MB/s MBps = 8e6, GB/s GBps = 8e9
mass: mg = 0.001, g gram grams = 1, kg kgs = 1e3, t tonne tonnes = 1e6, ct carat carats = 0.2,
    oz ounce ounces = 28.349523125, lb lbs = 453.59237
length: nm = 1e-9, μm = 1e-6, mm = 0.001, cm = 0.01, m metre metres meter meters = 1, km = 1e3,
    in inch inches " '' \u201d \u2032\u2032 = 0.0254, ft foot feet = 0.3048, yd = 0.9144,
    mi mile miles = 1609.344
area: cm² cm2 = 1e-4, m² m2 sqm sq_m = 1, ha = 1e4, km² km2 = 1e6, ft² ft2 sqft sq_ft = 0.09290304,
    acre acres = 4046.8564224
volume: ml = 0.001, cc cm3 = 0.001, cl = 0.01, dl = 0.1, L l litre litres liter liters = 1,
    m³ m3 = 1e3, ft³ ft3 cu_ft = 28.316846592, fl_oz = 0.0295735295625,
    gal gallon gallons = 3.785411784
time: ms = 0.001, s sec secs second seconds = 1, min mins minute minutes = 60,
    h hr hrs hour hours = 3600, days day = 86400, weeks week = 604800,
    months month = 2629800, years year yr yrs = 31557600
speed: km/h kph = 1, m/s = 3.6, mph = 1.609344, knots = 1.852
frequency: Hz = 1, kHz = 1e3, MHz = 1e6, GHz = 1e9
power: mW = 0.001, W watt watts = 1, kW = 1e3, MW = 1e6, hp bhp = 745.69987158227022
energy: J = 1, kJ = 1e3, kcal = 4184, mWh = 3.6, Wh = 3600, kWh = 3.6e6, MWh = 3.6e9
charge: mAh = 1, Ah = 1e3
voltage: mV = 0.001, V volt volts = 1, kV = 1e3
current: mA = 0.001, A amp amps = 1
pressure: Pa = 1, kPa = 1e3, bar = 1e5
percent: % percent = 1
dollars: $ = 1, USD US$ = 1
euros: € = 1, EUR euro euros = 1
pounds: £ = 1, GBP = 1
yen: ¥ = 1, JPY = 1
rupees: ₹ = 1, INR = 1
"""
# These convert to nothing else. Temperatures would need an offset as well as a factor.
_LONE_UNITS = ("°C", "°F", "dB", "MP", "ppi", "dpi", "nits", "lm", "rpm", "fps", "Nm", "psi", "mpg")
_LONE_CURRENCIES = (
    *("AED", "ARS", "AUD", "BRL", "CAD", "CHF", "CLP", "CNY", "CZK", "DKK", "EGP", "HKD", "HUF"),
    *("IDR", "ILS", "KES", "KRW", "MXN", "MYR", "NGN", "NOK", "NZD", "PHP", "PKR", "PLN", "RON"),
    *("RUB", "SAR", "SEK", "SGD", "THB", "TRY", "TWD", "UAH", "VND", "ZAR", "kr", "zł", "Rs"),
    *("A$", "C$", "R$", "₩", "₺", "₽", "₪"),
)
_CURRENCIES = {"dollars", "euros", "pounds", "yen", "rupees", *_LONE_CURRENCIES}
_ONLY_AFTER_A_SPACE = {"s", "t", "A", "B", "J"}  # 1990s, 2.0t and 12B are names
_DIGITS = Context(prec=9)  # of a converted number whose decimals would never end
_WIDE = Context(prec=1_000)  # holds any product of a number within the limits and a unit's size

_UNIT_LAST = re.compile(
    r"([+-]?[0-9.,][0-9.,'\u2019 ]*(?<=[0-9.,])(?:[eE][+-]?[0-9]{1,3})?)( ?)(\D.{0,9}?)\.?"
)
_UNIT_FIRST = re.compile(r"([+-]?) ?([^\d\s.,+-]{1,3})( ?)([0-9.,+-].*)")
_UNIT_IN_NAME = re.compile(r"[(\[]\s*(?:in )?([^()\[\]]{1,10}?)\s*[)\]]$")


class Unit(NamedTuple):
    """The `quantity` that a unit measures, its exact `size`, and all the ways to write it."""

    quantity: str
    size: Fraction
    spellings: tuple[str, ...]


def _units() -> Iterator[Unit]:
    for line in _TABLE.replace(",\n", ",").strip().splitlines():
        quantity, entries = line.split(":")
        for entry in entries.split(","):
            *words, _, size = entry.split()
            yield Unit(quantity, Fraction(size), tuple(word.replace("_", " ") for word in words))
    yield from (Unit(symbol, Fraction(1), (symbol,)) for symbol in _LONE_UNITS + _LONE_CURRENCIES)


UNITS = {unit.spellings[0]: unit for unit in _units()}
_SYMBOLS = {word: symbol for symbol, unit in UNITS.items() for word in unit.spellings}
_FOLDED = Counter(word.lower() for word in _SYMBOLS)
# Letter case matters only in a single letter (5G is not 5 g), and where it tells two units apart.
_SYMBOLS_IN_ANY_CASE = {
    word.lower(): symbol
    for word, symbol in _SYMBOLS.items()
    if len(word) > 1 and _FOLDED[word.lower()] == 1
}


def symbol_of(word: str) -> str | None:
    """Return the symbol of the unit that is spelled so, or None if there is no such unit."""
    return _SYMBOLS.get(word) or _SYMBOLS_IN_ANY_CASE.get(word.lower())


def split_unit(text: str) -> tuple[str, str | None]:
    """Return a text without its unit, and that unit. The rest may still be no number."""
    if found := _UNIT_LAST.fullmatch(text):
        number, space, word = found.groups()
        if (unit := symbol_of(word)) and (space or word not in _ONLY_AFTER_A_SPACE):
            return number, unit
    elif found := _UNIT_FIRST.fullmatch(text):
        sign, word, space, number = found.groups()
        unit = _SYMBOLS.get(word)
        # Without the space, letters before digits are likelier to be a product's code.
        if unit and is_money_or_percent(unit) and (space or not word.isalpha()):
            return sign + number, unit
    return text, None


def unit_in_name(name: str) -> str | None:
    """Return the unit in brackets at the end of a column's name, as in `Weight (g)`, or None."""
    found = _UNIT_IN_NAME.search(name)
    is_unit = found and found[1] not in _ONLY_AFTER_A_SPACE  # price (A) may be that of option A
    return symbol_of(found[1]) if found and is_unit else None


def is_money(unit: str | None) -> bool:
    return unit is not None and UNITS[unit].quantity in _CURRENCIES


def is_money_or_percent(unit: str) -> bool:
    """Return whether a unit is one of those that people leave out, as they have only one scale."""
    return unit == "%" or is_money(unit)


def converts(one: str, other: str) -> bool:
    return UNITS[one].quantity == UNITS[other].quantity


def are_alike(units: Collection[str]) -> bool:
    """Return whether these units differ at most in name, as `$` and `USD` do."""
    return len({(UNITS[unit].quantity, UNITS[unit].size) for unit in units}) <= 1


def converted(number: Decimal, unit: str, target: str) -> Decimal:
    """Return a number in another unit: exact if its decimals end, and else to nine digits.

    The result is rounded and not the factor, so that 120 minutes are exactly 2 hours.
    """
    if unit == target or number.is_infinite():
        return number
    times, over = _ratio(unit, target)
    product = _WIDE.multiply(number, times)
    if over == 1:
        return product
    top, bottom = product.as_integer_ratio()
    is_exact = _has_an_end(Fraction(top, bottom * over))
    return (_WIDE if is_exact else _DIGITS).divide(product, over)


@cache
def _ratio(unit: str, target: str) -> tuple[Decimal, int]:
    """Return what to multiply by and what to divide by, which is 1 if the factor is exact."""
    if not converts(unit, target):
        raise InputError(f"{unit} cannot be converted to {target}.", code="bad-number")
    ratio = UNITS[unit].size / UNITS[target].size
    if _has_an_end(ratio):
        return _WIDE.divide(ratio.numerator, ratio.denominator), 1
    return Decimal(ratio.numerator), ratio.denominator


def _has_an_end(number: Fraction) -> bool:
    """Return whether a fraction has finitely many decimals."""
    return pow(10, number.denominator.bit_length(), number.denominator) == 0


def common_unit(units: Collection[str]) -> str:
    """Return a unit to which all of these convert exactly: the smallest of them, if one will do."""
    ordered = sorted(units, key=lambda unit: (UNITS[unit].size, unit))
    base = (symbol for symbol in UNITS if converts(symbol, ordered[0]) and UNITS[symbol].size == 1)
    return next(to for to in (*ordered, *base) if all(_ratio(unit, to)[1] == 1 for unit in units))


def with_unit(number: str, unit: str | None) -> str:
    """Return the text of a number with its unit, as in `1.5 kg`, `20%` and `$24.90`."""
    if unit is None:
        return number
    if is_money(unit) and number[-2:-1] == ".":
        number += "0"
    if is_money(unit) and not unit.isalpha():
        return f"-{unit}{number[1:]}" if number.startswith("-") else unit + number
    return number + unit if unit == "%" else f"{number} {unit}"
