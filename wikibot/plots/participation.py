"""One name in one plot: what it pays, and what about it needs staff."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from wikibot.history.entries import CONFIRMATION
from wikibot.history.record_tracking import Act, Slot
from wikibot.history.replay import by_whom
from wikibot.ledger import Credit
from wikibot.model.findings import Check, Finding, Spot, define
from wikibot.model.page import Page
from wikibot.parsing.records import CastName, Plot
from wikibot.plots.casts import Cast, Casts
from wikibot.plots.names import CLOSE, Claim, Match, Names
from wikibot.words import counted, nearest, quoted

PLOT_CLAIM = define(
    "plot-claim",
    "review",
    """A name in a plot pays when a staff account saves it. This one was saved by someone else, so it pays
    nothing yet. Staff accept the plot as it stands by setting its confirmed field, or remove the name.""",
)
PLOT_ALTERED = define(
    "plot-altered",
    "review",
    """Someone other than staff changed or removed a plot, or took a name out of it. Staff's version still
    pays. Put it back; or staff accept the plot as it stands by setting its confirmed field.""",
)
REDIRECT_CLAIM = define(
    "redirect-claim",
    "review",
    """A name in a plot follows a redirect only if a page move left it or staff saved it. Staff settle this
    by writing the character's own title in place of the name, or by restoring the redirect.""",
)
MOVE_CLAIM = define(
    "move-claim",
    "review",
    """A name in a plot matched nobody, and then someone other than staff moved a character's page to that
    title. It pays nothing yet. Staff accept it by setting the plot's confirmed field, or correct the
    name.""",
)
UNKNOWN_CHARACTER = define(
    "unknown-character",
    "review",
    """A name in a plot matches no character, or fits more than one, so nobody is paid for it. Staff write
    the character's title in its place.""",
)
UNREADABLE_PLOT = define(
    "unreadable-plot",
    "review",
    """A plot's date or cast cannot be read, or its markup is broken. Where staff's own version cannot be
    read, the counts of its cast wait until staff correct it.""",
    hides_totals=True,
)
EMPTY_CAST = define(
    "empty-cast",
    "warning",
    "A plot names no character, so it pays nobody. The cast goes in its characters field.",
)
REPEATED_PLOT = define(
    "repeated-plot",
    "review",
    """A character is in two plots that have different dates but the same name, or no name and the same page.
    They count as one plot, which pays once. Staff give each its own name if they are two, or the same date
    if they are one.""",
)
FUTURE_PLOT = define(
    "future-plot",
    "review",
    """A plot is dated more than a year after it was saved, which is usually a slip in the year. It pays
    nothing until that day. Staff correct the date, or set the plot's confirmed field if it is right.""",
)
_MOST_CLAIMS = 5
"""When more names than this wait for staff on one page, staff are told once and the characters are not."""
_FAR_AHEAD = timedelta(days=366)
_WAIT = "Nothing to do: staff will look at it."


class Part(NamedTuple):
    page: Page
    cast: Cast
    name: Slot[CastName]
    plot: Plot
    """Staff's version, if there is one. So is `listed`."""
    listed: CastName
    match: Match

    @property
    def title(self) -> str:
        return self.plot.name or self.page.title

    @property
    def characters(self) -> list[Page]:
        """Those whose statements it concerns."""
        character, claim = self.match
        claimant = claim and claim.character
        return list(filter(None, [character or claimant] if self.name.is_claim else [character, claimant]))

    def findings(self, sheet: Page | None, names: Names, today: date) -> Iterator[Finding]:
        """What shows on one of those statements; or, with none, in the report at large."""
        if self.name.is_claim:
            yield self._unconfirmed()
            return
        if sheet is self.match.character:
            if self.cast.plot.is_tampered or self.name.is_tampered:
                yield self._altered()
            if sheet and self.plot.fault:
                yield from unreadable(self.page, self.cast)
            if sheet:
                yield from self._postdated(today)
        if self.match.claim:
            yield self._diverted(self.match.claim)
        elif not self.match.character:
            yield self._unknown(names.nearest(self.listed.title))

    def repeats(self, first: Credit, day: date) -> Finding:
        """The finding for a plot of this day that pays nothing, because it is taken for an earlier one."""
        message = (
            f"The plot {quoted(self.title)} is dated both {first.day} (on {quoted(first.page)}) and {day}."
        )
        fix = "Ask staff to give each its own name if they are two plots, or the same date if they are one."
        return self._finding(REPEATED_PLOT, f"{message} It pays once.", fix, self.cast.plot.touched, None)

    def _postdated(self, today: date) -> Iterator[Finding]:
        day, voucher = self.plot.date, self.cast.plot.voucher
        if not day or not voucher or day <= today or voucher in self.cast.confirmations:
            return
        if day - (today if self.page.is_file else voucher.day) > _FAR_AHEAD:
            message = f"The plot {quoted(self.title)} is dated {day}, so it pays nothing until then."
            fix = "Ask staff to correct the date, or to confirm the plot if the date is right."
            yield self._finding(FUTURE_PLOT, message, fix, Act(voucher, None), self._confirmation)

    def _unconfirmed(self) -> Finding:
        message = f"{self._the_name} waits for staff. It was saved {by_whom(self.name.touched)}."
        fix = "It pays once staff confirm it."
        return self._finding(PLOT_CLAIM, message, fix, self.name.touched, self._confirmation)

    def _altered(self) -> Finding:
        slot, plot = self.cast.plot, f"plot {quoted(self.title)}"
        if not slot.shown:
            what, act, paste = f"The {plot} was removed", slot.touched, self._plot_text
        elif slot.is_tampered:
            what, act, paste = f"The {plot} was changed", slot.touched, self._confirmation
        else:
            what = f"The name {quoted(self.listed.title)} was taken out of the {plot}"
            act, paste = self.name.touched, self._confirmation
        fix = f"Staff's version still pays. {_WAIT}"
        return self._finding(PLOT_ALTERED, f"{what} {by_whom(act)}.", fix, act, paste)

    def _diverted(self, claim: Claim) -> Finding:
        if claim.is_move:
            message = f"{self._the_name} waits for staff. A page was moved to it {by_whom(claim.act)}."
            fix = "It pays once staff confirm it."
            return self._finding(MOVE_CLAIM, message, fix, claim.act, self._confirmation)
        message = f"{self._the_name} is a redirect that waits for staff. It was saved {by_whom(claim.act)}."
        meant = self.match.character or claim.character
        paste = f"[[{meant.title}]]" if meant else None
        return self._finding(REDIRECT_CLAIM, message, _WAIT, claim.act, paste)

    def _unknown(self, meant: str | None) -> Finding:
        message = f"{self._the_name} matches no character."
        message += f" The nearest is {quoted(meant)}." if meant else ""
        fix, act = "Correct the name in the plot.", Act(self.name.added, None)
        # Pasting would pay that character, so it is offered only for what looks like a slip.
        paste = f"[[{meant}]]" if meant and nearest(self.listed.title, [meant], cutoff=CLOSE) else None
        finding = self._finding(UNKNOWN_CHARACTER, message, fix, act, paste)
        return replace(finding, line=(self.name.shown or self.listed).line)

    def _finding(self, check: Check, message: str, fix: str, act: Act, paste: str | None) -> Finding:
        subject = f"{self.page.id} {self.cast.plot.id} {self.listed.title}"
        revision = act.revision.id or None
        return check(message, fix, subject=subject, page=self.page.title, revision=revision, paste=paste)

    @property
    def _the_name(self) -> str:
        return f"The name {quoted(self.listed.title)} in the plot {quoted(self.title)}"

    @property
    def _confirmation(self) -> str | None:
        shown = self.cast.plot.shown
        return CONFIRMATION if shown and not shown.fault else None

    @property
    def _plot_text(self) -> str | None:
        cast = ", ".join(f"[[{name.vouched.title}]]" for name in self.cast.names if name.vouched)
        name = "".join(f"&#{ord(c)};" if c in "<>[]{}|~'=&" else c for c in self.plot.name)
        fields = {"name": name, "date": self.plot.date, "characters": cast}
        text = "".join(f"|{field}={value}" for field, value in fields.items() if value)
        return None if self.plot.fault else f"{{{{TP{text}}}}}"


def has_many_claims(casts: Casts) -> bool:
    return sum(name.is_claim for cast in casts for name in cast.names) > _MOST_CLAIMS


def many_claims(page: Page, casts: Casts) -> Finding:
    """One finding for all the names that wait on a page. It points to the first plot that has any."""
    claims = [(cast.plot.shown, name) for cast in casts for name in cast.names if name.is_claim]
    plot, name = claims[0]
    title = quoted((plot and plot.name) or page.title)
    message = f"{counted(len(claims), 'name')} in the plots on this page wait for staff."
    return PLOT_CLAIM(
        f"{message} The first, in the plot {title}, was saved {by_whom(name.touched)}.",
        "Confirm each plot that should pay its whole cast, or remove the names.",
        Spot(None, plot.line if plot else None),
        subject=str(page.id),
        page=page.title,
        revision=name.touched.revision.id or None,
        paste=CONFIRMATION if plot and not plot.fault else None,
    )


def empty_cast(page: Page, cast: Cast) -> Iterator[Finding]:
    plot = cast.plot.shown
    if plot and not plot.fault and not cast.names:
        title = plot.name or page.title
        message = f"The plot {quoted(title)} names no character, so it pays nobody."
        fix = "List those who took part in its characters field."
        yield EMPTY_CAST(message, fix, Spot("characters", plot.line), subject=title, page=page.title)


def parts_of(page: Page, cast: Cast, names: Names, with_claims: bool) -> Iterator[Part]:
    plot = cast.plot.vouched or cast.plot.shown
    for name in cast.names:
        if plot and (with_claims or not name.is_claim) and (listed := name.vouched or name.shown):
            first = (name.voucher or name.added).moment
            later = (revision.moment for revision in cast.confirmations if revision.moment > first)
            yield Part(page, cast, name, plot, listed, names.match(listed.title, (first, *later)))


def unreadable(page: Page, cast: Cast) -> Iterator[Finding]:
    plot, shown = cast.plot.vouched or cast.plot.shown, cast.plot.shown
    if plot and plot.fault:
        title, at = plot.name or page.title, Spot(plot.fault.field, plot.fault.line)
        message = f"The plot {quoted(title)} cannot be read: {plot.fault.message}."
        is_mended = shown and not shown.fault
        fix = "It has been corrected, which staff confirm." if is_mended else "Ask staff to correct the plot."
        paste = CONFIRMATION if is_mended else None
        yield UNREADABLE_PLOT(message, fix, at, subject=title, page=page.title, paste=paste)
