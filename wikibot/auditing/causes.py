"""Finds the edit that brought about a finding, for the findings that do not name one themselves."""

from bisect import bisect_left
from dataclasses import replace
from functools import cache

from wikibot.auditing.assessment import Assessment
from wikibot.model.findings import Finding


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
