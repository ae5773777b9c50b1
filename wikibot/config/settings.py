"""The keys of wikibot.toml and MediaWiki:Wikibot.json."""

from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, NonNegativeFloat, NonNegativeInt

from wikibot.systems.ruleset import Ruleset
from wikibot.wikitext.dates import DateOrder

SETTINGS_PAGE = "MediaWiki:Wikibot.json"

# JSON has no dates, so the wiki's page gives them as text.
_Day = Annotated[date, BeforeValidator(lambda day: date.fromisoformat(day) if isinstance(day, str) else day)]


class StaffAccount(Ruleset):
    name: str
    since: _Day | None = None
    until: _Day | None = None


class StaffSettings(Ruleset):
    groups: list[str] = Field(default=["sysop"])
    except_groups: list[str] = Field(default=["bot"])
    accounts: list[
        Annotated[
            StaffAccount, BeforeValidator(lambda given: {"name": given} if isinstance(given, str) else given)
        ]
    ] = Field(default=[])


class TemplateMap(Ruleset):
    names: list[str] = Field(default=[])
    fields: dict[str, str] = Field(default={})


class Wording(Ruleset):
    """The note's own sentences. They are wikitext, since only admins can set them."""

    heading: str = Field(default="Sheet audit", pattern=r"^[^\n]+$")
    errors: str = "Hello! Something on this sheet needs a fix."
    review: str = "Hello! Something on this sheet is waiting for staff."
    warnings: str = "Hello! This sheet follows the rules, and there is a detail you may want to look at."
    resolved: str = "Resolved: nothing on this sheet needs attention now. Thank you!"
    closing: str = "This note updates itself. If it looks wrong, reply below it."
    fixes: dict[str, str] = Field(default={})


class SharedSettings(Ruleset):
    """What may be set on the wiki as well as in the local file."""

    staff: StaffSettings = Field(default_factory=StaffSettings)
    bot_accounts: list[str] = Field(default=[])
    namespaces: list[int | str] = Field(default=[0, 2], min_length=1)
    date_order: DateOrder | None = None
    ignore_fields: list[str] = Field(default=[])
    templates: dict[str, TemplateMap] = Field(default={})
    dashboard: str = Field(default="Project:Sheet audit", min_length=1)
    help_page: str = Field(default="Help:Character sheets", min_length=1)
    install: list[str] = Field(default=[])
    """The systems that `init` installs. Empty means all."""
    notify: bool = False
    wording: Wording = Field(default_factory=Wording)
    throttle: NonNegativeFloat = 1.0
    max_edits: NonNegativeInt | None = None
    rules: dict[str, Any] = Field(default={})


class Settings(SharedSettings):
    wiki: str | None = None
    username: str | None = None
    contact: str | None = None
    rules_file: str | None = None
