"""One character as the script takes it: what the bot read, what was paid, and what may not be lowered.

The script reads no sheet itself, and prices a change by today's rules. Where the character's past makes a
change cost something else, as when a purchase is taken back at its old price, a correction says so.
Undoing a change may also alter the price of what was bought while it stood. Only a replay of the history
shows that, so the script then calls its totals an estimate.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from wikibot.auditing.assessment import Assessment
from wikibot.auditing.purchases.account import Account, added
from wikibot.auditing.purchases.lots import Leg, absent
from wikibot.builder.data_page import as_comment
from wikibot.builder.game_data import Json
from wikibot.builder.install import is_installed
from wikibot.games.core.breaches import breaches
from wikibot.games.core.holdings import Paid
from wikibot.games.core.pricing import Pricing
from wikibot.games.model import Build, Key, Trait
from wikibot.games.reading.assembly import Sheet
from wikibot.games.wording.findings import finding_for
from wikibot.model.findings import Finding
from wikibot.words import fold

__all__ = ["is_installed", "published"]
_MOST_LEVELS = 12
_MOST_NOTES = 25


def published(now: Assessment, findings: Sequence[Finding]) -> str:
    """The comment that ends a statement page. `Standing` in script/types.d.ts describes its data."""
    if not (sheet := now.sheet) or not now.spending or sheet.game is not now.game:
        return ""
    accounts, account, build = now.spending.accounts, now.spending.now, sheet.build
    open_findings = [finding for finding in findings if not finding.waived]
    has_errors = any(finding.severity == "error" for finding in open_findings)
    floors = now.progression.baseline.floors() if now.progression and account.creation else {}
    raised, excused = _raised_by_script(now, account, build, open_findings)
    data = {
        "game": sheet.game.id,
        "earned": now.earned,
        "isApproved": bool(account.creation),
        "isWhole": now.is_whole and not now.spending.doubt,
        "hasErrors": has_errors,
        "readings": _readings(now, sheet),
        "build": [_trait(trait) for trait in build.values()],
        "paid": _paid(account.paid_for(build)) if account.creation else [],
        "created": {_key(key): level for key, level in (account.created or {}).items() if level},
        "floors": {_key(key): levels for key, levels in floors.items()},
        "corrections": dict(_corrections(account, build, {} if has_errors else floors)),
        "changed": sorted({_key(each.trait) for each in accounts.purchases}) if accounts else [],
        "excused": excused,
        "notes": [
            [list(map(_key, f.traits)), f.field, f.severity, f"{f.message} {f.fix}"]
            for f in open_findings
            if f.identity not in raised and (f.traits or f.check.hides_totals)
        ][:_MOST_NOTES],
        "lessons": [sentence for sentence, _ in now.lessons],
    }
    return as_comment(data)


def _key(key: Key) -> str:
    return ": ".join(key)


def _trait(trait: Trait) -> Json:
    given = {
        "detail": trait.detail,
        "description": trait.description,
        "terms": dict(trait.terms),
        "start": trait.start,
    }
    return {
        "kind": trait.kind,
        "name": trait.name,
        "level": trait.level,
        **{k: v for k, v in given.items() if v},
    }


def _paid(paid: Paid) -> list[list[Any]]:
    return [[_key(line.key), line.pool, points] for line, points in paid.items() if points]


def _readings(now: Assessment, sheet: Sheet) -> dict[str, list[Any]]:
    """For each field that holds purchases: its text, and the keys of the traits that were read in it."""
    names = now.character.context.assemblers[sheet.game.id].sorter.names
    keys: dict[str | None, list[str]] = defaultdict(list)
    for trait in sheet.build.values():
        keys[trait.field] += [_key(trait.key)] * bool(trait.line)
    return {
        field.written: [field.raw.strip(), keys[fold(field.written)]]
        for field in sheet.use.fields
        if field.raw.strip() and (names.is_purchase(field.written) or names.name_field(field.written))
    }


def _corrections(
    account: Account, build: Build, floors: dict[Key, list[tuple[int, int]]]
) -> Iterator[tuple[str, Json]]:
    """For each trait and each level that it has had, what going there costs besides today's price."""
    for key in {**account.lots.by_key, **account.refused} if account.creation else ():
        lots = account.lots.by_key.get(key, ())
        if not (trait := build.get(key) or (lots and absent(lots[-1].trait))):
            continue
        held = [lot.trait.level for lot in lots]
        has_floor = key in floors and not trait.is_choice and not account.game.may_lower(trait, build)
        lowest = floors[key][0][0] if has_floor else min(0, trait.level, *held)
        levels = range(
            max(lowest, trait.level - _MOST_LEVELS), max([trait.level, *held]) + 1 + (key in account.refused)
        )
        found = {level: _correction(account, build, trait, level) for level in levels if level != trait.level}
        if any(found.values()):
            yield _key(key), {str(level): paid for level, paid in found.items()}


def _correction(account: Account, build: Build, old: Trait, level: int) -> list[list[Any]]:
    new = replace(
        old, level=level, start=account.game.book.by_noun[old.kind].start if not old.level else old.start
    )
    after = {key: trait for key, trait in {**build, old.key: new}.items() if trait.level or trait.start}
    usual = account.price_of(Leg(None, old, new), build, Pricing(account.game.book, after, account.created))
    before = added(account.paid_for(build), usual)
    return _paid(added(account.paid_for(after), {line: -points for line, points in before.items()}))


def _raised_by_script(
    now: Assessment, account: Account, build: Build, open_findings: list[Finding]
) -> tuple[set[tuple[str, str]], Json]:
    """The findings that the script works out itself, and how far each that is not open is allowed."""
    game, raised, excused = account.game, set(), {}
    numbers, still_open = account.numbers(build, now.funds), {finding.identity for finding in open_findings}
    for place, limit in enumerate(game.limits):
        for breach in () if limit.at_creation and account.creation else breaches([limit], numbers):
            raised.add(identity := finding_for(breach, game.checks, game.currency, now.funds).identity)
            if identity not in still_open and now.is_whole:
                about = _key(breach.scope.trait.key) if breach.scope.trait else breach.scope.group
                excused[f"{place} {about}"] = breach.excess
    return raised, excused
