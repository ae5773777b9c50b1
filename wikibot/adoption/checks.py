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
from wikibot.model.decisions import approval_of, entry_text, version_of
from wikibot.model.findings import Finding, define
from wikibot.model.page import Page, Revision
from wikibot.model.summaries import Job
from wikibot.parsing.layout import ADOPTION_RECORD
from wikibot.records.entries import CountedEntry, of_type, revision_seen
from wikibot.wikitext.markup import display_text
from wikibot.wikitext.numbers import Points, amount, exact
from wikibot.wikitext.quoting import quote

ADOPTION_HELD = define(
    "adoption-held",
    "review",
    """The page is older than the bot, which made a draft of its sheet. The player may correct that freely,
    and the bot works out no totals for it. Staff then approve it with its original date and the total that
    was kept by hand.""",
    keeps_own_totals=True,
    section="Adopted",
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
    opening: tuple[date, Points] | None = None
    """The date and amount of the opening entry that keeps the page's total."""
    cost: Points | None = None
    """What the draft cost, if the page gave only what was left. The total then follows any correction."""
    retired: date | None = None
    old_lines: tuple[int, ...] = ()
    """Where the old stats stand among the `Content.lines` of the revision that has this record."""
    doubts: tuple[str, ...] = ()
    spent: Points | None = None
    """What the page says was spent, unless the draft showed just that."""

    def wikitext(self) -> str:
        """Write it like "held; approved 2024-01-24; opening 2024-07-31 14; lines 12-15", then the doubts."""
        lines = set(self.old_lines)
        starts, ends = (sorted(n for n in lines if n + step not in lines) for step in (-1, 1))
        parts = {
            "approved": self.approved,
            "opening": self.opening and "{} {}".format(*self.opening),
            "cost": None if self.cost is None else str(self.cost),
            "spent": None if self.spent is None else str(self.spent),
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
            (date.fromisoformat(day), amount(points)) if day else None,
            amount(parts["cost"]) if "cost" in parts else None,
            retired,
            tuple(line for start, end in ranges for line in range(int(start), int(end) + 1)),
            tuple(map(display_text, doubts)),
            amount(parts["spent"]) if "spent" in parts else None,
        )


def adoption_of(character: CharacterPage) -> tuple[Revision, AdoptionRecord] | None:
    """Return the record that the bot last wrote on a page, and its revision, unless that was undone."""
    for revision in reversed(character.page.revisions):
        if not character.context.is_signed_by_bot(revision, Job.ADOPT, Job.UNDO):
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


def findings(character: CharacterPage, spent: Points | None, is_approved: bool) -> Iterator[Finding]:
    if not (adoption := adoption_of(character)):
        return
    revision, record = adoption
    if record.is_held and not is_approved:
        finding = _awaiting_approval(record, spent, character.last_edit, character.page)
        more = [f"The note on its talk page lists {len(rest)} more."] if (rest := record.doubts[3:]) else []
        yield replace(finding, revision=revision.id or None, details=(*record.doubts[:3], *more))
        for doubt in record.doubts:
            yield ADOPTION_DOUBT(
                doubt, "Correct the sheet if it needs it, or tell staff what you meant.", subject=doubt
            )
    elif record.is_held and record.opening and (approval := _approval_without_opening(character)):
        seen = revision_seen(character.page, approval)
        yield replace(
            _awaiting_approval(record, None, seen, character.page),
            message=f"This older page was approved without the total of {record.opening[1]} that it kept.",
            fix="Nothing to do: the bot writes no counts until staff have entered that total, or another.",
        )
    if _old_text_was_edited(character, revision, record):
        yield OLD_TEXT_EDITED(
            "The old stats in the page's text were edited, but they no longer count.",
            "Make the same change in the sheet's own fields.",
            revision=character.last_edit.id,
        )


def _awaiting_approval(record: AdoptionRecord, spent: Points | None, seen: Revision, page: Page) -> Finding:
    """Ask the player to check a draft, and offer staff the entries that approve it in this revision."""
    how = "could not be sure of all of it" if record.doubts else "found nothing in doubt"
    message = f"This page is older than the bot, which {how}."
    message += f" Its approval will count from {record.approved}." if record.approved else ""
    label = f"{page.display_title} as of {record.approved or 'today'}"
    entries: list[str] = []
    if record.opening:
        (day, kept), sum_shown = record.opening, ""
        if record.cost is not None and spent is not None:
            left = kept - record.cost
            kept, sum_shown = exact(spent + left), f": the sheet costs {spent}, and the page had {left} left"
        message += f" It keeps a total of {kept}{sum_shown}."
        label += f", with a total of {kept}"
        if record.spent is not None:
            message += f" It keeps {record.spent} as spent."
            label += f" and {record.spent} spent"
        version = {} if record.spent is None else {"spent": record.spent, **version_of(seen)}
        entries.append(entry_text("opening", date=day, bp=kept, **version))
    elif spent is not None:
        message += " No total was found on it, so it earns what the rules give."
    if record.retired:
        message += f" It will be retired from {record.retired}."
        entries.append(entry_text("retired", date=record.retired))
    fix = "Please check the sheet against the page's older text, and correct it."
    finding = ADOPTION_HELD(message, f"{fix} That is free until staff approve it.")
    approval = approval_of(seen, page.destination, label, tuple(entries), date=record.approved)
    return replace(finding, decisions=(approval,))


def _approval_without_opening(character: CharacterPage) -> CountedEntry | None:
    """Return the last approval, unless staff have ever entered an opening balance."""
    page = character.page
    if any(of_type("opening", character.entries(revision)) for revision in page.revisions):
        return None
    return of_type("approved", character.entries(page.latest))[-1]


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
