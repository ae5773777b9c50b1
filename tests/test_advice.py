"""A player who does what a fix says is rid of the finding, and gets no new error for it."""

import re
import tomllib
from datetime import date

import pytest

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.games import sheet_text, switch_on_games
from wikibot.auditing.catalogue import checks_by_topic
from wikibot.config.games import games_from
from wikibot.model.findings import CHECKS

ADVICE = tomllib.loads((ROOT / "fixtures" / "advice.toml").read_text("utf-8"))["advice"]
APPROVAL = "\n{{BP entry|approved}}"
NAMED_FIELDS = {
    "ffad": "race,race type,bloodline,attributes,skills,specialties,languages,"
    "psionics,sorcery,orders,abilities,powers",
    "d6": "abilities,skills,vocation,vocation skills,mastery,spells,marks,stored spells,caster",
    "lotfp": "class,level,skills",
}


@pytest.mark.parametrize("case", ADVICE, ids=lambda case: case["code"])
def test_following_a_fix(case, audit_history):
    system, pages = case.get("system", "ffad"), {}
    if system not in NAMED_FIELDS:
        switch_on_games()
    for number, written in enumerate([case.get("page") or case["fields"], *case["followed"]]):
        text = written if "page" in case else sheet_text(system, written)
        history = [("2024-01-02", "Alice" if "approved" in case else "Staffer", text)]
        if "approved" in case:
            approved = ("2024-01-01", "Staffer", sheet_text(system, case["approved"]) + APPROVAL)
            history = [
                ("2023-12-31", "Alice", "The page is hers."),
                approved,
                ("2024-01-02", "Alice", text + APPROVAL),
            ]
        pages[f"Sheet {number}"] = history
    sheets = audit_history(pages, rules=f"[{system}]\n{case.get('rules', '')}", as_of=date(2024, 1, 3))
    before, *after = (sheets[title]["findings"] for title in pages)

    finding = next(finding for finding in before if finding["code"] == case["code"])
    assert case["advice"] in finding["fix"]
    assert "never" not in case or case["never"] not in finding["fix"]
    assert (finding["field"], finding["line"]) == (case.get("field"), case.get("line", finding["line"]))
    for findings in after:
        assert [f for f in findings if f["severity"] == "error" or f["code"] == case["code"]] == []


def test_every_fix_that_is_up_to_the_player_is_followed():
    checks = [check for topic in checks_by_topic(games_from([]).values()).values() for check in topic]
    about_sheets = {
        check.code
        for check in checks
        if (not check.module or check.module.startswith(("wikibot.games", "wikibot.parsing.checks")))
        and check.severity != "review"
    }
    # Staff settle the first. The others have their own tests, in tests/parsing/.
    assert about_sheets - {case["code"] for case in ADVICE} == {
        "ability-with-bonus",
        "broken-template",
        "page-refused",
    }


@pytest.mark.parametrize("system", NAMED_FIELDS)
def test_the_forms_shown_for_unreadable_values_can_be_read(system, audit_text):
    fields = NAMED_FIELDS[system].split(",")
    unreadable = audit_text(sheet_text(system, "|".join(f"{name}={{{{Unknown}}}}" for name in fields)))
    values = {
        f["field"]: re.fullmatch(r"Write it like “(.*)”\.", f["fix"])[1] for f in unreadable["findings"]
    }
    forms = [f"{name} = {value}" for name, value in values.items()]
    assert [form.partition(" =")[0] for form in forms] == fields
    for form in forms:
        assert not {code for code in CHECKS if CHECKS[code].hides_totals} & {
            *codes(audit_text(sheet_text(system, form)))
        }, form
