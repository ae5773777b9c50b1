"""The keys of wikibot.toml and MediaWiki:Wikibot.json."""

import re
from collections.abc import Collection
from datetime import date
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, NonNegativeFloat, NonNegativeInt, PositiveInt

from wikibot.errors import WikibotError
from wikibot.games.ruleset import Number, Ruleset
from wikibot.wikitext.dates import DateOrder
from wikibot.wikitext.quoting import one_line
from wikibot.wikitext.titles import is_legal
from wikibot.words import nearest

SETTINGS_PAGES = ("MediaWiki:Wikibot.json", "MediaWiki:Custom-Wikibot.json")
"""Fandom lets admins edit only the second."""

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
    """A name by itself will do for the whole item. It follows its account through a renaming."""
    id: PositiveInt | None = None
    """The user id, if you mean a later holder of the name."""
    since: Day | None = None
    """The first day."""
    until: Day | None = None
    """The last day. Give this when someone steps down, since removing the name turns their entries into
    claims."""


class NarratorSettings(Ruleset):
    """Who may record plots without being staff, and the most that such a plot may pay each character."""

    groups: list[str] = Field(default=[])
    """The groups whose members are narrators."""
    accounts: list[Annotated[StaffAccount, _NAME_ALONE]] = Field(default=[])
    """More narrators, by name."""
    max_bp: NonNegativeInt | Annotated[Number, Field(ge=0)] = 0
    """The most that their plots pay. A game's usual award is always allowed."""


class StaffSettings(Ruleset):
    """Who is staff: the `accounts`, and the members of `groups` who are not in `except_groups`."""

    groups: list[str] = Field(default=["sysop"])
    """The groups whose members are staff, for as long as the rights log says that they were members."""
    except_groups: list[str] = Field(default=["bot"])
    """Their members are not staff by group."""
    accounts: list[Annotated[StaffAccount, _NAME_ALONE]] = Field(default=[])
    """More staff, by name. `--staff` adds one for a run."""
    narrators: NarratorSettings = Field(default_factory=NarratorSettings)
    """Who may record plots, and nothing else."""

    @property
    def all_groups(self) -> list[str]:
        return [*self.groups, *self.except_groups, *self.narrators.groups]

    @property
    def all_accounts(self) -> list[StaffAccount]:
        return [*self.accounts, *self.narrators.accounts]


class PlayerLimits(Ruleset):
    """What is allowed to one player who owns several characters."""

    max_active: PositiveInt | None = None
    """Staff review a player's active characters past this number."""
    one_per_plot: bool = False
    """Staff review two of one player's characters in one plot. Both are paid."""

    @property
    def is_set(self) -> bool:
        return bool(self.max_active or self.one_per_plot)


class TemplateMap(Ruleset):
    """A wiki's own names for one of the bot's templates. `fields` maps its field names to the bot's."""

    names: list[str] = Field(default=[])
    """The wiki's own templates. ROLE is a game's id, `entry`, `plot` or `power`. On one page, different
    templates that share no field are parts of one sheet."""
    fields: dict[str, str] = Field(default={})
    """The bot's word for each of the wiki's. `#` is any number, and several fields may be one list."""
    ranks: dict[str, str] = Field(default={})
    """For a sheet: each field that holds a rank, with the field that holds its name, as
    `"disc#dots" = "disc#"`."""
    defaults: dict[str, str] = Field(default={})
    """For the wiki's own entries and plots: the values that they leave out, as `type = "grant"`."""
    negative: Literal["purchase", "dock"] | None = None
    """For the wiki's own entries: what a negative row is. A `"purchase"` is passed over, since the bot prices
    the sheet. A `"dock"` takes points away."""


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
    """By a check's code, the advice that replaces its own."""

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
    """Accounts that have kept the counts, besides this login and the `bot` group."""
    namespaces: list[int | str] = Field(default=[0, 2], min_length=1)
    """Where sheets are, by number or name."""
    date_order: DateOrder | None = None
    """`"day-first"` or `"month-first"`, for dates such as 03/04/2024. A wiki that is not in English
    has the first by default."""
    ignore_fields: list[str] = Field(default=[])
    """Fields, names in lists, and labels on older pages that the bot passes over. `#` is any number."""
    trust_logs: bool = False
    """Where an older page's totals lag behind its log, `adopt` keeps the log's sums."""
    templates: dict[str, TemplateMap] = Field(default={})
    inline_templates: dict[str, str] = Field(default={})
    """The words that each of the wiki's own templates stands for inside a value, as `Pow = "$1 $2"` or
    `Merit = "$name $dots"`."""
    dashboard: _Title = "Project:Sheet audit"
    """The dashboard. The bot's other pages are its subpages."""
    help_page: _Title = "Help:Character sheets"
    """The players' help. Staff's is its subpage `/Staff`."""
    games: list[str | dict[str, Any]] = Field(default=[], max_length=50)
    """Games to add to FFaD, D6 and LotFP. Each is an example's name, a whole game, or (locally) a path."""
    install: list[str] = Field(default=[])
    """The games that `init` installs. By default: those under `games`, or else the built-in ones."""
    notify: bool = False
    """Also tell players of awards and new errors on their own talk pages."""
    challenges_per_hour: NonNegativeInt = 30
    """How many challenges one account may ask."""
    wording: Wording = Field(default_factory=Wording)
    """The note's heading and sentences, each one line of wikitext."""
    hours_between_runs: PositiveInt = 1
    """How often your schedule starts `run`. Sheets say when to expect the bot, and when it is overdue."""
    throttle: NonNegativeFloat | None = None
    """Seconds between edits. By default it is 1, or less where the wiki's rate limit allows more."""
    max_edits: NonNegativeInt | None = None
    """The most edits that one run saves."""
    rules: dict[str, Any] = Field(default={})
    """House rules, by game."""


class Settings(SharedSettings):
    """All the settings. The keys added here may only be set locally, since the wiki must not choose them."""

    wiki: str | None = None
    """The address of `api.php`."""
    username: str | None = None
    """The login, such as `SheetBot@wikibot`."""
    contact: str | None = None
    """How the wiki's operators can reach you. It goes in the User-Agent, in place of the account's name."""
    rules_file: str | None = None
    """A file of house rules, whose tables leave out `rules.`, as in `[ffad.earning]`. `--rules` adds
    another."""
