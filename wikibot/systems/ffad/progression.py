"""The changes to an approved FFaD character that staff look at."""

from collections.abc import Iterator

from wikibot.model.findings import Finding, define
from wikibot.systems.checks import WAIT_FOR_STAFF
from wikibot.systems.ffad import costs, traits
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Career, each
from wikibot.words import fold

POWER_NEEDS_REVIEW = define(
    "power-needs-review",
    "review",
    """A power or an order's ability is new or has changed since the last approval. These are written
    freely, so staff read each one, and accept or refuse it on the dashboard.""",
)
RACE_CHANGED = define("race-changed", "review", "The race differs from the one that staff last approved.")


def changes_for_review(rules: FFaDRules, career: Career) -> Iterator[Finding]:
    approved = career.approved.build
    for effect in each(career.current, traits.Effect):
        before = approved.get(effect.key)
        terms = _terms(rules, effect)
        if effect.key in career.renamed or (
            isinstance(before, traits.Effect) and _terms(rules, before) == terms
        ):
            continue
        message = f"The {effect.kind} {effect.name} {'has changed' if before else 'is new'} since approval."
        message = f"{message} {costs.underpricing(rules, effect)}".rstrip()
        yield POWER_NEEDS_REVIEW(message, WAIT_FOR_STAFF, effect, subject=f"{effect.subject} {terms}")
    for old, new in zip(each(approved, traits.Race), each(career.current, traits.Race), strict=True):
        kind = costs.race_type(rules, new) or "mundane"
        old_kind = costs.race_type(rules, old) or "mundane"
        if (fold(old.name), old_kind) != (fold(new.name), kind):
            message = (
                f"The race was {old.name or 'blank'} ({old_kind}), and is now {new.name or 'blank'} ({kind})."
            )
            yield RACE_CHANGED(message, WAIT_FOR_STAFF, new, subject=f"{fold(new.name)} {kind}")


def _terms(rules: FFaDRules, effect: traits.Effect) -> tuple[object, ...]:
    return effect.bonus, fold(effect.scope), costs.price(rules, effect), effect.nature
