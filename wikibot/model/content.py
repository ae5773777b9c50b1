"""What one revision's text holds, before any rule is applied. This is what the cache keeps."""

import json
import zlib
from functools import partial
from typing import Any, NamedTuple

ENTRY, PLOT, POWER = "entry", "plot", "power"
"""A template's role says what it is for. These are all roles but a sheet's, which is its system's id."""


class Field(NamedTuple):
    """One parameter of a template call."""

    written: str
    """Its name as it was typed, or its position if it has no name."""
    raw: str
    """Its value, as wikitext."""
    line: int


_field = partial(tuple.__new__, Field)
"""Field._make, at a third of the cost."""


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
    remnants: tuple[str, ...] = ()
    """The text of each entry or plot, or part of one, that is broken, commented out or struck."""
    unclosed_tags: tuple[str, ...] = ()
    """The start of each comment or tag that is never closed."""
    lines: tuple[int, ...] = ()
    """A checksum of each line outside the entries and plots, by which an undo is recognized."""

    @property
    def roles(self) -> set[str]:
        return {use.role for use in self.uses} | {damage.role for damage in self.damage}

    @property
    def sheets(self) -> list[TemplateCall]:
        return [use for use in self.uses if is_sheet(use.role) and not use.hidden]

    def pack(self) -> bytes:
        return zlib.compress(json.dumps(self, check_circular=False).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Content":
        calls, damage, *rest = json.loads(zlib.decompress(packed))
        return cls(
            tuple(
                TemplateCall(role, template, start, line, tuple(map(_field, fields)), *map(_tupled, more))
                for role, template, start, line, fields, *more in calls
            ),
            tuple(map(Damage._make, damage)),
            *map(_tupled, rest),
        )


def _tupled(value: Any) -> Any:
    """A value from JSON, with its lists turned back into tuples."""
    if not isinstance(value, list):
        return value
    return tuple(map(_tupled, value) if value and isinstance(value[0], list) else value)


def is_sheet(role: str) -> bool:
    return role not in (ENTRY, PLOT, POWER)
