"""The checks on plots, and the wording of their findings."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from wikibot.model.content import PLOT, is_sheet
from wikibot.model.findings import Check, Finding, Spot, define
from wikibot.model.page import Page, Revision
from wikibot.parsing.checks import NOT_COUNTED, REMOVE_NOWIKI
from wikibot.parsing.records import CastName, Plot, is_name
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.records.answers import NOTHING_TO_DO, Question, accepting, asked, item_key
from wikibot.records.entries import repeated_fields
from wikibot.records.entry_findings import is_far_ahead
from wikibot.records.ledger import Credit
from wikibot.records.old_formats import first_id
from wikibot.records.plots.casts import MOST_TOLD, Cast, Casts
from wikibot.records.plots.names import NameResolver, Resolution, keys_of
from wikibot.records.plots.participation import Participation
from wikibot.records.tracked import date_item, limit_item, meaning_item, own_item
from wikibot.words import counted, listed, quoted, shortened

PLOT_CLAIM = define(
    "plot-claim",
    "review",
    """A plot, or a name in it, pays when staff or a narrator add it in an edit that does nothing else. This
    one came in another way, or is the narrator's own character, so it pays nothing yet. Staff accept or
    refuse it on the dashboard.""",
    section="Claims",
)
PLOT_ALTERED = define(
    "plot-altered",
    "review",
    """A plot that counts was changed or removed, by a player or in an edit that also changed other text. It
    still pays as it was. Putting it back settles this, or staff decide on the dashboard.""",
    section="Claims",
)
ABOVE_NARRATOR_LIMIT = define(
    "above-narrator-limit",
    "review",
    """A narrator's plot states more than a narrator may give, so it pays only the limit. Staff accept the
    whole amount or dismiss it, or the narrator lowers it.""",
)
REDIRECT_CLAIM = define(
    "redirect-claim",
    "review",
    """A name in a plot follows a redirect only if a page move left it or staff saved it. Staff accept or
    refuse anyone else's redirect on the dashboard.""",
    section="Claims",
)
MOVE_CLAIM = define(
    "move-claim",
    "review",
    """A name in a plot matched nobody, and then someone other than staff moved a character's page to that
    title. It pays nothing yet. Staff accept or refuse it on the dashboard.""",
    section="Claims",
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
    """A character is in two plots that have the same name, or no name and the same page. They count as one
    plot, which pays once. If they are two, staff pay the second from the dashboard, or give it its own
    name.""",
)
FUTURE_PLOT = define(
    "future-plot",
    "review",
    """A plot is dated more than a year after it was saved, which is usually a slip in the year. It pays
    nothing until that day. Staff correct the date, or accept it on the dashboard.""",
)
_MOST_LISTED = 40
_PAYS_LATER = "It pays once staff accept it."


def describe_plot(plot: Plot, page: Page) -> str:
    """For example "the plot “Bell” dated 2024-05-12, which pays 3 to Maren and Osk"."""
    name = f"the plot {quoted(plot.name or page.title)}" + (f" dated {plot.date}" if plot.date else "")
    if plot.fault:
        return f"{name}, which cannot be read"
    return f"{name}, which pays {_amount(plot)} to {_names(list(map(_with_amount, plot.cast))) or 'nobody'}"


def difference(cast: Cast, title: str | None = None) -> list[Finding]:
    """Ask about the difference between the page and what counts, as it concerns one name or all of them.

    If only a few names differ, staff decide on each. Otherwise they decide on the plot as a whole.
    """
    plot, page = cast.plot, cast.page
    counts, shown, parts = plot.counted, plot.shown, sorted(plot.differences)
    name = title if counts and shown and len(parts) <= MOST_TOLD and all(map(is_name, parts)) else None
    edit = plot.version_of(name).edit if name else plot.last_edit
    the_plot, check = f"the plot {quoted(cast.title)}", PLOT_ALTERED
    if name and shown and counts and name in shown.parts and name in counts.parts:
        about = f"{_amount(shown, name)} in place of {_amount(counts, name)} for {name} in {the_plot}"
        message = f"What {the_plot} pays {name} was changed to {_amount(shown, name)} {edit.by_whom}."
    elif name and shown and name in shown.parts:
        check, about = PLOT_CLAIM, f"{name} in {the_plot}, which pays {_amount(shown, name)}"
        message = f"The name {quoted(name)} in {the_plot} does not count. It was saved {edit.by_whom}."
    elif name:
        about = f"the removal of {name} from {the_plot}"
        message = f"The name {quoted(name)} was taken out of {the_plot} {edit.by_whom}."
    elif not counts:
        check, about = PLOT_CLAIM, describe_plot(cast.record, page)
        message = f"The page has {about}. It does not count, since it was saved {edit.by_whom}."
        parts = list(filter(is_name, parts)) or parts
    elif not shown:
        about = f"the removal of {describe_plot(counts, page)}"
        message = f"The plot {quoted(cast.title)} was removed {edit.by_whom}."
    else:
        check = PLOT_CLAIM if all(is_name(part) and part not in counts.parts for part in parts) else check
        about = f"the change to {the_plot}: {_changes(counts, shown)}"
        message = f"The plot {quoted(cast.title)} was changed {edit.by_whom}: {_changes(counts, shown)}."
    fix = _PAYS_LATER if check is PLOT_CLAIM else f"It still pays as it was. {NOTHING_TO_DO}"
    question = Question(
        plot.item(name),
        about,
        page.destination,
        None if shown and shown.fault else "accept",
        "dismiss" if edit.is_staffs_own else "refuse",
        "Take it off the page." if check is PLOT_CLAIM else "Nothing to do: it still pays as it was.",
    )
    by_part = [cast.answers.get(plot.item(part)) for part in ([title] if title and title in parts else parts)]
    answer = cast.answers.get(plot.item()) or (by_part[0] if all(by_part) else None)
    return asked(_about(cast, name or "", check, message, fix, edit.revision), question, answer)


def _changes(old: Plot, new: Plot) -> str:
    if new.fault:
        return "it cannot be read"
    added, removed = (
        [_with_amount(name) for name in a.cast if a.parts[name.title] != b.parts.get(name.title)]
        for a, b in ((new, old), (old, new))
    )
    changes = [
        old.parts["|name"] != new.parts["|name"] and f"its name is {quoted(new.name)}",
        old.date != new.date and f"its date is {new.date or 'blank'}",
        old.bp != new.bp and f"it pays {_amount(new)} in place of {_amount(old)}",
        added and f"it adds {_names(added)}",
        removed and f"it drops {_names(removed)}",
    ]
    return "; ".join(change for change in changes if isinstance(change, str)) or "it can now be read"


def meaning_findings(part: Participation, resolution: Resolution, names: NameResolver) -> list[Finding]:
    """Ask whom a name that counts means, if it matches nobody, or if a player's edit would change that."""
    (paid, diversion), cast = resolution, part.cast
    where = f"{quoted(part.title)} in the plot {quoted(cast.title)}"
    if diversion:
        check, edit = MOVE_CLAIM if diversion.is_move else REDIRECT_CLAIM, diversion.edit
        how = "is a title to which a page was moved" if diversion.is_move else "is a redirect that was saved"
        message = f"The name {where} {how} {edit.by_whom}."
        finding = _about(cast, part.title, check, message, NOTHING_TO_DO, edit.revision)
        candidates = [diversion.character] if diversion.character else []
    elif not paid and part.vouching:
        near, candidates = names.nearest(part.title), names.candidates(part.title)
        message = f"The name {where} matches no character."
        message += f" The nearest is {quoted(near)}." if near else ""
        fix = "Correct the name in the plot."
        finding = _about(cast, part.title, UNKNOWN_CHARACTER, message, fix, part.vouching.revision)
        lines = (name.line for name in (cast.plot.shown or cast.record).cast if name.title == part.title)
        finding = replace(finding, line=next(lines, None))
    else:
        return []
    prefix = meaning_item(cast.plot, part.title)
    questions = [
        Question(f"{prefix}-{keys_of(page)[0]}", f"that {where} means {page.title}", cast.page.destination)
        for page in candidates
    ]
    keys = [*(key for page in candidates[:1] for key in keys_of(page)), "id 0"]
    answer = next(filter(None, (cast.answers.get(f"{prefix}-{key}") for key in keys)), None)
    first, *rest = questions or [Question(f"{prefix}-id 0", f"the name {where}", cast.page.destination, None)]
    first = first._replace(fix_if_refused=f"Nothing to do: the name pays {paid.title if paid else 'nobody'}.")
    others = tuple(decision for each in rest for decision in each._replace(no=None).decisions())
    return [replace(f, decisions=(*f.decisions, *others)) for f in asked(finding, first, answer)]


def own_character_claim(part: Participation) -> list[Finding]:
    cast, item = part.cast, own_item(part.cast.plot, part.title)
    message = (
        f"The name {quoted(part.title)} in the plot {quoted(cast.title)} does not count."
        f" {cast.narrator} narrated the plot, and plays this character."
    )
    about = f"{part.title} in the plot {quoted(cast.title)}, which pays {_amount(cast.record, part.title)}"
    question = Question(item, about, cast.page.destination, fix_if_refused="Take it out of the plot.")
    finding = _about(cast, part.title, PLOT_CLAIM, message, _PAYS_LATER, cast.plot.added)
    return asked(finding, question, cast.answers.get(item))


def above_limit(cast: Cast, title: str) -> list[Finding]:
    written, the_plot, item = (
        cast.amount_voucher(title),
        f"the plot {quoted(cast.title)}",
        limit_item(cast.plot),
    )
    message = (
        f"{written.user} set {the_plot} to pay {_amount(cast.record, title)}, more than a narrator may give."
    )
    finding = _about(cast, "", ABOVE_NARRATOR_LIMIT, message, "Nothing to do: it pays the limit.", written)
    is_alike = cast.record.amounts == cast.record.bp
    about = (
        f"an award of {cast.record.bp} for {the_plot}" if is_alike else describe_plot(cast.record, cast.page)
    )
    question = Question(item, about, cast.page.destination, no="dismiss")
    return asked(replace(finding, field="bp"), question, cast.answers.get(item))


def repeated_plot(part: Participation, unpaid: Credit, paid: Credit, has_other_date: bool) -> Finding:
    """Report a plot that pays nothing, because it is taken for one that has paid."""
    both = f"is also recorded on {quoted(paid.page)}"
    if has_other_date:
        both = f"is dated both {paid.day} (on {quoted(paid.page)}) and {unpaid.day}"
    elif unpaid.stated not in (None, paid.stated):
        amount = "the usual award" if paid.stated is None else paid.stated
        both = f"states both {amount} (on {quoted(paid.page)}) and {unpaid.stated}"
    message = f"The plot {quoted(unpaid.plot)} {both}. It pays once."
    return _about(part.cast, part.title, REPEATED_PLOT, message, NOTHING_TO_DO, unpaid.voucher)


def postdated(cast: Cast, today: date) -> list[Finding]:
    item, the_plot = date_item(cast.plot), f"plot {quoted(cast.title)}"
    if not cast.record.date or not is_far_ahead(cast.plot, today) or accepting(cast.answers.get(item)):
        return []
    message = f"The {the_plot} is dated {cast.record.date}, so it pays nothing until then."
    finding = _about(cast, "", FUTURE_PLOT, message, NOTHING_TO_DO, cast.plot.last_edit.revision)
    about = f"the date {cast.record.date} for the {the_plot}"
    return asked(finding, Question(item, about, cast.page.destination, no=None), None)


def unreadable(cast: Cast) -> list[Finding]:
    if not (plot := cast.plot.counted or cast.plot.shown) or not plot.fault:
        return []
    message = f"The plot {quoted(cast.title)} cannot be read: {plot.fault.message}."
    revision, page = cast.plot.last_edit.revision.id or None, cast.page.title
    fix = "Staff correct it on its page."
    return [UNREADABLE_PLOT(message, fix, plot.fault, subject=cast.title, page=page, revision=revision)]


def page_findings(page: Page, casts: Casts, vocabulary: Vocabulary) -> Iterator[Finding]:
    """Yield the findings about a page's markup, which staff may dismiss."""
    for cast in casts:
        if (plot := cast.plot.shown) and not plot.fault and not plot.cast and not cast.record.cast:
            title, fix = plot.name or page.title, "List those who took part in its characters field."
            message = f"The plot {quoted(title)} names no character, so it pays nobody."
            yield EMPTY_CAST(message, fix, Spot("characters", plot.line), subject=title, page=page.title)
        if not cast.plot.counted:
            yield from unreadable(cast)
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


def dismissal(finding: Finding, page: Page) -> Question:
    about = f"this point: {shortened(finding.message, 120)}"
    return Question(item_key(finding.code, finding.message), about, page.destination, None, "dismiss")


def _about(cast: Cast, title: str, check: Check, message: str, fix: str, edit: Revision) -> Finding:
    """Make a finding about a plot, or about one name in it, which points to `edit`."""
    subject = f"{cast.page.id} {first_id(cast.plot)} {title}"
    return check(message, fix, subject=subject, page=cast.page.title, revision=edit.id or None)


def _amount(plot: Plot, title: str = "") -> str:
    return "the usual award" if (stated := plot.amount_for(title)) is None else str(stated)


def _with_amount(name: CastName) -> str:
    return name.title if name.bp is None else f"{name.title} ({name.bp})"


def _names(titles: list[str]) -> str:
    more = [counted(len(titles) - _MOST_LISTED, "other")] if titles[_MOST_LISTED:] else []
    return listed([*(shortened(title, 60) for title in titles[:_MOST_LISTED]), *more])
