"""One side of a challenge: what it does, what that is worth, and how it tires."""

from collections import Counter
from dataclasses import dataclass, field

from wikibot.challenges.dice.base import Contestant, arithmetic
from wikibot.challenges.dice.rules import FFaDRules
from wikibot.errors import WikibotError
from wikibot.games.model import Trait
from wikibot.words import number, signed

FORTUNE = "Fortune"
SPECIALTY, POWERS = "specialty", ("power", "order ability")
# What a bare number is the rank of.
SOME_ATTRIBUTE, SOME_SKILL = "Attribute", "Skill"


@dataclass
class Action:
    """What one side uses in a check, and the points that it pays for doing so."""

    attribute: str = ""
    skill: str = ""
    specialty: str = ""
    power: Trait | None = None
    bonus: int = 0
    value: int | None = None
    """The whole value, when that is all that is known."""
    cost: Counter[str] = field(default_factory=Counter)

    @property
    def label(self) -> str:
        skill = f"{self.skill} ({self.specialty})" if self.skill and self.specialty else self.skill
        return " + ".join(filter(None, (self.attribute, skill, self.power.name if self.power else "")))


class Side:
    """One party to a challenge. Its ranks come from a sheet or the options, less what it has lost."""

    def __init__(
        self, rules: FFaDRules, character: Contestant | None, name: str, fortune: int | None
    ) -> None:
        self.rules, self.character = rules, character
        self.name = character.name if character else name
        self.build = character.build if character else {}
        if fortune is None and character:
            fortune = character.fortune
        self._stated = {FORTUNE: fortune or 0}
        self._written = {trait.name: trait.level for trait in self.build.values() if trait.ranked}
        self.lost: Counter[str] = Counter()

    def state(self, name: str, rank: int | None) -> None:
        """Take note that a trait is used, with the rank that was typed for it, if any."""
        if rank is None and not self.character and name not in self._stated:
            raise WikibotError(f"{self.name} has no sheet, so {name} needs its rank, like “{name} 1”.")
        if rank is not None and self._stated.setdefault(name, rank) != rank:
            raise WikibotError(
                f"{self.name} has {name} at both {signed(self._stated[name])} and {signed(rank)}."
            )

    def rank(self, name: str) -> int:
        """An attribute, a skill or Fortune, as it stands now."""
        return self._stated.get(name, self._written.get(name, 0)) - self.lost[name]

    @property
    def is_helpless(self) -> bool:
        return self.rank(FORTUNE) < self.rules.fortune.minimum

    def tire(self, name: str, points: int) -> None:
        """An attribute stops at its minimum, and what is left comes off Fortune."""
        borne = 0 if name == FORTUNE else min(points, max(0, self.rank(name) - self.rules.attributes.minimum))
        self.lost += Counter({name: borne})
        self.lost += Counter({FORTUNE: points - borne})

    def parts(self, action: Action) -> list[tuple[int, str]]:
        parts = [(self.rules.challenges.base, "")]
        parts += [(self.rank(name), name) for name in (action.attribute, action.skill) if name]
        if action.specialty:
            parts.append((self.rules.specialties.bonus, action.specialty))
        if action.power:
            parts.append((int(action.power.term("bonus") or 0), action.power.name))
        if action.bonus:
            parts.append((action.bonus, "bonus"))
        fortune = self.rank(FORTUNE)
        return [*parts, (self.rules.fortune.modifier(fortune), f"{FORTUNE} {number(fortune)}")]

    def value(self, action: Action) -> int:
        total = sum(points for points, _ in self.parts(action)) if action.value is None else action.value
        return max(total, self.rules.challenges.minimum_value)

    def working(self, action: Action) -> str:
        value, parts = self.value(action), self.parts(action)
        if action.value is not None:
            return f"{self.name}: value {value}"
        is_raised = value != sum(points for points, _ in parts)
        return f"{self.name}: value {value}{', the least, for' if is_raised else ' ='} {arithmetic(parts)}"
