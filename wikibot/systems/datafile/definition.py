"""The shape of a game file. The docstrings here are also the descriptions in its JSON Schema."""

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from wikibot.model.findings import Severity
from wikibot.systems.ruleset import Earning, Progression, Ruleset

MOST_NAMES = 2_000
LARGEST_NUMBER = 1_000_000


def _plain_name(name: str) -> str:
    """A name is used as a field of a template and as an item of a list, so it cannot hold their markup."""
    if mark := re.search(r"[\[\]{}|<>=~#*,;:\x00-\x1f]|''|__", name):
        raise ValueError(f"a name cannot contain {mark[0]!r}")
    if name != name.strip() or not re.search(r"[^\W\d_]", name):
        raise ValueError("a name needs a letter, and no space at either end")
    # The wiki takes a no-break space, or a run of spaces, for one space.
    return " ".join(name.split())


Name = Annotated[str, Field(max_length=60), AfterValidator(_plain_name)]
Names = Annotated[list[Name], Field(max_length=MOST_NAMES)]
Code = Annotated[str, Field(pattern=r"^[a-z][a-z0-9]*(-[a-z0-9]+)*$", max_length=40)]
Text = Annotated[str, Field(max_length=500)]
Integer = Annotated[int, Field(ge=-LARGEST_NUMBER, le=LARGEST_NUMBER)]
Count = Annotated[int, Field(ge=0, le=LARGEST_NUMBER)]
Formula = Annotated[str, Field(max_length=300)]
Amount = Integer | Formula
Requirement = Annotated[list[Text], Field(max_length=20)] | Formula
# JSON has no dates, so a game on the wiki gives them as text.
Day = Annotated[date, BeforeValidator(lambda day: date.fromisoformat(day) if isinstance(day, str) else day)]
Shape = Literal["ranks", "number", "list", "choice", "specialties"]


class RankPrice(Ruleset):
    """A price that depends on the rank. Give one of per_new_rank, per_old_rank and table."""

    per_new_rank: Integer | None = None
    """Each step costs this many times the rank that it reaches."""
    per_old_rank: Integer | None = None
    """Each step costs this many times the rank that it leaves."""
    first_rank: Integer | None = None
    """The price of the step from 0 to 1, where that differs."""
    table: dict[Annotated[str, Field(pattern=r"^(0|-?[1-9][0-9]{0,3})$")], Integer] = {}
    """The total price of each rank. It also sets the minimum and the maximum."""


Price = Integer | Formula | RankPrice


class Creation(Ruleset):
    """What differs for a draft, and for the build at the first approval."""

    free: Count | Annotated[list[Count], Field(min_length=1)] | None = None
    """The ranks or items that cost nothing. A list has a figure for each group, taken in any order."""
    spread: Annotated[list[Integer], Field(max_length=100)] = []
    """Ranks that cost nothing, to be given out one to a trait."""
    maximum: Amount | None = None
    """The highest rank at creation."""
    cost: Price | None = None
    """The price at creation of whatever is not free."""
    free_points: Count = 0
    """How much of that price is not charged: a budget for these traits alone."""
    pool: Name | None = None
    """The pool that pays the rest."""


class TraitTable(Ruleset):
    """One kind of trait, such as skills. Its key is the name of its field on the sheet."""

    shape: Shape
    """ranks: names with ranks. number: one rank. list: things held. choice: one name. specialties."""
    singular: Name | None = None
    """What one of them is called. By default it is the key without its plural ending."""
    about: Text = ""
    """A sentence for the help page."""
    names: Names = []
    """The names that a sheet may use. With no names, groups or costs, it may use any."""
    groups: Annotated[dict[Name, Names], Field(max_length=100)] = {}
    """Names in groups, such as Physical and Social."""
    aliases: Annotated[dict[Name, Name], Field(max_length=MOST_NAMES)] = {}
    """Other names that a sheet may use, such as Occult = "Lore"."""
    any_name: bool = False
    """Whether a sheet may also use names that are not listed."""
    own_fields: bool = True
    """Whether each name in names or groups is also a field of the sheet. Only for the shape ranks."""
    of: Name | None = None
    """For specialties: the traits that they narrow."""
    start: Integer = 0
    """The rank of a listed trait that the sheet leaves blank. It costs nothing."""
    minimum: Amount | None = None
    """The lowest rank. By default it is the start."""
    maximum: Amount | None = None
    """The highest rank."""
    words: Annotated[dict[Name, Integer], Field(max_length=100)] = {}
    """Words that stand for ranks, such as Good = 3."""
    pyramid: bool = False
    """Whether each rank needs at least as many traits at the rank below it."""
    min_count: Amount | None = None
    """The fewest that a character has. For a choice, 1 makes it required."""
    max_count: Amount | None = None
    """The most that a character has."""
    max_each: Amount | None = None
    """For specialties: the most that one trait has."""
    cost: Price = 0
    """The price of each item, or of each step in rank."""
    costs: dict[Name, Price] = {}
    """Prices by name or by group, in place of cost. A name here counts as listed."""
    favoured_cost: Price | None = None
    """The price of a trait that one of the character's other traits favours."""
    pool: Name | None = None
    """The pool that pays. By default it is the game's currency."""
    free: Amount = 0
    """How many ranks or items cost nothing, whenever they are taken."""
    refund: bool = False
    """Whether a rank below the start gives its price back."""
    max_refund: Amount | None = None
    """The most that these traits may give back in all."""
    creation: Creation | None = None
    needs: Requirement = []
    """What a character needs in order to take or raise any of these."""
    requires: dict[Name, Requirement] = {}
    """What each name needs, such as Cleave = ["Strength 13", "Power Attack"]."""
    favours: dict[Name, Names] = {}
    """For each name, the traits that it lets a character buy at their favoured_cost."""
    starts: dict[Name, dict[Name, Integer]] = {}
    """For each name of a choice, the starting ranks that it gives to other traits."""
    after_approval: Literal["add", "review", "fixed", "any"] | None = None
    """add: only additions. review: staff see each addition. fixed: no change. any: every change."""


class Pool(Ruleset):
    """A budget apart from the game's currency. Its key is what its points are called."""

    size: Amount
    """How many points it has."""
    minimum: Integer = 0
    """How many must be left."""
    source: Text = "The game"
    """What gives the points, as the start of a sentence, such as "Level {level}"."""
    needs: Requirement = []
    """What a character needs in order to have the pool at all."""


class OwnCheck(Ruleset):
    """A check of the game's own. Its key is its code. Give either rule or replaces."""

    rule: Formula | None = None
    """A formula that is true of a lawful sheet."""
    replaces: Code | None = None
    """The code of a standard check, which then takes this one's code and wording."""
    on: Name | None = None
    """A key of traits: the rule is then checked for each such trait. With replaces, it may name a pool."""
    at_creation: bool = False
    """Whether the rule is checked on the creation build, and not on today's."""
    severity: Severity | None = None
    """By default a rule's finding is an error."""
    message: Text = ""
    """What is wrong. A formula in braces is replaced by its value."""
    fix: Text = ""
    """What the player should do."""
    explanation: Text = ""
    """The rule in words, for the help page and `wikibot explain`."""


class GameEarning(Earning):
    """What a character starts with, and earns later."""

    starting: Count = 0
    """What every character starts with."""
    start: Literal["first-approval", "page-creation"] = "first-approval"
    """The day from which time awards are counted."""
    first_award_days: Annotated[int, Field(ge=0, le=3650)] | None = None
    """The days until the first time award. By default it comes after one gap."""
    gaps: Literal["growing", "fixed"] = "fixed"
    """Whether the gaps between time awards stay the same, or are 1, 2, 3… times as long."""
    gap_months: int = Field(default=1, ge=1, le=120)
    """The months between time awards."""
    gap_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    """The days between time awards, in place of gap_months."""
    per_award: Count = 0
    """What each time award pays."""
    per_plot: Count = 0
    """What each plot pays."""
    active_within_days: Annotated[int, Field(ge=1, le=3650)] | None = None
    """If given, a time award needs a plot, or an edit by the owner, in this many days before it."""
    overdraft: Count = 0
    """How much more than it has earned a character may spend."""


class Example(Ruleset):
    """A sheet with the results that it should have. `wikibot game check` compares them."""

    name: Text
    sheet: Annotated[str, Field(max_length=20_000)]
    """The fields, as on the wiki, with a pipe or a line break between them."""
    approved_as: Annotated[str, Field(max_length=20_000)] | None = None
    """The fields when staff approved it. Without this, the sheet is a draft."""
    approved_on: Day = date(2024, 1, 1)
    as_of: Day | None = None
    """The day of the audit. By default it is the day of the approval."""
    plots: int = Field(default=0, ge=0, le=200)
    """How many plots the character was in."""
    granted: Integer = 0
    """What staff granted."""
    earned: int | None = None
    spent: int | None = None
    left: int | None = None
    pools: dict[Name, int] = {}
    """What is left in each pool."""
    findings: list[Code] = []
    """The code of every finding."""


class GameDefinition(Ruleset):
    """A point-buy game for wikibot."""

    id: Code
    """Names the game in settings and reports. By default it is the name of the file."""
    title: Name
    template: Name | None = None
    """The sheet's template. By default it is the title followed by "sheet"."""
    about: Text = ""
    """A sentence for the help page."""
    summary: Text = ""
    """A character in a few words, such as "Level {level} {class}"."""
    currency: Name = "points"
    """What the earned points are called."""
    earning: GameEarning | None = None
    progression: Progression = Progression.model_construct(settle_hours=48)
    pools: Annotated[dict[Name, Pool], Field(max_length=20)] = {}
    values: Annotated[dict[Name, Amount], Field(max_length=50)] = {}
    """Named numbers, such as Health = "stamina + 3". Formulas can use them."""
    traits: Annotated[dict[Name, TraitTable], Field(min_length=1, max_length=40)]
    checks: Annotated[dict[Code, OwnCheck], Field(max_length=100)] = {}
    examples: Annotated[list[Example], Field(max_length=200)] = []
