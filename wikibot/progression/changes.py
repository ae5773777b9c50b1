"""The changes to an approved character that every system reports."""

from collections.abc import Sequence
from dataclasses import replace

from wikibot.model.findings import Finding, define
from wikibot.systems.model import Build, Step, Trait, level_of
from wikibot.words import quoted

TRAIT_LOWERED = define(
    "trait-lowered",
    "error",
    """After approval, nothing is lowered or dropped and no new penalty is taken, even when the total stays
    the same. A later purchase can be taken back until it has stood for the settling time. Lowering only as
    far as another error requires is always allowed. Staff accept anything else by approving again.""",
)
ITEM_RENAMED = define(
    "item-renamed",
    "review",
    """An item was replaced by another of the same kind and price. Staff decide whether it is a new name or a
    new purchase, and approve the sheet again.""",
)


def has_fallen(steps: Sequence[Step]) -> bool:
    """Whether anything is now lower than it has been. If not, there is no need to work out the baseline."""
    now = steps[-1].build
    penalties = [trait for trait in now.values() if trait.level < 0]
    return any(
        any(trait.level > level_of(now, key) for key, trait in step.build.items())
        or any(trait.key not in step.build for trait in penalties)
        for step in steps[:-1]
    )


def lowering(trait: Trait, was: int, build: Build) -> Finding:
    now, at = level_of(build, trait.key), build.get(trait.key) or replace(trait, line=None)
    if trait.ranked:
        message = f"{trait.label} went down from {trait.rank_text(was)} to {trait.rank_text(now)}."
        fix = f"Put it back to {trait.rank_text(was)}"
    else:
        message, fix = f"The {trait.kind} {trait.label} is no longer on the sheet.", "Put it back"
    fix += ", or ask staff to approve the change."
    return TRAIT_LOWERED(message, fix, at, subject=trait.subject, extent=was - now)


def renaming(old: Trait, new: Trait) -> Finding:
    message = f"The {old.kind} {quoted(old.label)} has become {quoted(new.label)}."
    fix = "Nothing to do: staff will look at it and approve the sheet again."
    return ITEM_RENAMED(message, fix, new, subject=new.subject)
