"""Points out what staff have decided in favour of characters that they play themselves."""

from collections.abc import Iterable, Iterator

from wikibot.auditing.character import CharacterPage
from wikibot.games.model import Currency
from wikibot.model.findings import Finding, define
from wikibot.model.page import Revision
from wikibot.records.entries import CountedEntry
from wikibot.records.ledger import Credit, Ledger

OWN_AWARD = define(
    "own-award",
    "warning",
    """A staff member approved a character that they own or play, waived a finding on it, or gave it points.
    It counts, and is pointed out for openness.""",
    section="Own awards",
)
_DECISIONS = {"approved": "approved it", "waiver": "waived {code}", "accepted": "accepted a claim on it"}
_FIX = "Nothing to do: it counts."


def own_awards(
    character: CharacterPage,
    revision: Revision,
    ledger: Ledger,
    entries: list[CountedEntry],
    credits: Iterable[Credit],
    currency: Currency,
) -> Iterator[Finding]:
    """Yield the findings as one revision of the page left them."""

    def is_own(voucher: Revision) -> bool:
        user, owners = voucher.user, character.owners
        # A narrator's own character is paid only once staff have accepted that.
        if user is None or character.context.staff.narrator_saved(voucher):
            return False
        return owners.plays(user, voucher.moment) or owners.plays(user, revision.moment)

    vouchers = {credit.voucher.id: credit.voucher for credit in credits}
    vouchers |= {counted.voucher.id: counted.voucher for counted in entries}
    for line in ledger.lines:
        if line.source in ("creation", "time") or line.points <= 0 or not line.revision:
            continue
        if is_own(vouchers[line.revision]):
            award = f"{currency.amount(line.points)} ({line.reason})"
            message = f"{line.vouched_by} plays this character, and vouched for {award}."
            subject = f"{line.date} {line.source} {line.revision}"
            yield OWN_AWARD(message, _FIX, subject=subject, page=line.page, revision=line.revision)
    for counted in entries:
        entry, voucher = counted.entry, counted.voucher
        if entry.type in _DECISIONS and counted.day <= ledger.day and is_own(voucher):
            decision = _DECISIONS[entry.type].format(code=entry.code)
            message = f"{voucher.user} plays this character, and {decision} on {voucher.day}."
            yield OWN_AWARD(
                message, _FIX, subject=f"{entry.type} {entry.code} {voucher.id}", revision=voucher.id
            )
