"""Plays three years of FFaD from a seed, a day at a time, and keeps its books with no help from the bot.

The bot derives each total from the history. These books only ever add: an award is written down on the day
it is paid, and a purchase gets a receipt with that day's price.
"""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta

from dateutil.relativedelta import relativedelta

from tests.support.story import entry, plot, sheet

FIRST_DAY, LAST_DAY = date(2022, 1, 1), date(2024, 12, 31)
DAY = timedelta(days=1)
NARRATOR, NARRATORS_MOST = "Bob", 4
STAFF = {"narrators": {"accounts": [NARRATOR], "max_bp": NARRATORS_MOST}}

# The two changes, as the wiki's settings give them.
CHANGES = [
    {
        "from": "2023-02-10",
        "earning": {"starting": 12, "per_award": 2, "per_plot": 2, "gaps": "fixed", "gap_days": 45},
        "sorcery": {"cost": 3},
        "skills": {"cost": 2},
    },
    {
        "from": "2024-03-01",
        "earning": {"per_plot": 3, "gap_days": 20, "active_within_days": 30},
        "sorcery": {"cost": 1, "costs": {"Bone": 5}},
        "skills": {"maximum": 1},
        "attributes": {"cost": 3},
    },
]
# The same rules, as the books know them.
_STANDARD = {"starting": 10, "award": 1, "plot": 1, "gap": None, "active": None, "highest skill": 2}
_STANDARD |= {"skill": 1, "attribute": 1, "path": 2, "Bone": 2}
_CHANGED = {
    date(2023, 2, 10): {"starting": 12, "award": 2, "plot": 2, "gap": 45, "path": 3, "Bone": 3, "skill": 2},
    date(2024, 3, 1): {
        "plot": 3,
        "gap": 20,
        "active": 30,
        "path": 1,
        "Bone": 5,
        "highest skill": 1,
        "attribute": 3,
    },
}
_KINDS = dict.fromkeys(("combat", "craft", "society", "survival"), "skill")
_KINDS |= dict.fromkeys(("prowess", "strength", "health"), "attribute")
_KINDS |= dict.fromkeys(("Fire", "Ice", "Air", "Bone"), "path")


@dataclass
class Character:
    """One character's page and books. Its `clock` is a date that stands still while it is paused."""

    name: str
    player: str
    status: str = "draft"
    entries: list = field(default_factory=list)
    receipts: dict = field(default_factory=dict)
    """What was paid for each rank of each trait, lowest first."""
    awards: list = field(default_factory=list)
    """The day, source and points of each award."""
    active_days: list = field(default_factory=list)
    findings: list = field(default_factory=list)
    clock: date = date.min
    first_award: date = date.min
    last_award: date | None = None
    time_awards: int = 0

    @property
    def earned(self):
        return sum(points for _, _, points in self.awards)

    @property
    def spent(self):
        return sum(map(sum, self.receipts.values()))

    @property
    def text(self):
        held = {name: len(paid) for name, paid in self.receipts.items() if paid}
        fields = [f"{name}={rank}" for name, rank in held.items() if _KINDS[name] != "path"]
        fields += [f"player={self.player}", "sorcery=" + ", ".join(n for n in held if _KINDS[n] == "path")]
        return "\n".join([sheet("\n|".join(fields)), *self.entries])


class Campaign:
    """`pages` is the wiki's history so far, in the form that `wiki.load` and `audit_history` take."""

    def __init__(self, seed, characters=8):
        self.random, self.rules, self.today = random.Random(seed), dict(_STANDARD), FIRST_DAY - DAY
        self.pages, self.characters, self.events = {}, [], set()
        self._arrivals = {FIRST_DAY + DAY * (n * n * 15) for n in range(characters)}
        self._minute = 0

    def play_until(self, last_day):
        while self.today < last_day:
            self.today, self._minute = self.today + DAY, 0
            self.rules |= _CHANGED.get(self.today, {})
            for character in self.characters:
                self._pass_time(character)
            if self.today in self._arrivals:
                self._create()
            for character in self.characters:
                self._act(character)
            if self.random.random() < 0.03:
                self._run_plot()
        return self

    def retire_everyone(self):
        for character in self.characters:
            self._enter(character, "retired", status="retired")

    def _pass_time(self, character):
        if character.status != "active":
            return
        character.clock += DAY
        if character.last_award and (gap := self.rules["gap"]):
            is_due = (character.clock - character.last_award).days % gap == 0
        else:
            months = sum(range(character.time_awards + 1))
            is_due = character.clock == character.first_award + relativedelta(months=months)
        if is_due:
            within = self.rules["active"]
            is_paid = not within or any(0 < (self.today - d).days <= within for d in character.active_days)
            self.events.add(f"time award paid: {is_paid}")
            character.awards.append((self.today, "time", self.rules["award"] * is_paid))
            character.last_award, character.time_awards = character.clock, character.time_awards + 1

    def _create(self):
        character = Character(
            f"Hero {len(self.characters) + 1}", self.random.choice(["Alice", "Alice", NARRATOR])
        )
        self.characters.append(character)
        for name in self.random.sample(sorted(_KINDS), 4):
            character.receipts[name] = [0]
        self._save(character, character.player)

    def _act(self, character):
        chance = self.random.random()
        if character.status == "draft":
            if chance < 0.1:
                character.receipts = {name: [self._price(name)] for name in character.receipts}
                character.awards.append((self.today, "creation", self.rules["starting"]))
                character.clock, character.first_award = self.today, self.today + 7 * DAY
                self._enter(character, "approved", status="active")
        elif character.status == "paused":
            if chance < 0.02:
                self._enter(character, "resumed", status="active")
        elif chance < 0.015:
            self._buy(character)
        elif chance < 0.018:
            self._give_up(character)
        elif chance < 0.020:
            self._enter(character, "paused", status="paused")
        elif chance < 0.022:
            character.awards.append((self.today, "grant", points := self.random.randint(1, 3)))
            self._enter(character, f"grant|{self.today}|{points}")

    def _price(self, name):
        return self.rules.get(name, self.rules[_KINDS[name]])

    def _buy(self, character):
        name = self.random.choice(sorted(_KINDS))
        most = {"skill": self.rules["highest skill"], "path": 1, "attribute": 9}[_KINDS[name]]
        paid = character.receipts.setdefault(name, [])
        if len(paid) < most and character.spent + self._price(name) <= character.earned + 10:
            paid.append(self._price(name))
            self._save(character, character.player)

    def _give_up(self, character):
        if held := sorted(name for name, paid in character.receipts.items() if paid):
            name = self.random.choice(held)
            if character.receipts[name].pop() != self._price(name):
                self.events.add("an old price returned")
            self._save(character, character.player)
            self._enter(character, "approved")

    def _run_plot(self):
        playing = [character for character in self.characters if character.status == "active"]
        cast = self.random.sample(playing, min(len(playing), 2))
        teller, stated = self.random.choice(["Staffer", NARRATOR]), self.random.choice([None, None, 3, 6])
        points = self.rules["plot"] if stated is None else stated
        if teller == NARRATOR:
            points, cast = min(points, NARRATORS_MOST), [c for c in cast if c.player != NARRATOR]
        if not cast:
            return
        for character in cast:
            self.events.add(f"a plot by {teller}")
            character.awards.append((self.today, "plot", points))
            character.findings += ["above-narrator-limit"] if stated and points < stated else []
            character.active_days.append(self.today)
        fields = f"name=Night of {self.today}|date={self.today}" + (f"|bp={stated}" if stated else "")
        self._record(f"Plot {self.today}", teller, plot(", ".join(f"[[{c.name}]]" for c in cast), fields))

    def _enter(self, character, fields, status=None):
        character.entries.append(entry(fields if "|" in fields else f"{fields}|{self.today}"))
        character.status = status or character.status
        self._save(character, "Staffer")

    def _save(self, character, user):
        if user == character.player:
            character.active_days.append(self.today)
        self._record(character.name, user, character.text)

    def _record(self, title, user, text):
        self._minute += 1
        self.pages.setdefault(title, []).append((f"{self.today}T12:{self._minute:02}:00Z", user, text))
