"""What a name in a plot is paid, given the plot's amount, the limits on narrators and staff's decisions."""

import re
from collections.abc import Iterator

from wikibot.history.decisions import Question, is_accepted, item_key
from wikibot.history.entry_findings import CONFIRMATION
from wikibot.history.replay import by_whom
from wikibot.model.findings import Finding, Spot, define
from wikibot.model.page import Revision
from wikibot.plots.casts import Cast
from wikibot.plots.decisions import item_prefix
from wikibot.plots.findings import PAYS_LATER, PLOT_ALTERED, PLOT_CLAIM, about_name, asked_on_plot
from wikibot.plots.participation import Participation
from wikibot.words import quoted

ABOVE_NARRATOR_LIMIT = define(
    "above-narrator-limit",
    "review",
    """A narrator's plot states more than a narrator may give, so it pays only the limit. Staff accept the
    whole amount or refuse it, or the narrator lowers it.""",
)
_AMOUNT_ITEM = re.compile(r"amount-(\d{1,12})-(\d{1,12}|usual)")


def counted_amount(cast: Cast) -> tuple[int | None, Revision | None]:
    """Return the amount that counts, and the revision that wrote or accepted it."""
    amount = cast.amount
    latest = amount.voucher.id if amount.voucher else 0, amount.vouched, amount.voucher
    for item, decision in cast.decisions.items():
        parts = _AMOUNT_ITEM.fullmatch(item.removeprefix(item_prefix(cast)))
        if parts and decision.accepts and int(parts[1]) >= latest[0]:
            latest = int(parts[1]), None if parts[2] == "usual" else int(parts[2]), decision.voucher
    return latest[1:]


def altered_amount(part: Participation) -> Iterator[Finding]:
    """Report an amount that the page shows and that does not count."""
    amount, (counted, _) = part.cast.amount, counted_amount(part.cast)
    if amount.shown == counted or not amount.last_edit or not part.cast.plot.shown:
        return
    edit, shown = amount.last_edit, _in_words(amount.shown)
    finding = PLOT_ALTERED(
        f"The plot {quoted(part.title)} was set to pay {shown} {by_whom(edit)}."
        f" It pays {_in_words(counted)}.",
        "Nothing to do: staff will look at it.",
        subject=f"{part.page.id} {part.cast.plot.id} bp",
        page=part.page.title,
        revision=edit.revision.id or None,
        paste=CONFIRMATION,
    )
    item = _amount_item(part.cast, edit.revision, amount.shown)
    refuse = f"Refuse, keep {_in_words(counted)}"
    yield asked_on_plot(part, finding, Question(item, f"Accept {shown}", refuse, "Put the amount back."))


def above_limit(part: Participation, stated: int, written: Revision) -> Finding:
    finding = ABOVE_NARRATOR_LIMIT(
        f"{written.user} set the plot {quoted(part.title)} to pay {stated}, more than a narrator may give.",
        "Nothing to do: it pays the limit until staff have looked.",
        Spot("bp", None),
        subject=f"{part.page.id} {part.cast.plot.id}",
        page=part.page.title,
        revision=written.id,
        paste=CONFIRMATION,
    )
    item = _amount_item(part.cast, written, stated)
    question = Question(item, f"Accept {stated}", "Refuse, keep the limit", "Nothing to do.")
    return asked_on_plot(part, finding, question)


def own_character_voucher(part: Participation) -> Revision | None:
    """Return the revision in which staff accepted a narrator's own character, if they have."""
    item, decisions = _own_item(part), part.cast.decisions
    return decisions[item].voucher if is_accepted(item, decisions) else None


def own_character_claim(part: Participation) -> Finding:
    message = (
        f"The name {quoted(part.listed.title)} in the plot {quoted(part.title)} waits for staff."
        f" {part.cast.narrator} narrated the plot, and plays this character."
    )
    finding = about_name(part, PLOT_CLAIM, message, PAYS_LATER, part.name.added, CONFIRMATION)
    accept, fix = f"Accept, pay {part.listed.title}", "Take it out of the plot."
    return asked_on_plot(part, finding, Question(_own_item(part), accept, "Refuse, pay nothing", fix))


def _own_item(part: Participation) -> str:
    """The key holds the date and the amount, which the narrator could change while staff are deciding."""
    promised = str(part.plot.date), str(part.cast.amount.vouched)
    return item_prefix(part.cast) + item_key("own", *part.name.id, *promised)


def _amount_item(cast: Cast, written: Revision, amount: int | None) -> str:
    """The key holds the amount, so what staff accepted still counts after someone changes it again."""
    return f"{item_prefix(cast)}amount-{written.id}-{'usual' if amount is None else amount}"


def _in_words(amount: int | None) -> str:
    return "the usual award" if amount is None else str(amount)
