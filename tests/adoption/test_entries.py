"""Which entries are proposed for which records."""

from datetime import UTC, date, datetime, timedelta

import pytest

from tests.support.adoption import proposal_for, proposals
from tests.support.export import export_xml
from wikibot.adoption import planner
from wikibot.adoption.survey import survey
from wikibot.errors import WikibotError

DAY = date(2024, 8, 1)
"""By now, a character approved on 2024-01-24 has had four time awards."""
APPROVED = "{{BP entry|type=approved|date=2024-01-24}}"


def sheet(fields=""):
    return "{{FFaD sheet|combat=2" + fields + "}}"


def opening(bp, day="2024-07-31"):
    return f"{{{{BP entry|type=opening|date={day}|bp={bp}}}}}"


@pytest.fixture
def plan(tmp_path):
    def plan(history, **options):
        (tmp_path / "export.xml").write_text(export_xml(history), encoding="utf-8")
        return proposals(tmp_path / "export.xml", **{"staff": ("Staffer",), "as_of": DAY, **options})

    return plan


@pytest.mark.parametrize(
    ("fields", "around", "kept", "remark"),
    [
        ("|bp earned=17", "", 17, ""),
        ("|bp earned=<s>16</s> '''17''' BP", "", 17, ""),
        ("|bp earned=17|bp spent=2|fortune=15", "", 17, ""),
        ("|bp spent=2|fortune=–1", "", 1, "the 2 BP spent plus the −1 left"),
        ("|fortune=9", "", 11, "the 2 BP spent plus"),
        ("|bp=17 earned, 15 unspent", "", 17, ""),
        ("", "\n== BP log ==\n* Start: +10\n* The Fair, +1\n* Staff grant, +2", 13, "10 + 1 + 2 = 13"),
        ("", "\n'''Total BP earned:''' 17", 17, ""),
        ("", "\nBP: earned 17 / spent 2", 17, ""),
        ("|bp earned=n/a", "", None, "starts with the derived 14 BP"),
    ],
)
def test_a_kept_total(plan, fields, around, kept, remark):
    proposal = plan({"Wren": [("2024-01-24", "Alice", sheet(fields) + around)]})["Wren"]
    assert proposal.entries == [APPROVED, *([] if kept is None else [opening(kept)])]
    assert (proposal.derived, proposal.after.earned) == (14, 14 if kept is None else kept)
    assert remark in " ".join(proposal.remarks)
    assert proposal.after.next_award == date(2024, 11, 30)


@pytest.mark.parametrize(
    ("fields", "around", "reason"),
    [
        ("|bp earned=lots", "", "is not a number of BP"),
        ("|bp earned=12/14", "", "is not a number of BP"),
        ("|bp earned={{#expr:10+4}}", "", "is not a number of BP"),
        ("|bp earned=17", "\nBP earned: 18", "differs from the 17"),
        ("|bp earned=0", "", "may leave out the starting 10 BP"),
        ("|bp earned=17|bp spent=5", "", "says 5 BP spent, but what was read costs 2"),
        ("|bp earned=17|bp spent=2|fortune=1", "", "plus the 1 left, not 17"),
        ("|bp=17", "", "was not understood"),
        ("", "\n* Iron Grip (+2, 2 BP)", "was not understood"),
        ("", "\nCombat: 1", "differs from what the page gives elsewhere"),
        ("", "\n{{/Stats}}", "Wren/Stats does not exist"),
        ("|bp=3", "", "was not understood"),
        ("|bp=14|fortune=3", "", "was not understood"),
        ("|fortune=3|craft=?", "", "“?” is not a rank"),
        ("|xp=17", "", "has a label that is not known"),
        ("", "\nShe has 17 BP by now.", "was not understood"),
        ("|approved=03/04/2024", "", "is ambiguous"),
        ("|approved=4 March", "", "four-digit year"),
        ("|approved=pending", "", "is not a date"),
        ("|approved=2025-01-01", "", "in the future"),
        ("", "\n== BP log ==\n* Raised Combat to 2", "is not one amount"),
        ("", "\n{{Retired}} She left in the spring.", "retired, and the page gives no total"),
        ("", "\n[[Category:Inactive characters]]", "not in play"),
        ("|craft=[[1", "", "is broken"),
        ("", sheet(), "second sheet"),
    ],
)
def test_what_is_unclear_is_held(plan, fields, around, reason):
    proposal = plan({"Wren": [("2024-01-24", "Alice", sheet(fields) + around)]})["Wren"]
    assert (proposal.result, proposal.entries, proposal.paste) == ("held", [], [])
    assert reason in proposal.reason


@pytest.mark.parametrize("written", ["4 March 2023", "[[User:Staffer|Staffer]] 10:06, 4 March 2023 (UTC)"])
def test_the_approval_date_is_the_mapped_field(plan, tmp_path, written):
    (tmp_path / "wikibot.toml").write_text(
        '[templates.ffad]\nnames = ["Held"]\nfields = { Seit = "approved", Punkte = "bp earned" }'
    )
    proposal = plan({"Wren": [("2024-01-24", "Alice", f"{{{{Held|combat=1|Seit={written}|Punkte=20}}}}")]})[
        "Wren"
    ]
    assert proposal.entries == ["{{BP entry|type=approved|date=2023-03-04}}", opening(20)]


def test_plots_and_grants_are_in_the_derived_total_and_not_paid_again(plan):
    kept = sheet("|bp earned=20")
    proposal = plan(
        {
            "Wren": [
                ("2024-01-24", "Alice", kept),
                ("2024-03-01", "Staffer", kept + "{{BP entry|grant|bp=2}}"),
            ],
            "Fair": [("2024-05-12", "Staffer", "{{TP|date=2024-05-12|characters=[[Wren]]}}")],
        }
    )["Wren"]
    assert (proposal.derived, proposal.after.earned) == (17, 20)


def test_an_award_that_falls_on_the_day_is_not_added_to_the_kept_total(plan):
    history = {"Wren": [("2024-01-24", "Alice", sheet("|bp earned=20"))]}
    proposal = plan(history, as_of=date(2024, 7, 31))["Wren"]
    assert (proposal.entries[1], proposal.after.earned) == (opening(19, "2024-07-30"), 20)


def test_a_game_from_a_file_is_adopted_in_its_own_terms(plan, tmp_path):
    (tmp_path / "wikibot.toml").write_text('games = ["dots"]', "utf-8")
    ranks = "== Attributes ==\n* Strength 3\n* Wits ●●\n* Stamina 2\n== Skills ==\n* Lore 4\n* Will: 1\n"
    totals = {"Stated": "XP earned: 12\nXP spent: 8", "Left": "XP left: 4", "None": ""}
    found = plan(
        {title: [("2024-01-01", "Alice", ranks + text)] for title, text in totals.items()},
        pages=tuple(totals),
    )
    assert {title: p.result for title, p in found.items()} == {
        "Stated": "adopt",
        "Left": "held",
        "None": "held",
    }
    after = found["Stated"].after
    assert (after.game, after.earned, after.spent, after.findings) == ("dots", 12, 8, ())
    assert "| skills =\n* Lore 4\n* Will: 1\n| player = Alice\n| xp earned = 12" in found["Stated"].template


def test_staffs_own_opening_stands(plan):
    proposal = plan({"Wren": [("2024-01-24", "Staffer", sheet("|bp earned=20") + opening(12))]})["Wren"]
    assert (proposal.entries, proposal.after.earned) == ([APPROVED], 12)


def test_a_sheet_approved_by_hand_gets_its_opening_only_when_named(plan):
    history = {"Wren": [("2024-01-24", "Staffer", sheet("|bp earned=20") + APPROVED)]}
    assert plan(history)["Wren"].result == "done"
    assert plan(history, pages=("Wren",))["Wren"].entries == [opening(20)]


def test_a_draft_that_waits_for_approval_is_not_approved_in_bulk(plan):
    found = plan(
        {
            "Before": [("2024-01-01", "Bob", sheet())],
            "Wren": [("2024-01-24", "Staffer", sheet() + APPROVED)],
            "Draft": [("2024-07-01", "Bob", sheet())],
            "Copied in": [("2024-07-01", "Bob", sheet("|bp earned=20"))],
        }
    )
    results = {title: proposal.result for title, proposal in found.items()}
    assert results == {"Before": "adopt", "Wren": "done", "Draft": "held", "Copied in": "adopt"}


def test_a_page_that_is_new_among_old_ones_is_a_newcomers(plan):
    now = f"{datetime.now(UTC) - timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}"
    new = {"New": [(now, "Bob", sheet("|bp earned=99"))]}
    both = new | {"Wren": [("2024-01-24", "Alice", sheet())]}
    held = plan(both, as_of=None)["New"]
    assert (held.result, held.entries, len(held.paste)) == ("held", [], 2)
    assert plan(both, as_of=None, pages=("New", "Wren"))["New"].result == "adopt"
    assert plan(new, as_of=None)["New"].result == "adopt"


@pytest.mark.parametrize("left_open", ["<!-- to do", "<nowiki>", "<includeonly>"])
def test_entries_are_not_put_inside_what_a_player_left_open(tmp_path, left_open):
    proposal = proposal_for(tmp_path, f"Combat: 2\nBP earned: 17\n{left_open}")
    assert (proposal.result, proposal.after.earned) == ("adopt", 17)
    assert proposal.text(proposal.entries).endswith(left_open)


def test_an_export_previews_pages_with_no_template(plan):
    history = {
        "Wren": [("2024-01-24", "Alice", "Combat: 2\nBP earned: 17\n[[Category:Heroes]]")],
        "Osk": [("2024-01-24", "Bob", "Combat: 1")],
        "Fair": [("2024-05-12", "Staffer", "{{TP|date=2024-05-12|characters=[[Wren]]}}")],
    }
    assert plan(history) == {}
    assert plan(history, pages=("Osk",))["Osk"].template == "{{FFaD sheet\n| combat = 1\n| player = Bob\n}}"
    (wren,) = plan(history, categories=("Heroes",)).values()
    assert (wren.entries, wren.derived) == ([APPROVED, opening(17)], 15)
    with pytest.raises(WikibotError, match="no page Nobody"):
        plan(history, pages=("Nobody",))


def test_a_mapped_infobox_is_filled_in_from_its_subpage_and_its_other_fields(plan, tmp_path):
    (tmp_path / "wikibot.toml").write_text(
        'ignore_fields = ["old stats"]\n[templates.ffad]\nnames = ["Infobox"]\nfields.might = "sheet"'
    )
    infobox = "{{Infobox\n| player = Bob\n| might = Prowess 1, Strength 1\n}}\n"
    found = plan(
        {
            "Wren": [("2024-01-24", "Alice", infobox + "{{/Stats}}")],
            "Wren/Stats": [("2024-01-24", "Alice", "Presence 1 / Resolve 0")],
            "Osk": [("2024-01-24", "Alice", infobox + "[[Osk/Sheet|Sheet]], [[/Old stats]], [[/Gallery]]")],
            "Osk/Sheet": [("2024-01-24", "Alice", "* Combat 2")],
            "Osk/Old stats": [("2024-01-24", "Alice", "* Craft 2")],
            "Tam": [("2024-01-24", "Alice", "{{Infobox|age=60}}")],
        },
        pages=("Wren", "Wren/Stats", "Osk", "Tam"),
    )
    assert {title: (p.result, p.after and p.after.spent) for title, p in found.items()} == {
        "Osk": ("adopt", 4),
        "Tam": ("held", 0),
        "Wren": ("adopt", 3),
        "Wren/Stats": ("no-sheet", None),
    }
    assert found["Wren"].after.player == "Bob"


def test_a_subpage_with_ranks_is_read_whatever_leads_to_it(plan, tmp_path):
    (tmp_path / "wikibot.toml").write_text(
        'ignore_fields = ["diary", "tabs"]\ntemplates.ffad.fields.Details = "sheet"'
    )
    stats = [("2024-01-24", "Alice", "Prowess 1, Health 1, Craft 1")]
    history = {"Wren/Stats": stats, "Osk/Details": stats, "Osk/Diary": [("2024-01-24", "Bob", "Got 3 BP!")]}
    history["Wren"] = [("2024-01-24", "Alice", "{{Tabs}}")]
    history["Osk"] = [("2024-01-24", "Bob", "[[/Details]], [[/Diary]]")]
    found = plan(history, pages=("Wren", "Osk"))
    assert [(proposal.result, proposal.after.spent) for proposal in found.values()] == [("adopt", 3)] * 2


def test_a_retired_character_keeps_its_total_and_earns_no_more(plan):
    proposal = plan({"Wren": [("2024-01-24", "Alice", "{{Retired}}" + sheet("|bp earned=12"))]})["Wren"]
    assert proposal.entries == [APPROVED, opening(12), "{{BP entry|type=retired|date=2024-07-31}}"]
    assert (proposal.after.status, proposal.after.earned, proposal.after.next_award) == ("retired", 12, None)


def test_a_total_on_a_subpage_that_a_player_has_just_edited_is_held(plan):
    now = f"{datetime.now(UTC) - timedelta(hours=1):%Y-%m-%dT%H:%M:%SZ}"
    stats = [("2024-01-24", "Alice", "Combat: 2"), (now, "Alice", "Combat: 2\nBP earned: 99")]
    history = {"Wren": [("2024-01-24", "Alice", "{{/Stats}}")], "Wren/Stats": stats}
    assert "Alice edited Wren/Stats" in plan(history, as_of=None, pages=("Wren",))["Wren"].reason


def test_a_page_that_the_reader_fails_on_does_not_stop_the_others(plan, monkeypatch):
    def failing(title, *arguments):
        return survey(title, *arguments) if title == "Wren" else 1 / 0

    monkeypatch.setattr(planner, "survey", failing)
    found = plan({title: [("2024-01-24", "Alice", sheet())] for title in ("Osk", "Wren")})
    assert (found["Wren"].result, found["Osk"].result) == ("adopt", "held")
    assert "a bug in the bot" in found["Osk"].reason


def test_a_retired_character_with_no_total_is_held(plan):
    text = "{{Retired}}\nShe left in March.\n" + sheet()
    (proposal,) = plan({"Wren": [("2024-01-24", "Alice", text)]}).values()
    assert (proposal.result, proposal.reason) == (
        "held",
        "The character is retired, and the page gives no total earned.",
    )
