"""The checks that follow from a game file, and the game's own."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import NamedTuple

from wikibot.model.findings import Check, Finding, Place, Spot, define
from wikibot.systems.checks import WAIT_FOR_STAFF, needs_more
from wikibot.systems.datafile import formulas
from wikibot.systems.datafile.definition import Creation, OwnCheck
from wikibot.systems.datafile.evaluation import EarningsUnknown, Evaluation
from wikibot.systems.datafile.formulas import ABOUT_A_TRAIT
from wikibot.systems.datafile.pricing import Charge, Pricing, allowances
from wikibot.systems.datafile.rulebook import GameTrait, Kind, Rulebook, rank_text
from wikibot.systems.datafile.wording import in_words, requirement_in_words
from wikibot.systems.model import Career, Currency, Trait
from wikibot.words import counted, fold, listed, number, squashed

OVERSPENT = define("overspent", "error", "The sheet spends more than the character has earned.")
POOL_OVERSPENT = define(
    "pool-overspent", "error", "The sheet takes more from one of the game's separate pools than it may."
)
RANK_OUT_OF_RANGE = define("rank-out-of-range", "error", "A rank is lower or higher than the game allows.")
PYRAMID_BROKEN = define(
    "pyramid-broken", "error", "Each rank needs at least as many traits at the rank below it."
)
TOO_MANY = define("too-many", "error", "The sheet has more traits of one kind than the game allows.")
TOO_FEW = define("too-few", "error", "The sheet has fewer traits of one kind than the game asks for.")
REFUND_TOO_LARGE = define(
    "refund-too-large", "error", "Flaws or low ranks give back more points than the game allows."
)
PREREQUISITE_MISSING = define(
    "prerequisite-missing", "error", "A trait needs another trait, or a rank, that the sheet does not have."
)
CREATION_LIMIT = define(
    "creation-limit",
    "error",
    """A new character takes more, or goes higher, than the game allows at creation. The creation build is
    the sheet as staff first approved it, or the whole of a draft.""",
)
CHANGE_NEEDS_REVIEW = define(
    "change-needs-review",
    "review",
    "A trait of a kind that staff look at is new, higher or different since the last approval.",
)
CHANGE_FORBIDDEN = define(
    "change-forbidden", "error", "A trait that is fixed at approval is new, higher or different since then."
)
STANDARD = {
    check.code: check
    for check in (
        *(OVERSPENT, POOL_OVERSPENT, RANK_OUT_OF_RANGE, PYRAMID_BROKEN, TOO_MANY, TOO_FEW, REFUND_TOO_LARGE),
        *(PREREQUISITE_MISSING, CREATION_LIMIT, CHANGE_NEEDS_REVIEW, CHANGE_FORBIDDEN),
    )
}


_Subject = str | Callable[[Trait], str]


def _own(trait: Trait) -> str:
    return trait.subject


def own_checks(book: Rulebook) -> dict[str, Check]:
    """The checks that a game declares under `checks`, by code."""
    found = {}
    for code, own in book.definition.checks.items():
        standard = STANDARD.get(own.replaces or "")
        explanation = own.explanation or (
            standard.explanation if standard else f"The rule is that {in_words(own.rule or 0, book)}."
        )
        severity = own.severity or (standard.severity if standard else "error")
        found[code] = Check(code, severity, explanation)
    return found


class PoolBalance(NamedTuple):
    """How one pool stands for one build."""

    name: str
    source: str
    size: int
    minimum: int
    charges: list[Charge]

    @property
    def left(self) -> int:
        return self.size - sum(charge.points for charge in self.charges)

    @property
    def arithmetic(self) -> str:
        on = listed(f"{number(c.points)} on {c.item}" for c in self.charges if c.points)
        spends = f"{number(self.size - self.left)}: {on}" if on else "none"
        keeps = f" At least {number(self.minimum)} must be left." if self.minimum else ""
        gives = f"{self.source} gives {Currency(self.name).amount(self.size)}"
        return f"{gives}, and the sheet spends {spends}.{keeps}"

    def amount(self, points: int) -> str:
        """Once the arithmetic has named the pool, "2 points" is enough for 2 skill points."""
        return Currency(self.name.split()[-1]).amount(points)


def pool_balances(pricing: Pricing) -> Iterator[PoolBalance]:
    numbers = pricing.numbers
    for name, pool in pricing.book.definition.pools.items():
        with suppress(EarningsUnknown):
            if not numbers.unmet(pool.needs):
                source, size = numbers.sentence(pool.source), numbers.value(pool.size)
                yield PoolBalance(name, source, size, pool.minimum, pricing.paid_from(name))
            elif unpaid := pricing.lawfully_paid_from(name):
                yield PoolBalance(name, "For this character the game", 0, 0, unpaid)


class Checker:
    """Finds the rules that one build breaks."""

    def __init__(self, pricing: Pricing, own: dict[str, Check]) -> None:
        self._pricing, self._own = pricing, own
        self._book, self._numbers = pricing.book, pricing.numbers

    def findings(self) -> Iterator[Finding]:
        joint_rules = self._counts, self._pyramid, self._refunds, self._creation
        for kind in self._book.kinds:
            for trait in self._numbers.traits(kind):
                start = self._numbers.start(kind, trait.name)
                try:
                    if found := self._prerequisites(kind, trait, start) or self._range(kind, trait, start):
                        yield found
                except EarningsUnknown:
                    continue
            for rule in joint_rules if kind.has_joint_limits else ():
                with suppress(EarningsUnknown):
                    yield from rule(kind)
        yield from self._pools()
        for code, own in self._book.definition.checks.items():
            if own.rule is not None:
                with suppress(EarningsUnknown):
                    yield from self._own_rule(self._own[code], own, own.rule)

    def changes(self, career: Career) -> Iterator[Finding]:
        """What is new, higher or different since approval. Lowering is checked alike for every system."""
        for kind in self._book.kinds:
            for trait in self._numbers.traits(kind) if kind.after_approval in ("review", "fixed") else ():
                before = career.approved.build.get(trait.key)
                if trait.key in career.renamed or not (change := self._change(kind, before, trait)):
                    continue
                check, fix = CHANGE_NEEDS_REVIEW, WAIT_FOR_STAFF
                if kind.after_approval == "fixed":
                    check, fix = CHANGE_FORBIDDEN, "Put it back, or ask staff to approve the change."
                subject = f"{fold(trait.label) * (kind.shape != 'number')} {fold(trait.description)}".strip()
                yield self._finding(check, kind.key, change, fix, trait, trait.level * kind.ranked, subject)

    def _change(self, kind: Kind, before: object, trait: GameTrait) -> str | None:
        old = before if isinstance(before, GameTrait) else None
        if kind.ranked:
            was, low = old.level if old else 0, kind.table.minimum
            name = f"The {kind.singular}" if kind.shape == "number" else trait.label
            # Staff who approved a rank below the lowest do not need to see it corrected.
            lowest = low if old and isinstance(low, int) else self._numbers.start(kind, trait.name)
            if trait.level > max(was, lowest):
                return f"{name} went up from {trait.rank_text(was)} to {trait.rank_text(trait.level)}."
        elif not old:
            return f"The {kind.singular} {trait.label} is new since approval."
        elif fold(old.label) != fold(trait.label):
            return f"The {kind.singular} was {old.label or 'blank'}, and is now {trait.label or 'blank'}."
        elif fold(old.description) != fold(trait.description):
            return f"The {kind.singular} {trait.label} has changed since approval."
        return None

    def _finding(
        self, check: Check, on: str, message: str, fix: str, at: Place, extent: int, subject: _Subject = ""
    ) -> Finding:
        """Make a finding, in the game's own code and words if it replaces this check for this kind or pool.

        A `subject` that is a function is asked about the trait `at`. One that is text is prefixed with `on`,
        unless the code is the game's own and so already tells the kinds apart.
        """
        trait, prefix = at if isinstance(at, GameTrait) else None, f"{fold(on)} "
        if code := self._book.replacements.get((check.code, on)):
            own = self._book.definition.checks[code]
            prefix = "" if own.on else prefix
            message = self._numbers.sentence(own.message, trait) or message
            check, fix = self._own[code], self._numbers.sentence(own.fix, trait) or fix
        about = subject(trait) if trait and callable(subject) else f"{prefix}{subject}".strip()
        return check(message, fix, at, subject=about, extent=extent)

    def _prerequisites(self, kind: Kind, trait: GameTrait, start: int) -> Finding | None:
        if not trait.name or trait.level <= start:
            return None
        unmet = self._numbers.unmet(kind.table.needs, trait)
        if kind.requires:
            unmet += self._numbers.unmet(kind.requires.get(squashed(trait.name), []), trait)
        if not unmet:
            return None
        fix = f"Set it to {trait.rank_text(start)}" if kind.ranked else "Remove it"
        needs = requirement_in_words(tuple(unmet), self._book)
        message, fix = f"{trait.label} needs {needs}.", f"{fix}, or take what it needs."
        extent = trait.level - start
        return self._finding(PREREQUISITE_MISSING, kind.key, message, fix, trait, extent, needs_more)

    def _range(self, kind: Kind, trait: GameTrait, start: int) -> Finding | None:
        if not kind.ranked:
            return None
        minimum, maximum = kind.bounds(trait.name)
        low = start if minimum is None else self._numbers.value(minimum, trait)
        high = trait.level if maximum is None else self._numbers.value(maximum, trait)
        if low <= trait.level <= high:
            return None
        limit, verb = (low, "starts") if trait.level < low else (high, "stops")
        rank, bound = trait.rank_text(trait.level), trait.rank_text(limit)
        message, fix = f"{trait.label} is {rank}, but it {verb} at {bound}.", f"Set it to {bound}."
        return self._finding(RANK_OUT_OF_RANGE, kind.key, message, fix, trait, abs(trait.level - limit), _own)

    def _counts(self, kind: Kind) -> Iterator[Finding]:
        table, value = kind.table, self._numbers.value
        if table.max_count is None and table.min_count is None and table.max_each is None:
            return
        taken = self._numbers.taken(kind)
        has = f"The sheet has {several(len(taken), kind)}"
        if table.max_count is not None and (extra := len(taken) - (most := value(table.max_count))) > 0:
            at = taken[-1] if taken else Spot(kind.field)
            yield self._finding(
                TOO_MANY, kind.key, f"{has}, but may have {most}.", f"Remove {extra}.", at, extra
            )
        if table.min_count is not None and (short := (least := value(table.min_count)) - len(taken)) > 0:
            message, fix = f"{has}, but needs {least}.", f"Add {short}."
            if kind.shape == "choice":
                message, fix = f"The sheet has no {kind.singular}.", f"Fill in “{kind.field}”."
            yield self._finding(TOO_FEW, kind.key, message, fix, Spot(kind.field), short)
        by_name = defaultdict(list)
        for trait in taken if table.max_each is not None else ():
            by_name[fold(trait.name)].append(trait)
        for name, held in by_name.items():
            if (extra := len(held) - (most := value(table.max_each or 0, held[-1]))) > 0:
                message = f"{held[-1].name} has {several(len(held), kind)}, but may have {most}."
                yield self._finding(TOO_MANY, kind.key, message, f"Remove {extra}.", held[-1], extra, name)

    def _pyramid(self, kind: Kind) -> Iterator[Finding]:
        taken = self._numbers.taken(kind) if kind.table.pyramid else []
        at_rank = Counter(trait.level for trait in taken)
        for rank, trait in sorted({trait.level: trait for trait in taken}.items(), reverse=True):
            if rank > kind.table.start + 1 and (extra := at_rank[rank] - at_rank[rank - 1]) > 0:
                upper, lower = trait.rank_text(rank), trait.rank_text(rank - 1)
                message = (
                    f"The sheet has {several(at_rank[rank], kind)} at {upper} and {at_rank[rank - 1]} at"
                    f" {lower}, but each rank needs at least as many at the rank below it."
                )
                fix = f"Add {extra} at {lower}, or have fewer at {upper}."
                yield self._finding(PYRAMID_BROKEN, kind.key, message, fix, trait, extra, str(rank))

    def _refunds(self, kind: Kind) -> Iterator[Finding]:
        if kind.table.max_refund is None:
            return
        refunds = [charge for charge in self._pricing.charges_of(kind) if charge.points < 0]
        total, most = -sum(charge.points for charge in refunds), self._numbers.value(kind.table.max_refund)
        if refunds and total > most:
            amount = Currency(refunds[0].pool or self._book.definition.currency).amount
            message = f"The sheet gets back {amount(total)} for its {kind.field}, but the most is {most}."
            fix = f"Give up {amount(total - most)} of that."
            yield self._finding(REFUND_TOO_LARGE, kind.key, message, fix, refunds[-1].trait, total - most)

    def _creation(self, kind: Kind) -> Iterator[Finding]:
        if not (creation := kind.table.creation):
            return
        for trait in self._numbers.taken(kind) if creation.maximum is not None else ():
            most = max(
                self._numbers.value(creation.maximum or 0, trait), self._numbers.start(kind, trait.name)
            )
            if (extra := trait.level_at_creation - most) > 0:
                rank, bound = trait.rank_text(trait.level_at_creation), trait.rank_text(most)
                message = f"{trait.label} is {rank} at creation, but a new character stops at {bound}."
                yield self._finding(
                    CREATION_LIMIT, kind.key, message, f"Set it to {bound}.", trait, extra, _own
                )
        if creation.spread:
            yield from self._spread(kind, creation)
        if creation.free is None or creation.cost is not None:
            return
        used = self._pricing.used_at_creation(kind, creation)
        for group, allowed in allowances(creation.free, used).items():
            if (extra := used[group] - allowed) > 0:
                message = creation_arithmetic(kind, creation.free, used)
                fix = f"Take {extra} from {group or f'your {kind.field}'}."
                at = self._numbers.taken(kind, group)[-1]
                yield self._finding(CREATION_LIMIT, kind.key, message, fix, at, extra, fold(group or ""))

    def _spread(self, kind: Kind, creation: Creation) -> Iterator[Finding]:
        taken = self._numbers.taken(kind)
        created = [t for t in taken if t.level_at_creation > self._numbers.start(kind, t.name)]
        created.sort(key=lambda trait: -trait.level_at_creation)
        spread = sorted(creation.spread, reverse=True)
        limits = [*spread, *(self._numbers.start(kind, trait.name) for trait in created[len(spread) :])]
        over = [(t, most) for t, most in zip(created, limits, strict=False) if t.level_at_creation > most]
        if over:
            has = listed(rank_text(trait.level_at_creation, kind.words) for trait in created)
            given = listed(rank_text(rank, kind.words) for rank in spread)
            message = f"At creation the {kind.field} are {has}, but the ranks to give out are {given}."
            fix = f"Lower {listed(f'{trait.label} to {trait.rank_text(most)}' for trait, most in over)}."
            extent = sum(trait.level_at_creation - most for trait, most in over)
            yield self._finding(CREATION_LIMIT, kind.key, message, fix, over[0][0], extent, "spread")

    def _pools(self) -> Iterator[Finding]:
        for balance in pool_balances(self._pricing):
            if (extra := balance.minimum - balance.left) > 0:
                fix = f"Spend {balance.amount(extra)} less, starting with what you raised last."
                at = self._trait_in(self._book.definition.pools[balance.name].size)
                at = at or (balance.charges[-1].trait if balance.charges else None)
                place = Spot(at.field, at.line) if at else Spot()
                yield self._finding(POOL_OVERSPENT, balance.name, balance.arithmetic, fix, place, extra)

    def _trait_in(self, formula: int | str) -> GameTrait | None:
        """The first trait that a formula names, which is where its finding points."""
        words = [getattr(node, "id", "") for node in formulas.references(formulas.parse(str(formula)))]
        named = (
            self._book.trait(word) for word in words if word not in ABOUT_A_TRAIT and self._book.lists(word)
        )
        traits = (
            trait for kind, name, _ in named for trait in self._numbers.traits(kind) if trait.name == name
        )
        return next(traits, None)

    def _own_rule(self, check: Check, own: OwnCheck, rule: str) -> Iterator[Finding]:
        numbers: Evaluation = self._pricing.at_creation.numbers if own.at_creation else self._numbers
        for trait in numbers.taken(self._book.kind(own.on)) if own.on else [None]:
            if not numbers.value(rule, trait):
                breaks = f"{trait.label if trait else 'The sheet'} breaks a rule. {check.explanation}"
                message = numbers.sentence(own.message, trait) or breaks
                fix = numbers.sentence(own.fix, trait) or (
                    WAIT_FOR_STAFF
                    if check.severity == "review"
                    else "Change the sheet, or ask staff to allow it."
                )
                subject, extent = needs_more(trait) if trait else "", numbers.shortfall(rule, trait)
                yield check(message, fix, trait or self._trait_in(rule), subject=subject, extent=extent)


def creation_arithmetic(kind: Kind, free: int | list[int], used: dict[str | None, int]) -> str:
    if isinstance(free, int):
        what = f"{kind.label} get {counted(free, 'free rank')}"
        if not kind.ranked:
            what = f"{several(free, kind)} {'is' if free == 1 else 'are'} free"
        return f"{what} at creation, and the sheet takes {used[None]}."
    takes = listed(f"{ranks} for {group}" for group, ranks in used.items())
    given = listed(map(str, free))
    return f"At creation the groups of {kind.field} get {given} ranks, in any order. The sheet takes {takes}."


def several(count: int, kind: Kind) -> str:
    return f"{count} {kind.singular if count == 1 else kind.field}"
