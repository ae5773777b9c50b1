"""Replays the history of a page with plots, to tell which plots and which names in them are staff's.

A plot and each name in its cast are tracked as separate records. So a player who adds a name to staff's
plot makes one claim, and the rest of the cast is still paid.

A narrator's edit counts for a plot that they record, and for one that nobody else has vouched for any part
of. For every other plot it is a player's edit. A plot stays its narrator's until staff confirm it, however
staff tidy it or put it back, since the limits on narrators would otherwise be lifted by accident.
"""

import logging
from collections import Counter
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field, replace
from functools import cache

from wikibot.history.decisions import Decisions, standing_decisions
from wikibot.history.entries import entry_history
from wikibot.history.record_tracking import AttributedEdit, TrackedRecord, is_confirmation, track
from wikibot.history.replay import NOT_STAFF, History, replay
from wikibot.history.staff import Staff
from wikibot.model.content import ENTRY, PLOT, Content, TemplateCall
from wikibot.model.page import Page, Revision
from wikibot.parsing.record_fields import Fault
from wikibot.parsing.records import CastName, Plot, read_plot
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.plots.amounts import Amount, Amounts, with_only_staffs_changes
from wikibot.plots.decisions import claims_in, item_prefix, with_decisions

log = logging.getLogger(__name__)
_FROM_MENDING = "but in an edit that mended a cast which someone else had left unreadable"
_FROM_RESPELLING = "but in an edit that only respelt a name which was waiting for staff"
_JUNK_CHARACTERS = 20_000
"""A revision whose plots are longer than this is not read once staff have rolled it back."""


@dataclass(frozen=True, eq=False)
class Cast:
    """One plot and the names in it, as they stand after a revision."""

    plot: TrackedRecord[Plot]
    names: tuple[TrackedRecord[CastName], ...] = ()
    confirmations: tuple[Revision, ...] = ()
    may_hide_names: bool = False
    """Whether someone who is not staff has edited it while its cast could not be read."""
    decisions: Decisions = field(default_factory=dict)
    """The decisions that stand on it and on its names."""
    amount: Amount = field(default_factory=Amount)
    narrator: str | None = None
    """The narrator who recorded it, until staff confirm it."""


Casts = tuple[Cast, ...]
_Mention = tuple[int, str]
"""A plot's offset in the page, and a title in its cast."""


def cast_history(page: Page, staff: Staff, vocabulary: Vocabulary) -> History[Casts]:
    narrators, amounts = Narrators(staff), Amounts(staff)
    # Plots that have left the page, by their names and signature. If one comes back, so do its claims.
    removed: dict[Hashable, Cast] = {}

    @cache  # Most plots on a page are the same from one revision to the next.
    def read(use: TemplateCall) -> Plot:
        try:
            return read_plot(use, vocabulary)
        except Exception as error:
            log.info("Reading a plot on %s failed:", page.title, exc_info=True)
            fault = Fault("characters", use.line, f"a bug in the bot stopped it ({type(error).__name__})")
            return Plot("", None, (), "", use.line, use.hidden, fault, use.start)

    def step(casts: Casts, content: Content, edit: AttributedEdit) -> Casts:
        if edit.untrusted_reason and _is_long(content) and _was_rolled_back(page, edit.revision, staff):
            return casts
        plots = [read(use) for use in content.uses if use.role == PLOT]
        is_broken = any(damage.role == PLOT for damage in content.damage)
        before = {cast.plot.id: cast for cast in casts}
        closed = {}
        if narrated := narrators.own_edit(edit):
            closed = {cast.plot.id: edit for cast in casts if not _is_open_to(cast, edit.revision.user)}
            edit = narrated
        moved = {} if edit.untrusted_reason else _moved_claims(casts, plots)
        respelt = {} if edit.untrusted_reason else _respelt(casts, plots, edit)
        after = tuple(
            advance(before[plot.id], plot, closed[plot.id], {}, {}, is_broken)
            if plot.id in closed
            else advance(before.get(plot.id), plot, edit, moved, respelt, is_broken)
            for plot in track([cast.plot for cast in casts], plots, edit, _detail, closed=closed)
        )
        for id in sorted(before.keys() - {cast.plot.id for cast in after}):
            if gone := before[id].plot.shown:
                removed[_detail(gone)] = before[id]
        return after

    def advance(
        old: Cast | None,
        plot: TrackedRecord[Plot],
        edit: AttributedEdit,
        moved: dict[str, AttributedEdit],
        respelt: dict[_Mention, AttributedEdit],
        is_broken: bool,
    ) -> Cast:
        """Bring one plot up to date after an edit. `is_broken` says that some plot's markup is broken."""
        shown, revision = plot.shown, edit.revision
        is_unread = bool(shown.fault and shown.fault.field != "date") if shown else is_broken
        if old and old.plot is plot and not (is_unread or old.may_hide_names or (shown and shown.fault)):
            return old
        if plot.last_edit.revision == revision:
            # If the edit only put back or mended someone else's plot, that goes for its names too.
            edit = plot.last_edit
        is_confirmed = bool(
            old and shown and not edit.untrusted_reason and is_confirmation(old.plot.shown, shown)
        )
        if old and not is_confirmed:
            plot = with_only_staffs_changes(old.plot, plot)
        if shown and not old and (earlier := removed.get(_detail(shown))) and _is_back(earlier, shown, edit):
            moved = moved | _claim_edits([earlier])
        cast = _with_names(old or Cast(plot), plot, edit, moved, respelt, is_unread, is_confirmed)
        by_staff = is_confirmed and not staff.narrator_saved(revision)
        was_altered = bool(old and old.plot.is_tampered)
        return replace(
            cast,
            confirmations=(*cast.confirmations, revision) if by_staff else cast.confirmations,
            amount=amounts.follow(old.amount if old else None, shown, edit, is_confirmed, was_altered),
            narrator=narrators.narrator_of(cast.plot, old, by_staff),
        )

    if ENTRY not in page.roles:
        return replay(page, staff, (), step, _records_in)
    entries = entry_history(page, staff, vocabulary)

    def decide(casts: Casts, revision: Revision) -> Casts:
        if page.has_history and not staff.saved(revision):
            return casts
        return with_decisions(casts, standing_decisions(entries.at(revision.moment)))

    return replay(page, staff, (), step, _records_in, decide)


def _is_long(content: Content) -> bool:
    values = (each.raw for use in content.uses if use.role == PLOT for each in use.fields)
    return sum(map(len, values)) > _JUNK_CHARACTERS


def _was_rolled_back(page: Page, revision: Revision, staff: Staff) -> bool:
    """Tell whether staff's next edit restored an earlier text, and none of theirs brought long plots back."""
    index = page.revisions.index(revision)
    staffs = list(filter(staff.saved, page.revisions[index + 1 :]))
    earlier = {older.digest for older in page.revisions[:index] if older.digest}
    return bool(staffs) and staffs[0].digest in earlier and not any(_is_long(page.content(r)) for r in staffs)


def _records_in(casts: Casts) -> list[TrackedRecord[Plot] | TrackedRecord[CastName]]:
    return [*(cast.plot for cast in casts), *(name for cast in casts for name in cast.names)]


def _detail(plot: Plot) -> Hashable:
    return plot.confirmed, tuple(name.key for name in plot.cast)


def _with_names(
    old: Cast,
    plot: TrackedRecord[Plot],
    edit: AttributedEdit,
    moved: dict[str, AttributedEdit],
    respelt: dict[_Mention, AttributedEdit],
    is_unread: bool,
    is_confirmed: bool,
) -> Cast:
    """Bring one plot's names up to date after an edit. `is_unread` says that its cast cannot be read."""
    shown = plot.shown
    may_hide_names = is_unread and (old.may_hide_names or bool(edit.untrusted_reason))
    if shown and shown.fault and not shown.cast:
        # An unreadable cast says nothing about who is in it.
        return replace(old, plot=plot, may_hide_names=may_hide_names)

    vouchers = {name.id: name.voucher for name in old.names if name.voucher}
    mending = AttributedEdit(edit.revision, _FROM_MENDING) if old.may_hide_names else None
    names = []
    for name in track(old.names, shown.cast if shown else (), edit, scope=plot.id):
        if name.id in vouchers:
            # Staff's name keeps its first voucher. Confirming the plot accepts that it was taken out.
            if name.shown or not is_confirmed:
                names.append(replace(name, voucher=vouchers[name.id]))
        elif is_confirmed or not shown or not name.shown:
            names.append(name)
        else:
            # A name that this edit respelt, moved or uncovered goes by where it came from.
            origin = respelt.get((shown.start, name.shown.key))
            if name.voucher:
                origin = origin or moved.get(name.shown.key) or mending
            if origin and origin.untrusted_reason:
                name = replace(name, vouched=None, voucher=None, last_edit=origin)
            elif origin:
                name = name.vouch(edit.revision)
            names.append(name)
    if plot.is_claim and shown and any(name.vouched for name in names):
        plot = plot.vouch(edit.revision)
    return replace(old, plot=plot, names=tuple(names), may_hide_names=may_hide_names)


def _respelt(casts: Casts, plots: list[Plot], edit: AttributedEdit) -> dict[_Mention, AttributedEdit]:
    """Find the names that a staff edit put in the place of others.

    Such a name is staff's only if the one that it replaces was, so a find-and-replace confirms nothing.
    """
    shown = {cast.plot.shown: cast.names for cast in casts if cast.plot.shown}
    claims = {(plot.start, n.shown.title) for plot in shown for n in shown[plot] if n.shown and n.is_claim}
    if not claims:
        return {}
    before, after = _mentions(shown), _mentions(plots)
    change = Counter(title for _, title in after)
    change.subtract(title for _, title in before)
    pairs: Iterable[tuple[_Mention, _Mention]] = zip(before, after, strict=False)
    if len(before) != len(after):
        # The names have shifted, so only its spelling tells that a name replaces a claim.
        added = (new for new in after if change[new[1]] > 0)
        pairs = ((old, new) for new in added for old in claims if old[1] in new[1] or new[1] in old[1])
    doubted = AttributedEdit(edit.revision, _FROM_RESPELLING)
    return {
        new: doubted if old in claims else edit for old, new in pairs if change[old[1]] < 0 < change[new[1]]
    }


def _mentions(plots: Iterable[Plot]) -> list[_Mention]:
    return [
        (plot.start, title) for plot in sorted(plots, key=lambda plot: plot.start) for title in plot.mentions
    ]


def _moved_claims(casts: Casts, plots: list[Plot]) -> dict[str, AttributedEdit]:
    """Find the claims that a staff edit did not write again, but at most moved to another plot."""
    if not (claims := _claim_edits(casts)):
        return {}
    before = Counter(name.shown.key for cast in casts for name in cast.names if name.shown)
    after = Counter(name.key for plot in plots for name in plot.cast)
    return {key: edit for key, edit in claims.items() if after[key] <= before[key]}


class Narrators:
    """Remembers, along one page's history, the plots that narrators have recorded."""

    def __init__(self, staff: Staff) -> None:
        self._staff = staff
        self._recorded: dict[Hashable, str] = {}

    def own_edit(self, edit: AttributedEdit) -> AttributedEdit | None:
        """If a narrator made this edit, return it as it counts for their own plots."""
        revision, trace = edit.revision, edit.trace
        if edit.untrusted_reason != NOT_STAFF or not self._staff.narrator_saved(revision):
            return None
        if trace:
            if Counter(trace.before.leftovers) - Counter(trace.after.leftovers):
                return None
            # A narrator may mend their own markup.
            trace.mended = {text: by for text, by in trace.mended.items() if by.user != revision.user}
        return edit._replace(untrusted_reason=None)

    def narrator_of(
        self, plot: TrackedRecord[Plot], old: Cast | None, is_staff_confirmation: bool
    ) -> str | None:
        """Return the narrator whose plot it is after an edit, if any."""
        narrator = old.narrator if old else None
        if not plot.vouched or not plot.voucher:
            return narrator
        if is_staff_confirmation:
            self._recorded.pop(plot.vouched.key, None)
            return None
        if not old or old.plot.is_claim:
            is_narrators = self._staff.narrator_saved(plot.voucher)
            narrator = plot.voucher.user if is_narrators else self._recorded.get(plot.vouched.key)
        if narrator:
            self._recorded[plot.vouched.key] = narrator
        return narrator


def _is_open_to(cast: Cast, narrator: str | None) -> bool:
    """Whether nobody but this narrator has vouched for any part of a plot, or accepted anything in it."""
    vouchers = (cast.plot.voucher, cast.amount.voucher, *(name.voucher for name in cast.names))
    is_accepted = any(d.accepts and item.startswith(item_prefix(cast)) for item, d in cast.decisions.items())
    return not is_accepted and all(voucher.user == narrator for voucher in vouchers if voucher)


def _claim_edits(casts: Iterable[Cast]) -> dict[str, AttributedEdit]:
    """Return the edit behind each claimed name, by the name's key."""
    return {name.shown.key: name.last_edit for _, name in claims_in(casts) if name.shown}


def _is_back(removed: Cast, plot: Plot, edit: AttributedEdit) -> bool:
    """Whether a new plot with the same cast is the removed one, put back as it was or mended."""
    was, trace = removed.plot.shown, edit.trace
    is_mended = trace and not set(trace.before.remnants) <= set(trace.after.remnants)
    return bool(is_mended or (was and was.key == plot.key))
