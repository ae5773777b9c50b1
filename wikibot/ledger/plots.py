"""What the plots on a wiki pay, and what about them needs staff."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from datetime import date

from wikibot.findings import Finding, define
from wikibot.ledger.account import Credit
from wikibot.ledger.casts import Cast, cast_history
from wikibot.ledger.entries import CONFIRMATION
from wikibot.ledger.names import Match, Names
from wikibot.ledger.replay import Moment, by_whom
from wikibot.ledger.slots import Slot
from wikibot.ledger.staff import Staff
from wikibot.reading.content import PLOT
from wikibot.reading.page import Page
from wikibot.reading.records import CastName
from wikibot.reading.vocabulary import Vocabulary
from wikibot.words import fold, quoted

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
    by writing the character's own title in the plot, or by restoring the redirect.""",
)
UNKNOWN_CHARACTER = define(
    "unknown-character",
    "review",
    "A name in a plot matches no character, so nobody is paid for it. Staff correct the name in the plot.",
)
UNREADABLE_PLOT = define(
    "unreadable-plot",
    "review",
    """A plot's date or cast cannot be read, or its markup is broken. Where staff's own version cannot be
    read, the counts of its cast wait until staff correct it.""",
    hides_totals=True,
)
_WAIT = "Nothing to do: staff will look at it."


@dataclass
class Share:
    """What the plots hold for one character."""

    credits: dict[str, Credit] = field(default_factory=dict)
    findings: list[Finding] = field(default_factory=list)


@dataclass
class Shares:
    by_page: dict[int, Share] = field(default_factory=lambda: defaultdict(Share))
    unassigned: list[Finding] = field(default_factory=list)
    """Findings that belong to no character."""

    def report(self, finding: Finding, *characters: Page | None) -> None:
        for page in filter(None, characters):
            self.by_page[page.id].findings.append(finding)
        if not any(characters):
            self.unassigned.append(finding)


class PlotBook:
    def __init__(self, pages: Iterable[Page], staff: Staff, vocabulary: Vocabulary, undated: date) -> None:
        self._histories = [cast_history(page, staff, vocabulary) for page in pages]
        self._undated = undated

    def cast_titles(self) -> set[str]:
        """Every name that any plot has had."""
        standings = {id(casts): casts for history in self._histories for casts in history.standings}
        names = (name for casts in standings.values() for cast in casts for name in cast.names)
        return {name.shown.title for name in names if name.shown}

    def shares(self, names: Names, moment: Moment | None) -> Shares:
        shares = Shares()
        for history in self._histories:
            for cast in history.at(moment):
                self._share_out(history.page, cast, names, shares)
            shares.unassigned += _damage(history.page)
        return shares

    def _share_out(self, page: Page, cast: Cast, names: Names, shares: Shares) -> None:
        plot = cast.plot.vouched or cast.plot.shown
        if plot is None:
            return
        title = plot.name or page.title
        day = plot.date or (self._undated if page.is_file else cast.plot.added.day)
        if plot.fault:
            message = f"The plot {quoted(title)} cannot be read: {plot.fault.message}."
            fault = UNREADABLE_PLOT(message, "Ask staff to correct the plot.", subject=title, page=page.title)
            shares.unassigned.append(replace(fault, field=plot.fault.field, line=plot.fault.line))
        for name in cast.names:
            listed = name.vouched or name.shown
            if listed is None:
                continue
            match = names.match(listed.title, name.voucher or name.added)
            for finding, *characters in _doubts(page, cast, name, match, names, title, listed):
                shares.report(finding, *characters)
            if not name.voucher or not match.character:
                continue
            share = shares.by_page[match.character.id]
            if plot.fault:
                share.findings.append(fault)
            elif (earlier := share.credits.get(fold(title))) is None or day < earlier.day:
                share.credits[fold(title)] = Credit(day, title, page.title, name.voucher)


def _doubts(
    page: Page, cast: Cast, name: Slot[CastName], match: Match, names: Names, title: str, listed: CastName
) -> Iterator[tuple[Finding, *tuple[Page | None, ...]]]:
    """Each finding about one name, with the characters whose sheets show it."""
    who, plot = quoted(listed.title), f"the plot {quoted(title)}"
    about = f"{page.id} {cast.plot.id} {listed.title}"
    if name.is_claim:
        message = f"The name {who} in {plot} waits for staff. It was saved {by_whom(name.touched)}."
        finding = PLOT_CLAIM(message, "It pays once staff confirm it.", subject=about, paste=CONFIRMATION)
        yield (
            replace(finding, page=page.title, revision=name.touched.revision.id),
            match.character or match.claimed,
        )
        return
    if cast.plot.is_tampered or name.is_tampered:
        act = cast.plot.touched if cast.plot.is_tampered else name.touched
        what = f"The name {who} was taken out of {plot}"
        if cast.plot.is_tampered:
            what = f"The plot {quoted(title)} was {'changed' if cast.plot.shown else 'removed'}"
        finding = PLOT_ALTERED(
            f"{what} {by_whom(act)}.", f"Staff's version still pays. {_WAIT}", subject=about
        )
        paste = CONFIRMATION if cast.plot.shown else None
        yield replace(finding, page=page.title, revision=act.revision.id, paste=paste), match.character
    if match.claim:
        message = (
            f"The name {who} in {plot} is a redirect that waits for staff. It was saved"
            f" {by_whom(match.claim)}."
        )
        finding = REDIRECT_CLAIM(message, _WAIT, subject=about, page=match.redirect)
        paste = f"[[{match.claimed.title}]]" if match.claimed else None
        yield replace(finding, revision=match.claim.revision.id, paste=paste), match.character, match.claimed
    elif not match.character:
        meant = names.nearest(listed.title)
        message = f"The name {who} in {plot} matches no character."
        message += f" The nearest is {quoted(meant)}." if meant else ""
        finding = UNKNOWN_CHARACTER(message, "Correct the name in the plot.", subject=about, page=page.title)
        yield (
            replace(
                finding, line=listed.line, revision=name.added.id or None, paste=meant and f"[[{meant}]]"
            ),
        )


def _damage(page: Page) -> Iterator[Finding]:
    for damage in page.content(page.latest).damage:
        if damage.role == PLOT:
            message = f"A plot on this page cannot be read: {damage.reason}."
            yield UNREADABLE_PLOT(
                message, "Mend the markup.", damage, page=page.title, revision=page.latest.id or None
            )
