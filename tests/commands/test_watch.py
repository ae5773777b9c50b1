"""Watching. A story is a generator, which goes on one step each time the bot waits for its next look."""

import inspect
import json
import os
import random
import re
from collections.abc import Generator
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.bot import Bot
from tests.support.challenges import CLIMB, DEGREES, results
from tests.support.choices import follow, links_on
from tests.support.mediawiki import BOT_PASSWORD
from tests.support.proxy import status
from tests.support.sheets import APPROVED, EARNED, add_sheets, counts, saved_by_bot, sheet
from wikibot.auditing.context import AuditContext
from wikibot.commands import jobs
from wikibot.commands.workspace import Workspace
from wikibot.config.options import Options
from wikibot.mediawiki.client import Client
from wikibot.mediawiki.credentials import Credentials
from wikibot.sources.base import Selection
from wikibot.sources.live import LiveWiki


def test_a_save_gets_a_note_within_ten_seconds_and_a_plot_pays_its_cast(wiki, proxy, clock, watch):
    add_sheets(wiki, "Maren")
    sent = []
    proxy.always(lambda _: sent.append(clock.monotonic()), lambda exchange: exchange.is_job("note"))

    def story():
        assert counts(wiki.text("Maren"))[0] == EARNED, "it catches up first"
        proxy.seen.clear()
        yield
        assert len(proxy.seen) == 1, "its own edits start no new pass"

        add_sheets(wiki, "Osk", combat=3)
        saved = clock.monotonic()
        yield
        assert "Combat is +3" in wiki.text("Talk:Osk")
        assert sent[0] - saved <= 7, "the poll, and a second each for the counts and the index"

        wiki["Staffer"].save("The Bell", "{{TP|date=2024-05-12|characters=[[Maren]]}}")
        yield
        assert [counts(wiki.text(title))[0] for title in ("Maren", "Osk")] == [EARNED + 1, EARNED]

    result = watch(story(), "--apply")

    assert (result.status, result.err) == (0, "")
    assert len({edit["comment"][-21:] for edit in wiki.edits_by()}) == result.out.count("\nRun ") == 3


def test_a_challenge_is_answered_within_ten_seconds_and_a_filtered_one_is_not_sent_again(
    wiki, proxy, clock, watch
):
    add_sheets(wiki, "Osk")
    sent, refusal = [], b'{"error": {"code": "abusefilter-disallowed", "info": "No."}}'

    def story():
        proxy.once(lambda _: sent.append(clock.monotonic()), lambda exchange: exchange.is_job("challenge"))
        wiki["Alice"].save("Scene", CLIMB)
        saved = clock.monotonic()
        yield
        assert results(wiki.text("Scene"))[0] in DEGREES and sent[0] - saved <= 5

        proxy.once(lambda exchange: exchange.answer(200, refusal), lambda e: e.is_job("challenge"))
        wiki["Alice"].save("Second", "".join(f"{CLIMB[:-2]}|kind={number}}}}}" for number in range(20)))
        yield
        wiki["Alice"].save("Elsewhere", "This starts a pass, which rolls differently.")
        yield
        assert sum(exchange.is_job("challenge") for exchange in proxy.seen) == 2

    watch(story(), "--apply")


def test_it_keeps_statements_and_ignores_its_own_edits_to_them(wiki, proxy, hurried, watch):
    hurried.apply("init", "--page", "Template:Wikibot statement")
    add_sheets(wiki, "Maren")

    def story():
        (title,) = saved_by_bot(wiki, "statement")
        proxy.seen.clear()
        yield
        assert len(proxy.seen) == 1

        wiki["Bob"].save(title, "Gone!")
        yield
        assert f"|bp earned={EARNED}" in wiki.text(title)

    assert watch(story(), "--apply").status == 0
    assert len(saved_by_bot(wiki, "statement")) == 2


def test_a_wrecked_note_is_one_failure_and_watching_goes_on(wiki, hurried, watch):
    add_sheets(wiki, "Osk", "Wren", combat=3)
    wiki["Bob"].save("Talk:Osk", f"<!-- wikibot note format={'9' * 4_400} -->")

    result = watch(iter([]), "--apply")

    assert (result.status, result.err) == (0, "")
    assert "Not saved Talk:Osk (note)" in result.out
    assert saved_by_bot(wiki, "note") == ["Talk:Wren"]


def test_a_mistake_in_the_settings_is_on_the_dashboard_until_it_is_mended(wiki, proxy, watch):
    add_sheets(wiki, "Maren")

    def story():
        wiki["Admin"].save("MediaWiki:Wikibot.json", '{"notfy": true}')
        yield
        assert "Did you mean notify?" in wiki.text("Project:Sheet audit")
        proxy.seen.clear()
        yield from range(2)
        assert len(proxy.seen) <= 3, "it only looks whether the page has changed"
        wiki["Admin"].save("MediaWiki:Wikibot.json", "{}")
        yield from range(2)

    assert watch(story(), "--apply").status == 0
    assert "Did you mean" not in wiki.text("Project:Sheet audit")


def test_a_player_does_not_wait_behind_a_backlog(wiki, proxy, hurried, watch):
    add_sheets(wiki, *"ABCDEF")
    proxy.before("counts", lambda: wiki["Alice"].save("Osk", sheet(combat=3)))

    assert watch(iter([]), "--apply", "--throttle", 5).status == 0

    titles = [edit["title"] for edit in wiki.edits_by()]
    assert titles[1:9] == ["A", "Osk", "Talk:Osk", "B", "C", "D", "E", "F"]


def test_it_pays_at_midnight_and_rides_out_outages(wiki, proxy, clock, watch, monkeypatch, caplog):
    class Calendar(datetime):
        day_now = datetime(2024, 1, 30, 23, 59, tzinfo=UTC)

        @classmethod
        def now(cls, zone):
            return cls.day_now

    monkeypatch.setattr("wikibot.mediawiki.client.Client.now", lambda client: Calendar.day_now)
    add_sheets(wiki, "Osk", entries="{{BP entry|approved|2024-01-24}}")

    def story():
        first = counts(wiki.text("Osk"))[0]
        Calendar.day_now = datetime(2024, 1, 31, tzinfo=UTC)
        yield
        assert counts(wiki.text("Osk"))[0] == first + 1

        proxy.always(status(503))
        wiki["Alice"].replace("Osk", "combat = 2", "combat = 1")
        yield from range(4)
        proxy.clear()
        yield from range(2)
        assert counts(wiki.text("Osk"))[1] == 3

        wiki["Alice"].replace("Osk", "combat = 1", "combat = 2")
        proxy.before("counts", lambda: wiki.configure("$wgReadOnly = 'Backup';"))
        yield
        wiki.configure()
        assert counts(wiki.text("Osk"))[1] == 3
        clock.sleep(60)
        yield
        assert counts(wiki.text("Osk"))[1] == 4

    assert watch(story(), "--apply").status == 0
    assert caplog.messages == [
        f"The wiki at {proxy.api} answers with HTTP 503. Watching goes on.",
        "Working again.",
    ]


def test_a_preview_max_edits_a_mistyped_page_and_sigterm_during_an_edit(wiki, proxy, hurried, watch):
    add_sheets(wiki, "A", "B", "C")

    def story():
        wiki["Bob"].save("Elsewhere", "Nothing to do with sheets.")
        yield

    preview = watch(story())
    assert (preview.status, preview.out.count("Would save A"), proxy.edits) == (0, 1, [])

    watch(story(), "--page", "Nobody").assert_could_not_run("Nobody")

    assert watch(story(), "--apply", "--max-edits", 2).status == 1
    assert (len(wiki.edits_by()), saved_by_bot(wiki, "counts")) == (2, ["A"])

    proxy.before("counts", lambda: process.terminate())
    with hurried.start("watch", "--apply") as process:
        out, err = process.communicate(timeout=120)
    assert (process.returncode, err) == (0, "")
    assert saved_by_bot(wiki, "counts") == ["A", "B"]
    assert "Saved B" in out
    assert "Not saved C (counts)" in out


def test_an_edit_costs_few_requests(wiki, proxy, hurried, watch):
    wiki.configure("$wgJobRunRate = 0;")
    hurried.apply("init")
    add_sheets(wiki, "Maren", "Osk")
    wiki["Staffer"].save("The Bell", "{{TP|date=2024-05-12|characters=[[Maren]], [[Nobody]]}}")
    wiki["Alice"].save("Scene", CLIMB)
    costs = []

    def story():
        yield
        for edit in [
            ("Osk", "Bottom.", "A story."),
            ("Osk", "combat = 2", "combat = 1"),
            ("Osk", "combat = 1", "combat = 3"),
            ("Main Page", "MediaWiki", "A tavern"),
        ]:
            wiki["Alice"].replace(*edit)
            proxy.seen.clear()
            yield
            costs.append(
                (len(proxy.seen), [re.search(r"wikibot (\w+),", e["summary"])[1] for e in proxy.edits])
            )

        wiki["Alice"].replace("Osk", "combat = 3", "combat = 2")
        proxy.before("counts", lambda: wiki["Bob"].save("User:SheetBot/Stop", "Stop!"))
        proxy.seen.clear()
        yield
        assert len(proxy.edits) == 1, "the stop page is read before each save"
        wiki["Bob"].save("User:SheetBot/Stop", "")
        yield
        assert "Combat is +3" not in wiki.text("Talk:Osk")

    assert watch(story(), "--apply").err == ""
    everything = ["counts", "note", "statement", "dashboard"]
    assert [saves for _, saves in costs] == [["statement"], everything, everything, []]
    # The dashboard is one page here. On a large wiki, up to two of its subpages take two requests each.
    # One request asks whether the edit has made the sheet private.
    assert max(requests for requests, _ in costs) <= 12
    assert costs[-1][0] <= 3


def test_a_new_sheet_or_plot_is_taken_in_without_listing_the_wiki_again(wiki, proxy, watch):
    add_sheets(wiki, "Maren")

    def story():
        proxy.seen.clear()
        add_sheets(wiki, "Osk")
        yield
        assert counts(wiki.text("Osk"))[0] == EARNED
        wiki["Staffer"].save("The Bell", "{{TP|date=2024-05-12|characters=[[Osk]], [[Tam]]}}")
        yield
        add_sheets(wiki, "Tam")
        yield
        assert [counts(wiki.text(title))[0] for title in ("Maren", "Osk", "Tam")] == [
            EARNED,
            *[EARNED + 1] * 2,
        ]
        assert not [e.form for e in proxy.seen if "generator" in e.form]

    assert watch(story(), "--apply").err == ""


def test_it_waits_for_a_dead_wiki_and_for_mended_settings_at_its_start(wiki, proxy, hurried, watch, caplog):
    add_sheets(wiki, "Maren")
    hurried.apply("run")
    add_sheets(wiki, "Osk")
    wiki["Admin"].save("MediaWiki:Custom-Wikibot.json", '{"notfy": true}')
    proxy.always(status(503))

    def story():
        assert "Waiting for it." in caplog.text
        proxy.clear()
        yield from range(2)
        assert "MediaWiki:Custom-Wikibot.json: unknown key notfy" in wiki.text("Project:Sheet audit")
        wiki["Admin"].save(
            "MediaWiki:Custom-Wikibot.json", '{"rules": {"ffad": {"earning": {"per_plot": 3}}}}'
        )
        wiki["Staffer"].save("The Bell", "{{TP|characters=[[Osk]]}}")
        yield from range(2)
        assert counts(wiki.text("Osk"))[0] == EARNED + 3 and "notfy" not in wiki.text("Project:Sheet audit")

    result = watch(story(), "--apply")
    assert result.status == 0 and result.out.startswith("Watching http")


def test_init_adopt_and_undo_work_beside_it_and_a_second_run_does_not(wiki, proxy, watch, tmp_path):
    add_sheets(wiki, "Maren")
    other = Bot(tmp_path, proxy.api)

    def story():
        other("run", "--apply").assert_could_not_run("Another wikibot run")
        installed = other("init", "--page=Template:TP", "--apply", "--format=json").data
        assert wiki.text("Template:TP")
        other.apply("undo", installed["run"])
        wiki["Alice"].save("Wren", "Prowess: 2\nCombat: 1")
        Bot(tmp_path, proxy.api, "Admin").apply("adopt", "--page=Wren")
        yield
        assert counts(wiki.text("Wren"))[0] is not None and not wiki.text("Template:TP")

    assert watch(story(), "--apply").err == ""


def test_a_note_is_mended_on_a_talk_page_to_which_another_sheet_was_moved(wiki, watch):
    add_sheets(wiki, "Osk", combat=3)
    add_sheets(wiki, "Wren", entries=APPROVED + "{{BP entry|retired|2024-09-01}}")
    wiki["Alice"].do("move", to="Talk:Osk", **{"from": "Wren"})

    def story():
        for title in ("Osk", "Talk:Osk"):
            wiki["Alice"].append(title, "More.")
            yield
        wiki["Bob"].replace("Talk:Osk", "Combat is +3", "All is well")
        yield
        assert "Combat is +3" in wiki.text("Talk:Osk")

    assert watch(story(), "--apply").err == ""


def test_a_first_approval_lets_an_earlier_plot_pay_the_name_on_the_sheet(wiki, watch):
    wiki["Alice"].save("Wren", sheet().replace("| combat", "| name = Tam\n| combat"))
    wiki["Staffer"].save("The Bell", "{{TP|date=2024-05-12|characters=[[Tam]]}}")

    def story():
        before = counts(wiki.text("Wren"))[0]
        assert "matches no character" in wiki.text("Project:Sheet audit")
        wiki["Staffer"].append("Wren", "{{BP entry|approved}}")
        yield
        assert counts(wiki.text("Wren"))[0] == before + 1
        assert "matches no character" not in wiki.text("Project:Sheet audit")

    assert watch(story(), "--apply").err == ""


@pytest.mark.parametrize("is_listed_late", [False, True])
def test_what_the_wiki_changes_as_it_saves_counts_is_nobody_elses_work(wiki, proxy, watch, is_listed_late):
    add_sheets(wiki, "Osk", entries=APPROVED + "{{BP entry|grant|2024-03-01|bp=2}}")

    def without_the_bots_edits(exchange):
        def change(body):
            reply = json.loads(body)
            changes = reply["query"]["recentchanges"]
            changes[:] = [each for each in changes if each["user"] != "SheetBot"]
            return json.dumps(reply).encode()

        exchange.pass_on(change)

    def story():
        wiki["Alice"].replace("Osk", "combat = 2", "combat = 1")
        wiki.configure(
            "$wgHooks['ParserPreSaveTransformComplete'][] = function ($parser, &$text) {"
            " $text = str_replace('bp=2', 'bp=9', $text); };"
        )
        yield
        wiki.configure()
        assert "bp=9" in wiki.text("Osk")
        if is_listed_late:
            proxy.always(without_the_bots_edits, lambda e: e.form.get("list") == "recentchanges")
            wiki["Staffer"].append("Osk", "More.")
        yield
        assert "by SheetBot" in wiki.text("Talk:Osk")
        assert counts(wiki.text("Osk"))[0] == EARNED + 2

    assert watch(story(), "--apply").err == ""


@pytest.mark.parametrize("seed", range(int(os.environ.get("WATCH_SEEDS", "1"))))
def test_it_leaves_nothing_for_a_fresh_run_to_do(wiki, proxy, hurried, watch, monkeypatch, tmp_path, seed):
    dice, days_passed, real_now = random.Random(seed), [], LiveWiki.now
    # Only the date of the audit moves on. Recent changes must still be asked for by the wiki's real time.
    monkeypatch.setattr(LiveWiki, "now", lambda source: real_now(source) + timedelta(sum(days_passed)))
    wiki.configure("$wgJobRunRate = 0;")
    alice, bob, staffer, admin = (wiki[name] for name in ("Alice", "Bob", "Staffer", "Admin"))
    hurried.apply("init", "--page", "Template:Wikibot statement", "--page", "User:SheetBot/preload/entry.css")
    sheets = ["Maren", "Osk", "Wren"]
    add_sheets(wiki, *sheets, entries="{{BP entry|approved|2024-01-24}}")
    staffer.save("The Bell", "{{TP|date=2024-05-12|characters=[[Maren]], [[Tam]]}}")

    def rewrite(title):
        alice.save(title, re.sub(r"combat = \d", f"combat = {dice.randrange(4)}", wiki.text(title)) + " And.")

    def move(title):
        sheets[sheets.index(title)] = f"{title} II"
        alice.move(title, f"{title} II")

    def decide(title):
        alice.append(title, "{{BP entry|grant|2024-03-01|bp=2}}")
        yield
        links = links_on(wiki, "Project:Sheet audit")
        follow(staffer, next(links[page, label] for page, label in links if label.startswith("Accept")))

    def blank_and_restore(title):
        text = wiki.text(title)
        bob.save(title, "Gone.")
        yield
        alice.save(title, text)

    def promote(title):
        bob.append(title, "{{BP entry|grant|2024-04-01|bp=1}}")
        admin.do("userrights", token="userrights", user="Bob", add="sysop")
        yield
        bob.append(title, "{{BP entry|grant|2024-04-02|bp=3}}")

    def wipe_note(title):
        alice.save(title, re.sub(r"combat = \d", "combat = 3", wiki.text(title)))
        yield
        alice.append(dice.choice(sheets), "More.")
        yield
        bob.save(f"Talk:{title}", "Hello.")

    events = [
        rewrite,
        wipe_note,
        lambda title: [rewrite(title), rewrite(title)],
        move,
        decide,
        blank_and_restore,
        promote,
        lambda title: staffer.append("The Bell", f"{{{{TP|name=B|date=2024-06-01|characters=[[{title}]]}}}}"),
        lambda title: staffer.save("Tam", f"#REDIRECT [[{title}]]"),
        lambda title: staffer.save("The Mill", f"{{{{TP|date=2024-07-01|characters=[[{title}]]}}}}"),
        lambda title: admin.do("delete", title=sheets.pop(sheets.index(title))),
        lambda title: admin.save("MediaWiki:Wikibot.json", '{"notify": true, "players": {"max_active": 1}}'),
        lambda title: [bob.save("Brief", sheet(combat=3)), bob.save("Brief", "No more.")],
        lambda title: bob.save(dice.choice(saved_by_bot(wiki, "statement")), "Mine."),
        lambda title: bob.save("Project:Sheet audit", "Wiped."),
        lambda title: days_passed.append(31),
    ]
    dice.shuffle(events)

    def story():
        for number, event in enumerate(events):
            steps = event(dice.choice(sheets))
            yield from steps if isinstance(steps, Generator) else ()
            yield
            assert left_to_do(tmp_path / f"fresh {number}") == [], inspect.getsource(event)

    def left_to_do(cache):
        with monkeypatch.context() as patch:
            patch.setenv("WIKIBOT_CACHE_DIR", str(cache))
            source = LiveWiki(Client(wiki.api, Credentials("SheetBot@wikibot", BOT_PASSWORD)))
            workspace = Workspace(
                source, AuditContext.of(source, Options(is_for_pages=True)), Selection(), None
            )
            jobs.carry_out(workspace, jobs.run(workspace, allow_decrease=False))
        return [(o.title, o.job, o.reason) for o in workspace.outcomes if o.status != "skipped"]

    result = watch(story(), "--apply")
    assert (result.status, result.err) == (0, ""), result.err
