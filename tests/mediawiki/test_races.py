"""People act between the bot's read and its write."""

from functools import partial

from tests.support.sheets import EARNED, add_sheets, counts, outcomes, saved_by_bot, sheet


def before_saving(proxy, title, action):
    """Act just before the bot's first edit to this page arrives."""

    def is_aimed_at_it(exchange):
        return exchange.is_edit and (exchange.form.get("title") == title or title in exchange.form["text"])

    proxy.once(
        lambda exchange: action(), lambda exchange: is_aimed_at_it(exchange) and not exchange.is_job("index")
    )


def test_counts_are_computed_again_whatever_happened_to_the_sheet(wiki, proxy, hurried):
    alice, staff = wiki["Alice"], wiki["Staffer"]
    races = {
        "Adjacent": lambda title: alice.replace(title, "grey", "green"),
        "Merged prose": lambda title: alice.replace(title, "Top.", "New top."),
        "Merged purchase": lambda title: alice.replace(title, "combat = 2", "combat = 1"),
        "Merged grant": lambda title: staff.append(title, "{{BP entry|grant|2024-03-01|2}}"),
        "Merged fine": lambda title: staff.append(title, "{{BP entry|grant|2024-03-01|-3}}"),
        "Same account": lambda title: wiki["SheetBot"].replace(title, "grey", "green"),
        "Moved": lambda title: alice.move(title, "New home"),
        "Moved for good": lambda title: staff.move(title, "Only home", noredirect=1),
        "Deleted": lambda title: staff.do("delete", title=title),
        "Made anew": lambda title: (staff.do("delete", title=title), alice.save(title, "Another page.")),
        "Opted out": lambda title: alice.replace(title, "grey", "grey{{nobots}}"),
    }
    for title, race in races.items():
        staff.save(title, sheet().replace("Bottom.", f"<{title}>"))
        before_saving(proxy, f"<{title}>", partial(race, title))

    edits = hurried.apply("award")

    for title, change, figures in [
        ("Adjacent", "green", (EARNED, 4, 10)),
        ("Merged prose", "New top.", (EARNED, 4, 10)),
        ("Merged purchase", "combat = 1", (EARNED, 3, 11)),
        ("Merged grant", "grant", (EARNED + 2, 4, 12)),
        ("Merged fine", "grant", (EARNED - 3, 4, 7)),
        ("Same account", "green", (EARNED, 4, 10)),
        ("New home", "<Moved>", (EARNED, 4, 10)),
        ("Only home", "<Moved for good>", (EARNED, 4, 10)),
        ("Opted out", "{{nobots}}", (None, None, None)),
    ]:
        text = wiki.text(title)
        assert (title, change in text, counts(text)) == (title, True, figures)
    assert wiki.text("Moved") == "#REDIRECT [[New home]]"
    assert wiki.text("Moved for good") is wiki.text("Deleted") is None
    assert wiki.text("Made anew") == "Another page."
    assert outcomes(edits, "counts")["Deleted"] == "skipped: the sheet is gone"
    reported = [edit for edit in edits if edit["job"] == "counts" and edit["status"] == "saved"]
    assert len(reported) == len(saved_by_bot(wiki, "counts"))
    assert not any("basetimestamp" in edit for edit in proxy.edits)


def test_a_note_is_computed_again_whatever_happened_to_the_talk_page(wiki, proxy, hurried):
    bob, staff = wiki["Bob"], wiki["Staffer"]
    add_sheets(wiki, "Created", "Deleted", "Moved", "Replied", "Zealous", combat=3, player="Bob")
    for title in ("Deleted", "Moved", "Replied"):
        bob.save(f"Talk:{title}", f"About <{title}>")
    before_saving(proxy, "Talk:Created", lambda: bob.save("Talk:Created", "First!"))
    before_saving(proxy, "<Deleted>", lambda: staff.do("delete", title="Talk:Deleted"))
    before_saving(proxy, "<Moved>", lambda: bob.move("Moved", "New home"))
    before_saving(
        proxy,
        "<Replied>",
        lambda: (bob.append("Talk:Replied", ":A reply."), bob.replace("Zealous", "combat = 3", "combat = 2")),
    )

    edits = hurried.apply("comment", status=1)

    for title, words in {"Created": "First!", "New home": "<Moved>", "Replied": ":A reply."}.items():
        talk = wiki.text(f"Talk:{title}")
        assert words in talk
        assert talk.count("== Sheet audit ==") == 1
    assert wiki.text("Talk:Moved") == "#REDIRECT [[Talk:New home]]"
    assert wiki.text("Talk:Deleted") is None
    assert outcomes(edits, "note")["Talk:Deleted"] == "failed: the page was deleted or moved meanwhile"
    assert wiki.text("Talk:Zealous") is None, "it was fixed after the audit, before its turn came"


def test_an_edit_that_the_wiki_saves_late_is_counted_and_not_doubled(wiki, proxy, hurried):
    add_sheets(wiki, "Osk", combat=3)
    wiki["Bob"].save("Talk:Osk", "Hello.")
    delayed = []
    proxy.once(lambda exchange: (delayed.append(exchange), exchange.hang_up()), lambda e: e.is_edit)
    proxy.before("note", lambda: (delayed[0].ask_wiki(), wiki["Bob"].append("Talk:Osk", ":A reply.")))

    edits = hurried.apply("comment")

    assert [edit["status"] for edit in edits] == ["saved"]
    assert wiki.text("Talk:Osk").count("== Sheet audit ==") == 1
    assert wiki.text("Talk:Osk").endswith(":A reply.")


def test_a_sheet_that_never_holds_still_is_given_up(wiki, proxy, hurried, monkeypatch):
    monkeypatch.setattr("wikibot.mediawiki.gate._TRIES", 4)
    add_sheets(wiki, "Busy")
    proxy.always(lambda _: wiki["Alice"].replace("Busy", "grey", "grey!"), lambda e: e.is_job("counts"))

    edits = hurried.apply("award", status=1)

    assert "the page kept changing" in outcomes(edits, "counts")["Busy"]
    assert "grey!!" in wiki.text("Busy")


def test_killed_as_each_edit_is_saved_the_next_run_finishes_with_nothing_doubled(wiki, proxy, hurried):
    hurried.configure("notify = true")
    wiki["Staffer"].save("Osk", sheet(combat=3))
    running = []

    def kill(exchange):
        exchange.ask_wiki()
        running[-1].kill()
        exchange.hang_up()

    proxy.always(kill, lambda exchange: exchange.is_edit)
    jobs = [
        "index",
        "counts",
        "index",
        "note",
        "notice",
        "dashboard",
        "dashboard",
    ]  # The time, and then the page.
    for _ in jobs:
        with hurried.start("run", "--apply") as process:
            running.append(process)
            process.communicate(timeout=120)
        assert process.returncode < 0

    assert hurried.apply("run") == []
    assert [len(saved_by_bot(wiki, job)) for job in jobs] == list(map(jobs.count, jobs))
    assert counts(wiki.text("Osk")) == (EARNED, 5, 9)
