"""An edit is a function from old text to new, so a conflict is answered by computing it again."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

from wikibot.reading.page import Text
from wikibot.reading.summaries import Job

Status = Literal["planned", "saved", "skipped", "failed"]


class Change(NamedTuple):
    text: str
    summary: str
    """Plain text. The gate quotes it, and adds the run's id."""


class Skip(Exception):
    """The edit is left out on purpose. The message says why."""


class CannotSave(Exception):
    """The edit is wanted, but cannot be made. The message says why."""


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
