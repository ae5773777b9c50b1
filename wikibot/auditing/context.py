"""Everything that stays fixed while one wiki's sheets are audited."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property, partial

from wikibot.auditing.rule_changes import over_time, rules_today
from wikibot.config.builtin import BUILT_IN
from wikibot.config.changes import GameHistory
from wikibot.config.names import sheet_namespaces, vocabulary_from
from wikibot.config.options import Options
from wikibot.config.settings import SETTINGS_PAGES, Settings
from wikibot.features import hooks
from wikibot.games.game import Game, known_codes
from wikibot.games.reading.assembly import Assembler
from wikibot.model.content import PLOT
from wikibot.model.groups import Account
from wikibot.model.page import Page, Revision, Text
from wikibot.model.summaries import Job
from wikibot.parsing.reader import Reader
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.records.entries import entry_history
from wikibot.records.moves import staff_titles
from wikibot.records.staff import Staff
from wikibot.sources.aliases import find_aliases
from wikibot.sources.base import PageStore, Scope, Selection, Source
from wikibot.sources.index import Index, Numbering
from wikibot.sources.published_rules import PublishedRules
from wikibot.wikitext.titles import MEDIAWIKI, TEMPLATE, Titles


@dataclass(frozen=True, eq=False)
class AuditContext:
    """A wiki's settings, rules, template names and staff, and the date on which its sheets are audited."""

    settings: Settings
    games: dict[str, Game]
    """Each game under the rules that are in force today."""
    vocabulary: Vocabulary
    namespaces: frozenset[int]
    """The namespaces in which a page with a sheet is a character."""
    staff: Staff
    bots: frozenset[str]
    """The accounts under which this bot runs or may have run."""
    today: date = field(compare=False)
    is_for_pages: bool = False
    """Whether statements need the parts that only their pages on the wiki show."""
    has_script: bool = False
    settings_title: str = SETTINGS_PAGES[0]
    index: Index = field(default_factory=Index, compare=False)
    """Like the other fields that are not compared, this is no part of a cached statement's key."""
    aliases: dict[str, str] = field(default_factory=dict, compare=False)
    """The template that each alias stands for."""
    ignored_aliases: list[str] = field(default_factory=list, compare=False)
    """The names that are not aliases, because only a player's redirect leads from them to a template."""
    trials: dict[str, Game] = field(default_factory=dict)
    """By the key of each recent change of the rules, its game as if that change applied to the past too."""
    new_rules: PublishedRules | None = field(default=None, compare=False)
    """What the rules page should hold, if that is not what it does."""
    missing_games: frozenset[str] = field(default=frozenset(), compare=False)
    """The games that the bot has run with before, and that the settings no longer have."""
    account_named: Callable[[str, int], str | None] = field(default=lambda name, when: name, compare=False)
    """Gives today's name of the account that had a name at a time, if there was one. It may ask the wiki."""

    @classmethod
    def of(cls, source: Source, options: Options) -> "AuditContext":
        return cls.with_settings_page(source, options, source.settings_page())

    @classmethod
    def with_settings_page(cls, source: Source, options: Options, page: Text) -> "AuditContext":
        """The context that holds if the wiki has this settings page."""
        settings, histories = options.with_histories(page)
        today = options.as_of or source.now().date()
        games = {name: history.game.on(today) for name, history in histories.items()}
        settings.wording.require_known_codes(known_codes(games.values()))
        bots = [Account(name) for name in settings.bot_accounts]
        staff = [*(Account(a.name, a.id) for a in settings.staff.all_accounts), *map(Account, options.staff)]
        groups = source.groups(settings.staff.all_groups, [*staff, *bots])
        plain = cls(
            settings,
            games,
            vocabulary_from(settings, games, source.dialect, {}),
            sheet_namespaces(settings, source.dialect.titles),
            Staff.of(settings.staff, options.staff, groups),
            frozenset({*groups.bots, *map(groups.name_of, bots), *filter(None, [source.account])}),
            today,
            options.is_for_pages,
            options.is_for_pages and any(has(source) for has in hooks("standing", "is_installed")),
            page.title,
            account_named=source.account_finder(),
        )
        index = source.index(plain.index_title, partial(plain.is_bots, job=Job.INDEX))
        plain = replace(plain, index=index).upgraded(index.upgraded)
        aliases, ignored = find_aliases(source, plain.reader, plain.staff, index)
        vocabulary = vocabulary_from(settings, games, source.dialect, aliases)
        context = replace(plain, vocabulary=vocabulary, aliases=aliases, ignored_aliases=ignored)
        return context if options.rules_cover_past else context._with_past(source, histories, page)

    def _with_past(self, source: Source, histories: dict[str, GameHistory], page: Text) -> "AuditContext":
        """Give each game the rules under which the bot has run before."""
        data = {name: history.game.data for name, history in histories.items()}
        rules, is_new = rules_today(
            source, self.rules_title, partial(self.is_bots, job=Job.INDEX), data, page
        )
        has_changes = any(version.since for version in rules.versions)
        pages = source.histories([self.decisions_title], self.reader, "decisions") if has_changes else []
        answers = (
            a
            for decisions in pages
            for a in entry_history(decisions, self.staff, self.vocabulary).at(None).answers.values()
        )
        applied = {answer.entry.item for answer in answers if answer.accepts}
        with_past, trials = over_time(histories, rules, applied, source.now().timestamp())
        games = {name: game.on(self.today) for name, game in with_past.items()}
        missing = frozenset(version.game for version in rules.versions).difference(games)
        new_rules = rules if is_new else None
        return replace(self, games=games, trials=trials, new_rules=new_rules, missing_games=missing)

    @property
    def own_games(self) -> list[str]:
        """The games that `install` names; or else those that the settings add; or else the built-in ones."""
        return self.settings.install or [name for name in self.games if name not in BUILT_IN] or [*self.games]

    @property
    def scope(self) -> Scope:
        return Scope(self.reader, self.namespaces, self.bots, self.index)

    def upgraded(self, when: float | None) -> "AuditContext":
        """The context of a wiki that has been in format 3 since this time, unless its index gives another."""
        if not (when := self.index.upgraded or when):
            return self
        index = self.index._replace(upgraded=int(when))
        return replace(self, index=index, staff=replace(self.staff, upgraded=int(when)))

    def numbering(self, store: PageStore) -> Numbering:
        return self.index.numbering_now(store.known(), lambda: [*store.sheets(Selection()), *store.plots()])

    @property
    def index_title(self) -> str:
        return self.titles.normal(f"{self.settings.dashboard}/Index")

    @property
    def rules_title(self) -> str:
        return self.titles.normal(f"{self.settings.dashboard}/Rules")

    @property
    def decisions_title(self) -> str:
        """The page for the decisions that concern many sheets."""
        return self.titles.normal(f"{self.settings.dashboard}/Decisions")

    @property
    def staff_help_title(self) -> str:
        return self.titles.normal(f"{self.settings.help_page}/Staff")

    @property
    def titles(self) -> Titles:
        return self.vocabulary.dialect.titles

    @cached_property
    def reader(self) -> Reader:
        return Reader(self.vocabulary)

    @cached_property
    def assemblers(self) -> dict[str, Assembler]:
        return {name: Assembler(game, self.vocabulary) for name, game in self.games.items()}

    def is_character(self, page: Page) -> bool:
        """Whether a page is audited. Once staff have edited it, a player's move does not take it out."""
        return (
            page.had_sheet
            and was_wikitext(page)
            and (
                page.namespace in self.namespaces
                or not self.namespaces.isdisjoint(self._namespaces(page, self.staff))
            )
        )

    def is_plot(self, page: Page) -> bool:
        """Whether a page's plots count. A template's or a form's do not, unless a player moved it there."""
        if PLOT not in page.roles or not was_wikitext(page):
            return False
        namespaces = self._namespaces(page, self.staff) or self._namespaces(
            page, self.staff.narrators or Staff()
        )
        return not (namespaces or {page.namespace}) <= {TEMPLATE, MEDIAWIKI}

    def _namespaces(self, page: Page, staff: Staff) -> set[int]:
        """The namespaces in which these people last put the page, or have edited it since."""
        return {
            page.namespace if title == page.title else self.titles.split(title)[0]
            for title in staff_titles(page, staff)
        }

    def is_bots(self, revision: Revision, job: Job) -> bool:
        """Whether the bot saved this revision for this job. Under a staff login, only the summary tells."""
        if self.staff.saved(revision):
            return revision.job == job
        return revision.user in self.bots and revision.job in (job, None)

    def is_signed_by_bot(self, revision: Revision, *jobs: Job) -> bool:
        """Like `is_bots`, except that the summary must name one of the jobs."""
        return revision.job in jobs and (revision.user in self.bots or self.staff.saved(revision))


def was_wikitext(page: Page) -> bool:
    """Whether any revision is wikitext. Changing a page's content model hides none of its records."""
    return any(revision.model is None for revision in page.revisions)
