"""Writes the four count fields of a sheet, and keeps them a line away from the player's.

The wiki merges two edits only if an unchanged line lies between them. So if the bot changes the line below
a field while a player has that field open in the editor, the player gets an edit conflict.
"""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, pairwise
from typing import NamedTuple

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report, Statement
from wikibot.edits.base import SheetEdit
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Skip, Stale
from wikibot.model.content import ENTRY, PLOT, TemplateCall
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.parsing.layout import COUNT_FIELDS, EARNED
from wikibot.parsing.sheet import SheetField
from wikibot.wikitext.calls import Argument, named_arguments, value_span
from wikibot.wikitext.editing import FIGURE, set_fields
from wikibot.wikitext.scanner import PastLimit, scan
from wikibot.words import signed

_SECONDS_AT_WORK = 1800
"""For how long after a save a player is taken to be still editing."""
_ABOVE = "<!-- The bot keeps the totals above. -->"
_BELOW = "<!-- The bot keeps the totals below. -->"


class Room(NamedTuple):
    """A page that is ready for its counts, and whether writing them changes the line below a player's."""

    text: str
    may_conflict: bool = False


def make_room(
    text: str, start: int, counts: Collection[str], due: Collection[str], tags: frozenset[str]
) -> Room:
    """Prepare the call that begins at `start`. `counts` and `due` are field names as the page writes them.

    A sheet that does not start each field on its own line is left as it is.
    """
    call = next(call for call in scan(text, tags).calls if call.start == start)
    fields = list(named_arguments(text, call))
    if not fields or not all(_starts_line(text, argument) for argument in call.arguments):
        return Room(text)
    room = _below_players_field(text, fields, counts, due)
    missing = [name for name in counts if name not in dict(fields)]
    if fields[-1][0] in counts or not set(missing) & set(due):
        return room
    # At the top, new fields are furthest from the lists that players add to.
    top, lines = _line_start(text, call.arguments[0]), "".join(f"| {name} = \n" for name in missing)
    return room._replace(text=f"{room.text[:top]}{lines}{_ABOVE}\n{room.text[top:]}")


def _below_players_field(
    text: str, fields: list[tuple[str, Argument]], counts: Collection[str], due: Collection[str]
) -> Room:
    """Make room for the first count that is due and stands directly below a field of the player's."""
    for (above, _), (name, argument) in pairwise(fields):
        top, (begin, end) = _line_start(text, argument), value_span(argument)
        line_above = text[: top - 1].rpartition("\n")[2].strip()
        if name not in due or above in counts or not line_above or line_above.startswith("<!--"):
            continue
        on_line, has_break, below = text[begin:end].partition("\n")
        if on_line.strip() or not has_break:
            return Room(f"{text[:top]}{_BELOW}\n{text[top:]}", may_conflict=True)
        if not below.strip():
            # A figure on the next line leaves the field's own line unchanged. The count replaces this 0.
            after = begin + len(on_line)
            return Room(f"{text[:after]}\n  0{text[after:]}")
    return Room(text)


def _line_start(text: str, argument: Argument) -> int:
    return text.rfind("\n", 0, argument.start) + 1


def _starts_line(text: str, argument: Argument) -> bool:
    return text[_line_start(text, argument) : argument.start].strip() == "|"


@dataclass(frozen=True)
class CountsEdit(SheetEdit):
    """Makes a sheet's count fields show its statement."""

    job = Job.COUNTS
    allow_decrease: bool
    now: datetime | None = None
    """The time, if sheets show their totals from statement pages. Only then may the fields move or wait."""

    def revised(self, statement: Statement, was_saved: bool) -> "CountsEdit":
        # If staff took BP away and the wiki merged that in, the figure that is too high is this edit's own.
        allow_decrease = self.allow_decrease or was_saved
        return replace(self, title=statement.title, statement=statement, allow_decrease=allow_decrease)

    def change(self, page: Text) -> Change | None:
        statement, counts = self.statement, self.statement.counts
        if page.text is None or page.revision != statement.revision:
            raise Stale
        if not counts.due:
            return None
        if counts.held and not self.allow_decrease:
            raise Skip(
                f"held for staff: {statement.currency.name} earned would fall from {counts.written_earned}"
                f" to {statement.earned} with no staff entry behind it; --allow-decrease lets it through"
            )
        try:
            text = with_counts(self._set_apart(page.text), counts.due, self.context)
        except PastLimit as limit:
            raise CannotSave(f"with its counts, the page would be past a limit: {limit}") from None
        fields = _fields(page.text, self.context)[1]
        figures = [FIGURE.findall(fields[name].raw) for name in counts.due if name in fields]
        return Change(text, _summary(statement), removes=" ".join(chain(*figures)))

    def _set_apart(self, text: str) -> str:
        """The page with room for its counts, so that writing them causes no edit conflict for its player."""
        if not self.now:
            return text
        counts, vocabulary = self.statement.counts, self.context.vocabulary
        call, fields = _fields(text, self.context)
        names = {name: _written_name(name, call, fields, self.context) for name in COUNT_FIELDS}
        due = [names[name] for name in counts.due]
        room = make_room(text, call.start, names.values(), due, vocabulary.dialect.tags)
        is_at_work = self.now.timestamp() - (self.statement.player_saved or 0) < _SECONDS_AT_WORK
        is_bots_figure = EARNED in fields and fields[EARNED].raw.strip() == str(counts.written_earned)
        # A wiki's own template shows the fields themselves, and a later run may not allow a decrease.
        can_wait = is_bots_figure and call.template not in vocabulary.own_templates and not counts.held
        if room.may_conflict and is_at_work and can_wait:
            raise Skip("its player may still be editing the next line, so the fields wait for a later run")
        return room.text


def count_edits(
    context: AuditContext, report: Report, allow_decrease: bool, now: datetime | None = None
) -> list[Edit]:
    return [CountsEdit(s.title, context, s, allow_decrease, now) for s in report.sheets if s.counts.due]


def with_counts(text: str, due: dict[str, str], context: AuditContext) -> str:
    """The page with these values in the count fields of its sheet."""
    use, values = _fields(text, context)
    written = {_written_name(name, use, values, context): value for name, value in due.items()}
    result = set_fields(text, use.start, written, context.vocabulary.dialect.tags)
    # An entry that came to light in the bot's edit would pass for the work of the bot's account.
    if _records(result, context) != _records(text, context):
        raise CannotSave("moving the text out of a count field would change the page's entries or plots")
    return result


def _written_name(name: str, call: TemplateCall, fields: dict[str, SheetField], context: AuditContext) -> str:
    return (
        fields[name].written if name in fields else context.vocabulary.theirs(call.role, name, call.template)
    )


def _fields(text: str, context: AuditContext) -> tuple[TemplateCall, dict[str, SheetField]]:
    use = context.reader.read(text).sheets[0]
    return use, context.assemblers[use.role].sorter.sort(use)[0]


def _records(text: str, context: AuditContext) -> Counter[object]:
    """The page's entries and plots, wherever they stand."""
    content = context.reader.read(text)
    if content.refusal:
        raise PastLimit(content.refusal)
    return Counter(
        (use.role, use.hidden, tuple((field.written, field.raw) for field in use.fields))
        for use in content.uses
        if use.role in (ENTRY, PLOT)
    )


def _summary(statement: Statement) -> str:
    currency = statement.currency
    left = currency.balance(statement.fortune or 0).replace("−", "-")
    standing = f"{statement.earned} {currency.name} earned, {statement.spent} spent, {left}"
    reasons = [f"{signed(line.points)} {line.reason[:60]} ({line.date})" for line in statement.counts.changes]
    if not reasons:
        return f"Counts brought up to date: {standing}"
    more = [f"{earlier} earlier"] if (earlier := statement.counts.earlier_changes) else []
    return f"{standing}: {'; '.join([*more, *reasons])}"
