"""Jinja for wikitext. Every value is quoted unless it is marked as wikitext, so no template can forget to."""

from decimal import Decimal
from functools import cache
from typing import TYPE_CHECKING, Any

from wikibot import resources, words
from wikibot.features import FEATURES, fragments
from wikibot.games.model import shared_currency
from wikibot.games.wording.description import described
from wikibot.wikitext.quoting import escape, quote

if TYPE_CHECKING:
    from jinja2 import Environment


class Wikitext(str):
    """Markup that the bot or an admin wrote."""


def link(title: str, label: str | None = None) -> Wikitext:
    """A link to a page. The label is always given, since a title's own apostrophes would be markup."""
    target = escape(title, "<>[]{}|~'")
    text = quote(label or title)
    return Wikitext(f"[[:{target}]]" if text == target else f"[[:{target}|{text}]]")


def title_code(title: str) -> Wikitext:
    """A title or a user's name as an argument of a parser function, where <nowiki> would spoil it."""
    return Wikitext(escape(title, "<>[]{}|~="))


def diff_title(revision: int, since: int | None = None) -> str:
    return f"Special:Diff/{since}/{revision}" if since and since != revision else f"Special:Diff/{revision}"


def diff_link(revision: int, label: str, since: int | None = None) -> Wikitext:
    return Wikitext(f"[[{diff_title(revision, since)}|{quote(label)}]]")


def render_wikitext(template: str, /, **values: object) -> str:
    return _environment().get_template(template).render(**values).strip()


def _finalize(value: object) -> str:
    if isinstance(value, Wikitext):
        return value
    return (
        ""
        if value is None
        else words.number(value)
        if isinstance(value, int | Decimal)
        else quote(str(value))
    )


@cache
def _environment() -> "Environment":
    from jinja2 import ChoiceLoader, Environment, FileSystemLoader, PrefixLoader, StrictUndefined
    from jinja2.runtime import Context, Macro

    class MacrosGiveWikitext(Context):
        """A macro has already quoted the values in what it returns."""

        def call(self, function: Any, /, *arguments: Any, **named: Any) -> Any:
            result = super().call(function, *arguments, **named)
            return Wikitext(result) if isinstance(function, Macro) else result

    own = {name: FileSystemLoader(resources.PACKAGE / name / "templates") for name in FEATURES}
    environment = Environment(
        loader=ChoiceLoader([FileSystemLoader(resources.TEMPLATES), PrefixLoader(own)]),
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        # Braces belong to wikitext.
        block_start_string="<%",
        block_end_string="%>",
        variable_start_string="<<",
        variable_end_string=">>",
        comment_start_string="<#",
        comment_end_string="#>",
    )
    environment.context_class = MacrosGiveWikitext
    environment.globals |= {"link": link, "diff_link": diff_link, "shared_currency": shared_currency}
    environment.globals |= {"fragments": fragments, "described": described}
    environment.filters |= {"wikitext": Wikitext, "counted": words.counted, "listed": words.listed}
    environment.filters |= {"shortened": words.shortened, "title_code": title_code}
    environment.filters["signed"] = lambda value: Wikitext(words.signed(value))
    return environment
