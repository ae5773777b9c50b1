"""Links by which staff add an entry to a page.

A link opens the wiki's form for a new section, with the entry already in it. Whoever presses Save is the
entry's author, so the link gives a player nothing that typing would not.
"""

from collections.abc import Iterable
from urllib.parse import urlencode

from wikibot.auditing.statement import Statement
from wikibot.history.entry_findings import CONFIRMATION
from wikibot.model.findings import Choice
from wikibot.parsing.records import ACCEPTED, DOCK, REFUSED
from wikibot.reports.rendering import Wikitext, title_code
from wikibot.wikitext.quoting import escape, quote
from wikibot.words import shortened

PRELOAD = "Template:BP entry/preload"
"""The page that puts a link's fields into an entry. `init` installs it."""
INTRO = "Template:BP entry/intro"
"""The page that stands above the form."""
_SIGNED = ("approved", ACCEPTED, REFUSED)
"""A signature tells staff's entry from a player's earlier one, which an undo might have put back."""
_SWITCHED_OFF = f"The links for staff are off until the bot has checked a change to [[{PRELOAD}]]."


def choice_links(choices: Iterable[Choice], sheet: str) -> Wikitext:
    """Return a row of links. `sheet` is the title of the page for each choice that names no other."""
    links = " · ".join(_link(choice, choice.page or sheet) for choice in choices)
    return Wikitext(links and f'<span class="plainlinks">{links}</span>')


def while_trusted(links: str, editors: Iterable[str]) -> Wikitext:
    """Wrap wikitext so that it shows only while one of `editors` last saved the preload page."""
    if not links or not (names := "|".join(map(title_code, sorted(editors)))):
        return Wikitext(links)
    return Wikitext(
        f"{{{{#switch:{{{{REVISIONUSER:{PRELOAD}}}}}|{names}={links}|#default={_SWITCHED_OFF}}}}}"
    )


def approval(sheet: Statement, label: str = "Approve this version") -> Choice:
    """Return the approval of a sheet as it was audited, which covers no later edit."""
    return Choice.of(label, "approved", revision=sheet.last_edit, digest=sheet.last_edit_digest)


def needs_plain_approval(sheet: Statement) -> bool:
    """Whether a sheet is a draft, and no finding offers an approval of its own, as a held adoption does."""
    offered = (dict(choice.fields)["type"] for finding in sheet.findings for choice in finding.choices)
    return sheet.status == "draft" and "approved" not in offered


def new_entries(sheet: Statement) -> list[Choice]:
    """Return the entries that staff may want to start for a character. They fill in the amount and note."""
    choices = []
    if sheet.status != "draft" and sheet.verdict == "ok" and sheet.player not in ("", sheet.owner):
        choices.append(approval(sheet, f"Approve, hand over to {shortened(sheet.player, 60)}"))
    if sheet.earned is not None:
        choices += [Choice.of("Grant", "grant", bp=1, note=""), Choice.of("Dock", DOCK, bp=1, note="")]
    if sheet.status == "active":
        choices.append(Choice.of("Pause", "paused", note=""))
    if sheet.status in ("paused", "retired"):
        choices.append(Choice.of("Return to play", "resumed", note=""))
    if sheet.status != "retired":
        choices.append(Choice.of("Retire", "retired", note=""))
    return choices


def claim(sheet: Statement) -> Choice:
    """Return the grant with which a player asks for points. It is a claim because a player saves it."""
    return Choice.of(f"Ask for {sheet.currency.name}", "grant", bp=1, note="")


def _written(fields: tuple[tuple[str, str], ...]) -> str:
    signature = CONFIRMATION if dict(fields)["type"] in _SIGNED else ""
    return "|".join(f"{name}={quote(value)}" for name, value in fields) + signature


def _link(choice: Choice, title: str) -> str:
    # The preload page supplies the first entry's opening and the last one's end.
    fields = "}}\n{{BP entry|".join(map(_written, (choice.fields, *choice.followed_by)))
    form = {"action": "edit", "section": "new", "nosummary": 1, "editintro": INTRO, "preload": PRELOAD}
    form["preloadparams[]"] = fields
    # Even inside an address, the wiki would take tildes for a signature and underscores for a switch.
    query = urlencode(form, safe=":/").replace("_", "%5F").replace("~", "%7E")
    target = escape(title, "<>[]{}|~'")
    return f"[{{{{fullurl:{target}|{query}}}}} {quote(choice.label)}]"
