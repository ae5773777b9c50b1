"""A mistake in the settings or the house rules stops the run, and the message names it."""

import json
import re
from pathlib import Path

import pytest

import wikibot
from tests.support.bot import codes
from wikibot.config.settings import Settings, StaffSettings, TemplateMap, Wording

SHEET = "{{FFaD sheet|combat=2}}"

CONFIGS = {
    "throtle = 1": "unknown key throtle. Did you mean throttle?",
    "[staf]\ngroups = []": "unknown key staf. Did you mean staff?",
    "[staff]\ngroup = []": "unknown key staff.group. Did you mean groups?",
    'staff.accounts = [{ nmae = "Ann" }]': "unknown key staff.accounts.0.nmae. Did you mean name?",
    "staff.accounts = [{ since = 2024-01-01 }]": "staff.accounts.0.name: Field required",
    'staff.accounts = [{ name = "Ann", since = "May" }]': "staff.accounts.0.since: Invalid isoformat",
    '[staff]\ndate_order = "day-first"': "unknown key staff.date_order. It belongs above the first [table].",
    'staff = ["Ann"]': "staff: it should be a table, not ['Ann'].",
    'throttle = "1.5"': "throttle: it should be a valid number, not '1.5'.",
    "throttle = -1": "throttle: it should be greater than or equal to 0, not -1.",
    'date_order = "dmy"': "date_order: it should be 'day-first' or 'month-first', not 'dmy'.",
    'ignore_fields = "wealth"': "ignore_fields: it should be a valid list, not 'wealth'.",
    'ignore_fields = ["Fortune"]': "ignore_fields names fortune, which the bot writes",
    "namespaces = [true]": "namespaces.0: it should be a valid integer or a valid string, not True.",
    'namespaces = ["Heroes"]': "namespaces names Heroes, which this wiki does not have",
    'password = "secret"': "a password does not go in a file. Set WIKIBOT_PASSWORD.",
    "[templates.fad]": "Unknown key templates.fad. The tables there are entry, plot, power, ffad",
    "[templates.ffad]\nfeilds = {}": "unknown key templates.ffad.feilds. Did you mean fields?",
    'templates.ffad.fields.Kampf = "combta"': "maps Kampf to combta, which is not one of the bot's names."
    " The nearest is combat.",
    'templates.ffad.fields.Kampf = "combat2"': "maps Kampf to combat2",
    'templates.ffad.names = ["{{Held}}"]': "templates.ffad.names has “{{Held}}”, which names no template",
    'templates = { ffad.names = ["Held"], d6.names = ["held"] }': "Held is named in both templates.ffad and",
    "[ffad.earning]\nstarting = 12": "house rules go in tables such as [rules.ffad.",
    "[rules.ffad.earning]\nstartng = 12": "unknown key ffad.earning.startng. Did you mean starting?",
    'rules_file = "gone.toml"': "gone.toml: No such file",
    "contact = “Ann”": "(at line 1, column 11). Use straight quotes.",
    "contact = Ann": "Text goes between quotes.",
    "throttle =\u00a01": "That line has a no-break space.",
    'rules_file = "C:\\Users\\rules.toml"': "Write a path with / or between single quotes.",
    '[templates.ffad.fields]\nStärke = "strength"': "A key with a space or an accent goes between quotes.",
    "```toml\nthrottle = 1\n```": "is not valid TOML: Invalid statement (at line 1, column 1).",
    "a = " + "[" * 5_000: "is not valid TOML",
}
HOUSE_RULES = {
    "[earning]\nstarting = 12": "unknown key earning. House rules go in tables named for their game",
    "[ffad.earnings]\nstarting = 12": "unknown key ffad.earnings. Did you mean earning?",
    "[ffad.skills]\nmaximun = 3": "unknown key ffad.skills.maximun. Did you mean maximum?",
    '[ffad.progression]\nsettle_hours = "12"': "settle_hours: it should be a valid integer, not '12'.",
    "[ffad.progression]\nsettle_hours = 1.5": "settle_hours: it should be a valid integer, not 1.5.",
    '[ffad.earning]\ngaps = "grow"': "ffad.earning.gaps: it should be 'growing' or 'fixed', not 'grow'.",
    '[ffad.specialties]\nminimum_rank = "all"': "ffad.specialties.minimum_rank: it should be",
    '[ffad.skills]\nnames = ["Combat"]': "“Linguistics” is not a listed name of skills",
    "[ffad]\nskills = 3": "ffad.skills: it should be a table, not 3.",
}
WIKI_PAGES = {
    '{"throtle": 1}': "MediaWiki:Wikibot.json: unknown key throtle. Did you mean throttle?",
    '{"wiki": "https://example.org"}': "wiki can only be set in the local config file",
    '{"rules": {"ffad": {"skils": {}}}}': "MediaWiki:Wikibot.json: unknown key ffad.skils",
    '{"throttle": 1,}': "MediaWiki:Wikibot.json is not valid JSON",
    "[]": "the whole page: it should be a table",
}


def message_of(job):
    with pytest.raises(wikibot.WikibotError) as raised:
        job()
    assert "\n" not in str(raised.value)
    return str(raised.value)


@pytest.mark.parametrize("config", CONFIGS, ids=lambda config: config[:40])
def test_in_the_config(config, audit_text):
    message = message_of(lambda: audit_text(SHEET, config=config))
    assert CONFIGS[config] in message
    assert "secret" not in message


@pytest.mark.parametrize("rules", HOUSE_RULES)
def test_in_house_rules(rules, audit_text):
    message = message_of(lambda: audit_text(SHEET, rules=rules))
    assert HOUSE_RULES[rules] in message
    assert "test-rules.toml" in message


@pytest.mark.parametrize("page", WIKI_PAGES)
def test_on_the_wiki(page, audit_history):
    pages = {"MediaWiki:Wikibot.json": [("2024-01-01", "Staffer", page)]}
    assert WIKI_PAGES[page] in message_of(lambda: audit_history(pages))


def test_the_command_exits_with_2(command, tmp_path):
    (tmp_path / "Wren.wiki").write_text(SHEET)
    command.configure("throtle = 1")
    command("audit", "Wren.wiki").assert_could_not_run("wikibot.toml", "throtle")


def test_each_layer_overrides_the_one_before_key_by_key(audit_history, tmp_path):
    shared = {
        "ignore_fields": ["wealth"],
        "rules": {"ffad": {"earning": {"starting": 11}, "skills": {"cost": 3}}},
    }
    pages = {
        "MediaWiki:Wikibot.json": [("2024-01-01", "Staffer", json.dumps(shared))],
        "Wren": [("2024-01-01", "Alice", "{{FFaD sheet|combat=1|wealth=2}}")],
    }
    (tmp_path / "house.toml").write_text("ffad.earning.starting = 13")
    local = "rules.ffad.earning.starting = 12"
    with_file = f'rules_file = "house.toml"\n{local}'
    layers = [
        {},
        {"config": local},
        {"config": with_file},
        {"config": with_file, "rules": "ffad.earning.starting = 14"},
    ]
    sheets = [audit_history(pages, **layer)["Wren"] for layer in layers]
    assert [(sheet["earned"], sheet["spent"]) for sheet in sheets] == [(11, 3), (12, 3), (13, 3), (14, 3)]
    assert codes(audit_history(pages, config="ignore_fields = []")["Wren"]) == ["unknown-trait"]


def test_the_manual_names_every_setting_and_variable():
    root = Path(__file__).parents[2]
    manual = (root / "docs" / "settings.md").read_text("utf-8")
    keys = {
        *Settings.model_fields,
        *Wording.model_fields,
        *TemplateMap.model_fields,
        *StaffSettings.model_fields,
    }
    code = "".join(file.read_text("utf-8") for file in (root / "wikibot").rglob("*.py"))
    variables = re.findall(r"\bWIKIBOT_[A-Z_]*[A-Z]\b", code)
    assert [name for name in (*keys, *variables) if f"`{name}`" not in manual] == []
