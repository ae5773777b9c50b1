"""Lets a sheet's template tell whether it is showing the build that the bot audited.

A preview has the saved page's title, and in VisualEditor its revision too. So the template passes its
fields to the statement page, whose code gives some text if any differs.
"""

import re
from collections.abc import Iterator

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.model.content import POWER
from wikibot.pages.install.fields import Parameters
from wikibot.pages.rendering import Wikitext
from wikibot.parsing.layout import Layout
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.wikitext.calls import PARAMETER_NAME, without_comments
from wikibot.wikitext.quoting import MARKUP_CHARACTERS, escape

_POWER = re.compile(r"(\{\{" + STANDARD_TEMPLATES[POWER] + r" *\|[^{}<>\[\]~\n]*\}\})")
_UNPREDICTABLE = re.compile(r"\{\{|<(?!br\b)|&[#\w]")
_LONGEST = 2_000


def _spellings(layout: Layout, parameters: Parameters) -> Iterator[tuple[str, list[str]]]:
    for name in filter(PARAMETER_NAME.fullmatch, (*layout.ranks, *layout.texts, *layout.lists)):
        names = parameters.list_fields(name, layout.lists[name]) if name in layout.lists else [name]
        yield name, [spelling for each in names for spelling in parameters.spellings(each)]


def arguments(layout: Layout, parameters: Parameters) -> Wikitext:
    """The code with which a sheet's template passes on its fields."""
    given = (
        f"|{name}=" + "".join("{{{" + each + "|}}}" for each in names)
        for name, names in _spellings(layout, parameters)
    )
    return Wikitext("".join(given))


def comparison(sheet: Statement, context: AuditContext) -> Wikitext:
    """The statement's side. It leaves out a field whose markup might expand to anything."""
    if not sheet.game:
        return Wikitext("")
    written = {name: without_comments(raw).strip(" \t\r\n") for name, raw in sheet.fields}
    parameters, blank, code = Parameters(context.vocabulary.fields.get(sheet.game, {})), "", ""
    for name, spellings in _spellings(context.games[sheet.game].layout, parameters):
        parts = _POWER.split("".join(written.get(each, "") for each in spellings))
        if parts == [""]:
            blank += "{{{" + name + "|}}}"
        elif not any(map(_UNPREDICTABLE.search, parts[::2])) and sum(map(len, parts)) < _LONGEST:
            parts[::2] = [escape(part, MARKUP_CHARACTERS + "\n") for part in parts[::2]]
            code += "{{#switch:{{{" + name + "|§}}}|§|" + "".join(parts) + "=|yes}}"
    return Wikitext(blank + code)
