"""The parts of wikitext that differ from wiki to wiki."""

import html
import re
from dataclasses import dataclass, field

from wikibot.wikitext.scanner import COMMON_TAGS
from wikibot.wikitext.titles import TEMPLATE, Titles


@dataclass(frozen=True)
class Dialect:
    titles: Titles = field(default_factory=Titles)
    tags: frozenset[str] = COMMON_TAGS
    subst_words: tuple[str, ...] = ("subst:", "safesubst:")

    def template_name(self, written: str) -> str:
        """The template that a call names, or "" when it names something else."""
        written = re.sub(r"(?i)^(?:safesubst|msg):", "", html.unescape(written))
        namespace, name = self.titles.split(written, TEMPLATE)
        return name if namespace == TEMPLATE and "\n" not in written else ""
