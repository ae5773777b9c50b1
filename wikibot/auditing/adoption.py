"""The record that `adopt` leaves on a sheet, and the findings that follow from it.

The record is a field of the sheet. It is read only from the revision in which the bot wrote it, so a player
who edits or copies the field changes nothing.
"""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date
from difflib import SequenceMatcher

from wikibot.auditing.character import CharacterPage
from wikibot.history.entries import entry_text
from wikibot.model.findings import Choice, Finding, define
from wikibot.model.page import Revision
from wikibot.model.summaries import Job
from wikibot.parsing.sheet import ADOPTION_RECORD
from wikibot.wikitext.markup import display_text
from wikibot.wikitext.quoting import quote

ADOPTION_HELD = define(
    "adoption-held",
    "review",
    """The page is older than the bot, which could not be sure that it read it rightly. The sheet is a draft:
    the player may correct it freely, and the bot writes no counts on it. Staff then approve it with its
    original date and the total that was kept by hand.""",
)
ADOPTION_DOUBT = define(
    "adoption-doubt",
    "warning",
    "Something on a page from before the bot was not understood, or did not add up. Approval clears this.",
)
OLD_TEXT_EDITED = define(
    "old-text-edited",
    "warning",
    """The stats that a page had before it was adopted have been edited, and its sheet has not. Only the sheet
    counts. This clears at the next change to the sheet, or when the edit is taken back.""",
)


@dataclass(frozen=True)
class AdoptionRecord:
    """What adoption found on a page, kept for the audit and for staff's later approval."""

    is_held: bool = False
    approved: date | None = None
    """The original date of approval."""
    opening: tuple[date, int] | None = None
    """The date and BP of the opening entry that keeps the page's total."""
    cost: int | None = None
    """What the draft cost, if the page gave only what was left. The total then follows any correction."""
    retired: date | None = None
    old_lines: tuple[int, ...] = ()
    """Where the old stats stand among the `Content.lines` of the revision that has this record."""
    doubts: tuple[str, ...] = ()

    def approval(self, spent: int | None, revision: int) -> Finding:
        """Ask for the sheet to be checked, and offer staff the entries that approve it in this revision."""
        day, kept = self.opening or (None, None)
        total = f"It keeps its total of {kept}." if self.opening else ""
        if kept is not None and self.cost is not None:
            cost, left = self.cost if spent is None else spent, kept - self.cost
            kept = cost + left
            total = f"It keeps a total of {kept}: the sheet costs {cost}, and the page had {left} left."
        elif kept is None and spent is not None:
            total = "No total that was kept by hand was found."
        more = [Choice.of("", "opening", date=day, bp=kept)] if self.opening else []
        more += [Choice.of("", "retired", date=self.retired)] if self.retired else []
        paste = [entry_text("approved", self.approved)]
        paste += [entry_text("opening", day, kept)] if self.opening else []
        paste += [entry_text("retired", self.retired)] if self.retired else []
        label = f"Approve as of {self.approved or 'today'}" + (f", keep {kept}" if self.opening else "")
        link = Choice.of(label, "approved", date=self.approved, revision=revision)
        how = "could not be sure of all of it" if self.doubts else "found nothing in doubt"
        sentences = [
            f"This page is older than the bot, which {how}.",
            f"Its approval will count from {self.approved}." if self.approved else "",
            total,
            f"It will be retired from {self.retired}." if self.retired else "",
        ]
        finding = ADOPTION_HELD(
            " ".join(filter(None, sentences)),
            "Please check the sheet against the page's older text, and correct it."
            " That is free until staff approve it.",
            paste=" ".join(paste),
        )
        return replace(finding, choices=(replace(link, followed_by=tuple(entry.fields for entry in more)),))

    def wikitext(self) -> str:
        """Write it like "held; approved 2024-01-24; opening 2024-07-31 14; lines 12-15", then the doubts."""
        lines = set(self.old_lines)
        starts, ends = (sorted(n for n in lines if n + step not in lines) for step in (-1, 1))
        parts = {
            "approved": self.approved,
            "opening": self.opening and "{} {}".format(*self.opening),
            "cost": None if self.cost is None else str(self.cost),
            "retired": self.retired,
            "lines": " ".join(f"{start}-{end}" for start, end in zip(starts, ends, strict=True)),
        }
        head = [
            "held" if self.is_held else "done",
            *(f"{key} {value}" for key, value in parts.items() if value),
        ]
        return "; ".join(head) + "".join(f"\n* {quote(doubt)}" for doubt in self.doubts)

    @classmethod
    def parse(cls, raw: str) -> "AdoptionRecord":
        head, *doubts = raw.strip().split("\n* ")
        parts = {key: value for key, _, value in (part.partition(" ") for part in head.split("; "))}
        approved, retired = (
            date.fromisoformat(parts[k]) if k in parts else None for k in ("approved", "retired")
        )
        day, _, points = parts.get("opening", "").partition(" ")
        ranges = re.findall(r"(\d{1,5})-(\d{1,5})", parts.get("lines", ""))
        return cls(
            "held" in parts,
            approved,
            (date.fromisoformat(day), int(points)) if day else None,
            int(parts["cost"]) if "cost" in parts else None,
            retired,
            tuple(line for start, end in ranges for line in range(int(start), int(end) + 1)),
            tuple(map(display_text, doubts)),
        )


def adoption_of(character: CharacterPage) -> tuple[Revision, AdoptionRecord] | None:
    """Return the record that the bot last wrote on a page, and its revision, unless that was undone."""
    for revision in reversed(character.page.revisions):
        if revision.job not in (Job.ADOPT, Job.UNDO) or not character.game.is_bots(
            revision, Job(revision.job)
        ):
            continue
        sheet = character.sheet(revision)
        written = (
            [field.raw for field in sheet.use.fields if field.written == ADOPTION_RECORD] if sheet else []
        )
        if not written:
            return None
        # An undo saves whatever the page had. A second field is a player's, which the wiki merged in.
        if revision.job == Job.ADOPT and len(written) == 1:
            with suppress(ValueError):
                return revision, AdoptionRecord.parse(written[0])
    return None


def adoption_findings(character: CharacterPage, spent: int | None, *, is_approved: bool) -> Iterator[Finding]:
    if not (adoption := adoption_of(character)):
        return
    revision, record = adoption
    if record.is_held and not is_approved:
        yield replace(record.approval(spent, character.last_edit.id), revision=revision.id or None)
        for doubt in record.doubts:
            yield ADOPTION_DOUBT(
                doubt, "Correct the sheet if it needs it, or tell staff what you meant.", subject=doubt
            )
    if _old_text_was_edited(character, revision, record):
        yield OLD_TEXT_EDITED(
            "The old stats in the page's text were edited, but they no longer count.",
            "Make the same change in the sheet's own fields.",
            revision=character.last_edit.id,
        )


def without_plain_approval(finding: Finding) -> Finding:
    """Take away staff's link to accept a player's claim to an approval, which would drop the kept total."""
    return replace(finding, choices=tuple(c for c in finding.choices if c.label != "Accept the approval"))


def _old_text_was_edited(character: CharacterPage, adopted: Revision, record: AdoptionRecord) -> bool:
    """Whether a line of the old stats was changed, or one added, since the build last changed."""
    page, sheet, since = character.page, character.sheet(character.page.latest), character.page.latest
    if not sheet or not record.old_lines:
        return False
    for revision in reversed(page.revisions[page.revisions.index(adopted) :]):
        if not (then := character.sheet(revision)) or then.build != sheet.build:
            break
        since = revision
    positions = set(record.old_lines)
    old = {line for index, line in enumerate(page.content(adopted).lines) if index in positions}
    before, after = page.content(since).lines, page.content(page.latest).lines
    return any(
        kind in ("replace", "insert") and not old.isdisjoint(before[start - (kind == "insert") : end])
        for kind, start, end, _, _ in SequenceMatcher(None, before, after).get_opcodes()
    )
