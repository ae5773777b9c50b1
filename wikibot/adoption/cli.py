"""`wikibot adopt`."""

from collections import Counter

import click

from wikibot.adoption.checks import ADOPTION_DOUBT
from wikibot.adoption.planner import Planner
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.saving import notices, require_staff, save_proposals
from wikibot.adoption.suggested_config import Suggestion, config_text
from wikibot.adoption.suggestions import suggestions
from wikibot.cli.options import apply_option, format_option, shared_options
from wikibot.cli.session import session
from wikibot.config.options import Options
from wikibot.model.findings import Finding
from wikibot.terminal import STYLES, add_row, say, show, table
from wikibot.wikitext.quoting import printable
from wikibot.words import counted, signed

_RESULTS = {"adopt": "ready", "held": "held for staff", "no-sheet": "with no sheet", "done": "done before"}
_MOST_UNREAD = 8
_STYLES = {"adopt": "green", "held": "yellow", "no-sheet": "dim", "done": "dim"}


@click.command()
@shared_options()
@format_option("text", "json")
@click.option(
    "--system", "game", metavar="ID", help="The game of pages with no template. Default: the best fit."
)
@apply_option
def adopt(options: Options, output: str, game: str | None, apply: bool) -> None:
    """Bring in sheets that are older than the bot.

    A page with no template gets one above the player's text. A sheet that was never approved gets an
    approval, and an opening balance that matches the total kept by hand. A page that is not
    wholly understood is held as a draft. Without --page or --category, it takes the never-approved
    sheets that already use a template.

    Entries count only when staff save them, so --apply needs a staff login.

    \b
    Examples:
      wikibot adopt --category Characters
      WIKIBOT_USERNAME=Admin@wikibot wikibot adopt --category Characters --apply
    """
    with session(options, apply, output) as workspace:
        planner = Planner(workspace.source, workspace.context, game)
        proposals = planner.plan(workspace.selection)
        if not workspace.selection:
            proposals = [proposal for proposal in proposals if proposal.result != "done"]
        if apply and any(proposal.entries for proposal in proposals):
            require_staff(workspace)
        workspace.notices += notices(workspace, proposals)
        workspace.details["pages"] = list(map(_data, proposals))
        found = suggestions({p.page.title: p.reading for p in proposals if p.reading})
        workspace.details["suggestions"] = [
            {"message": one.message, "setting": config_text([one]), "pages": one.pages} for one in found
        ]
        if output == "text" and found and not apply:
            _show_suggestions(found)
        save_proposals(workspace, planner, proposals)
        if output == "text" and proposals:
            _show(proposals)


def _show_suggestions(found: list[Suggestion]) -> None:
    say(("What is left over, by label", "bold"))
    for suggestion in found:
        say(f"  {suggestion.message}")
    say("Check these, decide on each that starts with #, put them in your config, and preview again:")
    say()
    click.echo(printable(config_text(found)))
    say()


def _show(proposals: list[Proposal]) -> None:
    waiting = [proposal for proposal in proposals if proposal.result != "done"]
    for proposal in waiting:
        _show_details(proposal)
    grid = table(
        *("Page", "Result", "Approved", "Kept", "Derived", "Difference", "Next award", "Unread lines"),
        right=("Kept", "Derived", "Difference", "Unread lines"),
    )
    for proposal in waiting:
        kept, derived = proposal.kept, proposal.derived
        add_row(
            grid,
            proposal.page.title,
            (proposal.result.replace("-", " "), _STYLES[proposal.result]),
            proposal.approved and f"{proposal.approved} ({proposal.approved_from})".replace("t-r", "t r"),
            kept,
            derived,
            None if kept is None or derived is None else signed(kept - derived),
            proposal.after and proposal.after.next_award,
            len({unread.line for unread in proposal.unread}),
        )
    if waiting:
        show(grid)
        say()
    counts: Counter[str] = Counter(proposal.result for proposal in proposals)
    results = ", ".join(f"{counts[result]} {words}" for result, words in _RESULTS.items() if counts[result])
    say(f"{counted(len(proposals), 'page')}: {results}.")


def _show_details(proposal: Proposal) -> None:
    findings = [f for f in _findings(proposal) if f.code != ADOPTION_DOUBT.code]
    if not (proposal.reason or proposal.remarks or proposal.unread or findings):
        return
    say((proposal.page.title, "bold"))
    if proposal.reason:
        is_listed_below = proposal.unread and not proposal.is_newcomer
        reason = f"{counted(len(proposal.unread), 'thing')} to check." if is_listed_below else proposal.reason
        say(("  Held: " if proposal.result == "held" else "  ", "yellow"), reason)
    if proposal.paste:
        say(f"  Staff who have checked it can add: {' '.join(proposal.paste)}")
    for remark in proposal.remarks:
        say(f"  {remark}")
    for unread in proposal.unread[:_MOST_UNREAD]:
        say((f"  Line {unread.line}: " if unread.line else "  ", "cyan"), unread.sentence)
    if more := len(proposal.unread[_MOST_UNREAD:]):
        say(f"  And {more} more, which --format json lists.")
    for finding in findings:
        say((f"  The audit will say ({finding.severity}): ", STYLES[finding.severity]), finding.message)
    say()


def _findings(proposal: Proposal) -> list[Finding]:
    return proposal.after.open_findings if proposal.after else []


def _data(proposal: Proposal) -> dict[str, object]:
    after = proposal.after
    return {
        "title": proposal.page.title,
        "result": proposal.result,
        "reason": proposal.reason,
        "system": after and after.game,
        "template": proposal.template,
        "entries": proposal.entries,
        "paste": proposal.paste,
        "approved": proposal.approved and str(proposal.approved),
        "approved_from": proposal.approved_from,
        "kept": proposal.kept,
        "derived": proposal.derived,
        "spent": after and after.spent,
        "next_award": after and after.next_award and str(after.next_award),
        "verdict": after and after.verdict,
        "remarks": proposal.remarks,
        "unread": [unread._asdict() for unread in proposal.unread],
        "findings": [
            {"code": f.code, "severity": f.severity, "message": f.message} for f in _findings(proposal)
        ],
    }
