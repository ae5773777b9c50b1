"""`wikibot adopt`."""

from collections import Counter

import click

from wikibot.adoption.planner import Planner
from wikibot.adoption.preflight import notices, require_staff
from wikibot.adoption.proposal import Proposal
from wikibot.adoption.saving import save_proposals
from wikibot.cli.options import apply_option, format_option, shared_options
from wikibot.cli.session import session
from wikibot.config.options import Options
from wikibot.terminal import STYLES, add_row, say, show, table
from wikibot.words import counted, shortened, signed

_RESULTS = {"adopt": "ready", "held": "held for staff", "no-sheet": "with no sheet", "done": "done before"}
_STYLES = {"adopt": "green", "held": "yellow", "no-sheet": "dim", "done": "dim"}
_LONGEST_TEXT = 200


@click.command()
@shared_options()
@format_option("text", "json")
@click.option("--system", metavar="ID", help="The game of pages with no template. Default: the best fit.")
@apply_option
def adopt(options: Options, output: str, system: str | None, apply: bool) -> None:
    """Bring in sheets that are older than the bot.

    A page with no template gets one above the player's text. A sheet that was never approved gets an
    approval, and an opening balance that matches the total kept by hand. Without --page or --category, it
    takes the never-approved sheets that already use a template.

    Entries count only when staff save them, so --apply needs a staff login.

    \b
    Examples:
      wikibot adopt --category Characters
      WIKIBOT_USERNAME=Admin@wikibot wikibot adopt --category Characters --apply
    """
    with session(options, apply, output) as workspace:
        planner = Planner(workspace.source, workspace.game, system)
        proposals = planner.plan(workspace.selection)
        if not workspace.selection:
            proposals = [proposal for proposal in proposals if proposal.result != "done"]
        if apply and any(proposal.entries for proposal in proposals):
            require_staff(workspace)
        workspace.notices += notices(workspace, proposals)
        workspace.details["pages"] = list(map(_data, proposals))
        save_proposals(workspace, planner, proposals)
        if output == "text" and proposals:
            _show(proposals)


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
    errors = [f for f in proposal.after.open_findings if f.severity == "error"] if proposal.after else []
    if not (proposal.reason or proposal.remarks or proposal.unread or errors):
        return
    say((proposal.page.title, "bold"))
    if proposal.reason:
        say(("  Held: " if proposal.result == "held" else "  ", "yellow"), proposal.reason)
    if proposal.paste:
        say(f"  Staff who have checked it can add: {' '.join(proposal.paste)}")
    for remark in proposal.remarks:
        say(f"  {remark}")
    for line, reason, text, _ in sorted(proposal.unread, key=lambda unread: unread.line):
        say((f"  Line {line}, {reason}: ", "cyan"), shortened(text, _LONGEST_TEXT))
    for finding in errors:
        say(("  The audit will say: ", STYLES["error"]), finding.message)
    say()


def _data(proposal: Proposal) -> dict[str, object]:
    after = proposal.after
    return {
        "title": proposal.page.title,
        "result": proposal.result,
        "reason": proposal.reason,
        "system": after and after.system,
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
        "unread": [
            {"line": line, "reason": reason, "text": text}
            for line, reason, text, _ in sorted(proposal.unread, key=lambda unread: unread.line)
        ],
    }
