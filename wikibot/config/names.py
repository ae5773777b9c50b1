"""Builds a wiki's vocabulary from its settings."""

import re
from collections.abc import Mapping

from wikibot.config.settings import Settings
from wikibot.errors import WikibotError
from wikibot.games.game import Game
from wikibot.model.content import ENTRY, PLOT, POWER
from wikibot.model.decisions import TYPED_BY_HAND
from wikibot.parsing.layout import ABOUT_FIELDS, COUNT_FIELDS, LOG, RETIRED, SHEET, Layout
from wikibot.parsing.record_fields import ENTRY_FIELDS, PLOT_FIELDS, amount_field
from wikibot.parsing.records import POWER_FIELDS
from wikibot.parsing.vocabulary import NOTHING, STANDARD_TEMPLATES, Vocabulary, own_template
from wikibot.wikitext.dates import MONTHS
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.titles import TEMPLATE, Titles, is_legal
from wikibot.words import fold, listed, nearest, quoted


def vocabulary_from(
    settings: Settings,
    games: Mapping[str, Game],
    dialect: Dialect,
    aliases: Mapping[str, str],
) -> Vocabulary:
    """`aliases` gives the template that each other name stands for."""
    _check_mapping(settings, games)
    standard = STANDARD_TEMPLATES | {name: game.template for name, game in games.items()}
    own = _own_templates(settings, dialect.titles)
    currencies = [game.currency for game in games.values() if game.earning]
    roles = {own_template(role, currency.name): role for currency in currencies for role in (ENTRY, PLOT)}
    roles = {name: role for role, name in standard.items()} | roles | own
    fields, ignored = _mapped_fields(settings, games), frozenset(map(fold, settings.ignore_fields))
    read_only = set()
    for role, game in games.items():
        # A name that the wiki maps or ignores is not the game's alias there.
        taken = ignored.union(map(fold, fields.get(role, {})))
        if accepted := {alias: name for alias, name in game.layout.aliases.items() if alias not in taken}:
            fields[role] = fields.get(role, {}) | accepted
            read_only |= {(role, alias) for alias in accepted}
    return Vocabulary(
        roles=roles | {alias: roles[name] for alias, name in sorted(aliases.items())},
        own_templates=frozenset(own) | {alias for alias, name in aliases.items() if name in own},
        fields=fields,
        ignored=ignored,
        date_order=settings.date_order or dialect.date_order,
        dialect=dialect,
        read_only=frozenset(read_only),
        ranks={role: _folded(mapped.ranks) for role, mapped in settings.templates.items()},
        defaults={role: mapped.defaults for role, mapped in settings.templates.items()},
        inline={dialect.template_name(name): words for name, words in settings.inline_templates.items()},
        trusts_logs=settings.trust_logs,
        negative_rows=settings.templates[ENTRY].negative if ENTRY in settings.templates else None,
        units=frozenset(fold(word) for currency in currencies for word in (currency.name, currency.unit)),
    )


def _folded(names: Mapping[str, str]) -> dict[str, str]:
    return {fold(key): fold(value) for key, value in names.items()}


def sheet_namespaces(settings: Settings, titles: Titles) -> frozenset[int]:
    numbers = set()
    for namespace in settings.namespaces:
        number = namespace if isinstance(namespace, int) else titles.number_of(namespace)
        if number is None:
            raise WikibotError(f"The setting namespaces names {namespace}, which this wiki does not have.")
        numbers.add(number)
    return frozenset(numbers)


def _mapped_fields(settings: Settings, games: Mapping[str, Game]) -> dict[str, dict[str, str]]:
    """The wiki's own names for fields, and after them a game's own names for its points."""
    fields = {role: mapped.fields for role, mapped in settings.templates.items()}
    for role, game in games.items():
        if counts := game.layout.count_names:
            own = {theirs: counts.get(fold(ours), ours) for theirs, ours in fields.get(role, {}).items()}
            fields[role] = own | {name: counts[name] for name in counts if name not in own}
            for record in (ENTRY, PLOT) if (currency := amount_field(game.currency.name)) != "bp" else ():
                own = {k: "bp" if fold(v) == currency else v for k, v in fields.get(record, {}).items()}
                fields[record] = own | {currency: own.get(currency, "bp")}
    return fields


def _check_mapping(settings: Settings, games: Mapping[str, Game]) -> None:
    known = {
        ENTRY: (*ENTRY_FIELDS, "spent", *TYPED_BY_HAND, *MONTHS),
        PLOT: (*PLOT_FIELDS, *MONTHS, NOTHING),
        POWER: POWER_FIELDS,
        **{name: _words_of(game.layout) for name, game in games.items()},
    }
    currencies = tuple(fold(game.currency.name) for game in games.values())
    known |= {role: (*known[role], *currencies) for role in (ENTRY, PLOT)}
    for role, mapped in settings.templates.items():
        if role not in known:
            raise WikibotError(f"Unknown key templates.{role}. The tables there are {listed(known)}.")
        for theirs, ours in mapped.fields.items():
            if fold(ours) not in known[role] and not _is_numbered(fold(ours), games.get(role)):
                raise WikibotError(
                    f"The setting templates.{role}.fields maps {theirs} to {ours}, which is not one of the"
                    f" bot's names. The nearest is {nearest(ours, known[role])}."
                )
        for name in mapped.defaults:
            if name not in (fields := {ENTRY: ("type", "note"), PLOT: ("bp",)}.get(role, ())):
                raise WikibotError(
                    f"templates.{role}.defaults gives {name}, and may give {listed(fields) or 'nothing'}."
                )
        if mapped.ranks and role not in games:
            raise WikibotError(f"The setting templates.{role}.ranks is only for a game's sheet.")
        for rank, name in mapped.ranks.items():
            if ("#" in rank) != ("#" in name):
                raise WikibotError(
                    f"In templates.{role}.ranks, {rank} and {name} need a # in both or neither."
                )
    renamed = {fold(ours) for mapped in settings.templates.values() for ours in mapped.fields.values()}
    for name in map(fold, settings.ignore_fields):
        if name in COUNT_FIELDS and name not in renamed:
            raise WikibotError(
                f"The setting ignore_fields names {name}, which the bot writes. Map another field to it."
            )


def _words_of(layout: Layout) -> tuple[str, ...]:
    lists = (*layout.lists, *layout.lists.values())
    return (
        *layout.ranks,
        *layout.texts,
        *lists,
        *layout.words,
        *ABOUT_FIELDS,
        *COUNT_FIELDS,
        *layout.count_names,
        NOTHING,
        SHEET,
        LOG,
        RETIRED,
    )


def _is_numbered(name: str, game: Game | None) -> bool:
    return game is not None and re.sub(r"\d{1,3}$", "", name) in game.layout.lists.values()


def _own_templates(settings: Settings, titles: Titles) -> dict[str, str]:
    own: dict[str, str] = {}
    for role, mapped in settings.templates.items():
        for written in mapped.names:
            namespace, name = titles.split(written, TEMPLATE)
            if namespace != TEMPLATE or not is_legal(name):
                raise WikibotError(
                    f"The setting templates.{role}.names has {quoted(written)}, which names no template."
                )
            if own.setdefault(name, role) != role:
                raise WikibotError(f"{name} is named in both templates.{own[name]} and templates.{role}.")
    return own
