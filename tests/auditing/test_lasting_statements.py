"""A statement is reused until its `next_change`, so it must be the same on every day before that."""

from dataclasses import replace
from datetime import date, timedelta

import pytest

from tests.support import DEMO
from tests.support.story import APPROVED, PaperWiki, entry, sheet
from wikibot.auditing.batch import audit_pages
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.sources.base import Selection
from wikibot.sources.cache import Cache
from wikibot.sources.opening import open_source

RULES = {
    "usual": "",
    "activity": "[rules.ffad.earning]\nactive_within_days = 9",
    "formula": '[rules.ffad.earning]\nstarting = "10 + month"',
}


def demo(_):
    return DEMO, date(2024, 6, 20)


def with_dates_ahead(folder):
    wiki = PaperWiki()
    alice, staffer = wiki["Alice"], wiki["Staffer"]

    def day(ahead):
        return wiki.now.date() + timedelta(ahead)

    for title in ("Granted", "Claimed", "Paused", "Plotted", "Learner", "Spender", "Altered"):
        alice.save(title, sheet("prowess=1"))
        staffer.append(title, APPROVED)
    alice.save("Draft", sheet("prowess=1"))
    alice.save("Soon", sheet("prowess=1"))
    staffer.append("Soon", entry(f"type=approved|date={day(12)}"))
    for title in ("Granted", "Altered"):
        staffer.append(title, entry(f"type=grant|bp=2|date={day(10)}"))
    alice.replace("Altered", str(day(10)), str(day(3)))
    alice.append("Claimed", entry(f"type=grant|bp=2|date={day(11)}"))
    staffer.append("Paused", entry(f"type=paused|date={day(4)}") + entry(f"type=resumed|date={day(33)}"))
    staffer.save("Fair", f"{{{{TP|date={day(13)}|characters=[[Plotted]]}}}}")
    alice.save("Feast", f"{{{{TP|date={day(17)}|characters=[[Claimed]]}}}}")
    alice.replace("Learner", "prowess=1", "prowess=1|languages=Trade (spoken), Elvish (spoken)|sorcery=Fire")
    alice.replace("Spender", "prowess=1", "prowess=13")
    return wiki.export(folder / "wiki.xml"), day(-2)


@pytest.mark.parametrize(
    ("export", "rules"), [*((with_dates_ahead, rules) for rules in RULES), (demo, "usual")]
)
def test_a_cached_statement_is_the_one_that_would_be_drawn_up(tmp_path, export, rules):
    path, first = export(tmp_path)
    (tmp_path / "rules.toml").write_text(RULES[rules])
    options = Options(paths=(path,), config=tmp_path / "rules.toml", staff=("Staffer",), is_for_pages=True)
    source, cache = open_source(options), Cache(tmp_path / "cache.sqlite")
    context = replace(AuditContext.of(source, options), has_script=True)
    store, longest = source.pages(context.scope), 0
    for ahead in (*range(45), 100, 5):
        day = first + timedelta(ahead)
        then = replace(context, today=day, games={name: game.on(day) for name, game in context.games.items()})
        fresh = audit_pages(store, then, Selection()).sheets
        assert audit_pages(store, then, Selection(), cache).sheets == fresh, day
        longest = max([longest, *((sheet.next_change - day).days for sheet in fresh if sheet.next_award)])
    assert rules == "activity" or longest > 7
