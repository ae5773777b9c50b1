"""On a real wiki, a change of rules with no date starts when it is made, wherever the admin makes it."""

import json
import time

import pytest

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.choices import follow, links_on, the_link
from tests.support.rendered import visible
from tests.support.story import APPROVED, plot, sheet

DASHBOARD, RULES, SETTINGS = "Project:Sheet audit", "Project:Sheet audit/Rules", "MediaWiki:Wikibot.json"
GAME = (ROOT / "fixtures/games/runes.toml").read_text("utf-8").replace("= 25", "= 25\nper_plot = 1")
DEARER = {"earning": {"per_plot": 5}, "traits": {"arts": {"favoured_cost": 9}}}


@pytest.fixture
def game(wiki, bot):
    """Wren has earned 25 and one plot's 1, and has bought Fire 4 at her clan's price of 5."""
    (bot.folder / "runes.toml").write_text(GAME, "utf-8")
    bot.configure('games = ["./runes.toml"]\ninstall = ["runes"]')
    bot.apply("init")
    wiki["Alice"].save("Wren", sheet("clan=Ember|fire=4", "Runes"))
    wiki["Staffer"].append("Wren", APPROVED)
    wiki["Staffer"].save("Bell", plot("[[Wren]]", "name=Bell"))
    bot.apply("run")
    # The wiki counts in whole seconds.
    time.sleep(1.1)


def totals(bot, *arguments):
    wren = bot.sheets(*arguments)["Wren"]
    return wren["earned"], wren["spent"], codes(wren)


def on_the_settings_page(wiki, bot):
    wiki["Admin"].save(SETTINGS, json.dumps({"rules": {"runes": DEARER}}))


def in_the_config_file(wiki, bot):
    rules = "[rules.runes]\nearning.per_plot = 5\ntraits.arts.favoured_cost = 9"
    bot.configure(f'games = ["./runes.toml"]\ninstall = ["runes"]\n{rules}')


def in_the_game_file(wiki, bot):
    text = GAME.replace("per_plot = 1", "per_plot = 5").replace("favoured_cost = 5", "favoured_cost = 9")
    (bot.folder / "runes.toml").write_text(text, "utf-8")


@pytest.mark.parametrize("change", [on_the_settings_page, in_the_config_file, in_the_game_file])
def test_the_past_stays_until_staff_apply_the_change_to_it(wiki, bot, game, change, tmp_path):
    change(wiki, bot)
    assert totals(bot) == (26, 20, [])
    bot.apply("run")
    wiki["Staffer"].save("Ford", plot("[[Wren]]", "name=Ford"))
    wiki["Alice"].replace("Wren", "fire=4", "fire=5")
    bot.apply("run")
    assert totals(bot) == (26 + 5, 20 + 9, []) and bot.apply("run") == []
    bot.env["WIKIBOT_CACHE_DIR"] = str(tmp_path / "another cache")
    assert totals(bot) == (31, 29, [])
    assert "Wren (earned 31 → 35, spent 29 → 45)" in visible(wiki.html(DASHBOARD))

    link = the_link(links_on(wiki, DASHBOARD), "Apply to the past too")
    follow(wiki["Staffer"], link)
    assert totals(bot) == (35, 45, ["overspent"])


def test_a_change_on_the_settings_page_does_not_wait_for_the_bot(wiki, bot, game):
    on_the_settings_page(wiki, bot)
    wiki["Alice"].replace("Wren", "fire=4", "fire=5")
    time.sleep(1.1)
    bot.apply("run")
    assert totals(bot) == (26, 29, ["overspent"])


def test_a_player_cannot_change_the_rules_of_the_past(wiki, bot, game):
    on_the_settings_page(wiki, bot)
    bot.apply("run")
    wiki["Alice"].replace(RULES, '"favoured_cost": 5', '"favoured_cost": 0')
    wiki["Alice"].append(
        RULES, '{{nobots}}\n{"game": "runes", "since": 1, "change": {"earning": {"per_plot": 50}}}'
    )
    follow(wiki["Alice"], the_link(links_on(wiki, DASHBOARD), "Apply to the past too"))
    assert totals(bot) == (26, 20, [])
    wiki["Admin"].save(SETTINGS, json.dumps({"rules": {"runes": {"earning": {"per_plot": 2}}}}))
    bot.apply("run")
    assert totals(bot) == (26, 20, [])
    wiki["Alice"].move(RULES, "Elsewhere")
    wiki["Alice"].save(RULES, "Nothing here.")
    assert totals(bot) == (26, 20, [])
    bot.apply("run")
    assert totals(bot) == (26, 20, [])


def test_compare_previews_a_change_for_the_whole_past(bot, game):
    (bot.folder / "new.toml").write_text("[runes]\nearning.per_plot = 5", "utf-8")
    result = bot("audit", "--rules", "new.toml", "--compare")
    assert "26 → 30" in result.out, result


@pytest.mark.parametrize(
    ("fields", "system", "words"),
    [
        ("class=Specialist|level=1|climb=2", "LotFP", "3 points can be spent"),
        ("skills=Lore (Mind)", "D6", "next skill"),
    ],
)
def test_a_statement_has_the_terminals_advice(wiki, bot, fields, system, words):
    bot.apply("init")
    wiki["Alice"].save("Pip", sheet(fields, system))
    wiki["Staffer"].append("Pip", APPROVED)
    (title,) = (edit["title"] for edit in bot.apply("run") if edit["job"] == "statement")
    advice = bot.sheets()["Pip"]["advice"]
    assert words in " ".join(advice)
    assert [sentence for sentence in advice if sentence not in visible(wiki.html(title))] == []
