"""The questions that staff are asked, and their answers: the entries that accept or refuse one item.

An answer names its item by a key, which is made of times and digests. If a player changes a claim before
staff save, the key no longer fits and the claim is listed again. Of two answers that disagree, the later
one stands.
"""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import NamedTuple

from wikibot.model.decisions import ACCEPTED, DIGEST_DIGITS, Decision, version_of
from wikibot.model.findings import Finding, Refusal, Severity
from wikibot.model.page import Destination, Revision, digest_of
from wikibot.parsing.records import Entry

NOTHING_TO_DO = "Nothing to do: staff will look at it."


class Answer(NamedTuple):
    """An entry that accepts or refuses an item, and the revision in which staff saved it."""

    entry: Entry
    voucher: Revision

    @property
    def accepts(self) -> bool:
        return self.entry.type == ACCEPTED


Answers = Mapping[str, Answer]
"""The answer that stands on each item of a page, by the item's key."""


def standing(answers: Iterable[Answer]) -> dict[str, Answer]:
    found: dict[str, Answer] = {}
    for answer in sorted(answers, key=lambda answer: answer.voucher.moment):
        earlier = found.get(answer.entry.item)
        if not earlier or not (earlier.accepts and answer.accepts):
            found[answer.entry.item] = answer
    return found


def accepting(answer: Answer | None) -> Answer | None:
    return answer if answer and answer.accepts else None


def item_key(*parts: object) -> str:
    """Hash what identifies an item. Wikis store these keys, so no caller may change its parts."""
    return digest_of("\n".join(map(str, parts)), DIGEST_DIGITS)


class Question(NamedTuple):
    """What staff are asked about a finding."""

    item: str
    about: str
    page: Destination
    """The page that holds the answer."""
    yes: str | None = "accept"
    no: str | None = "refuse"
    """Where no player is concerned this is "dismiss", and then the finding goes away."""
    fix_if_refused: str = ""
    severity_if_refused: Severity = "warning"
    code: str | None = None
    seen: Revision | None = None
    """For a claim to an approval or a waiver, the revision of the sheet that accepting it covers."""

    def decisions(self) -> tuple[Decision, ...]:
        seen = version_of(self.seen) if self.seen else {}
        return tuple(
            Decision.of(kind, self.about, self.page, (), item=self.item, code=self.code, **more)
            for kind, more in ((self.yes, seen), (self.no, {}))
            if kind
        )


def asked(finding: Finding, question: Question, answer: Answer | None) -> list[Finding]:
    """Return the finding with the decisions on offer; as refused; or, if it was dismissed, not at all."""
    if not answer or answer.accepts or not question.no:
        return [replace(finding, item=question.item, decisions=question.decisions())]
    if question.no == "dismiss":
        return []
    refused = replace(
        finding,
        severity="error" if finding.severity == "error" else question.severity_if_refused,
        fix=question.fix_if_refused or finding.fix,
        item=question.item,
        decisions=question._replace(no=None).decisions(),
    )
    return [with_refusal(refused, "refused this", *answer)]


def with_refusal(finding: Finding, verb: str, entry: Entry, voucher: Revision) -> Finding:
    """Put staff's reason at the head of a finding."""
    said = f"{voucher.user or 'Staff'} {verb} on {voucher.day}"
    said += f": “{entry.reason}”" if entry.reason else "."
    message = f"{said.removesuffix('.')}. {finding.message}" if finding.message else said
    return replace(finding, message=message, refusal=Refusal(said, voucher.time))
