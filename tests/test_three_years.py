"""Three years of play, with two changes of the rules, against books that were kept by other means."""

import json
import re
from datetime import date, timedelta

import pytest
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from tests.support.bot import codes
from tests.support.campaign import CHANGES, FIRST_DAY, LAST_DAY, STAFF, Campaign
from tests.support.hurried import InProcess
from tests.support.rendered import junk_in, visible

SETTINGS = {"install": ["ffad"], "staff": STAFF, "rules": {"ffad": {"changes": CHANGES}}}


def toml(value):
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key} = {toml(each)}" for key, each in value.items()) + "}"
    return f"[{', '.join(map(toml, value))}]" if isinstance(value, list) else json.dumps(value)


def assert_agrees(sheets, campaign):
    for character in campaign.characters:
        sheet = sheets[character.name]
        assert (sheet["status"], codes(sheet)) == (character.status, character.findings), character.name
        if character.status != "draft":
            ledger = [(date.fromisoformat(x["date"]), x["source"], x["points"]) for x in sheet["ledger"]]
            assert sorted(ledger) == sorted(character.awards), character.name
            assert (sheet["earned"], sheet["spent"]) == (character.earned, character.spent), character.name


def test_three_years_on_a_real_wiki(wiki, tmp_path):
    bot, campaign = InProcess(tmp_path, wiki.api), Campaign(seed=1)
    wiki["Admin"].save("MediaWiki:Wikibot.json", json.dumps(SETTINGS))
    campaign.play_until(LAST_DAY).retire_everyone()
    assert campaign.events == {
        *("time award paid: True", "time award paid: False", "an old price returned"),
        *("a plot by Staffer", "a plot by Bob"),
    }
    wiki.load(campaign.pages)
    wiki["Alice"].save("Newcomer", "{{FFaD sheet|powers=Grip (+2, 1 BP): holding on}}")
    bot.apply("init")
    bot.apply("run")
    assert_agrees(bot.sheets(), campaign)
    for character in campaign.characters:
        counts = "".join(wiki.text(character.name).split())
        assert f"|bpearned={character.earned}|bpspent={character.spent}|" in counts
    assert bot.apply("run") == []

    page_id = wiki["Admin"].call("query", titles="Hero 1")["query"]["pages"][0]["pageid"]
    shown = {}
    for title in (
        f"Project:Sheet audit/Statement/{page_id}",
        "Project:Sheet audit",
        "Help:Character sheets/FFaD",
    ):
        shown[title] = visible(wiki.html(title))
        assert "BP for each plot: 3 (was 2)." in shown[title]
        assert "Sorcery cost for Bone: 5." in shown[title]
    statement, dashboard, help_page = shown.values()
    assert "breaks no rule. Grip states 1 BP, below the usual 2." in dashboard
    assert re.search(r"paid \d+ (at creation|on 2022-)", statement)
    assert not junk_in(statement)
    assert "and then every 20 days" in help_page
    assert "It earns 3 BP for each plot" in help_page
    assert "Prices: Bone, 5 BP." in help_page


@pytest.mark.parametrize("seed", range(2, 6))
def test_three_years_in_an_export(audit_history, seed):
    campaign = Campaign(seed)
    config = "\n".join(f"{key} = {toml(value)}" for key, value in SETTINGS.items())
    for day in (date(2023, 2, 9), date(2023, 9, 1), LAST_DAY):
        assert_agrees(audit_history(campaign.play_until(day).pages, config=config, as_of=day), campaign)


def table(**keys):
    return st.fixed_dictionaries({}, optional=keys)


SMALL, DAYS = st.integers(0, 5), st.integers(1, 90)
ANY_DAY = st.dates(FIRST_DAY + timedelta(days=1), LAST_DAY)
ANY_RULES = table(
    reprice=st.booleans(),
    earning=table(
        starting=st.integers(0, 30),
        start=st.sampled_from(["first-approval", "page-creation"]),
        first_award_days=DAYS,
        gaps=st.sampled_from(["fixed", "growing"]),
        gap_months=st.integers(1, 4),
        gap_days=DAYS,
        per_award=SMALL,
        per_plot=SMALL,
        active_within_days=DAYS,
    ).map(lambda keys: {"gap_days": "none", **keys} if "gap_months" in keys else keys),
    progression=table(settle_hours=st.integers(0, 2000)),
    sorcery=table(cost=SMALL, names=st.just(["Fire"]), costs=st.fixed_dictionaries({"Ice": SMALL})),
    skills=table(cost=SMALL, maximum=SMALL),
    attributes=table(cost=SMALL, maximum=SMALL),
    fortune=table(minimum=st.integers(-20, 5)),
)


@settings(
    max_examples=12,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(st.integers(0, 99), st.lists(st.tuples(ANY_DAY, ANY_RULES), max_size=2), ANY_DAY, ANY_RULES)
def test_no_change_with_a_date_moves_any_total_before_it(audit_history, seed, others, day, rules):
    pages = Campaign(seed, characters=3).play_until(LAST_DAY).pages

    def audit(changes, as_of):
        tables = [{"from": str(start), **rules} for start, rules in changes]
        config = f"staff = {toml(STAFF)}\nrules.ffad.changes = {toml(tables)}"
        return audit_history(pages, config=config, as_of=as_of).values()

    def totals(changes):
        on_the_eve = audit(changes, day - timedelta(days=1))
        return [(s["earned"], s["spent"], s["ledger"], s["costs"]) for s in on_the_eve]

    def past(changes):
        """What a later audit says of the time before, for the characters that were approved by then."""
        kept = (
            ["ledger"]
            if any(each.get("reprice") for _, each in [*others, (day, rules)])
            else ["ledger", "purchases"]
        )
        return [
            [line for key in kept for line in sheet[key] if line["date"] < str(day)]
            for sheet in audit(changes, LAST_DAY)
            if any(when < str(day) and "approved" in text for when, _, text in pages[sheet["title"]])
        ]

    assert totals([*others, (day, rules)]) == totals(others)
    assert past([*others, (day, rules)]) == past(others)
