"""A wiki's own templates work without editing any page."""

import json

import pytest

import wikibot
from tests.support.bot import by_title, codes

GERMAN = {
    "date_order": "day-first",
    "namespaces": [0, "Benutzer"],
    "templates": {
        "ffad": {
            "names": ["Vorlage:Held"],
            "fields": {
                **{"1": "name", "Stärke": "strength", "Kampf": "combat", "Handwerk": "craft"},
                **{"Fertigkeit": "skill", "Zauberei": "sorcery", "Kräfte": "powers", "nichts": "none"},
                **{"Sprachen": "languages", "gesprochen": "spoken", "geschrieben": "written", "und": "and"},
                **{"Verdient": "bp earned", "Ausgegeben": "bp spent", "Glück": "fortune"},
                "Nächster Punkt": "next award",
            },
        },
        "entry": {
            "names": ["Eintrag"],
            "fields": {
                "Art": "type",
                "Datum": "date",
                "genehmigt": "approved",
                "Pause": "paused",
                "Mai": "may",
            },
        },
        "plot": {"names": ["Abenteuer"], "fields": {"Datum": "date", "Figuren": "characters"}},
        "power": {"names": ["Kraft"], "fields": {"Kosten": "cost"}},
    },
    "rules": {"ffad": {"skills": {"words": {"Meister": 2}}, "languages": {"native_slots": 2}}},
}
HERO = """{{vorlage:Heldin|Jörg
| Stärke = 1
| Kampf = Meister
| Fertigkeit1 = Handwerk 1 [[Kategorie:Handwerker]]
| Zauberei = nichts
| Sprachen = Handel (gesprochen und geschrieben)
| Kräfte = {{Kraft|name=Griff|Kosten=2}}
| Größe = 1,80
| Verdient = 3 <!-- alt -->
| Glück =
}}"""
ENTRIES = "\n{{Eintrag|Art=genehmigt|Datum=01.02.2024}}{{Eintrag|Pause|10:06, 1. Mai 2024 (CEST)}}"


def test_on_a_german_wiki(wiki, bot, tmp_path):
    wiki.configure("$wgLanguageCode = 'de';")
    admin, title = wiki["Admin"], "Benutzer:Alice/Jörg"
    admin.save("MediaWiki:Wikibot.json", json.dumps(GERMAN))
    admin.save(
        "Vorlage:Held", "{{{1}}} hat {{{Verdient}}} BP, {{{Ausgegeben}}} ausgegeben, Glück {{{Glück}}}."
    )
    admin.save("Vorlage:Held/Doku", HERO)
    admin.save("Vorlage:Heldin", "#WEITERLEITUNG [[Vorlage:Held]]")
    wiki["Alice"].save(title, HERO)
    admin.save(title, HERO + ENTRIES)
    admin.save("Jörg der Rote", f"#WEITERLEITUNG [[{title}]]")
    admin.save("Galerie", "{{" + title + "}}")
    admin.save("Die Glocke", "{{Abenteuer|Datum=02.03.2024|Figuren=[[Jörg der Rote]] [[Kategorie:Plots]]}}")

    bot.apply("award")

    counts = "| Verdient = 13 <!-- alt -->\n| Glück = 7\n| Ausgegeben = 6\n}}"
    assert wiki.text(title) == HERO[: HERO.index("| Verdient")] + counts + ENTRIES
    assert "hat 13 BP, 6 ausgegeben, Glück 7." in wiki.html(title)
    exported = wikibot.audit(wiki.export(tmp_path / "export.xml"), staff=["Admin"])
    for sheets in (bot.sheets(), by_title(exported)):
        assert list(sheets) == [title]
        assert [sheets[title][key] for key in ("name", "earned", "spent", "findings")] == ["Jörg", 13, 6, []]


@pytest.mark.parametrize(
    ("template", "combat", "skills", "craft"),
    [
        ("Герой", "бой", "навыки", "Ремесло"),
        ("キャラクター", "戦闘", "技能", "工芸"),
        ("شخصية", "قتال", "مهارات", "حرفة"),
        ("Fiche d'héroïne", "Épée", "savoir-faire", "Métier"),
        ("पात्र", "युद्ध", "कौशल", "शिल्प"),
    ],
)
def test_in_any_script(template, combat, skills, craft, audit_text):
    fields = f'{{ "{combat}" = "combat", "{skills}" = "skills", "{craft}" = "craft" }}'
    config = f'[templates.ffad]\nnames = ["{template}"]\nfields = {fields}'
    sheet = audit_text(f"{{{{{template}|{combat}=2|{skills}={craft} 1}}}}", config=config)
    assert (sheet["spent"], codes(sheet)) == (3, [])
    swallowed = audit_text(f"{{{{{template}|age=23\n{combat} = 2}}}}", config=config)
    assert codes(swallowed) == ["swallowed-field"]


def test_one_of_our_names_can_mean_something_else(audit_text):
    config = 'ignore_fields = ["health"]\ntemplates.ffad = { names = ["Hero"], fields = { Body = "health" } }'
    sheet = audit_text("{{Hero|health=a bad knee|Body=2}}", config=config)
    assert (sheet["spent"], codes(sheet)) == (2, [])


def test_a_misspelt_name_of_the_wikis_own_gets_its_suggestion(audit_text):
    config = 'templates.ffad = { names = ["Held"], fields = { Kampfkunst = "combat" } }'
    assert (
        "Did you mean “Kampfkunst”?"
        in audit_text("{{Held|Kampfkunts=2}}", config=config)["findings"][0]["message"]
    )
