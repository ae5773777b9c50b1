"""The keys of wikibot.toml and MediaWiki:Wikibot.json."""

import re
from collections.abc import Collection
from datetime import date
from typing import Annotated, Any

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from wikibot.errors import WikibotError
from wikibot.games.ruleset import Ruleset
from wikibot.wikitext.dates import DateOrder
from wikibot.wikitext.quoting import one_line
from wikibot.wikitext.titles import is_legal
from wikibot.words import nearest

SETTINGS_PAGE = "MediaWiki:Wikibot.json"

# JSON has no dates, so the wiki's page gives them as text.
Day = Annotated[date, BeforeValidator(lambda day: date.fromisoformat(day) if isinstance(day, str) else day)]


def _stable_line(wikitext: str) -> str:
    """Refuse what the wiki would change on saving, since every run would then find the note out of date."""
    if re.search(r"(?i)~~~|\{\{\s*(?:safe)?subst:", wikitext):
        raise ValueError("it must have no signature or subst:")
    if "<!--" in wikitext:
        raise ValueError("it must have no comment")
    return one_line(wikitext)


def _page_title(title: str) -> str:
    if not is_legal(title) or not title.rpartition(":")[2].strip(" _"):
        raise ValueError("it must be a page's title")
    return title


_NAME_ALONE = BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)
_Sentence = Annotated[str, AfterValidator(_stable_line)]
_Title = Annotated[str, AfterValidator(_page_title)]


class StaffAccount(Ruleset):
    """An account that is staff or a narrator by name, on the days from `since` to `until`."""

    name: str
    id: PositiveInt | None = None
    since: Day | None = None
    until: Day | None = None


class NarratorSettings(Ruleset):
    """Who may record plots without being staff, and the most that such a plot may pay each character."""

    groups: list[str] = Field(default=[])
    accounts: list[Annotated[StaffAccount, _NAME_ALONE]] = Field(default=[])
    max_bp: NonNegativeInt = 0
    """A game's usual award for a plot is always allowed."""


class StaffSettings(Ruleset):
    """Who is staff: the `accounts`, and the members of `groups` who are not in `except_groups`."""

    groups: list[str] = Field(default=["sysop"])
    except_groups: list[str] = Field(default=["bot"])
    accounts: list[Annotated[StaffAccount, _NAME_ALONE]] = Field(default=[])
    narrators: NarratorSettings = Field(default_factory=NarratorSettings)

    @property
    def all_groups(self) -> list[str]:
        return [*self.groups, *self.except_groups, *self.narrators.groups]

    @property
    def all_accounts(self) -> list[StaffAccount]:
        return [*self.accounts, *self.narrators.accounts]


class PlayerLimits(Ruleset):
    """What is allowed to one player who owns several characters."""

    max_active: PositiveInt | None = None
    one_per_plot: bool = False

    @property
    def is_set(self) -> bool:
        return bool(self.max_active or self.one_per_plot)


class TemplateMap(Ruleset):
    """A wiki's own names for one of the bot's templates. `fields` maps its field names to the bot's."""

    names: list[str] = Field(default=[])
    fields: dict[str, str] = Field(default={})


class Wording(Ruleset):
    """The note's own sentences. They are wikitext, since only admins can set them."""

    heading: Annotated[_Sentence, Field(min_length=1)] = "Sheet audit"
    errors: _Sentence = "Hello! This sheet needs a little attention."
    review: _Sentence = "Hello! Something on this sheet is waiting for staff."
    warnings: _Sentence = (
        "Hello! This sheet follows the rules, and there is a detail you may want to look at."
    )
    resolved: _Sentence = "Resolved: nothing on this sheet needs attention now. Thank you!"
    closing: _Sentence = "This note updates itself. If it looks wrong, reply below it."
    fixes: dict[str, _Sentence] = Field(default={})

    def require_known_codes(self, codes: Collection[str]) -> None:
        """Refuse a fix for a check that does not exist. Call this once every check has been imported."""
        for code in self.fixes:
            if code not in codes:
                raise WikibotError(
                    f"The setting wording.fixes names {code}, and no check is called that."
                    f" The nearest is {nearest(code, codes)}."
                )


class SharedSettings(Ruleset):
    """What may be set on the wiki as well as in the local file."""

    staff: StaffSettings = Field(default_factory=StaffSettings)
    players: PlayerLimits = Field(default_factory=PlayerLimits)
    bot_accounts: list[str] = Field(default=[])
    namespaces: list[int | str] = Field(default=[0, 2], min_length=1)
    date_order: DateOrder | None = None
    ignore_fields: list[str] = Field(default=[])
    templates: dict[str, TemplateMap] = Field(default={})
    dashboard: _Title = "Project:Sheet audit"
    help_page: _Title = "Help:Character sheets"
    games: list[str | dict[str, Any]] = Field(default=[], max_length=50)
    """The games to add to the built-in ones. Each is an example's name, a file's path, or a whole game."""
    install: list[str] = Field(default=[])
    """The games that `init` installs. Empty means all."""
    notify: bool = False
    challenges_per_hour: NonNegativeInt = 30
    wording: Wording = Field(default_factory=Wording)
    throttle: NonNegativeFloat = 1.0
    max_edits: NonNegativeInt | None = None
    rules: dict[str, Any] = Field(default={})


class Settings(SharedSettings):
    """All the settings. The keys added here may only be set locally, since the wiki must not choose them."""

    wiki: str | None = None
    username: str | None = None
    contact: str | None = None
    rules_file: str | None = None
