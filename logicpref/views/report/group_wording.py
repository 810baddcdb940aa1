"""Words what `agree` found. The report and the command's text both use these sentences."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from logicpref.base.phrases import count
from logicpref.groups.clashes import clashes_of, concessions_for
from logicpref.groups.tally import Tally
from logicpref.groups.vetoes import Veto, clashing
from logicpref.ranking.reasons import called
from logicpref.views.report.content import Point, Section
from logicpref.views.report.plain_words import MOST_NAMED, PlainWords, agreeing, series
from logicpref.views.text import named_value_text


class GroupWording:
    """Sentences on one tally. Items are positions among the rows that nobody vetoes."""

    def __init__(self, tally: Tally) -> None:
        self._tally, self._members = tally, list(tally.catalogues)

    def name(self, item: int) -> str:
        return self._tally.ids[self._tally.rows[item]]

    def value(self, variable: str, item: int, member: str | None = None) -> str:
        """Return an item's value, in the unit of a member or of the first who has the variable."""
        own = self._tally.catalogues[member] if member else self._tally.variables[variable]
        (value,) = own.column(own.space.index[variable], self._tally.rows[[item]])
        return named_value_text(variable, value, own.model.units)

    def behind(self, item: int) -> list[str]:
        """Return each member's count, which is a range if some pairs are undecided."""
        counts = zip(self._tally.behind[item].tolist(), self._tally.undecided[item].tolist())
        return [f"{sure:,} to {sure + more:,}" if more else f"{sure:,}" for sure, more in counts]

    def variables_that_count(self) -> list[str]:
        """Return the variables that some member cares about, or has a constraint on."""
        names = set()
        for screening in self._tally.screenings.values():
            catalogue, feasibility = screening.catalogue, screening.feasibility
            tested = (x for c in feasibility.constraints for x in c.scope(feasibility.totals))
            names |= {catalogue.space.names[x] for x in (*catalogue.variables_that_count, *tested)}
        return [name for name in self._tally.variables if name in names]

    def summary(self) -> Iterator[str]:
        """Yield how many items are left, and why the first of them comes first."""
        tally = self._tally
        size, left = len(tally.ids.codes), len(tally.rows)
        if not left:
            verb = "is known to meet" if tally.set_aside else "meets"
            yield f"Of {count(size, 'item')}, none {verb} everyone's requirements."
            return
        if len(tally.vetoed):
            verb = agreeing(left, "meets", "meet")
            yield f"Of {count(size, 'item')}, {left:,} {verb} everyone's requirements."
        if aside := len(tally.set_aside):
            yield f"{count(aside, 'item')} of the {size:,} could not be judged by every member."
        first = int(tally.order[0])
        name, counts = called(self.name(first)), tally.at_most[first]
        if not counts.any():
            yield f"The choice is {name}: nobody would rather have any other."
        elif tally.by == "fairness":
            most = count(int(counts.max()), "other item")
            yield f"The fairest choice is {name}: nobody prefers more than {most} to it."
            yield "To any other choice, some member prefers at least as many."
        else:
            yield (
                f"The best choice in total is {name}: the numbers of items that the members would "
                f"rather have add up to {counts.sum():,}, and no other choice has a smaller sum."
            )
        if ties := int((tally.places == 1).sum()) - 1:
            yield f"{count(ties, 'other item')} {agreeing(ties, 'ties', 'tie')} with it."
        if doubted := self._those(tally.undecided.sum(axis=0) > 0):
            yield (
                f"For {series(doubted)}, some pairs could not be settled in the time allowed. "
                "Each such pair counts against the item in doubt, so the order may change."
            )

    def _those(self, holds: Iterable[bool]) -> list[str]:
        return [member for member, own in zip(self._members, holds) if own]

    def remarks(self, item: int) -> Iterator[str]:
        """Yield what else a reader should know of an item."""
        tally = self._tally
        if (rival := tally.unanimous[item]) >= 0:
            rival_name = called(self.name(rival))
            yield f"Nobody would lose by taking {rival_name} instead, and someone would gain."
        blank = {
            own.space.names[x]: None
            for own in tally.catalogues.values()
            for x in np.flatnonzero(own.blanks_that_count(tally.rows[[item]])).tolist()
        }
        if blank:
            verb = agreeing(len(blank), "is", "are")
            yield f"Its {series(blank)} {verb} not known, so its counts could change with that."

    def concessions(self, item: int) -> list[Point]:
        """Return, for each member, what they give up if the group takes this item."""
        tally, found = self._tally, {}
        for member, rather, variables in concessions_for(tally, item):
            number = count(int(tally.behind[item, self._members.index(member)]), "item")
            gains = series(
                f"{name} {self.value(name, rather, member)} instead of "
                + self.value(name, item, member)
                for name in variables
            )
            such_as = ":" if number == "1 item" else ", such as"
            found[member] = (
                f" would rather have {number}{such_as} {called(self.name(rather))}"
                f"{f', with {gains}' * bool(gains)}."
            )
        for at, member in enumerate(self._members):
            if member not in found and tally.undecided[item, at]:
                found[member] = " may or may not prefer another item. That could not be settled."
            elif not tally.catalogues[member].variables_that_count:
                found[member] = " has stated no preference."
        content = " prefers no other item to this one."
        return [Point(member, found.get(member, content)) for member in self._members]

    def alone(self) -> Section:
        """Return what it would cost the others if one member had their way."""
        tally, points = self._tally, []
        first = int(tally.order[0])
        for at, member in enumerate(self._members):
            if tally.behind[first, at]:
                item = int(tally.order[tally.behind[tally.order, at].argmin()])
                others = zip(self._members, self.behind(item), self.behind(first))
                worse_off = self._those(tally.behind[item] > tally.behind[first])
                costs = series(
                    f"from {now} to {then} for {other}"
                    for other, then, now in others
                    if other in worse_off
                )
                cost = f" The count would rise {costs}." if costs else ""
                points.append(Point(member, f" could take {called(self.name(item))}.{cost}"))
        key = "Of the items that a member likes best, this is the one that suits the group best."
        return Section("If one member chose alone", key, points)

    def clashes(self) -> Section:
        """Return the variables in which members want opposite things."""
        points = []
        for variable, (a, b), (first, second) in clashes_of(self._tally):
            one, other = self.value(variable, a), self.value(variable, b)
            text = f": {_prefer(first)} {one} to {other}, and {_prefer(second)} {other} to {one}."
            points.append(Point(variable, text))
        return Section("Where the members clash", "", points)

    def vetoes(self, *, cited: bool) -> Section:
        """Return what each requirement rules out. With `cited`, it is quoted with its place."""
        tally = self._tally
        vetoes = tally.vetoes if len(tally.rows) else clashing(tally.vetoes)
        times = sum(veto.rules_out.astype(int) for veto in tally.vetoes)
        points = []
        for veto in vetoes[:MOST_NAMED]:
            number, alone = int(veto.rules_out.sum()), int((veto.rules_out & (times == 1)).sum())
            only = f", {alone:,} of which nothing else does" if 0 < alone < number else ""
            rule = veto.citation if cited else _requirement(veto)
            text = f": {rule} rules out {count(number, 'item')}{only}."
            points.append(Point(self._who(veto.members), text))
        if (more := len(vetoes) - MOST_NAMED) > 0:
            points.append(Point("", f"{count(more, 'more requirement')} rule out some too."))
        if len(tally.rows):
            return Section("Vetoes", "", points)
        key = "These are enough to leave nothing, so at least one of them has to give."
        return Section("The requirements that clash", key, points)

    def _who(self, members: Sequence[str]) -> str:
        return "everyone" if len(members) == len(self._members) > 1 else series(members)


def _prefer(members: Sequence[str]) -> str:
    return f"{series(members)} {agreeing(len(members), 'prefers', 'prefer')}"


def _requirement(veto: Veto) -> str:
    lead, rest, _ = PlainWords(veto.feasibility.space).requirement(
        veto.constraint, veto.feasibility
    )
    return f"“{lead}{rest}”"
