"""What the note says, as a player sees it on a real wiki."""

import re
from html import unescape
from urllib.parse import urljoin

import pytest
import requests

import wikibot
from tests.support.rendered import parsed, visible

APPROVED = "\n{{BP entry|approved|2024-01-24}}"
AWKWARD = [
    "{{Main Page}}",
    "[[Category:Oops]]",
    "[[User:Bob|]]",
    "~~~~",
    "{{subst:PAGENAME}}",
    "</nowiki>'''bold",
    "<!-- open",
    "<!-- wikibot end: -->",
    "<script>alert(1)</script>",
    "a || b !! c |} d",
    "== Heading ==",
    "* bullet",
    "-{ x }-",
    "https://example.org/x",
    "ISBN 0306406152",
    "__NOINDEX__",
    "''Osk''",
    "&amp; &lt;",
    "{{nobots}}",
]


def typed(text):
    """Wikitext that a player would write to have this text in a field."""
    return "".join(c if c.isalnum() or c == " " else f"&#{ord(c)};" for c in text)


def test_a_note_gives_the_fault_the_fix_the_rule_the_sums_and_the_next_award(wiki, bot):
    wiki["Staffer"].save("Osk", "{{FFaD sheet\n|prowess=2\n|combat=3\n}}" + APPROVED)
    wiki["Bob"].append("Osk", "{{BP entry|grant|2024-03-01|2}}")
    wiki["Staffer"].save("Wren", "{{FFaD sheet|combat=lots}}" + APPROVED)
    wiki["Bob"].save("Tam", "{{D6 sheet|abilities=Agility 9}}")
    bot.apply("comment")
    osk = bot.sheets()["Osk"]

    markup = wiki.html("Talk:Osk")
    in_sight, folded = map(visible, markup.split("mw-collapsible-content"))
    assert "To fix In combat: Combat is +3, but a skill stops at +2. Set it to +2." in in_sight
    assert in_sight.index("To fix") < in_sight.index("For staff")
    assert f"Your next BP arrives on {osk['next_award']}." in in_sight
    assert f"{osk['earned']} BP earned − 5 BP spent = Fortune {osk['fortune']}" in in_sight
    assert "Starting BP 2024-01-24 10 Time award 1 2024-01-31 1" in folded
    assert "Might Prowess +2 2 Skills Combat +3 3 Total 5" in folded
    assert "[[:Help:Character sheets/Notes#skill-above-maximum|" in wiki.text("Talk:Osk")
    assert "Special:Diff/" in markup
    edit_link = re.search(r'href="([^"]+)"[^>]*>edit the sheet<', markup)[1]
    editor = requests.get(urljoin(wiki.api, unescape(edit_link)), timeout=60).text
    assert re.search(r"<textarea[^>]*>\{\{FFaD sheet\n\|prowess=2", editor)

    unreadable = visible(wiki.html("Talk:Wren"))
    assert "To fix In combat, “lots” is not a rank. Write it like “1”." in unreadable
    assert "BP spent is unknown" in unreadable
    assert "BP" not in visible(wiki.html("Talk:Tam"))


def test_players_text_stays_text(wiki, bot):
    strays = "|".join(map(typed, AWKWARD))
    grants = "\n".join(f"{{{{BP entry|grant|2024-02-01|1|{typed(text)}}}}}" for text in AWKWARD)
    wiki["Staffer"].save(
        "O'Neil''s & co", f"{{{{FFaD sheet|{strays}|sorcery={typed('__NOINDEX__')}}}}}{APPROVED}\n{grants}"
    )
    bot.apply("comment")

    note = parsed(wiki, wiki.text("Talk:O'Neil''s & co"), "Talk:Wren")
    in_sight, folded = map(visible, note["text"].split("mw-collapsible-content"))
    for text in AWKWARD:
        assert text in in_sight
        assert f"Grant: {text} 2024-02-01 1" in folded
    assert "__NOINDEX__ sorcery path 2" in folded
    assert [link["title"] for link in note["links"]] == ["Help:Character sheets/Notes"]
    assert [section["line"] for section in note["sections"]] == ["Sheet audit"]
    assert not any(
        note[kind] for kind in ("templates", "categories", "externallinks", "properties", "images")
    )
    assert bot.apply("comment") == []


def test_a_long_note_is_cut_and_still_adds_up(wiki, bot):
    powers = "\n".join(f"* Knack {'i' * n} (+9): juggling" for n in range(1, 111))
    wiki["Bob"].save("Osk", f"{{{{FFaD sheet|powers=\n{powers}\n}}}}")
    bot.apply("comment")
    seen = visible(wiki.html("Talk:Osk"))
    assert seen.count("To fix") == 25
    assert "There are 86 more" in seen
    assert "10 more 90 Total 990" in seen


def test_a_wiki_chooses_its_own_wording(wiki, bot):
    bot.configure('''
        help_page = "Project:Rules"
        [wording]
        heading = "The Archivist"
        errors = "''Ahem.'' See [[Main Page]]."
        closing = ""
        fixes.skill-above-maximum = """Two is
            plenty."""
    ''')
    wiki["Bob"].save("Osk", "{{FFaD sheet|combat=3}}")
    bot.apply("comment")
    markup = wiki.html("Talk:Osk")
    assert "<i>Ahem.</i>" in markup
    assert re.search(
        r"The Archivist.* \+2\. Two is plenty\. \(edit the sheet, what changed, the rule\)", visible(markup)
    )
    assert "updates itself" not in markup
    assert "Project:Rules/Notes#skill-above-maximum" in wiki.text("Talk:Osk")
    assert bot.apply("comment") == []


@pytest.mark.parametrize(
    ("config", "named"),
    [
        ('wording.fixes.skill-above-maximun = "x"', "skill-above-maximun.*skill-above-maximum"),
        ('wording.closing = "Yours, ~~~~"', "wording.closing.*signature"),
        ('wording.errors = "{{subst:Hello}}"', "wording.errors.*subst"),
        ('wording.heading = " "', "wording.heading"),
        ('help_page = "Rules#Sheets"', "help_page.*title"),
        ('dashboard = "Project:"', "dashboard.*title"),
    ],
)
def test_a_mistake_in_the_wording_is_named(audit_text, config, named):
    with pytest.raises(wikibot.WikibotError, match=named):
        audit_text("{{FFaD sheet}}", config=config)
