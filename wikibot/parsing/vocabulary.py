"""A wiki's own names for templates and fields."""

import datetime
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from wikibot.model.content import ENTRY, PLOT, POWER
from wikibot.wikitext.calls import named_arguments, value_span
from wikibot.wikitext.dates import MONTHS, DateOrder, read_date
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.scanner import scan
from wikibot.words import capitalised, fold

STANDARD_TEMPLATES = {ENTRY: "BP entry", PLOT: "TP", POWER: "Power"}
OTHER_TEMPLATES = ("Challenge", "Wikibot check", "Wikibot list", "Wikibot state", "Wikibot statement")
"""The bot's templates that hold no record, whose names no game can take either."""
NOTHING = "none"
"""What a wiki maps its own word for an empty list to."""


def unnumbered(name: str) -> tuple[str, str]:
    """Split a name such as "disc1dots" into "disc#dots" and "1"."""
    found = re.fullmatch(r"(\D+)(\d{1,3})(\D*)", name[:100])
    return (f"{found[1]}#{found[3]}", found[2]) if found else (name, "")


def own_template(role: str, currency: str) -> str:
    """The name of the bot's template for entries or plots, on a wiki that counts in this currency."""
    return STANDARD_TEMPLATES[role] if currency == "BP" else f"{capitalised(currency)} {role}"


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
    ranks: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each game, the fields that hold a rank, each with the field that holds its name, both folded."""
    defaults: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each role, the values that the wiki's own templates leave out."""
    inline: Mapping[str, str] = field(default_factory=dict)
    """The words that each of some templates stands for, with $1 or $name for its arguments."""
    negative_rows: str | None = None
    trusts_logs: bool = False
    units: frozenset[str] = frozenset()
    """What the games call their points, folded."""

    def is_ignored(self, written: str) -> bool:
        return not self.ignored.isdisjoint((name := fold(written), unnumbered(name)[0]))

    def date(self, text: str) -> datetime.date:
        """Read a date as this wiki writes it. Raises Unreadable."""
        return read_date(text, self.date_order, self._months)

    @cached_property
    def _months(self) -> dict[str, int]:
        mapped = {theirs: ours for (_, theirs), ours in self._folded.items() if ours in MONTHS}
        return {**self.dialect.months, **{theirs: MONTHS.index(ours) + 1 for theirs, ours in mapped.items()}}

    def spelt_out(self, raw: str) -> str:
        """A value with the words that each of the wiki's inline templates stands for."""
        if not self.inline or "{{" not in raw:
            return raw
        for call in sorted(scan(raw, self.dialect.tags).calls, key=lambda call: -call.start):
            if (
                words := self.inline.get(self.dialect.template_name(call.name))
            ) is not None and not call.enclosing:
                given = {
                    name: raw[slice(*value_span(each))].strip() for name, each in named_arguments(raw, call)
                }
                parts = re.split(r"\$(\w+)", words)
                parts[1::2] = [given.get(name, "") for name in parts[1::2]]
                raw = raw[: call.start] + "".join(parts).replace("()", "") + raw[call.end :]
        return raw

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
