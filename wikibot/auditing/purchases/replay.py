"""Follows a character from its creation through its edits, and prices each purchase when it was saved."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date
from typing import Literal, NamedTuple

from wikibot.auditing.purchases.account import Account, Creation, added, differences
from wikibot.auditing.purchases.lots import Lot, Lots, absent
from wikibot.auditing.purchases.questions import DecidedChange
from wikibot.games.core.holdings import Line, Paid
from wikibot.games.core.kinds import Kind
from wikibot.games.core.pricing import Pricing, totals
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.game import Game, spent_of
from wikibot.games.model import Build, Funds, Key, Step, Trait
from wikibot.wikitext.numbers import Points

OPENING = Line(("opening balance", "#"), None)
Payments = dict[Key, list[tuple[date | None, Points]]]
"""What was paid for each trait or group, and when. Its creation has no date."""
_NO_PURCHASES = ("trait-lowered", "item-renamed")


@dataclass(frozen=True, slots=True)
class Purchase:
    """One change to an approved character, as its statement lists it."""

    date: date
    item: str
    points: Points | None
    """What it cost; negative when it gave points back. None in a game without them."""
    user: str | None
    affordable: bool | None
    revision: int
    trait: Key
    state: Literal["", "pending", "refused"] = ""
    price_key: str = ""
    """The key by which staff set its price. It is blank if nothing was bought."""
    priced_by: str | None = None


class SetPrice(NamedTuple):
    """The key of a purchase, with any price that staff have set for it, and who did."""

    key: str = ""
    points: Points | None = None
    user: str | None = None


class Record(NamedTuple):
    """What a character's page tells of its purchases."""

    creation: Creation
    steps: Sequence[Step]
    """The builds after the creation build."""
    approved: Collection[int]
    """The revisions among those steps that staff approved."""
    decided: Sequence[DecidedChange]
    price_set: Callable[[Step, Key], SetPrice]
    funds_on: Callable[[date], Funds | None]


class _Undone(NamedTuple):
    """A change that was taken back, with the times between which it stood, and the trait without it."""

    since: int
    until: int
    trait: Trait


class Accounts:
    """A character's account after each of its edits, up to the time `end`."""

    def __init__(self, game: Game, end: int, record: Record, without: Sequence[_Undone] = ()) -> None:
        """Prices go by each build `without` the changes that are known to be taken back later."""
        self._game, self._end, self._record, self._without = game, end, record, without
        self.purchases: list[Purchase] = []
        self.payments: Payments = defaultdict(list)
        self.seen: dict[Key, int] = {}
        """How many of the `purchases` there were when staff last accepted each trait."""
        self.undone: list[_Undone] = []
        self._changed_at: dict[Key, int] = {}
        self._decided: dict[int, list[DecidedChange]] = defaultdict(list)
        for change in record.decided:
            self._decided[change.step.revision].append(change)
        self._accounts = [self._opened(record.creation)]
        for step in record.steps:
            self._accounts.append(self._after(self._accounts[-1], step))
        self.now = replace(self._accounts[-1], game=game.at(end), time=end)

    @classmethod
    def of(cls, game: Game, end: int, record: Record) -> "Accounts":
        """A change that was taken back must not have made anything else cheaper while it stood."""
        accounts = cls(game, end, record)
        return cls(game, end, record, accounts.undone) if accounts.undone else accounts

    def at(self, time: int) -> Account:
        """The account that an edit at this time met."""
        account = self._accounts[bisect_left(self._record.steps, time, key=lambda step: step.time)]
        return replace(account, game=self._game.at(time := min(time, self._end)), time=time)

    def _rules_for(self, time: int) -> Rulebook:
        """The rules that price a purchase: those of its time, unless a later change prices all afresh."""
        repriced = (
            change.time for change in self._game.changes if change.reprice and change.time <= self._end
        )
        return self._game.at(min(max([time, self._record.creation.time, *repriced]), self._end)).book

    def _opened(self, creation: Creation) -> Account:
        build, time, spent = creation
        prices = Pricing(self._rules_for(time), build)
        charges = list(prices.charges(build.values()))
        paid = totals(charges)
        if spent is not None:
            paid = {OPENING: spent} | totals(c for c in charges if c.line.pool and c.reason != "creation")
        self._note(None, paid)
        lots = {
            key: (Lot(t, None if self._kind(t).is_final else prices, time, True),) for key, t in build.items()
        }
        created = {key: trait.level for key, trait in build.items()}
        return Account(self._game.at(time), time, build, paid, creation, Lots(dict(lots), created))

    def _kind(self, trait: Trait) -> Kind:
        return self._game.book.by_noun[trait.kind]

    def _after(self, before: Account, step: Step) -> Account:
        decided, time = self._decided.get(step.revision, []), min(step.time, self._end)
        is_approved = step.revision in self._record.approved
        refusals = {
            c.key: step.build.get(c.key) for c in decided if not c.accepts and c.code not in _NO_PURCHASES
        }
        refused = {
            key: trait for key, trait in before.refused.items() if step.build.get(key) == trait
        } | refusals
        account = replace(
            before,
            game=self._game.at(time),
            time=time,
            lots=before.lots.copy(),
            refused={} if is_approved else refused,
        )
        build, funds = account.without_refused(step.build), self._record.funds_on(step.day)
        self._settle(account, build, step, funds)
        accepted = [change.key for change in decided if change.accepts] + list(
            self._renamed(account.lots, decided)
        )
        lasting = {u.trait.key: u.trait for u in reversed(self._without) if u.since <= step.time < u.until}
        prices = Pricing(self._rules_for(step.time), {**build, **lasting}, dict(account.lots.created))
        bought = [self._buy(account, step, *change, prices) for change in account.changes_to(build, prices)]
        account = replace(account, build=build, paid=added(account.paid, *(price for price, _ in bought)))
        listed = [purchase for _, purchase in bought if purchase]
        for old, new in differences(build, step.build):
            listed += [replace(_purchase(step, old, new, 0), state="refused")] * (new.key in refusals)
        self._list(listed, account.affords(build, funds) if funds else None)
        for key in {**account.lots.by_key, **build} if is_approved else accepted:
            self.seen[key] = len(self.purchases)
            for trait in (
                [build[key]]
                if key in build
                else [absent(lot.trait) for lot in account.lots.by_key.get(key, ())[:1]]
            ):
                account.lots.accept(trait, None if self._kind(trait).is_final else prices, step.time)
        return account

    def _settle(self, account: Account, build: Build, step: Step, funds: Funds | None) -> None:
        """Before a trait changes, secure what has settled: it has stood, paid for and needing no review."""
        latest = step.time - account.game.progression.settle_hours * 3600
        for old, new in differences(account.build, build):
            if (kind := self._kind(old)).is_final:
                if (changed := self._changed_at.get(old.key, step.time)) <= latest:
                    account.lots.accept(old, None, changed)
                continue
            is_lowered = new.level < old.level and kind.after_approval in ("add", "any")
            if is_lowered and (not funds or account.affords(account.build, funds)):
                account.lots.settle(old.key, latest)

    def _renamed(self, lots: Lots, decided: Sequence[DecidedChange]) -> Iterator[Key]:
        """An item whose new name staff have accepted keeps its price. Yields the key that it had."""
        group = self._game.rename_group
        for accepts, code, step, key, _ in decided:
            if accepts and code == "item-renamed" and (new := step.build.get(key)):
                gone = (old for old, each in lots.by_key.items() if each and old not in step.build)
                if old := next(
                    (old for old in gone if group(lots.by_key[old][-1].trait) == group(new)), None
                ):
                    lots.rename(old, new)
                    yield old

    def _buy(
        self, account: Account, step: Step, old: Trait, new: Trait, price: Paid, prices: Pricing
    ) -> tuple[Paid, Purchase | None]:
        """Bring a trait's lots up to date, and return what the change costs."""
        key, kind, lots = new.key, self._kind(new), account.lots
        last = lots.last_leg(new)
        is_new = not last.lot and last.start != new and new.level >= last.start.level
        is_drop = kind.is_final and not last.lot and new.level < old.level
        stated = self._record.price_set(step, key) if kind.has_prices and (is_new or is_drop) else SetPrice()
        lot = Lot(new, prices, step.time)
        if stated.points is not None:
            # The price that staff set is for the whole change, with anything that it returns.
            returned = sum(account.price_of(last, account.build, prices).values()) - sum(price.values())
            lot = lot._replace(set_price=stated.points + returned)
            price = {Line(key, None if is_drop and account.game.earning else kind.table.pool): stated.points}
        if gone := lots.cut(new, spare_secure=True):
            self.undone.append(_Undone(min(each.time for each in gone), step.time, new))
        elif not is_new and new.level > old.level and key in self._changed_at:
            self.undone.append(_Undone(self._changed_at[key], step.time, new))
        if is_new:
            lots.add(lot)
        elif stated.points is not None:
            lots.accept(new, None, step.time)
        self._changed_at[key] = step.time
        self._note(step.day, price)
        purchase = replace(
            _purchase(step, old, new, spent_of(price)), price_key=stated.key, priced_by=stated.user
        )
        return (
            price,
            purchase if old.level != new.level or old.start == new.start or purchase.points else None,
        )

    def _list(self, purchases: list[Purchase], is_within_means: bool | None) -> None:
        """If the character's funds are unknown, so is whether it could afford them."""
        self.purchases += (
            replace(each, points=None)
            if is_within_means is None
            else replace(each, affordable=is_within_means or (each.points or 0) <= 0)
            for each in purchases
        )

    def _note(self, day: date | None, paid: Paid) -> None:
        for line, points in paid.items():
            if points and line.pool is None:
                self.payments[line.key].append((day, points))


def _purchase(step: Step, old: Trait, new: Trait, points: Points) -> Purchase:
    return Purchase(step.day, change_in_words(old, new), points, step.user, None, step.revision, new.key)


def change_in_words(old: Trait, new: Trait) -> str:
    if old.level == new.level:
        return f"Changed {new.kind} {new.label}".strip()
    if new.ranked:
        return f"{new.label} {new.rank_text(old.level)} → {new.rank_text(new.level)}"
    return f"{'Added' if new.level else 'Removed'} {new.kind} {new.label}"
