"""Follows the amount that a plot states in its `bp` field, and its name and date, through staff's tidying.

Staff who change one field of a plot vouch for that field alone. So if a player raises `bp` from 3 to 30, and
an admin's find-and-replace then respells the plot's name, the plot still pays 3.
"""

from collections.abc import Hashable
from dataclasses import replace
from typing import NamedTuple

from wikibot.history.provenance import MENDED
from wikibot.history.record_tracking import AttributedEdit, TrackedRecord
from wikibot.history.staff import Staff
from wikibot.model.page import Revision
from wikibot.parsing.records import Plot
from wikibot.words import fold


class Amount(NamedTuple):
    """A plot's `bp` field at one point in its history. None stands for the game's usual award."""

    vouched: int | None = None
    """The amount that counts. `voucher` is the revision in which staff or a narrator wrote it."""
    voucher: Revision | None = None
    shown: int | None = None
    """What the page showed when the plot could last be read. `last_edit` is the edit that wrote that."""
    last_edit: AttributedEdit | None = None
    unread_edit: AttributedEdit | None = None
    """An edit by anyone but staff while the plot cannot be read, which may have written the next amount."""

    @property
    def is_tampered(self) -> bool:
        return self.shown != self.vouched


class Amounts:
    """Remembers, along one page's history, the amounts that anyone but staff has written."""

    def __init__(self, staff: Staff) -> None:
        self._staff = staff
        self._by_others: dict[tuple[Hashable, int | None], AttributedEdit] = {}

    def follow(
        self,
        old: Amount | None,
        plot: Plot | None,
        edit: AttributedEdit,
        is_confirmed: bool,
        was_altered: bool,
    ) -> Amount:
        """Bring an amount up to date with an edit that left `plot` on the page. A new plot has no `old`.

        `was_altered` says that someone else had changed the plot's name or date, or removed it.
        """
        amount = old or Amount()
        if not plot:
            return amount
        revision, version = edit.revision, (plot.key, plot.bp)
        is_staffs = not edit.untrusted_reason and not self._staff.narrator_saved(revision)
        if plot.fault:
            return amount if is_staffs else amount._replace(unread_edit=edit)
        if is_confirmed:
            if is_staffs:
                self._by_others.pop(version, None)
            return Amount(plot.bp, revision, plot.bp, edit)
        if plot.bp == amount.shown:
            if amount.last_edit and (amount.is_tampered or not self._staff.saved(amount.last_edit.revision)):
                # The plot may have a new name or date, under which it could be put back.
                self._by_others[version] = amount.last_edit
            return amount._replace(unread_edit=None)
        if not is_staffs:
            self._by_others[version] = edit
        if amount.unread_edit and not edit.untrusted_reason:
            edit = amount.unread_edit
        elif is_staffs and (not old or old.is_tampered or was_altered or (edit.trace and edit.trace.is_undo)):
            # Putting a plot back, rolling back a second meddler or an undo may only restore an amount.
            edit = self._by_others.get(version, edit)
        if not edit.untrusted_reason and plot.bp and edit.trace and edit.trace.uncovers(plot.bp):
            edit = self._by_others[version] = edit._replace(untrusted_reason=MENDED)
        if edit.untrusted_reason:
            return Amount(amount.vouched, amount.voucher, plot.bp, edit)
        return Amount(plot.bp, edit.revision, plot.bp, edit)


def with_only_staffs_changes(old: TrackedRecord[Plot], new: TrackedRecord[Plot]) -> TrackedRecord[Plot]:
    """After staff rewrite a plot that someone had altered, keep their own name or date if they left that."""
    staffs, before, after = old.vouched, old.shown, new.shown
    if not (old.is_tampered and staffs and before and after) or new.voucher == old.voucher:
        return new
    if staffs.fault or after.fault:
        return new
    name = staffs.name if fold(after.name) == fold(before.name) else after.name
    kept = replace(after, name=name, date=staffs.date if after.date == before.date else after.date)
    return new if kept.key == after.key else replace(new, vouched=kept, last_edit=old.last_edit)
