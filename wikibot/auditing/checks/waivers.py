"""Marks the findings that staff have allowed, by a waiver of their code or by a decision on one of them."""

from dataclasses import replace
from functools import cache
from math import inf

from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.games.game import known_codes
from wikibot.model.findings import Finding, Spot, all_read, define
from wikibot.model.page import Page
from wikibot.parsing.checks import NOT_COUNTED
from wikibot.records import old_formats
from wikibot.records.answers import Answers, Question, accepting, asked, item_key
from wikibot.records.entries import of_type, revision_seen
from wikibot.words import nearest, quoted, shortened

UNKNOWN_WAIVER = define(
    "unknown-waiver",
    "review",
    "A waiver names a code that no check has, so it allows nothing.",
    names_its_place=True,
)


def with_waivers(findings: list[Finding], now: Assessment, awards_at: AwardsAt) -> list[Finding]:
    """A waiver covers the findings of its code that were there when it was saved, and no worse."""
    allowed: list[tuple[tuple[str, str], int]] = []
    unknown = []
    codes = known_codes([now.game] if now.game else [])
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
    answers = now.character.answers(now.revision)
    findings = [each for found in (*findings, *unknown) for each in _decided(found, now.page, answers)]
    return [
        replace(found, waived=True) if found.extent <= most.get(found.identity, -inf) else found
        for found in findings
    ]


def _decided(finding: Finding, page: Page, answers: Answers) -> list[Finding]:
    """Apply or offer a decision on a broken rule. Its key ends with the extent, up to which it is allowed."""
    has_own_question = finding.item or finding.decisions or finding.refusal
    if has_own_question or finding.severity == "warning" or not all_read([finding]):
        return [finding]
    prefix, old = f"{item_key(*finding.identity)}-", old_formats.answer_on_finding(finding, page.id, answers)
    item = f"{prefix}{max(0, finding.extent)}"
    extents = (key.removeprefix(prefix) for key, a in answers.items() if a.accepts and key.startswith(prefix))
    answer = answers.get(item, old)
    if accepting(answer) or any(each.isdecimal() and finding.extent <= int(each[:12]) for each in extents):
        return [replace(finding, waived=True)]
    is_error = finding.severity == "error"
    what = shortened(finding.message.rstrip("."), 120)
    about = f"this{' as an exception' * is_error} for {page.display_title}: {what}"
    # An error is the player's to fix already, and a finding about an entry has no player to refuse.
    can_refuse = not is_error and finding.code not in (UNKNOWN_WAIVER.code, NOT_COUNTED.code)
    question = Question(item, about, page.destination, "accept", "refuse", "Change it.", "error")
    return asked(finding, question if can_refuse else question._replace(no=None), answer)
