"""Builds a wiki's vocabulary from its settings."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from wikibot.config.settings import Settings
from wikibot.errors import WikibotError
from wikibot.reading.content import ENTRY, PLOT, POWER
from wikibot.reading.dialect import Dialect
from wikibot.reading.records import ENTRY_FIELDS, ENTRY_TYPES, PLOT_FIELDS, POWER_FIELDS
from wikibot.reading.sheet import ABOUT_FIELDS, COUNT_FIELDS
from wikibot.reading.vocabulary import STANDARD_TEMPLATES, Vocabulary
from wikibot.systems.base import System
from wikibot.wikitext.titles import TEMPLATE, Titles
from wikibot.words import fold, listed, nearest


def vocabulary_from(
    settings: Settings,
    systems: Mapping[str, System[Any]],
    dialect: Dialect,
    synonyms: Callable[[Iterable[str]], Mapping[str, str]],
) -> Vocabulary:
    """`synonyms` gives, for each other name that reaches one of these templates, the template it reaches."""
    _check_mapping(settings, systems)
    standard = STANDARD_TEMPLATES | {name: system.template for name, system in systems.items()}
    own = {
        dialect.titles.split(name, TEMPLATE)[1]: role
        for role, mapped in settings.templates.items()
        for name in mapped.names
    }
    roles = {name: role for role, name in standard.items()} | own
    aliases = {alias: name for alias, name in synonyms(roles).items() if alias not in roles}
    return Vocabulary(
        roles=roles | {alias: roles[name] for alias, name in sorted(aliases.items())},
        own_templates=frozenset(own) | {alias for alias, name in aliases.items() if name in own},
        fields={role: mapped.fields for role, mapped in settings.templates.items()},
        ignored=frozenset(map(fold, settings.ignore_fields)),
        date_order=settings.date_order,
        dialect=dialect,
    )


def sheet_namespaces(settings: Settings, titles: Titles) -> frozenset[int]:
    numbers = set()
    for namespace in settings.namespaces:
        number = namespace if isinstance(namespace, int) else titles.number_of(namespace)
        if number is None:
            raise WikibotError(f"The setting namespaces names {namespace}, which this wiki does not have.")
        numbers.add(number)
    return frozenset(numbers)


def _check_mapping(settings: Settings, systems: Mapping[str, System[Any]]) -> None:
    known = {ENTRY: (*ENTRY_FIELDS, *ENTRY_TYPES), PLOT: PLOT_FIELDS, POWER: POWER_FIELDS}
    for name, system in systems.items():
        layout = system.layout
        known[name] = (
            *layout.ranks,
            *layout.texts,
            *layout.lists,
            *layout.words,
            *ABOUT_FIELDS,
            *COUNT_FIELDS,
        )
    for role, mapped in settings.templates.items():
        if role not in known:
            raise WikibotError(f"Unknown key templates.{role}. The tables there are {listed(known)}.")
        for theirs, ours in mapped.fields.items():
            if fold(ours) not in known[role]:
                raise WikibotError(
                    f"The setting templates.{role}.fields maps {theirs} to {ours}, which is not one of the"
                    f" bot's names. The nearest is {nearest(ours, known[role])}."
                )
