"""Publishes data for the script. It believes only what the bot saved, and only inside the bot's own block."""

import json
import re
from dataclasses import dataclass

from wikibot.mediawiki.edits import Change, Edit
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.pages.block import Block

_DATA = Block("script")


def as_comment(data: object) -> str:
    """JSON in a comment, with nothing in it that the wiki would act on when it saves the page."""
    text = json.dumps(data, default=float, separators=(",", ":"))
    inert = re.sub(r"[<>|~]|(?<=\{)\{", lambda mark: f"\\u{ord(mark[0]):04x}", text)
    return f"<!-- wikibot data {inert} -->"


@dataclass(frozen=True)
class DataEdit(Edit):
    """Saves one page of data."""

    job = Job.DASHBOARD
    about: str
    comment: str

    def change(self, page: Text) -> Change | None:
        body = f"This page holds {self.about}, as data for the wiki's script.\n{self.comment}"
        return _DATA.put_first(page.text, body, f"For the script: {self.about}")
