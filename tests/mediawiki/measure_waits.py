"""Figures in real time, too slow for the suite: pytest -s tests/mediawiki/measure_waits.py"""

import threading
import time

import pytest

from tests.support.bot import Bot
from tests.support.proxy import FAULTS
from tests.support.sheets import add_sheets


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

    def is_idle_poll(exchange):
        return all(e.form.get("rcprop") == "ids|title|user|comment" for e in proxy.seen[-2:])

    proxy.always(note, lambda exchange: exchange.is_job("note"))
    with bot.start("watch", "--apply", "--poll", 5) as process:
        try:
            for _ in range(5):
                noted.clear()
                proxy.once(save_just_after, is_idle_poll)
                assert noted.wait(120)
        finally:
            process.terminate()
            process.communicate()
    print(f"\nseconds from a save to its note: {', '.join(f'{delay:.1f}' for delay in delays)}")
    assert max(delays) < 10
