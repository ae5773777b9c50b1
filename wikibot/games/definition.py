"""The shape of a game file. The docstrings here are also the descriptions in its JSON Schema."""

import re
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from wikibot.games.earning import Earning
from wikibot.games.ruleset import Amount, Formula, Integer, Number, Progression, Ruleset, Text
from wikibot.model.findings import Severity

MOST_NAMES = 2_000
HOUSE_RULES = "house rules"
"""The context in which a definition is checked once house rules have changed it."""


def _plain_name(name: str) -> str:
    """A name is used as a field of a template and as an item of a list, so it cannot hold their markup."""
    if mark := re.search(r"[\[\]{}|<>=~#*,;:\x00-\x1f]|''|__", name):
        raise ValueError(f"a name cannot contain {mark[0]!r}")
    if name != name.strip() or not re.search(r"[^\W\d_]", name) or len(name) > 60:
        raise ValueError("a name needs a letter, no space at either end, and 60 characters at most")
    # The wiki takes a no-break space, or a run of spaces, for one space.
    return " ".join(name.split())


def _listed_name(name: str, info: ValidationInfo) -> str:
    """A wiki may list whatever names its people already use, even those that must be written as a link."""
    return " ".join(name.split()) if info.context == HOUSE_RULES else _plain_name(name)


def _code(text: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9]*(-[a-z0-9]+)*", text):
        raise ValueError("it should be lower-case letters, digits and hyphens, such as our-game")
    return text


Title = Annotated[str, AfterValidator(_plain_name)]
Name = Annotated[str, AfterValidator(_listed_name)]
Names = Annotated[list[Name], Field(max_length=MOST_NAMES)]
Code = Annotated[str, Field(max_length=40), AfterValidator(_code)]
Requirement = Annotated[list[Text], Field(max_length=20)] | Formula
# JSON has no dates, so a game on the wiki gives them as text.
Day = Annotated[date, BeforeValidator(lambda day: date.fromisoformat(day) if isinstance(day, str) else day)]
Colour = Annotated[str, Field(pattern=r"^#[0-9a-fA-F]{6}$")]
Shape = Literal["ranks", "number", "list", "item", "choice", "specialties"]


@dataclass(frozen=True)
class For:
    """Marks a key of a kind of trait that only these shapes take."""

    shapes: tuple[Shape, ...]


@dataclass(frozen=True)
class WorkedOut:
    """Marks a key of a kind of trait whose value may be a formula, and says what that may use."""

    for_each_trait: bool = False
    """Whether it may use `rank`, `name` and the functions about one trait."""
    after_prices: bool = False
    """Whether it may use what was earned or spent, which a price cannot."""
    also: str = ""
    """A name that only this formula has."""


FOR_RANKED = For(("ranks", "number"))
FOR_NAMED = For(("ranks", "list", "item", "choice"))
FOR_BRACKETS = For(("ranks", "list", "item"))
FOR_COUNTED = For(("ranks", "number", "list", "specialties"))
FOR_RANKS, FOR_SPECIALTIES = For(("ranks",)), For(("specialties",))
PER_KIND, PER_TRAIT = WorkedOut(), WorkedOut(for_each_trait=True)
LIMIT_PER_KIND, LIMIT_PER_TRAIT = (
    WorkedOut(after_prices=True),
    WorkedOut(for_each_trait=True, after_prices=True),
)


class Conditional(Ruleset):
    """A sentence that is said only if a formula is true."""

    when: Formula
    say: Text


Sentences = Text | Annotated[list[Text | Conditional], Field(max_length=20)]


class RankPrice(Ruleset):
    """A price that depends on the rank. Give one of per_new_rank, per_old_rank and table."""

    per_new_rank: Number | None = None
    """Each step costs this many times the rank that it reaches."""
    per_old_rank: Number | None = None
    """Each step costs this many times the rank that it leaves."""
    first_rank: Number | None = None
    """The price of the step from 0 to 1, where that differs."""
    table: dict[Annotated[str, Field(pattern=r"^(0|-?[1-9][0-9]{0,3})$")], Number] = {}
    """The total price of each rank. It also sets the minimum and the maximum."""


Price = Amount | RankPrice


class Modifier(Ruleset):
    """What a word in an item's brackets does to its price: (price + each × ranks) × times + flat."""

    each: Number = Decimal(0)
    times: Number = Decimal(1)
    flat: Number = Decimal(0)


class Creation(Ruleset):
    """What differs for a draft, and for the build at the first approval."""

    free: Amount | Annotated[list[Amount], Field(min_length=1)] | None = None
    """The ranks or items that cost nothing. A list has a figure for each group, taken in any order."""
    free_up_to: Amount | None = None
    """The highest rank that the free ranks reach."""
    spread: Annotated[list[Integer], Field(max_length=100)] = []
    """Ranks that cost nothing, to be given out one to a trait."""
    maximum: Amount | None = None
    """The highest rank at creation."""
    cost: Price | None = None
    """The price at creation of whatever is not free."""
    costs: dict[Name, Price] = {}
    """Prices at creation by name or by group, in place of that cost."""
    free_points: Amount = 0
    """How much of that price is not charged: a budget for these traits alone."""
    pool: Name | None = None
    """The pool that pays the rest."""

    @property
    def has_prices(self) -> bool:
        return self.cost is not None or bool(self.costs)


class TraitTable(Ruleset):
    """One kind of trait, such as skills. Its key is the name of its field on the sheet."""

    shape: Shape
    """`"ranks"`, `"number"`, `"list"`, `"item"`, `"choice"` or `"specialties"`."""
    written: Literal["name", "text", "power", "language", "race"] | None = None
    """Another way to read them. `"text"` takes an item whole. `"name"`, `"power"`, `"language"` and `"race"`
    are FFaD's forms."""
    singular: Title | None = None
    """The stem of the numbered fields, such as skill in skill1. By default it is the key's singular."""
    noun: Title | None = None
    """What one of them is called, if that is not the singular."""
    example: Text = ""
    """A name to show in the help and in advice, if the kind lists none."""
    about: Text = ""
    """A sentence for the help page."""
    names: Annotated[Names, FOR_NAMED] = []
    """The names that a sheet may use. With no names, groups or costs, it may use any."""
    groups: Annotated[dict[Name, Names], Field(max_length=100), FOR_NAMED] = {}
    """Names in groups, such as Physical and Social."""
    aliases: Annotated[dict[Name, Name], Field(max_length=MOST_NAMES), FOR_NAMED] = {}
    """Other names that a sheet may use, such as Occult = "Lore"."""
    any_name: Annotated[bool, FOR_NAMED] = False
    """Whether a sheet may also use names that are not listed."""
    own_fields: Annotated[bool, FOR_RANKS] = True
    """Whether each name in names or groups is also a field of the sheet. Only for the shape ranks."""
    of: Annotated[Name | None, FOR_SPECIALTIES] = None
    """For specialties: the traits that they narrow."""
    fields: Annotated[dict[Title, Title | Names], Field(max_length=20), FOR_BRACKETS] = {}
    """What an item may give in brackets: a "number", "text", a word from a list, or another kind's trait."""
    modifiers: Annotated[dict[Title, Number | Modifier], Field(max_length=200), FOR_BRACKETS] = {}
    """Words in an item's brackets that change its price. A number is added for each rank."""
    stated_price: Annotated[bool, FOR_BRACKETS] = False
    """Whether a player may state an item's price, which staff then review."""
    start: Annotated[Amount, FOR_RANKED, PER_TRAIT] = 0
    """The rank of a listed trait that is left blank, which costs nothing. A formula is worked out at
    creation, and then stays."""
    minimum: Annotated[Amount | None, FOR_RANKED, LIMIT_PER_TRAIT] = None
    """The lowest rank. By default it is the start."""
    maximum: Annotated[Amount | None, FOR_RANKED, LIMIT_PER_TRAIT] = None
    """The highest rank."""
    words: Annotated[dict[Name, Integer], Field(max_length=100), FOR_RANKED] = {}
    """Words that stand for ranks, such as Good = 3."""
    signed: Annotated[bool, FOR_RANKED] = False
    """Whether ranks are modifiers, such as +2."""
    out_of: Annotated[Integer | None, FOR_RANKED] = None
    """Lets a rank be written as a chance, such as 3 in 6."""
    pyramid: Annotated[bool, FOR_RANKS] = False
    """Whether each rank needs at least as many traits at the rank below it."""
    min_count: Annotated[
        Amount | None, For(("ranks", "list", "item", "choice", "specialties")), LIMIT_PER_KIND
    ] = None
    """The fewest that a character has. For a choice, 1 makes it required."""
    max_count: Annotated[Amount | None, For(("ranks", "list", "specialties")), LIMIT_PER_KIND] = None
    """The most that a character has."""
    max_each: Annotated[Amount | None, FOR_SPECIALTIES, LIMIT_PER_TRAIT] = None
    """For specialties: the most that one trait has."""
    cost: Price = 0
    """The price of each item, or of each step in rank."""
    costs: Annotated[dict[Name, Price], FOR_NAMED] = {}
    """Prices by name or by group, in place of cost. A name here counts as listed."""
    group_cost: Annotated[Formula | None, WorkedOut(also="group")] = None
    """A formula for each whole group, or for the kind if it has none, such as `"max(0, total(group))"`."""
    drop_cost: Annotated[Amount | None, WorkedOut(for_each_trait=True, also="price")] = None
    """What it costs to give one up after approval, which then needs no consent and returns nothing. `"-2 *
    price()"` buys off a flaw at twice what it gave."""
    favoured_cost: Price | None = None
    """The price of a trait that one of the character's other traits favours."""
    pool: Name | None = None
    """The pool that pays. By default it is the game's currency."""
    free: Annotated[Amount, FOR_COUNTED, PER_KIND] = 0
    """How many ranks or items cost nothing, whenever they are taken. The dearest are the free ones."""
    refund: Annotated[bool, FOR_RANKED] = False
    """Whether a rank below the start gives its price back."""
    max_refund: Annotated[Amount | None, PER_KIND] = None
    """The most that these traits may give back in all."""
    creation: Annotated[Creation | None, FOR_COUNTED] = None
    needs: Requirement = []
    """What a character needs in order to take or raise any of these."""
    requires: Annotated[dict[Name, Requirement], FOR_NAMED] = {}
    """What each name needs, such as Cleave = ["Strength 13", "Power Attack"]."""
    favours: Annotated[dict[Name, Names], FOR_NAMED] = {}
    """For each name, the traits that it lets a character buy at their favoured_cost."""
    starts: Annotated[dict[Name, dict[Name, Integer]], For(("choice",))] = {}
    """For each name of a choice, the starting ranks that it gives to other traits."""
    after_approval: Literal["add", "review", "fixed", "staff", "any"] | None = None
    """`"add"`: only additions. `"review"`: staff see each, which is the default for a choice. `"fixed"`: no
    change. `"staff"`: up or down at no cost, for staff to review. `"any"`: any change."""
    wait_days: Annotated[Amount, PER_TRAIT] = 0
    """The days that each new item or rank takes, after the approval or the one before it."""
    may_lower: Annotated[Formula | None, PER_TRAIT] = None
    """A formula that is true of a trait which an approved character may lower as it has, or drop."""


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
    replaces: Text | None = None
    """The code of a standard check, or minimum or maximum. It then takes this one's code and wording."""
    on: Name | Names = []
    """Keys of traits: the rule is then checked for each such trait. With replaces, it may name a pool."""
    at_creation: bool = False
    """Whether the rule is checked on the creation build, and not on today's."""
    severity: Severity | None = None
    """`"error"`, which is the default for a rule, `"review"` or `"warning"`."""
    message: Sentences = ""
    """What is wrong. A formula in braces is replaced by its value."""
    fix: Sentences = ""
    """What the player should do."""
    explanation: Text = ""
    """The rule in words, for the help page and `wikibot explain`."""
    subject: Text | None = None
    """What tells one of its findings from another. A finding with a new subject alerts its player."""

    @property
    def targets(self) -> list[str]:
        return [self.on] if isinstance(self.on, str) else self.on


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
    granted: Number = Decimal(0)
    """What staff granted."""
    earned: Number | None = None
    spent: Number | None = None
    left: Number | None = None
    pools: dict[Name, Number] = {}
    """What is left in each pool."""
    findings: list[Code] = []
    """The code of every finding."""


class GameDefinition(Ruleset):
    """A point-buy game for wikibot."""

    id: Code
    """Names the game in settings and reports. By default it is the name of the file."""
    title: Title
    template: Title | None = None
    """The sheet's template. By default it is the title followed by "sheet"."""
    about: Text = ""
    """A sentence for the help page."""
    summary: Text = ""
    """A character in a few words, such as "Level {level} {class}"."""
    currency: Title = "points"
    """What the earned points are called. For `"XP"`, the bot keeps `xp earned`, `xp spent` and `xp left`."""
    left: Title | None = None
    """The game's own word for the points that are left."""
    remark: Text = ""
    """A few words that the sheet shows under the points that are left."""
    colours: Annotated[list[Colour], Field(min_length=2, max_length=2)] = ["#173a45", "#2f6f7d"]
    """The dark and the light end of the sheet's banner."""
    advice: Sentences = []
    """What a character's statement adds about its next step."""
    help: Annotated[dict[Title, Sentences], Field(max_length=60)] = {}
    """Sentences for the help page, by heading. Those under a key of traits stand in for its prices."""
    settings: dict[str, Any] = {}
    """Values that house rules set by a short name, and that the rest of the file uses as $name."""
    choices: dict[str, list[str | int]] = {}
    """The words that a setting may be. A number among them allows any number."""
    earning: Earning | None = None
    """A game with no such table has no ledger and no counts."""
    progression: Progression = Progression.model_construct()
    pools: Annotated[dict[Title, Pool], Field(max_length=20)] = {}
    values: Annotated[dict[Title, Amount], Field(max_length=50)] = {}
    """Named numbers, such as Health = "stamina + 3". Formulas can use them."""
    traits: Annotated[dict[Title, TraitTable], Field(min_length=1, max_length=40)]
    checks: Annotated[dict[Code, OwnCheck], Field(max_length=100)] = {}
    examples: Annotated[list[Example], Field(max_length=200)] = []
