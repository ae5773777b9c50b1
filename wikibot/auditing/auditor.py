"""Draws up one character's statement, and finds the edit that brought about each finding."""

from bisect import bisect_left
from dataclasses import replace
from functools import cache

from wikibot.auditing.activity import activity_advice, idle_since
from wikibot.auditing.adoption import ADOPTION_HELD, adoption_findings, without_plain_approval
from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.counts import compare_counts
from wikibot.auditing.entry_states import entry_states
from wikibot.auditing.player_limits import limit_facts
from wikibot.auditing.sent_back import sent_back
from wikibot.auditing.statement import Statement
from wikibot.auditing.waivers import with_waivers
from wikibot.history.replay import is_complete
from wikibot.model.findings import SEVERITIES, Finding


def statement_of(character: CharacterPage, awards_at: AwardsAt) -> Statement:
    page, system = character.page, character.system
    now = Assessment(character, page.latest, awards_at(None), character.context.today)
    build = now.sheet.build if now.sheet and now.is_whole else None
    terms = now.terms.now if now.terms else None
    # These come first because they end by pricing today's build, whose price the system then remembers.
    purchases = tuple(now.purchases())
    costs = terms.costs(build) if terms and build is not None else []
    spent = sum(cost.points for cost in costs) if build is not None and now.ledger.earning else None
    adoption = list(adoption_findings(character, spent, is_approved=now.ledger.approval is not None))
    if is_held := any(finding.code == ADOPTION_HELD.code for finding in adoption):
        # The ledger lacks the kept total until staff approve, so any figure would contradict the page.
        now.earned = None
    counts, count_findings = compare_counts(now, spent, awards_at)
    findings = with_causes([*now.findings(), *count_findings, *adoption], now)
    findings += sent_back(character, now.entries) if now.ledger.status == "draft" else ()
    findings = with_waivers(findings, now, awards_at)
    findings = list(map(without_plain_approval, findings)) if is_held else findings
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.line is None, finding.line)
    )
    advice = terms.advise(build, now.funds) if terms and build is not None else ()
    owner = character.owners.at(None)
    last, last_edit = character.last_sheet, character.last_edit
    return Statement(
        title=page.display_title,
        name=(last and last.text("name")) or page.display_title,
        player=character.owners.player or character.player(page.latest),
        system=system.id if system else None,
        status=now.ledger.status,
        description=system.describe(last.build) if system and last else "",
        earned=now.earned,
        spent=spent,
        next_award=None if now.earned is None else now.ledger.next_award,
        ledger=() if now.earned is None else now.ledger.lines,
        costs=tuple(costs),
        findings=tuple(dict.fromkeys(findings)),
        purchases=purchases,
        advice=(*advice, *activity_advice(now.ledger, owner)),
        counts=counts,
        entries=tuple(entry_states(character)),
        page_id=page.id,
        revision=page.latest.id if page.has_history else None,
        has_full_history=page.has_history and is_complete(page),
        declines_messages=page.content(page.latest).declines_messages,
        last_edit=last_edit,
        destination=page.destination,
        unpaid=tuple(sorted(now.unpaid.lines, key=lambda line: line.date)),
        has_subjects=page.content(page.latest).has_subjects,
        recipient=character.owners.player if character.player(page.latest) else owner,
        has_totals=system is None or system.earning is not None,
        system_title=system.title if system else "",
        currency=now.currency,
        owner=owner,
        idle_since=idle_since(now.ledger, now.entries),
        limit_facts=limit_facts(now, awards_at(None).credits),
    )


def with_causes(findings: list[Finding], now: Assessment) -> list[Finding]:
    """Give each error or point for review on the sheet the edit after which it was as bad as it is now.

    Every revision is judged by today's funds. The search steps back in doubling strides, so a long history
    costs little. If a finding has come and gone more than once, it may find an earlier arrival.
    """
    character, revisions = now.character, now.page.revisions

    @cache
    def extents(index: int) -> dict[tuple[str, str], int]:
        found = list(character.reading_findings(revisions[index]))
        if sheet := character.sheet(revisions[index]):
            terms = now.terms.now if now.terms and sheet.system is now.system else sheet.system
            found += terms.check(sheet.build, now.funds if sheet.is_whole else None)
        return {finding.identity: finding.extent for finding in found}

    def traced(finding: Finding) -> Finding:
        def is_in(index: int) -> bool:
            return extents(index).get(finding.identity, finding.extent - 1) >= finding.extent

        present, stride = len(revisions) - 1, 1
        if finding.severity == "warning" or finding.page or finding.item or not is_in(present):
            return finding
        while present >= stride and is_in(present - stride):
            present, stride = present - stride, stride * 2
        first = bisect_left(range(present), True, max(0, present - stride + 1), key=is_in)
        return replace(finding, revision=revisions[first].id)

    return list(map(traced, findings)) if now.page.has_history else findings
