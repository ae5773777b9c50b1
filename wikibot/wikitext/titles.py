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


def capitalised(name: str) -> str:
    first = name[:1].upper()
    return first + name[1:] if len(first) == 1 else name


def user_name(text: str) -> str:
    return capitalised(" ".join(text.replace("_", " ").split()))


def is_legal(title: str) -> bool:
    return 0 < len(title.encode()) <= 255 and not _ILLEGAL.search(title)


@dataclass(frozen=True)
class Titles:
    namespaces: Mapping[int, str] = field(default_factory=STANDARD_NAMESPACES.copy)
    aliases: Mapping[str, int] = field(default_factory=dict)
    capitalise: bool = True

    @cached_property
    def _numbers(self) -> dict[str, int]:
        names = [*STANDARD_NAMESPACES.items(), *self.namespaces.items()]
        names += [(number, alias) for alias, number in self.aliases.items()]
        return {fold(name): number for number, name in names if name}

    def number_of(self, namespace: str) -> int | None:
        return MAIN if fold(namespace) in ("", "main") else self._numbers.get(fold(namespace))

    def split(self, title: str, default: int = MAIN) -> tuple[int, str]:
        title = _DIRECTION_MARKS.sub("", unquote(title)).partition("#")[0]
        title = " ".join(title.replace("_", " ").split())
        if title.startswith(":"):
            title, default = title[1:].lstrip(), MAIN
        prefix, colon, rest = title.partition(":")
        if colon and fold(prefix) in self._numbers:
            default, title = self._numbers[fold(prefix)], rest.lstrip()
        return default, capitalised(title) if self.capitalise else title

    def join(self, namespace: int, name: str) -> str:
        if not namespace:
            return name
        return f"{self.namespaces.get(namespace) or STANDARD_NAMESPACES[namespace]}:{name}"

    def normal(self, title: str, default: int = MAIN) -> str:
        return self.join(*self.split(title, default))

    def talk(self, title: str) -> str:
        namespace, name = self.split(title)
        return self.join(namespace | 1, name)
