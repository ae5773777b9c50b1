"""Accounts for each record that names a character and pays it nothing, and lets staff pay it after all."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from typing import NamedTuple

from wikibot.model.decisions import entry_text
from wikibot.model.findings import Finding, define
from wikibot.model.page import Revision
from wikibot.records.answers import NOTHING_TO_DO, Answer, Answers, Question, accepting, asked, standing
from wikibot.records.entries import CountedEntry, Entries, of_type
from wikibot.records.entry_findings import describe
from wikibot.records.ledger import Credit, Ledger, UnpaidLine
from wikibot.records.old_formats import answer_on_finding
from wikibot.records.plots.awards import PlotAwards, Stray
from wikibot.records.tracked import pay_item
from wikibot.wikitext.numbers import Points
from wikibot.words import capitalised, quoted

BEFORE_OPENING = define(
    "before-opening",
    "review",
    """Staff saved a grant or a plot after the character's opening balance, with a date that the balance
    covers. It pays nothing, unless staff pay it from the dashboard.""",
)
MISPLACED_ENTRY = define(
    "misplaced-entry",
    "review",
    """Staff saved an entry on a redirect, usually because the sheet was moved after they had opened its
    links. It does nothing there. Staff add it to the sheet from the dashboard, or dismiss it.""",
)


def as_paid(
    entries: Sequence[CountedEntry], credits: Sequence[Credit]
) -> tuple[Sequence[CountedEntry], list[Credit]]:
    """Date each grant or plot that staff have decided to pay from that decision, and drop other repeats."""
    answers = standing(Answer(e.entry, e.voucher) for e in entries if e.entry.item)
    if not answers:
        return entries, [credit for credit in credits if not credit.repeats]

    def day_paid(item: str) -> date | None:
        if not (answer := accepting(answers.get(item))):
            return None
        day, earlier = answer.voucher.day, (e for e in entries if e.voucher.moment < answer.voucher.moment)
        return max([day, *(opening.day + timedelta(1) for opening in of_type("opening", earlier, day))])

    moved = [
        e._replace(day=day) if e.entry.type == "grant" and (day := day_paid(pay_item(e.tracked))) else e
        for e in entries
    ]
    paid = [c._replace(day=day, repeats=None) if (day := day_paid(c.item)) else c for c in credits]
    return moved, [credit for credit in paid if not credit.repeats]


class _Award(NamedTuple):
    """A grant or a plot that counts, though it may pay nothing."""

    day: date
    what: str
    points: Points
    item: str
    voucher: Revision
    credit: Credit | None = None


class UnpaidRecords:
    """The records that add nothing to a ledger, and the questions that staff are asked about them."""

    def __init__(
        self,
        ledger: Ledger,
        entries: Sequence[CountedEntry],
        on_page: Entries,
        awards: PlotAwards,
        currency: str,
        upgraded: float,
    ) -> None:
        """Staff are not asked about an opening balance and a record that are both older than `upgraded`."""
        self._ledger, self._page, self._currency = ledger, ledger.page, currency
        self._answers: Answers = on_page.answers
        self._opening = next(reversed(of_type("opening", entries, ledger.day)), None)
        self._upgraded = upgraded
        self.lines: list[UnpaidLine] = list(awards.unpaid)
        self.findings: list[Finding] = []
        for award in self._awards(entries, awards.credits):
            self._add_award(award)
        for counted in entries:
            if counted.entry.type != "grant" and (counted is not self._opening or not ledger.earnings):
                self.lines.append(self._other_entry(counted))
        for stray in awards.strays:
            self._add_stray(stray)
        self.lines += self._claims(on_page)

    def _awards(self, entries: Iterable[CountedEntry], credits: Iterable[Credit]) -> Iterator[_Award]:
        for day, entry, voucher, tracked in of_type("grant", entries):
            what = describe(entry, self._currency) + (f", for {quoted(entry.note)}" if entry.note else "")
            yield _Award(day, what, entry.bp or 0, pay_item(tracked), voucher)
        for credit in credits:
            what = f"the plot {quoted(credit.plot)}"
            yield _Award(credit.day, what, self._ledger.worth(credit), credit.item, credit.voucher, credit)

    def _add_award(self, award: _Award) -> None:
        day, what, points, item, voucher, credit = award
        opening, answer = self._opening, self._answers.get(item)
        page, doubt, paid = credit and credit.page, credit and credit.doubt, accepting(answer)
        if not self._ledger.earnings:
            why, doubt = "Nothing is earned in this game.", None
        elif paid:
            if not opening or paid.voucher.day > opening.day or opening.voucher.moment < paid.voucher.moment:
                return
            why, doubt = f"The opening balance of {opening.day} includes it.", None
        elif credit and credit.repeats:
            why = f"It is taken for the same plot as the one on {quoted(credit.repeats)}, which pays once."
        elif opening and day <= opening.day:
            why = f"It is dated {day}, and the opening balance covers everything up to {opening.day}."
            if voucher.moment > opening.voucher.moment and voucher.time > self._upgraded:
                message = f"Staff saved {what}, and it pays nothing. {why}"
                doubt = BEFORE_OPENING(message, NOTHING_TO_DO, subject=item, page=page, revision=voucher.id)
        elif day > self._ledger.day:
            why = f"It pays on {day}."
        else:
            return
        about = f"{points} {self._currency} to {self._page.display_title} now, for {what}"
        question = Question(item, about, self._page.destination, "pay", "dismiss")
        decisions = question._replace(no=None).decisions() if self._ledger.earnings and not paid else ()
        self.lines.append(UnpaidLine(day, capitalised(what), why, page, voucher.id, decisions))
        if doubt and doubt.decisions:
            self.findings.append(replace(doubt, decisions=(*doubt.decisions, *decisions)))
        elif doubt and not answer_on_finding(doubt, self._page.id, self._answers):
            pay, dismiss = question.decisions()
            dismiss = replace(dismiss, about=f"{what} for {self._page.display_title}, and pay nothing")
            self.findings += (replace(f, decisions=(pay, dismiss)) for f in asked(doubt, question, answer))

    def _other_entry(self, counted: CountedEntry) -> UnpaidLine:
        why = "It counts." if counted.entry.bp is None else "It is not the opening balance in force."
        what = capitalised(describe(counted.entry, self._currency))
        return UnpaidLine(counted.day, what, why, None, counted.voucher.id)

    def _add_stray(self, stray: Stray) -> None:
        title, day, entry, voucher, item = stray
        sheet, what = self._page, describe(entry, self._currency)
        if accepting(answer := self._answers.get(item)):
            return
        message = f"{voucher.user} saved {what} on the redirect {quoted(title)}, where it does not count."
        finding = MISPLACED_ENTRY(message, NOTHING_TO_DO, subject=item, page=title, revision=voucher.id)
        question = Question(item, f"{what} for {sheet.display_title}", sheet.destination, no="dismiss")
        fields = {name: getattr(entry, name) for name in ("code", "note", "revision", "digest")}
        text = entry_text(
            entry.type, date=day, bp=entry.bp, spent=entry.spent, **{k: v for k, v in fields.items() if v}
        )
        accept, dismiss = question.decisions()
        decisions = replace(accept, also=(text,)), dismiss
        self.findings += (replace(found, decisions=decisions) for found in asked(finding, question, answer))
        self.lines.append(UnpaidLine(day, capitalised(what), message, title, voucher.id, decisions[:1]))

    def _claims(self, on_page: Entries) -> Iterator[UnpaidLine]:
        for tracked in on_page.records:
            if (entry := tracked.shown) and (entry.fault or tracked.differences):
                edit, answer = tracked.last_edit, self._answers.get(tracked.item())
                why = f"It was saved {edit.by_whom}."
                why += f" It cannot be read: {entry.fault.message}." if entry.fault else ""
                why += f" {answer.voucher.user} turned it down." if answer and not answer.accepts else ""
                what = capitalised(describe(entry, self._currency))
                yield UnpaidLine(entry.date or edit.revision.day, what, why, None, edit.revision.id)
