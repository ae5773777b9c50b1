"""An edit is a function from old text to new, so a conflict is answered by computing it again."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from typing import ClassVar, Literal, NamedTuple

from wikibot.model.page import Revision, Text
from wikibot.model.summaries import Job

Status = Literal["planned", "saved", "skipped", "failed"]


class Change(NamedTuple):
    """The whole new text of a page, with the edit summary."""

    text: str
    summary: str
    """Plain text. The gate quotes it, and adds the run's id."""
    removes: str = ""
    """What may go from the page: old figures, or the bot's own text. The gate lets nothing else go."""
    adds: str = ""
    """The bot's own new text, so that a word in it is not mistaken for a person's word that was kept."""
    unrolled: str = ""
    """For a text with random parts, the same without them. It tells the gate what a filter has refused."""


class Skip(Exception):
    """The edit is left out on purpose. The message says why."""


class CannotSave(Exception):
    """The edit is wanted, but cannot be made. The message says why."""


class Halt(CannotSave):
    """No further edit is to be sent in this run. The message says why."""


class Stale(Exception):
    """The edit was planned from a revision that is no longer the latest."""


@dataclass(frozen=True)
class Edit(ABC):
    """What the bot wants to do to one page. It never changes: a stale edit is replaced by a new one."""

    job: ClassVar[Job]
    title: str

    @property
    def depends_on(self) -> dict[str, int | None]:
        """The revisions, by title, from which the edit was planned. It is stale once one is superseded."""
        return {}

    @property
    def shown_on(self) -> int | str | None:
        """The id or title of a page that shows part of this one, and is refreshed after the edit."""
        return None

    @abstractmethod
    def change(self, page: Text) -> Change | None:
        """None when the page is already right. May raise Skip, CannotSave or Stale."""


@dataclass(frozen=True)
class Outcome:
    """What became of an edit, as the command reports it."""

    title: str
    job: Job
    status: Status
    reason: str = ""
    before: str | None = None
    change: Change | None = None
    revision: Revision | None = None
    """The revision that was saved, if the wiki said so and merged nobody's edit into it."""


def lasting_failures(outcomes: Iterable[Outcome]) -> list[Outcome]:
    """The failures that no later outcome for the same page and job has made good."""
    latest = {(outcome.title, outcome.job): outcome for outcome in outcomes}
    return [outcome for outcome in latest.values() if outcome.status == "failed"]


def as_saved(text: str) -> str:
    """The text that the wiki would store, if nothing in it expands."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").rstrip(" \t\n")


def needed_change(edit: Edit, page: Text) -> Change | None:
    """The edit's change to this page, or None if saving it would make no difference."""
    change = edit.change(page)
    return change if change and as_saved(change.text) != as_saved(page.text or "") else None


def is_done(edit: Edit, page: Text) -> bool:
    """Whether the page is already right. An edit that fails is not done: carrying it out reports why."""
    with suppress(Exception):
        return needed_change(edit, page) is None
    return False
