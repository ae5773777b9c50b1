"""What one revision's text holds, before any rule is applied. This is what the cache keeps."""

import json
import zlib
from functools import partial
from typing import NamedTuple

ENTRY, PLOT, POWER = "entry", "plot", "power"
"""The roles of templates other than sheets. A sheet's role is its system's id."""


class Field(NamedTuple):
    written: str
    raw: str
    line: int


_field = partial(tuple.__new__, Field)
"""Field._make, at a third of the cost."""


class Use(NamedTuple):
    """One call of a template that the bot knows."""

    role: str
    template: str
    start: int
    line: int
    fields: tuple[Field, ...]
    hidden: bool
    """Broken markup keeps it off the page. Mending that markup does not make it the mender's work."""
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


class Outline(NamedTuple):
    """What it takes to tell whether a page matters."""

    roles: tuple[str, ...]
    is_redirect: bool


class Content(NamedTuple):
    uses: tuple[Use, ...] = ()
    damage: tuple[Damage, ...] = ()
    refusal: str | None = None
    """Why the text was not read at all."""
    redirect: str | None = None
    leftovers: tuple[str, ...] = ()
    """Each subst: or signature that is waiting to be expanded by whoever saves next."""
    declines_messages: bool = False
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
    def outline(self) -> Outline:
        return Outline(tuple(self.roles), bool(self.redirect))

    @property
    def sheets(self) -> list[Use]:
        return [use for use in self.uses if is_sheet(use.role) and not use.hidden]

    def pack(self) -> bytes:
        """A tenth of the memory, with a checksum."""
        return zlib.compress(json.dumps(self, check_circular=False).encode(), 1)

    @classmethod
    def unpack(cls, packed: bytes) -> "Content":
        uses, damage, refusal, redirect, leftovers, declines, in_nowiki, *rest = json.loads(
            zlib.decompress(packed)
        )
        return cls(
            tuple(
                Use(role, template, start, line, tuple(map(_field, fields)), hidden, tuple(powers))
                for role, template, start, line, fields, hidden, powers in uses
            ),
            tuple(map(Damage._make, damage)),
            refusal,
            redirect,
            tuple(leftovers),
            declines,
            tuple(map(tuple, in_nowiki)),
            *map(tuple, rest),
        )


def is_sheet(role: str) -> bool:
    return role not in (ENTRY, PLOT, POWER)
