"""Cases of who may create BP, written so that many can share one wiki.

Each starts from Alice's approved sheet on the page Maren. The names in `_NAMES` get the case's number added.
"""

import re
from dataclasses import dataclass, field
from functools import partial

import wikibot
from tests.support.bot import by_title, codes
from tests.support.story import APPROVED, PaperWiki, sheet

START = f"{sheet('combat=1')}\n{APPROVED}"
_NAMES = re.compile(r"(?i)\b(Maren|Marn|Osk|Wren|Bell|Fair|Recap|Thistle|Gift)\b")


class Actor:
    """Each method returns a step. Revisions are numbered from 1, which is the approved sheet."""

    def __init__(self, name):
        self._name = name

    def __getattr__(self, verb):
        return lambda *texts, on="Maren", **more: (self._name, verb, (on, *texts), more)


staff, alice, bob, bot = map(Actor, ("Staffer", "Alice", "Bob", "SheetBot"))


@dataclass
class Case:
    what: str
    steps: list
    earned: int | dict
    """Maren's, or each character's."""
    findings: list | dict = field(default_factory=list)
    """The codes on Maren's statement, or on each; under None, those that belong to no character."""
    pasted: int | dict | None = None
    """What is earned once staff have pasted the first decision of each finding, which must leave none."""

    def __repr__(self):
        return self.what


class Play:
    def __init__(self, case, wiki, number):
        self.case, self.wiki = case, wiki
        self._own = partial(_NAMES.sub, rf"\g<1>{number:03}")
        self._suffix = f"{number:03}"

    def act(self):
        for name, verb, texts, more in [
            alice.save(sheet("combat=1")),
            staff.append(APPROVED),
            *self.case.steps,
        ]:
            person = self.wiki[name]
            title, *texts = (self._own(text) if isinstance(text, str) else text for text in texts)
            if verb in ("revert", "hide"):
                revision = person.history(title)[-texts[0] - title.startswith("Maren")]
                texts[0] = revision["revid"] if verb == "hide" else _text_of(revision)
            if verb == "delete":
                person.do("delete", title=title)
            else:
                getattr(person, "save" if verb == "revert" else verb)(title, *texts, **more)

    def check(self, report):
        outcome = self._outcome(report)
        assert outcome == self._expected(self.case.earned, self.case.findings), (self.case, outcome)

    def paste(self, report):
        """Add the first decision that each finding offers to the end of its page."""
        findings = [*(f for s in self._sheets(report).values() for f in s["findings"]), *self._loose(report)]
        for title, text in {(d["page"], d["paste"]): None for f in findings for d in f["decisions"][:1]}:
            self.wiki["Staffer"].append(title, text)

    def check_pasted(self, report):
        outcome = self._outcome(report)
        assert outcome == self._expected(self.case.pasted, []), (self.case, outcome)

    def _expected(self, earned, findings):
        earned = earned if isinstance(earned, dict) else {"Maren": earned}
        findings = findings if isinstance(findings, dict) else {"Maren": findings}
        return (
            {self._own(title): points for title, points in earned.items()},
            {title and self._own(title): sorted(found) for title, found in findings.items() if found},
        )

    def _outcome(self, report):
        sheets = self._sheets(report)
        findings = {title: codes(sheet) for title, sheet in sheets.items()}
        findings[None] = sorted(finding["code"] for finding in self._loose(report))
        earned = {title: sheet["earned"] for title, sheet in sheets.items()}
        return earned, {title: found for title, found in findings.items() if found}

    def _sheets(self, report):
        return {title: sheet for title, sheet in by_title(report).items() if self._suffix in title}

    def _loose(self, report):
        return [finding for finding in report["findings"] if self._suffix in finding["page"]]


def _text_of(revision):
    return revision["slots"]["main"].get("content")


def play_on_paper(case, folder, *, before_upgrade=False):
    play = Play(case, PaperWiki(upgraded=True), 1)
    play.act()
    if before_upgrade:
        play.wiki.upgraded = play.wiki.now
    play.check(report := play.wiki.audit(folder))
    for whole in report["sheets"]:
        assert play.wiki.audit(folder, pages=[whole["title"]])["sheets"] == [whole]
    if case.pasted is not None:
        play.paste(report)
        play.check_pasted(play.wiki.audit(folder))


def play_on_wiki(cases, wiki, folder):
    """Also holds that the wiki's export gives the same answers."""
    wiki.mark_upgraded()
    plays = [Play(case, wiki, number) for number, case in enumerate(cases, 1)]
    for play in plays:
        play.act()
    report = wikibot.audit(wiki=wiki.api)
    for play in plays:
        play.check(report)
    exported = wikibot.audit(wiki.export(folder / "wiki.xml"), staff=["Staffer"])
    assert without_links(exported["sheets"]) == without_links(report["sheets"])
    assert without_links(exported["findings"]) == without_links(report["findings"])

    settled = [play for play in plays if play.case.pasted is not None]
    for play in settled:
        play.paste(report)
    report = wikibot.audit(wiki=wiki.api)
    for play in settled:
        play.check_pasted(report)


def without_links(data):
    if isinstance(data, dict):
        return {key: without_links(value) for key, value in data.items() if not key.endswith("url")}
    return list(map(without_links, data)) if isinstance(data, list) else data
