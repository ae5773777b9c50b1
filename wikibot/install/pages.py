"""The text of each page that `init` installs, from templates/wiki/ and the rules in force."""

import unicodedata
from dataclasses import dataclass
from functools import partial
from urllib.parse import quote

from wikibot import resources
from wikibot.auditing.catalogue import checks_by_topic
from wikibot.auditing.context import AuditContext
from wikibot.challenges.records import TEMPLATE_NAME as CHALLENGE
from wikibot.challenges.store import log_prefix
from wikibot.config.settings import SETTINGS_PAGE
from wikibot.dice.referees import SCENE_REFEREES
from wikibot.errors import WikibotError
from wikibot.games.game import Game
from wikibot.install import markup
from wikibot.install.fields import Parameters, blank, template_data
from wikibot.limits import NUMBERED_FIELDS_SHOWN
from wikibot.model.content import ENTRY, PLOT, POWER, Field, TemplateCall
from wikibot.parsing.layout import TemplateField
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.reports.choices import INTRO
from wikibot.reports.entry_labels import key_code
from wikibot.reports.preloads import Preloads
from wikibot.reports.rendering import Wikitext, render_wikitext, title_code
from wikibot.reports.statement_page import CATEGORIES, CHECK_TEMPLATE, LOOKUP_TEMPLATE, statement_title_code
from wikibot.wikitext.titles import CATEGORY, TEMPLATE, USER
from wikibot.words import fold, listed

_LIST = "Wikibot list"
_RECORDS = {ENTRY: "entry", PLOT: "plot", POWER: "power"}
_SUFFIX = ".wiki.j2"
_HELP_PAGES = ("help", "staff")


@dataclass(frozen=True)
class InstalledPages:
    """Makes the installed pages for some of a wiki's systems. Each method gives their texts by title."""

    context: AuditContext
    systems: list[Game]
    place: Preloads
    offers_choices: bool = True
    """Whether the wiki's TemplateData can offer a list of values for a field."""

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
        plot = STANDARD_TEMPLATES[PLOT]
        texts = {
            _LIST: self._render("list", _LIST),
            LOOKUP_TEMPLATE: self._render("lookup", accounts=sorted(self.context.bots)),
            CHECK_TEMPLATE: self._render("check"),
        }
        has_powers = any(system.layout.power_list for system in self.systems)
        for role, source in _RECORDS.items():
            if role != POWER or has_powers:
                texts[STANDARD_TEMPLATES[role]] = self._render(source, STANDARD_TEMPLATES[role], role)
        texts[INTRO.removeprefix("Template:")] = self._render("entry_intro")
        texts[f"{plot}/intro"] = self._render("plot_intro", plot)
        texts[CHALLENGE] = self._render("challenge", CHALLENGE, log_prefix=log_prefix(self.context))
        texts[f"{CHALLENGE}/intro"] = self._render("challenge_intro")
        for system in self.systems:
            if any(map(system.description.has_boxes, system.book.kinds)):
                texts[f"{system.template}/box"] = self._render_for(system, "parts/box")
            if system.layout.ranks:
                texts[f"{system.template}/rank"] = self._render_for(system, "parts/rank")
            texts[system.template] = self._render_for(system, "sheet")
        return {self.context.titles.join(TEMPLATE, name): text for name, text in texts.items()}

    def preloads(self) -> dict[str, str]:
        """The text with which each link and form starts. The entries' comes last, as it marks their place."""
        texts = {f"sheet-{system.id}": self._render_for(system, "preload") for system in self.systems}
        for name in ("plot", "challenge", "adoption", "entry"):
            texts[name] = self._render(f"{name}_preload")
        return {self.context.titles.normal(self.place.title(name)): text for name, text in texts.items()}

    def guides(self) -> dict[str, str]:
        """The pages that tell people the rules: what stands above each form, and the two help pages."""
        context = self.context
        topics = checks_by_topic(self.systems)
        sections = [f"wiki/staff/{name}{_SUFFIX}" for name in _names_in("staff")]
        return {
            **{intro_title(context, system): self._render_for(system, "intro") for system in self.systems},
            context.staff_help_title: self._render("staff", sections=sections),
            context.titles.normal(context.settings.help_page): self._render("help", topics=topics),
        }

    def _render_for(self, system: Game, source: str) -> str:
        return self._render(source, system.template, system.id, system=system)

    def _sheet_fields(self, system: Game) -> list[TemplateField]:
        fields = list(system.description.fields())
        lawful = self._lawful(system, {field.name: field.example for field in fields if field.example})
        return [field._replace(example=lawful.get(field.name, "")) for field in fields]

    def _example_sheet(self, system: Game) -> Wikitext:
        fields = {
            "name": "Wren",
            "player": "Alice",
            **self._lawful(system, dict(system.description.example())),
        }
        lines = (f"| {title_code(name)} = {title_code(written)}" for name, written in fields.items())
        return Wikitext("\n".join(["{{" + title_code(system.template), *lines, "}}"]))

    def _lawful(self, system: Game, fields: dict[str, str]) -> dict[str, str]:
        """Leave out the examples that this wiki's house rules, or the other examples, would make wrong."""
        call = TemplateCall(
            system.id, system.template, 0, 1, tuple(Field(*pair, 1) for pair in fields.items()), False
        )
        sheet = self.context.assemblers[system.id].assemble(call)
        wrong = {finding.field for finding in (*sheet.findings, *system.check(sheet.build))}
        kept = {
            name: written
            for name, written in fields.items()
            if fold(name) not in wrong and name in sheet.values
        }
        return fields if kept == fields else self._lawful(system, kept)

    def _render(self, source: str, template: str = "", role: str = "", **values: object) -> str:
        context = self.context
        parameters = Parameters(context.vocabulary.fields.get(role, {}), with_capitals=role in _RECORDS)
        home = min(context.namespaces)
        text = render_wikitext(
            f"wiki/{source}{_SUFFIX}",
            systems=self.systems,
            template=template,
            preload=lambda name: Wikitext(quote(self.place.title(name), safe=":/").replace("_", "%5F")),
            list_template=_LIST,
            lookup_template=LOOKUP_TEMPLATE,
            check_template=CHECK_TEMPLATE,
            statement=statement_title_code(context),
            entry_key=key_code(context.vocabulary),
            namespaces=sorted(context.namespaces),
            plot_template=STANDARD_TEMPLATES[PLOT],
            help_page=context.settings.help_page,
            staff_help_page=context.staff_help_title,
            dashboard=context.settings.dashboard,
            adoption_page=context.adoption_title,
            settings_page=SETTINGS_PAGE,
            narrators=context.settings.staff.narrators,
            player_limits=context.settings.players,
            # A draft starts in the player's own space if it can, and is later moved to the home namespace.
            draft_prefix="Special:MyPage/" if USER in context.namespaces else context.titles.join(home, ""),
            home_namespace=home,
            challenge_fields={id: referee.usual_fields for id, referee in SCENE_REFEREES.items()},
            has_challenges=any(system.id in SCENE_REFEREES for system in self.systems),
            challenges_per_hour=context.settings.challenges_per_hour,
            numbered=NUMBERED_FIELDS_SHOWN,
            parameters=parameters,
            value=parameters.value,
            sheet_fields=self._sheet_fields,
            example_sheet=self._example_sheet,
            Field=TemplateField,
            blank=blank,
            template_data=partial(template_data, parameters=parameters, offers_choices=self.offers_choices),
            fold=fold,
            markup=markup,
            **values,
        )
        if source in _HELP_PAGES:
            # A long example would otherwise stick out of a narrow screen.
            text = text.replace("<code>", '<code style="overflow-wrap:anywhere">')
        # The wiki stores text in this form. In any other, each run would find a difference to save.
        return unicodedata.normalize("NFC", text)


def intro_title(context: AuditContext, system: Game) -> str:
    """The page that stands above a system's new-character form."""
    return context.titles.join(TEMPLATE, f"{system.template}/intro")


def chosen_systems(context: AuditContext) -> list[Game]:
    """The systems that the setting `install` names, or else all of them."""
    names = context.settings.install or list(context.systems)
    if unknown := [name for name in names if name not in context.systems]:
        raise WikibotError(
            f"The setting install names {unknown[0]}. The systems are {listed(context.systems)}."
        )
    return [context.systems[name] for name in dict.fromkeys(names)]


def _names_in(folder: str) -> list[str]:
    paths = (resources.TEMPLATES / "wiki" / folder).glob(f"*{_SUFFIX}")
    return sorted(path.name.removesuffix(_SUFFIX) for path in paths)
