"""Offers decisions on a wiki page.

A link opens the wiki's form for a new section, with the entry already in it. Whoever presses Save is the
entry's author, so the link gives a player nothing that typing would not.
"""

from collections.abc import Iterable
from urllib.parse import urlencode

from wikibot.model.content import ENTRY
from wikibot.model.decisions import Decision, subject_line
from wikibot.pages.preloads import Preloads
from wikibot.pages.rendering import Wikitext, link
from wikibot.parsing.vocabulary import own_template
from wikibot.wikitext.quoting import escape, quote
from wikibot.words import shortened

_LABEL_CHARACTERS = 300
_LONGEST_PASTE = 5_000


def offered(decisions: Iterable[Decision], preloads: Preloads | None) -> Wikitext:
    """Return a link for each decision; or, on a wiki that has no preload pages yet, its text to paste."""
    if not preloads:
        return Wikitext("<br>".join(_to_paste(d) for d in decisions if len(d.text) <= _LONGEST_PASTE))
    links = " · ".join(_link(decision, preloads) for decision in decisions)
    return Wikitext(links and f'<span class="plainlinks">{links}</span>')


def _label(decision: Decision) -> str:
    return quote(shortened(decision.words, _LABEL_CHARACTERS))


def _to_paste(decision: Decision) -> str:
    text = f'<code style="user-select:all">{quote(decision.text)}</code>'
    return f"{_label(decision)}: paste {text} on {link(decision.page.title)}"


def _link(decision: Decision, preloads: Preloads) -> str:
    intro = f"Template:{own_template(ENTRY, preloads.currency)}/intro"
    subject = subject_line("A decision" if preloads.is_discreet else decision.words)
    form = {"action": "edit", "section": "new", "editintro": intro, "preload": preloads.title("entry")}
    # The preload page supplies the first entry's opening and the last one's end.
    form |= {"preloadtitle": subject, "preloadparams[]": preloads.spelt(decision.text).partition("|")[2][:-2]}
    # Even inside an address, the wiki would take tildes for a signature and underscores for a switch.
    query = urlencode(form, safe=":/").replace("_", "%5F").replace("~", "%7E")
    target = escape(decision.page.title, "<>[]{}|~'")
    return f"[{{{{fullurl:{target}|{query}}}}} {_label(decision)}]"
