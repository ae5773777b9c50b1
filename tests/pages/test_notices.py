"""Notices on players' talk pages."""

from datetime import UTC, datetime, timedelta

from tests.support.sheets import add_sheets, saved_by_bot, sheet


def has_new_messages(person):
    return person.call("query", meta="userinfo", uiprop="hasmsg")["query"]["userinfo"]["messages"]


def notices(bot, command):
    """The summary of each notice that this command sends, without its key."""
    return [edit["summary"].partition(": ")[2] for edit in bot.apply(command) if edit["job"] == "notice"]


def test_a_player_is_told_once_of_each_new_error_and_each_award(wiki, hurried):
    alice, staff = wiki["Alice"], wiki["Staffer"]
    staff.save("User talk:Alice", "Welcome!")
    alice._session.get(f"{wiki.url}/index.php?title=User_talk:Alice", timeout=60)
    add_sheets(wiki, "Osk", combat=3)
    assert notices(hurried, "run") == []
    assert not has_new_messages(alice)

    hurried.configure("notify = true")
    assert notices(hurried, "comment") == ["Something to fix on Osk"]
    assert has_new_messages(alice)
    assert not alice.history("User talk:Alice")[0]["minor"]

    alice.replace("Osk", "combat = 3", "combat = 4")
    staff.append("Osk", "{{BP entry|grant|2024-03-01|2}}")
    assert notices(hurried, "run") == ["BP awarded to Osk"], "a worse figure is the same error"
    assert "[[:Osk]] received 2 BP, for 16 in all." in wiki.text("User talk:Alice")

    alice.move("User talk:Alice", "User talk:Alice/Archive")
    alice.save("User talk:Alice", "A fresh page.")
    alice.save("Talk:Osk", "The note was archived.")
    alice.replace("Osk", "combat = 4", "combat = 2\n| athletics = 3")
    assert notices(hurried, "comment") == ["Something to fix on Osk"]

    staff.do("delete", title="User talk:Alice/Archive")
    staff.do("delete", title="User talk:Alice")
    assert notices(hurried, "comment") == []


def test_nobody_is_told_who_opted_out_has_no_account_or_would_get_old_news(wiki, hurried):
    wiki["Bob"].save("User talk:Bob", "{{bots|optout=all}}")
    players = {
        "Opted out": "Bob",
        "No account": "Nobody",
        "Odd": "[[a]]#<b>",
        "Old": "Alice",
        "Told": "Admin",
    }
    for title, player in players.items():
        wiki["Staffer"].save(title, sheet(combat=3, player=player))
    hurried.apply("comment", "--page", "Old")
    today = datetime.now(UTC).date()
    day = wiki.text("Talk:Old").partition("alert=")[2][:10]
    wiki["SheetBot"].replace("Talk:Old", day, str(today - timedelta(days=20)))

    hurried.configure("notify = true")
    hurried.apply("comment")

    assert saved_by_bot(wiki, "notice") == ["User talk:Admin"]
