"""Says what a model and the given conditions ask for, with a sentence for each statement.

A learned model has hundreds of statements. So each kind is cut off at a length that a person would
still read, and what is not shown is counted.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from decimal import Decimal
from itertools import islice, pairwise

from logicpref.base.masks import members
from logicpref.base.phrases import count
from logicpref.feasibility.screening import Screening
from logicpref.model.cpnet.net import Net
from logicpref.model.cpnet.rules import Rule, ordinary
from logicpref.model.cpnet.statements import PriorityRule, TradeOffRule
from logicpref.model.domain.variable import Variable
from logicpref.model.model import Model
from logicpref.model.parts.totals import Total
from logicpref.model.parts.utility import Slope
from logicpref.model.transform.given import declared_in, features_in
from logicpref.views.report.content import Point, Section
from logicpref.views.report.plain_words import MOST_NAMED, PlainWords, agreeing, series

_MOST_RULES = 36  # and as many requirements; so many fill a printed page
_MOST_OTHERS = 12  # of each other kind of statement


def wish_sections(screening: Screening) -> list[Section]:
    """Return what was asked for, by kind."""
    model, feasibility = screening.catalogue.model, screening.feasibility
    net, words, filters = model.net, PlainWords(model.space), PlainWords(feasibility.space)
    features = features_in(model, declared_in(model, screening.given))
    situation = (Point(name, f" is {words.value(name, v)}") for name, v in features.items())
    requirements = (filters.requirement(each, feasibility) for each in feasibility.constraints)
    binned = [each for each in model.space.variables if each.bins]
    sections = [
        Section("The situation", "", _first(situation, len(features))),
        Section(
            "Requirements", "", _first(requirements, len(feasibility.constraints), _MOST_RULES)
        ),
        Section(
            "Preferences",
            "Each holds when all else is equal, unless it says more.",
            _rules(net, words) + _without_order(screening, words),
        ),
        Section(
            "What matters more",
            "Being better in something that matters more outweighs any loss in what matters less.",
            _first((_priority(each, words) for each in net.priorities), len(net.priorities)),
        ),
        Section(
            "Trade-offs",
            "",
            _first((_trade_off(each, words) for each in net.trade_offs), len(net.trade_offs)),
        ),
        Section("Bands", "", _first((_bins(each, words) for each in binned), len(binned))),
        Section(
            "Sums", "", _first((_total(each, words) for each in model.totals), len(model.totals))
        ),
        Section(
            "The score",
            "An item's score is the sum of these points. It orders the items that the wishes above "
            "leave level, and more is better.",
            _first(score := _score(model, words), len(score)),
        ),
    ]
    return [section for section in sections if section.points]


def _first(points: Iterable[Point], number: int, most: int = _MOST_OTHERS) -> list[Point]:
    """Return the first of a `number` of points as full sentences, and count the rest."""
    shown = number if number <= most + 1 else most
    more = [Point("", f"{number - shown:,} more are not shown")] if number > shown else []
    return [each._replace(rest=each.rest + ".") for each in (*islice(points, shown), *more)]


def _rules(net: Net, words: PlainWords) -> list[Point]:
    """Word each rule. If there are too many, the variables that have the most are summed up."""
    by_variable = {
        x: _not_implied(rules, size)
        for x, size in enumerate(net.space.sizes)
        if (rules := net.rules_of[x])
    }
    summed_up, lines = set(), sum(map(len, by_variable.values()))
    for x in sorted(by_variable, key=lambda x: -len(by_variable[x])):
        if len(by_variable[x]) > (1 if lines > _MOST_RULES else _MOST_OTHERS):
            summed_up.add(x)
            lines -= len(by_variable[x]) - 1

    def points() -> Iterator[Point]:
        for x, rules in by_variable.items():
            name = net.space.names[x]
            if x not in summed_up:
                last = sorted(rules, key=lambda rule: rule.otherwise)
                yield from (Point(name, f": {_rule(rule, rules, words)}") for rule in last)
            elif parents := net.parents[x]:
                depends = f"what is better depends on {words.names(parents)}"
                yield Point(name, f": {depends}, by {count(len(rules), 'rule')}")
            else:
                yield Point(name, f": {count(len(rules), 'rule')} say what is better")

    return _first(points(), lines, _MOST_RULES)


def _not_implied(rules: Sequence[Rule], size: int) -> list[Rule]:
    """Drop each rule that the last one for the same case extends, as in a learned model."""

    def case(rule: Rule) -> tuple[object, ...]:
        return rule.conditions, rule.otherwise, rule.frees, rule.direction

    def is_implied(rule: Rule, by: Rule) -> bool:
        orders = zip(rule.order(size), by.order(size))
        return not any(below & ~wider for below, wider in orders)

    last = {case(rule): rule for rule in rules}
    return [r for r in rules if r is last[case(r)] or not is_implied(r, last[case(r)])]


def _rule(rule: Rule, siblings: Sequence[Rule], words: PlainWords) -> str:
    x, direction = rule.variable, rule.direction
    if direction and direction.centre is not None:
        order = f"nearer to {words.value(words.space.names[x], direction.centre)} is better"
    elif direction:
        order = f"{direction.word} is better"
    else:
        tiers = [series(words.values(x, tier), "or") for tier in rule.tiers]
        if len(tiers) == 2:
            order = f"{tiers[0]} is better than {tiers[1]}"
        else:
            if len(tiers) > MOST_NAMED + 1:
                skipped = sum(map(len, rule.tiers[MOST_NAMED - 1 : -1]))
                tiers[MOST_NAMED - 1 : -1] = [f"{skipped:,} others"]
            order = f"{tiers[0]} comes first, then {', then '.join(tiers[1:])}"
    if rule.otherwise and ordinary(siblings):
        order = f"in all other cases, {order}"
    elif rule.conditions:
        order = f"{words.scope(rule.conditions).lstrip()}, {order}"
    return order + _whatever(rule.frees, words)


def _whatever(freed: Sequence[int], words: PlainWords) -> str:
    return f", regardless of {words.names(freed)}" if freed else ""


def _without_order(screening: Screening, words: PlainWords) -> list[Point]:
    """Word what does not matter, and name the variables that are neither ordered nor fixed."""
    model, whole = screening.catalogue.model, set(screening.catalogue.indifferent)
    net, space = model.net, model.space
    stated = {each.variable for each in net.indifferences}
    domains = enumerate(screening.feasibility.domains)
    fixed = {x for x, allowed in domains if allowed.bit_count() == 1} - set(space.numeric_domains)
    scored = {x for term in model.utility for x, _ in term.conditions}
    scored.update(slope.variable for slope in model.slopes)
    traded = {trade.variable for each in net.trade_offs for trade in each.trades}
    points = [
        Point(
            space.names[each.variable],
            f": {series(words.values(each.variable, members(each.values)))} are equally good",
        )
        for each in net.indifferences
        if each.variable not in whole
    ]
    for variables, scope in ((whole - scored, ""), (whole & scored, ", except in the score")):
        if variables:
            verb = agreeing(len(variables), "does", "do")
            points.insert(0, Point(words.names(sorted(variables)), f" {verb} not matter{scope}"))
    spoken_of = stated | scored | traded | fixed
    if silent := [x for x in range(len(space)) if x not in spoken_of and not net.rules_of[x]]:
        points.append(Point(words.names(silent), ": nothing was said about what is better"))
    return _first(points, len(points))


def _priority(priority: PriorityRule, words: PlainWords) -> Point:
    tiers = priority.tiers
    steps = [
        f"{agreeing(len(above), 'matters', 'each matter')} more than {words.names(below)}"
        for above, below in pairwise(tiers)
    ]
    scope = words.scope(priority.conditions)
    comma = "," if scope and len(steps) > 1 else ""
    return Point(words.names(tiers[0]), f" {', which '.join(steps)}{comma}{scope}")


def _trade_off(trade_off: TradeOffRule, words: PlainWords) -> Point:
    better, worse = (
        " with ".join(
            f"{words.space.names[trade[0]]} {words.values(trade[0], [trade[side]])[0]}"
            for trade in trade_off.trades
        )
        for side in (1, 2)
    )
    scope = words.scope(trade_off.conditions) + _whatever(trade_off.frees, words)
    return Point(better, f" is better than {worse}{scope}")


def _bins(variable: Variable, words: PlainWords) -> Point:
    cuts = [words.value(variable.name, cut) for cut in variable.bins]
    spans = [f"under {cuts[0]}", *(f"from {cut}" for cut in cuts)]
    bands = (f"{value} is {span}" for value, span in zip(variable.values, spans))
    return Point(variable.name, f": {series(bands)}")


def _total(total: Total, words: PlainWords) -> Point:
    start = sum((part.amount for part in total.parts if not part.conditions), Decimal(0))
    parts = [part for part in total.parts if part.conditions]
    steps = [
        f"{'plus' if amount >= 0 else 'minus'} {words.value(total.name, amount.copy_abs())}"
        + words.scope(conditions)
        for conditions, amount in parts
    ]
    if len(steps) > MOST_NAMED:
        tested = sorted({x for part in parts for x, _ in part.conditions})
        steps = [f"the rest depends on {words.names(tested)}"]
    return Point(total.name, "; ".join([f" starts at {words.value(total.name, start)}", *steps]))


def _score(model: Model, words: PlainWords) -> list[Point]:
    """Return the terms of the utility, with a point for each variable or group of them."""
    groups: dict[tuple[int, ...], list[str]] = defaultdict(list)
    for slope in model.slopes:
        groups[(slope.variable,)].append(_slope(slope, words))
    for conditions, amount in sorted(model.utility, key=lambda term: -term.amount):
        case = f" for {words.among(*conditions[0])}" if len(conditions) == 1 else ""
        case = case or words.scope(conditions)
        groups[tuple(sorted(x for x, _ in conditions))].append(_points(amount) + case)
    return [
        Point(words.names(group), f": {series(groups[group])}")
        for group in sorted(groups, key=lambda group: (len(group), group))
    ]


def _slope(slope: Slope, words: PlainWords) -> str:
    name = words.space.names[slope.variable]
    step = words.value(name, 1) if words.unit(name) else "unit"
    start = f" from {words.value(name, slope.low)}" if slope.low.is_finite() else ""
    end = f" up to {words.value(name, slope.high)}" if slope.high.is_finite() else ""
    return f"{_points(slope.amount)} for each {step}{start}{end}{words.scope(slope.conditions)}"


def _points(amount: float) -> str:
    """Return an amount of utility with its sign, to three digits, and never with an exponent."""
    return f"{Decimal(f'{amount:.3g}'):+f}" if amount else "0"
