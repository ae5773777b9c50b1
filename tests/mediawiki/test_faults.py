"""Each network fault, the bounds on retries, and the pace of edits."""

from email.utils import formatdate
from time import sleep, time

import pytest

from tests.support.proxy import FAULTS, status
from tests.support.sheets import add_sheets, outcomes, saved_by_bot
from wikibot.mediawiki import retry


def is_edit(exchange):
    return exchange.is_edit


def test_each_fault_at_a_write_or_a_read_leaves_one_note_and_a_true_summary(
    wiki, proxy, hurried, monkeypatch
):
    monkeypatch.setattr(retry, "REPLY_SECONDS", 1.5)
    titles = [f"Hero {n:02}" for n in range(len(FAULTS))]
    add_sheets(wiki, *titles, combat=3)
    for title, (name, fault) in zip(titles, FAULTS.items(), strict=True):
        talk = f"Talk:{title}"
        proxy.once(fault, lambda e, talk=talk: e.form.get("title") == talk and e.is_edit)
        if name != "timeout after acting":
            proxy.once(fault, lambda e, talk=talk: e.form.get("titles", "").startswith(f"{talk}|User:"))
    for name in ("lost reply", "expired login", "503"):
        proxy.once(FAULTS[name], lambda exchange: exchange.form["action"] == "login")

    edits = hurried.apply("comment")

    talks = [f"Talk:{title}" for title in titles]
    assert [(edit["title"], edit["status"]) for edit in edits] == [(talk, "saved") for talk in talks]
    assert saved_by_bot(wiki, "note") == talks
    assert not wiki["Admin"].call("query", list="recentchanges", rcshow="anon")["query"]["recentchanges"]


def test_a_dead_wiki_is_given_up_within_a_minute(wiki, proxy, hurried, clock):
    add_sheets(wiki, "A", "B", "C")
    seconds_to_time_out = retry.REPLY_SECONDS

    def silent(exchange):
        clock.sleep(seconds_to_time_out)
        exchange.hang_up()

    def from_the_first_edit(exchange):
        return any(map(is_edit, proxy.seen))

    for fault, when in [
        (status(503), lambda exchange: True),
        (status(503, retry_after="7"), lambda exchange: True),
        (status(429, retry_after="3600"), lambda exchange: True),
        (silent, lambda exchange: True),
        (silent, from_the_first_edit),
        (silent, is_edit),
        (status(500), is_edit),
        (status(200), from_the_first_edit),
    ]:
        for record in (proxy, proxy.seen, clock.sleeps):
            record.clear()
        proxy.always(fault, when)
        result = hurried("award", "--apply")
        result.assert_could_not_run(proxy.api)
        assert clock.monotonic() < 55
        assert not proxy.edits or "Not saved TestWiki:Sheet audit/Rules (index)" in result.out
    assert wiki.edits_by() == []


def test_retry_after_and_maxlag_are_waited_for(wiki, proxy, hurried, clock):
    add_sheets(wiki, "A")
    proxy.once(status(503, retry_after=formatdate(time() + 45, usegmt=True)))
    proxy.once(status(429, retry_after="60"), lambda exchange: exchange.is_job("counts"))
    lag = "$wgHooks['ApiMaxLagInfo'][] = function (&$info) { $info['lag'] = 9; };"
    proxy.before("index", lambda: wiki.configure(lag))
    clock.on_sleep = wiki.configure

    assert [edit["status"] for edit in hurried.apply("award")] == ["saved"] * 3

    until_the_date, *rest = clock.sleeps
    assert 15 < until_the_date <= 45
    assert rest == [5, 60]
    assert all(e.form["maxlag"] == "5" for e in proxy.seen[3:])


def edit_times(proxy, clock):
    times = []
    proxy.always(lambda exchange: times.append(clock.monotonic()), is_edit)
    return times


def hits(wiki, edits):
    """The rate limit under which the wiki allows this many edits."""
    return edits * (2 if (wiki.folder / "version").read_text() == "1.43" else 1)


@pytest.mark.every_version
def test_edits_keep_to_the_throttle_and_the_accounts_rate_limit(wiki, proxy, hurried, clock):
    add_sheets(wiki, "A", "B", "C", "D")
    wiki.configure(f"$wgRateLimits = ['edit' => ['user' => [2, 200], 'bot' => [{hits(wiki, 3)}, 100]]];")
    # The wiki's own count runs on real time, so it is lifted when the bot has waited.
    clock.on_sleep = lambda: clock.sleeps[-1] > 50 and wiki.configure()
    times = edit_times(proxy, clock)

    assert hurried("award", "--apply", "--throttle", 2).status == 0

    assert times == [0, 2, 4, 101, 103, 105]


def test_a_rate_limit_that_others_used_up_is_waited_out_or_ends_the_run(wiki, proxy, hurried, clock):
    add_sheets(wiki, "A", "B")
    wiki.configure(f"$wgRateLimits = ['edit' => ['user' => [{hits(wiki, 1)}, 250]]];")
    wiki["SheetBot"].save("Sandbox", "By hand.")

    result = outcomes(hurried.apply("award", status=1), "counts")
    assert result == dict.fromkeys("AB", "failed: the account's rate limit allows no more edits for now")
    assert clock.sleeps == [251] * 3

    clock.on_sleep = wiki.configure
    assert outcomes(hurried.apply("award"), "counts") == dict.fromkeys("AB", "saved")


def test_a_second_run_is_refused_while_one_is_writing(wiki, proxy, hurried, bot):
    add_sheets(wiki, "A")
    others = []
    # It reaches the same wiki at another address.
    proxy.before("counts", lambda: others.append(bot("award", "--apply")))

    hurried.apply("award")

    others[0].assert_could_not_run("Another wikibot run")
    assert len(saved_by_bot(wiki, "counts")) == 1


def test_a_run_with_nothing_to_change_makes_few_requests(wiki, proxy, hurried):
    add_sheets(wiki, *"ABCDEF", combat=3)
    hurried.apply("run")
    sleep(2)  # What was saved in the last two seconds is not cached yet.
    hurried.apply("run")
    proxy.seen.clear()

    assert hurried.apply("run") == []

    assert len(proxy.seen) <= 24
