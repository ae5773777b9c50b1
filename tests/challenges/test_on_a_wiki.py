"""Each request is rolled once, whatever people and the network do to it."""

import json
import re
import shutil

import pytest

from tests.support.challenges import CLIMB, DEGREES, answers, ask, log_of, results
from tests.support.proxy import FAULTS
from tests.support.rendered import visible
from tests.support.sheets import outcomes, sheet
from tests.support.traffic import recorded


@pytest.fixture
def run(wiki, hurried):
    """Osk is Alice's and Maren is Bob's. Runs the bot with an empty cache, and says what became of scenes."""
    wiki["Staffer"].save("Osk", sheet(player="Alice"))
    wiki["Staffer"].save("Maren", sheet(player="Bob"))

    def run(status=0):
        shutil.rmtree(hurried.env["WIKIBOT_CACHE_DIR"], ignore_errors=True)
        return outcomes(hurried.apply("run", status=status), "challenge")

    return run


def test_an_answer_survives_whatever_players_do_to_it(wiki, hurried, run):
    alice, asked = wiki["Alice"], f"== Cliff ==\nOsk climbs.\n{CLIMB}\n\n== Later ==\nRain."
    alice.save("Scene", asked)
    preview = hurried("run", "--format", "json").out
    assert "a preview rolls nothing" in preview and not re.search("success|failure", preview)
    assert run() == {"Scene": "saved"}
    answered, [answer] = wiki.text("Scene"), answers(wiki.text("Scene"))
    assert answer["result"] in DEGREES and answer["by"] == "Alice"
    assert answers(wiki.text(log_of(answer))) == [answer]
    assert hurried.apply("run") == []

    alice.save("Scene", asked)
    run()
    assert wiki.text("Scene") == answered

    alice.replace("Scene", f"result={answer['result']}", "result=total victory")
    alice.replace("Scene", "Hard", "Trivial")
    run()
    assert answers(wiki.text("Scene")) == [answer]
    assert "<!-- Put back. It had been changed to difficulty: Trivial; result: total victory" in wiki.text(
        "Scene"
    )

    alice.save("Scene", "Nothing happened. <!--")
    alice.save(log_of(answer), "{{nobots}} Nor here.")
    alice.move("Scene", "Elsewhere")
    alice.move(log_of(answer), "Attic")
    alice.save(log_of(answer), "{{nobots}} I never rolled. ~~~~")
    run()
    assert answers(wiki.text("Elsewhere")) == answers(wiki.text(log_of(answer))) == [answer]
    assert "Template:Challenge" in wiki.html("Elsewhere") and "I never rolled." in wiki.text(log_of(answer))

    call = re.search(r"\{\{Challenge.*\}\}", answered)[0]
    forged = call.replace(f"result={answer['result']}", "result=total victory")
    alice.save("Other", "\n".join([call, forged, f"{CLIMB[:-2]}|result=success}}}}"]))
    alice.save("Elsewhere", f"{call}\n{call}")
    run()
    assert [a.get("unverified") for a in answers(wiki.text("Other"))] == ["copy", "typed", "typed"]
    assert [a.get("unverified") for a in answers(wiki.text("Elsewhere"))] == [None, "copy"]
    assert answers(wiki.text(log_of(answer))) == [answer]
    assert hurried.apply("run") == []


def test_an_answer_survives_whatever_an_admin_does_to_it(wiki, hurried, run):
    admin = wiki["Admin"]
    wiki["Alice"].save("Scene", CLIMB)
    first_run = hurried("run", "--apply", "--format", "json").data["run"]
    [answer] = answers(wiki.text("Scene"))

    undone = outcomes(hurried.apply("undo", first_run), "undo")
    assert undone["Scene"] == "skipped: a roll is never taken back"
    assert answers(wiki.text("Scene")) == [answer]

    admin.do("delete", title=log_of(answer))
    run()
    assert answers(wiki.text(log_of(answer))) == [answer]

    admin.do("rollback", token="rollback", title="Scene", user="SheetBot")
    admin.hide("Scene", admin.history("Scene")[1]["revid"], "content|user|comment")
    run()
    assert answers(wiki.text("Scene")) == [answer]

    admin.do("delete", title="Scene")
    wiki["Alice"].save("Scene", f"Again.\n{CLIMB}")
    run()
    assert answers(wiki.text("Scene")) == [answer]

    wiki["Alice"].save("Scene", "Wiped.")
    run()
    assert answers(wiki.text("Scene")) == [answer]

    admin.save("Scene", "Archived.")
    assert run() == {}
    assert answers(wiki.text(log_of(answer))) == [answer]


def test_who_asked_and_the_build_come_from_the_history(wiki, hurried, run):
    alice, bob = wiki["Alice"], wiki["Bob"]
    hurried.configure("challenges_per_hour = 3")
    bob.save("Scene", ask("Osk", attribute="Prowess", difficulty="Average"))
    # Alice's value is 1 when she asks, and far higher by the time that the bot comes.
    alice.replace("Osk", "| age", "| health = -50\n| age")
    alice.append("Scene", ask("Osk", attribute="Health", difficulty="Impossible"))
    alice.replace("Osk", "-50", "500")
    before = wiki.text("Scene")
    bob.save("Scene", "Gone.")
    wiki["Staffer"].save("Scene", before)
    run()
    forged, own = answers(wiki.text("Scene"))
    assert forged["refused"].startswith("Bob asked for Osk, and only its owner, Alice,")
    assert (own["by"], own["result"]) == ("Alice", "spectacular failure")
    assert own["remark"] == "The sheet of Osk broke a rule, and was used as written."

    alice.replace("Osk", "health = 500", "health = 0")
    alice.replace("Scene", "Average", "Hard")
    alice.save("Second", f"{CLIMB}\n{CLIMB}")
    run()
    assert "refused" not in wiki.text("Scene") and answers(wiki.text("Scene"))[0]["by"] == "Alice"
    assert (
        answers(wiki.text("Second"))[1]["refused"]
        == "Alice has reached the limit of 3 challenges in an hour."
    )
    assert len(answers(wiki.text(log_of(own)))) == 3


def test_an_opponent_answers_with_the_build_that_was_challenged(wiki, run):
    wiki["Bob"].replace("Maren", "| age", "| health = -50\n| age")
    wiki["Alice"].save("Scene", ask("Osk", attribute="Prowess", opponent="[[Maren]]"))
    wiki["Bob"].replace("Maren", "| health = -50\n", "")
    wiki["Bob"].append("Scene", ask("Maren", attribute="Health", opponent="[[Osk]]"))
    run()
    first, second = answers(wiki.text("Scene"))
    assert "failure" not in first["result"] and "Maren broke a rule" in second["remark"]
    assert [answers(wiki.text(log_of(answer))) for answer in (first, second)] == [[first], [second]]


def test_an_answer_on_another_page_shows_with_its_challenge_and_a_transcluded_roll_is_a_copy(
    wiki, hurried, run
):
    hurried.apply("init", "--page", "Template:Challenge")
    wiki["Alice"].save("Scene", ask("Osk", attribute="Prowess", opponent="[[Maren]]"))
    run()
    wiki["Bob"].append("User talk:Bob", ask(answers=answers(wiki.text("Scene"))[0]["id"], attribute="Health"))
    run()
    [first] = answers(wiki.text("Scene"))
    assert first["result"] in {*DEGREES, "draw"} and answers(wiki.text(log_of(first))) == [first]
    assert wiki.text("User talk:Bob").count("Osk challenged Maren") == 1 and hurried.apply("run") == []

    for number in (1, 2):
        wiki["Alice"].save(f"User:Alice/{number}", CLIMB)
    wiki["Alice"].save("Cliff", "{{User:Alice/2}}")
    run()
    wiki["Alice"].move("User:Alice/2", "User:Alice/Best")
    wiki["Alice"].call("purge", titles="Cliff")
    assert "Copy This was asked in User:Alice/2" in visible(wiki.html("Cliff"))
    own = visible(wiki.html("User:Alice/Best"))
    assert "Copy" not in own and re.search("Tried once before .* in User:Alice/1", own)


def test_an_answer_gives_away_nothing_of_a_private_sheet(wiki, run):
    wiki.configure(
        "$wgHooks['getUserPermissionsErrors'][] = function ($title, $user, $action, &$result) {"
        " $result = 'badaccess-group0'; return $user->isRegistered() || $title->getText() !== 'Spy'; };"
    )
    wiki["Bob"].save("Spy", "{{FFaD sheet|name=Zebedee|powers=Venom (+2): biting}}")
    asked = (ask("Spy", attribute="Prowess", difficulty=5, **more) for more in ({}, {"power": "Flight"}))
    wiki["Bob"].save("Scene", "\n".join(asked))
    run()
    rolled, refused = answers(wiki.text("Scene"))
    assert rolled["result"] in DEGREES and refused["refused"].endswith("which is private.")
    wiki["Bob"].append("Spy", ask("Spy", attribute="Prowess", difficulty=5, power="Venom"))
    run()
    [secret] = answers(wiki.text("Spy"))
    wiki["Bob"].replace("Spy", f"result={secret['result']}", "result=triumph")
    run()
    assert answers(wiki.text("Spy")) == [secret] and secret["result"] in DEGREES
    assert not re.search("Zebedee|Venom|approved", wiki.text("Scene") + wiki.text(log_of(rolled)))


def test_a_full_log_goes_on_to_a_second_page_that_restores_its_answers_too(wiki, hurried, run):
    hurried.configure("challenges_per_hour = 101")
    alice = wiki["Alice"]
    alice.save("Scene", "\n".join(f"{CLIMB[:-2]}|kind={number}}}}}" for number in range(100)))
    run()
    log = log_of(answers(wiki.text("Scene"))[0])
    assert "Later challenges" not in wiki.html(log)

    alice.save("Second", CLIMB)
    run()
    [last] = answers(wiki.text("Second"))
    assert answers(wiki.text(log)) == answers(wiki.text("Scene"))
    assert answers(wiki.text(f"{log}/2")) == [last]
    alice.call("purge", titles=log)
    assert re.search(rf'Challenges/{last["sheet"]}/2">Later challenges', wiki.html(log))

    wiki["Admin"].do("delete", title="Second")
    alice.save("Second", CLIMB)
    run()
    assert answers(wiki.text("Second")) == [last]


def test_lost_replies_conflicts_and_merges_roll_once(wiki, proxy, hurried, run):
    alice = wiki["Alice"]
    alice.save("Scene", f"Top.\n\n\n{CLIMB}\n\n\nBottom.")
    forged = f"{CLIMB[:-2]}|id=1-1|result=success|by=Alice|time=2024-01-01 00:00:00|page=3|sheet=1}}}}"
    for fault in ("lost request", "503"):
        proxy.once(FAULTS[fault], lambda exchange: exchange.is_job("challenge"))
    proxy.before("challenge", lambda: alice.replace("Scene", "{{Challenge", "He climbs. {{Challenge"))
    proxy.before("challenge", lambda: alice.replace("Scene", "Bottom.", f"Bottom.\n{forged}"))
    proxy.once(FAULTS["lost reply"], lambda exchange: exchange.is_job("challenge"))
    proxy.once(FAULTS["lost reply"], lambda exchange: exchange.is_job("log"))
    run()
    answer, typed = answers(wiki.text("Scene"))
    assert typed["unverified"] == "typed" and "He climbs." in wiki.text("Scene")
    assert {results(edit["text"])[0] for edit in proxy.edits if "{{Challenge" in edit["text"]} == {
        answer["result"]
    }
    assert answers(wiki.text(log_of(answer))) == [answer]

    # The bot stops between the scene and the log, and the only copy is then wiped.
    alice.save("Second", CLIMB)
    hurried.apply("run", "--max-edits", "1", status=1)
    [second] = answers(wiki.text("Second"))
    alice.save("Second", "Nothing here.")
    run()
    assert answers(wiki.text("Second")) == [second]
    assert answers(wiki.text(log_of(answer))) == [answer, second]


def test_challenges_cost_few_requests_and_a_wikis_own_template_is_left_alone(wiki, hurried, run):
    def requests():
        hurried.apply("run")
        with recorded(wiki) as traffic:
            assert hurried.apply("run") == []
        return traffic

    unused = requests()
    assert sum("Challenge" in str(asked) for asked in unused) == 1

    wiki["Admin"].save("Template:Challenge", "A quest: {{{1}}}")
    wiki["Alice"].save("Quests", "{{Challenge|Find the bell}}")
    assert run() == {}

    wiki["Admin"].do("delete", title="Template:Challenge")
    for number in range(3):
        wiki["Alice"].save(f"Scene {number}", CLIMB)
    hurried.apply("run")
    used = requests()
    assert len(used) <= len(unused) + 2 and not used.revisions_fetched


@pytest.mark.parametrize("title", ["Scene", "Osk"])
def test_a_request_waits_while_the_wiki_cannot_give_an_earlier_text(wiki, proxy, run, title):
    wiki["Bob"].save("Scene", "Rain.")
    earlier = wiki["Bob"].history(title)[0]["revid"]
    wiki["Alice"].append("Scene", CLIMB)

    def lose(body):
        reply = json.loads(body)
        for revision in (each for page in reply["query"]["pages"] for each in page["revisions"]):
            if revision["revid"] == earlier:
                revision["slots"]["main"] = {"textmissing": True}
        return json.dumps(reply).encode()

    def asks_for_it(exchange):
        return str(earlier) in exchange.form.get("revids", "").split("|")

    proxy.always(lambda exchange: exchange.pass_on(lose), asks_for_it)
    assert f"could not give the text of revision {earlier}" in run(status=1)["Scene"]
    proxy.clear()
    assert run() == {"Scene": "saved"}
    assert results(wiki.text("Scene"))[0] in DEGREES
