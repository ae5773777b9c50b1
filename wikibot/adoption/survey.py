"""Reads one page for adoption: its sheet, in a template or not, and the records that people kept on it."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from wikibot.adoption.fragments import Fragment, visible_lines
from wikibot.adoption.labels import APPROVED, TOTALS, Labels
from wikibot.adoption.prose import transcribe
from wikibot.adoption.tables import fragments_of
from wikibot.adoption.transcript import NOT_UNDERSTOOD, Note, Transcript, Unread, Value
from wikibot.systems.assembly import Sheet
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import is_nothing
from wikibot.words import listed, quoted


class NoSheet(Exception):
    """The page has no sheet that can be adopted. The message says why."""

    def __init__(self, reason: str, unread: Iterable[Unread] = (), *, is_settled: bool = False) -> None:
        super().__init__(reason)
        self.unread, self.is_settled = tuple(unread), is_settled


@dataclass(frozen=True)
class Survey:
    labels: Labels
    sheet: Sheet
    fields: dict[str, str] | None
    """The template to add. None when the page has one."""
    notes: tuple[Note, ...]
    unread: tuple[Unread, ...]


def survey_template(text: str, sheet: Sheet, labels: Labels) -> Survey:
    """A total may also stand in a field that is not mapped, or in the text around the template."""
    lines, boxes = visible_lines(text, labels.vocabulary)
    known = {value.written for value in sheet.values.values()}
    others = [
        Fragment(field.line, f"{field.written}: {field.raw}", "field")
        for field in sheet.use.fields
        if field.written not in known and without_comments(field.raw).strip()
    ]
    around = transcribe(chain(others, boxes, fragments_of(lines, labels)), labels, only_notes=True)
    notes = [
        Note(name, value.written, sheet.text(name) if "{{" not in value.raw else value.raw, value.line)
        for name, value in sheet.values.items()
        if name in (*TOTALS, APPROVED) and ("{{" in value.raw or not is_nothing(sheet.text(name)))
    ]
    return Survey(labels, sheet, None, (*notes, *around.notes), tuple(around.unread))


def survey_prose(text: str, systems: Sequence[Labels]) -> Survey:
    """Read the page as each system would, and take the one that finds the most."""
    lines, boxes = visible_lines(text, systems[0].vocabulary)
    transcripts = [transcribe(chain(boxes, fragments_of(lines, labels)), labels) for labels in systems]
    transcripts.sort(key=_evidence, reverse=True)
    best, evidence = transcripts[0], _evidence(transcripts[0])
    fields, unread = best.fields()
    if not _is_sheet(best):
        fragments = [*boxes, *fragments_of(lines, best.labels)]
        numbered = [Unread(f.line, NOT_UNDERSTOOD, f.text) for f in fragments if f.has_number]
        raise NoSheet("No ranks were found on the page.", numbered, is_settled=True)
    if tied := [other for other in transcripts[1:] if _evidence(other) == evidence]:
        titles = listed((transcript.labels.system.title for transcript in (best, *tied)), "or")
        raise NoSheet(f"The sheet could be for {titles}. Say which with --system.", unread)
    boxed = Counter(value.fragment.template for value in _ranks(best) if value.fragment.template)
    if unmapped := [name for name, count in boxed.items() if count > 1]:
        raise NoSheet(
            f"The ranks are in the template {quoted(unmapped[0])}. Name it under"
            f" [templates.{best.labels.system.id}] in the config, and the page needs no second one."
        )
    return Survey(best.labels, best.labels.read(fields.items()), fields, tuple(best.notes), tuple(unread))


def _ranks(transcript: Transcript) -> list[Value]:
    return [value for value in transcript.values if transcript.labels.is_rank(value.name, value.raw)]


def _evidence(transcript: Transcript) -> tuple[bool, int, int]:
    others = sum(value.is_read for value in transcript.values) + len(transcript.notes)
    return _is_sheet(transcript), len(_ranks(transcript)), others


def _is_sheet(transcript: Transcript) -> bool:
    """One rank word is not enough: a biography may well say "Health: Average"."""
    ranks, layout = _ranks(transcript), transcript.labels.layout
    if len(ranks) > 1 or any(value.fragment.has_number for value in ranks):
        return True
    if sum(value.name in layout.ranks and value.fragment.has_number for value in transcript.values) > 1:
        return True
    has_trait = any(value.name in (*layout.ranks, *layout.lists) for value in transcript.values)
    return has_trait and any(note.name in TOTALS for note in transcript.notes)
