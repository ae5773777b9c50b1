"""A page's log against its totals, and the ways in which wikis mark a character who has left."""

from pathlib import Path

import pytest

from tests.support.adoption import proposals
from tests.support.export import export_xml
from wikibot.adoption.suggested_config import config_text
from wikibot.adoption.suggestions import suggestions

GAME = 'games = ["dots"]\n'
MAPPING = """
[templates.dots]
names = ["Sheet"]
fields = { got = "xp earned", used = "xp spent", ashore = "retired" }

[templates.entry]
names = ["Row"]
fields = { on = "date", in = "xp", out = "spent" }
defaults = { type = "grant" }
"""


def page(fields, rows=""):
    cells = (f"out={row[1:]}" if row[0] == "s" else f"in={row}" for row in rows.split())
    log = "".join(f"\n{{{{Row|on=2024-02-01|{cell}}}}}" for cell in cells)
    return f"{{{{Sheet|wits=3|strength=2|skills=Lore 2|{fields}}}}}{log}"


def plan(config, *texts):
    Path("wikibot.toml").write_text(GAME + config)
    history = {f"Hero {n}": [("2024-01-24", "Alice", text)] for n, text in enumerate(texts)}
    Path("export.xml").write_text(export_xml(history), encoding="utf-8")
    return list(proposals(Path("export.xml"), staff=("Staffer",), pages=tuple(history)).values())


def totals(proposal):
    return (proposal.kept, proposal.after.spent) if proposal.result == "adopt" else None


@pytest.mark.parametrize(
    ("fields", "rows", "usually", "trusted"),
    [
        ("got=15|used=8", "10 5 s8", (15, 8), (15, 8)),
        ("got=15|used=8", "10 5", (15, 8), (15, 8)),
        # A refund as an award, a refund as a negative purchase, and an award that was taken back.
        ("got=15|used=8", "10 s6 6|note=Refund 5 s8", (15, 8), (15, 8)),
        ("got=15|used=8", "10 s6 s-6 5 s8", (15, 8), (15, 8)),
        ("got=15|used=8", "10 5 5 -5 s8", (15, 8), (15, 8)),
        # Totals that lag behind.
        ("got=15|used=2", "10 s2 5 s6", None, (15, 8)),
        ("got=10|used=2", "10 s2 5 s6", None, (15, 8)),
        ("got=10|used=8", "10 5", None, (15, 8)),
        # With no total to bear it out, a row may be on the wrong side.
        ("", "10 s6 s-6 5 s8", None, None),
        ("got=10|used=6", "10 s6 s-3 5 s8", None, None),
        ("got=10|used=6", "10 s6 5 8|note=Wits:3", None, None),
        ("", "10 s6 s-6|note=Refunded 5 s8", (15, 8), (15, 8)),
        ("got=10|used=6", "10 s6 6|note=Refund 5 s8", None, (15, 8)),
        ("got=21|used=14", "10 s6 6|note=Refund 5 s8", (21, 14), (21, 14)),
        # Rows that may not count, and a field that nothing accounts for.
        ("got=15|used=8", "10 5 s8 s4|note=PENDING", (15, 8), (15, 8)),
        ("got=10|used=8", "10 5 s8 s4|note=declined", None, None),
        ("got=15|used=8", "10 5 s8|state=maybe", None, None),
        ("got=15|used=6", "10 5 s6 s8 8|note=Lore:2", None, None),
        # A log that has lost rows.
        ("got=15|used=8", "5 s8", None, None),
        ("got=15|used=8", "10 5 s2", None, None),
    ],
)
def test_a_log_must_agree_with_the_totals_unless_it_is_trusted(fields, rows, usually, trusted):
    assert totals(*plan(MAPPING, page(fields, rows))) == usually
    assert totals(*plan("trust_logs = true" + MAPPING, page(fields, rows))) == trusted


@pytest.mark.parametrize(
    ("fields", "after", "ignored", "result"),
    [
        ("standing=Ashore (player left)", "", "", "retired"),
        ("standing=Retired", "[[Category:Ashore]] [[Category:Docks]]", "", "retired"),
        ("standing=Retired, once a judge", "", "", "held"),
        ("standing=On hiatus since May", "", "", "held"),
        ("standing=On hiatus since May", "", "on hiatus", "active"),
        ("standing=Retired judge", "", "", "active"),
        ("standing=Aloft", "[[Category:Crossed over]]", "", "held"),
        ("standing=Aloft", "[[Category:Docks]]", "docks", "active"),
        ("standing=Aloft", "[[Category:Docks]]", "categories", "active"),
    ],
)
def test_what_may_mark_a_leaver_is_mapped_ignored_or_held(fields, after, ignored, result):
    config = f"ignore_fields = {['standing', *filter(None, [ignored])]}{MAPPING}"
    (proposal,) = plan(config, page(f"got=15|used=8|{fields}") + after)
    assert (proposal.after.status if proposal.result == "adopt" else proposal.result) == result


def test_the_preview_proposes_the_sheet_and_the_log_and_shows_a_fields_few_values():
    texts = [page(f"standing={word}", "10 s2 5 s6") for word in ["Aloft"] * 5 + ["Gone"]]
    found = suggestions({each.page.title: each.reading for each in plan("", *texts)})
    assert any("“aloft” (5) and “gone” (1)" in suggestion.message for suggestion in found)
    config = config_text(found).replace('# "standing"', '"standing"')
    assert "# trust_logs = true" in config.replace('"', "")
    assert [totals(each) for each in plan(config, *texts)] == [(15, 8)] * 6


def test_the_preview_lists_unknown_names_before_the_sheet_is_mapped():
    text = "{{Papers|might=3|wits=3|skills=Lore 2|feats=Cleeve, lol no}}"
    Path("feats.toml").write_text(
        'title = "Feats"\n[traits.stats]\nshape = "ranks"\nnames = ["Might", "Wits", "Lore"]\n'
        '[traits.feats]\nshape = "list"\nnames = ["Cleave"]'
    )
    Path("wikibot.toml").write_text('games = ["./feats.toml"]')
    Path("Hero.wiki").write_text(text)
    config = config_text(suggestions({"Hero": proposals(Path("Hero.wiki"))["Hero"].reading}))
    assert '"cleeve" = "Cleave"' in config and '# "lol no"' in config


def test_a_log_that_one_player_keeps_by_hand_is_read_beside_the_wikis_own():
    config = 'trust_logs = true\nignore_fields = ["saving for"]' + MAPPING + 'negative = "dock"'
    log = "\n== XP ==\n* 1/30: +10 Start\n* Mar 3: +5\n* 4 April: -8 Wits"
    log += "\n== XP log ==\nSaving for: Wits 4 (12)"
    (proposal,) = plan(config, page("got=10|used=0|approved=Magpie, 2024-01-15") + log)
    assert (totals(proposal), str(proposal.approved)) == ((15, 8), "2024-01-15")


def test_the_preview_tells_a_template_of_purchases_from_one_of_awards_and_finds_drawn_ranks():
    rows = "{{Pay|2024-02-01|10|Start}} {{Outlay|2024-02-02|2|Lore}} {{Pay|2024-03-01|4|May}}"
    rows += " {{Pay|2024-03-02|1|June}} {{Outlay|2024-03-03|4|Lore}} {{Outlay|2024-03-04|2|Ride}}"
    text = "{{Papers|wits=3|strength=2|dexterity=2|skills=Lore {{Pips|2}}}}\n" + rows.replace(" ", "\n")
    config = config_text(suggestions({"Hero": plan("", text)[0].reading}))
    assert totals(*plan(config, text)) == (15, 8)
