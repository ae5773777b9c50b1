"""Who counts as staff, and when."""

import sqlite3
from contextlib import closing

import wikibot
from tests.support.bot import by_title, codes
from tests.support.hurried import InProcess
from tests.support.story import entry, plot, sheet

MONTHS = range(1, 8)


def monthly_grants(user):
    """One on the 15th of each month, so that a ledger shows when the user was staff."""
    grants = [entry(f"grant|2024-{month:02}-15|1") for month in MONTHS]
    return [(f"2024-{month:02}-15", user, sheet() + "".join(grants[:month])) for month in MONTHS]


def months_as_staff(sheets):
    return {
        title: [int(line["date"][5:7]) for line in found["ledger"] if line["source"] == "grant"]
        for title, found in sheets.items()
    }


def sql(wiki, statement, *values):
    with closing(sqlite3.connect(next(wiki.folder.glob("db/my_wiki.sqlite")))) as database, database:
        database.execute(statement, values)


def change_rights(wiki, month, user, **change):
    """On the first of that month. The wiki logs it, and the log entry is then dated back."""
    wiki["Admin"].do("userrights", token="userrights", user=user, **change)
    latest = "(SELECT max(log_id) FROM logging)"
    sql(wiki, f"UPDATE logging SET log_timestamp = ? WHERE log_id = {latest}", f"2024{month:02}01000000")


def test_the_rights_log_tells_when_each_was_staff(wiki, tmp_path):
    for name in ("Temp", "Flagged"):
        wiki.maintain("createAndPromote", name, "throwaway-password-2")
    wiki.load(
        {user: monthly_grants(user) for user in ("Admin", "Staffer", "Alice", "Bob", "Temp", "Flagged")}
    )
    change_rights(wiki, 2, "Bob", add="sysop")
    change_rights(wiki, 3, "Bob", remove="sysop")
    change_rights(wiki, 5, "Bob", add="sysop")
    change_rights(wiki, 6, "Bob", add="bureaucrat")
    change_rights(wiki, 4, "Staffer", remove="sysop")
    change_rights(wiki, 6, "Alice", add="bureaucrat")
    change_rights(wiki, 1, "Flagged", add="sysop")
    change_rights(wiki, 3, "Flagged", add="bot")
    change_rights(wiki, 5, "Flagged", remove="bot")
    change_rights(wiki, 2, "Temp", add="sysop", expiry="2099-04-01T00:00:00Z")
    sql(wiki, "UPDATE logging SET log_params = replace(log_params, '20990401', '20240401')")
    sql(wiki, "UPDATE user_groups SET ug_expiry = '20240401000000' WHERE ug_expiry IS NOT NULL")

    assert months_as_staff(by_title(wikibot.audit(wiki=wiki.api))) == {
        "Admin": [1, 2, 3, 4, 5, 6, 7],
        "Staffer": [1, 2, 3],
        "Alice": [],
        "Bob": [2, 5, 6, 7],
        "Temp": [2, 3],
        "Flagged": [1, 2, 5, 6, 7],
    }

    (tmp_path / "wikibot.toml").write_text('staff.groups = ["bureaucrat"]')
    months = months_as_staff(by_title(wikibot.audit(wiki=wiki.api, staff=["temp"])))
    assert (months["Alice"], months["Staffer"], months["Temp"]) == ([6, 7], [], [*MONTHS])


def test_named_accounts_have_dates_that_include_their_day(audit_history):
    config = """staff.accounts = [
        "old_hand",
        {name = "Bob", since = 2024-02-15, until = 2024-03-15},
        {name = "Bob", since = 2024-06-16},
    ]"""
    pages = {user: monthly_grants(user) for user in ("Old hand", "Bob", "Alice", "Staffer")}
    assert months_as_staff(audit_history(pages, config=config)) == {
        "Old hand": [*MONTHS],
        "Bob": [2, 3, 7],
        "Alice": [],
        "Staffer": [*MONTHS],
    }


def test_settings_on_the_wiki_yield_to_the_file_and_then_to_the_flags(wiki, tmp_path):
    bot = InProcess(tmp_path, wiki.api)
    settings = (
        '{"staff": {"accounts": ["Alice"]}, "rules": {"ffad": {"earning": {"starting": 20, "per_plot": 3}}}}'
    )
    wiki["Admin"].save("MediaWiki:Wikibot.json", settings)
    wiki["Alice"].save("Maren", sheet("prowess=25") + plot("Maren"))
    wiki["Bob"].save("Osk", sheet("abilities=Mind 2", "D6"))

    def earned(*paths, **options):
        return by_title(wikibot.audit(*paths, **options))["Maren"]["earned"]

    assert earned(wiki=wiki.api) == earned(wiki.export(tmp_path / "wiki.xml")) == 23
    bot.configure("rules.ffad.earning.starting = 15")
    assert earned(wiki=wiki.api) == 18
    (tmp_path / "new.toml").write_text("ffad.earning.starting = 11")
    assert earned(wiki=wiki.api, rules="new.toml") == 14

    [change] = bot("audit", "--rules", "new.toml", "--compare", "--format", "json").data["changes"]
    assert change["title"] == "Maren"
    assert (change["before"]["earned"], change["before"]["verdict"]) == (18, "ok")
    assert (change["after"]["earned"], change["after"]["verdict"]) == (14, "error")


def test_what_the_wiki_does_to_a_history_or_an_export_omits_vouches_for_nothing(wiki, tmp_path):
    staff, alice, bob = wiki["Staffer"], wiki["Alice"], wiki["Bob"]
    start, forged = sheet("player=Alice") + entry("approved"), entry("grant||50")
    for title in ("Subst", "Idle subst", "Rollback", "Undo", "Gap", "Protected", "Model"):
        staff.save(title, start)

    alice.append("Subst", "{{subst:Gift}}")
    alice.save("Template:Gift", forged)
    staff.append("Subst", "Welcome!")
    alice.append("Idle subst", "{{subst:Nothing}}")
    staff.append("Idle subst", entry("grant||2"))

    for title in ("Rollback", "Undo"):
        alice.append(title, forged)
        blanking = bob.save(title, "Boo")
    staff.do("rollback", token="rollback", title="Rollback", user="Bob")
    staff.do("edit", title="Undo", undo=blanking)

    missing = alice.append("Gap", forged)
    staff.append("Gap", "Welcome!")
    # Restoring goes by the second, so the revision that is to stay deleted gets one of its own.
    sql(wiki, "UPDATE revision SET rev_timestamp = '20240101000000' WHERE rev_id = ?", missing)
    kept = {revision["timestamp"] for revision in staff.history("Gap") if revision["revid"] != missing}
    staff.do("delete", title="Gap")
    staff.do("undelete", title="Gap", timestamps="|".join(kept))

    alice.append("Protected", forged)
    staff.do("protect", title="Protected", protections="edit=sysop", reason="See [[Marn]]")
    staff.save("Bell", plot("[[Marn]]"))
    for model in ("text", "wikitext"):
        summary = "Alice moved page [[Marn]] to [[Model]]"
        alice.save("Model", start, contentmodel=model, summary=summary)

    live = wikibot.audit(wiki=wiki.api)
    for report in (live, wikibot.audit(wiki.export(tmp_path / "wiki.xml"), staff=["Staffer"])):
        assert {title: (found["earned"], codes(found)) for title, found in by_title(report).items()} == {
            **dict.fromkeys(("Subst", "Rollback", "Undo", "Gap", "Protected"), (10, ["pending-claim"])),
            "Idle subst": (12, ["leftover-subst"]),
            "Model": (10, []),
        }
        assert [finding["code"] for finding in report["findings"]] == ["unknown-character"]
        assert any("History is incomplete for Gap" in notice for notice in report["notices"])
    assert "subst:" in by_title(live)["Subst"]["findings"][0]["message"]

    current = wikibot.audit(wiki.export(tmp_path / "current.xml", current_only=True), staff=["Staffer"])
    found = by_title(current)["Idle subst"]
    assert (found["earned"], found["status"], found["history"]) == (10, "draft", "partial")
    assert "history before that edit is incomplete" in found["findings"][0]["message"]
    assert any("could not be verified" in notice for notice in current["notices"])
