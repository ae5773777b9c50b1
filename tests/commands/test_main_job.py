"""The main job, end to end on a real wiki."""

import pytest

from tests.support.bot import codes

GOOD = """Some words first.
{{FFaD sheet
| name = Maren   <!-- kept -->
| player = Alice
| prowess = 2
| combat = 2
| bp earned = 
| bp spent = 
| fortune = 
| next award = 
}}
[[Category:Heroes]]"""  # noqa: W291
APPROVED = "\n{{BP entry|type=approved|date=2024-01-24}}\n{{BP entry|paused|2024-08-01}}"
BAD = "{{FFaD sheet|name=Osk|player=Bob|combat=3}}"


@pytest.mark.every_version
def test_run_writes_counts_and_notes_and_then_has_nothing_to_do(wiki, bot):
    wiki["Alice"].save("Maren", GOOD)
    wiki["Staffer"].save("Maren", GOOD + APPROVED)
    wiki["Bob"].save("Osk", BAD)

    assert bot("run").status == 0
    assert wiki.edits_by() == []

    bot.apply("run")
    counted = GOOD.replace("earned = ", "earned = 14").replace("spent = ", "spent = 4")
    assert wiki.text("Maren") == counted.replace("fortune = ", "fortune = 10") + APPROVED
    assert wiki.text("Talk:Maren") is None
    assert "Combat is +3, but a skill stops at +2." in wiki.html("Talk:Osk")
    assert codes(bot.sheets()["Osk"]) == ["skill-above-maximum"]
    assert bot.apply("run") == []


@pytest.mark.every_version
def test_a_reply_survives_and_a_fixed_sheet_is_resolved(wiki, bot):
    wiki["Bob"].save("Osk", BAD)
    wiki["Alice"].save("Talk:Osk", "== Hello ==\nNice hat.")
    bot.apply("run")
    wiki["Bob"].append("Talk:Osk", ":On it!\n== Later ==\nMore talk.")
    wiki["Bob"].replace("Talk:Osk", "the rule]])</small>\n", "the rule]])</small>\n*: Really?\n")
    wiki["Bob"].replace("Osk", "combat=3", "combat=4")
    bot.apply("run")
    assert "Combat is +4" in wiki.text("Talk:Osk")

    wiki["Bob"].replace("Osk", "combat=4", "combat=2")
    bot.apply("run")
    talk = wiki.text("Talk:Osk")
    assert talk.startswith("== Hello ==\nNice hat.")
    assert talk.endswith("*: Really?\n:On it!\n== Later ==\nMore talk.")
    assert talk.count("== Sheet audit ==") == 1
    assert "Resolved" in talk
    assert "Combat is" not in talk
    assert bot.apply("run") == []


def test_a_wiki_with_only_the_templates_gets_a_hint_and_no_edit(bot):
    bot.apply("init", "--page", "Template:TP")
    assert bot.apply("run") == []
    assert "No page uses the template FFaD sheet" in bot("audit").out
