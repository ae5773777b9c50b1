"""Finding a live wiki's sheets and their histories, in few requests."""

from datetime import date

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.export import export_xml
from tests.support.traffic import recorded
from wikibot.mediawiki import revisions
from wikibot.sources import discovery

AS_OF = date(2024, 8, 1)


def history(name, edits=0):
    sheet = f"{{{{FFaD sheet|name={name}|combat=2}}}}"
    approved = sheet + "\n{{BP entry|approved|2024-01-24}}"
    later = [(f"2024-02-{day + 1:02}", "Alice", f"{approved}\nChapter {day}.") for day in range(edits)]
    return [("2024-01-20", "Alice", sheet), ("2024-01-24", "Staffer", approved), *later]


@pytest.mark.parametrize("way", ["list=allrevisions", "revids"])
def test_histories_are_batched_and_continued_and_equal_the_exports(wiki, tmp_path, monkeypatch, way):
    """A visitor gets 50 at a time, and this wiki also cuts its replies short."""
    wiki.load({f"Hero {n}": history(f"Hero {n}", edits=12 if n == 7 else n % 2) for n in range(55)})
    wiki.configure("$wgAPIMaxResultSize = 4000;")
    with pytest.raises(wikibot.WikibotError, match="wgAPIMaxResultSize"):
        wikibot.audit(wiki=wiki.api)
    wiki.configure("if (!isset($_REQUEST['siprop'])) $wgAPIMaxResultSize = 4000;")
    if way == "revids":
        monkeypatch.setattr(revisions, "DENSE", 0)
    with recorded(wiki) as traffic:
        live = by_title(wikibot.audit(wiki=wiki.api, as_of=AS_OF))
    assert any("arvnamespace" in asked for asked in traffic) == (way != "revids")
    assert any("continue" in asked for asked in traffic.for_text)
    assert len(traffic) < 55

    exported = by_title(wikibot.audit(wiki.export(tmp_path / "all.xml"), staff="Staffer", as_of=AS_OF))
    assert len(live) == 55
    for title, sheet in live.items():
        assert (sheet["earned"], sheet["history"]) == (14, "full")
        assert [line["revision"] for line in sheet["ledger"]] == [
            line["revision"] for line in exported[title]["ledger"]
        ]


def test_history_imported_beneath_a_page_is_found(wiki, monkeypatch):
    """No parent leads to it, so only the import log tells."""
    monkeypatch.setattr(revisions, "DENSE", 0)
    for name in ("Maren", "Osk", "Sable", "Grist"):
        wiki["Alice"].save(name, history(name)[-1][2] + "\nCopied from the old wiki.")
    assert by_title(wikibot.audit(wiki=wiki.api))["Osk"]["status"] == "draft"
    wiki["Admin"].upload_export(export_xml({"Osk": history("Osk")}))
    assert by_title(wikibot.audit(wiki=wiki.api))["Osk"]["status"] == "active"


def test_pages_and_categories_choose_sheets(wiki, bot):
    alice = wiki["Alice"]
    alice.save("Maren", "{{FFaD sheet|combat=1}}[[Category:Heroes]]")
    alice.save("User:Alice/Osk", "{{FFaD sheet|combat=3}}[[Category:Heroes]]")
    alice.save("Sable", "{{FFaD sheet|combat=1}}")
    alice.save("Help:Example", "{{FFaD sheet|combat=9}}[[Category:Heroes]]")
    alice.save("Heroism", "An essay. [[Category:Heroes]]")
    alice.save("Unfinished", "{{FFaD sheet|combat=1}\n")
    alice.move("Sable", "Sable Fox")

    def audit(**options):
        return by_title(wikibot.audit(wiki=wiki.api, **options))

    assert audit().keys() == {"Maren", "User:Alice/Osk", "Sable Fox", "Unfinished"}
    assert codes(audit()["Unfinished"]) == ["broken-template"]
    assert audit(categories="Heroes").keys() == {"Maren", "User:Alice/Osk"}
    assert audit(categories="category:heroes", pages="sable").keys() == {
        "Maren",
        "User:Alice/Osk",
        "Sable Fox",
    }
    assert audit(pages=["user:Alice/Osk", "Sable_Fox"]).keys() == {"User:Alice/Osk", "Sable Fox"}
    bot("audit", "--page", "Heroism").assert_could_not_run("no character sheet on Heroism")
    bot("audit", "--page", "No [such] page").assert_could_not_run("no character sheet on No [such] page")
    bot("audit", "--category", "Villains").assert_could_not_run("Category:Villains has no pages")


def test_a_blanked_plot_is_found_after_a_player_moves_the_index(wiki, bot):
    plot = "{{TP|date=2024-05-12|characters=[[Osk]]}}"
    wiki.load({"Osk": history("Osk"), "The Bell": [("2024-05-12", "Staffer", plot)]})
    bot.apply("award")
    wiki["Bob"].save("The Bell", "")
    wiki["Bob"].move("Project:Sheet audit/Index", "Somewhere else")
    wiki["Bob"].save("Project:Sheet audit/Index", "Nothing here.")
    wiki.maintain("sql", "--query", "DELETE FROM recentchanges")
    assert by_title(wikibot.audit(wiki=wiki.api, as_of=AS_OF))["Osk"]["earned"] == 15


def test_other_pages_are_neither_listed_nor_read(wiki):
    wiki.load({f"Hero {n}": history(f"Hero {n}") for n in range(5)})
    wiki.load({f"Article {n}": [("2024-06-01", "Bob", f"Text {n}.")] for n in range(60)}, "--no-updates")
    wiki.maintain("initSiteStats", "--update")
    with recorded(wiki) as traffic:
        assert len(wikibot.audit(wiki=wiki.api)["sheets"]) == 5
    assert not any("arvnamespace" in asked for asked in traffic)
    # The installer's Main Page is the one recent change.
    assert len(traffic.revisions_fetched) == 5 * 2 + 1


def test_a_blanked_plot_is_found_far_back_in_recent_changes(wiki, monkeypatch):
    monkeypatch.setattr(discovery, "LATEST_CHANGES", 2)
    wiki.load({"Osk": history("Osk")})
    wiki["Staffer"].save("The Bell", "{{TP|date=2024-05-12|characters=[[Osk]]}}")
    wiki["Bob"].save("The Bell", "")
    for title in ("One", "Two"):
        wiki["Bob"].save(title, "Something else.")
    assert by_title(wikibot.audit(wiki=wiki.api, as_of=AS_OF))["Osk"]["earned"] == 15
