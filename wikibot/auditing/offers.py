"""What staff can decide about a character, besides the questions that its findings ask."""

from wikibot.auditing.purchases.replay import Purchase
from wikibot.auditing.statement import Statement
from wikibot.model.decisions import Decision, approval_of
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
