"""Odds and resolved challenges, for the terminal and as JSON. Secrets leave only through `reveal`."""

from collections.abc import Mapping
from fractions import Fraction

from wikibot.challenges.dice.base import ChallengeResult, Comparison, Odds, any_success, is_success
from wikibot.reports.data import SCHEMA
from wikibot.terminal import add_row, say, show, table
from wikibot.words import number

_BAR_WIDTH = 24


def odds_data(odds: Odds, notes: list[str]) -> dict[str, object]:
    return {
        "success": None if odds.success is None else str(odds.success),
        "outcomes": None if odds.outcomes is None else _fractions(odds.outcomes),
        **{c.key: {label: _fractions(row) for label, row in c.rows.items()} for c in odds.comparisons},
        "working": list(odds.working),
        "notes": [*odds.notes, *notes],
        "schema": SCHEMA,
    }


def resolution_data(resolution: ChallengeResult, notes: list[str], reveal: bool) -> dict[str, object]:
    checks = [
        {"kind": result.kind or None, "outcome": result.outcome, "kept": result.kept}
        | ({**result.secrets, "working": list(result.working)} if reveal else {})
        for result in resolution.results
    ]
    return {
        "schema": SCHEMA,
        "outcome": resolution.results[-1].outcome,
        "checks": checks,
        "fatigue": [side._asdict() for side in resolution.losses],
        "notes": [*resolution.notes, *notes],
    }


def show_odds(odds: Odds, notes: list[str]) -> None:
    for line in odds.working:
        say(line)
    if odds.outcomes is not None:
        _show_outcomes(odds.outcomes)
    for index, comparison in enumerate(odds.comparisons):
        if index or odds.working:
            say()
        _show_comparison(comparison)
    _show_notes([*odds.notes, *notes])


def show_resolution(resolution: ChallengeResult, notes: list[str], reveal: bool) -> None:
    for result in resolution.results:
        outcome = (
            result.outcome if result.kind else result.outcome.capitalize(),
            f"bold {_colour(result.outcome)}",
        )
        say(f"{result.kind}: " if result.kind else "", outcome, " (the earlier result stands)" * result.kept)
        for line in result.working if reveal and not result.kept else ():
            say(f"  {line}")
    if resolution.losses:
        say(("Fatigue", "bold"))
    for side in resolution.losses:
        lost = ", ".join(f"{name} {number(-points)}" for name, points in side.lost.items())
        say(f"  {side.name}: {lost}", ("; now helpless" * side.helpless, "bold red"))
    _show_notes([*resolution.notes, *notes])


def _show_outcomes(outcomes: Mapping[str, Fraction]) -> None:
    grid = table("Outcome", "Chance", "Percent", "", right=("Chance", "Percent"))
    rows = [(name.capitalize(), chance, _colour(name)) for name, chance in outcomes.items()]
    if sum(map(is_success, outcomes)) > 1:
        rows.append(("Any success", any_success(outcomes), "bold green"))
    for label, chance, style in rows:
        add_row(grid, label, str(chance), _percent(chance), (_bar(chance), style))
    say()
    show(grid)


def _show_comparison(comparison: Comparison) -> None:
    say((comparison.title, "bold"))
    columns = tuple(next(iter(comparison.rows.values()), ()))
    grid = table("", *columns, right=columns)
    for label, row in comparison.rows.items():
        add_row(grid, label, *(f"{c} {_percent(c):>5}" if 0 < c < 1 else _percent(c) for c in row.values()))
    show(grid)


def _show_notes(notes: list[str]) -> None:
    for note in notes:
        say((note, "dim"))


def _fractions(chances: Mapping[str, Fraction]) -> dict[str, str]:
    return {name: str(chance) for name, chance in chances.items()}


def _percent(chance: Fraction) -> str:
    """Only what is certain shows as 0% or 100%."""
    if chance in (0, 1):
        return f"{chance * 100}%"
    return f"{min(max(float(chance), 0.001), 0.999):.1%}"


def _bar(chance: Fraction) -> str:
    return "█" * max(round(chance * _BAR_WIDTH), chance > 0)


def _colour(outcome: str) -> str:
    return "green" if is_success(outcome) else "red" if outcome.endswith("failure") else "yellow"
