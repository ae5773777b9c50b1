"""What the installed pages show, on a real wiki."""

import html
import re
import shutil
import tomllib
from pathlib import Path

import pytest
import requests

import wikibot
from tests.support.bot import Bot
from tests.support.browser import NARROW, chromium, scrolls_sideways, spoilt_words
from tests.support.people import Wiki
from tests.support.rendered import junk_in, parsed, replace_extension, visible
from wikibot.auditing.catalogue import checks_by_topic
from wikibot.config.games import games_from
from wikibot.parsing.layout import ABOUT_FIELDS, COUNT_FIELDS

HELP = "Help:Character sheets"
SYSTEMS = list(games_from([]).values())
SHOWN = tomllib.loads((Path(__file__).parents[3] / "fixtures/shown.toml").read_text("utf-8"))["cases"]
HOUSE = """
help_page = "Rules & such"
namespaces = [0]
install = ["ffad", "lotfp"]
[templates.ffad.fields]
Fighting = "combat"
XP = "bp earned"
[templates.entry.fields]
bonus = "grant"
[rules.ffad.earning]
starting = 12
gaps = "fixed"
gap_months = 2
[rules.ffad.skills]
names = ["Combat", "Linguistics", "Hunter's Lore", "Smoke & Mirrors", "This|That", "E\\u0301lan"]
maximum = 3
words = { Legendary = 3 }
[rules.ffad.races]
mundane = ["~~~~ {{Main Page}}"]
[rules.lotfp.starting_values]
Halfling = { Stealth = 5 }
"""


@pytest.fixture(scope="module")
def furnished(installed_wiki, tmp_path_factory):
    """One wiki after `init`, shared by tests that leave its templates as they are."""
    folder = tmp_path_factory.mktemp("furnished")
    shutil.copytree(installed_wiki, folder / "wiki", ignore=shutil.ignore_patterns("l10n"))
    wiki = Wiki(folder / "wiki")
    wiki.start()
    try:
        Bot(folder, wiki.api).apply("init")
        yield wiki
    finally:
        wiki.stop()


def blocks_to_copy(markup):
    return [html.unescape(block) for block in re.findall(r"(?s)<pre[^>]*>(.*?)</pre>", markup)]


def test_what_people_write_is_shown_without_junk(furnished):
    for text, expected in SHOWN:
        page = parsed(furnished, text)
        assert expected in visible(page["text"]), text
        assert (junk_in(page["text"]), page["categories"]) == ([], []), text


@pytest.mark.parametrize("system", SYSTEMS, ids=lambda system: system.id)
def test_every_field_that_the_bot_reads_is_shown_and_in_the_form(furnished, system):
    layout = system.layout
    plain = [
        *layout.ranks,
        *layout.texts,
        *layout.lists,
        *ABOUT_FIELDS,
        *(COUNT_FIELDS * bool(system.earning)),
    ]
    numbered = [f"{stem}{number}" for stem in layout.lists.values() for number in ("", 1, 2, 20)]
    values = {name: f"v{index}v" for index, name in enumerate({*plain, *numbered})}
    fields = "".join(f"|{name}={value}" for name, value in values.items())
    seen = visible(parsed(furnished, "{{" + system.template + fields + "}}")["text"])
    assert [name for name, value in values.items() if seen.count(value) != 1] == []

    (form,) = furnished["Admin"].call("templatedata", titles=f"Template:{system.template}")["pages"].values()
    assert set(form["params"]) == set(plain) - {"approved"}


def test_records_have_a_form_and_a_blank(furnished):
    expected = {
        "BP entry": ["type", "date", "bp", "spent", "note", "code", "confirmed"],
        "TP": ["name", "date", "characters", "bp", "confirmed"],
        "Power": ["name", "bonus", "scope", "cost", "kind"],
    }
    for name, fields in expected.items():
        (form,) = furnished["Admin"].call("templatedata", titles=f"Template:{name}")["pages"].values()
        assert form["paramOrder"] == fields
        assert blocks_to_copy(furnished.html(f"Template:{name}"))[-1].startswith(
            f"{{{{{name}\n| {fields[0]} ="
        )


def test_the_help_page_has_every_anchor_and_no_dead_link(furnished):
    page = parsed(furnished, furnished.text(HELP), HELP)
    anchors = set(re.findall(r' id="([^"]+)"', page["text"] + furnished.html(f"{HELP}/Notes")))
    assert {check.code for checks in checks_by_topic(SYSTEMS).values() for check in checks} <= anchors
    uses = "".join("{{" + name + "}}" for name in ("BP entry", "TP", *(s.template for s in SYSTEMS)))
    assert set(re.findall(r'href="[^"]*#([^"]+)"', page["text"] + parsed(furnished, uses)["text"])) <= anchors
    staff = parsed(furnished, furnished.text(f"{HELP}/Staff"), f"{HELP}/Staff")
    dead = [link["title"] for link in page["links"] + staff["links"] if not link["exists"]]
    assert dead == ["MediaWiki:Wikibot.json"], "only an admin can start the settings page"
    assert page["templates"] == []


def test_buttons_blanks_and_examples_give_clean_characters_and_reruns_save_nothing(furnished, tmp_path):
    alice = furnished["Alice"]
    forms = re.findall(r'href="([^"]*preload=[^"]*)"', furnished.html(HELP))
    buttons = [form for form in forms if "Challenge" not in form]
    for form, field in zip(forms[len(buttons) :], ("attribute", "ability", "skill"), strict=True):
        assert f"{{{{Challenge|character=|{field}=" in requests.get(html.unescape(form), timeout=60).text
    for system, button in zip(SYSTEMS, buttons, strict=True):
        editor = requests.get(html.unescape(button), timeout=60).text
        alice.save(
            f"New {system.id}", html.unescape(re.search(r"(?s)<textarea.*?>(.*)</textarea>", editor)[1])
        )
        assert alice.read(f"New {system.id}").startswith(
            f"{{{{{system.template}\n| name = \n| player = Alice\n"
        )
        example, blank = blocks_to_copy(furnished.html(f"Template:{system.template}"))
        alice.save(f"Example {system.id}", example)
        alice.save(f"Blank {system.id}", blank)

    bot = Bot(tmp_path, furnished.api)
    report = bot.report()
    made = {f"{way} {system.id}": [] for way in ("New", "Example", "Blank") for system in SYSTEMS}
    assert {sheet["title"]: sheet["findings"] for sheet in report["sheets"]} == made
    assert (report["findings"], report["notices"]) == ([], [])

    bot.apply("run")
    assert "BP earned 10 BP spent 0 Fortune 10 modifier +4" in visible(furnished.html("New ffad"))
    assert bot.apply("run") == []
    assert bot.apply("init") == []


def test_nothing_is_cut_off_on_a_phone(furnished):
    long_word = "Wren" * 30
    examples = [blocks_to_copy(furnished.html(f"Template:{s.template}"))[0] for s in SYSTEMS]
    sheets = "\n".join(f"{{{{{s.template}|name={long_word}|skills={long_word}}}}}" for s in SYSTEMS)
    records = f"{{{{BP entry|grant|note={long_word}}}}}\n{{{{TP|name={long_word}}}}}"
    furnished["Alice"].save("Template:Sandbox", "\n".join([*examples, sheets, records]))
    with chromium() as browser:
        page = browser.new_page(viewport=NARROW, java_script_enabled=False)
        for title in (HELP, "Template:Sandbox"):
            page.goto(f"{furnished.url}/index.php?title={title}&useskin=minerva", timeout=120_000)
            assert not scrolls_sideways(page), title
        page.goto(f"{furnished.url}/index.php?title=Template:Challenge&useskin=vector", timeout=120_000)
        assert page.eval_on_selector(".mw-parser-output", "box => box.scrollWidth <= box.clientWidth")
        page.goto(f"{furnished.url}/index.php?title=Template:Sandbox&useskin=vector", timeout=120_000)
        assert page.locator(".wikibot-sheet").count() == 2 * len(SYSTEMS)
        assert set(spoilt_words(page, ".wikibot-sheet, .wikibot-entry, .wikibot-plot")) == {
            f"broken: {long_word}"
        }


def test_house_rules_and_own_names_on_a_wiki_without_template_data(wiki, bot):
    replace_extension(wiki, "TemplateData")
    bot.configure(HOUSE)
    assert {edit["status"] for edit in bot.apply("init")} == {"saved"}
    assert bot.apply("init") == []
    assert wikibot.audit(wiki=wiki.api)["sheets"] == []

    text = (
        "{{FFaD sheet|Fighting=3|XP=14|hunter's lore=1|smoke & mirrors=-1|élan=2}}"
        "{{LotFP sheet|class=Halfling}}{{BP entry|bonus}}"
    )
    markup = parsed(wiki, text)["text"]
    assert junk_in(markup) == []
    for expected in (
        "BP earned 14",
        "Combat Legendary +3 Hunter's Lore Trained +1 Smoke & Mirrors Poor −1 Élan Mastered +2",
        "Stealth ●●●●●● 5",
        "Grant entry",
    ):
        assert expected in visible(markup)

    for name in ("FFaD sheet", "TP"):
        assert not re.search("templatedata|paramOrder|suggested", wiki.html(f"Template:{name}"))
    help_page = wiki.html("Rules & such")
    assert re.search(r"title=New_character_[\d_-]+&amp;action=edit", help_page), "no drafts in user space"
    for expected in ("starts with 12 BP", "every 2 months", "~~~~ {{Main Page}}"):
        assert expected in visible(help_page + wiki.html("Rules & such/FFaD"))
