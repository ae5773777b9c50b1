"""Random edits of every kind that bears on BP."""

import re
from datetime import UTC, datetime, timedelta
from difflib import SequenceMatcher
from itertools import pairwise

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
_UNREADABLE = re.compile(r"soon|\{\{\w+\]\]")
_ONE_BRACE = re.compile(r"(?<=[^}]\})(?!\})")
_HIDING = re.compile(r"<!--|-->|</?(?:nowiki|s)>|\[\[(?=\{)")


class Editor:
    """Staff's records are always readable, since it is a player who spoils one."""

    def __init__(self, random, moves=True):
        self.random, self.pick, self.moves = random, random.choice, moves
        self.wiki = PaperWiki(datetime(2024, 1, 1, tzinfo=UTC), upgraded=True)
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
        if self.moves and text is not None and self.random.random() < 0.15:
            if person.can_move(title, to := self.pick(TITLES)):
                person.move(title, to)
        else:
            summary = self.pick(("", "", f"{user} moved page [[{self.pick(TITLES)}]] to [[{title}]]"))
            person.save(title, self.pick(list(self._texts(title, text or "", user))), summary)

    def _texts(self, title, text, user):
        yield from (f"{text}\n{self.entry()}", f"{text}\n{self.plot()}", f"{self.plot()}\n{text}")
        yield from (f"#REDIRECT [[{self.pick(TITLES)}]]", self.sheet(), "")
        yield re.sub(r"\{\{FFaD sheet[^{}]*\}\}", self.sheet(), text)
        earlier = self.pick(self.wiki.pages[title]).text if title in self.wiki.pages else ""
        for copy in (earlier, self.wiki.text(self.pick(list(self.wiki.pages)))):
            if user in PLAYERS or not any(p.search(copy) for p in (_UNREADABLE, _ONE_BRACE, _HIDING)):
                yield copy
        if user in PLAYERS or not _UNREADABLE.search(text):
            yield text.replace("characters=", f"characters=[[{self.pick(TITLES)}]], ", 1)
            yield re.sub(r"\[\[\w+\]\], ", "", text, count=1)
        if records := [r for r in _RECORD.findall(text) if user in PLAYERS or not _UNREADABLE.search(r)]:
            record = self.pick(records)
            changes = ["", self.entry(), self.plot(), f"{record[:-2]}{SIGNED}}}}}", record * 2]
            changes += [record.replace("2024", "2025"), re.sub(r"\|-?\d\}", "|9}", record)]
            if user in PLAYERS:
                changes += [record[:-1], record.replace("2024", "soon"), record.replace("[[", "{{", 1)]
                changes += [wrapper.replace("%s", record) for wrapper in _WRAPPERS]
            yield from (text.replace(record, change, 1) for change in self.random.sample(changes, 6))

    def trap(self):
        """A player leaves something on a page that housekeeping could turn into BP, or take BP away with."""
        title, person = self.pick(list(self.wiki.pages)), self.wiki[self.pick(PLAYERS)]
        record, text = self.pick((self.entry, self.plot))(), self.wiki.text(title)
        disguised = [record[:-1], *(wrapper.replace("%s", record) for wrapper in _WRAPPERS)]
        person.save(title, f"{text}\n{self.pick([record, record, *disguised])}")
        text = self.wiki.text(title)
        person.save(title, self.pick((text, _RECORD.sub("", text), text.replace("\n", "\n<!--", 1))))
        person.save(title, f"Hello {self.random.random()}.\n{self.wiki.text(title)}")

    def tidy(self, since):
        """Staff undo, mend, uncomment or comment on a page that players edited after the time `since`."""
        self.wait()
        title = self.pick([title for title, history in self.wiki.pages.items() if history[-1].time > since])
        text, history = self.wiki.text(title), self.wiki.pages[title]
        edits = [
            (new, "") for new in (_ONE_BRACE.sub("}", text), _HIDING.sub("", text), f"{text}<!-- Hm -->")
        ]
        for before, edit in list(pairwise(history))[-3:]:
            if edit.time > since and edit.user in PLAYERS and (new := _undone(text, before.text, edit.text)):
                edits.append((new, f"Undo revision by [[Special:Contributions/{edit.user}|{edit.user}]]"))
        edits = [
            edit for edit in edits if "#REDIRECT" not in edit[0] + text and not self._closes(title, edit[0])
        ]
        if edits:
            self.wiki["Staffer"].save(title, *self.pick(edits))

    def _closes(self, title, text):
        """Staff who save a character's page without its sheet take it out of the game."""
        has_sheet = "FFaD sheet" in re.sub(r"(?s)<!--.*?-->", "", text)
        return not has_sheet and any("FFaD sheet" in revision.text for revision in self.wiki.pages[title])

    def rename(self, title):
        """Staff move a character, and replace its name in every link, as ReplaceText would."""
        staff, new = self.wiki["Staffer"], f"{title} Ironhand"
        staff.move(title, new)
        for page in list(self.wiki.pages):
            if not self._closes(page, text := self.wiki.text(page).replace(f"[[{title}]]", f"[[{new}]]")):
                staff.save(page, text)


def _undone(text, before, after):
    """Reverse one edit in a later text, line by line. Returns None if a later edit conflicts with it."""
    base, changes = after.splitlines(), []
    for other in (before.splitlines(), text.splitlines()):
        opcodes = SequenceMatcher(None, base, other, autojunk=False).get_opcodes()
        changes += [(start, end, other[a:b]) for tag, start, end, a, b in opcodes if tag != "equal"]
    changes.sort()
    if any(second[0] <= first[1] for first, second in pairwise(changes)):
        return None
    for start, end, lines in reversed(changes):
        base[start:end] = lines
    return "\n".join(base)
