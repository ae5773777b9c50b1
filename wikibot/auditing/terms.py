"""Finds, in a character's page, which prices and limits it keeps from before a change of the rules."""

from collections.abc import Callable
from datetime import date
from typing import Any

from wikibot.auditing.character import CharacterPage
from wikibot.history.entries import revision_seen
from wikibot.model.page import Revision
from wikibot.progression.decisions import decided_changes
from wikibot.progression.terms_history import TermsHistory
from wikibot.systems.base import System
from wikibot.systems.model import Funds, Step


def terms_history(
    character: CharacterPage,
    system: System[Any],
    revision: Revision,
    day: date,
    funds_on: Callable[[date], Funds | None],
) -> TermsHistory:
    """A character's terms up to one revision, under the changes that have started by `day`.

    The build that staff first approved counts as bought on the date of the earliest approval, even if the
    entry was saved later. In a plain file, which has no history, so does all of the build.
    """
    if not system.changes:
        return TermsHistory(system)
    day, page = min(day, character.game.today), character.page
    approved: dict[int, Step] = {}
    first_day = day
    for counted in character.entries(revision):
        if counted.entry.type == "approved" and counted.day <= day:
            seen = revision_seen(page, counted) if page.has_history else revision
            if (sheet := character.sheet(seen)) and sheet.system is not system:
                continue
            first_day, build = min(first_day, counted.day), sheet.build if sheet else {}
            if not sheet or not sheet.is_whole:
                # The next readable form of the sheet fills the blanks.
                later = (step.build for step in character.steps(seen, revision) if isinstance(step, Step))
                build = {**next(later, {}), **build}
            approved[seen.id] = Step(seen.time, seen.day, seen.user, seen.id, build)
    history = TermsHistory(system.on(first_day))
    if changes := [change for change in system.changes if first_day < change.day <= day]:
        first = character.revision_at(min(map(_moment_of, approved.values())))
        edits = {step.revision: step for step in character.steps(first, revision) if isinstance(step, Step)}
        steps = sorted((edits | approved).values(), key=_moment_of)
        accepted = [c for c in decided_changes(steps, character.decisions(revision)) if c.accepts]
        history.follow(changes, steps, approved, accepted, funds_on)
    return history


def _moment_of(step: Step) -> tuple[int, int]:
    return step.time, step.revision
