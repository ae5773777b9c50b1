"""What one revision's text holds, before any rule is applied. This is what the cache keeps."""

import marshal
import zlib
from functools import lru_cache, partial
from typing import Any, NamedTuple

ENTRY, PLOT, POWER = "entry", "plot", "power"
"""A template's role says what it is for. These are all roles but a sheet's, which is its game's id."""


class Field(NamedTuple):
    """One parameter of a template call."""

    written: str
    """Its name as it was typed, or its position if it has no name."""
    raw: str
    """Its value, as wikitext."""
    line: int


class TemplateCall(NamedTuple):
    """One call of a sheet, entry or plot template."""

    role: str
    template: str
    start: int
    """Its position in the text, in characters."""
    line: int
    fields: tuple[Field, ...]
    hidden: bool
    """Whether markup around it, such as an unclosed comment, keeps the wiki from showing it."""
    loose_powers: tuple[int, ...] = ()
    """For a sheet, the first line on which a power stands outside it."""
    parts: tuple[int, ...] = ()
    """For a sheet that several of the wiki's own templates make up, the position of each after the first."""


class Damage(NamedTuple):
    """Markup that keeps a known template from being read."""

    role: str
    line: int
    field: str | None
    reason: str
    """Notes store a hash of these words, so rewording one alerts its players again."""
    fix: str = "Mend the markup there; the page's history shows when it last worked."


class Content(NamedTuple):
    """Everything that the audit needs from one text, so that the text itself need not be kept."""

    uses: tuple[TemplateCall, ...] = ()
    damage: tuple[Damage, ...] = ()
    refusal: str | None = None
    """Why the text was not read at all."""
    redirect: str | None = None
    """The title to which the text redirects."""
    leftovers: tuple[str, ...] = ()
    """Each subst: or signature that is waiting to be expanded by whoever saves next."""
    declines_messages: bool = False
    """Whether the text opts out of messages from bots."""
    in_nowiki: tuple[tuple[str, int], ...] = ()
    """The role and line of each known template that <nowiki> has turned into plain text."""
    rest: str = ""
    """A digest of all that a plain edit leaves alone. It is blank if the page has nothing else."""
    buried: tuple[TemplateCall, ...] = ()
    """The sheets, entries and plots that stand in comments or tags, or are struck out."""
    scraps: tuple[int, ...] = ()
    """A checksum of each line that has a piece of an entry or a plot, outside those that are read."""
    lines: tuple[int, ...] = ()
    """On an adopted page, a checksum of each line outside the entries and plots."""
    has_subjects: bool = False
    """Whether a link for staff has left its heading on the page."""

    @property
    def roles(self) -> set[str]:
        roles = {use.role for use in self.uses} | {damage.role for damage in self.damage}
        # A sheet in <nowiki> is no character, so its page is reported along with the plots' pages.
        is_hidden = any(role == PLOT or (role != ENTRY and not roles) for role, _ in self.in_nowiki)
        # So is a page with a buried plot, and a redirect with an entry that was meant for a sheet.
        is_hidden = is_hidden or any(use.role == PLOT for use in self.buried)
        return roles | {PLOT} if is_hidden or (self.redirect and roles == {ENTRY}) else roles

    @property
    def sheets(self) -> list[TemplateCall]:
        return [use for use in self.uses if is_sheet(use.role) and not use.hidden]

    def pack(self) -> bytes:
        calls = {"uses": _packed_calls(self.uses), "buried": _packed_calls(self.buried)}
        data = marshal.dumps(
            tuple((self._asdict() | calls | {"damage": list(map(tuple, self.damage))}).values())
        )
        # Compressing a usual sheet saves only a third, and takes longer than the rest of packing it.
        return marshal.dumps(zlib.compress(data, level=1)) if len(data) > 4_000 else data

    @classmethod
    def unpack(cls, packed: bytes) -> "Content":
        # A large content was compressed, so it comes out as bytes and not as a tuple.
        data = marshal.loads(packed)
        uses, damage, *rest = marshal.loads(zlib.decompress(data)) if isinstance(data, bytes) else data
        content = cls(_unpacked_calls(uses), tuple(map(Damage._make, damage)), *rest)
        return content._replace(buried=_unpacked_calls(content.buried)) if content.buried else content


def _packed_calls(calls: tuple[TemplateCall, ...]) -> tuple[Any, ...]:
    return tuple([(*call[:4], _packed_fields(call.fields), *call[5:]) for call in calls])


def _unpacked_calls(calls: tuple[Any, ...]) -> tuple[TemplateCall, ...]:
    return tuple([_call((*call[:4], _unpacked_fields(call[4]), *call[5:])) for call in calls])


# These do what `_make` does, at a third of the cost.
_field, _call = partial(tuple.__new__, Field), partial(tuple.__new__, TemplateCall)


# An edit leaves most calls as they were, so their fields are packed and unpacked once for many revisions.
@lru_cache(maxsize=1_000)
def _packed_fields(fields: tuple[Field, ...]) -> bytes:
    return marshal.dumps(list(map(tuple, fields)))


@lru_cache(maxsize=1_000)
def _unpacked_fields(packed: bytes) -> tuple[Field, ...]:
    return tuple(map(_field, marshal.loads(packed)))


def is_sheet(role: str) -> bool:
    return role not in (ENTRY, PLOT, POWER)
