"""Figures in real time, too slow for the suite: pytest -s tests/mediawiki/measure_waits.py"""

import threading
import time

import pytest

from tests.support.bot import Bot
from tests.support.challenges import CLIMB, DEGREES, results
from tests.support.proxy import FAULTS
from tests.support.sheets import add_sheets


def at_rest(proxy):
    """A watch looks twice as it starts, so only a third look in a row shows that it is at rest."""
    return lambda _: [e.form.get("list") for e in proxy.seen[-3:]] == ["recentchanges"] * 3


@pytest.mark.parametrize("fault", ["timeout", "503", "429", "lost request"])
def test_giving_up_on_a_wiki_that_dies_at_the_first_edit(wiki, proxy, tmp_path, fault):
    add_sheets(wiki, "Osk")
    times = []

    def fail(exchange):
        times.append(time.monotonic())
        FAULTS[fault](exchange)

    proxy.always(fail, lambda exchange: exchange.is_edit or times)
    Bot(tmp_path, proxy.api)("award", "--apply").assert_could_not_run()
    seconds = time.monotonic() - times[0]
    print(f"\n{fault}: exit 2 after {seconds:.0f} s")
    assert seconds < 60


def test_from_a_save_to_its_note_when_the_poll_was_just_missed(wiki, proxy, tmp_path):
    add_sheets(wiki, *(f"Hero {n}" for n in range(20)))
    bot, noted, saved, delays = Bot(tmp_path, proxy.api), threading.Event(), [], []
    bot.apply("run")

    def save_just_after(poll):
        poll.pass_on()
        wiki["Alice"].replace(f"Hero {len(saved)}", "combat = 2", "combat = 3")
        saved.append(time.monotonic())

    def note(exchange):
        exchange.pass_on()
        delays.append(time.monotonic() - saved[-1])
        noted.set()

    proxy.always(note, lambda exchange: exchange.is_job("note"))
    with bot.start("watch", "--apply", "--poll", 5) as process:
        try:
            for _ in range(5):
                noted.clear()
                proxy.once(save_just_after, at_rest(proxy))
                assert noted.wait(120)
        finally:
            process.terminate()
            process.communicate()
    print(f"\nseconds from a save to its note: {', '.join(f'{delay:.1f}' for delay in delays)}")
    assert max(delays) < 10


@pytest.mark.parametrize("case", ["alone", "four scenes at once", "while two new sheets are checked"])
def test_from_a_challenge_to_its_answer(wiki, proxy, tmp_path, case):
    """With the default settings, from saves just after the bot has looked to the last of their answers."""
    add_sheets(wiki, "Osk", *(f"Hero {n}" for n in range(19)))
    bot, answered, saved, delays = Bot(tmp_path, proxy.api), threading.Semaphore(0), [], []
    bot.apply("init")
    bot.apply("run")
    scenes = 4 if case == "four scenes at once" else 1

    def ask(exchange):
        exchange.pass_on()
        for scene in range(scenes):
            wiki["Alice"].save(f"Scene {len(saved)}-{scene}", CLIMB)
        saved.append(time.monotonic())

    def start_a_pass(poll):
        add_sheets(wiki, *(f"Newcomer {len(saved)}-{n}" for n in range(2)), combat=3)
        proxy.once(ask, lambda exchange: exchange.is_job("counts"))

    def answer(exchange):
        exchange.pass_on()
        answered.release()

    proxy.always(answer, lambda exchange: exchange.is_job("challenge"))
    with bot.start("watch", "--apply") as process:
        # A pipe that nobody reads would fill up, and stop the bot.
        (reader := threading.Thread(target=process.communicate)).start()
        try:
            for _ in range(3):
                proxy.once(start_a_pass if case.startswith("while") else ask, at_rest(proxy))
                assert all(answered.acquire(timeout=120) for _ in range(scenes))
                delays.append(time.monotonic() - saved[-1])
        finally:
            process.terminate()
            reader.join()
    print(f"\nseconds from a challenge to its answer, {case}: {', '.join(f'{d:.1f}' for d in delays)}")
    assert all(results(wiki.text(f"Scene {turn}-0"))[0] in DEGREES for turn in range(3))
    assert max(delays) < 10
