"""Tells a misspelt or misplaced purchase from a field that is the player's own business."""

import re
from collections.abc import Iterator
from functools import lru_cache

from wikibot.model.content import POWER, Field
from wikibot.model.findings import Finding, Spot
from wikibot.parsing import checks
from wikibot.parsing.layout import FieldNames
from wikibot.wikitext.markup import Unreadable, display_text, is_nothing, parse_value
from wikibot.wikitext.numbers import NUMBER, rank, with_dots
from wikibot.wikitext.scanner import PastLimit, scan
from wikibot.words import fold, nearest, quoted

# Ordinary fields that happen to be a letter or two from one of a game's.
_ORDINARY = re.compile(
    r"(?:draft|death|heat|length|reserve|special|master|mystery|cast|caste|castle|location|vacation|mask"
    r"|marking|marker|smell|label)s?"
)
_QUALIFIERS = {
    *("known", "list", "other", "extra", "more", "minor", "major", "special", "my", "current"),
    *("field", "fields", "path", "paths", "spoken", "written", "cost", "bonus", "scope", "rank"),
}
_OTHER_GAMES_RANKS = {
    *("agility", "charisma", "constitution", "dexterity", "intelligence", "perception", "strength"),
    *("stamina", "willpower", "wisdom", "wits", "stealth", "occult", "melee", "brawl", "dodge"),
    *("medicine", "persuasion", "intimidation", "investigation", "archery", "might", "intuition"),
}
_RANKED_NAME = re.compile(rf"(?:^|[,;\n*]) *+([^\W\d][\w ]{{1,30}}?) ?[: ] ?{NUMBER} *+(?=[,;\n(]|$)")


class MisspelledFields:
    """Checks the fields that a game does not have: `combta` is an error, `spells` a warning, `age` fine."""

    def __init__(self, names: FieldNames) -> None:
        self._names, self._layout = names, names.layout
        self._ranks = [*names.layout.ranks, *filter(names.is_ranked, names.mapped)]
        others = [*names.layout.texts, *names.layout.lists, *names.layout.lists.values(), *names.mapped]
        self._others = [name for name in others if names.is_purchase(name) and not names.is_ranked(name)]
        self._misspelt = lru_cache(maxsize=5_000)(self._misspelling_of)
        self._sounds_like_purchase = lru_cache(maxsize=5_000)(self._name_sounds_like_purchase)

    def findings(self, field: Field) -> Iterator[Finding]:
        name, at = fold(field.written)[:100], Spot(fold(field.written), field.line)
        if not field.raw or self._names.is_ignored(field.written):
            return
        value = self._rank_in(field.raw)
        has_rank = value is not None and abs(value) <= self._layout.highest_rank
        if (meant := self._misspelt(name, has_rank)) and _has_content(field.raw):
            message = f"The game has no {quoted(field.written)}. Did you mean {quoted(meant)}?"
            fix = "Correct the name. If it is something else, ask an admin to add it to ignore_fields."
            yield checks.UNKNOWN_TRAIT(message, fix, at, subject=name)
            return
        is_suspect = self._sounds_like_purchase(name, has_rank and value != 0) and _has_content(field.raw)
        if is_suspect or self._holds_purchase(field.raw):
            message = f"The game has no field {quoted(field.written)}, so nothing in it is counted."
            fix = "Move any purchase to its own field. Otherwise, ask an admin to add this to ignore_fields."
            yield checks.NOT_COUNTED(message, fix, at, subject=name)

    def _rank_in(self, raw: str) -> int | None:
        if len(raw) > 200:
            return None
        try:
            return rank(with_dots(parse_value(raw)), self._layout.rank_words).value
        except Unreadable:
            leading = re.match(r"[+−–-]?(\d)\b", display_text(raw))
            return int(leading[1]) if leading else None

    def _misspelling_of(self, name: str, has_rank: bool) -> str | None:
        stem = name.rstrip("0123456789 ")
        if _ORDINARY.fullmatch(stem):
            return None
        same_start = [other for other in self._others if fold(other)[:1] == stem[:1]]
        meant = nearest(name, self._ranks, cutoff=0.78) if has_rank else None
        if has_rank and not meant:
            meant = next((rank for rank in self._ranks if name in (f"{rank}ing", f"{rank}s")), None)
        return meant or nearest(stem, same_start, cutoff=0.8 if len(stem) > 5 else 0.85)

    def _name_sounds_like_purchase(self, name: str, has_rank: bool) -> bool:
        """Whether a name is one that a player might take for a field of the game."""
        words = re.findall(r"[^\W\d_]+", name)
        ours = [word for word in words if self._names.is_purchase(word)]
        # In a game of classes and levels, ability scores are the player's business.
        is_rank_like = (name in _OTHER_GAMES_RANKS and not self._names.find("class")) or any(
            f" {trait} " in f" {' '.join(words)} " or (len(name) >= 3 and trait.startswith(name))
            for trait in self._layout.ranks
        )
        if has_rank and (is_rank_like or (self._layout.has_open_ranks and name != "age")):
            return True
        if re.fullmatch(r"(?:bonus|cost|rank) ?\d+", name):
            return True
        if not all(map(self._names.is_ranked, ours)) and {*words} <= {*ours, *_QUALIFIERS}:
            return True
        return name in self._layout.synonyms or name in self._layout.item_names

    def _holds_purchase(self, raw: str) -> bool:
        if len(raw) < 100 and fold(raw) in self._layout.item_names:
            return True
        if any(self._names.is_ranked(name) for name in _RANKED_NAME.findall(raw[:2_000])):
            return True
        try:
            calls = scan(raw).calls if "{{" in raw and self._layout.power_list else []
        except PastLimit:
            return False
        return any(self._names.vocabulary.role_of(name[:300]) == POWER for name in {c.name for c in calls})


def _has_content(raw: str) -> bool:
    return "{{" in raw or not is_nothing(display_text(raw))
