"""Compares two audits of the same sheets, to show whose totals or verdict new rules would change."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, NamedTuple

from wikibot.auditing.statement import Report, Statement
from wikibot.games.game import Game, RuleChange
from wikibot.reports.data import SCHEMA, as_json


class RuleComparison(NamedTuple):
    """Each game, under its rules with no date, without and with the new house rules."""

    before: Mapping[str, Game]
    after: Mapping[str, Game]

    @property
    def new_changes(self) -> list[RuleChange]:
        """The changes with a date that the new rules add or alter."""
        known = [(c.game.id, c.day, c.sentences) for game in self.before.values() for c in game.changes]
        changes = (change for game in self.after.values() for change in game.changes)
        return [change for change in changes if (change.game.id, change.day, change.sentences) not in known]


def comparison_data(before: Report, after: Report, games: RuleComparison) -> dict[str, Any]:
    # Two files may share a title, but then their ids differ.
    old = {(sheet.page_id, sheet.title): sheet for sheet in before.sheets}
    pairs = [(old[key], sheet) for sheet in after.sheets if (key := (sheet.page_id, sheet.title)) in old]
    return {
        "schema": SCHEMA,
        "as_of": after.as_of.isoformat(),
        "compared": len(pairs),
        "changes": [
            {"title": now.title, "before": _described(then), "after": _described(now)}
            for then, now in pairs
            if _standing(then) != _standing(now)
        ],
        "notices": [*_about_dates(games, pairs, after.as_of), *after.notices],
    }


def _about_dates(
    games: RuleComparison, pairs: Sequence[tuple[Statement, Statement]], day: date
) -> Iterator[str]:
    """Put each new change in words, and say when rules with no date would move these totals."""
    for change in games.new_changes:
        said = " ".join(change.sentences) or "No rule differs."
        yield f"From {change.day}, in {change.game.title}: {said}"
    moved = {
        now.game
        for then, now in pairs
        if now.status != "draft" and (then.earned, then.spent) != (now.earned, now.spent)
    }
    for name, game in games.after.items():
        if name in moved and game.data != games.before[name].data:
            yield (
                f"This shows {game.title}'s rules applied to the past too. A change with no date starts when"
                " it is made, so approved characters keep their totals, unless staff follow its link on the"
                " dashboard."
            )


def _standing(sheet: Statement) -> dict[str, Any]:
    return {
        "verdict": sheet.verdict,
        "earned": as_json(sheet.earned),
        "spent": as_json(sheet.spent),
        "fortune": as_json(sheet.fortune),
    }


def _described(sheet: Statement) -> dict[str, Any]:
    return {**_standing(sheet), "codes": sorted({finding.code for finding in sheet.open_findings})}
