"""Page histories, told as who did what. One story plays on a real wiki, or on paper as an export."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from xml.sax.saxutils import escape

import wikibot
from wikibot.wikitext.titles import Titles

SIGNED = "|confirmed=~~~~"


def sheet(fields="", system="FFaD"):
    return f"{{{{{system} sheet|{fields}}}}}" if fields else f"{{{{{system} sheet}}}}"


def entry(fields):
    return f"{{{{BP entry|{fields}}}}}"


def plot(cast, fields="name=Bell|date=2024-05-12"):
    return f"{{{{TP|{fields}|characters={cast}}}}}"


APPROVED = entry("approved")
INDEX, INDEX_SUMMARY = "Project:Sheet audit/Index", "(wikibot index, run 20240101-000000-abcd)"


def index_since(time):
    """The text of an index which says that the wiki has been in format 3 since this time."""
    return f"* Format 3 since {time:%Y-%m-%dT%H:%M:%SZ}"


@dataclass
class _Revision:
    id: int
    time: datetime
    user: str
    text: str
    summary: str = ""
    hidden: str = ""


class PaperWiki:
    """What MediaWiki records of edits and moves, without the wait. `now` is the time of the next edit."""

    def __init__(self, now=None, *, upgraded=False):
        self.now = now or datetime.now(UTC) - timedelta(hours=6)
        self.pages, self._ids = {}, count(1)
        self.upgraded = datetime(2000, 1, 1, tzinfo=UTC) if upgraded else None
        """When it was upgraded to format 3, or None if it never was."""

    def __getitem__(self, name):
        return _PaperPerson(self, name)

    def text(self, title):
        return self.pages[title][-1].text if title in self.pages else None

    def record(self, title, user, text, summary=""):
        self.now += timedelta(seconds=1)
        revision = _Revision(next(self._ids), self.now, user, text, summary)
        self.pages.setdefault(title, []).append(revision)
        return revision.id

    def export(self, path):
        parts = ['<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">']
        index = self.upgraded and _Revision(
            10**6, self.upgraded, "Staffer", index_since(self.upgraded), INDEX_SUMMARY
        )
        for title, history in (self.pages | ({INDEX: [index]} if index else {})).items():
            parts.append(f"<page><title>{escape(title)}</title><ns>{Titles().split(title)[0]}</ns>")
            parts.append(f"<id>{history[0].id}</id>")
            for parent, revision in zip([0, *(r.id for r in history)], history, strict=False):
                user = f"<contributor><username>{revision.user}</username></contributor>"
                text = f"<text>{escape(revision.text)}</text>"
                parts += [
                    f"<revision><id>{revision.id}</id><parentid>{parent}</parentid>",
                    f"<timestamp>{revision.time:%Y-%m-%dT%H:%M:%SZ}</timestamp>",
                    '<contributor deleted="deleted"/>' if revision.hidden == "user" else user,
                    f"<comment>{escape(revision.summary)}</comment>",
                    '<text deleted="deleted"/>' if revision.hidden == "content" else text,
                    "</revision>",
                ]
            parts.append("</page>")
        path.write_text("\n".join([*parts, "</mediawiki>"]), encoding="utf-8")
        return path

    def audit(self, folder, **options):
        return wikibot.audit(self.export(folder / "paper.xml"), staff=["Staffer"], **options)


class _PaperPerson:
    """The part of `people.Person` that stories use."""

    def __init__(self, wiki, name):
        self._wiki, self.name = wiki, name

    def read(self, title):
        return self._wiki.text(title)

    def history(self, title):
        revisions = reversed(self._wiki.pages[title])
        return [{"revid": r.id, "slots": {"main": {"content": r.text}}} for r in revisions]

    def save(self, title, text, summary=""):
        text = text.replace("~~~~", f"[[User:{self.name}|{self.name}]] {self._wiki.now:%X}").rstrip()
        return None if text == self.read(title) else self._wiki.record(title, self.name, text, summary)

    def append(self, title, text):
        return self.save(title, f"{self.read(title) or ''}\n{text}")

    def replace(self, title, old, new):
        assert old in self.read(title)
        return self.save(title, self.read(title).replace(old, new, 1))

    def can_move(self, title, to):
        there = [revision.text for revision in self._wiki.pages.get(to, ())]
        return title != to and there in ([], [f"#REDIRECT [[{title}]]"])

    def move(self, title, to, noredirect=False):
        assert self.can_move(title, to)
        wiki, summary = self._wiki, f"{self.name} moved page [[{title}]] to [[{to}]]"
        wiki.pages[to] = wiki.pages.pop(title)
        wiki.record(to, self.name, self.read(to), summary)
        if not noredirect:
            wiki.record(title, self.name, f"#REDIRECT [[{to}]]", summary)

    def hide(self, title, revision, what="content"):
        next(r for r in self._wiki.pages[title] if r.id == revision).hidden = what

    def do(self, action, title):
        assert action == "delete"
        del self._wiki.pages[title]
