"""Games from files on a real wiki, from `init` to the dashboard."""

import html
import json
import re
from datetime import UTC, datetime, timedelta

from tests.support.bot import codes
from tests.support.games import GAMES, SYSTEMS, run
from tests.support.rendered import junk_in, visible

APPROVAL = "\n{{BP entry|approved}}"


def test_several_games_share_a_wiki(wiki, bot):
    guilds = run(f"game json {GAMES[-1]}").data | {"template": "Guilds & Giants"}
    settings = {"games": ["dots", "ladder", guilds], "install": ["d20", "dots", "ladder", "guilds"]}
    wiki["Admin"].save("MediaWiki:Wikibot.json", json.dumps(settings))
    bot.configure('games = ["d20"]')
    bot.apply("init")

    assert "missing" in wiki["Admin"].call("query", titles="Template:Power")["query"]["pages"][0]
    help_page = "".join(wiki.html(f"Help:Character sheets{part}") for part in ("", "/Dots", "/Notes"))
    assert "4 × the old rank, in XP" in visible(help_page)
    assert 'id="creation-limit"' in help_page and 'id="art-above-mind"' in help_page
    assert junk_in(re.sub(r"(?s)<pre.*?</pre>", "", help_page)) == []
    assert junk_in(re.sub(r"(?s)<(pre|code).*?</\1>", "", wiki.html("Help:Character sheets/Staff"))) == []
    for game in settings["install"]:
        template = wiki.html(f"Template:{guilds['template'] if game == 'guilds' else SYSTEMS[game].template}")
        example, blank = map(html.unescape, re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", template))
        wiki["Alice"].save(f"Example {game}", example)
        assert junk_in(wiki.html(f"Example {game}")) == []
        assert ("| xp left =" in blank) == (game == "dots")
    (form,) = wiki["Admin"].call("templatedata", titles="Template:Dots sheet")["pages"].values()
    assert {"wits", "skills", "xp earned"} <= set(form["params"])

    approved = datetime.now(UTC).date() - timedelta(days=250)
    wiki["Alice"].save("Wren", "{{Dots sheet\n| wits = 2\n}}")
    wiki["Staffer"].append("Wren", f"{{{{BP entry|approved|{approved}}}}}")
    wiki["Alice"].replace("Wren", "wits = 2", "wits = 3\n| skills = Lore 2")
    for title, text in {
        "Osk": "{{Ladder sheet|skills=Lore 2|stunts=Bookworm}}",
        "Pike": "{{D20 sheet|strength=15}}",
        "Ymir": "{{Guilds & Giants|folk=Giant|arts=Fire 2|mind=d2}}",
    }.items():
        wiki["Alice"].save(title, text)
        wiki["Staffer"].append(title, APPROVAL)
    wiki["Staffer"].save("Fair", "{{TP|name=The fair|characters=[[Wren]], [[Osk]], [[Pike]]}}")
    bot.apply("run")

    assert "| xp earned = 17\n| xp spent = 14\n| xp left = 3\n" in wiki.text("Wren")
    assert re.search(r"XP left\s*3.*Wits\s*●+\s*3.*Lore 2", visible(wiki.html("Wren")), re.S)
    assert re.search(r"Body\s*d6", visible(wiki.html("Ymir")))
    assert "each rank needs at least as many" in wiki.html("Talk:Osk")
    assert "21 skill points earned − 2 skill points spent = 19 skill points left" in wiki.html("Talk:Osk")
    for title in ("Wren", "Talk:Osk", "Fair", "Project:Sheet audit"):
        assert not re.search(r"BP(?! entry)|Fortune", visible(wiki.html(title))), title
    assert "Wits 3, Lore 2" in wiki.html("Project:Sheet audit")
    sheets = bot.sheets()
    assert {title: (s["earned"], codes(s)) for title, s in sheets.items() if "Example" not in title} == {
        "Wren": (17, []),
        "Osk": (21, ["pyramid-broken"]),
        "Pike": (27, []),
        "Ymir": (20, ["art-above-mind"]),
    }
    assert [codes(sheets[f"Example {game}"]) for game in settings["install"]] == [[]] * 4
    assert bot.apply("run") == []


def test_the_wiki_cannot_name_a_file(wiki, bot):
    wiki["Admin"].save("MediaWiki:Wikibot.json", '{"games": ["./ours.toml"]}')
    bot("audit").assert_could_not_run("only the local config file")
