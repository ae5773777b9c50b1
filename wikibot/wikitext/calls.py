"""A template call, and its arguments."""

import re
from dataclasses import dataclass
from typing import NamedTuple

COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.DOTALL)
PARAMETER_NAME = re.compile(r"[^|={}\[\]<>~\x00-\x1f]+")
_INCLUSION_TAG = re.compile(r"</?(?:noinclude|onlyinclude)(?:\s[^<>]*+|/)?>", re.IGNORECASE)


class Span(NamedTuple):
    """A range of positions in a text, without its end."""

    start: int
    end: int


class Argument(NamedTuple):
    """Where one argument of a call starts (after its pipe), has its equals sign, and ends."""

    start: int
    equals: int | None
    end: int


@dataclass(slots=True)
class Call:
    """One {{name|…}} in a text, whatever template it names."""

    start: int
    end: int
    name: str
    masked: str
    """The text between the braces, with NULs in place of nested markup, so each pipe starts an argument."""
    enclosing: tuple[int, ...]
    """Where each pair of braces around this call opens."""

    @property
    def arguments(self) -> list[Argument]:
        name, *parts = self.masked.split("|")
        arguments, end = [], self.start + 2 + len(name)
        for part in parts:
            start, end = end + 1, end + 1 + len(part)
            arguments.append(Argument(start, start + part.index("=") if "=" in part else None, end))
        return arguments


def without_comments(text: str) -> str:
    """Remove comments and <noinclude> tags, as the wiki does before it reads a name or a value."""
    return _INCLUSION_TAG.sub("", COMMENT.sub("", text)) if "<" in text else text


def named_arguments(text: str, call: Call) -> list[tuple[str, Argument]]:
    """A call's arguments in order, under the names that the wiki gives them: 1, 2… when they have none."""
    named, position = [], 0
    for argument in call.arguments:
        if argument.equals is None:
            position += 1
            named.append((str(position), argument))
        else:
            named.append((argument_name(text[argument.start : argument.equals]), argument))
    return named


def argument_name(written: str) -> str:
    # The wiki does not trim a no-break space, so a name that has one is another name.
    return without_comments(written).strip(" \t\r\n")


def value_span(argument: Argument) -> Span:
    return Span(argument.start if argument.equals is None else argument.equals + 1, argument.end)


def arguments_of(text: str, call: Call) -> dict[str, str]:
    """A call's raw values by name. The last of a name wins, as on the wiki."""
    return {
        name: text[slice(*value_span(argument))].strip() for name, argument in named_arguments(text, call)
    }
