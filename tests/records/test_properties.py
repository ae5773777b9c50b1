"""What holds for any history. A seed that fails can be run alone."""

import re
from datetime import date, timedelta
from random import Random

import pytest

from tests.support.chance import CHARACTERS, PLAYERS, Editor
from tests.support.choices import on_paper
from tests.support.story import APPROVED, entry, plot
from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.model.summaries import Job, mark
from wikibot.pages.counts import with_counts
from wikibot.sources.base import Selection
from wikibot.sources.opening import open_source

LAST_DAY = date(2026, 6, 1)
ANYONE = ("Staffer", "Staffer", *PLAYERS)


def statements(wiki, folder, day=LAST_DAY, pages=()):
    options = Options(paths=(wiki.export(folder / "paper.xml"),), staff=("Staffer",), as_of=day)
    game = AuditContext.of(source := open_source(options), options)
    return game, {found.page_id: found for found in audit(source, game, Selection(pages)).sheets}


def funded(editor):
    """Staff give each character a known total, so that the audits which are compared have much to lose."""
    for title in CHARACTERS:
        editor.wiki["Staffer"].append(title, entry("grant|2024-01-02|700|A gift"))
    editor.wiki["Staffer"].save("Feast", plot(", ".join(CHARACTERS), "name=Feast|date=2024-01-02|bp=9000"))
    return editor


@pytest.mark.parametrize("seed", range(15))
def test_what_staff_paid_outlasts_whatever_players_do(seed, tmp_path):
    editor = funded(Editor(Random(seed)))
    ids = [editor.wiki.pages[title][0].id for title in CHARACTERS]
    for _ in range(25):
        editor.edit(editor.pick(PLAYERS))
    found = statements(editor.wiki, tmp_path, date(2024, 1, 3))[1]
    assert [found[id].earned for id in ids] == [10 + 700 + 9000] * 3


def played(seed):
    editor = funded(Editor(Random(seed)))
    for _ in range(editor.random.randint(5, 40)):
        editor.edit(editor.pick(ANYONE))
    return editor


def may_leave_the_audit(found, wiki):
    """A player may clear their own sandbox of a draft, or move away a draft that staff never edited."""
    [(title, history)] = [page for page in wiki.pages.items() if page[1][0].id == found.page_id]
    has_entries = found.status != "draft" or any(line.source in ("grant", "opening") for line in found.ledger)
    is_moved_away = title.startswith(("Help:", "Template:")) and all(r.user in PLAYERS for r in history)
    return not has_entries and (found.title == "User:Bob/Osk" or is_moved_away)


def assert_same_earnings(before, wiki, folder):
    after = statements(wiki, folder)[1]
    for page_id in before.keys() - after.keys():
        assert may_leave_the_audit(before.pop(page_id), wiki)
    assert all(isinstance(found.earned, int) for found in before.values())
    assert {page: after[page].earned for page in before} == {page: before[page].earned for page in before}


@pytest.mark.parametrize("seed", range(40))
def test_no_edits_by_players_change_what_a_character_has_earned(seed, tmp_path):
    editor = played(seed)
    _, before = statements(editor.wiki, tmp_path)
    for _ in range(3):
        for _ in range(editor.random.randint(1, 12)):
            editor.edit(editor.pick(PLAYERS))
        assert_same_earnings(before, editor.wiki, tmp_path)


@pytest.mark.parametrize("seed", range(40))
def test_nor_does_staffs_housekeeping_after_them(seed, tmp_path):
    editor = Editor(Random(seed), moves=False)
    for _ in range(editor.random.randint(5, 25)):
        editor.edit(editor.pick(ANYONE))
    _, before = statements(editor.wiki, tmp_path)
    since = editor.wiki.now
    for _ in range(8):
        editor.edit(editor.pick(PLAYERS))
        editor.trap()
        editor.tidy(since)
        editor.tidy(since)
    assert_same_earnings(before, editor.wiki, tmp_path)
    for title in CHARACTERS:
        if not any("#REDIRECT" in r.text or not r.text for r in editor.wiki.pages[title]):
            editor.rename(title)
    assert_same_earnings(before, editor.wiki, tmp_path)


def offered(wiki, folder):
    """Every choice that staff have now, with the sheet that it is about."""
    sheets = statements(wiki, folder)[1].values()
    return [(each, each.page.title) for found in sheets for f in found.open_findings for each in f.decisions]


def earnings(wiki, folder):
    return {page_id: found.earned for page_id, found in statements(wiki, folder)[1].items()}


@pytest.mark.parametrize("seed", range(12))
def test_only_staffs_first_acceptance_changes_what_is_earned(seed, tmp_path):
    editor = played(seed)
    wiki, seen = editor.wiki, []
    for _ in range(3):
        for _ in range(4):
            editor.edit(editor.pick(PLAYERS))
        if not (choices := offered(wiki, tmp_path)):
            continue
        seen.append(chosen := editor.pick(choices))
        before = earnings(wiki, tmp_path)
        on_paper(wiki["Alice"], *chosen)
        assert earnings(wiki, tmp_path) == before
        on_paper(wiki["Staffer"], *chosen)
        after = earnings(wiki, tmp_path)
        assert after == before or chosen[0].kind not in ("refuse", "dismiss")
        on_paper(wiki["Staffer"], *chosen)
        assert earnings(wiki, tmp_path) == after

    _, before = statements(wiki, tmp_path)
    for choice, title in seen:
        if text := wiki.text(title):
            wiki["Bob"].save(
                title,
                editor.pick((text.replace("=refused", "=accepted"), text.replace("=accepted", "=refused"))),
            )
        on_paper(wiki["Bob"], choice, title)
        for _ in range(3):
            editor.edit(editor.pick(PLAYERS))
    assert_same_earnings(before, wiki, tmp_path)


@pytest.mark.parametrize("seed", range(40, 60))
def test_a_ledger_is_staffs_and_in_order_on_any_day_alone_or_with_the_rest(seed, tmp_path):
    editor = played(seed)
    day = date(2023, 12, 1) + timedelta(days=editor.random.randint(0, 900))
    _, everyone = statements(editor.wiki, tmp_path, day)
    for found in everyone.values():
        assert [line.date for line in found.ledger] == sorted(line.date for line in found.ledger)
        assert all(line.date <= day for line in found.ledger)
        assert {line.vouched_by for line in found.ledger if line.source != "creation"} <= {"Staffer"}
        if not editor.wiki.text(found.title).startswith("#REDIRECT"):
            assert statements(editor.wiki, tmp_path, day, (found.title,))[1] == {found.page_id: found}


def award(wiki, folder, day):
    """What `award --apply` saves. Returns whether there was anything."""
    game, found = statements(wiki, folder, day)
    due = [sheet for sheet in found.values() if sheet.counts.due]
    for sheet in due:
        assert not sheet.counts.held
        text = with_counts(wiki.text(sheet.title), sheet.counts.due, game)
        wiki["SheetBot"].save(sheet.title, text, mark(Job.COUNTS, "20240101-000000-abcd"))
    return bool(due)


def final_counts(seed, folder, chance_of_a_run):
    editor, schedule = Editor(Random(seed)), Random(seed)
    wiki, pick = editor.wiki, editor.pick
    for title in CHARACTERS:
        wiki["Staffer"].append(title, APPROVED)
    for number in range(16):
        editor.wait()
        title = pick(CHARACTERS)
        text = wiki.text(title)
        user, page, text = pick(
            [
                (pick(ANYONE), title, f"{text}\n{editor.entry()}"),
                (
                    pick(ANYONE),
                    title,
                    re.sub(r"\{\{BP entry\|(grant|opening|paused)[^{}]*\}\}", "", text, count=1),
                ),
                (pick(ANYONE), pick(("Bell", "Fair")), editor.plot()),
                ("Alice", title, re.sub(r"\{\{FFaD sheet[^{}]*\}\}", editor.sheet(), text)),
                ("Alice", title, re.sub(r"(bp earned *= *)-?\d+", rf"\g<1>{pick((0, 11, 99))}", text)),
            ]
        )
        wiki[user].save(page, f"{text}\nEdit {number}.")
        if schedule.random() < chance_of_a_run:
            award(wiki, folder, wiki.now.date())
    award(wiki, folder, LAST_DAY)
    assert not award(wiki, folder, LAST_DAY)
    counts = r"(bp earned|bp spent|fortune|next award) *= *([-\d]+)"
    return {title: dict(re.findall(counts, wiki.text(title))) for title in CHARACTERS}


@pytest.mark.parametrize("seed", range(3))
def test_any_schedule_of_runs_ends_at_the_same_counts(seed, tmp_path):
    (tmp_path / "wikibot.toml").write_text('bot_accounts = ["SheetBot"]')
    never, sometimes, always = (final_counts(seed, tmp_path, chance) for chance in (0, 0.3, 1))
    assert never == sometimes == always
    assert all("bp earned" in counts for counts in never.values())
