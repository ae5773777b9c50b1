"""Finds the sheets, entries and plots that a person wrote and the wiki does not see as written.

The wiki pairs each }} with the nearest {{. So when a {{Power}} in a sheet lacks a brace, it takes the sheet's
closing braces, and the sheet is what seems to be unclosed. The person needs to be shown the Power.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice

from wikibot.model.content import ENTRY, POWER, Damage, TemplateCall
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import Call
from wikibot.wikitext.scanned import ScannedPage, span_at
from wikibot.wikitext.scanner import LITERAL_TAGS
from wikibot.words import fold, nearest, quoted, squashed

OPEN_COMMENT = "a comment opened with <!-- is never closed"
CLOSE_COMMENT = "End the comment with -->."
_MOST = 20
_NOWIKI_BEFORE_TEMPLATE = re.compile(r"<nowiki>\s*+\{")
_ONE_OPENING_BRACE = re.compile(r"(?<!\{)\{[^\W\d][\w ]{0,40}+(?=\s*+\|[^}]*+\Z)")
_FIELD_NEXT = re.compile(r"\s*+\|[^|={}\n]{1,60}=")
_CELL_ATTRIBUTES = {"style", "class", "width", "align", "valign", "colspan", "rowspan", "bgcolor", "id"}
_PREFIX = r"(?:[^\s:{}|#]{1,30} ?: ?)?"
FIELD_START = re.compile(r"\|\s*+([^|={}\n]{1,40}?)[ \t]*+=")
_FIELD_ON_NEW_LINE = re.compile(r"\n[ \t]*+\|[^|={}\n]{1,60}=")
_PAIRED_BRACES = re.compile(r"(?<!\{)\{[^{}]*+\}")
# The } of a table or of a smiley is not half of a pair.
_LONE_BRACE = re.compile(r"(?<![}:;])(?<!\n\|)(?<![:;]-)\}(?=[ \t]*+(?:[|,;<{\n]|\Z))")
_TABLE_OR_TEMPLATE = re.compile(r"\n\{[|{]")
_PARAGRAPH_END = re.compile(r"\n[ \t]*+(?:\n|=|\{\||\[\[[^\[\]:\n]{1,30}:)|\Z")


class BrokenTemplateFinder:
    """Looks for the names of known templates, and explains each that is not a complete call."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._roles = {name: role for name, role in vocabulary.roles.items() if role != POWER}
        self._by_folded = {fold(name): name for name in self._roles}
        names = "|".join(re.escape(name).replace(r"\ ", "[ _]++") for name in self._roles)
        self._mention = re.compile(rf"\{{\s*+{_PREFIX}((?i:{names}))[ \t_]*+(?=[|}}<\n]|\Z)")
        self._runs_on = re.compile(rf"{_PREFIX}((?i:{names}))(?:[ \t]*\n|\s[^=]*=)")
        self._meant = lru_cache(maxsize=5_000)(self._template_meant)

    def in_refused_page(self, text: str, reason: str) -> tuple[Damage, ...]:
        """Find the templates named on a page that is past a limit, so that the page is still reported."""
        first: dict[str | None, int] = {}
        for mention in islice(self._mention.finditer(text), 100_000):
            first.setdefault(self._role(mention[1]), mention.start())
        lines = {role: text.count("\n", 0, start) + 1 for role, start in first.items() if role}
        return tuple(Damage(role, line, None, reason) for role, line in lines.items())

    def find(self, page: ScannedPage, uses: list[TemplateCall]) -> list[Damage]:
        kinds = (self._in_functions(uses), self._closed_early(page, uses), self._misnamed(page))
        return [damage for kind in (*kinds, self._not_calls(page)) for damage in islice(kind, _MOST)]

    def _role(self, written: str) -> str | None:
        return self._roles.get(self._by_folded.get(fold(written), ""))

    def _in_functions(self, uses: list[TemplateCall]) -> Iterator[Damage]:
        reason = "it stands inside a parser function such as #if, which the bot cannot work out"
        return (
            Damage(use.role, use.line, None, reason, "Move it out of the function.")
            for use in uses
            if use.hidden
        )

    def _closed_early(self, page: ScannedPage, uses: list[TemplateCall]) -> Iterator[Damage]:
        """Find calls whose }} comes too soon: a field follows it at once, or before a spare }}."""
        has_spare_braces = page.live.count("}}") > len(page.calls)
        for use in uses[:_MOST]:
            call, stray = page.calls[use.start], None
            if has_spare_braces:
                rest = self._mention.split(page.after(call), maxsplit=1)[0]
                stray = FIELD_START.search(rest, 0, max(0, rest.find("}}")))
            if not stray and _FIELD_NEXT.match(page.live, call.end) and not page.is_in_table(call):
                stray = FIELD_START.search(page.live[call.end : call.end + 1_000])
            if stray and not call.enclosing and (name := fold(stray[1])) not in _CELL_ATTRIBUTES:
                reason = f"its closing braces come before the field {quoted(stray[1])}"
                if inner := _ONE_OPENING_BRACE.search(call.masked[-2_000:]):
                    position = call.end - 2 - len(inner.string) + inner.start()
                    field, fix = (
                        field_at(page, call.start + 2, position),
                        f"Add a second {{ to {quoted(inner[0])}.",
                    )
                    yield Damage(use.role, page.line(position), field, reason, fix)
                else:
                    fix = "Remove the spare }} before that field, and end the last field with }}."
                    yield Damage(use.role, page.line(call.end + stray.start(1)), name, reason, fix)

    def _misnamed(self, page: ScannedPage) -> Iterator[Damage]:
        for call in page.found.calls:
            if meant := self._meant(call.name[:300], "|" in call.masked):
                reason = f"its name must be exactly {quoted(meant)}, followed by a pipe"
                fix = f"Start it with {quoted('{{' + meant + ' |')}."
                yield Damage(self._roles[meant], page.line(call.start), None, reason, fix)

    def _template_meant(self, written: str, has_fields: bool) -> str | None:
        """Return the known template that a name misspells, or joins to its first field with no pipe."""
        name = self._vocabulary.dialect.template_name(written)
        if name in self._vocabulary.roles:
            return None
        if runs_on := self._runs_on.match(written):
            return self._by_folded.get(fold(runs_on[1]))
        if not name or not has_fields:
            return None
        for known in self._roles:
            # A wiki's own template has relatives with similar names; ours have none.
            is_ours = known not in self._vocabulary.own_templates and len(known) > 5
            is_near = is_ours and known[:2].lower() == name[:2].lower() and nearest(name, [known], 0.87)
            if squashed(name) == squashed(known) or is_near:
                return known
        return None

    def _not_calls(self, page: ScannedPage) -> Iterator[Damage]:
        for mention in self._mention.finditer(page.text):
            if mention.start() - 1 in page.calls or not (role := self._role(mention[1])):
                continue
            if cause := self._cause(page, mention):
                position, reason, fix = cause
                yield Damage(role, page.line(position), field_at(page, mention.end(), position), reason, fix)

    def _cause(self, page: ScannedPage, mention: re.Match[str]) -> tuple[int, str, str] | None:
        """Return where and why a mention of a template is no call, and the fix. None for an example."""
        brace, found = mention.start(), page.found
        has_two = page.text[brace - 1 : brace] == "{"
        two_braces = f"Write exactly two braces before {quoted(mention[1])}, and two after its last field."
        if inert := span_at(found.inert, brace):
            tag = re.match(r"<(\w*)", page.text[inert.start : inert.start + 40].lower())
            if not has_two or not tag or tag[1] in (*LITERAL_TAGS, "includeonly", ""):
                return None
            return (
                brace,
                f"it stands inside <{tag[1]}>, where the bot does not read",
                "Move it out of the tag.",
            )
        if not has_two:
            has_fields = re.match(r"\s*\|", page.live[mention.end() : mention.end() + 200])
            return (brace, "it opens with one brace, and needs two", two_braces) if has_fields else None
        if found.open_comment is not None and found.open_comment > brace:
            return found.open_comment, OPEN_COMMENT, CLOSE_COMMENT
        for start, end in found.unclosed:
            if start > brace and page.text[start] in "[-":
                opening = quoted(page.text[start : start + 30].partition("\n")[0])
                is_link = page.text[start] == "["
                fix = (
                    f"Close the link {opening} with ]]."
                    if is_link
                    else f"Put a space after the - of {opening}."
                )
                return start, f"{page.text[start:end]} is never closed", fix
        is_unclosed = span_at(found.unclosed, brace)
        position, fix = locate(page, brace + 1, self._mention) if is_unclosed else (brace, two_braces)
        return position, "its braces do not pair up", fix

    def in_nowiki(self, page: ScannedPage) -> tuple[tuple[str, int], ...]:
        """Return the role and line of each known template that a <nowiki> starts with, as in VisualEditor.

        One that is also in <code> is an example that someone meant to show. So is a sheet or a plot that
        stands within a sentence or has no fields, as is common in a discussion.
        """
        found = []
        for start, end in page.found.inert:
            tag = _NOWIKI_BEFORE_TEMPLATE.match(page.text, start, end)
            mention = self._mention.match(page.text, tag.end(), end) if tag else None
            is_example = page.text.endswith(("<code>", "<tt>", "<kbd>"), 0, start)
            if not mention or is_example or not (role := self._role(mention[1])):
                continue
            starts_line = start == 0 or page.text[start - 1] == "\n"
            if role == ENTRY or (starts_line and not page.text.startswith("}", mention.end())):
                found.append((role, page.line(start)))
        return tuple(found[:_MOST])


def locate(page: ScannedPage, start: int, next_record: re.Pattern[str]) -> tuple[int, str]:
    """Return the position and the fix for an unclosed template whose name begins at `start`.

    `next_record` matches the start of a sheet, an entry or a plot, which is no part of this template.
    """
    end, inner = _extent(page, start, next_record)
    text = page.live[start : max([end, *(call.end for call in inner)])]
    if brace := _LONE_BRACE.search(_PAIRED_BRACES.sub(lambda pair: " " * len(pair[0]), text)):
        position = start + brace.start()
        line = _text_before(page, start, position + 1)
        where = "the } that stands on a line of its own" if line == quoted("}") else line
        return position, f"Add a second }} to {where}."
    for call in inner:
        if _FIELD_ON_NEW_LINE.search(call.masked) and "|" not in page.live[call.end : end]:
            return call.start, f"Add }}}} at the end of the template {quoted('{{' + call.name)}."
    if (hidden := page.without_calls(start, end).find("}}")) >= 0:
        return start + hidden, "Put the closing }} on a line of its own."
    return end, f"Add }}}} after the last field, which seems to end with {_text_before(page, start, end)}."


def field_at(page: ScannedPage, start: int, position: int) -> str | None:
    """Return the field that contains `position`, of the template whose name begins at `start`."""
    names = FIELD_START.findall(page.without_calls(start, max(start, position)).partition("{{")[0])
    return fold(names[-1]) if names else None


def _extent(page: ScannedPage, start: int, next_record: re.Pattern[str]) -> tuple[int, list[Call]]:
    """Return where an unclosed template seems to end, and the templates inside it.

    It ends with the paragraph of its last field, or with its first line if no field starts a line.
    """
    own = _TABLE_OR_TEMPLATE.split(page.without_calls(start, len(page.text)), maxsplit=1)[0]
    fields = [start + field.end() for field in _FIELD_ON_NEW_LINE.finditer(own)]
    last = fields[-1] if fields else start
    stops = (_PARAGRAPH_END if fields else re.compile(r"\n|\Z"), next_record)
    end = min(stop.start() for pattern in stops if (stop := pattern.search(page.live, last)))
    end = start + len(page.live[start:end].rstrip("{").rstrip())
    return end, page.calls_in(start, end)


def _text_before(page: ScannedPage, start: int, position: int) -> str:
    """Quote the end of the line up to `position`, by which a person can find the place in an editor."""
    line = page.text[max(0, start - 2) : position].rpartition("\n")[2].strip()
    return quoted(line if len(line) <= 40 else f"…{line[-39:]}")
