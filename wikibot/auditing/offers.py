"""What staff can decide about a character, besides the questions that its findings ask."""

from wikibot.auditing.purchases.creation import CREATION_REOPENED
from wikibot.auditing.purchases.replay import Purchase
from wikibot.auditing.statement import Statement
from wikibot.model.decisions import KINDS, REOPENED, Decision, approval_of
from wikibot.words import shortened


def on_draft(sheet: Statement) -> list[Decision]:
    """Return what staff can decide about a draft. A finding may offer an approval of its own."""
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
    for name, kind in KINDS.items():
        lacks_total = "bp" in kind.blanks and sheet.earned is None
        is_done = kind.type == REOPENED and any(f.code == CREATION_REOPENED.code for f in sheet.findings)
        if sheet.status in kind.statuses and not lacks_total and not is_done:
            decisions.append(
                Decision.of(name, kind.about.format(points=sheet.currency.name, title=title), page)
            )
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
