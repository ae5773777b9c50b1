"""Compares a sheet's counts (points earned, spent and left, and the next award) with their right values."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache

from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.checks.typed_totals import typed_total
from wikibot.auditing.statement import Counts, Payment
from wikibot.games.reading.assembly import Sheet
from wikibot.model.findings import Finding, define
from wikibot.model.page import Revision
from wikibot.model.summaries import Job
from wikibot.parsing.layout import COUNT_FIELDS, EARNED, FORTUNE, NEXT_AWARD, SPENT
from wikibot.records.answers import item_key
from wikibot.records.entries import of_type
from wikibot.records.ledger import LedgerLine
from wikibot.records.moves import page_key
from wikibot.records.replay import is_complete
from wikibot.wikitext.dates import read_date
from wikibot.wikitext.markup import Unreadable, is_nothing
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import quoted

COUNT_DIFFERS = define(
    "count-differs",
    "warning",
    """The sheet was never approved, and a total that a person typed differs from the bot's. The bot leaves
    it alone, because it may be a record from before the bot. Staff keep it with an opening entry.""",
)
COUNTS_HELD = define(
    "counts-held",
    "review",
    """The records behind the total that the bot last wrote no longer add up to it, even if later awards cover
    the loss. The cause may be a deleted plot, a hidden revision, a shorter staff list or new house rules. The
    sheet keeps its counts until staff restore what was lost, or accept the loss on the dashboard.""",
    section="Held",
)
_KEY_DIGITS = 8
"""The key of a hold is short, so that one link can release hundreds. No player can choose its parts."""
_MOST_NAMED = 4
"""As many changes as fit in an edit summary."""


def compare_counts(
    now: Assessment, spent: Points | None, awards_at: AwardsAt
) -> tuple[Counts, list[Finding]]:
    sheet, earned = now.sheet, now.earned
    if not sheet or earned is None or spent is None:
        return Counts(), []
    right = {
        EARNED: earned,
        SPENT: spent,
        FORTUNE: exact(earned - spent),
        NEXT_AWARD: now.ledger.next_award or "",
    }
    due = {name: str(value) for name, value in right.items() if not _shows(now, sheet, name, str(value))}
    findings = []
    if not now.ledger.approval:
        for name in [name for name in due if _is_typed(now.character, sheet, name)]:
            typed, value = quoted(sheet.text(name)), due.pop(name) or "blank"
            message = f"The sheet gives {sheet.values[name].field} as {typed}, and the bot makes it {value}."
            fix = "Blank the field to let the bot keep it."
            fix += " If yours is an older record, ask staff to enter it."
            findings.append(COUNT_DIFFERS(message, fix, sheet.values[name], subject=name))

    elif (EARNED in due or FORTUNE in due) and (findings := typed_total(now, awards_at)):
        due = {name: value for name, value in due.items() if name not in (EARNED, FORTUNE)}
    writes = _bot_writes(now.character)
    last, written = next(writes, (None, None))
    held, changes = False, []
    if last or EARNED in due:
        then = Assessment.when_saved(now.character, last, awards_at).ledger.lines if last else ()
        # If the records of that day no longer add up to what the bot wrote then, some have been lost.
        is_later = last and written is not None and now.day >= last.day
        unexplained = exact(sum(line.points for line in then) - (written or 0)) if is_later else 0
        if due and (earned != written or unexplained):
            changes = _difference(then, now.ledger.lines)
        if last and unexplained:
            changes.insert(0, LedgerLine(last.day, "opening", unexplained, "Recount of earlier records"))
        if last and (held := unexplained < 0):
            findings.append(_hold(now, last, written or 0, -unexplained))
    payment = _payment(last, written, writes) if last and written is not None else None
    named = tuple(changes[-_MOST_NAMED:])
    return Counts(due, written, named, len(changes) - len(named), held, payment), findings


def _hold(now: Assessment, last: Revision, written: Points, fall: Points) -> Finding:
    message = (
        f"On {last.day} the bot wrote {now.currency.amount(written)} earned, but the records of that day"
        f" now add up to {written - fall}. Today's total would be {now.earned}."
        f" {_cause_on_page(now, last, fall)}"
    )
    fix = "Nothing to do: the sheet keeps its counts until staff have looked."
    finding = COUNTS_HELD(
        message, fix, now.sheet.values.get(EARNED) if now.sheet else None, subject=str(written)
    )
    return replace(finding, item=item_key(page_key(now.page), last.time, fall)[:_KEY_DIGITS], since=last.id)


def _cause_on_page(now: Assessment, last: Revision, fall: Points) -> str:
    """Return a sentence on what the page's own history shows of a fall since the bot's write `last`."""
    if not is_complete(now.page):
        return "Part of this page's history is hidden or deleted."
    claims = [t for t in now.character.history.at(last.moment).records if t.shown and not t.counted]
    for user in dict.fromkeys(claim.last_edit.revision.user for claim in claims):
        theirs = [claim.shown for claim in claims if claim.shown and claim.last_edit.revision.user == user]
        starts_ledger = any(entry.type in ("approved", "opening") for entry in theirs)
        if starts_ledger or fall == sum(entry.bp or 0 for entry in theirs):
            return f"The entries saved by {user or 'a hidden author'} do not count."
    return "A plot's page may have been deleted, or the rules or the staff may have changed."


def _difference(before: Sequence[LedgerLine], after: Sequence[LedgerLine]) -> list[LedgerLine]:
    """Return the lines that have gone, with their sign reversed, and then the new ones."""

    def identity(line: LedgerLine) -> object:
        day = None if line.source == "creation" else line.date
        return line.source, line.points, day, line.revision if line.source in ("plot", "grant") else None

    def without(lines: Sequence[LedgerLine], others: Sequence[LedgerLine]) -> Iterator[LedgerLine]:
        matches = Counter(map(identity, others))
        for line in lines:
            matches[identity(line)] -= 1
            if matches[identity(line)] < 0:
                yield line

    gone = [
        replace(line, points=-line.points, reason=f"Reversal of {line.reason}")
        for line in without(before, after)
    ]
    return [*gone, *(without(after, before) if before else after)]


def _shows(now: Assessment, sheet: Sheet, name: str, value: str) -> bool:
    """Whether a count is right. The wiki's own template may have no place for it, and then it is left out."""
    vocabulary, use = now.character.context.vocabulary, sheet.use
    if use.template in vocabulary.own_templates and name != EARNED and name not in sheet.values:
        own_names = now.character.context.settings.templates[use.role].fields
        if not any(vocabulary.ours(use.role, theirs) == name for theirs in own_names):
            return True
    if name != NEXT_AWARD:
        return str(now.character.count(now.revision, name)) == value
    if is_nothing(text := sheet.text(name)):
        return not value
    try:
        return str(read_date(text)) == value
    except Unreadable:
        return False


def _bot_changes(character: CharacterPage, names: tuple[str, ...], *jobs: Job) -> Iterator[Revision]:
    """The revisions in which the bot changed any of these fields, newest first."""

    def texts(revision: Revision) -> list[str]:
        sheet = character.sheet(revision)
        return [sheet.text(name) if sheet else "" for name in names]

    revisions = character.page.revisions
    for index in reversed(range(len(revisions))):
        revision = revisions[index]
        is_bots = any(character.context.is_bots(revision, job) for job in jobs)
        if is_bots and (index == 0 or texts(revision) != texts(revisions[index - 1])):
            yield revision


def _is_typed(character: CharacterPage, sheet: Sheet, name: str) -> bool:
    """Whether a count holds a value that a person put there."""
    if name not in sheet.values or (is_nothing(sheet.text(name)) and "{{" not in sheet.values[name].raw):
        return False
    # A revert or an undo brings back the bot's own number, so look for any time the bot wrote this one.
    bots = map(character.sheet, _bot_changes(character, (name,), Job.COUNTS))
    return not any(written and written.text(name) == sheet.text(name) for written in bots)


def _bot_writes(character: CharacterPage) -> Iterator[tuple[Revision, Points]]:
    """Yield the bot's count edits that were not undone, newest first, each with its total earned."""
    set_earned = cache(lambda: set(_bot_changes(character, (EARNED,), Job.COUNTS)))
    undone = 0
    for revision in _bot_changes(character, COUNT_FIELDS, Job.COUNTS, Job.UNDO):
        if revision.job == Job.UNDO:
            undone += 1
        elif undone:
            undone -= 1
        elif (earned := character.count(revision, EARNED)) is not None:
            is_approved = of_type("approved", character.entries(revision))
            # On a draft, the bot fills blanks beside a figure that a person typed.
            if is_approved or revision in set_earned():
                yield revision, earned


def _payment(revision: Revision, after: Points, earlier: Iterator[tuple[Revision, Points]]) -> Payment | None:
    for previous, before in earlier:
        if before != after:
            return Payment(revision.id, revision.day, before, after) if before < after else None
        revision = previous
    return None
