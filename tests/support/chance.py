"""Random edits of every kind that bears on BP."""

import re
from datetime import UTC, datetime, timedelta

from tests.support.story import APPROVED, SIGNED, PaperWiki, entry, plot, sheet

CHARACTERS = ("Maren", "Osk", "Wren")
TITLES = (
    *CHARACTERS,
    "Marn",
    "MAREN",
    "Thistle",
    "Bell",
    "Fair",
    "Help:Osk",
    "Template:Bell",
    "User:Bob/Osk",
)
PLAYERS = ("Alice", "Bob")
_RECORD = re.compile(r"\{\{(?:BP entry|TP)\|[^{}]*\}\}")
_WRAPPERS = ("<!--%s-->", "<!--%s", "<nowiki>%s</nowiki>", "<s>%s</s>", "{{#if:|%s}}", "[[%s", "%s %s")


class Editor:
    """Staff's records are always readable, since it is a player who spoils one."""

    def __init__(self, random):
        self.random, self.pick = random, random.choice
        self.wiki = PaperWiki(datetime(2024, 1, 1, tzinfo=UTC))
        for title in CHARACTERS:
            self.wiki["Alice"].save(title, self.sheet())
            if random.random() < 0.8:
                self.wiki["Staffer"].append(title, APPROVED)

    def wait(self):
        self.wiki.now += timedelta(hours=self.pick((0, 0, 1, 30, 60, 500)))

    def day(self):
        return self.pick(("", f"2024-{self.random.randint(1, 12):02}-{self.random.randint(1, 28):02}"))

    def sheet(self):
        ranks = (f"{name}={self.random.randint(-2, 3)}" for name in ("combat", "craft", "prowess", "health"))
        extras = (f"name={self.pick(TITLES)}", "sorcery=Fire", "sorcery=Ice", "powers=Grip (+2): holding on")
        return sheet("|".join([*ranks, self.pick(extras)]))

    def entry(self):
        kind = self.pick(("grant", "grant", "grant", "approved", "opening", "paused", "retired", "resumed"))
        points = f"|{self.random.randint(-3, 5)}" if kind in ("grant", "opening") else ""
        return entry(f"{kind}|{self.day()}{points}")

    def plot(self):
        cast = ", ".join(
            f"[[{title}]]" for title in self.random.sample(TITLES[:6], self.random.randint(1, 3))
        )
        return plot(cast, f"name={self.pick(('', '', 'Bell', 'Fair'))}|date={self.day()}")

    def edit(self, user):
        self.wait()
        person, title = self.wiki[user], self.pick([*self.wiki.pages, *self.wiki.pages, *TITLES])
        text = self.wiki.text(title)
        if text is not None and self.random.random() < 0.15:
            if person.can_move(title, to := self.pick(TITLES)):
                person.move(title, to)
        else:
            summary = self.pick(("", "", f"{user} moved page [[{self.pick(TITLES)}]] to [[{title}]]"))
            person.save(title, self.pick(list(self._texts(title, text or "", user))), summary)

    def _texts(self, title, text, user):
        yield from (f"{text}\n{self.entry()}", f"{text}\n{self.plot()}", f"{self.plot()}\n{text}")
        yield from (f"#REDIRECT [[{self.pick(TITLES)}]]", self.sheet(), "")
        yield re.sub(r"\{\{FFaD sheet[^{}]*\}\}", self.sheet(), text)
        yield self.pick(self.wiki.pages[title]).text if title in self.wiki.pages else ""
        yield self.wiki.text(self.pick(list(self.wiki.pages)))
        yield text.replace("characters=", f"characters=[[{self.pick(TITLES)}]], ", 1)
        yield re.sub(r"\[\[\w+\]\], ", "", text, count=1)
        if records := _RECORD.findall(text):
            record = self.pick(records)
            changes = ["", self.entry(), self.plot(), f"{record[:-2]}{SIGNED}}}}}", record * 2]
            changes += [record.replace("2024", "2025"), re.sub(r"\|-?\d\}", "|9}", record)]
            if user in PLAYERS:
                changes += [record[:-1], record.replace("2024", "soon"), record.replace("[[", "{{", 1)]
                changes += [wrapper.replace("%s", record) for wrapper in _WRAPPERS]
            yield from (text.replace(record, change, 1) for change in self.random.sample(changes, 6))
