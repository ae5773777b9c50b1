"""The rules on how an approved character may change. Lowering and renaming are checked with the baseline."""

from collections import defaultdict, deque
from collections.abc import Iterator
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import NamedTuple

from wikibot.games.checks import (
    CHANGE_FORBIDDEN,
    CHANGE_NEEDS_REVIEW,
    WAIT_FOR_STAFF,
    WAIT_NOT_OVER,
    GameChecks,
)
from wikibot.games.core.breaches import lawful_rank
from wikibot.games.core.evaluation import Evaluation, about
from wikibot.games.core.kinds import Kind
from wikibot.games.core.pricing import MOST_STEPS, Pricing
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.model import STATED_PRICE, Career, Currency, Trait, each, level_of
from wikibot.games.wording.costs import terms_in_words, underpricing
from wikibot.model.findings import Finding, Spot
from wikibot.wikitext.dates import days_after
from wikibot.words import counted, fold, listed, squashed


class Lesson(NamedTuple):
    """The learning of one item or rank: it takes `days` from `start`, and counts from the day `learned`."""

    trait: Trait
    days: int
    after: str
    """What the days are counted from."""
    start: date
    learned: date


class CareerReview:
    """Compares a character's build today with the one that staff approved."""

    def __init__(self, book: Rulebook, own: GameChecks, currency: Currency, career: Career) -> None:
        self._book, self._own, self._currency, self._career = book, own, currency, career
        self._pricing = Pricing(book, career.current)

    @property
    def _numbers(self) -> Evaluation:
        return self._pricing.numbers

    def findings(self) -> Iterator[Finding]:
        approved, current = self._career.approved.build, self._career.current
        # A field that an edit left alone gives the very same trait, which needs no comparing.
        others = ((key, t) for key, t in current.items() if approved.get(key) is not t)
        changed = [t for key, t in others if approved.get(key) != t and key not in self._career.renamed]
        for kind in self._book.kinds:
            if kind.after_approval == "staff":
                yield from self._set_by_staff(kind)
            for trait in changed if kind.after_approval not in ("staff", "any") else ():
                if trait.kind == kind.noun and (found := self._change(kind, approved.get(trait.key), trait)):
                    yield found
            if not kind.table.wait_days:
                continue
            early = {
                each.trait.key: each for each in self._lessons(kind) if each.learned > self._career.today
            }
            for trait, days, after, start, learned in early.values():
                message = f"{_titled(trait)} is not learned until {learned}: it takes {counted(days, 'day')}"
                fix = f"Remove it until {learned}, or wait: it counts from that day."
                found = WAIT_NOT_OVER(
                    f"{message} after {after} on {start}.", fix, trait, subject=trait.subject
                )
                yield self._own.finding(found, self._numbers, trait, kind.key)

    def next_lessons(self) -> Iterator[tuple[str, date]]:
        """Say when the next item or rank of each kind that takes time can be learned, and give that day.

        While another is still being learned, the day given is tomorrow, since it may be learned by then.
        """
        for kind in self._book.kinds:
            if kind.table.wait_days:
                last = max(
                    (lesson.learned for lesson in self._lessons(kind)), default=self._career.approved.day
                )
                day = days_after(last, self._days(kind, kind.trait("")))
                what = f"{kind.noun} rank" if kind.shape == "ranks" else kind.noun
                when = "now" if day <= self._career.today else f"from {day}"
                today = self._career.today
                yield f"The next {what} can be learned {when}.", days_after(today, 1) if last > today else day

    def _change(self, kind: Kind, old: Trait | None, trait: Trait) -> Finding | None:
        """A price that a player states, and the trait that one refers to, are always for staff to see."""
        is_watched = kind.after_approval != "add" or trait.term(STATED_PRICE) is not None
        if not (
            message := self._difference(kind, old, trait) if is_watched else self._move(kind, old, trait)
        ):
            return None
        check, fix = CHANGE_NEEDS_REVIEW, WAIT_FOR_STAFF
        if kind.after_approval == "fixed":
            back = f"Put it back to {old.rank_text(old.level)}" if old and kind.ranked else "Put it back"
            check, fix = (
                CHANGE_FORBIDDEN,
                f"{back if old else 'Remove it'}, or ask staff to approve the change.",
            )
        message = f"{message} {underpricing(self._pricing, trait, self._currency)}".rstrip()
        parts = fold(trait.label) * (kind.shape != "number"), fold(trait.description), *map(str, trait.terms)
        found = check(
            message, fix, trait, subject=" ".join(filter(None, parts)), extent=trait.level * kind.ranked
        )
        found = replace(found, details=tuple(filter(None, [terms_in_words(trait)])))
        return self._own.finding(
            found, self._numbers, trait, kind.key, was=old.rank_text(old.level) if old else ""
        )

    def _difference(self, kind: Kind, old: Trait | None, trait: Trait) -> str | None:
        if not old and (not kind.ranked or fold(trait.name) not in kind.fields):
            return f"The {kind.noun} {_titled(trait)} is new since approval."
        was = old.level if old else 0
        # Staff who approved a rank below the lowest do not need to see it corrected.
        lowest = lawful_rank(self._numbers, trait, highest=False) if old and kind.ranked else trait.start
        if trait.level > max(was, lowest, trait.start if old and old.start != trait.start else was):
            name = f"The {kind.noun}" if kind.shape == "number" else trait.label
            return f"{name} went up from {trait.rank_text(was)} to {trait.rank_text(trait.level)}."
        if (
            old
            and trait.is_choice
            and fold(before := _chosen(kind, old)) != fold(now := _chosen(kind, trait))
        ):
            return f"The {kind.noun} was {before}, and is now {now}."
        if old and self._terms(kind, replace(old, level=trait.level)) != self._terms(kind, trait):
            return f"The {kind.noun} {trait.label} has changed since approval."
        return None

    def _terms(self, kind: Kind, trait: Trait) -> object:
        """What staff see of an item besides its name. To state the usual price changes nothing."""
        terms = {name: fold(str(value)) for name, value in trait.terms if name != STATED_PRICE}
        price = kind.table.stated_price and self._pricing.list_price(trait)
        return fold(trait.description), {} if trait.is_choice else terms, price

    def _move(self, kind: Kind, old: Trait | None, trait: Trait) -> str | None:
        for field, key in kind.refers_to.items():
            was, now = (str((each and each.term(field)) or "") for each in (old, trait))
            held = {squashed(each.label) for each in self._numbers.traits(self._book.kind(key))}
            # When what it referred to is gone or was never there, the trait had to move.
            if fold(was) != fold(now) and {squashed(was), squashed(now)} <= held:
                return f"{trait.name} belonged to {was}, and now belongs to {now}."
        return None

    def _set_by_staff(self, kind: Kind) -> Iterator[Finding]:
        """One finding for all that differs in a kind, whether it is higher, lower, new or gone."""
        old, new = (each(build, kind.noun) for build in (self._career.approved.build, self._career.current))
        was, now = ({t.key: _titled(t) for t in held if t.name and t.level} for held in (old, new))
        if keys := sorted(key for key in {*was, *now} if fold(was.get(key, "")) != fold(now.get(key, ""))):
            before, after = (listed(held.values()) or "none" for held in (was, now))
            what = f"{kind.noun} was" if kind.singular == kind.field else f"{kind.field} were"
            message, subject = (
                f"The {what} {before}, and the sheet now has {after}.",
                fold(f"{kind.field}: {after}"),
            )
            found = CHANGE_NEEDS_REVIEW(
                message, WAIT_FOR_STAFF, new[0] if new else Spot(kind.field), subject=subject
            )
            yield replace(self._own.finding(found, self._numbers, None, kind.key), traits=tuple(keys))

    def _lessons(self, kind: Kind) -> Iterator[Lesson]:
        """Each item or rank that was added since approval, in the order of learning: the soonest first."""
        if not kind.table.wait_days:
            return
        career, waiting = self._career, []
        for trait in self._numbers.taken(kind):
            had = trait.level if trait.key in career.renamed else level_of(career.approved.build, trait.key)
            for level in range(max(had, trait.start) + 1, trait.level + 1)[:MOST_STEPS]:
                listings = (step.day for step in career.later if level_of(step.build, trait.key) >= level)
                waiting.append((next(listings, career.today), replace(trait, level=level)))
        queues: dict[int, deque[tuple[date, Trait]]] = defaultdict(deque)
        for listed_on, trait in sorted(waiting, key=lambda pair: pair[0]):
            if days := self._days(kind, trait):
                queues[days].append((listed_on, trait))
        after, start = "the approval", career.approved.day
        while any(queues.values()):
            choices = (
                Lesson(first, days, after, start, max(listed_on, days_after(start, days)))
                for days, queue in queues.items()
                for listed_on, first in islice(queue, 1)
            )
            # Of two that are ready on one day, the slower goes first, which leaves the shorter wait.
            lesson = min(choices, key=lambda choice: (choice.learned, -choice.days))
            yield lesson
            queues[lesson.days].popleft()
            after, start = f"learning {_titled(lesson.trait)}", lesson.learned

    def _days(self, kind: Kind, trait: Trait) -> int:
        return max(0, int(self._numbers.value(kind.table.wait_days, about(trait))))


def _titled(trait: Trait) -> str:
    return f"{trait.label} {trait.rank_text(trait.level)}" if trait.ranked else trait.label


def _chosen(kind: Kind, choice: Trait) -> str:
    """A race that states another type for itself is another race."""
    group = kind.table.written == "race" and (kind.group(choice) or next(iter(kind.table.groups)))
    return (choice.label or "blank") + (f" ({group})" if group else "")
