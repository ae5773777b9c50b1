"""Games that a data file describes: their examples, their mistakes, and the manual's page about them."""

import json
import re
import time
import tomllib
from datetime import date
from itertools import product
from pathlib import Path

import jsonschema
import pytest

from tests.support import ROOT
from tests.support.bot import codes
from tests.support.export import export_xml
from tests.support.games import GAMES, SYSTEMS, run, sheet_text, switch_on_games
from wikibot.config.games import EXAMPLES, games_from, games_in
from wikibot.config.layers import Layer, wiki_layer
from wikibot.errors import WikibotError
from wikibot.games import validation

MANUAL = (ROOT / "docs/writing-a-game.md").read_text("utf-8")
_BLOCKS = re.findall(r"^```toml\n# (\S+)\n(.*?)^```", MANUAL, re.S | re.M)
IN_MANUAL = {name: text for name, text in _BLOCKS if "title = " in text}
MISTAKES = tomllib.loads((ROOT / "fixtures/games/mistakes.toml").read_text("utf-8"))
APPROVAL = "\n{{BP entry|approved}}"


FILES = [
    str(path) for folder in ("rules", "fixtures/games") for path in sorted((ROOT / folder).rglob("*.toml"))
]


@pytest.mark.parametrize(
    "name",
    [*(name for name in FILES if "mistakes" not in name), *IN_MANUAL],
    ids=lambda name: Path(name).stem,
)
def test_examples_come_out_as_expected(name):
    if name in IN_MANUAL:
        Path(name).write_text(IN_MANUAL[name], "utf-8")
    result = run(f"game check {name} --show")
    assert (result.status, result.err) == (0, ""), result.out
    assert re.search(r"is valid\. ([1-9]\d*) of \1 examples? came out", result.out)
    jsonschema.validate(run(f"game json {name}").data, run("game schema").data)


def test_pasted_spaces_in_a_name_are_ordinary_ones():
    text = (ROOT / "fixtures/games/savage.toml").read_text("utf-8")
    Path("savage.toml").write_text(text.replace('"Savage Worlds"', '"Savage\xa0 Worlds"'), "utf-8")
    result = run("game check savage.toml")
    assert (result.status, "Savage Worlds is valid" in result.out) == (0, True)


def test_a_wrong_example_is_shown_with_its_arithmetic():
    text = (EXAMPLES / "dots.toml").read_text("utf-8")
    Path("Our Game.toml").write_text(text.replace("per_old_rank = 4", "per_old_rank = 6"), "utf-8")
    result = run("game check 'Our Game.toml'")
    assert result.status == 1
    for words in ("spent is 18, not 14.", "Wits: 12 XP (2 to 3)", "are overspent, and the file expects none"):
        assert words in result.out


def test_the_shipped_schema_is_current_and_the_manual_names_every_key():
    schema = json.loads((EXAMPLES / "game.schema.json").read_text("utf-8"))
    assert schema == run("game schema").data, "run: make docs"
    keys = {key for table in (schema, *schema["$defs"].values()) for key in table["properties"]}
    code = " ".join(re.findall(r"`[^`\n]+`", (ROOT / "docs/game-file.md").read_text("utf-8")))
    assert {key for key in keys if not re.search(rf"\b{key}\b", code)} == set()
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"title": "T", "traits": {"skills": {"shape": "rank"}}}, schema)


@pytest.mark.parametrize(("added", "words"), MISTAKES["mistakes"].items())
def test_a_mistake_is_named_with_its_key(added, words):
    Path("ours.toml").write_text(f"{added}\n{MISTAKES['game']}", "utf-8")
    run("game check ours.toml").assert_could_not_run(f"ours.toml: {words}")


def test_formulas_and_prices_take_bounded_time(audit_text):
    squares = "\n".join(f'v{n + 1} = "v{n} * v{n} + v{n} * v{n}"' for n in range(45))
    Path("huge.toml").write_text(
        f'title = "Huge"\nearning.starting = 1\n[values]\nv0 = 9\n{squares}\n'
        '[traits.skills]\nshape = "ranks"\ncost = "rank * total(\'skills\') * v45 / 0 + 1"',
        "utf-8",
    )
    Path("wikibot.toml").write_text('games = ["huge.toml"]', "utf-8")
    skills = ", ".join(f"Art{chr(97 + n // 26)}{chr(97 + n % 26)} 999999" for n in range(50))
    started = time.process_time()
    assert audit_text(f"{{{{Huge sheet|skills={skills}}}}}")["spent"] == 50 * 999_999
    assert time.process_time() - started < 5


NAMES = ["".join(letters).title() for letters in product("bcdfghklmp", repeat=4)]
SUM = "+".join(["(rank+rank+rank+rank+rank+rank+rank+rank)"] * 7)


def game_with(skills=(), **keys):
    traits = {"skills": {"shape": "ranks", **dict(skills)}}
    return {"id": "huge", "title": "Huge", "earning": {}, "traits": traits, **keys}


def loaded(game, **rules):
    settings = wiki_layer(json.dumps({"games": [game]}))
    return games_from([Layer("rules", rules)], games_in(settings, Path()))["huge"]


TOO_MUCH = {
    "nested too deeply": game_with(summary="{has(" + "-" * 490 + "1)}"),
    "200,000 characters": game_with({"requires": {name: [SUM + "> 0"] for name in NAMES[:700]}}),
    "5,000 names": game_with(traits={n: {"shape": "list", "names": NAMES[:2_000]} for n in "abc"}),
    "at most 100 items": game_with({"words": dict.fromkeys(NAMES[:101], 1)}),
    "5,000 characters": game_with(
        checks={f"c{n}": {"on": "skills", "rule": f"{SUM}>{n}"} for n in range(20)}
    ),
}


@pytest.mark.parametrize("words", TOO_MUCH)
def test_a_game_past_a_limit_is_refused(words):
    with pytest.raises(WikibotError, match=words):
        loaded(TOO_MUCH[words])


def test_a_long_chain_of_deep_values_is_worked_out():
    values = {"v0": 7} | {f"v{n + 1}": "-" * 38 + f"v{n}" for n in range(49)}
    assert loaded(game_with(values=values, summary="{v49}")).describe({}) == "7"


def test_each_dated_change_is_checked_once(monkeypatch):
    checked = []
    monkeypatch.setattr(validation, "validate", lambda book, original: checked.append(book))
    changes = [{"from": f"{2000 + n}-01-01", "earning": {"per_plot": n}} for n in range(50)]
    assert loaded(game_with(), huge={"changes": changes}).on(date(2030, 6, 1)).earning.per_plot == 30
    assert len(checked) < 4 * len(changes)


def test_an_alias_counts_as_a_field_and_in_a_list(audit_text):
    switch_on_games()
    rules = """[guilds.traits]
        attributes.aliases.Brawn = "Body"
        folk.aliases.Jotun = "Giant"
        feats.aliases.Friend = "Ally"
    """

    def audited(fields):
        found = audit_text(sheet_text("guilds", fields), rules=rules)
        return found["description"], found["costs"], codes(found)

    proper = audited("folk=Giant|body=d8|feats=Ally (Bob)")
    assert "Body" in str(proper) and "Ally (Bob)" in str(proper)
    assert audited("folk=jotun|brawn=d8|feats=Friend (Bob)") == proper
    assert audited("folk=Jotun|attributes=Brawn d8|feats=Ally (Bob)") == proper


@pytest.mark.parametrize(
    ("skills", "found"),
    [
        ("Lore 2 (old maps, mostly), Ride ● (ponies)", []),
        ("Lore 2 (maps), Lore 1 (ruins)", ["conflicting-ranks"]),
        ("Lore 2 (pending)", ["unreadable-value"]),
        ("Lore 2 (3 with a book)", ["unreadable-value"]),
        ("Lore 2 (and Wits)", ["unreadable-value"]),
    ],
)
def test_words_after_a_rank_describe_it_where_there_are_no_specialties(audit_text, skills, found):
    switch_on_games()
    assert codes(audit_text(sheet_text("dots", f"skills={skills}"))) == found


def test_the_help_gives_a_limit_that_the_games_own_help_does_not_know():
    text = (ROOT / "rules/games/dots.toml").read_text("utf-8")
    text = text.replace("[traits.skills]", '[help]\nskills = "Ask staff."\n[traits.skills]\nmax_count = 9')
    Path("few.toml").write_text(text, "utf-8")
    assert "A character has at most 9. Ask staff." in " ".join(run("game check few.toml --show").out.split())


def test_games_are_off_until_named_and_take_house_rules(audit_text):
    with pytest.raises(WikibotError, match="unknown key dots"):
        audit_text(sheet_text("ffad", ""), rules="dots.earning.starting = 5")
    switch_on_games()
    assert audit_text(sheet_text("dots", ""), rules="dots.earning.starting = 5")["earned"] == 5
    with pytest.raises(WikibotError, match=r"dots\.traits\.skills\.maximum: .*Did you mean Wits"):
        audit_text(sheet_text("dots", ""), rules='dots.traits.skills.maximum = "wit"')


def test_monthly_awards_fall_on_the_anniversary(audit_text):
    switch_on_games()
    sheet = audit_text(sheet_text("dots", "") + "{{BP entry|approved|2024-01-31}}", as_of=date(2024, 4, 29))
    assert [line["date"] for line in sheet["ledger"][1:]] == ["2024-02-29", "2024-03-31"]
    assert (sheet["earned"], sheet["next_award"]) == (4, "2024-04-30")


def test_the_first_approval_fixes_the_creation_build(audit_history):
    switch_on_games()

    def page(fields, entries=APPROVAL):
        return sheet_text("dots", fields) + entries

    opening = APPROVAL + "{{BP entry|opening|2024-03-05|20|spent=6}}"
    sheets = audit_history(
        {
            "Again": [
                ("2024-03-01", "Alice", page("wits=5", "")),
                ("2024-03-05", "Staffer", page("wits=2")),
                ("2024-09-06", "Alice", page("wits=3")),
                ("2024-10-01", "Staffer", page("wits=3", APPROVAL * 2)),
            ],
            "Claimed": [("2024-03-05", "Alice", page("wits=2")), ("2024-09-06", "Alice", page("wits=3"))],
            "Older": [
                ("2024-03-05", "Staffer", page("player=Alice|skills=Lore 4, Law 3, Art 3, Ride 2", opening))
            ],
        },
        as_of=date(2024, 11, 5),
    )
    assert {title: sheet["spent"] for title, sheet in sheets.items()} == {
        "Again": 8,
        "Claimed": 0,
        "Older": 6,
    }
    assert [(p["item"], p["points"], p["affordable"]) for p in sheets["Again"]["purchases"]] == [
        ("Wits 2 → 3", 8, True)
    ]
    assert codes(sheets["Again"]) == codes(sheets["Older"]) == []


def test_a_reworded_or_renamed_stunt_is_for_review(audit_history):
    switch_on_games()
    first = sheet_text("ladder", "stunts=Bookworm: +2 to research") + APPROVAL
    later = {"Same": "bookworm: +2 to  research", "Reworded": "Bookworm: +2 to all", "Renamed": "Sage"}
    pages = {
        title: [
            ("2023-12-31", "Alice", "The page is hers."),
            ("2024-01-01", "Staffer", first),
            ("2024-02-01", "Alice", sheet_text("ladder", f"stunts={s}") + APPROVAL),
        ]
        for title, s in later.items()
    }
    found = {title: codes(sheet) for title, sheet in audit_history(pages).items()}
    assert found == {"Same": [], "Reworded": ["change-needs-review"], "Renamed": ["item-renamed"]}


def test_players_read_formulas_as_words():
    shown = " ".join(" ".join(run(f"game check {name} --show").out for name in GAMES[-2:]).split())
    for words in (
        "1 if the rank is at most the trait that its group is named for, and otherwise 2",
        "Block needs Fighting d8, and that Advances is at least 4.",
        "Health is Base + Body × 2.",
        "is not a rank (d4, d6, d8, d10 or d12)",
    ):
        assert words in shown


def test_people_read_the_games_own_words():
    switch_on_games()
    text = sheet_text("dots", "wits=2") + APPROVAL + "{{BP entry|type=grant|xp=3 XP}}"
    claim = "{{BP entry|type=grant|bp=9}}"
    pages = {
        "Wren": [
            ("2024-01-01", "Staffer", text),
            ("2024-01-02", "Alice", text.replace("wits=2", "wits=3") + claim),
        ]
    }
    Path("wiki.xml").write_text(export_xml(pages), "utf-8")
    shown = run("audit wiki.xml --staff Staffer --as-of 2024-02-01").out
    for words in (
        "Starting XP",
        "5 earned − 8 spent = −3 XP left.",
        "a grant of +9 XP",
        "The next XP arrives",
    ):
        assert words in " ".join(shown.split())
    assert not re.search(r"BP(?! entry)|Fortune", shown)


def test_staff_can_waive_and_reword_a_games_own_check(audit_history):
    Path("wikibot.toml").write_text(f'games = {GAMES}\nwording.fixes.no-folk = "Ask us."', "utf-8")
    text = sheet_text("guilds", "player=Alice") + "{{BP entry|type=waiver|code=no-folk}}"
    (finding,) = audit_history({"Wren": [("2024-01-01", "Staffer", text)]})["Wren"]["findings"]
    assert (finding["code"], finding["waived"]) == ("no-folk", True)


def test_a_games_own_check_can_be_explained():
    run("explain art-above-mind").assert_could_not_run("No check is called")
    switch_on_games()
    assert "An art is at most one above Mind." in run("explain art-above-mind").out
    assert "no-folk" in run("explain").out


def test_only_the_built_in_list_names_a_game():
    words = {word for system in SYSTEMS.values() for word in (system.id, system.title, system.template)}
    for path in (ROOT / "wikibot").rglob("*.py"):
        parts = set(path.relative_to(ROOT).with_suffix("").parts)
        if not parts & {*SYSTEMS, "builtin", "referees"}:
            quoted = set(re.findall(r'"([^"\n]+)"', path.read_text("utf-8")))
            assert not quoted & (words - {"dots"}), path
