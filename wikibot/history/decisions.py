"""Staff's decisions: the entries that accept or refuse one item, such as a claim.

A decision names its item by a key. A claim's key comes from the revisions that wrote it, so if the player
changes the claim before staff save, the decision does not apply and the claim is listed again. A decision
counts by who saved it, like any entry. Of two that disagree, the later one stands.

    Edit                                  shown   vouched   Result
    Alice adds a grant of 9               9       -         A claim, with the key K.
    Staff add accepted, item=K            9       9         It pays 9.
    Alice changes the grant to 90         90      9         It pays 9, and the change has the key L.
    Staff add refused, item=L             90      9         The same, but it no longer waits for staff.
    Staff remove their first decision     90      -         It pays nothing.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from datetime import date
from typing import Any, NamedTuple

from wikibot.history.record_tracking import Acceptance, R, TrackedRecord
from wikibot.model.findings import Choice, Finding, Severity
from wikibot.model.page import Revision, digest_of
from wikibot.parsing.records import ACCEPTED, REFUSED, Entry
from wikibot.words import shortened

_KEY_DIGITS = 20
"""Enough that a player cannot make up two items with one key."""
_NOTE_CHARACTERS = 160


class Decision(NamedTuple):
    """Staff's answer about one item, and the revision in which they saved it."""

    accepts: bool
    entry: Entry
    voucher: Revision


Decisions = Mapping[str, Decision]
"""The decision that stands on each item of a page, by the item's key."""


def standing_decisions(records: Iterable[TrackedRecord[Entry]]) -> dict[str, Decision]:
    saved = [
        Decision(tracked.vouched.type == ACCEPTED, tracked.vouched, tracked.voucher)
        for tracked in records
        if tracked.vouched and tracked.vouched.item and tracked.voucher and not tracked.vouched.fault
    ]
    standing: dict[str, Decision] = {}
    for decision in sorted(saved, key=lambda decision: decision.voucher.moment):
        earlier = standing.get(decision.entry.item)
        if not earlier or earlier.accepts != decision.accepts:
            standing[decision.entry.item] = decision
    return standing


def is_accepted(item: str, decisions: Decisions) -> bool:
    return item in decisions and decisions[item].accepts


def item_key(*parts: str | int) -> str:
    """Hash what identifies an item. Wikis store these keys, so no caller may change its parts."""
    return digest_of("\n".join(map(str, parts)), _KEY_DIGITS)


def short_digest(revision: Revision) -> str | None:
    """Return what an approval says of the text that it covers, besides the revision's number."""
    return revision.digest and revision.digest[:_KEY_DIGITS]


def approval_of(revision: Revision, label: str, day: date | None = None) -> Choice:
    """Return the choice that approves a sheet as it stood in one revision."""
    return Choice.of(label, "approved", date=day, revision=revision.id, digest=short_digest(revision))


def record_key(tracked: TrackedRecord[Any], *context: int) -> str:
    """Return the key of a claim, or of someone's change to staff's record."""
    return item_key(*tracked.id, tracked.last_edit.revision.id, int(tracked.shown is None), *context)


def decided(tracked: TrackedRecord[R], item: str, decisions: Decisions) -> TrackedRecord[R]:
    """Take back each acceptance that no longer stands, and vouch for the record if `item` is accepted."""
    while tracked.acceptance and not is_accepted(tracked.acceptance.item, decisions):
        before = tracked.acceptance.before
        tracked = replace(
            tracked, vouched=before.vouched, voucher=before.voucher, acceptance=before.acceptance
        )
    is_waiting = tracked.is_tampered or (tracked.is_claim and tracked.shown)
    if not is_waiting or not is_accepted(item, decisions):
        return tracked
    _, entry, voucher = decisions[item]
    return replace(tracked.vouch(voucher), acceptance=Acceptance(item, entry.revision, tracked))


class Question(NamedTuple):
    """What staff are asked about a finding. `accept` and `refuse` label the answers that are on offer."""

    item: str
    accept: str | None
    refuse: str | None = None
    fix_if_refused: str = ""
    severity_if_refused: Severity = "warning"
    page: str | None = None
    """The page that holds the decision, when that is not the sheet."""
    code: str | None = None
    revision: int | None = None
    """For a claim to an approval or a waiver, the revision of the sheet that accepting it covers."""


def asked(finding: Finding, question: Question, decisions: Decisions) -> Finding:
    """Add staff's choices to a finding. If they have refused its item, tell the player so."""

    def choice(label: str, kind: str, revision: int | None = None) -> Choice:
        note = f"{label}. {shortened(finding.message.replace(' waits for', ' waited for'), _NOTE_CHARACTERS)}"
        fields = {"note": note, "code": question.code, "revision": revision, "item": question.item}
        return Choice.of(label, kind, page=question.page, **fields)

    accept = (choice(question.accept, ACCEPTED, question.revision),) if question.accept else ()
    decision = decisions.get(question.item)
    if not decision or decision.accepts or not question.refuse:
        refuse = (choice(question.refuse, REFUSED),) if question.refuse else ()
        return replace(finding, item=question.item, choices=accept + refuse)
    message = finding.message.replace(" waits for staff", " does not count")
    return replace(
        finding,
        severity="error" if finding.severity == "error" else question.severity_if_refused,
        message=f"{message} {decision.voucher.user or 'Staff'} refused this on {decision.voucher.day}.",
        fix=question.fix_if_refused or finding.fix,
        item=question.item,
        choices=accept,
        refused=True,
    )
