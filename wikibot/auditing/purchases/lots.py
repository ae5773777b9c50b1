"""Remembers the terms on which each of a character's traits was bought.

Each purchase is a lot: the trait as it was bought, with the rules and the build of that moment. A trait's
lots lead from nothing up to its rank. Going down returns what those lots cost, and going past them is new.

    Rules          Edit                 Lots                  Spent
    A path is 2    Approved with Fire   Fire at 2             2
    A path is 3    Ice is added         Fire at 2, Ice at 3   5
                   Fire is wiped        the same              3
                   Fire is put back     the same              5
"""

from dataclasses import dataclass, replace
from typing import NamedTuple

from wikibot.games.core.pricing import Pricing
from wikibot.games.model import Build, Key, Trait
from wikibot.wikitext.numbers import Points
from wikibot.words import fold


class Lot(NamedTuple):
    """One purchase of one trait."""

    trait: Trait
    prices: Pricing | None
    """None once it can no longer be taken back, in a kind that gives nothing back."""
    time: int
    is_secure: bool = False
    """Whether it was approved or has settled. It then keeps its price even while the sheet lacks it."""
    set_price: Points | None = None


class Leg(NamedTuple):
    """Part of the way from nothing to a trait. With no lot, it has yet to be bought."""

    lot: Lot | None
    start: Trait
    end: Trait

    @property
    def set_price(self) -> Points | None:
        """What it costs if staff priced its lot. A part of that lot costs no more than it usually would."""
        if not self.lot or not self.lot.prices or self.lot.set_price is None or self.end == self.lot.trait:
            return self.lot.set_price if self.lot else None
        return min(self.lot.set_price, sum(self.lot.prices.change({}, self.start, self.end).values()))


def absent(trait: Trait) -> Trait:
    return replace(trait, level=0, start=0)


@dataclass(frozen=True)
class Lots:
    """Each trait's lots, oldest first, and how much of it is left of the creation build."""

    by_key: dict[Key, tuple[Lot, ...]]
    created: dict[Key, int]

    def copy(self) -> "Lots":
        return Lots(dict(self.by_key), dict(self.created))

    def way_to(self, trait: Trait, level: int | None = None) -> list[Leg]:
        """The legs that lead to a trait. With `level`, those that end below it are left out."""
        lots, way = self.by_key.get(trait.key, ()), list[Leg]()
        first = 0 if level is None else self._count_below(trait.key, level)
        held = lots[first - 1].trait if first else absent(trait)
        for lot in lots[first:]:
            if not lot.prices:
                held = lot.trait
                if trait.level < held.level:
                    break
            elif not trait.is_choice or fold(lot.trait.name) == fold(trait.name):
                if _includes(lot.trait, trait, lot.prices):
                    return [*way, Leg(lot, held, trait)]
                if lot.trait.level <= trait.level:
                    way.append(Leg(lot, held, lot.trait))
                    held = lot.trait
        return [*way, Leg(None, held, trait)]

    def _count_below(self, key: Key, level: int) -> int:
        lots = self.by_key.get(key, ())
        return next((count for count in range(len(lots), 0, -1) if lots[count - 1].trait.level < level), 0)

    def last_leg(self, trait: Trait) -> Leg:
        return self.way_to(trait, trait.level)[-1]

    def secure_form(self, key: Key) -> Trait | None:
        return next((lot.trait for lot in reversed(self.by_key.get(key, ())) if lot.is_secure), None)

    def held_before(self, build: Build, time: int) -> Build:
        """The part of a build that was bought before a time."""
        held: dict[Key, Trait] = {}
        for key, trait in build.items():
            forms = [lot.trait for lot in self.by_key.get(key, ()) if not lot.prices and lot.time < time]
            forms += (leg.end for leg in self.way_to(trait) if leg.lot and leg.lot.time < time)
            if forms:
                held[key] = forms[-1]
        return held

    def add(self, lot: Lot) -> None:
        self.by_key[lot.trait.key] = (*self.by_key.get(lot.trait.key, ()), lot)

    def settle(self, key: Key, until: int) -> None:
        """Make secure what was bought by a time."""
        lots = self.by_key.get(key, ())
        self.by_key[key] = tuple(lot._replace(is_secure=lot.is_secure or lot.time <= until) for lot in lots)

    def cut(self, trait: Trait, *, spare_secure: bool) -> list[Lot]:
        """Forget whatever lies past a trait, and return the lots that are gone or have become smaller."""
        lots, first = self.by_key.get(trait.key, ()), self._count_below(trait.key, trait.level)
        legs, before, kept = {id(leg.lot): leg for leg in self.way_to(trait, trait.level)}, lots[first:], []
        for lot in before:
            leg = legs.get(id(lot))
            if not lot.prices or (lot.is_secure and spare_secure) or (leg and leg.end == lot.trait):
                kept.append(lot)
            elif leg and leg.end != leg.start and leg.end.level >= leg.start.level:
                kept.append(lot._replace(trait=leg.end, set_price=leg.set_price))
        self.by_key[trait.key] = (*lots[:first], *kept)
        return [lot for lot in before if lot not in kept]

    def accept(self, trait: Trait, prices: Pricing | None, time: int) -> None:
        """Make a trait secure as it stands, and give up for good whatever it lacks.

        With no `prices`, none of it can be taken back.
        """
        if prices:
            self.cut(trait, spare_secure=False)
            if not (last := self.last_leg(trait)).lot and last.start != trait:
                self.add(Lot(trait, prices, time))
            self.settle(trait.key, time)
        else:
            self.by_key[trait.key] = (Lot(trait, None, time, is_secure=True),)
        self.created[trait.key] = min(self.created.get(trait.key, 0), trait.level)

    def rename(self, old: Key, new: Trait) -> None:
        """Give a trait the lots that it had under another name."""
        lots = self.by_key[old]
        self.by_key[new.key] = tuple(
            lot._replace(trait=replace(lot.trait, name=new.name, detail=new.detail)) for lot in lots
        )
        self.created[new.key] = self.created.get(old, 0)


def _includes(bought: Trait, trait: Trait, prices: Pricing) -> bool:
    """Whether a trait is no more than one that was bought: no higher, and with no dearer terms."""
    is_alike = not trait.level or (trait.terms, trait.start) == (bought.terms, bought.start)
    return trait.level <= bought.level and (is_alike or prices.list_price(trait) <= prices.list_price(bought))
