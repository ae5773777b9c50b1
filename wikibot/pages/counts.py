"""Writes the four count fields of a sheet, and keeps them a line away from the player's.

The wiki merges two edits only if an unchanged line lies between them. So if the bot changes the line below
a field while a player has that field open in the editor, the player gets an edit conflict.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace
from itertools import chain, pairwise

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report, Statement
from wikibot.games.reading.sorting import SheetField
from wikibot.mediawiki.edits import CannotSave, Change, Edit, Skip, Stale
from wikibot.model.content import TemplateCall
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.sheet_edit import SheetEdit
from wikibot.parsing.layout import COUNT_FIELDS
from wikibot.wikitext.calls import Argument, named_arguments
from wikibot.wikitext.editing import FIGURE, set_fields
from wikibot.wikitext.scanner import PastLimit, scan
from wikibot.words import signed

_ABOVE = "<!-- The bot keeps the totals above. -->"
_BELOW = "<!-- The bot keeps the totals below. -->"


def make_room(
    text: str, start: int, counts: Collection[str], due: Collection[str], tags: frozenset[str]
) -> str:
    """Put a comment line between the counts and the player's fields, in the call that begins at `start`.

    `counts` and `due` are field names as the page writes them. A sheet that does not start each field on its
    own line is left as it is.
    """
    call = next(call for call in scan(text, tags).calls if call.start == start)
    fields = list(named_arguments(text, call))
    if not fields or not all(_starts_line(text, argument) for argument in call.arguments):
        return text
    for (above, _), (name, argument) in pairwise(fields):
        top = _line_start(text, argument)
        line_above = text[: top - 1].rpartition("\n")[2].strip()
        if name in due and above not in counts and line_above and not line_above.startswith("<!--"):
            text = f"{text[:top]}{_BELOW}\n{text[top:]}"
            break
    missing = [name for name in counts if name not in dict(fields)]
    if fields[-1][0] in counts or not set(missing) & set(due):
        return text
    # At the top, new fields are furthest from the lists that players add to.
    top, lines = _line_start(text, call.arguments[0]), "".join(f"| {name} = \n" for name in missing)
    return f"{text[:top]}{lines}{_ABOVE}\n{text[top:]}"


def _line_start(text: str, argument: Argument) -> int:
    return text.rfind("\n", 0, argument.start) + 1


def _starts_line(text: str, argument: Argument) -> bool:
    return text[_line_start(text, argument) : argument.start].strip() == "|"


@dataclass(frozen=True)
class CountsEdit(SheetEdit):
    """Makes a sheet's count fields show its statement."""

    job = Job.COUNTS
    allow_decrease: bool
    may_move: bool = False
    """Whether sheets show their totals from statement pages, so that the fields' layout is the bot's."""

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
                f"held for staff: {statement.currency.name} earned would go from {counts.written_earned}"
                f" to {statement.earned}, with a loss that no staff entry explains;"
                " --allow-decrease lets it through"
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
        if not self.may_move:
            return text
        call, fields = _fields(text, self.context)
        if call.template in self.context.vocabulary.own_templates:
            return text
        names = {name: _written_name(name, call, fields, self.context) for name in COUNT_FIELDS}
        due = [names[name] for name in self.statement.counts.due]
        return make_room(text, call.start, names.values(), due, self.context.vocabulary.dialect.tags)


def count_edits(
    context: AuditContext, report: Report, allow_decrease: bool, may_move: bool = False
) -> list[Edit]:
    return [CountsEdit(s.title, context, s, allow_decrease, may_move) for s in report.sheets if s.counts.due]


def with_counts(text: str, due: dict[str, str], context: AuditContext) -> str:
    """The page with these values in the count fields of its sheet."""
    use, values = _fields(text, context)
    written = {_written_name(name, use, values, context): value for name, value in due.items()}
    result, tags = text, context.vocabulary.dialect.tags
    calls = {call.start: call for call in scan(text, tags).calls} if use.parts else {}
    for start in reversed(use.parts):
        if own := {
            name: written.pop(name) for name, _ in named_arguments(text, calls[start]) if name in written
        }:
            result = set_fields(result, start, own, tags)
    result = set_fields(result, use.start, written, tags) if written else result
    if refusal := context.reader.read(result).refusal:
        raise PastLimit(refusal)
    return result


def _written_name(name: str, call: TemplateCall, fields: dict[str, SheetField], context: AuditContext) -> str:
    return (
        fields[name].written if name in fields else context.vocabulary.theirs(call.role, name, call.template)
    )


def _fields(text: str, context: AuditContext) -> tuple[TemplateCall, dict[str, SheetField]]:
    use = context.reader.read(text).sheets[0]
    return use, context.assemblers[use.role].sorter.sort(use)[0]


def _summary(statement: Statement) -> str:
    if statement.private_pages:
        return "Counts brought up to date"
    currency = statement.currency
    left = currency.balance(statement.fortune or 0).replace("−", "-")
    standing = f"{statement.earned} {currency.name} earned, {statement.spent} spent, {left}"
    reasons = [f"{signed(line.points)} {line.reason[:60]} ({line.date})" for line in statement.counts.changes]
    if not reasons:
        return f"Counts brought up to date: {standing}"
    more = [f"{earlier} earlier"] if (earlier := statement.counts.earlier_changes) else []
    return f"{standing}: {'; '.join([*more, *reasons])}"
