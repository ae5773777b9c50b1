"""Compares builds by their errors, to tell what an error requires."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from wikibot.model.findings import Finding
from wikibot.systems.model import Build, Key, Trait, level_of

Errors = dict[tuple[str, str], int]
"""How far past its rule each error is."""
MOST_CHANGES = 40
"""Weighing changes one by one takes time by the square. No edit in play comes near this many."""
_LONGEST_DESCENT = 50
"""A rank is lowered a step at a time, unless it is a wild number."""


def at_level(build: Build, trait: Trait, level: int) -> dict[Key, Trait]:
    changed = {**build, trait.key: replace(trait, level=level)}
    if not level:
        del changed[trait.key]
    return changed


def errors_among(findings: Iterable[Finding]) -> Errors:
    return {finding.identity: finding.extent for finding in findings if finding.severity == "error"}


def eases(before: Errors, after: Errors) -> bool:
    return any(error not in after or after[error] < extent for error, extent in before.items())


def best_cure(
    baseline: Build, lowered: list[Trait], build: Build, errors_of: Callable[[Build], Errors]
) -> dict[Key, Trait] | None:
    """The baseline after one step towards the build: the step that leaves least wrong, if any helps."""
    if len(lowered) > MOST_CHANGES or not (errors := errors_of(baseline)):
        return None
    cures = []
    for trait in lowered:
        top, bottom = level_of(baseline, trait.key), level_of(build, trait.key)
        for level in [bottom] if top - bottom > _LONGEST_DESCENT else range(top - 1, bottom - 1, -1):
            cured = at_level(baseline, trait, level)
            if eases(errors, left := errors_of(cured)):
                cures.append(((len(left), sum(left.values())), cured))
                break
    return min(cures, key=lambda cure: cure[0])[1] if cures else None
