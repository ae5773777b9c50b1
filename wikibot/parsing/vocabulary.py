"""A wiki's own names for templates and fields."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from wikibot.model.content import ENTRY, PLOT, POWER
from wikibot.wikitext.dates import DateOrder
from wikibot.wikitext.dialect import Dialect
from wikibot.words import fold

STANDARD_TEMPLATES = {ENTRY: "BP entry", PLOT: "TP", POWER: "Power"}
OTHER_TEMPLATES = ("Challenge", "Wikibot check", "Wikibot list", "Wikibot statement")
"""The bot's templates that hold no record, whose names no game can take either."""
NOTHING = "none"
"""What a wiki maps its own word for an empty list to."""


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Translates between a wiki's names for templates and fields ("theirs") and the bot's ("ours")."""

    roles: Mapping[str, str]
    """The role of each template, by its title without the namespace. Includes redirects."""
    own_templates: frozenset[str] = frozenset()
    """Templates that the wiki wrote itself, so that what they show is unknown."""
    fields: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each role, our name for each of the wiki's, as the config spells it."""
    ignored: frozenset[str] = frozenset()
    date_order: DateOrder | None = None
    dialect: Dialect = field(default_factory=Dialect)
    read_only: frozenset[tuple[str, str]] = frozenset()
    """The names in `fields`, each after its role, that a game's rules accept and the bot never writes."""

    def role_of(self, written: str) -> str | None:
        return self.roles.get(self.dialect.template_name(written))

    def ours(self, role: str, written: str) -> str:
        """Our name for a field, a skill in a list, or an entry's type."""
        name = fold(written)
        return self._folded.get((role, name), name)

    @cached_property
    def _folded(self) -> dict[tuple[str, str], str]:
        return {
            (role, fold(theirs)): fold(ours)
            for role, mapped in self.fields.items()
            for theirs, ours in mapped.items()
        }

    def theirs(self, role: str, name: str, template: str) -> str:
        """What to call one of our fields when adding it to a use of this template."""
        mapped = self.fields.get(role, {})
        if template in self.own_templates or not any(self.roles[own] == role for own in self.own_templates):
            names = (theirs for theirs, ours in mapped.items() if fold(ours) == name)
            return next((theirs for theirs in names if (role, theirs) not in self.read_only), name)
        return name
