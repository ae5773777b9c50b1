"""Tells which plots on a page are a narrator's, and which plots a narrator's edit may change.

A narrator's edit counts for a plot that they record, and for one that nobody else has vouched for any part
of. For every other plot it is a player's edit. A plot stays its narrator's until staff confirm it, however
staff tidy it or put it back, since the limits on narrators would otherwise be lifted by accident.
"""

from collections import Counter
from collections.abc import Hashable
from typing import TYPE_CHECKING

from wikibot.history.record_tracking import AttributedEdit, TrackedRecord
from wikibot.history.replay import NOT_STAFF
from wikibot.history.staff import Staff
from wikibot.parsing.records import Plot
from wikibot.plots.decisions import item_prefix

if TYPE_CHECKING:
    from wikibot.plots.casts import Cast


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
        self, plot: TrackedRecord[Plot], old: "Cast | None", is_staff_confirmation: bool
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


def is_open_to(cast: "Cast", narrator: str | None) -> bool:
    """Whether nobody but this narrator has vouched for any part of a plot, or accepted anything in it."""
    vouchers = (cast.plot.voucher, cast.amount.voucher, *(name.voucher for name in cast.names))
    is_accepted = any(d.accepts and item.startswith(item_prefix(cast)) for item, d in cast.decisions.items())
    return not is_accepted and all(voucher.user == narrator for voucher in vouchers if voucher)
