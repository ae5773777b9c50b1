"""The text of each page that `init` installs, from templates/wiki/ and the rules in force."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import NamedTuple
from urllib.parse import quote

from wikibot import resources
from wikibot.auditing.catalogue import checks_by_topic
from wikibot.auditing.context import AuditContext
from wikibot.config.builtin import BUILT_IN
from wikibot.errors import WikibotError
from wikibot.features import fragments, hooks
from wikibot.games.game import Game
from wikibot.games.wording.description import described
from wikibot.games.wording.keys import house_rule_keys
from wikibot.limits import NUMBERED_FIELDS_SHOWN
from wikibot.mediawiki.client import text_if_available
from wikibot.model.content import ENTRY, PLOT, POWER, Field, TemplateCall
from wikibot.model.decisions import ENTRY_TYPES, KINDS
from wikibot.pages.install import markup
from wikibot.pages.install.fields import Parameters, blank, template_data
from wikibot.pages.last_run import last_run_title
from wikibot.pages.preloads import Preloads
from wikibot.pages.rendering import Wikitext, render_wikitext, title_code
from wikibot.pages.statement import sameness
from wikibot.pages.statement.entry_labels import key_code
from wikibot.pages.statement.text import CATEGORIES, CHECK_TEMPLATE, LOOKUP_TEMPLATE, statement_title_code
from wikibot.parsing.layout import TemplateField
from wikibot.parsing.record_fields import amount_field
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES, own_template
from wikibot.sources.base import Source
from wikibot.wikitext.titles import CATEGORY, TEMPLATE, USER
from wikibot.words import fold, listed

_LIST = "Wikibot list"
STATE_TEMPLATE = "Wikibot state"
_RECORDS = (ENTRY, PLOT, POWER)
_FIRST_WITH_CHOICES = (1, 37)
"""Before this version, TemplateData refuses a page that offers a field's choices."""
_PARAMETER = re.compile(r"\{\{\{(?!\d+[|}])([^{}|<=]+)[|}]")
_SUFFIX = ".wiki.j2"
_HELP_PAGES = ("wiki/help", "wiki/staff", "wiki/game_help", "wiki/keys")


class FeaturePages(NamedTuple):
    """The texts of a feature's templates and preloads, by their names."""

    templates: Mapping[str, str] = {}
    preloads: Mapping[str, str] = {}


@dataclass(frozen=True)
class InstalledPages:
    """Makes the installed pages for some of a wiki's games. Each method gives their texts by title."""

    context: AuditContext
    games: list[Game]
    place: Preloads
    offers_choices: bool = True
    """Whether the wiki's TemplateData can offer a list of values for a field."""
    existing: Mapping[str, str] = field(default_factory=dict)
    """The text of each of the wiki's own templates, and of any that has a standard name, by that name."""

    @classmethod
    def of(
        cls, source: Source, context: AuditContext, games: list[Game], place: Preloads
    ) -> "InstalledPages":
        names = [*sorted(context.vocabulary.own_templates), *STANDARD_TEMPLATES.values()]
        pages = source.texts(f"Template:{name}" for name in names)
        texts = {name: text for name in names if (text := text_if_available(pages[f"Template:{name}"]))}
        return cls(context, games, place, source.connection().site.version >= _FIRST_WITH_CHOICES, texts)

    @property
    def currency(self) -> str:
        """The currency for which entries and plots are named."""
        names = [game.currency.name for game in self.games if game.earning]
        return "BP" if "BP" in names or not names else names[0]

    def their_template(self, role: str) -> str | None:
        """The wiki's own template on which a new character or plot starts, if it has one."""
        mapped = self.context.settings.templates.get(role)
        return self.context.titles.split(mapped.names[0], TEMPLATE)[1] if mapped and mapped.names else None

    def _their_blank(self, role: str, filled: Mapping[str, str]) -> Wikitext:
        """A call of the wiki's own template and of its other parts, with each field that it shows."""
        mapped, vocabulary = self.context.settings.templates[role], self.context.vocabulary
        calls, taken = list[str](), set[str]()
        for written in mapped.names:
            template = self.context.titles.split(written, TEMPLATE)[1]
            shown = _PARAMETER.findall(self.existing.get(template, ""))
            names = dict.fromkeys(map(str.strip, shown or (name.replace("#", "1") for name in mapped.fields)))
            if not calls or (role != PLOT and shown and taken.isdisjoint(names)):
                taken.update(names)
                lines = (f"| {title_code(n)} = {filled.get(vocabulary.ours(role, n), '')}" for n in names)
                calls += ["{{" + title_code(template), *lines, "}}"]
        return Wikitext("\n".join(calls))

    def all(self) -> dict[str, str]:
        """A page comes after those that it uses, so that none is ever shown half built."""
        templates, guides = self.templates(), self.guides()
        if (help_page := self.context.titles.normal(self.context.settings.help_page)) in templates:
            raise WikibotError(
                f"The setting help_page names {help_page}, which is one of the bot's templates."
            )
        return self.preloads() | templates | guides | self.categories()

    def categories(self) -> dict[str, str]:
        """The pages of the categories that sheets are in by their state."""
        return {
            self.context.titles.join(CATEGORY, name): self._render("category", about=about)
            for name, about in CATEGORIES.values()
        }

    def templates(self) -> dict[str, str]:
        entry, plot = (own_template(role, self.currency) for role in (ENTRY, PLOT))
        texts = {
            _LIST: self._render("list", _LIST),
            LOOKUP_TEMPLATE: self._render("lookup"),
            CHECK_TEMPLATE: self._render("check"),
        }
        if any(self.their_template(game.id) for game in self.games):
            texts[STATE_TEMPLATE] = self._render("state")
        if any(game.layout.power_list for game in self.games):
            texts[STANDARD_TEMPLATES[POWER]] = self._render("power", STANDARD_TEMPLATES[POWER], POWER)
        for role, name in {ENTRY: entry, PLOT: plot}.items():
            # Pages that already use the standard name keep an up-to-date template.
            for each in (name, *{STANDARD_TEMPLATES[role]} & self.existing.keys()):
                texts[each] = self._render(role, name, role)
        texts[f"{entry}/intro"] = self._render("entry_intro")
        texts[f"{plot}/intro"] = self._render("plot_intro", plot)
        texts |= {name: text for own in self._features for name, text in own.templates.items()}
        for game in self.games:
            if any(map(described(game).has_boxes, game.book.kinds)):
                texts[f"{game.template}/box"] = self._render_for(game, "parts/box")
            if game.layout.ranks:
                texts[f"{game.template}/rank"] = self._render_for(game, "parts/rank")
            texts[game.template] = self._render_for(game, "sheet")
        return {self.context.titles.join(TEMPLATE, name): text for name, text in texts.items()}

    def preloads(self) -> dict[str, str]:
        """The text with which each link and form starts. The entries' comes last, as it marks their place."""
        texts = {f"sheet-{game.id}": self._render_for(game, "preload") for game in self.games}
        texts |= {name: text for own in self._features for name, text in own.preloads.items()}
        for name in ("plot", "entry"):
            texts[name] = self._render(f"{name}_preload")
        return {self.context.titles.normal(self.place.title(name)): text for name, text in texts.items()}

    def guides(self) -> dict[str, str]:
        """The pages that tell people the rules: what stands above each form, and the help."""
        context, help_page = self.context, self.context.titles.normal(self.context.settings.help_page)
        topics = checks_by_topic(self.games)
        sections = [f"wiki/staff/{name}{_SUFFIX}" for name in _names_in("staff")] + fragments("staff")
        return {
            **{intro_title(context, game): self._render_for(game, "intro") for game in self.games},
            context.staff_help_title: self._render("staff", sections=sections),
            f"{context.staff_help_title}/Keys": self._render("keys", keys=house_rule_keys),
            **{f"{help_page}/{game.title}": self._render_for(game, "game_help") for game in self.games},
            f"{help_page}/Notes": self._render("notes_help", topics=topics),
            help_page: self._render("help"),
        }

    def _render_for(self, game: Game, source: str) -> str:
        return self._render(source, game.template, game.id, game=game)

    def _sheet_fields(self, game: Game) -> list[TemplateField]:
        fields = list(described(game).fields())
        lawful = self._lawful(game, {field.name: field.example for field in fields if field.example})
        return [field._replace(example=lawful.get(field.name, "")) for field in fields]

    def _example_sheet(self, game: Game) -> Wikitext:
        fields = {
            "name": "Wren",
            "player": "Alice",
            **self._lawful(game, dict(described(game).example())),
        }
        lines = (f"| {title_code(name)} = {title_code(written)}" for name, written in fields.items())
        return Wikitext("\n".join(["{{" + title_code(game.template), *lines, "}}"]))

    def _lawful(self, game: Game, fields: dict[str, str]) -> dict[str, str]:
        """Leave out the examples that this wiki's house rules, or the other examples, would make wrong."""
        call = TemplateCall(
            game.id, game.template, 0, 1, tuple(Field(*pair, 1) for pair in fields.items()), False
        )
        sheet = self.context.assemblers[game.id].assemble(call)
        wrong = {finding.field for finding in (*sheet.findings, *game.check(sheet.build))}
        kept = {
            name: written
            for name, written in fields.items()
            if fold(name) not in wrong and name in sheet.values
        }
        return fields if kept == fields else self._lawful(game, kept)

    @cached_property
    def _features(self) -> list[FeaturePages]:
        return [install(self) for install in hooks("install", "install")]

    def _render(self, source: str, template: str = "", role: str = "", **values: object) -> str:
        return self.render(f"wiki/{source}", template, role, **values)

    def render(self, source: str, template: str = "", role: str = "", **values: object) -> str:
        """Fill in the Jinja template `source`. `role` says whose mapped fields `template` reads."""
        context = self.context
        parameters = Parameters(context.vocabulary.fields.get(role, {}), with_capitals=role in _RECORDS)
        home = min(context.namespaces)
        text = render_wikitext(
            source + _SUFFIX,
            games=self.games,
            template=template,
            preload=lambda name: Wikitext(quote(self.place.title(name), safe=":/").replace("_", "%5F")),
            list_template=_LIST,
            lookup_template=LOOKUP_TEMPLATE,
            check_template=CHECK_TEMPLATE,
            statement=statement_title_code(context),
            entry_key=key_code(context.vocabulary),
            namespaces=sorted(context.namespaces),
            entry_template=own_template(ENTRY, self.currency),
            plot_template=own_template(PLOT, self.currency),
            currency_name=self.currency,
            amount_field=amount_field(self.currency),
            their_template=self.their_template,
            their_blank=self._their_blank,
            their_field=lambda role, name: context.vocabulary.theirs(
                role, name, self.their_template(role) or ""
            ),
            help_page=context.settings.help_page,
            staff_help_page=context.staff_help_title,
            dashboard=context.settings.dashboard,
            settings_page=context.settings_title,
            accounts=sorted(context.bots),
            last_run=last_run_title(context),
            narrators=context.settings.staff.narrators,
            player_limits=context.settings.players,
            # A draft starts in the player's own space if it can, and is later moved to the home namespace.
            draft_prefix="Special:MyPage/" if USER in context.namespaces else context.titles.join(home, ""),
            home_namespace=home,
            numbered=NUMBERED_FIELDS_SHOWN,
            parameters=parameters,
            value=parameters.value,
            passed_fields=lambda game: sameness.arguments(game.layout, parameters),
            sheet_fields=self._sheet_fields,
            example_sheet=self._example_sheet,
            entry_types=ENTRY_TYPES,
            decision_kinds=KINDS,
            Field=TemplateField,
            blank=blank,
            template_data=partial(template_data, parameters=parameters, offers_choices=self.offers_choices),
            fold=fold,
            markup=markup,
            **{name: value for own in hooks("install", "values") for name, value in own(self).items()},
            **values,
        )
        if source in _HELP_PAGES:
            # A long example would otherwise stick out of a narrow screen.
            text = text.replace("<code>", '<code style="overflow-wrap:anywhere">')
        # The wiki stores text in this form. In any other, each run would find a difference to save.
        return unicodedata.normalize("NFC", text)


def intro_title(context: AuditContext, game: Game) -> str:
    """The page that stands above a game's new-character form."""
    return context.titles.join(TEMPLATE, f"{game.template}/intro")


def installed_among(games: Iterable[Game], source: Source, context: AuditContext) -> list[Game]:
    """Those of these games whose new-character form is on the wiki."""
    intros = {intro_title(context, game): game for game in games}
    pages = source.texts(intros)
    return [game for title, game in intros.items() if pages[title].page_id]


def chosen_games(source: Source, context: AuditContext) -> list[Game]:
    """The games that the setting `install` names; or else any added games, and those installed before."""
    names = context.settings.install
    if not names and (added := [name for name in context.games if name not in BUILT_IN]):
        earlier = installed_among((context.games[name] for name in BUILT_IN), source, context)
        names = [*(game.id for game in earlier), *added]
    names = names or list(context.games)
    if unknown := [name for name in names if name not in context.games]:
        raise WikibotError(f"The setting install names {unknown[0]}. The games are {listed(context.games)}.")
    return [context.games[name] for name in dict.fromkeys(names)]


def _names_in(folder: str) -> list[str]:
    paths = (resources.TEMPLATES / "wiki" / folder).glob(f"*{_SUFFIX}")
    return sorted(path.name.removesuffix(_SUFFIX) for path in paths)
