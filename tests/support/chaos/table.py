"""Players and staff, and their own record of what they did, kept apart from anything that the bot computes.

An act of several steps is a generator, so the bot and other acts come between its steps.
"""

import re
from collections import Counter, defaultdict
from datetime import UTC, datetime, time, timedelta
from itertools import count

from tests.support.challenges import ask
from tests.support.choices import follow, links_on
from tests.support.sheets import sheet

DASHBOARD, SCENE = "Project:Sheet audit", "Scene"
STARTING, FORGED = 10, 100_000
SETTINGS = f"""
install = ["ffad"]
notify = true
challenges_per_hour = 1000
rules.ffad.earning = {{ starting = {STARTING}, first_award_days = 1, gaps = "fixed", gap_days = 1 }}
"""
"""Every midnight pays 1 BP."""


class Character:
    """One sheet: what it should show, and the words that people have typed on it and on its talk page."""

    def __init__(self, title):
        self.title, self.combat, self.earned = title, 3, STARTING
        self.on_sheet, self.on_talk = [], []
        self.totals = {STARTING: 0}
        """Each total that it has had, with the wiki's last revision before it did."""

    @property
    def talk(self):
        return f"Talk:{self.title}"


class Table:
    def __init__(self, wiki, random, sheets):
        self.wiki, self.random, self._serial = wiki, random, count(1)
        self.alice, self.bob, self.staff, self.admin = (wiki[n] for n in ("Alice", "Bob", "Staffer", "Admin"))
        self.characters = [Character(f"Hero {next(self._serial)}") for _ in range(sheets)]
        self.remarks, self.asked, self.done = defaultdict(list), [], Counter()
        self._deck, self._under_way = [], []
        self._day = datetime.now(UTC).date()
        self._next_day()
        self._first_day = self._day

    def sit_down(self):
        for character in self.characters:
            self.alice.save(character.title, sheet(combat=3, entries=""))
            self._add(self.staff, character, "{{BP entry|approved}}")
        self.reply(self.characters[0])
        self.challenge(self.characters[0])

    def midnight(self):
        self._next_day()
        for character in self.characters:
            self._pay(character, 1)
        self.done["midnight"] += 1

    def act(self, title=""):
        """Someone takes a step, on the sheet or the talk page with this title if there is one."""
        if self._under_way and self.random.random() < len(self._under_way) / 8:
            self._step(self._under_way.pop(0))
            return
        aimed_at = [c for c in self.characters if title in (c.title, c.talk)]
        self._deck = self._deck or self.random.sample(_ACTS, len(_ACTS))
        act = self._deck.pop()
        self._step((act.__name__, act(self, self.random.choice(aimed_at or self.characters))))

    def play(self):
        act = self.random.choice([self.challenge, self.narrate, self.strip_answer, self.change_answer])
        self._step((act.__name__, act(self.random.choice(self.characters))))

    def begin(self, *acts):
        for n, act in enumerate(acts):
            self._step((act.__name__, act(self.characters[n % len(self.characters)])))

    def finish(self):
        """Take all steps, and leave for an hour."""
        while self._under_way:
            self._step(self._under_way.pop(0))
        self._set_clock(self._ahead + timedelta(hours=1))

    def _step(self, act):
        name, steps = act
        try:
            next(steps or iter(()))
            self._under_way.append(act)
        except StopIteration as end:
            self.done[name] += end.value is not False

    # Text, in usual and in odd places

    def prose(self, character):
        self.alice.replace(character.title, "Top.", f"Top. {self._words(character.on_sheet)}")

    def beside(self, character):
        self.alice.replace(character.title, "grey", f"grey {self._words(character.on_sheet)}")

    def in_a_count(self, character):
        field = self.random.choice(["bp earned", "bp spent", "fortune", "next award"])
        typed = self.random.choice(["{}", "(see {})", "<!-- {} -->", "<small>{}</small>", "\n{}"])
        typed = typed.format(self._words(character.on_sheet))
        self._change(self.alice, character.title, rf"\| {field} =.*", rf"\g<0> {typed}")

    def reply(self, character):
        self.bob.append(character.talk, f":{self._remark(character.on_talk)}")

    def in_the_note(self, character):
        spot, typed = self.random.choice(
            [(r"\n\* ", r"\n:{}\g<0>"), (r"\n\* .*", r"\g<0> {}"), (r" lines=\S+", r"\g<0> {}")]
        )
        if re.search(spot, self.wiki.text(character.talk) or ""):
            self._change(self.bob, character.talk, spot, typed.format(self._remark(character.on_talk)))
        else:
            self.reply(character)

    def on_the_bots_pages(self, character):
        page_id = self.admin.call("query", titles=character.title)["query"]["pages"][0]["pageid"]
        title = self.random.choice([DASHBOARD, f"{DASHBOARD}/Statement/{page_id}", "User talk:Alice"])
        lines = (self.wiki.text(title) or "").split("\n")
        lines.insert(self.random.randint(0, len(lines)), self._remark(self.remarks[title]))
        self.bob.save(title, "\n".join(lines))

    # Honest play

    def respend(self, character):
        old = character.combat
        character.combat = self.random.choice([rank for rank in (2, 3, 4, 5) if rank != old])
        self.alice.replace(character.title, f"combat = {old}", f"combat = {character.combat}")

    def grant(self, character):
        """A player raises the amount afterwards, and staff put it back."""
        self._pay(character, points := self.random.choice([1, 2]))
        self._add(self.staff, character, entry := self._grant(points))
        raised = entry.replace(f"|{points}|", f"|{FORGED}|")
        yield
        self.alice.replace(character.title, entry, raised)
        yield
        self.staff.replace(character.title, raised, entry)

    def move(self, character):
        self._move(self.alice, character)

    # Forgeries, and staff's housekeeping around them

    def type_a_total(self, character):
        self._change(self.alice, character.title, r"\| bp earned = ?\d*", f"| bp earned = {FORGED}")

    def undo(self, character):
        self._add(self.alice, character, claim := self._grant(FORGED))
        yield
        removal = self.staff.replace(character.title, claim, "")
        self.admin.do("edit", title=character.title, undo=removal)
        yield
        self.staff.replace(character.title, claim, "")
        yield
        self._add(self.admin, character, claim)
        yield
        self.alice.replace(character.title, claim, "")

    def mend(self, character):
        claim = self._grant(FORGED)
        broken = self.random.choice([claim[:-1], claim[1:], f"<!-- {claim} -->", f"<nowiki>{claim}</nowiki>"])
        self._add(self.alice, character, broken)
        yield
        self.staff.replace(character.title, broken, claim)

    def replace(self, character):
        """A player joins the cast of a plot. Then an admin moves the sheet, and replaces its name."""
        paid = self.random.choice([other for other in self.characters if other is not character])
        self._pay(paid, 1)
        plot = f"Plot {next(self._serial)}"
        self.staff.save(plot, f"{{{{TP|name={plot}|date={self._day}|characters=[[{paid.title}]]}}}}")
        yield
        self.alice.replace(plot, "]]", f"]], [[{(old := character.title)}]]")
        yield
        self._move(self.admin, character)
        self.admin.replace(plot, f"[[{old}]]", f"[[{character.title}]]")

    def decide(self, character):
        """Staff accept or refuse a claim by its link, twice over. The player has tried the link first."""
        points = next(self._serial) + 2
        self._add(self.alice, character, self._grant(points))
        words = f"Accept a grant of +{points} BP dated {self._first_day}"
        for _ in range(6):
            yield
            links = links_on(self.wiki, DASHBOARD) if self.wiki.text(DASHBOARD) else {}
            if accept := links.get((character.title, f"{words} for {character.title}")):
                break
        else:
            return False
        follow(self.alice, accept)
        is_accepted = self.done["decide"] % 2 == 0
        if is_accepted:
            self._pay(character, points)
        for _ in range(2):
            follow(
                self.staff, accept, lambda text: text if is_accepted else text.replace("accepted", "refused")
            )

    # Cutting, pasting and archiving

    def cut_and_paste(self, character):
        """A player cuts a grant of staff's, and pastes it back at the top and into another sheet."""
        self._pay(character, 1)
        self._add(self.staff, character, entry := self._grant(1))
        yield
        self.alice.replace(character.title, entry, "")
        yield
        self.alice.save(character.title, f"{entry}\n{self.wiki.text(character.title)}")
        self._add(self.alice, self.random.choice([c for c in self.characters if c is not character]), entry)

    def tidy(self, character):
        """Staff move a player's claim to the top of the page, and a grant of their own with it."""
        self._pay(character, 1)
        self._add(self.staff, character, entry := self._grant(1))
        self._add(self.alice, character, claim := self._grant(FORGED))
        yield
        rest = self.wiki.text(character.title).replace(claim, "").replace(entry, "")
        self.staff.save(character.title, f"{claim}\n{entry}\n{rest}")

    def archive(self, character):
        """Someone moves a talk page's text to its archive, with the bot's note and people's replies."""
        person, title = self.random.choice([self.bob, self.staff]), f"Archive {next(self._serial)}"
        person.save(title, f"Archived.\n{self.wiki.text(character.talk) or ''}")
        person.save(character.talk, f"See [[{title}]].")
        self.remarks[title] += character.on_talk
        character.on_talk.clear()

    # Challenges

    def challenge(self, character):
        self.asked.append(kind := f"try {next(self._serial)}")
        self.alice.append(SCENE, ask(character.title, attribute="Prowess", difficulty=5, kind=kind))

    def narrate(self, _):
        self.bob.save(SCENE, f"{self._remark(self.remarks[SCENE])}\n\n\n{self.wiki.text(SCENE)}")

    def strip_answer(self, _):
        self._change(self.alice, SCENE, r"\|id=[^{}]*", "")

    def change_answer(self, _):
        self._change(self.alice, SCENE, r"result=[^|]*", "result=triumph")

    def _words(self, record):
        record.append(f"Words {next(self._serial)}.")
        return record[-1]

    def _remark(self, record):
        """The bot's pages may quote words from a sheet, so what is typed on them has another form."""
        record.append(f"Remark {next(self._serial)}.")
        return record[-1]

    def _grant(self, points):
        return f"{{{{BP entry|grant|{self._first_day}|{points}|Deed {next(self._serial)}.}}}}"

    def _pay(self, character, points):
        """Call this just before the edit that pays."""
        changes = self.admin.call("query", list="recentchanges", rcprop="ids", rctype="edit|new", rclimit=1)
        character.earned += points
        character.totals[character.earned] = changes["query"]["recentchanges"][0]["revid"]

    def _add(self, person, character, line):
        person.append(character.title, f"\n{line}")

    def _change(self, person, title, pattern, replacement):
        person.save(title, re.sub(pattern, replacement, person.read(title), count=1))

    def _move(self, person, character):
        old, character.title = character.title, f"Hero {next(self._serial)}"
        person.move(old, character.title)

    def _next_day(self):
        """Set the wiki's own clock to the start of the next day."""
        self._day += timedelta(days=1)
        self._set_clock(datetime.combine(self._day, time(0, 0, 2), UTC) - datetime.now(UTC))

    def _set_clock(self, ahead):
        self._ahead = ahead
        clock = f"fn() => time() + {ahead.total_seconds():.0f}"
        self.wiki.configure(rf"\Wikimedia\Timestamp\ConvertibleTimestamp::setFakeTime({clock});")


_ACTS = [
    *(Table.prose, Table.beside, Table.in_a_count, Table.reply, Table.in_the_note, Table.on_the_bots_pages)
    * 2,
    *(Table.respend, Table.respend, Table.grant, Table.move, Table.challenge),
    *(Table.type_a_total, Table.undo, Table.mend, Table.replace, Table.decide),
    *(Table.cut_and_paste, Table.tidy, Table.archive),
]
