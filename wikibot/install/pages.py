"""The text of each page that `init` installs, from templates/wiki/ and the rules in force.

A system's folder holds sheet.wiki.j2, fields.j2 and help.wiki.j2. Each file in its parts/ folder becomes a
subpage of its sheet template.
"""

import unicodedata
from functools import partial
from typing import Any

from wikibot import resources
from wikibot.auditing.catalogue import GAME_FILES, checks_by_topic
from wikibot.auditing.context import AuditContext
from wikibot.errors import WikibotError
from wikibot.install import markup
from wikibot.install.fields import Parameters, TemplateField, blank, template_data
from wikibot.limits import NUMBERED_FIELDS_SHOWN
from wikibot.model.content import ENTRY, PLOT, POWER
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.reports.rendering import render_wikitext
from wikibot.systems.base import System
from wikibot.systems.builtin import BUILT_IN
from wikibot.wikitext.titles import TEMPLATE, USER
from wikibot.words import fold, listed

_LIST = "Wikibot list"
_RECORDS = {ENTRY: "entry", PLOT: "plot", POWER: "power"}
_SUFFIX = ".wiki.j2"


def pages_to_install(game: AuditContext, *, offers_choices: bool) -> dict[str, str]:
    """By title. A page comes after those that it uses, so that none is ever shown half built."""
    systems = _chosen_systems(game)
    render = partial(_render, game, offers_choices)
    templates = {_LIST: render("list", _LIST)}
    for role, source in _RECORDS.items():
        templates[STANDARD_TEMPLATES[role]] = render(source, STANDARD_TEMPLATES[role], role)
    for system in systems:
        of_system = partial(render, name=system.template, role=system.id, system=system, rules=system.rules)
        for path in sorted(
            (resources.TEMPLATES / "wiki" / system.wiki_templates / "parts").glob(f"*{_SUFFIX}")
        ):
            part = path.name.removesuffix(_SUFFIX)
            templates[f"{system.template}/{part}"] = of_system(f"{system.wiki_templates}/parts/{part}")
        templates[system.template] = of_system(f"{system.wiki_templates}/sheet")
        templates[f"{system.template}/preload"] = of_system("preload")
    pages = {game.titles.join(TEMPLATE, name): text for name, text in templates.items()}
    help_page = game.titles.normal(game.settings.help_page)
    if help_page in pages:
        raise WikibotError(f"The setting help_page names {help_page}, which is one of the bot's templates.")
    topics = checks_by_topic(systems)
    if all(system.id in BUILT_IN for system in systems):
        del topics[GAME_FILES]
    pages[help_page] = render(
        "help",
        help_page,
        systems=systems,
        topics=topics,
        has_input_box="inputbox" in game.vocabulary.dialect.tags,
        drafts_in_user_space=USER in game.namespaces,
        title_prefix=game.titles.join(min(game.namespaces), ""),
    )
    return pages


def _chosen_systems(game: AuditContext) -> list[System[Any]]:
    names = game.settings.install or list(game.systems)
    if unknown := [name for name in names if name not in game.systems]:
        raise WikibotError(f"The setting install names {unknown[0]}. The systems are {listed(game.systems)}.")
    return [game.systems[name] for name in dict.fromkeys(names)]


def _render(
    game: AuditContext, offers_choices: bool, source: str, name: str, role: str = "", **values: object
) -> str:
    parameters = Parameters(game.vocabulary.fields.get(role, {}), with_capitals=role in _RECORDS)
    text = render_wikitext(
        f"wiki/{source}{_SUFFIX}",
        template=name,
        list_template=_LIST,
        numbered=NUMBERED_FIELDS_SHOWN,
        help_page=game.settings.help_page,
        parameters=parameters,
        value=parameters.value,
        Field=TemplateField,
        blank=blank,
        template_data=partial(template_data, parameters=parameters, offers_choices=offers_choices),
        fold=fold,
        markup=markup,
        **values,
    )
    # The wiki would save it so, and the next run would find a difference.
    return unicodedata.normalize("NFC", text)
