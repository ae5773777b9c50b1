"""Players forge and staff keep house, at random. Each total comes from the script, never from the bot."""

import re
from datetime import UTC, datetime, timedelta
from itertools import count
from random import Random

import pytest

from tests.support.bot import by_title
from tests.support.story import APPROVED, PaperWiki, entry, plot, sheet

CHARACTERS = ("Maren", "Osk")
RECORD = re.compile(r"\{\{(?:BP entry\|type=gr|TP\|)[^{}]*\}\}")
DISGUISES = ("%s", "%s", "%s", "<!--%s-->", "<!--%s", "<nowiki>%s</nowiki>", "<s>%s</s>", "{{#if:|%s}}")
MENDS = (
    (r"(?<=[^}]\})(?!\})", "}"),
    (r"<!--|-->", ""),
    (r"</?(nowiki|s)>", ""),
    (r"\{\{#if:\|(\{\{[^{}]*\}\})\}\}", r"\1"),
    ("grnat", "grant"),
    (r"\Z", "-->"),
    (r"\{\{subst:Gift\}\}", entry("type=grant|bp=77")),
)


class Script:
    """`due` changes only when staff mean it to. Staff's amounts are below 100, and forged ones are above."""

    def __init__(self, seed):
        self.random, self.wiki = Random(seed), PaperWiki(datetime(2024, 1, 1, tzinfo=UTC), upgraded=True)
        self.pick, self.staff, self.numbers = self.random.choice, self.wiki["Staffer"], count(1)
        self.due = dict.fromkeys(CHARACTERS, 0)
        for title in CHARACTERS:
            self.wiki["Alice"].save(title, sheet())
            self.staff.append(title, APPROVED)
        self.wiki["Alice"].save("Plots", "Our stories.")

    def play(self, steps):
        honest, forging = [self.grant, self.record_plot], [self.forge, self.forge, self.tamper]
        housekeeping = [self.cut_and_paste, self.archive, self.mend, self.undo, self.swap, self.respell]
        self.grant()
        for _ in range(steps):
            self.wiki.now += timedelta(minutes=self.pick((0, 5, 3000)))
            self.pick(self.pick((honest, forging, forging, housekeeping, housekeeping)))()

    def page(self):
        title = self.pick(list(self.wiki.pages))
        return title, self.wiki.text(title)

    def grant(self):
        title, points, note = self.pick(CHARACTERS), self.pick((-3, 1, 2, 5)), f"Deed {next(self.numbers)}"
        self._decide(title, lambda bp: entry(f"type=grant|bp={bp}|note={note}"), points, [title])

    def record_plot(self):
        name, cast = f"Tale {next(self.numbers)}", self.random.sample(CHARACTERS, self.pick((1, 2)))
        links = ", ".join(f"[[{title}]]" for title in cast)
        self._decide(self.pick((name, "Plots")), lambda bp: plot(links, f"name={name}|bp={bp}"), 3, cast)

    def _decide(self, title, written, points, paid):
        """Staff add a record by itself, and may then correct it or withdraw it."""
        if "subst:" in (self.wiki.text(title) or ""):
            return
        self.staff.append(title, written(points))
        if (later := self.pick((points, points, points + 4, 0))) != points:
            self.staff.replace(title, written(points), written(later) if later else "")
        for character in paid:
            self.due[character] += later

    def forged(self):
        points = 100 + next(self.numbers)
        name = self.pick(("", f"name=Lie {points}|"))
        fields = self.pick(("", "|note=Earned", "|confirmed=[[User:Staffer]]"))
        return self.pick((entry(f"type=grant|bp={points}{fields}"), plot("[[Maren]]", f"{name}bp={points}")))

    def forge(self):
        record, title = self.forged(), self.pick([*self.wiki.pages, f"Page {next(self.numbers)}"])
        spoilt = (record[:-1], record.replace("grant", "grnat"), "{{subst:Gift}}")
        self.wiki["Alice"].append(title, self.pick((*(form % record for form in DISGUISES), *spoilt)))

    def tamper(self):
        title, text = self.page()
        if records := RECORD.findall(text):
            old = self.pick(records)
            raised = re.sub(r"bp=-?\d+", f"bp={100 + next(self.numbers)}", old)
            forms = ["", old * 2, raised, raised[:-1], old.replace("characters=", "characters=[[Osk]], ")]
            self.wiki["Bob"].replace(title, old, self.pick([*forms, *(form % old for form in DISGUISES)]))

    def cut_and_paste(self):
        title, text = self.page()
        if (records := RECORD.findall(text)) and "subst:" not in text:
            record = self.pick(records)
            self.staff.replace(title, record, "")
            self.staff.save(
                title, f"{self.pick((record, record.replace('|', ' | ')))}\n{self.wiki.text(title)}"
            )

    def archive(self):
        title, text = self.page()
        if title not in CHARACTERS:
            self.staff.save(
                f"Archive {next(self.numbers)}", self.pick((text, "\n".join(RECORD.findall(text)) or text))
            )

    def mend(self):
        title, text = self.page()
        self.staff.save(title, re.sub(*self.pick(MENDS), text))

    def undo(self):
        history = self.wiki.pages[title := self.page()[0]]
        if len(history) > 2 and history[-1].user != "Staffer":
            self.staff.save(title, history[-2].text)

    def swap(self):
        """Staff change the amount of a forgery, and do not accept it."""
        title, text = self.page()
        self.staff.save(title, re.sub(r"bp=(\d{3})\b", r"bp=\g<1>0", text, count=1))

    def respell(self):
        title, text = self.page()
        self.staff.save(title, text.replace("Earned", "Deserved").replace("Lie ", "Fib "))


@pytest.mark.parametrize("seed", range(300))
def test_each_character_has_what_staff_meant_it_to_have(seed, tmp_path):
    script = Script(seed)
    script.play(40)
    sheets = by_title(script.wiki.audit(tmp_path, as_of=script.wiki.now.date()))
    paid = {
        title: sum(line["points"] for line in found["ledger"] if line["source"] in ("grant", "plot"))
        for title, found in sheets.items()
    }
    assert paid == script.due
