"""The checks that compare one player's characters with each other. The `players` settings switch them on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date

from wikibot.auditing.assessment import Assessment
from wikibot.auditing.checks.activity import active_since
from wikibot.auditing.statement import LimitFacts, PlotPart, Statement
from wikibot.config.settings import PlayerLimits
from wikibot.model.decisions import Decision
from wikibot.model.findings import SEVERITIES, Finding, define
from wikibot.records.entries import of_type
from wikibot.records.ledger import Credit
from wikibot.words import counted, fold, listed, quoted

TOO_MANY_CHARACTERS = define(
    "too-many-characters",
    "review",
    """The character's owner already has as many active characters as the settings allow. It is reported on
    those that came into play last, and on drafts, and changes no total. Staff pause or retire one, or allow
    this one with a waiver.""",
)
SHARED_PLOT = define(
    "shared-plot",
    "review",
    """Two characters of one owner are in the same plot, which the settings ask the bot to point out. Both
    are paid. Staff take one out of the plot, or allow it with a waiver on the sheet that reports it.""",
)
_MOST_NAMED = 5


def limit_facts(now: Assessment, credits: Iterable[Credit]) -> LimitFacts | None:
    """Gather what these checks need to know about one character, if any of them is switched on."""
    if not now.character.context.settings.players.is_set:
        return None
    owners = now.character.owners
    plots = tuple(
        PlotPart(credit.plot, credit.page, credit.voucher, owners.lasting_owner(credit.voucher.moment))
        for credit in credits
        if credit.day <= now.day
    )
    waivers = sorted((e.entry.code, e.voucher.moment) for e in of_type("waiver", now.entries, now.day))
    return LimitFacts(active_since(now.entries, now.day), plots, dict(waivers))


def with_limits(
    chosen: Sequence[Statement], everyone: Sequence[Statement], limits: PlayerLimits
) -> tuple[Statement, ...]:
    """Add to the chosen statements what comparing them with all of the wiki's shows."""
    facts = [(sheet, sheet.limit_facts) for sheet in everyone if sheet.limit_facts]
    facts.sort(
        key=lambda pair: (pair[1].active_since or date.max, pair[0].destination.created or "", pair[0].title)
    )
    found = defaultdict(list)
    for sheet, finding in (
        *(_too_many(facts, limits.max_active) if limits.max_active else ()),
        *(_shared_plots(facts) if limits.one_per_plot else ()),
    ):
        found[sheet.title].append(finding)
    return tuple(_with(sheet, found[sheet.title]) if sheet.title in found else sheet for sheet in chosen)


def _with(sheet: Statement, more: list[Finding]) -> Statement:
    findings = sorted((*sheet.findings, *more), key=lambda finding: SEVERITIES.index(finding.severity))
    return replace(sheet, findings=tuple(findings))


def _too_many(facts: list[tuple[Statement, LimitFacts]], most: int) -> Iterator[tuple[Statement, Finding]]:
    """`facts` are in the order in which the characters came into play, with drafts last."""
    within_limit: dict[str, list[str]] = defaultdict(list)
    for sheet, fact in sorted(facts, key=lambda pair: pair[0].status == "draft"):
        # Approving a draft would give it to the player that it names.
        owner = (sheet.status == "draft" and sheet.player) or sheet.owner
        if not owner or sheet.status not in ("active", "draft"):
            continue
        if len(others := within_limit[owner]) >= most:
            message = f"A player may have {counted(most, 'active character')}, and {owner} already has"
            message += f" {listed(map(quoted, others))}." if most <= _MOST_NAMED else " that many."
            fix = "Ask staff to pause or retire one, or to make an exception."
            finding = TOO_MANY_CHARACTERS(message, fix, subject=owner)
            yield sheet, _waivable(sheet, finding, finding.code in fact.waivers)
        elif sheet.status == "active":
            others.append(sheet.title)


def _shared_plots(facts: list[tuple[Statement, LimitFacts]]) -> Iterator[tuple[Statement, Finding]]:
    first: dict[tuple[str, str], tuple[Statement, PlotPart]] = {}
    for sheet, fact in facts:
        for part in (part for part in fact.plots if part.owner):
            other, others_part = first.setdefault((part.owner, fold(part.plot)), (sheet, part))
            if other is not sheet:
                message = f"{part.owner} also played {quoted(other.title)} in the plot {quoted(part.plot)}."
                fix = "Nothing to do: both are paid, and staff will look at it."
                finding = SHARED_PLOT(message, fix, subject=f"{fold(part.plot)} {other.page_id}")
                # A waiver covers the plots that both characters were in when it was saved.
                written = max(part.voucher, others_part.voucher, key=lambda voucher: voucher.moment)
                finding = replace(finding, page=part.page, revision=written.id or None)
                is_waived = fact.waivers.get(finding.code, (-1, 0)) >= written.moment
                yield sheet, _waivable(sheet, finding, is_waived)


def _waivable(sheet: Statement, finding: Finding, is_waived: bool) -> Finding:
    about = f"this for {sheet.title}: {finding.message.rstrip('.')}"
    waiver = Decision.of("waive", about, sheet.destination, code=finding.code)
    return replace(finding, waived=is_waived, decisions=() if is_waived else (waiver,))
