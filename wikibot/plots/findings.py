"""The checks on plots, and the wording of their findings."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from wikibot.history.decisions import Question, asked, is_accepted
from wikibot.history.entries import repeated_fields
from wikibot.history.entry_findings import CONFIRMATION, FAR_AHEAD
from wikibot.history.replay import by_whom
from wikibot.ledger import Credit
from wikibot.model.content import PLOT, is_sheet
from wikibot.model.findings import Check, Finding, Spot, define
from wikibot.model.page import Page, Revision
from wikibot.parsing.checks import NOT_COUNTED, REMOVE_NOWIKI
from wikibot.parsing.records import Plot
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.plots.casts import Cast, Casts
from wikibot.plots.decisions import claims_in, claims_item, date_item, meaning_item, name_item, plot_item
from wikibot.plots.names import CLOSE, NameResolver, Resolution
from wikibot.plots.participation import MOST_CLAIMS, Participation, waiting_claims
from wikibot.wikitext.quoting import escape
from wikibot.words import counted, listed, nearest, quoted

PLOT_CLAIM = define(
    "plot-claim",
    "review",
    """A name in a plot pays when staff or a narrator save it. This one was saved by someone else, or is the
    narrator's own character, so it pays nothing yet.
    Staff accept or refuse it on the dashboard. Setting the plot's confirmed field accepts
    its whole cast.""",
)
PLOT_ALTERED = define(
    "plot-altered",
    "review",
    """Someone other than staff changed or removed a plot, or took a name out of it. Staff's version still
    pays. Put it back, or staff accept or refuse the change on the dashboard.""",
)
REDIRECT_CLAIM = define(
    "redirect-claim",
    "review",
    """A name in a plot follows a redirect only if a page move left it or staff saved it. Staff accept or
    refuse anyone else's redirect on the dashboard.""",
)
MOVE_CLAIM = define(
    "move-claim",
    "review",
    """A name in a plot matched nobody, and then someone other than staff moved a character's page to that
    title. It pays nothing yet. Staff accept or refuse it on the dashboard.""",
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
    """A plot's date, amount or cast cannot be read, or its markup is broken. Where staff's own version
    cannot be read, the counts of its cast wait until staff correct it.""",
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
    """A character is in two plots that have different dates or amounts but the same name, or no name and the
    same page. They count as one plot, which pays once. Staff give each its own name if they are two, or make
    them agree if they are one.""",
)
FUTURE_PLOT = define(
    "future-plot",
    "review",
    """A plot is dated more than a year after it was saved, which is usually a slip in the year. It pays
    nothing until that day. Staff correct the date, or accept it on the dashboard.""",
)
_LONGEST_LISTING = 300
_WAIT = "Nothing to do: staff will look at it."
PAYS_LATER = "It pays once staff accept it."


def name_findings(
    part: Participation, resolution: Resolution, sheet: Page | None, names: NameResolver, today: date
) -> Iterator[Finding]:
    """Yield the findings about one name for one character's statement, or, with no sheet, for the report."""
    character, diversion = resolution
    the_name = f"The name {quoted(part.listed.title)} in the plot {quoted(part.title)}"
    confirmation = _confirmation(part.cast)
    if part.name.is_claim:
        message = f"{the_name} waits for staff. It was saved {by_whom(part.name.last_edit)}."
        message += "" if part.cast.amount.shown is None else f" The plot states {part.cast.amount.shown}."
        finding = about_name(
            part, PLOT_CLAIM, message, PAYS_LATER, part.name.last_edit.revision, confirmation
        )
        accept = None if part.plot.fault else f"Accept, pay {part.listed.title}"
        item, fix = name_item(part.cast, part.name), "Take the name out of the plot."
        yield asked_on_plot(part, finding, Question(item, accept, "Refuse, pay nothing", fix))
        return
    is_altered = part.cast.plot.is_tampered or part.name.is_tampered
    if sheet is character and is_altered and not _is_large_and_removed(part.cast):
        yield _altered(part)
    if sheet and sheet is character:
        yield from _unreadable(part.page, part.cast)
        yield from _postdated(part, today)
    if diversion and diversion.is_move:
        message = f"{the_name} waits for staff. A page was moved to it {by_whom(diversion.edit)}."
        finding = about_name(part, MOVE_CLAIM, message, PAYS_LATER, diversion.edit.revision, confirmation)
        yield _who_is_meant(part, finding, diversion.character, character)
    elif diversion:
        message = f"{the_name} is a redirect that waits for staff. It was saved {by_whom(diversion.edit)}."
        meant = character or diversion.character
        paste = f"[[{meant.title}]]" if meant else None
        finding = about_name(part, REDIRECT_CLAIM, message, _WAIT, diversion.edit.revision, paste)
        yield _who_is_meant(part, finding, diversion.character, character)
    elif not character:
        near = names.nearest(part.listed.title)
        message = f"{the_name} matches no character." + (f" The nearest is {quoted(near)}." if near else "")
        # Pasting would pay that character, so it is offered only for what looks like a slip.
        paste = f"[[{near}]]" if near and nearest(part.listed.title, [near], cutoff=CLOSE) else None
        fix = "Correct the name in the plot."
        finding = about_name(part, UNKNOWN_CHARACTER, message, fix, part.name.added, paste)
        finding = replace(finding, line=(part.name.shown or part.listed).line)
        yield _who_is_meant(part, finding, names.character_titled(near) if near and paste else None, None)


def _who_is_meant(part: Participation, finding: Finding, claimant: Page | None, paid: Page | None) -> Finding:
    """Ask whether a name means `claimant`. Until staff accept that, it pays the character `paid`."""
    item = meaning_item(part.cast, part.name, finding.revision or 0, claimant.id if claimant else 0)
    accept = f"Accept, pay {claimant.title}" if claimant else None
    refuse = f"Refuse, keep paying {paid.title}" if paid else "Refuse, pay nobody"
    fix = f"Nothing to do: the name pays {paid.title if paid else 'nobody'}."
    return asked_on_plot(part, finding, Question(item, accept, refuse, fix))


def asked_on_plot(part: Participation, finding: Finding, question: Question) -> Finding:
    return asked(finding, question._replace(page=part.page.title), part.cast.decisions)


def repeated_plot(part: Participation, unpaid: Credit, paid: Credit, has_other_date: bool) -> Finding:
    """Report a plot that pays nothing, because it is taken for one that has paid."""
    if has_other_date:
        what, both = "date", f"is dated both {paid.day} (on {quoted(paid.page)}) and {unpaid.day}"
    else:
        amount = "the usual award" if paid.stated is None else paid.stated
        what, both = "amount", f"states both {amount} (on {quoted(paid.page)}) and {unpaid.stated}"
    message = f"The plot {quoted(part.title)} {both}."
    fix = f"Ask staff to give each its own name if they are two plots, or the same {what} if they are one."
    return about_name(
        part, REPEATED_PLOT, f"{message} It pays once.", fix, part.cast.plot.last_edit.revision, None
    )


def page_findings(page: Page, casts: Casts, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Yield the findings about a page's plots that do not depend on whom their names stand for."""
    if len(waiting_claims(casts)) > MOST_CLAIMS:
        yield _many_claims(page, casts)
    for cast in casts:
        yield from _unreadable(page, cast)
        if _is_large_and_removed(cast) and cast.plot.vouched and (first := cast.names[0]).vouched:
            yield _altered(Participation(page, cast, first, cast.plot.vouched, first.vouched))
        if (plot := cast.plot.shown) and not plot.fault and not cast.names:
            title, fix = plot.name or page.title, "List those who took part in its characters field."
            message = f"The plot {quoted(title)} names no character, so it pays nobody."
            yield EMPTY_CAST(message, fix, Spot("characters", plot.line), subject=title, page=page.title)
    content = page.content(page.latest)
    for finding in repeated_fields(content, PLOT, vocabulary):
        yield replace(finding, page=page.title)
    for damage in content.damage:
        if damage.role == PLOT:
            message, fix = f"A plot on this page cannot be read: {damage.reason}.", damage.fix
            yield UNREADABLE_PLOT(message, fix, damage, page=page.title, revision=page.latest.id or None)
    for role, line in content.in_nowiki:
        if role == PLOT or (is_sheet(role) and not page.had_sheet):
            what = "A plot" if role == PLOT else "A sheet"
            message = f"{what} on this page stands inside <nowiki>, so it is plain text and is not counted."
            yield NOT_COUNTED(message, REMOVE_NOWIKI, Spot(None, line), subject=role, page=page.title)


def _is_large_and_removed(cast: Cast) -> bool:
    """Whether someone removed a plot with so many names that staff are told once, and its cast is not."""
    is_removed = cast.plot.is_tampered and not cast.plot.shown
    return is_removed and len(cast.names) > MOST_CLAIMS and bool(cast.names[0].vouched)


def _many_claims(page: Page, casts: Casts) -> Finding:
    """Report all of a page's claims as one. Staff can accept them together only if it can list them all."""
    claims = claims_in(casts)
    cast, name = claims[0]
    plot = cast.plot.shown
    message = (
        f"{counted(len(claims), 'name')} in the plots on this page wait for staff. The first, in the plot"
        f" {quoted((plot and plot.name) or page.title)}, was saved {by_whom(name.last_edit)}."
    )
    names = listed(claim.shown.title for _, claim in claims if claim.shown)
    can_accept = len(names) <= _LONGEST_LISTING and all(_confirmation(each) for each, _ in claims)
    finding = PLOT_CLAIM(
        f"{message} They are {names}." if can_accept else message,
        "Confirm each plot that should pay its whole cast, or remove the names.",
        Spot(None, plot.line if plot else None),
        subject=str(page.id),
        page=page.title,
        revision=name.last_edit.revision.id or None,
        paste=_confirmation(cast),
    )
    accept = f"Accept, pay all {len(claims)}" if can_accept else None
    question = Question(claims_item(casts), accept, "Refuse, pay none", "Remove the names.", page=page.title)
    return asked(finding, question, cast.decisions)


def _altered(part: Participation) -> Finding:
    tracked, the_plot, paste = part.cast.plot, f"plot {quoted(part.title)}", _confirmation(part.cast)
    if not tracked.shown:
        what, edit, paste = f"The {the_plot} was removed", tracked.last_edit, _staffs_text(part)
    elif tracked.is_tampered:
        what, edit = f"The {the_plot} was changed", tracked.last_edit
    else:
        what, edit = (
            f"The name {quoted(part.listed.title)} was taken out of the {the_plot}",
            part.name.last_edit,
        )
    fix = f"Staff's version still pays. {_WAIT}"
    finding = about_name(part, PLOT_ALTERED, f"{what} {by_whom(edit)}.", fix, edit.revision, paste)
    return asked_on_plot(part, finding, _question_on_change(part))


def _question_on_change(part: Participation) -> Question:
    shown, fix = part.cast.plot.shown, "Nothing to do: staff's version still pays."
    if shown and not part.cast.plot.is_tampered:
        accept, refuse = f"Accept, stop paying {part.listed.title}", "Refuse, keep paying"
        return Question(name_item(part.cast, part.name), accept, refuse, fix)
    question = Question(plot_item(part.cast), None, "Refuse, keep staff's plot", fix)
    if shown and shown.fault:
        return question
    return question._replace(accept=_accepting(shown) if shown else "Accept, stop paying the whole cast")


def _accepting(plot: Plot) -> str:
    """Return the label of the link that accepts a plot's new name or date."""
    name = quoted(plot.name) if plot.name else "the plot with no name"
    return f"Accept {name}, {f'dated {plot.date}' if plot.date else 'undated'}"


def _postdated(part: Participation, today: date) -> Iterator[Finding]:
    day, voucher = part.plot.date, part.cast.plot.voucher
    if not day or not voucher or day <= today or voucher in part.cast.confirmations:
        return
    is_far_ahead = day - (voucher.day if part.page.has_history else today) > FAR_AHEAD
    if is_far_ahead and not is_accepted(date_item(part.cast), part.cast.decisions):
        message = f"The plot {quoted(part.title)} is dated {day}, so it pays nothing until then."
        fix = "Ask staff to correct the date, or to accept it if it is right."
        finding = about_name(part, FUTURE_PLOT, message, fix, voucher, _confirmation(part.cast))
        yield asked_on_plot(part, finding, Question(date_item(part.cast), "Accept the date"))


def _unreadable(page: Page, cast: Cast) -> Iterator[Finding]:
    plot, paste = cast.plot.vouched or cast.plot.shown, _confirmation(cast)
    if plot and plot.fault:
        title = plot.name or page.title
        message = f"The plot {quoted(title)} cannot be read: {plot.fault.message}."
        fix = (
            "It has been corrected, and counts once staff accept that."
            if paste
            else "Ask staff to correct the plot."
        )
        finding = UNREADABLE_PLOT(message, fix, plot.fault, subject=title, page=page.title, paste=paste)
        accept = _accepting(cast.plot.shown) if paste and cast.plot.shown else None
        finding = replace(finding, revision=cast.plot.last_edit.revision.id or None)
        yield asked(finding, Question(plot_item(cast), accept, page=page.title), cast.decisions)


def about_name(
    part: Participation, check: Check, message: str, fix: str, edit: Revision, paste: str | None
) -> Finding:
    """Make a finding about one name in a plot, which points to `edit`."""
    subject, revision = f"{part.page.id} {part.cast.plot.id} {part.listed.title}", edit.id or None
    return check(message, fix, subject=subject, page=part.page.title, revision=revision, paste=paste)


def _confirmation(cast: Cast) -> str | None:
    """Return the text that confirms a plot, if the page shows one that can be read."""
    return CONFIRMATION if cast.plot.shown and not cast.plot.shown.fault else None


def _staffs_text(part: Participation) -> str | None:
    """Write out staff's version of a plot that was removed, for them to put back."""
    cast = ", ".join(f"[[{name.vouched.title}]]" for name in part.cast.names if name.vouched)
    fields = {"name": escape(part.plot.name, "<>[]{}|~'=&"), "date": part.plot.date, "characters": cast}
    text = "".join(f"|{field}={value}" for field, value in fields.items() if value)
    text += "" if part.cast.amount.vouched is None else f"|bp={part.cast.amount.vouched}"
    return None if part.plot.fault else f"{{{{TP{text}}}}}"
