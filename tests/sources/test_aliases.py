"""Another name counts as one of the game's templates only through a redirect of staff's, or a move."""

from datetime import date

import pytest

import wikibot
from tests.support.bot import by_title
from tests.support.story import PaperWiki, sheet

TO_ENTRY = "#REDIRECT [[Template:BP entry]]"
AWARD = "Template:Award"
AS_OF = date(2024, 2, 5)


def begin(wiki):
    """Staff approve Maren and grant her 5 BP, through a template called Award."""
    entries = "{{Award|approved|2024-01-24}}\n{{Award|grant|2024-02-01|5}}"
    wiki["Staffer"].save("Maren", f"{sheet()}\n{entries}")


def by_a_player(wiki):
    wiki["Staffer"].save(AWARD, "A medal.")
    wiki["Bob"].save(AWARD, TO_ENTRY)


def by_a_player_who_types_a_move(wiki):
    wiki["Bob"].save(AWARD, TO_ENTRY, summary=f"Bob moved page [[{AWARD}]] to [[Template:BP entry]]")


def by_a_player_and_tidied_by_staff(wiki):
    by_a_player(wiki)
    wiki["Staffer"].append(AWARD, "[[Category:Redirects]]")


def backwards_by_a_player(wiki):
    wiki["Staffer"].save(AWARD, "A medal.")
    wiki["Bob"].save("Template:BP entry", f"#REDIRECT [[{AWARD}]]")


def by_staff(wiki):
    wiki["Staffer"].save(AWARD, TO_ENTRY)


def by_a_move(wiki):
    wiki["Alice"].save(AWARD, "An entry.")
    wiki["Alice"].move(AWARD, "Template:BP entry")


def backwards_by_a_move(wiki):
    wiki["Alice"].save("Template:BP entry", "An entry.")
    wiki["Alice"].move("Template:BP entry", AWARD)


def by_a_move_and_deleted(wiki):
    by_a_move(wiki)
    wiki["Admin"].do("delete", title=AWARD)


def by_a_move_and_reused(wiki):
    by_a_move(wiki)
    wiki["Staffer"].save(AWARD, "A medal.")


@pytest.mark.parametrize(
    ("redirect", "status", "is_reported"),
    [
        (by_a_player, "draft", True),
        (by_a_player_who_types_a_move, "draft", True),
        (by_a_player_and_tidied_by_staff, "draft", True),
        (backwards_by_a_player, "draft", True),
        (by_a_move_and_reused, "draft", False),
        (by_staff, "active", False),
        (by_a_move, "active", False),
        (backwards_by_a_move, "active", False),
        (by_a_move_and_deleted, "active", False),
    ],
)
def test_who_made_the_redirect_decides(redirect, status, is_reported, tmp_path):
    begin(wiki := PaperWiki())
    redirect(wiki)
    report = wiki.audit(tmp_path, as_of=AS_OF)
    assert by_title(report)["Maren"]["status"] == status
    assert any(AWARD in notice for notice in report["notices"]) == is_reported


def test_on_a_wiki_an_alias_outlives_its_redirect(wiki, bot, tmp_path):
    def earned():
        live = wikibot.audit(wiki=wiki.api, as_of=AS_OF)["sheets"]
        exported = wikibot.audit(wiki.export(tmp_path / "all.xml"), staff="Staffer", as_of=AS_OF)["sheets"]
        assert [sheet["earned"] for sheet in live] == [sheet["earned"] for sheet in exported]
        return [sheet["earned"] for sheet in live]

    bot.configure('bot_accounts = ["SheetBot"]')
    staff, player = wiki["Staffer"], wiki["Bob"]
    begin(wiki)
    staff.append("Maren", "{{Prize|grant|2024-02-02|2}}\n{{Medal|grant|2024-02-03|50}}")
    by_a_move_and_deleted(wiki)
    staff.save("Template:Prize", TO_ENTRY)
    player.save("Template:Medal", TO_ENTRY)
    staff.save("Article", "{{Infobox}}")
    player.save("Template:Infobox", "#REDIRECT [[Template:FFaD sheet]]")
    assert earned() == [10 + 1 + 5 + 2]

    assert "Article" not in [edit["title"] for edit in bot.apply("award")]
    wiki["Admin"].do("delete", title="Template:Prize")
    assert earned() == [10 + 1 + 5 + 2]

    staff.save("Template:Prize", "Something else.")
    assert earned() == [10 + 1 + 5]
