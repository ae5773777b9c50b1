"""A live wiki as a source that lasts from one pass of `watch` to the next."""

from collections.abc import Callable, Iterable

from wikibot.mediawiki.changes import ChangeFeed, CurrentPage, current_pages
from wikibot.mediawiki.edits import Outcome, as_saved
from wikibot.mediawiki.pages import PageInfo, pages_using
from wikibot.model.content import PLOT, is_sheet
from wikibot.model.page import Text, digest_of
from wikibot.model.summaries import Job
from wikibot.sources.base import PageStore, Scope, Source
from wikibot.sources.live import LivePages, LiveWiki
from wikibot.wikitext.titles import MEDIAWIKI, TEMPLATE

_RECENT_TEXTS = 20


class WatchedWiki(LiveWiki):
    """Keeps what it has read, and brings that up to date from recent changes.

    It follows only the usual cases: a new sheet or plot, and a page that stays the kind of page that it was.
    After anything else, such as a move, a promotion or a change to a template or the settings,
    it forgets everything, and the next pass reads the wiki as `run` does.

    What it gives may be as old as its last look. That is safe, because the gate reads each page again.
    """

    def __init__(self, wiki: Source) -> None:
        super().__init__(wiki.connection())
        self._wiki = wiki
        self._feed = ChangeFeed(self.client)
        self.statement_title: Callable[[int], str] = lambda page_id: ""
        """An edited sheet's statement page will be needed next, so it is read in the same request."""
        self.forget()

    def forget(self) -> None:
        self._jobs_done: dict[str, object] = {}
        """For each page or template that has a job, the revisions on which that was last done."""
        self._mattering: set[str] = set()
        self._is_private = {}
        self.has_forgotten = True
        """While this is set, it cannot tell which changes matter. Whoever starts a whole pass clears it."""
        self._store: LivePages | None = None
        self._texts: dict[str, Text] = {}
        self._short_lived: dict[str, None] = {}
        """The sheets and statement pages among the texts, oldest first. They are too many to keep."""
        self._versions: dict[str, str | None] = {}
        self._subpages: dict[str, list[str]] = {}
        self._spellings: dict[str, str] = {}
        """The wiki's own spelling of each title whose text was asked for."""
        self._users: dict[str, dict[str, int]] = {}
        """For some templates, the latest revision of each page that has been seen to use it, by title."""
        self._outdated: dict[str, set[int]] = {}
        """The pages to read again, each with the revisions that are known to have been saved since."""
        self._unconfirmed: dict[int, Text] = {}
        """The bot's revisions that were taken as it sent them, until recent changes give their digests."""

    def look(self) -> list[str] | None:
        """Catch up with other people's changes, and return the titles of those that matter, newest first.

        Returns None if nobody has changed anything.
        """
        changes, self._mattering = self._feed.new(), set()
        for change in changes:
            if not change.is_own:
                # On some wikis, a page's own text says who may read it.
                self._is_private.pop(change.title, None)
            if not (sent := self._unconfirmed.pop(change.revision, None)):
                self._outdated.setdefault(change.title, set()).add(change.revision)
            elif digest_of(sent.text or "") != change.digest:
                self.forget()
        if not (others := [change for change in changes if not change.is_own]):
            return None
        for title in list(self._short_lived)[:-_RECENT_TEXTS]:
            del self._short_lived[title], self._texts[title]
        statements = (self.statement_title(change.page_id) for change in others)
        self._catch_up([title for title in statements if self._versions.get(title)])
        titles = dict.fromkeys(change.title for change in others)
        return [title for title in titles if self.has_forgotten or title in self._mattering]

    def note_saved(self, outcome: Outcome) -> None:
        """The bot has saved a page. Recent changes may not show that yet."""
        if not (outcome.job == Job.COUNTS and self._take_as_sent(outcome)):
            self._outdated.setdefault(outcome.title, set())

    def _take_as_sent(self, outcome: Outcome) -> bool:
        """Follow the bot's edit to a sheet without a request, if nothing else has happened to the sheet.

        The wiki may have altered the text, so no later edit is followed until recent changes confirm it.
        """
        title, revision, change, store = outcome.title, outcome.revision, outcome.change, self._store
        if not (revision and change and store) or title in self._outdated or title not in self._texts:
            return False
        old = store.loader.loaded(self._texts[title].page_id or 0)
        if not old or old.latest.id != revision.parent:
            return False
        info = PageInfo(old.id, title, old.namespace, revision.id, revision.time, revision.model)
        text = Text(title, as_saved(change.text), old.id, revision.id, revision.user)
        self._unconfirmed[revision.id] = text
        return self._follow(CurrentPage(info, revision, text, set()), store)

    def unkept(self) -> Source:
        return self._wiki

    def pages(self, scope: Scope) -> PageStore:
        self._catch_up()
        if not self._store or self._store.scope.reader is not scope.reader:
            self._store = LivePages(self.client, self.cache, scope)
        return self._store

    def texts(self, titles: Iterable[str]) -> dict[str, Text]:
        wanted, spelt = list(titles), self._spellings
        if self._outdated and any(spelt.get(title, title) in self._outdated for title in wanted):
            self._catch_up()
        spelt = self._spellings
        for title, page in super().texts(t for t in wanted if spelt.get(t, t) not in self._texts).items():
            spelt[title] = page.title
            self._keep(page)
        return {title: self._texts[spelt.get(title, title)] for title in wanted}

    def versions(self, titles: list[str]) -> dict[str, str]:
        if not self._outdated.keys().isdisjoint(titles):
            self._catch_up()
        unknown = [title for title in titles if title not in self._versions]
        self._versions |= dict.fromkeys(unknown) | super().versions(unknown)
        return {title: version for title in titles if (version := self._versions[title])}

    def subpages(self, title: str) -> list[str]:
        if title not in self._subpages:
            self._subpages[title] = super().subpages(title)
        return self._subpages[title]

    def when_changed(self, title: str, job: Callable[[], None]) -> None:
        self._do_once(title, self.texts([title])[title].revision, job)

    def when_users_changed(self, template: str, job: Callable[[], None]) -> None:
        title = self.dialect.titles.join(TEMPLATE, template)
        if title not in self._users:
            self._users[title] = {p.title: p.latest for p in pages_using(self.client, [template], None)}
        self._do_once(title, dict(self._users[title]), job)

    def _do_once(self, title: str, revisions: object, job: Callable[[], None]) -> None:
        if (title, revisions) not in self._jobs_done.items():
            job()
            self._jobs_done[title] = revisions

    def _keep(self, page: Text) -> None:
        self._texts[page.title] = page
        if page.title in self._versions or (self._store and self._store.loader.loaded(page.page_id or 0)):
            self._short_lived.pop(page.title, None)
            self._short_lived[page.title] = None

    def _catch_up(self, also: Iterable[str] = ()) -> None:
        """Read the outdated pages again, along with some others that will be asked for."""
        if not self._outdated:
            return
        try:
            is_followed = self._follow_edits(also)
        except BaseException:
            self.forget()
            raise
        self._outdated = {}
        if not is_followed:
            self.forget()

    def _follow_edits(self, also: Iterable[str]) -> bool:
        """Bring what is kept up to date. Returns False if something has happened that cannot be followed."""
        store, outdated = self._store, self._outdated
        if not store or any(
            0 in revisions
            or self.dialect.titles.split(title)[0] in (TEMPLATE, MEDIAWIKI)
            or title.endswith("/Decisions")
            for title, revisions in outdated.items()
        ):
            return False
        if any(sent.title in outdated for sent in self._unconfirmed.values()):
            return False
        unkept = {title for title in also if title not in self._texts and title not in outdated}
        pages = current_pages(self.client, {*outdated, *unkept})
        # A page may be gone already, or a database replica may not have the edit yet.
        if any(t not in pages or pages[t].revision.id < max(ids, default=0) for t, ids in outdated.items()):
            return False
        # A page that held a sheet only between two looks is a character all the same.
        known = store.known()
        passed = [
            id
            for title, page in pages.items()
            if page.info.id not in known and not self._roles_in_use(page, store)
            for id in outdated.get(title, set()) - {page.revision.id}
        ]
        if any(_game_roles(store.scope.reader.read(t).roles) for t in self.revision_texts(passed).values()):
            return False
        return all(self._follow(page, store) for page in pages.values())

    def _roles_in_use(self, page: CurrentPage, store: LivePages) -> set[str]:
        """The roles of the sheet and plot templates that the wiki says the page uses."""
        names = (self.dialect.titles.split(template)[1] for template in page.templates)
        return _game_roles(filter(None, map(store.scope.reader.vocabulary.roles.get, names)))

    def _follow(self, page: CurrentPage, store: LivePages) -> bool:
        title, reader = page.info.title, store.scope.reader
        content, old = reader.read(page.text.text or ""), store.loader.loaded(page.info.id)
        in_use = self._roles_in_use(page, store)
        roles = _game_roles(content.roles) | in_use
        is_in_scope = page.info.namespace in store.scope.namespaces
        is_new = not old and bool(roles) and roles == in_use and (is_in_scope or roles == {PLOT})
        if old:
            before = old.content(old.latest)
            if roles != _game_roles(before.roles) or content.redirect != before.redirect:
                return False
            store.loader.update(page.info, page.revision, page.text.text or "")
        elif is_new:
            store.add(page.info, is_sheet=roles != {PLOT}, is_plot=PLOT in roles)
        elif store.was_asked_for(title) or PLOT in roles or (roles and is_in_scope):
            return False
        matters = bool(old) or is_new or title in self._texts
        normal = self.dialect.titles.ungendered(title)
        for parent, subpages in self._subpages.items():
            if normal.startswith(f"{parent}/"):
                matters = True
                self._subpages[parent] = subpages if title in subpages else sorted([*subpages, title])
        for template, users in self._users.items():
            if template in page.templates or title in users:
                matters, users[title] = True, page.revision.id
        if title in self._versions:
            matters, self._versions[title] = True, f"{page.revision.id} {page.text.author}"
        if matters:
            self._keep(page.text)
            self._mattering.add(title)
        return True


def _game_roles(roles: Iterable[str]) -> set[str]:
    """Those roles that make a page a sheet's or a plot's."""
    return {role for role in roles if role == PLOT or is_sheet(role)}
