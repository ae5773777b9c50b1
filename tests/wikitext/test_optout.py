import pytest

from wikibot.mediawiki.edit_guards import require_consent
from wikibot.mediawiki.edits import Skip
from wikibot.model.page import Text
from wikibot.model.summaries import Job
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.titles import STANDARD_NAMESPACES, Titles

EVERYTHING, NO_MESSAGES, NOTHING = {Job.COUNTS, Job.NOTE, Job.NOTICE}, {Job.COUNTS}, set()
GERMAN = Dialect(Titles({**STANDARD_NAMESPACES, 10: "Vorlage"}))

ALLOWED_TO_SHEET_BOT = {
    "{{bots}}": EVERYTHING,
    "{{nobots}}": NOTHING,
    "{{ Template : Nobots <!-- please --> }}": NOTHING,
    "{{Vorlage:Nobots}}": NOTHING,
    "{{NoBots\n}}": NOTHING,
    "{{nobots|because I say so}}": NOTHING,
    "{{nobots|deny=OtherBot}}": NOTHING,
    "{{nobots|allow=Sheet Bot}}": EVERYTHING,
    "{{bots|allow=all}}": EVERYTHING,
    "{{bots|allow=none}}": NOTHING,
    "{{bots|allow=OtherBot}}": NOTHING,
    "{{bots|allow=OtherBot, sheet_Bot}}": EVERYTHING,
    "{{bots|allow=Sheet Bot 2}}": NOTHING,
    "{{bots|allow=}}": EVERYTHING,
    "{{bots|deny=all}}": NOTHING,
    "{{bots|deny=none}}": EVERYTHING,
    "{{bots|deny=OtherBot}}": EVERYTHING,
    "{{bots|deny=Sheet Bot 2,Sheet}}": EVERYTHING,
    "{{bots | deny = OtherBot,\n Sheet Bot }}": NOTHING,
    "{{bots|deny=[[User:Sheet Bot|the bot]]}}": NOTHING,
    "{{bots|deny=Sheet Bot@audit}}": NOTHING,
    "{{bots|deny=wikibot}}": NOTHING,
    "{{bots|deny=<!-- Sheet Bot -->}}": EVERYTHING,
    "{{bots|allow=all|deny=Sheet Bot}}": NOTHING,
    "{{bots|allow=Sheet Bot}} {{bots|deny=all}}": NOTHING,
    "{{bots|optout=all}}": NO_MESSAGES,
    "{{bots|optout=afd, ALL}}": NO_MESSAGES,
    "{{bots|optout=afd}}": EVERYTHING,
    "{{nobots|optout=afd}}": NOTHING,
    "{{Box|{{nobots}}}}": NOTHING,
    "<nowiki>{{nobots}}</nowiki> <!-- {{nobots}} --> <pre>{{nobots}}</pre>": EVERYTHING,
    "{{Robots|deny=all}} {{:Nobots}} {{Help:Nobots}} {{lc:nobots}} {{tl|nobots}}": EVERYTHING,
}


def is_allowed(text, job):
    try:
        require_consent(Text("Osk", text), job, "Sheet Bot", GERMAN)
    except Skip:
        return False
    return True


@pytest.mark.parametrize(("text", "jobs"), ALLOWED_TO_SHEET_BOT.items())
def test_opt_out(text, jobs):
    assert {job for job in EVERYTHING if is_allowed(text, job)} == jobs
