"""Compares builds by their errors, to tell how far an error forces a character to lower something."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from wikibot.games.model import Build, Key, Trait, level_of
from wikibot.model.findings import Finding

Errors = dict[tuple[str, str], int]
"""How far past its rule each error is, by its code and subject."""
MOST_CHANGES = 40
"""Weighing changes one by one takes quadratic time, so it stops at this many. No real edit comes near."""
_LONGEST_DESCENT = 50
"""A rank is lowered one step at a time, unless it has to fall further than this."""


def at_level(build: Build, trait: Trait, level: int) -> dict[Key, Trait]:
    """Return the build with this trait at another level. At level 0, the trait is left out."""
    changed = {**build, trait.key: replace(trait, level=level)}
    if not level:
        del changed[trait.key]
    return changed


def errors_among(findings: Iterable[Finding]) -> Errors:
    return {finding.identity: finding.extent for finding in findings if finding.severity == "error"}


def eases(before: Errors, after: Errors) -> bool:
    """Whether any error has gone or become smaller."""
    return any(error not in after or after[error] < extent for error, extent in before.items())


def reduced(
    baseline: Build, lowered: list[Trait], build: Build, errors_of: Callable[[Build], Errors]
) -> dict[Key, Trait] | None:
    """Lower one trait of the baseline, choosing the step that leaves least wrong. None if no step helps."""
    if len(lowered) > MOST_CHANGES or not (errors := errors_of(baseline)):
        return None
    options = []
    for trait in lowered:
        top, bottom = level_of(baseline, trait.key), level_of(build, trait.key)
        for level in [bottom] if top - bottom > _LONGEST_DESCENT else range(top - 1, bottom - 1, -1):
            lower = at_level(baseline, trait, level)
            if eases(errors, left := errors_of(lower)):
                options.append(((len(left), sum(left.values())), lower))
                break
    return min(options, key=lambda option: option[0])[1] if options else None
