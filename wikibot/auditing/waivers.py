"""Marks the findings that staff have allowed."""

from dataclasses import replace
from functools import cache
from math import inf

from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.model.findings import Finding, Spot, define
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
    for day, entry, voucher in now.entries:
        if entry.type != "waiver" or day > now.day:
            continue
        if entry.code not in codes:
            message = f"A waiver names {quoted(entry.code)}."
            message += f" The nearest code is {nearest(entry.code, codes)}."
            at = Spot("code", entry.line)
            unknown.append(UNKNOWN_WAIVER(message, "Ask staff to correct it.", at, subject=entry.code))
        elif any(finding.code == entry.code for finding in findings):
            for finding in findings_at(voucher) if now.page.has_history else findings:
                if finding.code == entry.code:
                    allowed.append((finding.identity, finding.extent))
    most = dict(sorted(allowed))
    return [
        replace(found, waived=True) if found.extent <= most.get(found.identity, -inf) else found
        for found in (*findings, *unknown)
    ]
