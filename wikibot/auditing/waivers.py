"""Marks the findings that staff have allowed, by a waiver of their code or by a decision on one of them."""

from dataclasses import replace
from functools import cache
from math import inf

from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.history.decisions import Decisions, Question, asked, item_key
from wikibot.history.entries import of_type, revision_seen
from wikibot.model.findings import Finding, Spot, all_read, define
from wikibot.systems.base import known_codes
from wikibot.words import nearest, quoted

UNKNOWN_WAIVER = define(
    "unknown-waiver", "review", "A waiver names a code that no check has, so it allows nothing."
)


def with_waivers(findings: list[Finding], now: Assessment, awards_at: AwardsAt) -> list[Finding]:
    """A waiver covers the findings of its code that were there when it was saved, and no worse."""
    allowed: list[tuple[tuple[str, str], int]] = []
    unknown = []
    codes = known_codes([now.system] if now.system else [])
    findings_at = cache(lambda saved: list(Assessment.when_saved(now.character, saved, awards_at).findings()))
    for counted in of_type("waiver", now.entries, now.day):
        entry = counted.entry
        if entry.code not in codes:
            message = f"A waiver names {quoted(entry.code)}."
            message += f" The nearest code is {nearest(entry.code, codes)}."
            at = Spot("code", entry.line)
            unknown.append(UNKNOWN_WAIVER(message, "Ask staff to correct it.", at, subject=entry.code))
        elif any(finding.code == entry.code for finding in findings):
            then = findings_at(revision_seen(now.page, counted)) if now.page.has_history else findings
            allowed += ((found.identity, found.extent) for found in then if found.code == entry.code)
    most = dict(sorted(allowed))
    decisions = now.character.decisions(now.revision)
    findings = [_decided(found, now.page.id, decisions) for found in findings]
    return [
        replace(found, waived=True) if found.extent <= most.get(found.identity, -inf) else found
        for found in (*findings, *unknown)
    ]


def _decided(finding: Finding, page_id: int, decisions: Decisions) -> Finding:
    """Apply or offer a decision on a broken rule. Its key ends with the extent, up to which it is allowed."""
    if finding.item or finding.choices or finding.severity == "warning" or not all_read([finding]):
        return finding
    prefix = f"{item_key(page_id, *finding.identity)}-"
    extents = (
        item.removeprefix(prefix) for item, d in decisions.items() if d.accepts and item.startswith(prefix)
    )
    if any(extent.isdecimal() and finding.extent <= int(extent[:12]) for extent in extents):
        return replace(finding, waived=True)
    item = f"{prefix}{max(0, finding.extent)}"
    if finding.severity == "error":
        return asked(finding, Question(item, "Accept as an exception"), decisions)
    # A finding on another page is about staff's own record, so there is no player to refuse.
    refuse = None if finding.page else "Refuse, have it changed"
    return asked(finding, Question(item, "Accept it as written", refuse, "Change it.", "error"), decisions)
