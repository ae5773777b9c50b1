"""Reads a revision's text into its Content."""

import logging
import re
from collections.abc import Iterator
from functools import lru_cache

from wikibot import limits
from wikibot.model.content import POWER, Content, Damage, Field, TemplateCall, is_sheet
from wikibot.parsing.broken_templates import CLOSE_COMMENT, OPEN_COMMENT, BrokenTemplateFinder
from wikibot.parsing.remnants import RemnantFinder, line_checksums, unclosed_tags
from wikibot.parsing.vocabulary import Vocabulary
from wikibot.repeats import once_for_repeats
from wikibot.wikitext.calls import argument_name, without_comments
from wikibot.wikitext.optout import declines_messages
from wikibot.wikitext.scanned import ScannedPage
from wikibot.wikitext.scanner import PastLimit

log = logging.getLogger(__name__)


class Reader:
    """Finds the sheets, entries and plots in a text, and splits each into fields. It applies no rules."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self.dialect = dialect = vocabulary.dialect
        self._known = lru_cache(maxsize=5_000)(self._template_and_role)
        self._broken = BrokenTemplateFinder(vocabulary)
        self._remnants = RemnantFinder(vocabulary)
        substs = "|".join(map(re.escape, dialect.subst_words))
        self._leftover = re.compile(rf"\{{\{{\s*+(?i:{substs})[^{{}}|]{{0,255}}|~~~~?~?")

    @property
    def edition(self) -> object:
        """The settings that affect what `read` returns. Stored results are dropped when these change."""
        dialect, vocabulary = self.dialect, self.vocabulary
        templates = sorted(vocabulary.roles.items()), sorted(vocabulary.own_templates)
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
        uses = list(self._uses(page))
        damage = self._broken.find(page, uses)
        records = [page.calls[use.start] for use in uses if not is_sheet(use.role) and not use.hidden]
        remnants = tuple(self._remnants.find(page, records))
        if (opener := page.found.open_comment) is not None:
            # What the comment hides is read too, so that closing it is not taken for writing it.
            rest = text[opener:].replace("<!--", "    ")
            opened = ScannedPage(re.sub("[^\n]", " ", text[:opener]) + rest, self.dialect.tags)
            hidden = [use._replace(hidden=True) for use in self._uses(opened)]
            damage += [
                Damage(use.role, page.line(opener), None, OPEN_COMMENT, CLOSE_COMMENT) for use in hidden
            ]
            uses += hidden
        return Content(
            uses=tuple(uses),
            damage=tuple(dict.fromkeys(damage)),
            redirect=self.dialect.redirect_target(text),
            leftovers=tuple(self._leftover.findall(page.live)),
            declines_messages="optout" in text and declines_messages(text, page.found, self.dialect.titles),
            in_nowiki=self._broken.in_nowiki(page),
            remnants=remnants,
            unclosed_tags=tuple(unclosed_tags(page)) if uses else (),
            lines=line_checksums(text, records) if uses or remnants else (),
        )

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


@once_for_repeats(1_000)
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


@once_for_repeats(2_000)
def _named_field(written: str, equals: int, line: int) -> Field:
    """Cached, because an edit to a sheet leaves most of its fields as they were."""
    name = written[:equals]
    return Field(argument_name(name), _trimmed(written[equals + 1 :]), line + name.count("\n"))


def _trimmed(value: str) -> str:
    """Strip a value, but keep its leading line ends, from which its items' line numbers are counted."""
    return value.rstrip().lstrip(" \t")
