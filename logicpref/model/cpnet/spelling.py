"""Writes coded conditions and statements as a `.cpn` file spells them."""

from collections.abc import Iterable, Sequence

from logicpref.base.masks import full, members
from logicpref.model.cpnet.rules import Rule, Tiers
from logicpref.model.cpnet.statements import NetStatement, PriorityRule, TradeOffRule
from logicpref.model.domain.conditions import Condition, Conditions
from logicpref.model.domain.intervals import worded
from logicpref.model.domain.quoting import quote
from logicpref.model.domain.space import Space


def braced(words: Iterable[str]) -> str:
    return "{" + ", ".join(words) + "}"


def _tiered(words: Sequence[str], tiers: Tiers) -> str:
    spelled = ([words[code] for code in tier] for tier in tiers)
    return " > ".join(tier[0] if len(tier) == 1 else braced(tier) for tier in spelled)


def membership(name: str, words: Sequence[str], *, inside: bool) -> str:
    if len(words) == 1:
        return f"{name} {'=' if inside else '!='} {words[0]}"
    return f"{name} {'in' if inside else 'not in'} {braced(words)}"


class Spelling:
    """Spells statements about one space. `names` and `values` are quoted where they need it."""

    def __init__(self, space: Space) -> None:
        self.space = space
        self.names = [quote(name) for name in space.names]
        self.values = [v.numeric_domain or list(map(quote, v.values)) for v in space.variables]

    def setting(self, variable: int, value: int) -> str:
        return f"{self.names[variable]} = {self.values[variable][value]}"

    def conditions(self, conditions: Iterable[Condition]) -> str:
        return ", ".join(map(self.condition, conditions))

    def order(self, rule: Rule) -> str:
        return str(rule.direction or _tiered(self.values[rule.variable], rule.tiers))

    def preference(self, rule: Rule) -> str:
        """Return a rule without its variable: the order, and where it holds."""
        scope = " otherwise" if rule.otherwise else self._if(rule.conditions)
        return self.order(rule) + scope + self._regardless(rule.frees)

    def statement(self, statement: NetStatement) -> str:
        if isinstance(statement, Rule):
            return f"prefer {self.names[statement.variable]}: {self.preference(statement)}"
        if isinstance(statement, PriorityRule):
            return (
                f"priority {_tiered(self.names, statement.tiers)}{self._if(statement.conditions)}"
            )
        if isinstance(statement, TradeOffRule):
            better = ", ".join(self.setting(x, value) for x, value, _ in statement.trades)
            worse = ", ".join(self.setting(x, value) for x, _, value in statement.trades)
            scope = self._if(statement.conditions) + self._regardless(statement.frees)
            return f"prefer ({better}) > ({worse}){scope}"
        x = statement.variable
        if statement.values == self._all(x):
            return f"indifferent {self.names[x]}"
        values = ", ".join(self.values[x][value] for value in members(statement.values))
        return f"indifferent {self.names[x]}: {values}"

    def _if(self, conditions: Conditions) -> str:
        return f" if {self.conditions(conditions)}" if conditions else ""

    def _regardless(self, freed: Sequence[int]) -> str:
        return f" regardless of {', '.join(self.names[x] for x in freed)}" if freed else ""

    def _all(self, variable: int) -> int:
        return full(self.space.sizes[variable])

    def condition(self, condition: Condition) -> str:
        variable, values = condition
        if variable in self.space.numeric_domains:
            return worded(
                self.names[variable], self.space.numeric_domains[variable].intervals(values)
            )
        rest = self._all(variable) ^ values
        inside = not rest or 0 < values.bit_count() <= rest.bit_count()
        words = [self.values[variable][value] for value in members(values if inside else rest)]
        return membership(self.names[variable], words, inside=inside)
