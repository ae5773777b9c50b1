"""Asks staff about a total that they typed, if no record explains it."""

from collections.abc import Iterator
from dataclasses import replace

from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.model.decisions import entry_text
from wikibot.model.findings import Finding, define
from wikibot.model.page import Revision
from wikibot.model.summaries import Job
from wikibot.parsing.layout import EARNED, FORTUNE
from wikibot.records.answers import NOTHING_TO_DO, Question, asked, item_key
from wikibot.records.entries import of_type
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import number, signed

TOTAL_TYPED = define(
    "total-typed",
    "review",
    """Staff typed a new total on an approved sheet, and no grant or plot explains it. A total only displays
    the records, so the difference is not paid yet. The figure stays until staff grant the difference from the
    dashboard, or dismiss it.""",
    names_its_place=True,
)


def typed_total(now: Assessment, awards_at: AwardsAt) -> list[Finding]:
    """Ask about the total earned that staff last typed; or else about what they typed as left."""
    for name in (EARNED, FORTUNE):
        if not (typing := next(_typings(now, name), None)):
            continue
        revision, before, typed = typing
        then = Assessment.when_saved(now.character, revision, awards_at).spent if name == FORTUNE else 0
        if then is None:
            return []
        # A record that staff add afterwards explains it too.
        right = exact(now.ledger.earned_on(revision.day) - then)
        if min(before, right) <= typed <= max(before, right) or typed == now.ledger.earned - then:
            return []
        return _question(now, revision, name, typed, right)
    return []


def _typings(now: Assessment, name: str) -> Iterator[tuple[Revision, Points, Points]]:
    """Yield staff's edits to a count since the bot last wrote it, newest first, with both its figures."""
    character, revisions = now.character, now.page.revisions
    starts = of_type("approved", now.entries)[:1] + of_type("opening", now.entries)
    start = max(each.voucher.moment for each in starts)
    for earlier, revision in zip(revisions[-2::-1], revisions[::-1], strict=False):
        if revision.moment <= start:
            return
        is_bots = character.context.is_bots(revision, Job.COUNTS)
        if is_bots or (character.context.staff.saved(revision) and not revision.is_undo and not revision.job):
            before, after = character.count(earlier, name), character.count(revision, name)
            if is_bots and before != after:
                return
            if before is not None and after is not None and before != after:
                yield revision, before, after


def _question(now: Assessment, revision: Revision, name: str, typed: Points, right: Points) -> list[Finding]:
    difference, currency = exact(typed - right), now.currency
    what = f"{currency.amount(typed)} {'earned' if name == EARNED else 'left'}"
    message = f"On {revision.day}, {revision.user} typed {what}, and the records give {number(right)}."
    finding = TOTAL_TYPED(message, NOTHING_TO_DO, subject=name, revision=revision.id)
    about = f"{signed(difference)} {currency.name} for {now.page.display_title}, to make {what}"
    question = Question(
        item_key("typed", revision.time, typed, right), about, now.page.destination, no="dismiss"
    )
    grant = entry_text("grant", date=revision.day, bp=difference, note=f"To make the {what} that staff typed")
    accept, dismiss = question.decisions()
    decisions = (
        replace(accept, also=(grant,)),
        replace(dismiss, about=f"the {what} typed on {now.page.display_title}"),
    )
    if (answer := now.character.answers(now.revision).get(question.item)) and answer.accepts:
        return []
    return [replace(found, decisions=decisions) for found in asked(finding, question, answer)]
