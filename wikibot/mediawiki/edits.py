"""An edit is a function from old text to new, so a conflict is answered by computing it again."""

import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wikibot.model.page import Text
from wikibot.model.summaries import Job

Status = Literal["planned", "saved", "skipped", "failed"]


class Change(NamedTuple):
    text: str
    summary: str
    """Plain text. The gate quotes it, and adds the run's id."""
    removes: str = ""
    """What may go from the page: old figures, or the bot's own text. The gate lets nothing else go."""
    adds: str = ""
    """The bot's own new text, so that a word in it is not mistaken for a person's word that was kept."""


class Skip(Exception):
    """The edit is left out on purpose. The message says why."""


class CannotSave(Exception):
    """The edit is wanted, but cannot be made. The message says why."""


class Halt(Exception):
    """No further edit is to be sent in this run. The message says why."""


class Stale(Exception):
    """What the edit was given is already out of date, so the gate reads again."""


class Edit(ABC):
    job: Job
    title: str

    @property
    def related(self) -> tuple[str, ...]:
        """Other pages that the edit depends on. They are read in the same request."""
        return ()

    def refresh(self, pages: Mapping[str, Text]) -> None:  # noqa: B027
        """Catch up with these pages just before saving. May change `title` and raise Stale."""

    def mark_saved(self) -> None:  # noqa: B027
        """The gate has saved this edit. If the wiki merged it with another, `change` is asked again."""

    @abstractmethod
    def change(self, page: Text) -> Change | None:
        """None when the page is already right. May raise Skip or CannotSave."""


@dataclass(frozen=True)
class Outcome:
    title: str
    job: Job
    status: Status
    reason: str = ""
    before: str | None = None
    change: Change | None = None

    @classmethod
    def unsaved(cls, edit: Edit, reason: Skip | CannotSave) -> "Outcome":
        return cls(edit.title, edit.job, "skipped" if isinstance(reason, Skip) else "failed", str(reason))


def as_saved(text: str) -> str:
    """The text that the wiki would store, if nothing in it expands."""
    return unicodedata.normalize("NFC", text).replace("\r\n", "\n").replace("\r", "\n").rstrip(" \t\n")


def needed_change(edit: Edit, page: Text) -> Change | None:
    change = edit.change(page)
    return change if change and as_saved(change.text) != as_saved(page.text or "") else None
