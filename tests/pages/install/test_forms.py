"""The examples that the help pages and the forms give, and how the help follows the rules."""

import html
import json
import re
from datetime import date

import pytest

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.export import export_xml
from tests.support.hurried import InProcess
from tests.support.rendered import visible
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.model.page import Text
from wikibot.pages.install.edits import FORMAT, sealed
from wikibot.pages.install.pages import InstalledPages, intro_title
from wikibot.pages.preloads import Preloads
from wikibot.sources.opening import open_source

HELP = "Help:Character sheets"
GAME_FILES = sorted(path.stem for path in (ROOT / "rules" / "games").glob("*.toml"))
HOUSE_RULES = """
[rules.ffad]
powers = { minimum_bonus = 2, cost_per_bonus = 2 }
orders = { names = ["Wardens"] }
languages = { skill = "Tongues" }
skills = { names = ["Sailing", "Tongues"], maximum = 1, words = { Mastered = 1 } }
"""


def examples_in(text):
    """The wikitext that a page offers for copying: each box, and each field in running text."""
    found = re.findall(r"(?s)<pre[^>]*>\n(.*?)\n</pre>|<code[^>]*>(\| .*?)</code>", text)
    return [html.unescape(re.sub("</?nowiki>", "", box or field)) for box, field in found]


@pytest.mark.parametrize("config", [f"games = {json.dumps(GAME_FILES)}", HOUSE_RULES], ids=["all", "house"])
def test_every_example_in_the_help_and_the_forms_is_lawful(config, tmp_path, audit_history):
    (tmp_path / "wikibot.toml").write_text(config)
    (tmp_path / "empty.xml").write_text(export_xml({"Main Page": [("2024-01-01", "Staffer", "Hello.")]}))
    options = Options((tmp_path / "empty.xml",))
    game = AuditContext.of(open_source(options), options)
    sheets = set()
    for system in game.games.values():
        pages = InstalledPages(game, [system], Preloads()).all()
        opening = "{{" + system.template
        for title in (f"{HELP}/{system.title}", intro_title(game, system), f"Template:{system.template}"):
            examples = examples_in(pages[title])
            assert any(example.startswith(opening) for example in examples), title
            sheets |= {example for example in examples if example.startswith(opening)}
            fields = [example for example in examples if example.startswith("| ")]
            # A field goes with the first example of each other field, since a mastery needs its skill.
            firsts = {field.partition(" =")[0]: field for field in reversed(fields)}
            for field in fields:
                together = {**firsts, field.partition(" =")[0]: field}
                sheets.add("\n".join([opening, *together.values(), "}}"]))

    found = audit_history(
        {f"Sheet {n}": [("2024-01-01", "Alice", s)] for n, s in enumerate(sheets)}, config=config
    )
    findings = {text: codes(found[f"Sheet {n}"]) for n, text in enumerate(sheets)}
    assert {text: found for text, found in findings.items() if found} == {}


def test_the_examples_for_staff_work(tmp_path, audit_history):
    (tmp_path / "empty.xml").write_text(export_xml({"Main Page": [("2024-01-01", "Staffer", "Hello.")]}))
    options = Options((tmp_path / "empty.xml",))
    game = AuditContext.of(open_source(options), options)
    pages = InstalledPages(game, list(game.games.values()), Preloads()).all()
    larger, narrators, dated, settings = examples_in(pages[game.staff_help_title])
    assert options.resolve(Text("Settings", f"{{{narrators}}}"))[0].staff.narrators.max_bp == 2
    assert options.resolve(Text("Settings", dated))[1]["ffad"].changes[0].sentences == [
        "BP for each plot: 2 (was 1)."
    ]
    amount, plot_fields = examples_in(pages["Template:TP/intro"])
    assert larger == amount
    plot, entries, power = (examples_in(pages[f"Template:{name}"])[0] for name in ("TP", "BP entry", "Power"))
    texts = {
        "MediaWiki:Wikibot.json": settings,
        "Maren Thistledown": f"{{{{FFaD sheet|player=Alice|powers={power}}}}}\n{entries}",
        "Osk": "{{FFaD sheet|player=Bob}}{{BP entry|approved}}",
        "Told": plot,
        "Larger": f"{{{{TP|characters=[[Osk]]{amount}}}}}",
        "Told again": f"{{{{TP\n{plot_fields}\n}}}}",
    }
    sheets = audit_history(
        {title: [("2024-06-01", "Staffer", text)] for title, text in texts.items()}, as_of=date(2024, 6, 1)
    )
    assert {title: (sheet["earned"], codes(sheet)) for title, sheet in sheets.items()} == {
        "Maren Thistledown": (10 + 3 + 2 + 1, []),
        "Osk": (10 + 1 + 3, []),
    }


def test_the_help_follows_the_rules_unless_a_person_changed_it(wiki, tmp_path):
    def followed(starting):
        rules = {"install": ["ffad", "d6"], "rules": {"ffad": {"earning": {"starting": starting}}}}
        wiki["Admin"].save("MediaWiki:Wikibot.json", json.dumps(rules))
        return {edit["title"]: edit["status"] for edit in bot.apply("run") if edit["job"] == "init"}

    bot, intro = InProcess(tmp_path, wiki.api), "Template:FFaD sheet/intro"
    wiki["Admin"].save("MediaWiki:Wikibot.json", '{"install": ["ffad"]}')
    bot.apply("init")
    rules, keys = f"{HELP}/FFaD", f"{HELP}/Staff/Keys"
    assert followed(12) == {rules: "saved", keys: "saved", intro: "saved"}
    assert "starts with 12 BP" in visible(wiki.html(rules))
    assert "earning.starting: 12" in visible(wiki.html(keys))
    assert "D6" not in visible(wiki.html(HELP)), "its form is not installed"
    assert followed(12) == {}

    wiki["Alice"].replace(rules, "The rules of", "Our rules for")
    assert followed(14) == {keys: "saved", intro: "saved"}
    assert "starts with 14 BP" in visible(wiki.html(intro))

    # Today's help would link to pages that an earlier init did not install.
    wiki["Admin"].do("delete", title=HELP)
    wiki["Admin"].save(HELP, sealed("The help of an earlier release").replace(f"format={FORMAT}", "format=1"))
    assert followed(14) == {}
