"""Draws up one character's statement, and finds the edit that brought about each finding."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

from wikibot.auditing.assessment import Assessment, AwardsAt
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.checks.activity import activity_advice, idle_since
from wikibot.auditing.checks.counts import compare_counts
from wikibot.auditing.checks.player_limits import limit_facts
from wikibot.auditing.checks.sent_back import sent_back
from wikibot.auditing.checks.waivers import with_waivers
from wikibot.auditing.entry_states import entry_states
from wikibot.auditing.purchases.next_steps import next_steps
from wikibot.auditing.purchases.replay import Purchase
from wikibot.auditing.purchases.spending import costs_of, with_pending
from wikibot.auditing.statement import Statement, Totals
from wikibot.features import hooks
from wikibot.games.model import Cost
from wikibot.model.findings import SEVERITIES, Finding
from wikibot.records.replay import is_complete

_OF_FEATURES = hooks("checks", "findings")


def statement_of(character: CharacterPage, awards_at: AwardsAt) -> Statement:
    page, game = character.page, character.game
    now = Assessment(character, page.latest, awards_at(None), character.context.today)
    spent = now.spent
    is_approved = now.ledger.approval is not None
    of_features = [finding for find in _OF_FEATURES for finding in find(character, spent, is_approved)]
    if is_held := any(finding.check.keeps_own_totals for finding in of_features):
        # The ledger lacks the kept total until staff approve, so any figure would contradict the page.
        now.earned = None
    counts, count_findings = compare_counts(now, spent, awards_at)
    findings = with_causes([*now.findings(), *count_findings, *of_features], now)
    findings += sent_back(character, now.entries) if now.ledger.status == "draft" else ()
    findings = with_waivers(findings, now, awards_at)
    findings = list(map(_without_plain_approval, findings)) if is_held else findings
    findings.sort(
        key=lambda finding: (SEVERITIES.index(finding.severity), finding.line is None, finding.line)
    )
    costs, purchases = _spending(now, findings)
    owner = character.owners.at(None)
    last, last_edit = character.last_sheet, character.last_edit
    entries = tuple(entry_states(character))
    statement = Statement(
        title=page.display_title,
        name=(last and last.text("name")) or page.display_title,
        player=character.owners.player or character.player(page.latest),
        game=game.id if game else None,
        status=now.ledger.status,
        description=game.describe(last.build) if game and last else "",
        earned=now.earned,
        spent=spent,
        next_award=None if now.earned is None else now.ledger.next_award,
        ledger=() if now.earned is None else now.ledger.lines,
        costs=tuple(costs),
        findings=tuple(dict.fromkeys(findings)),
        purchases=tuple(purchases),
        advice=(*now.advice(), *activity_advice(now.ledger, owner)),
        counts=counts,
        entries=entries,
        approved=now.ledger.approval.day if now.ledger.approval else None,
        next_change=now.next_change(entry.day for entry in entries),
        page_id=page.id,
        revision=page.latest.id if page.has_history else None,
        has_full_history=page.has_history and is_complete(page),
        declines_messages=page.content(page.latest).declines_messages,
        last_edit=last_edit,
        destination=page.destination,
        next_points=sum(points for _, points in now.ledger.upcoming(1)),
        unpaid=tuple(sorted(now.unpaid.lines, key=lambda line: line.date)),
        has_subjects=page.content(page.latest).has_subjects,
        recipient=character.owners.player if character.player(page.latest) else owner,
        has_totals=game is None or game.earning is not None,
        game_title=game.title if game else "",
        currency=now.currency,
        owner=owner,
        idle_since=idle_since(now.ledger, now.entries),
        limit_facts=limit_facts(now, awards_at(None).credits),
        pools=game.pools(now.numbers) if game and now.numbers else {},
        remark=game.remark(now.numbers) if game and now.numbers else "",
        if_applied={} if is_held else dict(_under_trials(now, awards_at)),
    )
    return _for_its_page(statement, now) if character.context.is_for_pages else statement


def _for_its_page(statement: Statement, now: Assessment) -> Statement:
    if not (sheet := now.sheet) or not now.spending:
        return replace(statement, time=now.revision.time)
    context = now.character.context
    can_buy = now.is_whole and sheet.game is now.game and statement.status != "retired"
    is_purchase = context.assemblers[sheet.game.id].sorter.names.is_purchase
    publishers = hooks("standing", "published") if context.has_script else ()
    return replace(
        statement,
        next_steps=tuple(next_steps(now.spending.now, sheet.build)) if can_buy else (),
        fields=tuple((field.written, field.raw) for field in sheet.use.fields if is_purchase(field.written)),
        time=now.revision.time,
        published="".join(publish(now, statement.findings) for publish in publishers),
    )


def _without_plain_approval(finding: Finding) -> Finding:
    """Take away staff's link to accept a player's claim to an approval, which would drop the kept total."""
    others = (d for d in finding.decisions if d.kind != "accept" or "revision" not in dict(d.fields))
    return replace(finding, decisions=tuple(others))


def _spending(now: Assessment, findings: list[Finding]) -> tuple[list[Cost], list[Purchase]]:
    if not (spending := now.spending):
        return [], []
    accounts, shown = spending.accounts, now.sheet.build if now.sheet and now.spent is not None else None
    costs = (
        [] if shown is None else list(costs_of(spending.now, shown, accounts.payments if accounts else {}))
    )
    waiting = {
        key for f in findings if f.severity == "review" and f.decisions and not f.waived for key in f.traits
    }
    return with_pending(accounts, costs, waiting) if accounts else (costs, [])


def _under_trials(now: Assessment, awards_at: AwardsAt) -> Iterator[tuple[str, Totals]]:
    """The totals that the character would have instead, if a change of the rules applied to the past too."""
    for key, game in now.character.context.trials.items():
        if now.game and game.id == now.game.id:
            tried = Assessment(now.character, now.revision, awards_at(None), now.day, game.on(now.day))
            if (tried.earned, tried.spent) != (now.earned, now.spent):
                yield key, (tried.earned, tried.spent)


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
            judge = now.spending.now if now.spending and sheet.game is now.game else sheet.game
            found += judge.check(sheet.build, now.funds if sheet.is_whole else None)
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
