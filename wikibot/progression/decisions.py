"""Staff's decisions on changes to an approved character.

A change is what one revision did to one trait, or to a few that belong together. Its key is that revision's
id and a hash of each trait's key. Accepting it approves those traits as they stood in that revision, and
nothing else on the sheet.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from wikibot.history.decisions import Decisions, Question, item_key
from wikibot.model.findings import Finding
from wikibot.systems.model import Build, Key, Step, level_of
from wikibot.words import shortened


class DecidedChange(NamedTuple):
    """One trait, as staff accepted or refused it in one step. `code` is that of the finding they answered."""

    accepts: bool
    code: str
    step: Step
    key: Key


def decided_changes(steps: Sequence[Step], decisions: Decisions) -> Iterator[DecidedChange]:
    """Yield the decisions on each of `steps` but the first, which is the approved build, oldest first."""
    by_revision: dict[str, list[str]] = {}
    for item in decisions:
        by_revision.setdefault(item.partition("-")[0], []).append(item)
    for before, step in pairwise(steps):
        for item in by_revision.get(str(step.revision), ()):
            accepts, entry, _ = decisions[item]
            hashes = item.split("-")[1:]
            for key in {**steps[0].build, **before.build, **step.build}:
                if item_key(entry.code, *key) in hashes:
                    yield DecidedChange(accepts, entry.code, step, key)


def cause_of(keys: Iterable[Key], steps: Sequence[Step]) -> Step:
    """Return the step that made these traits what they are in the last one."""
    index = len(steps) - 1
    while index > 1 and all(steps[index - 1].build.get(key) == steps[-1].build.get(key) for key in keys):
        index -= 1
    return steps[index]


def change_question(finding: Finding, cause: Step, before: Build) -> Question:
    """Ask about a change from the build `before`, with labels that say what each answer keeps."""
    item = "-".join([str(cause.revision), *(item_key(finding.code, *key) for key in sorted(finding.traits))])
    key = finding.traits[0]
    old, new = before.get(key), cause.build.get(key)
    trait, was, now = new or old, level_of(before, key), level_of(cause.build, key)
    accept, refuse = "Accept the change", "Refuse the change"
    if trait and len(finding.traits) == 1 and was != now:
        label = shortened(trait.label, 40)
        if trait.ranked:
            accept, refuse = f"Accept {trait.rank_text(now)}", f"Refuse, keep {trait.rank_text(was)}"
        elif new:
            accept, refuse = f"Accept {label}", f"Refuse {label}"
        else:
            accept, refuse = f"Accept, drop {label}", f"Refuse, keep {label}"
    fix = "Take the change back. The page's history shows how it was."
    return Question(item, accept, refuse, fix, "error", code=finding.code)
