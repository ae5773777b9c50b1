"""Staff's decisions on changes to an approved character.

A change is what one revision did to one trait, or to a few that belong together. Its key is made from that
revision's time and digest, and from each trait's key. Accepting it approves those traits as they stood in
that revision, and nothing else on the sheet.
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

from wikibot.games.model import Build, Key, Step, level_of
from wikibot.model.findings import Finding
from wikibot.model.page import Page
from wikibot.records import old_formats
from wikibot.records.answers import Answer, Answers, Question, item_key
from wikibot.words import shortened


class DecidedChange(NamedTuple):
    """One trait, as staff accepted or refused it in one step. `code` is that of the finding they answered."""

    accepts: bool
    code: str
    step: Step
    key: Key
    answer: Answer


def decided_changes(page: Page, steps: Sequence[Step], answers: Answers) -> list[DecidedChange]:
    """Return the decisions on each of `steps` but the first, which is the approved build, oldest first."""
    keys = dict.fromkeys(key for step in steps for key in step.build) if answers else {}
    found = []
    for answer in answers.values():
        code, hashes = answer.entry.code, answer.entry.item.split("-")[1:]
        traits = [key for key in keys if item_key(code, *key) in hashes] if code else []
        if traits and (step := _step_of(answer, page, steps, traits)):
            found += [DecidedChange(answer.accepts, code, step, key, answer) for key in traits]
    return sorted(found, key=lambda c: (c.step.time, c.step.revision, c.answer.voucher.moment))


def _step_of(answer: Answer, page: Page, steps: Sequence[Step], traits: list[Key]) -> Step | None:
    named = (step for step in steps[1:] if answer.entry.item.startswith(f"{stamp_of(page, step)}-"))
    changes = [
        new for old, new in pairwise(steps) if any(old.build.get(k) != new.build.get(k) for k in traits)
    ]
    return next(named, None) or old_formats.step_decided(answer, changes or steps[1:2])


def stamp_of(page: Page, step: Step) -> str:
    """Name a step by its revision's time and digest."""
    revision = page.revisions[bisect_left(page.revisions, (step.time, step.revision), key=lambda r: r.moment)]
    return item_key(revision.time, revision.digest)


def cause_of(keys: Iterable[Key], steps: Sequence[Step]) -> Step:
    """Return the step that made these traits what they are in the last one."""
    index = len(steps) - 1
    while index > 1 and all(steps[index - 1].build.get(key) == steps[-1].build.get(key) for key in keys):
        index -= 1
    return steps[index]


def change_question(page: Page, finding: Finding, cause: Step, before: Build) -> Question:
    """Ask about a change from the build `before`."""
    item = "-".join(
        [stamp_of(page, cause), *(item_key(finding.code, *key) for key in sorted(finding.traits))]
    )
    key = finding.traits[0]
    old, new = before.get(key), cause.build.get(key)
    trait, was, now = new or old, level_of(before, key), level_of(cause.build, key)
    about = f"this change to {page.display_title}: {shortened(finding.message.rstrip('.'), 120)}"
    if trait and len(finding.traits) == 1 and was != now:
        label = shortened(trait.label, 40)
        about = f"the {trait.kind} {label}" if new else f"the removal of the {trait.kind} {label}"
        if trait.ranked:
            about = f"{label} {trait.rank_text(now)} in place of {trait.rank_text(was)}"
        about += f" for {page.display_title}"
    fix = "Take the change back. The page's history shows how it was."
    return Question(item, about, page.destination, "accept", "refuse", fix, "error", finding.code)
