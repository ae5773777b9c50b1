"""A community that had its wiki before the bot: its own sheet, log and scene templates, and its own words."""

import re
import tomllib
from datetime import UTC, datetime, timedelta

import pytest
import requests

from tests.support import ROOT
from tests.support.bot import Bot, codes
from tests.support.choices import follow, links_on, the_link
from tests.support.rendered import junk_in, visible

GAME = f'games = ["{(ROOT / "fixtures/games/v20.toml").as_posix()}"]\n'
MAPPING = """
ignore_fields = ["status", "concept"]
[templates.v20]
names = ["Kindred"]
ranks = { "disc#dots" = "disc#" }
[templates.v20.fields]
fullname = "name"
played_by = "player"
approved_on = "approved"
str = "strength"
dex = "dexterity"
talents = "abilities"
skills = "abilities"
"disc#" = "disciplines"
xp_total = "xp earned"
xp_spent = "xp spent"
[templates.entry]
names = ["XPRow"]
fields = { amount = "xp", reason = "note", 1 = "date", 2 = "xp", 3 = "note" }
defaults = { type = "grant" }
negative = "purchase"
[templates.plot]
names = ["Scene"]
fields = { title = "name", when = "date", cast = "characters" }
"""
TEMPLATES = {
    "Template:Kindred": "A {{{fullname|}}} of {{{clan|}}}, {{{concept|}}}, by {{{played_by|}}}. {{{str|1}}}"
    " {{{talents|}}} {{{disc1|}}} {{{disc1dots|}}} XP {{{xp_spent|}}}/{{{xp_total|}}}",
    "Template:XPRow": "<div>{{{date|{{{1|}}}}}} {{{amount|{{{2|}}}}}} {{{reason|{{{3|}}}}}}</div>",
    "Template:Scene": "{{{title|}}} {{{when|}}} {{{cast|}}} {{{st|}}}",
}


def kindred(player, total, spent, brawl=3, log=""):
    return (
        f"{{{{Kindred\n|fullname=\n|played_by=[[User:{player}]]\n|clan=Brujah\n|concept=Trouble\n"
        "|status=Approved\n|approved_on=2024-06-10\n|str=4 |dex=3\n"
        f"|talents=Alertness 2, Brawl {brawl}\n|skills=Drive 2, Melee 2\n"
        "|disc1=Celerity |disc1dots=1\n|disc2=Potence |disc2dots=2\n|disc3= |disc3dots=0\n"
        f"|xp_total={total}\n|xp_spent={spent}\n}}}}\n== XP log ==\n{log}"
    )


def row(day, amount):
    return f"{{{{XPRow|date={day}|amount={amount}|reason=For play}}}}\n"


ADAS_LOG = row("2024-07-01", "+12") + row("in August", "+12") + row("2024-09-05", "-6")
BRAMS_LOG = '{| class="wikitable"\n! Date !! XP !! Reason\n|-\n| 2024-07-01 || +24 || For play\n|}'
PAGES = {
    "Ada": [
        ("2024-06-08", "Alice", kindred("Alice", 0, 0)),
        ("2024-07-01", "Alice", kindred("Alice", 12, 0, log=row("2024-07-01", "+12"))),
        ("2024-09-05", "Staffer", kindred("Alice", 24, 6, 4, ADAS_LOG)),
    ],
    "Bram": [("2024-06-08", "Bob", kindred("Bob", 24, 0, log=BRAMS_LOG))],
    "Old scene": [
        ("2024-07-04", "Alice", "{{Scene|when=2024-07-04|cast=[[Ada]], [[Bram]], a ghoul}} They met.")
    ],
    **{title: [("2024-05-01", "Admin", text)] for title, text in TEMPLATES.items()},
}
NO_TIME_AWARDS = "[rules.v20.earning]\nper_award = 0\n"


def totals(bot):
    return {title: (each["earned"], each["spent"], codes(each)) for title, each in bot.sheets().items()}


@pytest.fixture
def adopted(wiki, bot, tmp_path):
    wiki.load(PAGES)
    bot.configure(GAME + MAPPING + NO_TIME_AWARDS)
    bot.apply("init")
    Bot(tmp_path, wiki.api, "Staffer").apply("adopt")
    bot.apply("run")
    return bot


def test_the_preview_proposes_the_whole_mapping(wiki, bot):
    wiki.load(PAGES)
    bot.configure(GAME)
    preview = bot("adopt", "--page", "Ada", "--page", "Bram").out
    proposed = preview.partition("preview again:\n")[2].strip().partition("\n\n")[0]
    settings = tomllib.loads(proposed.replace('# "', '"'))
    sheet, entry = settings["templates"]["v20"], settings["templates"]["entry"]
    assert sheet["names"] == ["Kindred"] and sheet["ranks"] == {"disc#dots": "disc#"}
    assert sheet["fields"].items() >= {"disc#": "disciplines", "talents": "abilities"}.items()
    assert entry["names"] == ["XPRow"] and entry["defaults"] == {"type": "grant"}
    assert sorted(settings["ignore_fields"]) == ["concept", "status"]

    bot.configure(GAME + proposed.replace('# "', '"'))
    pages = bot("adopt", "--format", "json").data["pages"]
    assert [(page["result"], page["kept"], page["spent"]) for page in pages] == [
        ("adopt", 24, 6),
        ("adopt", 24, 0),
    ]


def test_a_field_that_is_not_mapped_holds_the_page(wiki, bot):
    wiki.load(PAGES)
    bot.configure(GAME + MAPPING.replace('talents = "abilities"\n', "").replace("ranks = {", "# {"))
    for page in bot("adopt", "--format", "json").data["pages"]:
        left = " ".join(each["text"] for each in page["unread"])
        assert page["result"] == "held" and "talents: Alertness 2" in left and "disc2dots: 2" in left


def test_a_month_of_play_on_their_own_templates(wiki, adopted):
    staffer, alice, today = wiki["Staffer"], wiki["Alice"], datetime.now(UTC).date()
    assert totals(adopted) == {"Ada": (24, 6, []), "Bram": (24, 0, [])}
    for title in ("Ada", "Bram"):
        assert wiki.text(title).startswith(PAGES[title][-1][2].rstrip())

    # Staff's row counts. A player's row is a claim, unless it only notes a purchase.
    staffer.save("Ada", wiki.text("Ada").replace("xp_total=24", "xp_total=29") + f"\n{row(today, '+5')}")
    alice.save("Ada", wiki.text("Ada").replace("Drive 2", "Drive 3") + f"\n{row(today, '-4')}")
    staffer.append("Bram", f"{{{{XPRow|{today}|0.5|Typed in order}}}}")
    staffer.save("Rooftops", "{{Scene|title=Rooftops|cast=[[Ada]] (3 XP), [[Bram]] (5)|st=Tam}}")
    adopted.apply("run")
    assert totals(adopted) == {"Ada": (32, 10, []), "Bram": (29.5, 0, [])}
    assert "|xp_total=32\n|xp_spent=10\n}}" in wiki.text("Ada")
    alice.append("Ada", row(today, "+50"))
    assert totals(adopted)["Ada"] == (32, 10, ["pending-claim"])

    # A player's scene from before the adoption is only listed, and a new one is asked about.
    assert adopted("audit", "--format", "json").data["findings"] == []
    assert "Plot: Old scene" in str(adopted.sheets()["Bram"]["unpaid"])
    alice.save("New scene", "{{Scene|when=2024-07-05|cast=[[Bram]]}} He waited.")
    assert totals(adopted)["Bram"] == (29.5, 0, ["plot-claim"])


def test_a_total_that_staff_type_is_asked_about_and_stays_until_they_answer(wiki, adopted):
    staffer = wiki["Staffer"]
    typed = wiki.text("Bram").replace("xp_total=24", "xp_total=29")
    staffer.save("Bram", typed.replace("|}", "|-\n| Today || +5 || More\n|}"))
    wiki["Alice"].replace("Ada", "xp_total=24", "xp_total=99")
    adopted.apply("run")
    assert "xp_total=29" in wiki.text("Bram") and "xp_total=24" in wiki.text("Ada")
    assert totals(adopted) == {"Ada": (24, 6, []), "Bram": (24, 0, ["total-typed"])}

    address = the_link(links_on(wiki, "Project:Sheet audit"), "Accept +5 XP for Bram")
    follow(staffer, address)
    adopted.apply("run")
    assert totals(adopted)["Bram"] == (29, 0, [])

    staffer.replace("Bram", "xp_total=29", "xp_total=2")
    adopted.apply("run")
    follow(staffer, the_link(links_on(wiki, "Project:Sheet audit"), "Dismiss"))
    adopted.apply("run")
    assert "xp_total=29" in wiki.text("Bram") and totals(adopted)["Bram"] == (29, 0, [])


def test_players_see_their_own_templates_and_words(wiki, adopted):
    assert "add {{Wikibot state}} to Template:Kindred" in adopted("init").out
    wiki["Admin"].append("Template:Kindred", "{{Wikibot state}}")
    wiki["Alice"].append("Ada", "{{XP entry|type=grant|xp=lots}}")
    adopted.apply("run")
    assert "Approved Waiting for staff Statement" in visible(wiki.html("Ada"))
    assert junk_in(wiki.html("Ada")) == []

    for label, start in {
        "New Vampire": "{{Kindred\n| fullname = \n| clan = \n| concept = ",
        "New plot": "{{Scene",
    }.items():
        both = wiki.html("Help:Character sheets") + wiki.html("Help:Character sheets/Staff")
        preloads = re.findall(rf"preload=([^&]*)&[^>]*><span[^>]*>{label}", both)
        assert start in wiki.text(preloads[0])

    titles = {edit["title"] for edit in wiki.edits_by()}
    assert not [title for title in titles if re.search("FFaD|D6|LotFP|Power|Challenge|BP|TP", title)]
    # The rules page holds every game's file, as data.
    for title in (title for title in titles if not title.endswith("/Rules")):
        links = " ".join(map(requests.utils.unquote, links_on(wiki, title).values()))
        shown = f"{visible(wiki.html(title))} {links}".replace("max_bp", "")
        assert not re.findall(r"(?i).{0,30}\b(?:BP|TP|Fortune)\b.{0,30}", shown), title
    assert not [edit for edit in wiki.edits_by() if re.search(r"BP|Fortune", edit["comment"])]


@pytest.mark.parametrize(
    ("language", "written"),
    [("de", "12. Mai 2024"), ("de", "12.05.2024"), ("fr", "12 mai 2024"), ("ru", "12 мая 2024")],
)
def test_dates_are_read_in_the_wikis_language(wiki, bot, tmp_path, language, written):
    wiki.configure(f"$wgLanguageCode = '{language}'; $wgLocaltimezone = 'Pacific/Honolulu';")
    wiki["Alice"].save("Wren", "{{FFaD sheet}}")
    for fields in ("approved", f"grant|{written}|2", "grant|date=~~~~~|bp=3"):
        wiki["Staffer"].append("Wren", f"{{{{BP entry|{fields}}}}}")
    export = wiki.export(tmp_path / "export.xml")
    for sheets in (bot.sheets(), bot.sheets(export, "--staff", "Staffer")):
        grants = [(line["date"], line["points"]) for line in sheets["Wren"]["ledger"][1:]]
        assert grants == [("2024-05-12", 2), (str(datetime.now(UTC).date()), 3)]


PRIVATE = """
$wgExtraNamespaces = [3000 => 'Secret', 3001 => 'Secret_talk'];
$wgNonincludableNamespaces = [3000, 3001];
$wgHooks['getUserPermissionsErrors'][] = function ($title, $user, $action, &$result) {
    if (in_array($title->getNamespace(), CLOSED) && !$user->isRegistered()) {
        $result = 'badaccess-group0';
        return false;
    }
};
"""


@pytest.mark.every_version
@pytest.mark.parametrize("closed", ["[3000, 3001]", "[3000]"])
def test_nothing_of_a_private_sheet_is_public(wiki, bot, closed):
    wiki.configure(PRIVATE.replace("CLOSED", closed))
    bot.configure('namespaces = [0, "Secret"]\ninstall = ["ffad"]\nnotify = true')
    alice, staffer, title = wiki["Alice"], wiki["Staffer"], "Secret:Wren"
    bot.apply("init")
    alice.save("Osk", "{{FFaD sheet|combat=1}}")
    alice.save(title, "{{FFaD sheet|name=Zebedee|player=Alice|race=Dragon|stealth=1}}", summary="New")
    bot.apply("run")
    assert "Secret:Wren is private" in visible(wiki.html("Project:Sheet audit"))
    follow(staffer, the_link(links_on(wiki, f"{title}/Statement"), "Approve"))
    staffer.append(title, f"{{{{BP entry|grant|{datetime.now(UTC).date() - timedelta(1)}|777|Blackmail}}}}")
    alice.replace(title, "stealth=1", "stealth=4|powers=Quicksilver (+2): running")
    bot.apply("run")
    follow(
        staffer,
        the_link(links_on(wiki, f"{title}/Statement"), "Refuse the power"),
        lambda t: t.replace("reason=", "reason=Xylophone"),
    )
    bot.apply("run")
    assert "Blackmail" in wiki.text(f"{title}/Statement") and "bp earned=787" in wiki.text(title)
    assert bool(wiki.text("Secret talk:Wren")) == ("3001" in closed)
    assert "on hold" not in wiki.html(title)

    def as_visitor(**query):
        return requests.get(wiki.api, {"action": "query", "format": "json", **query}, timeout=60).json()

    public = str(as_visitor(list="recentchanges", rcprop="title|comment", rclimit=500))
    for page in {
        edit["title"]
        for edit in wiki.edits_by()
        if not re.match("Template|Help|.*preload|.*/Rules", edit["title"])
    }:
        public += str(as_visitor(titles=page, prop="revisions", rvprop="content", rvslots="main", rvlimit=50))
    assert "Osk" in public and "Combat" in public
    assert not re.findall(
        "Zebedee|Dragon|Stealth|Quicksilver|Blackmail|Xylophone|[^0-9a-f]7[78]7[^0-9a-f]", public
    )


def test_a_sheet_in_several_templates_with_templates_of_its_own_inside(wiki, bot, tmp_path):
    page = (
        "{{Folk|clan=Brujah|standing=Active|stamped=2024-06-10}}\n== Crunch ==\n"
        "{{Bones|strength=3|disciplines={{Gift|Potence|2}}<br>Celerity {{Pips|1}}}}\n== Notches ==\n"
        "{{Notches|cut=9|burned=5|rows=\n{{Notch|2024-07-01|got=9}}\n{{Notch|2024-07-02|paid=5}}\n}}"
    )
    wiki.load({"Odile": [("2024-07-02", "Alice", page)]})
    bot.configure(
        f"""{GAME}ignore_fields = ["standing"]
        inline_templates = {{ Gift = "$1 $2", Pips = "$1" }}
        [templates.v20]
        names = ["Folk", "Bones", "Notches"]
        fields = {{ stamped = "approved", cut = "xp earned", burned = "xp spent", rows = "log" }}
        [templates.entry]
        names = ["Notch"]
        fields = {{ 1 = "date", got = "xp", paid = "spent" }}
        defaults = {{ type = "grant" }}
        {NO_TIME_AWARDS}"""
    )
    Bot(tmp_path, wiki.api, "Staffer").apply("adopt")
    wiki["Staffer"].replace("Odile", "paid=5}}", "paid=5}}\n{{Notch|got=10}}")
    wiki["Alice"].replace("Odile", "strength=3", "strength=4")
    bot.apply("award")
    assert totals(bot) == {"Odile": (19, 17, [])}
    assert "stamped=2024-06-10}}" in wiki.text("Odile") and "|cut=19|burned=17|" in wiki.text("Odile")
