"""Page titles, as one wiki spells them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from urllib.parse import unquote

from wikibot.words import fold

MAIN, USER, USER_TALK, PROJECT, FILE, MEDIAWIKI, TEMPLATE, CATEGORY = 0, 2, 3, 4, 6, 8, 10, 14

_SUBJECTS = {2: "User", 4: "Project", 6: "File", 8: "MediaWiki", 10: "Template", 12: "Help", 14: "Category"}
STANDARD_NAMESPACES = {
    0: "",
    1: "Talk",
    **_SUBJECTS,
    **{n + 1: f"{name} talk" for n, name in _SUBJECTS.items()},
}
_DIRECTION_MARKS = re.compile("[\u200e\u200f\u202a-\u202e]")
_ILLEGAL = re.compile(r"[<>\[\]{}|#\x00-\x1f\x7f]|~~~")


def user_name(text: str) -> str:
    """An account's name as a wiki with the usual rules spells it."""
    return Titles().user_name(text)


def is_legal(title: str) -> bool:
    return 0 < len(title.encode()) <= 255 and not _ILLEGAL.search(title)


@dataclass(frozen=True)
class Titles:
    """One wiki's rules for titles. The defaults are those of a new wiki in English."""

    namespaces: Mapping[int, str] = field(default_factory=STANDARD_NAMESPACES.copy)
    aliases: Mapping[str, int] = field(default_factory=dict)
    """Other names of namespaces, such as the feminine Benutzerin for Benutzer."""
    case_sensitive: frozenset[int] = frozenset()
    """The namespaces in which a name may start with a small letter."""
    capitals: Mapping[str, str] = field(default_factory=dict)
    """What the wiki makes of these first letters. Any other small letter takes its title case in Unicode."""

    @cached_property
    def _numbers(self) -> dict[str, int]:
        names = [*STANDARD_NAMESPACES.items(), *self.namespaces.items()]
        names += [(number, alias) for alias, number in self.aliases.items()]
        return {fold(name): number for number, name in names if name}

    def number_of(self, namespace: str) -> int | None:
        """The number of a namespace, by any of its names. None if the wiki has no such namespace."""
        return MAIN if fold(namespace) in ("", "main") else self._numbers.get(fold(namespace))

    def split(self, title: str, default: int = MAIN) -> tuple[int, str]:
        """The namespace and name that a typed title means: "user: alice_b#top" gives (2, "Alice b")."""
        title = _DIRECTION_MARKS.sub("", unquote(title)).partition("#")[0]
        title = " ".join(title.replace("_", " ").split())
        if title.startswith(":"):
            title, default = title[1:].lstrip(), MAIN
        prefix, colon, rest = title.partition(":")
        if colon and fold(prefix) in self._numbers:
            default, title = self._numbers[fold(prefix)], rest.lstrip()
        return default, title if default in self.case_sensitive else self._capitalised(title)

    def join(self, namespace: int, name: str) -> str:
        if not namespace:
            return name
        return f"{self.namespaces.get(namespace) or STANDARD_NAMESPACES[namespace]}:{name}"

    def normal(self, title: str, default: int = MAIN) -> str:
        """One spelling for all the ways to write a title. Compare titles only in this spelling."""
        return self.join(*self.split(title, default))

    def ungendered(self, title: str) -> str:
        """Respell Benutzerin:Alice as Benutzer:Alice. The wiki picks the form by a preference of Alice's."""
        prefix, colon, name = title.partition(":")
        namespace = self._numbers.get(fold(prefix)) if colon else None
        return self.join(namespace, name) if namespace in (USER, USER_TALK) else title

    def talk(self, title: str) -> str:
        """The talk page of a page. The title must be the wiki's own, and its name is kept as it is."""
        namespace = self.split(title)[0]
        return self.join(namespace | 1, title.partition(":")[2] if namespace else title)

    def is_talk(self, title: str) -> bool:
        """Whether this is a talk page, which has no talk page of its own."""
        return self.split(title)[0] % 2 == 1

    def user_name(self, text: str) -> str:
        return self._capitalised(" ".join(text.replace("_", " ").split()))

    def _capitalised(self, name: str) -> str:
        first = name[:1]
        return self.capitals.get(first, first.title() if first.islower() else first) + name[1:]
