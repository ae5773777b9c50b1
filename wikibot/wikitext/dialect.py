"""The parts of wikitext that differ from wiki to wiki."""

import html
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

from wikibot.wikitext.dates import DateOrder
from wikibot.wikitext.scanner import COMMON_TAGS
from wikibot.wikitext.titles import CATEGORY, FILE, TEMPLATE, Titles

_LINK_PREFIX = re.compile(r"(?<=\[\[)[^\[\]|:\n]{1,40}(?=:)")


@dataclass(frozen=True)
class Dialect:
    """One wiki's titles, extension tags and magic words. The defaults are those of a new wiki in English."""

    titles: Titles = field(default_factory=Titles)
    tags: frozenset[str] = COMMON_TAGS
    subst_words: tuple[str, ...] = ("subst:", "safesubst:")
    redirect_words: tuple[str, ...] = ("#REDIRECT",)
    months: Mapping[str, int] = field(default_factory=dict)
    """The number of each month by its names in the wiki's language, folded."""
    date_order: DateOrder | None = None

    def template_name(self, written: str) -> str:
        """The template that a call names, or "" when it names something else."""
        written = re.sub(r"(?i)^(?:safesubst|msg|raw):", "", html.unescape(written))
        namespace, name = self.titles.split(written, TEMPLATE)
        return name if namespace == TEMPLATE and not re.search("[\n\t]", written) else ""

    def redirect_target(self, text: str) -> str | None:
        """The title that a page's text redirects to, or None if it is no redirect."""
        match = self._redirect.match(text)
        return self.titles.normal(match[1]) if match else None

    @cached_property
    def _redirect(self) -> re.Pattern[str]:
        words = "|".join(map(re.escape, self.redirect_words))
        return re.compile(rf"\s*+(?i:{words})\s*+:?\s*+\[\[([^\]|\n]++)(?:\|[^\]\n]*+)?\]\]")

    def with_english_links(self, raw: str) -> str:
        """Respell links such as [[Kategorie:X]] in English, for code that knows no wiki's namespaces."""
        english: dict[int | None, str] = {CATEGORY: "Category", FILE: "File"}
        return _LINK_PREFIX.sub(lambda name: english.get(self.titles.number_of(name[0]), name[0]), raw)
