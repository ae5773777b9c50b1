"""Long histories and many plots cost linear time. Work is counted in calls, which no load can change."""

import sys
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.story import APPROVED, PaperWiki, entry, plot, sheet
from wikibot.model.summaries import Job, mark

COUNTS = mark(Job.COUNTS, "20240101-000000-abcd")


def restless_sheet(wiki, size):
    wiki["Staffer"].save("Maren", sheet("craft=1") + APPROVED + entry("grant||1"))
    for number in range(size):
        wiki.now += timedelta(hours=7)
        fields = f"combat={number % 4}|prowess={number % 30}|age={number}"
        wiki["Alice"].save("Maren", sheet(fields) + APPROVED)


def restless_learner(wiki, size):
    wiki["Staffer"].save("Maren", sheet("abilities=Mind 3", "D6") + APPROVED)
    for number in range(size):
        wiki.now += timedelta(hours=7)
        wiki["Alice"].save(
            "Maren", sheet(f"abilities=Mind 2|skills=Lore{'abc'[number % 3]} (Mind)", "D6") + APPROVED
        )


def busy_draft(wiki, size):
    for number in range(size):
        fields = f"combat={number % 3}|bp earned=40|bp spent="
        wiki["Alice"].save("Maren", sheet(fields))
        wiki["SheetBot"].save("Maren", sheet(f"{fields}{number % 3}"), COUNTS)


def veteran(wiki, size):
    wiki["Staffer"].save("Maren", sheet("player=Staffer") + APPROVED)
    for number in range(size):
        wiki.now += timedelta(days=1)
        wiki["Staffer"].save(f"Plot {number}", plot("Maren", "name="))
        wiki["Alice"].save("Maren", sheet(f"player=Staffer|prowess={number}") + APPROVED)


def crowd(wiki, size):
    """Each sheet had its counts written at a moment of its own, and has earned more since."""
    for number in range(size):
        wiki["Staffer"].save(f"Hero {number}", sheet() + APPROVED)
        wiki["SheetBot"].save(f"Hero {number}", sheet("bp earned=10") + APPROVED, COUNTS)
        wiki["Staffer"].save(f"Plot {number}", plot(f"Hero {number}", "name="))


def long_list(wiki, size):
    wiki["Staffer"].save("Maren", sheet() + APPROVED)
    for stem in ("P", "Q"):
        wiki.now += timedelta(days=3)
        powers = "; ".join(f"{{{{Power|name={stem}{n}|bonus=1|scope=Combat}}}}" for n in range(size))
        wiki["Alice"].save("Maren", sheet(f"powers={powers}") + APPROVED)


def junk_rolled_back(wiki, size):
    text = sheet() + APPROVED + "".join(entry(f"grant||{number + 1}") for number in range(size))
    wiki["Staffer"].save("Maren", text)
    wiki["Alice"].save("Maren", sheet() + "".join(f"<!--{entry('z' * n)}-->" for n in range(size)))
    wiki["Staffer"].save("Maren", text)


def calls(story, size, folder):
    wiki, count = PaperWiki(datetime(2020, 1, 1, tzinfo=UTC)), 0
    story(wiki, size)

    def tally(*_):
        nonlocal count
        count += 1

    sys.setprofile(tally)
    try:
        assert wiki.audit(folder)["sheets"][0]["spent"] is not None or story is restless_learner
    finally:
        sys.setprofile(None)
    return count


@pytest.mark.parametrize(
    "story", [restless_sheet, restless_learner, busy_draft, veteran, crowd, long_list, junk_rolled_back]
)
def test_four_times_the_history_is_about_four_times_the_work(story, tmp_path):
    (tmp_path / "wikibot.toml").write_text('bot_accounts = ["SheetBot"]')
    calls(story, 1, tmp_path)
    assert calls(story, 180, tmp_path) < 4.6 * calls(story, 45, tmp_path)
