"""What adoption would do to one page, and why."""

from dataclasses import dataclass, field, replace
from datetime import date, timedelta
from typing import Literal

from wikibot.adoption.checks import AdoptionRecord
from wikibot.adoption.survey import Survey, Unread
from wikibot.auditing.statement import Statement
from wikibot.games.reading.assembly import Sheet
from wikibot.model.decisions import entry_text
from wikibot.model.findings import all_read
from wikibot.model.page import Text
from wikibot.pages.preloads import Preloads
from wikibot.parsing.layout import ADOPTION_RECORD, EARNED
from wikibot.parsing.reader import Reader
from wikibot.parsing.surroundings import line_checksums
from wikibot.records.entry_findings import PENDING_CLAIM
from wikibot.wikitext.calls import COMMENT, named_arguments, value_span
from wikibot.wikitext.numbers import Points, exact
from wikibot.wikitext.scanner import scan
from wikibot.words import counted

Result = Literal["adopt", "held", "no-sheet", "done"]
OLD_TEXT_NOTICE = (
    "''Only the character sheet on this page counts. The older stats are kept as a record, and changing them"
    " has no effect.''"
)
_MOST_DOUBTS = 20


@dataclass
class Proposal:
    """The plan for one page. The planner fills it in, and `text` gives the page as it would be saved."""

    page: Text
    reader: Reader
    result: Result = "adopt"
    reason: str | None = None
    survey: Survey | None = None
    """What the page's new text is made from. It is None if the page is to be left alone."""
    reading: Survey | None = None
    """What was read, even from a page that is left alone."""
    sheet: Sheet | None = None
    """The sheet template that the page has now."""
    fields: dict[str, str] = field(default_factory=dict)
    """What to set in that template, or in a new one."""
    replaces: str = ""
    """What an earlier adoption wrote in the template. Nothing else may go from the page."""
    approves: bool = False
    approved: date | None = None
    approved_from: Literal["field", "first-revision"] | None = None
    retired: date | None = None
    kept: Points | None = None
    derived: Points | None = None
    """What the records on the wiki add up to, with the approval and without an opening balance."""
    opening: tuple[date, Points] | None = None
    cost: Points | None = None
    """What the build costs, if the kept total was worked out from that."""
    after: Statement | None = None
    """The audit of the page with all of this on it."""
    remarks: list[str] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    is_untrusted: bool = False
    """Held although its figures are clear, because a player may have typed them just now."""
    is_newcomer: bool = False
    is_failure: bool = False
    """Held because of a bug."""
    is_private: bool = False
    spelling: Preloads = field(default_factory=Preloads)
    """Gives the entries the wiki's own words."""

    def leave(self, result: Result, reason: str) -> None:
        self.result, self.reason = result, reason

    def given_up(self, cause: object, *, is_failure: bool = True) -> "Proposal":
        """Return a proposal that leaves the page as it is."""
        reason = f"The page was not read: {cause}."
        return Proposal(
            self.page, self.reader, "held", reason, is_failure=is_failure, is_private=self.is_private
        )

    def hold(self, reason: str) -> None:
        self.leave("held", reason)

    def doubt(self, unread: Unread) -> None:
        if unread not in self.unread:
            self.unread.append(unread)
        more = f" There {'is' if len(self.unread) == 2 else 'are'} {len(self.unread) - 1} more."
        self.hold(self.unread[0].sentence + more * (len(self.unread) > 1))

    def balance(self, derived: Statement, today: date) -> None:
        """Add the opening entry, given the audit of the page without one."""
        assert self.survey
        self.derived = derived.earned if derived.status != "draft" else None
        self.cost = (
            derived.spent
            if self.survey.totals.needs_cost and derived.spent is not None and self.kept is not None
            else None
        )
        for finding in derived.findings:
            if not all_read([finding]):
                self.doubt(Unread(0, finding.message.rstrip(".")))
        if self.kept is None and self.survey.totals.spent is not None:
            self.kept = self.derived
        if self.kept is not None and (self.approves or self.kept != self.derived):
            # An opening replaces all that is dated up to it: dated today, it would swallow what staff
            # grant later in the day. So it is yesterday's, less what today has brought already.
            todays = [line for line in derived.ledger if line.date == today and line.source != "creation"]
            self.opening = today - timedelta(days=1), exact(self.kept - sum(line.points for line in todays))

    def confirm(self, after: Statement) -> None:
        """Check the proposal against the audit of the page with all of it."""
        assert self.survey
        self.after = after
        if claims := sum(finding.code == PENDING_CLAIM.code for finding in after.findings):
            self.remarks.append(
                f"Adoption leaves {counted(claims, 'claim')} on the page pending, for staff to review."
            )
        if self.result != "adopt":
            return
        if (self.opening and after.earned != self.kept) or (self.approves and after.status == "draft"):
            self.hold("The entries would not count on this page. Its audit may show why.")
        elif not self.changes_page:
            self.leave("done", "It is approved already.")
        elif self.approves and self.kept is None and self.derived is not None:
            derived = after.currency.amount(self.derived)
            self.remarks.append(f"No kept total was found, so it starts with the derived {derived}.")

    @property
    def all_entries(self) -> list[str]:
        """The entries that the page gets, or would get if it were not held."""
        retires = self.approves and self.survey and self.survey.is_retired
        spent = self.survey.totals.spent if self.survey else None
        entries = [
            *([entry_text("approved", date=self.approved)] if self.approves else []),
            *(
                [entry_text("opening", date=self.opening[0], bp=self.opening[1], spent=spent)]
                if self.opening
                else []
            ),
            *([entry_text("retired", date=self.retired)] if retires else []),
        ]
        return list(map(self.spelling.spelt, entries))

    @property
    def entries(self) -> list[str]:
        return self.all_entries if self.result == "adopt" else []

    @property
    def paste(self) -> list[str]:
        return self.all_entries if self.is_untrusted else []

    @property
    def is_held_draft(self) -> bool:
        """Whether the page gets a draft, and a record from which staff can approve it later."""
        return self.result == "held" and self.approves and not self.is_newcomer

    @property
    def changes_page(self) -> bool:
        return bool(self.survey) and self.text(self.entries) != self.page.text

    @property
    def template(self) -> str | None:
        """The template to add, without the bot's record. It is None for a page that has one."""
        return None if self.sheet or not self.survey else self._template({})

    def text(self, entries: list[str]) -> str:
        """Return the page with the sheet, the notice and these entries. The player's text stays whole."""
        assert self.survey
        has_record = self.sheet and any(field.written == ADOPTION_RECORD for field in self.sheet.use.fields)
        if not (self.is_held_draft or has_record or self.survey.fields):
            return self._text({}, entries)
        record = AdoptionRecord()
        if self.is_held_draft:
            doubts = [unread.sentence for unread in self.unread] or list(filter(None, [self.reason]))
            more = [f"There are {len(doubts) - _MOST_DOUBTS} more."] * (len(doubts) > _MOST_DOUBTS)
            record = AdoptionRecord(
                True,
                self.approved,
                self.opening,
                self.cost,
                self.retired,
                (),
                (*doubts[:_MOST_DOUBTS], *more),
                self.survey.totals.spent,
            )
        # The record says where the old stats stand in the new text, so that is laid out once without them.
        written = (self.page.text or "").split("\n")
        old = {checksum for number in self.survey.lines for checksum in line_checksums(written[number - 1])}
        lines = self.reader.read(self._text({ADOPTION_RECORD: record.wikitext()}, entries)).lines
        record = replace(record, old_lines=tuple(index for index, line in enumerate(lines) if line in old))
        return self._text({ADOPTION_RECORD: record.wikitext()}, entries)

    def _template(self, record: dict[str, str]) -> str:
        assert self.survey
        fields = dict(self.fields)
        if self.opening and self.result == "adopt":
            own_names = {ours: own for own, ours in self.survey.labels.layout.count_names.items()}
            fields[own_names.get(EARNED, EARNED)] = str(self.kept)
        lines = [f"| {name} = {raw}".replace(" \n", "\n") for name, raw in (fields | record).items()]
        return "\n".join(["{{" + self.survey.labels.game.template, *lines, "}}"])

    def _text(self, record: dict[str, str], entries: list[str]) -> str:
        assert self.survey
        text, vocabulary = self.page.text or "", self.reader.vocabulary
        top = [OLD_TEXT_NOTICE] if self.survey.fields and OLD_TEXT_NOTICE not in text else []
        if sheet := self.sheet:
            use, values = sheet.use, sheet.values
            changed = {
                values[name].written
                if name in values
                else vocabulary.theirs(use.role, name, use.template): raw
                for name, raw in {**self.fields, **record}.items()
            }
            text = _with_fields(text, use.start, changed, vocabulary.dialect.tags)
        else:
            top.insert(0, self._template(record))
        # A blank line keeps the notice out of the player's first paragraph.
        top += [""] * (OLD_TEXT_NOTICE in top)
        found = scan(text, vocabulary.dialect.tags)
        if found.open_comment is not None or found.open_tags or found.unclosed:
            # At the end of the page, the entries would be inside whatever the player left open.
            return "\n".join([*top, *entries, text])
        return "\n".join([*top, text.removesuffix("\n"), *entries]) + "\n" * text.endswith("\n")


def _with_fields(text: str, start: int, values: dict[str, str], tags: frozenset[str]) -> str:
    """Set fields of the call at `start`. Any that exists is blank or the bot's, so only comments stay."""
    call = next(call for call in scan(text, tags).calls if call.start == start)
    spans = {name: value_span(argument) for name, argument in named_arguments(text, call)}
    for name in sorted(values.keys() & spans, key=spans.__getitem__, reverse=True):
        begin, end = spans[name]
        if (old := text[begin:end]).strip() != values[name].strip():
            value = f" {values[name]}".replace(" \n", "\n") + "".join(COMMENT.findall(old))
            text = text[:begin] + value + old[len(old.rstrip()) :] + text[end:]
    first = call.arguments[0].start - 1 if call.arguments else call.end - 2
    form = "| {} = {}\n" if text[first - 1] == "\n" else "|{}={}"
    added = "".join(form.format(name, raw) for name, raw in values.items() if name not in spans)
    return text[:first] + added.replace(" \n", "\n") + text[first:]
