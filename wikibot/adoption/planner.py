"""Works out the proposal for each chosen page. Planning saves nothing, and needs no login."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from datetime import timedelta
from itertools import pairwise

from wikibot.adoption.checks import adoption_of
from wikibot.adoption.dry_run import audit_as_edited
from wikibot.adoption.labels import Labels, as_value
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.survey import Survey, Unread, linked_subpages, survey
from wikibot.adoption.trust_checks import TrustChecks
from wikibot.auditing.character import CharacterPage
from wikibot.auditing.context import AuditContext, was_wikitext
from wikibot.errors import WikibotError
from wikibot.model.page import Page, Revision, Text
from wikibot.model.summaries import Job
from wikibot.pages.install.pages import chosen_games
from wikibot.pages.preloads import Preloads, installed_preloads
from wikibot.parsing.layout import ADOPTION_RECORD, COUNT_FIELDS
from wikibot.progress import track
from wikibot.records.entries import of_type
from wikibot.sources.base import NoSuchSheet, PageStore, Selection, Source
from wikibot.wikitext.scanner import PastLimit
from wikibot.words import fold, listed

log = logging.getLogger(__name__)


class Planner:
    """Plans the adoption of a source's pages.

    `game` is the game of those that have no template. With `drafts_only`, no page gets an entry.
    """

    def __init__(
        self, source: Source, context: AuditContext, game: str | None, *, drafts_only: bool = False
    ) -> None:
        if game and game not in context.games:
            raise WikibotError(f"There is no game {game}. Choose {listed(context.games, 'or')}.")
        self.source, self.context, self.drafts_only = source, context, drafts_only
        self.labels = {name: Labels(assembler) for name, assembler in context.assemblers.items()}
        games = [game] if game else [each.id for each in chosen_games(source, context)]
        self.games = [self.labels[name] for name in games]

    def plan(self, selection: Selection) -> list[Proposal]:
        store = self.source.pages(self.context.scope)
        pages, named = self._chosen(store, selection)
        for labels in self.labels.values():
            labels.categories = {fold(self.context.titles.split(name)[1]) for name in selection.categories}
        texts = self.source.texts(page.title for page in pages)
        linked = {p: linked_subpages(p.title, texts[p.title].text or "", self.games[0]) for p in pages}
        texts |= self.source.texts(title for titles in linked.values() for title in titles)
        subpages = {
            page: {t: texts[t].text for t, is_shown in linked[page].items() if is_shown or texts[t].text}
            for page in pages
        }
        parents = {title: page.title for page in pages for title in subpages[page]}
        trust = TrustChecks(self.source, self.context, store, pages)
        private = self.source.private([page.title for page in pages])
        spelling = installed_preloads(self.source, self.context) or Preloads()
        proposals = {
            page: Proposal(
                texts[page.title], self.context.reader, spelling=spelling, is_private=page.title in private
            )
            for page in pages
        }
        for page in track(pages, "Reading sheets"):
            with _guard(proposals, page) as proposal:
                if page.title in parents and not page.had_sheet:
                    proposal.leave("no-sheet", f"It is read as part of {parents[page.title]}.")
                else:
                    _PagePlanner(self, page, subpages[page], trust, is_named=page in named).fill(proposal)

        # The first audit gives what each page would earn with its approval, and the second checks the result.
        for is_final in (False, True):
            edited = {}
            for page in [page for page in pages if proposals[page].survey]:
                with _guard(proposals, page) as proposal:
                    edited[page] = proposal.text(proposal.entries if is_final else proposal.all_entries)
            statements = audit_as_edited(store, self.context, edited, self.source.now())
            for page in edited:
                with _guard(proposals, page) as proposal:
                    if page.id not in statements:
                        proposals[page] = proposal.given_up("it could not be audited with its sheet")
                    elif is_final:
                        proposal.confirm(statements[page.id])
                    else:
                        proposal.balance(statements[page.id], self.context.today)
        return list(proposals.values())

    def _chosen(self, store: PageStore, selection: Selection) -> tuple[list[Page], list[Page]]:
        """Return all chosen pages, with or without a template, and those that were named by title."""
        named = []
        for title in selection.pages:
            if not (found := store.sheets(Selection((title,)))):
                raise NoSuchSheet(f"There is no page {title}.")
            named += found
        if selection:
            titles = tuple(
                title for category in selection.categories for title in self.source.members(category)
            )
            others = store.sheets(Selection(titles)) if titles else []
        else:
            others = [p for p in store.sheets(selection) if not p.has_history or self.context.is_character(p)]
        pages = {page.id: page for page in (*others, *named)}
        return sorted(pages.values(), key=lambda page: page.title), named


@contextmanager
def _guard(proposals: dict[Page, Proposal], page: Page) -> Iterator[Proposal]:
    """Give a page's proposal to work on. After an error, the page is left alone and the rest go on."""
    try:
        yield proposals[page]
    except PastLimit as limit:
        proposals[page] = proposals[page].given_up(limit, is_failure=False)
    except WikibotError:
        raise
    except Exception as error:
        log.info("%s could not be read.", page.title, exc_info=True)
        proposals[page] = proposals[page].given_up(f"a bug in the bot stopped it ({type(error).__name__})")


class _PagePlanner:
    """Decides what becomes of one page."""

    def __init__(
        self,
        planner: Planner,
        page: Page,
        subpages: dict[str, str | None],
        trust: TrustChecks,
        *,
        is_named: bool,
    ) -> None:
        self._planner, self._context, self._page, self._subpages = planner, planner.context, page, subpages
        self._trust, self._is_named, self._character = trust, is_named, CharacterPage(page, planner.context)
        entries = self._character.entries(page.latest)
        self._entry_types = {counted.entry.type for counted in entries}
        self._approved = next((counted.day for counted in of_type("approved", entries)), None)
        self._bots_values = set()
        for before, after in pairwise(page.revisions):
            if any(self._context.is_bots(after, job) for job in (Job.COUNTS, Job.ADOPT)):
                self._bots_values |= self._values(after) - self._values(before)

    def _values(self, revision: Revision) -> set[tuple[str, str]]:
        sheet = self._character.sheet(revision)
        return {(value.key, value.raw) for value in sheet.values.values()} if sheet else set()

    def fill(self, proposal: Proposal) -> None:
        proposal.sheet = self._character.sheet(self._page.latest)
        if reason := self._obstacle(proposal.page):
            proposal.hold(reason)
        elif self._page.namespace not in self._context.namespaces:
            proposal.leave("no-sheet", "Sheets are not read from its namespace.")
        elif proposal.sheet and not self._needs_entries:
            proposal.leave("done", "It is approved already.")
        elif self._is_corrected_draft:
            proposal.hold(
                "Its draft has been corrected by hand, so it waits for staff to check and approve it."
            )
        else:
            best, *others = self._surveys(self._page.latest, proposal.page.text or "")
            missing = [title for title, text in self._subpages.items() if text is None]
            proposal.reading = best
            if not best.has_sheet:
                proposal.leave("no-sheet", "No ranks were found on the page.")
            elif not best.has_ranks:
                proposal.hold("None of its ranks could be read, so it is left alone. Map its labels.")
                proposal.unread = list(best.unread)
            elif tied := [other for other in others if other.evidence == best.evidence]:
                titles = listed((found.labels.game.title for found in (best, *tied)), "or")
                proposal.hold(f"The sheet could be for {titles}. Run adopt with --system to say which.")
            else:
                self._propose_sheet(proposal, best)
                for unread in (*best.unread, *(Unread(0, f"The page {t} does not exist") for t in missing)):
                    proposal.doubt(unread)
                if self._needs_entries:
                    self._propose_entries(proposal, best)
                if self._planner.drafts_only and proposal.approves and proposal.result == "adopt":
                    proposal.result = "held"

    def _obstacle(self, text: Text) -> str | None:
        page = self._page
        content = page.content(page.latest)
        if content.refusal:
            return f"The page was not read: {content.refusal}."
        if text.text is None or (page.has_history and text.revision != page.latest.id):
            return "The page changed while it was being read. Run adopt again."
        if not was_wikitext(page):
            return "The page is not wikitext."
        if content.redirect:
            return "The page is a redirect."
        if content.damage:
            return f"A template on line {content.damage[0].line} is broken: {content.damage[0].reason}."
        if len(content.sheets) > 1:
            return (
                f"The page has a second sheet, on line {content.sheets[1].line}. A page holds one character."
            )
        if not content.sheets and not self._character.was_withdrawn:
            return "The page had a sheet, and a player removed it. Restore it from the page's history."
        return None

    @property
    def _needs_entries(self) -> bool:
        """After an approval by hand, a kept total can still be entered, until the bot has taken over."""
        has_taken_over = "opening" in self._entry_types or any(
            self._context.is_signed_by_bot(r, Job.COUNTS, Job.ADOPT) for r in self._page.revisions
        )
        may_reopen = self._is_named and not has_taken_over and not self._planner.drafts_only
        return "approved" not in self._entry_types or may_reopen

    @property
    def _is_corrected_draft(self) -> bool:
        """Whether someone has changed a sheet that the bot made. Reading the page again would undo that."""
        adoption, now = adoption_of(self._character), self._character.sheet(self._page.latest)
        then = adoption and self._character.sheet(adoption[0])
        is_transcribed = {name for name, _ in self._bots_values} - {*COUNT_FIELDS, "player"}
        return bool(is_transcribed and now and then and (now.build != then.build or not now.is_whole))

    def _surveys(self, revision: Revision, text: str) -> list[Survey]:
        """Read a revision as each game that it may be for, and put the best reading first."""
        sheet = self._character.sheet(revision)
        values = list(sheet.values.values()) if sheet else []
        bots = [v for v in values if (v.key, v.raw) in self._bots_values]
        own = [value for value in values if value not in bots] if sheet else None
        subpages = {title: subpage for title, subpage in self._subpages.items() if subpage}
        games = [self._planner.labels[sheet.game.id]] if sheet else self._planner.games
        skipped = [ADOPTION_RECORD, *(value.written for value in bots)]
        fields = [field for field in sheet.use.fields if field.written not in skipped] if sheet else []
        today = self._context.today
        created = self._page.revisions[0].day if self._page.has_history else today

        def read(labels: Labels) -> Survey:
            """The page's figures follow the rules of its approval, whose date may take a reading to find."""
            found = survey(self._page.title, text, subpages, labels, own, fields)
            dated = labels.as_approved(self._approved or found.approved or created, today)
            return found if dated is labels else survey(self._page.title, text, subpages, dated, own, fields)

        return sorted(map(read, games), key=lambda found: found.evidence, reverse=True)

    def _propose_sheet(self, proposal: Proposal, found: Survey) -> None:
        # What an earlier adoption wrote is blanked, unless it has been read again.
        earlier = self._bots_values & self._values(self._page.latest)
        stale = {name: "" for name, _ in earlier if name not in (*COUNT_FIELDS, "player")}
        proposal.survey, proposal.fields = found, {**stale, **found.fields}
        if adoption := adoption_of(self._character):
            proposal.replaces = adoption[1].wikitext()
        proposal.replaces += "".join(f" {raw}" for _, raw in earlier)
        proposal.remarks += filter(None, [found.totals.remark])
        creator = None if self._page.follows_gap(0) else self._page.revisions[0].user
        has_player = "player" in found.fields or self._character.player(self._page.latest)
        if creator and not (creator in self._context.bots or has_player or "approved" in self._entry_types):
            proposal.fields["player"] = as_value(creator)
            proposal.remarks.append(f"The page names no player, so its creator, {creator}, is entered.")

    def _propose_entries(self, proposal: Proposal, found: Survey) -> None:
        page, today = self._page, self._context.today
        if "approved" not in self._entry_types:
            proposal.approves = True
            if found.approved and found.approved > today:
                proposal.doubt(Unread(0, f"The approval date, {found.approved}, is in the future"))
            elif found.approved:
                proposal.approved, proposal.approved_from = found.approved, "field"
            elif page.has_history and (page.follows_gap(0) or page.revisions[0].day > today):
                cause = (
                    "its first revision is missing" if page.follows_gap(0) else f"did not exist on {today}"
                )
                proposal.doubt(Unread(0, f"The page gives no approval date, and {cause}"))
            elif page.has_history:
                proposal.approved, proposal.approved_from = page.revisions[0].day, "first-revision"
            if found.is_retired and proposal.approved:
                proposal.retired = max(proposal.approved, today - timedelta(days=1))
        if "opening" in self._entry_types:
            proposal.remarks.append("Staff have entered an opening balance already, and it stands.")
        else:
            proposal.kept = found.totals.earned

        hours = found.labels.game.progression.settle_hours
        has_records = found.totals.earned is not None or proposal.approved_from == "field"
        if not self._is_named and (reason := self._trust.newcomer(page, hours, has_records=has_records)):
            reason += " Approve a newcomer as usual; if it is a veteran, adopt it by name."
            proposal.is_newcomer = True
            if proposal.sheet:
                proposal.survey, proposal.fields = replace(found, fields={}), {}
        else:
            subpages = list(self._subpages) if proposal.kept is not None else []
            reason = self._trust.recent_change(page, subpages, hours, self._figures)
        if reason:
            proposal.is_untrusted = not proposal.unread
            if proposal.unread and not proposal.is_newcomer:
                proposal.unread.append(Unread(0, reason.rstrip(".")))
            proposal.hold(reason)

    def _figures(self, revision: Revision, text: str) -> dict[str, object]:
        """Return what a revision says that would give the character points."""
        try:
            found = self._surveys(revision, text)[0]
        except PastLimit:
            return {}
        return {
            "total": found.totals.earned,
            "total spent": found.totals.spent,
            "approval date": found.approved,
        }
