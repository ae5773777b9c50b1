"""Offers decisions on a wiki page.

A link opens the wiki's form for a new section, with the entry already in it. Whoever presses Save is the
entry's author, so the link gives a player nothing that typing would not.
"""

from collections.abc import Iterable
from urllib.parse import urlencode

from wikibot.auditing.statement import Statement
from wikibot.model.decisions import Decision, approval_of
from wikibot.progression.purchases import Purchase
from wikibot.reports.preloads import Preloads
from wikibot.reports.rendering import Wikitext, link
from wikibot.wikitext.quoting import escape, quote
from wikibot.words import shortened

INTRO = "Template:BP entry/intro"
"""The page that stands above the form."""
_LABEL_CHARACTERS = 300
_LONGEST_PASTE = 5_000


def offered(decisions: Iterable[Decision], preloads: Preloads | None) -> Wikitext:
    """Return a link for each decision; or, on a wiki that has no preload pages yet, its text to paste."""
    if not preloads:
        return Wikitext("<br>".join(_to_paste(d) for d in decisions if len(d.text) <= _LONGEST_PASTE))
    links = " · ".join(_link(decision, preloads) for decision in decisions)
    return Wikitext(links and f'<span class="plainlinks">{links}</span>')


def on_draft(sheet: Statement) -> list[Decision]:
    """Return what staff can decide about a draft. A held adoption offers an approval of its own."""
    if sheet.status != "draft":
        return []
    has_approval = any(each.kind == "approve" for finding in sheet.findings for each in finding.decisions)
    approve = [] if has_approval else [approval_of(sheet.last_edit, sheet.destination)]
    back = Decision.of("send back", f"{sheet.title} for changes", sheet.destination)
    return approve if sheet.is_sent_back else [*approve, back]


def on_character(sheet: Statement) -> list[Decision]:
    """Return the decisions that no finding calls for."""
    title, page, decisions = sheet.title, sheet.destination, on_draft(sheet)
    if sheet.status != "draft" and sheet.verdict == "ok" and sheet.player not in ("", sheet.owner):
        about = f"{title}, and hand it over to {shortened(sheet.player, 60)}"
        decisions.append(approval_of(sheet.last_edit, page, about))
    if sheet.earned is not None:
        decisions.append(Decision.of("grant", f"{sheet.currency.name} to {title}", page))
        decisions.append(Decision.of("dock", f"{sheet.currency.name} from {title}", page))
    if sheet.status == "active":
        decisions.append(Decision.of("pause", title, page))
    if sheet.status in ("paused", "retired"):
        decisions.append(Decision.of("resume", title, page))
    if sheet.status != "retired":
        decisions.append(Decision.of("retire", title, page))
    if sheet.status == "active":
        reopened = [
            d for found in sheet.findings if found.code == "creation-reopened" for d in found.decisions
        ]
        decisions += [] if reopened else [Decision.of("reopen", title, page)]
    return decisions


def on_purchase(sheet: Statement, purchase: Purchase) -> list[Decision]:
    about = f"“{shortened(purchase.item, 80)}” of {purchase.date}, for {sheet.title}"
    return (
        [Decision.of("price", about, sheet.destination, item=purchase.price_key)]
        if purchase.price_key
        else []
    )


def claim(sheet: Statement) -> Decision:
    """Return the grant with which a player asks for points. It is a claim because a player saves it."""
    return Decision.of("ask", f"{sheet.currency.name} for {sheet.title}", sheet.destination)


def _label(decision: Decision) -> str:
    return quote(shortened(decision.words, _LABEL_CHARACTERS))


def _to_paste(decision: Decision) -> str:
    text = f'<code style="user-select:all">{quote(decision.text)}</code>'
    return f"{_label(decision)}: paste {text} on {link(decision.page.title)}"


def _link(decision: Decision, preloads: Preloads) -> str:
    form = {"action": "edit", "section": "new", "editintro": INTRO, "preload": preloads.title("entry")}
    # The preload page supplies the first entry's opening and the last one's end.
    form |= {"preloadtitle": decision.subject, "preloadparams[]": decision.text.partition("|")[2][:-2]}
    # Even inside an address, the wiki would take tildes for a signature and underscores for a switch.
    query = urlencode(form, safe=":/").replace("_", "%5F").replace("~", "%7E")
    target = escape(decision.page.title, "<>[]{}|~'")
    return f"[{{{{fullurl:{target}|{query}}}}} {_label(decision)}]"
