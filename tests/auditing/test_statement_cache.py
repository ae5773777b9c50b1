"""A cached audit equals a cold one, whatever people do and however many days pass."""

import random
from contextlib import suppress
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.story import PaperWiki, entry, plot, sheet
from wikibot.auditing import batch, statement_cache
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.sources.base import Selection
from wikibot.sources.cache import Cache
from wikibot.sources.opening import open_source

DAY = timedelta(1)
SHEETS = {
    "Osk": sheet("player=Alice|combat=1|sorcery=Fire"),
    "Maren": sheet("player=Bob|combat=2|sorcery=Fire, Wards, Storms, Bones, Glass, Salt"),
    "Wren": sheet("player=Alice|abilities=Mind 3|skills=Lore (Mind)", "D6"),
}
RULES = """
[ffad.earning]
gaps = "fixed"
gap_days = 20
first_award_days = 10
active_within_days = 9
[d6.skills]
learning_days = 6
[[ffad.changes]]
from = {0}
earning.per_plot = 2
sorcery.cost = 3
[[ffad.changes]]
from = {1}
earning.active_within_days = 4
skills.maximum = 1
"""


class Game:
    """Three characters on a wiki, a calendar, and the things that people may do to them."""

    def __init__(self, wiki, folder, seed, today):
        self.wiki, self.dice, self.today = wiki, random.Random(seed), today
        self.rules = folder / "rules.toml"
        self.rules.write_text(RULES.format(self.near_day(), today + 40 * DAY))
        for title, text in SHEETS.items():
            wiki["Alice"].save(title, text)
            wiki["Staffer"].append(title, entry(f"approved|{self.near_day() - 20 * DAY}"))

    def near_day(self):
        return self.today + self.dice.randint(-5, 25) * DAY

    def edit(self):
        dice, title = self.dice, self.dice.choice(list(SHEETS))
        person, text = self.wiki[dice.choice(["Staffer", "Staffer", "Alice"])], self.wiki.text(title)
        kind = dice.choice(["approved", "paused", "resumed", "retired", "grant", "grant", "opening"])
        fields = f"{kind}|{self.near_day()}" + "|3" * (kind in ("grant", "opening"))
        bought = text and text.replace("combat=", f"craft={dice.randint(0, 3)}|combat=")
        learned = text and text.replace("skills=", f"skills=Art {dice.choice('abcdef')} (Mind), ")
        cast = f"[[{title}]], [[Nobody]]"
        dice.choice(
            [
                lambda: person.append(title, entry(fields)),
                lambda: person.append(title, entry(f"waiver|{self.near_day()}|code=skill-above-maximum")),
                lambda: person.append(f"Plot {dice.randrange(2)}", plot(cast, f"date={self.near_day()}")),
                lambda: text and self.wiki["Alice"].save(title, learned if title == "Wren" else bought),
            ]
        )()

    def administer(self):
        """Hide part of a revision, move a page or delete it. The wiki refuses some of these."""
        admin, title = self.wiki["Admin"], self.dice.choice([*SHEETS, "Plot 0"])
        older = [revision["revid"] for revision in admin.history(title)[1:]]
        actions = [
            lambda: older and admin.hide(title, self.dice.choice(older), "content"),
            lambda: older and admin.hide(title, self.dice.choice(older), "user"),
            lambda: admin.move(title, "Nobody"),
            lambda: admin.do("undelete" if admin.read(title) is None else "delete", title=title),
            lambda: admin.do("userrights", "userrights", user="Alice", add="sysop"),
        ]
        with suppress(AssertionError):
            self.dice.choice(actions)()

    def audit(self, source, cache):
        game = AuditContext.of(source, Options(rules=self.rules, staff=("Staffer",), as_of=self.today))
        return batch.audit_pages(source.pages(game.scope), game, Selection(), cache)


@pytest.fixture
def drawn_up(monkeypatch):
    titles, statement_of = [], statement_cache.statement_of
    monkeypatch.setattr(
        statement_cache,
        "statement_of",
        lambda *given: titles.append(given[0].page.title) or statement_of(*given),
    )
    return titles


@pytest.mark.parametrize("seed", range(2))
def test_as_days_pass(tmp_path, seed, drawn_up):
    wiki, cache, reused = PaperWiki(datetime(2024, 1, 1, tzinfo=UTC)), Cache(tmp_path / "cache"), 0
    game = Game(wiki, tmp_path, seed, wiki.now.date())
    for _ in range(50):
        if game.dice.random() < 0.3:
            wiki.now = max(wiki.now, datetime.combine(game.today, wiki.now.timetz()))
            game.edit()
        # --as-of can also go back.
        game.today += game.dice.choice([0] * 6 + [1] * 6 + [-3, 9]) * DAY
        source = open_source(Options((wiki.export(tmp_path / "wiki.xml"),)))
        cold = game.audit(source, None)
        drawn_up.clear()
        assert game.audit(source, cache) == cold and not cold.failures
        reused += len(cold.sheets) - len(drawn_up)
    assert reused > 30


def test_on_a_wiki_that_admins_change(wiki, tmp_path, monkeypatch):
    def audit(cache):
        monkeypatch.setenv("WIKIBOT_CACHE_DIR", str(tmp_path / cache))
        source = open_source(Options(wiki=wiki.api))
        return game.audit(source, source.cache)

    game = Game(wiki, tmp_path, 0, datetime.now(UTC).date())
    for step in range(5):
        game.edit()
        game.administer()
        game.today += game.dice.randint(0, 3) * DAY
        assert audit("warm") == audit(f"cold {step}")


def test_a_second_process_changes_no_statement(wiki, bot):
    """Every third sheet names an account that only the wiki can tell about, which that process cannot ask."""
    pages = {
        f"Hero {n}": f"{{{{FFaD sheet|prowess={n % 9}{'|player=Bob' * (n % 3 == 0)}}}}}" for n in range(210)
    }
    wiki.load({title: [("2024-01-01", "Alice", text)] for title, text in pages.items()})
    sheets = bot.sheets()
    assert {title: each["spent"] for title, each in sheets.items()} == {
        f"Hero {n}": n % 9 for n in range(210)
    }
    assert bot.sheets() == sheets
