"""The prices and limits that one character meets, when the rules have changed since its approval.

At each change with a date, the character keeps the build that it has then. Whatever part of that build is
still on the sheet is priced under the earlier rules, and may go on breaking a rule that is newer than it.
Only the rest meets the new rules. A game needs no code for this: it is asked to price and check both parts.

    Rules          Edit                 Kept        Spent
    A path is 2    Approved with Fire               2
    A path is 3    Ice is added         Fire        2 + 3
                   Staff let Fire go    nothing     3
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from wikibot.model.findings import Finding
from wikibot.systems.base import RuleChange, System
from wikibot.systems.model import Build, Career, Cost, Funds, Key, Trait, level_of
from wikibot.words import fold, number

_OLD_PRICE = "old price"


class KeptBuild(NamedTuple):
    """What a character had when the rules changed and has not given up, and the terms on which it had it."""

    build: Build
    change: RuleChange
    terms: "Terms"


@dataclass(frozen=True, slots=True)
class Terms:
    """Prices and checks one character's builds as `system` does, except for the part that is `kept`."""

    system: System[Any]
    kept: KeptBuild | None = field(default=None, repr=False)

    def spent(self, build: Build) -> int:
        return self.system.spent(build) - self._saved(build)

    def affords(self, build: Build, funds: Funds) -> bool:
        return self.system.affords(build, self._funds(build, funds) or funds)

    def advise(self, build: Build, funds: Funds | None) -> list[str]:
        return self.system.advise(build, self._funds(build, funds))

    def costs(self, build: Build) -> list[Cost]:
        """The lines of what a build costs. One that has an old price says so."""
        if not self.kept or self.kept.change.reprice:
            return self.system.costs(build)
        old = self.old_part(build)
        lines, today, paid = map(
            _by_item, (self.system.costs(build), self.system.costs(old), self.kept.terms.costs(old))
        )
        note = f"{_OLD_PRICE}, from before {self.kept.change.day}"
        for item in {**today, **paid}:
            if not (difference := _total(paid[item]) - _total(today[item])):
                continue
            if lines[item] == today[item] and paid[item]:
                lines[item] = [cost if cost in today[item] else _marked(cost, note) for cost in paid[item]]
            else:
                then, now = number(_total(paid[item])), number(_total(today[item]))
                detail = f"{_OLD_PRICE} for the part from before {self.kept.change.day}: {then}, not {now}"
                lines[item].append(replace([*today[item], *paid[item]][0], points=difference, detail=detail))
        return [cost for costs in lines.values() for cost in costs]

    def check(self, build: Build, funds: Funds | None) -> Iterable[Finding]:
        """The rules that a build breaks, leaving out those that only the change made it break."""
        findings = self.system.check(build, self._funds(build, funds))
        if not self.kept or not (findings := list(findings)):
            return findings
        old = self.old_part(build)
        caused = self.system.check(old, self._funds(old, funds))
        if self.kept.change.reprice:
            caused = (finding for finding in caused if finding.code not in self.system.price_codes)
        return _without(findings, caused, self.kept.terms.check(old, funds))

    def check_career(self, career: Career) -> Iterable[Finding]:
        """The same for the game's rules on change: what was allowed when it was done is no error."""
        findings = self.system.check_career(career)
        if not self.kept or not (findings := list(findings)):
            return findings
        past = replace(career, later=tuple(step for step in career.later if step.day < self.kept.change.day))
        caused = (finding for finding in self.system.check_career(past) if finding.severity == "error")
        return _without(findings, caused, self.kept.terms.check_career(past))

    def old_part(self, build: Build) -> dict[Key, Trait]:
        """The part of a build that the character already had when the rules last changed."""
        part = {}
        for key, kept in self.kept.build.items() if self.kept else ():
            now = build.get(key)
            if kept.ranked:
                # A penalty that was taken after the change is no part of the old build.
                if level := min(kept.level, max(level_of(build, key), min(kept.level, 0))):
                    part[key] = replace(now or kept, level=level)
            elif now and fold(now.name) == fold(kept.name):
                # Of something that was improved since, such as a power, only the earlier form is old.
                is_reduced = now != kept and self.system.spent({key: now}) < self.system.spent({key: kept})
                part[key] = now if is_reduced else kept
        return part

    def _saved(self, build: Build) -> int:
        if not self.kept or self.kept.change.reprice:
            return 0
        old = self.old_part(build)
        return self.system.spent(old) - self.kept.terms.spent(old)

    def _funds(self, build: Build, funds: Funds | None) -> Funds | None:
        return replace(funds, saved=self._saved(build)) if funds and self.kept else funds


def _without(findings: list[Finding], caused: Iterable[Finding], earlier: Iterable[Finding]) -> list[Finding]:
    """Leave out each finding that the change `caused`, unless it has grown or was there `earlier` too."""
    known = {finding.identity for finding in earlier}
    allowed = {finding.identity: finding.extent for finding in caused if finding.identity not in known}
    return [f for f in findings if f.identity not in allowed or f.extent > allowed[f.identity]]


def _by_item(costs: Iterable[Cost]) -> defaultdict[tuple[str, ...], list[Cost]]:
    """Group lines by their item and kind of trait, since a power and a path may share a name."""
    lines = defaultdict(list)
    for cost in costs:
        lines[cost.item, *(kind for kind, _ in cost.traits[:1])].append(cost)
    return lines


def _total(costs: Iterable[Cost]) -> int:
    return sum(cost.points for cost in costs)


def _marked(cost: Cost, note: str) -> Cost:
    if _OLD_PRICE in cost.detail:
        return cost
    return replace(cost, detail=f"{cost.detail}; {note}" if cost.detail else note)
