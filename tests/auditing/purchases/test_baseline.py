"""What an approved character may change."""

from datetime import UTC, date, datetime, timedelta

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.story import APPROVED, entry, plot, sheet

LOWERED = ["trait-lowered"]
FULL = "prowess=10|resolve=9"
"""19 BP. With one more, a new character is at the limit of Fortune."""
DOCK = entry("grant||-1")
GRIP, HOLD = "powers=Grip (+1): holding on", "powers=Hold (+1): holding on"
START = datetime(2024, 3, 1, tzinfo=UTC)
CREATED = ("2024-02-29", "Alice", "The page is hers.")
TODAY = date(2024, 3, 7)

# The approved fields; each edit as (hours later, fields) or staff's (hours later, entry); the codes.
CASES = {
    "raising needs nobody": ("combat=1", [(1, "combat=2|craft=1")], []),
    "lowering": ("combat=2", [(1, "combat=1")], LOWERED),
    "dropping": ("psionics=Telepathy", [(1, "")], LOWERED),
    "a new penalty": ("", [(1, "health=-1")], LOWERED),
    "a swap at the same total": ("combat=1", [(1, "craft=1")], LOWERED),
    "buying off a penalty": ("health=-1", [(1, "")], []),
    "taking it back late": ("health=-1", [(1, ""), (50, "health=-1")], LOWERED),
    "putting it back": ("combat=2", [(1, "combat=1"), (90, "combat=2")], []),
    "staff approve again": ("combat=2", [(1, "combat=1"), (2, APPROVED)], []),
    "another staff entry is no approval": ("combat=2", [(1, "combat=1"), (2, entry("grant||1"))], LOWERED),
    "an approval in the future": ("combat=2", [(1, "combat=1"), (2, entry("approved|2024-04-01"))], LOWERED),
    "rewriting a rank": ("combat=2", [(1, "skills=Combat (Mastered)")], []),
    "a typo after 47 hours": ("", [(1, "combat=2"), (48, "")], []),
    "a purchase after 48": ("", [(1, "combat=2"), (49, "")], LOWERED),
    "48 hours across revisions": ("", [(1, "combat=1"), (30, "combat=1|craft=1"), (60, "craft=1")], LOWERED),
    "each rank has its own 48 hours": ("", [(1, "combat=1"), (40, "combat=2"), (60, "combat=1")], []),
    "the first rank has stood": ("", [(1, "combat=1"), (40, "combat=2"), (60, "")], LOWERED),
    "48 hours in two spells": ("", [(1, "combat=1"), (40, ""), (41, "combat=1"), (80, "")], []),
    "an unreadable spell resets nothing": (
        "",
        [(1, "combat=1"), (30, "combat=?"), (31, "combat=1"), (60, "")],
        LOWERED,
    ),
    "a rank past the limit never settles": ("", [(1, "combat=3"), (100, "")], []),
    "a lawful purchase beside it does": ("", [(1, "combat=3|craft=1"), (100, "combat=2")], LOWERED),
    "overspending never settles": (FULL, [(1, f"{FULL}|combat=2"), (100, FULL)], []),
    "it settles once it is paid for": (
        FULL,
        [(1, f"{FULL}|combat=2"), (2, entry("grant||1")), (100, FULL)],
        LOWERED,
    ),
    "a backdated grant does not settle it": (
        FULL,
        [(1, f"{FULL}|combat=2"), (100, FULL), (101, entry("grant|2024-03-01|1"))],
        [],
    ),
    "overspending on purpose frees nothing": (
        f"{FULL}|craft=1",
        [(1, f"{FULL}|craft=1|combat=1"), (100, f"{FULL}|combat=1")],
        LOWERED,
    ),
    "waiting does not make a swap lawful": (
        f"{FULL}|craft=1",
        [(1, f"{FULL}|combat=1"), (100, f"{FULL}|combat=1|languages=Trade")],
        LOWERED,
    ),
    "nor a swap in two edits": (
        f"{FULL}|craft=1",
        [(1, FULL), (2, f"{FULL}|combat=1"), (100, f"{FULL}|combat=1|languages=Trade")],
        LOWERED,
    ),
    "an old swap can be undone whole": ("craft=1", [(1, "combat=1"), (100, "craft=1")], []),
    "a purchase apart from it settles": ("craft=1", [(1, ""), (2, "combat=1"), (100, "craft=1")], LOWERED),
    "lowering as an error requires": ("combat=3", [(1, "combat=2")], []),
    "lowering further": ("combat=3", [(1, "combat=1")], LOWERED),
    "lowering something else": ("combat=3|craft=1", [(1, "combat=2")], LOWERED),
    "dropping a second specialty": (
        "specialties=Combat (Axes), Combat (Bows)",
        [(1, "specialties=Combat (Bows)")],
        [],
    ),
    "dropping both": ("specialties=Combat (Axes), Combat (Bows)", [(1, "")], LOWERED),
    "spending less after a dock": (f"{FULL}|craft=1", [(1, DOCK), (2, FULL)], []),
    "spending too much less": (f"{FULL}|craft=1", [(1, DOCK), (2, "prowess=10|resolve=8")], LOWERED),
    "dropping what costs more than the excess": (f"{FULL}|sorcery=Fire", [(1, FULL)], []),
    "a backdated grant leaves that lawful": (
        f"{FULL}|craft=1",
        [(1, DOCK), (2, FULL), (3, entry("grant|2024-03-01|5"))],
        [],
    ),
    "a language becomes a specialty": ("languages=Trade", [(1, "specialties=Linguistics (Trade)")], []),
    "a new power": ("", [(1, GRIP)], ["power-needs-review"]),
    "it waits however long": ("", [(1, GRIP), (100, f"{GRIP}|craft=1")], ["power-needs-review"]),
    "until the next approval": ("", [(1, GRIP), (2, APPROVED)], []),
    "a changed power": (GRIP, [(1, GRIP.replace("+1", "+2"))], ["power-needs-review"]),
    "a new order ability": ("orders=Guard", [(1, "orders=Guard|abilities=Rally")], ["power-needs-review"]),
    "a change of race": ("race=Animus", [(1, "race=Fae")], ["race-changed"]),
    "renaming at the same price": (GRIP, [(1, HOLD)], ["item-renamed"]),
    "renaming back": (GRIP, [(1, HOLD), (100, GRIP)], []),
    "renaming at another price": (GRIP, [(1, HOLD.replace("+1", "+2"))], ["power-needs-review", *LOWERED]),
    "renaming in two edits": ("sorcery=Fire", [(1, ""), (2, "sorcery=Flame")], ["item-renamed"]),
    "keeping both is no renaming": (
        "sorcery=Fire|craft=1",
        [(1, "sorcery=Ice|craft=1"), (2, "sorcery=Fire, Ice")],
        LOWERED,
    ),
    "a change of capitals": ("sorcery=fire", [(1, "sorcery=Fire")], []),
    "an unreadable value is approved": ("combat=?|craft=2", [(1, "combat=1|craft=2")], []),
    "the rest of that build still binds": ("combat=?|craft=2", [(1, "combat=1|craft=1")], LOWERED),
}


def history(approved, edits, system="FFaD"):
    fields, entries = approved, [APPROVED]
    revisions = [CREATED, (_stamp(0), "Staffer", sheet(fields, system) + APPROVED)]
    for hours, change in edits:
        if is_entry := change.startswith("{{BP"):
            entries.append(change)
        else:
            fields = change
        revisions.append(
            (_stamp(hours), "Staffer" if is_entry else "Alice", sheet(fields, system) + "".join(entries))
        )
    return revisions


def _stamp(hours):
    return f"{START + timedelta(hours=hours):%Y-%m-%dT%H:%M:%SZ}"


@pytest.mark.parametrize("name", CASES)
def test_in_an_export(name, audit_history):
    approved, edits, expected = CASES[name]
    assert codes(audit_history({"Maren": history(approved, edits)}, as_of=TODAY)["Maren"]) == expected


def test_on_a_real_wiki_where_approving_again_settles_every_change(wiki):
    wiki.load({name.capitalize(): history(*case[:2]) for name, case in CASES.items()})
    sheets = by_title(wikibot.audit(wiki=wiki.api, as_of=TODAY))
    assert {title: codes(found) for title, found in sheets.items()} == {
        name.capitalize(): case[2] for name, case in CASES.items()
    }
    changed = ["Lowering", "A changed power", "A change of race", "Renaming at the same price"]
    for title in changed:
        wiki["Staffer"].append(title, sheets[title]["findings"][0]["paste"])
    assert [codes(found) for found in wikibot.audit(wiki=wiki.api, pages=changed)["sheets"]] == [[]] * 4


def test_a_draft_may_change_anything(audit_history):
    drafts = [
        ("2024-03-01", "Alice", sheet(f"combat=2|race=Fae|{GRIP}")),
        ("2024-04-01", "Alice", sheet(HOLD)),
    ]
    found = audit_history({"Maren": drafts})["Maren"]
    assert (found["status"], found["findings"], found["purchases"]) == ("draft", [], [])


def test_putting_an_approval_back_accepts_nothing_new(audit_history):
    revisions = [
        CREATED,
        ("2024-03-01", "Staffer", sheet("combat=2") + entry("approved|confirmed=me")),
        ("2024-03-02", "Alice", sheet("combat=1") + APPROVED),
        ("2024-03-03", "Staffer", sheet("combat=1") + entry("approved|confirmed=me")),
        ("2024-03-04", "Alice", sheet("combat=1|craft=1")),
        ("2024-03-05", "Staffer", sheet("combat=1|craft=1") + APPROVED),
    ]
    assert codes(audit_history({"Maren": revisions})["Maren"]) == LOWERED


def test_a_plot_entered_late_does_not_make_a_required_lowering_an_error(audit_history):
    pages = {
        "Maren": history(f"{FULL}|craft=2", [(1, f"{FULL}|craft=1")]),
        "Bell": [("2024-03-05", "Staffer", plot("Maren", "date=2024-03-01"))],
    }
    assert codes(audit_history(pages, as_of=TODAY)["Maren"]) == []


def test_the_settling_time_is_a_house_rule(audit_history):
    pages = {"Maren": history("", [(1, "combat=2"), (3, "")])}
    assert codes(audit_history(pages, rules="ffad.progression.settle_hours = 1")["Maren"]) == LOWERED


def test_the_advice_on_overspending_names_what_can_be_taken_back(audit_history):
    pages = {"Maren": history(FULL, [(1, f"{FULL}|craft=1"), (100, f"{FULL}|craft=1|combat=2")])}
    [finding] = audit_history(pages, as_of=TODAY)["Maren"]["findings"]
    assert "starting with what you added last (Combat)" in finding["fix"]
    assert "2024-03-08 and 2024-04-08" in finding["fix"]


def test_the_advice_on_overspending_names_a_dearer_race(audit_history):
    pages = {"Maren": history(f"{FULL}|race=Animus", [(1, f"{FULL}|race=True Fae")])}
    assert "(True Fae)" in audit_history(pages, as_of=TODAY)["Maren"]["findings"][0]["fix"]


def test_learning_time_runs_from_the_date_of_the_approval(audit_history):
    agile, approved = "abilities=Agility 3", entry("approved|2024-01-01")
    revisions = [
        CREATED,
        ("2024-03-05", "Staffer", sheet(agile, "D6") + approved),
        ("2024-03-06", "Alice", sheet(f"{agile}|skills=Climbing (Agility)", "D6") + approved),
    ]
    assert codes(audit_history({"Maren": revisions}, as_of=TODAY)["Maren"]) == []


def test_a_skill_listed_early_settles_only_once_it_is_learned(audit_history):
    agile, climbs = "abilities=Agility 3", "abilities=Agility 3|skills=Climbing (Agility)"
    pages = {f"Day {day}": history(agile, [(1, climbs), (24 * day, agile)], "D6") for day in (59, 63)}
    assert [codes(found) for found in audit_history(pages).values()] == [[], LOWERED]


def test_purchases_tell_what_when_who_and_whether_it_was_affordable(audit_history):
    edits = [(1, f"{FULL}|craft=1"), (25, f"{FULL}|craft=1|sorcery=Fire"), (49, f"{FULL}|craft=1")]
    edits += [(50, APPROVED), (24 * 7, f"{FULL}|craft=2|orders=Guard")]
    purchases = audit_history({"Maren": history(FULL, edits)})["Maren"]["purchases"]
    assert [(p["date"], p["item"], p["points"], p["user"], p["affordable"]) for p in purchases] == [
        ("2024-03-01", "Craft 0 → +1", 1, "Alice", True),
        ("2024-03-02", "Added sorcery path Fire", 2, "Alice", False),
        ("2024-03-03", "Removed sorcery path Fire", -2, "Alice", True),
        ("2024-03-08", "Craft +1 → +2", 1, "Alice", True),
        ("2024-03-08", "Added order Guard", 0, "Alice", True),
    ]


def test_advice_says_what_can_be_bought_and_when_the_modifier_steps(audit_history):
    found = audit_history({"Maren": history("prowess=4", [])}, as_of=TODAY)["Maren"]
    advice = " ".join(found["advice"])
    assert (found["fortune"], found["next_award"]) == (6, "2024-03-08")
    assert "Up to 16 BP can be spent now" in advice
    assert "Spending 2 BP takes it to 0" in advice
