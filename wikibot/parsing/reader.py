"""Reads a revision's text into its Content."""

import logging
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache

from wikibot import limits
from wikibot.model.content import ENTRY, PLOT, POWER, Content, Damage, Field, TemplateCall, is_sheet
from wikibot.model.decisions import subjects_in
from wikibot.parsing.broken_templates import CLOSE_COMMENT, OPEN_COMMENT, BrokenTemplateFinder
from wikibot.parsing.layout import ADOPTION_RECORD, COUNT_FIELDS
from wikibot.parsing.surroundings import digest_of_rest, line_checksums, outside
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.wikitext.calls import Span, argument_name, named_arguments, value_span, without_comments
from wikibot.wikitext.optout import declines_messages
from wikibot.wikitext.scanned import ScannedPage
from wikibot.wikitext.scanner import PastLimit
from wikibot.words import squashed

log = logging.getLogger(__name__)
_COUNTS = frozenset(map(squashed, COUNT_FIELDS))
_FIGURE = re.compile(r"[-+–−\d]+")
_HIDING = re.compile(r"(?i)<!--|-->|</?(?:nowiki|pre|includeonly|s|del|strike|ref|syntaxhighlight)\b[^<>]*+>")


class Reader:
    """Finds the sheets, entries and plots in a text, and splits each into fields. It applies no rules."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.dialect = dialect = vocabulary.dialect
        self._known = lru_cache(maxsize=5_000)(self._template_and_role)
        self._broken = BrokenTemplateFinder(vocabulary)
        self._is_count = lru_cache(maxsize=5_000)(self._is_count_field)
        names = (re.escape(name) for name, role in vocabulary.roles.items() if role in (ENTRY, PLOT))
        named = "|".join(names).replace(r"\ ", "[ _]*+")
        # A record's fields give it away even if its template's name is misspelt.
        fields = r"type\s*+=\s*+(?:grant|opening|approved)|characters\s*+=|(?:grant|opening)\s*+\|"
        self._piece = re.compile(rf"[{{|]\s*+(?i:(?:\w++:)?(?:{named})\b|{fields})")
        substs = "|".join(map(re.escape, dialect.subst_words))
        self._leftover = re.compile(rf"\{{\{{\s*+(?i:{substs})[^{{}}|]{{0,255}}|~~~~?~?")

    @property
    def edition(self) -> object:
        """The settings that affect what `read` returns. Stored results are dropped when these change."""
        dialect, vocabulary = self.dialect, self.vocabulary
        fields = [(role, sorted(names.items())) for role, names in sorted(vocabulary.fields.items())]
        templates = sorted(vocabulary.roles.items()), sorted(vocabulary.own_templates), fields
        return templates, dialect.titles, sorted(dialect.tags), dialect.subst_words, dialect.redirect_words

    def read(self, text: str) -> Content:
        try:
            return self._read(text)
        except PastLimit as limit:
            return Content(damage=self._broken.in_refused_page(text, str(limit)), refusal=str(limit))
        except Exception as error:
            # One text that the bot cannot cope with must not stop it from reading the others.
            log.info("A text could not be read.", exc_info=True)
            reason = f"a bug in the bot stopped it ({type(error).__name__})"
            return Content(damage=self._broken.in_refused_page(text, reason), refusal=reason)

    def _read(self, text: str) -> Content:
        page = ScannedPage(text, self.dialect.tags)
        uses = self._joined(self._uses(page))
        damage = self._broken.find(page, uses)
        records = [page.span_of(use.start) for use in uses if not is_sheet(use.role) and not use.hidden]
        spans = list(self._changeable(page, uses))
        if (opener := page.found.open_comment) is not None:
            # What the comment hides is read too, since a link adds its entry after the comment's start.
            rest = text[opener:].replace("<!--", "    ")
            opened = ScannedPage(re.sub("[^\n]", " ", text[:opener]) + rest, self.dialect.tags)
            hidden = [use._replace(hidden=True) for use in self._uses(opened)]
            damage += [
                Damage(use.role, page.line(opener), None, OPEN_COMMENT, CLOSE_COMMENT) for use in hidden
            ]
            uses += hidden
            spans += self._changeable(opened, hidden)
        around = outside(text, spans)
        scraps = list(filter(self._piece.search, around.split("\n"))) if self._piece.search(around) else []
        return Content(
            uses=tuple(uses),
            damage=tuple(dict.fromkeys(damage)),
            redirect=self.dialect.redirect_target(text),
            leftovers=tuple(self._leftover.findall(page.live)),
            declines_messages="optout" in text and declines_messages(text, page.found, self.dialect.titles),
            in_nowiki=self._broken.in_nowiki(page),
            rest=digest_of_rest(around),
            buried=self._buried(around, bool(scraps), uses),
            scraps=line_checksums("\n".join(scraps)),
            lines=line_checksums(outside(text, records)) if ADOPTION_RECORD in text else (),
            has_subjects=bool(subjects_in(text)),
        )

    def _joined(self, uses: Iterable[TemplateCall]) -> list[TemplateCall]:
        """Make one sheet of the wiki's own templates for a game, as long as they share no field."""
        joined: list[TemplateCall] = []
        first: dict[str, int] = {}
        for use in uses:
            if is_sheet(use.role) and not use.hidden and use.template in self.vocabulary.own_templates:
                place = first.setdefault(use.role, len(joined))
                sheet = joined[place] if place < len(joined) else use
                if sheet.template != use.template and {f.written for f in sheet.fields}.isdisjoint(
                    f.written for f in use.fields
                ):
                    joined[place] = sheet._replace(
                        fields=sheet.fields + use.fields, parts=(*sheet.parts, use.start)
                    )
                    continue
            joined.append(use)
        return joined

    def _changeable(self, page: ScannedPage, uses: list[TemplateCall]) -> Iterator[Span]:
        """Yield what a plain edit may change: the entries and plots, and the figures in the count fields."""
        for use in uses:
            if not is_sheet(use.role):
                yield page.span_of(use.start)
            elif any(self._is_count(use.role, field.written) for field in use.fields if field.raw):
                calls = (page.calls[start] for start in (use.start, *use.parts))
                for name, argument in (each for call in calls for each in named_arguments(page.text, call)):
                    if self._is_count(use.role, name):
                        yield from (
                            Span(*f.span()) for f in _FIGURE.finditer(page.text, *value_span(argument))
                        )

    def _is_count_field(self, role: str, written: str) -> bool:
        return squashed(self.vocabulary.ours(role, written)) in _COUNTS

    def _buried(self, text: str, has_scraps: bool, uses: list[TemplateCall]) -> tuple[TemplateCall, ...]:
        """Read a text that has lost its records again, as if its comments and tags hid nothing."""
        has_sheet = any(is_sheet(use.role) for use in uses)
        if (has_scraps or not has_sheet) and (opened := _HIDING.sub("", text)) != text:
            with suppress(PastLimit):
                return tuple(self._uses(ScannedPage(opened, self.dialect.tags)))
        return ()

    def _uses(self, page: ScannedPage) -> Iterator[TemplateCall]:
        known = [(call, *found) for call in page.found.calls if (found := self._known(call.name[:300]))]
        if sum([call.masked.count("|") for call, _, _ in known]) > limits.PAGE_FIELDS:
            raise PastLimit(f"its sheets, entries and plots have more than {limits.PAGE_FIELDS:,} fields")
        conditionals = {call.start for call in page.found.calls if call.name[:1] == "#"}
        sheets = {call.start for call, _, role in known if is_sheet(role)}
        loose_powers = tuple(
            page.line(call.start)
            for call, _, role in known
            if role == POWER and sheets.isdisjoint(call.enclosing) and not page.is_struck(call)
        )
        for call, template, role in known:
            start, is_a_sheet = call.start, call.start in sheets
            if role == POWER or (not is_a_sheet and page.is_struck(call)):
                continue
            line, hidden = page.line(start), not conditionals.isdisjoint(call.enclosing)
            fields = _fields(page.text[start + 2 : call.end - 2], call.masked, line)
            yield TemplateCall(
                role, template, start, line, fields, hidden, loose_powers[:1] if is_a_sheet else ()
            )

    def _template_and_role(self, written: str) -> tuple[str, str] | None:
        template, roles = self.dialect.template_name(written), self.vocabulary.roles
        return (template, roles[template]) if template in roles else None


@lru_cache(maxsize=1_000)
def _fields(text: str, masked: str, line: int) -> tuple[Field, ...]:
    """Split the text between a call's braces. Cached, because an edit leaves most calls as they were."""
    title, *parts = masked.split("|")
    if len(parts) > limits.SHEET_FIELDS:
        raise PastLimit(f"a template has more than {limits.SHEET_FIELDS} fields")
    end, unnamed, fields = len(title), 0, []
    line += text.count("\n", 0, end)
    for part in parts:
        start, end = end + 1, end + 1 + len(part)
        written = text[start:end]
        if "=" in part:
            fields.append(_named_field(written, part.index("="), line))
        else:
            unnamed += 1
            if without_comments(written).strip():
                fields.append(Field(str(unnamed), _trimmed(written), line))
        line += written.count("\n")
    return tuple(fields)


@lru_cache(maxsize=2_000)
def _named_field(written: str, equals: int, line: int) -> Field:
    """Cached, because an edit to a sheet leaves most of its fields as they were."""
    name = written[:equals]
    return Field(argument_name(name), _trimmed(written[equals + 1 :]), line + name.count("\n"))


def _trimmed(value: str) -> str:
    """Strip a value, but keep its leading line ends, from which its items' line numbers are counted."""
    return value.rstrip().lstrip(" \t")
