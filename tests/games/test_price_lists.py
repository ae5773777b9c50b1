"""FFaD's price lists, aliases and ceiling for attributes."""

import pytest

from tests.support.bot import codes
from tests.support.story import APPROVED, sheet
from wikibot.errors import WikibotError

RULES = """
[ffad]
attributes.maximum = 3
attributes.aliases = { Brawn = "Strength" }
races.costs = { Dragon = 6, Fae = 2, Tauric = 1 }
races.aliases = { Wyrm = "Dragon", Sidhe = "Fae" }
sorcery.costs = { Necromancy = 4 }
sorcery.aliases = { "Death Magic" = "Necromancy" }
psionics.names = ["Telepathy"]
psionics.costs = { Foresight = 3 }
orders.costs = { "Lantern Guard" = 1 }
powers.costs = { Flight = 5 }
powers.aliases = { Wings = "Flight" }
"""
CASES = [
    ("race=Dragon", 6, []),
    ("race=dragon (red)", 6, []),
    ("race=Wyrm (red)", 6, []),
    ("race=Dragon|race type=mundane", 6, []),
    ("race=Wyrm (true race)", 6, []),
    ("race=Dragon|bloodline=Fae", 6, []),
    ("race=Dragon (4 BP)", 6, ["price-differs"]),
    ("race=Animus|bloodline=Sidhe", 2, []),
    ("race=Fae (pixie)", 2, []),
    ("race=True Fae", 4, []),
    ("race=Tauric", 1, []),
    ("race=Half-Dragon", 0, ["unlisted-race"]),
    ("sorcery=Fire, necromancy", 6, []),
    ("sorcery=Death Magic (4 BP)", 4, []),
    ("sorcery=Necromancy: raising the dead", 4, []),
    ("sorcery=Necromancy (2 BP)", 4, ["price-differs"]),
    ("sorcery=Necromancy, Death Magic", 4, ["given-twice"]),
    ("psionics=Foresight and Telepathy", 5, []),
    ("psionics=Empathy", 2, ["unlisted-name"]),
    ("orders=Lantern Guard, Night Watch", 1, []),
    ("powers=Wings", 5, []),
    ("powers=Flight (2 BP)", 2, []),
    ("attributes=Brawn 3", 3, []),
    ("strength=4", 4, ["attribute-above-maximum"]),
    ("skills=Occult 2|specialties=Occult (Wards)", 3, []),
    ("occult=2|brawn=1", 3, []),
    ("occult=2|mysticism=", 2, []),
    ("occult=2|mysticism=1", 1, ["given-twice"]),
    ("occult=2|skills=Mysticism 1", None, ["conflicting-ranks"]),
]


@pytest.mark.parametrize(("fields", "spent", "expected"), CASES)
def test_a_sheet_under_price_lists(audit_text, fields, spent, expected):
    statement = audit_text(sheet(fields), rules=RULES)
    assert (statement["spent"], codes(statement)) == (spent, expected)


def test_occult_is_mysticism_unless_the_wiki_has_its_own_use_for_it(audit_text):
    text = sheet("skills=Occult 1")
    assert audit_text(text)["costs"][0]["detail"] == "Mysticism +1"
    own = '[ffad.skills]\nnames = ["Occult", "Linguistics"]'
    assert audit_text(text, rules=own)["costs"][0]["detail"] == "Occult +1"
    assert audit_text(text, config='ignore_fields = ["occult"]')["spent"] == 0
    assert audit_text(sheet("occult=1"))["costs"][0]["detail"] == "Mysticism +1"
    assert audit_text(sheet("occult=1"), config='ignore_fields = ["occult"]')["spent"] == 0
    mapped = audit_text(sheet("occult=1"), config='templates.ffad.fields.occult = "craft"')
    assert mapped["costs"][0]["detail"] == "Craft +1"


def test_staff_are_told_of_a_price_below_the_usual_one(audit_history):
    powers = "powers=\n* Flight (2 BP)\n* Grip (+2, 1 BP): holding on\n* Leap (+1, 3 BP): jumping gaps"
    history = [
        ("2023-12-31", "Alice", sheet()),
        ("2024-01-01", "Staffer", sheet() + APPROVED),
        ("2024-02-01", "Staffer", sheet(powers) + APPROVED),
    ]
    assert [f["message"] for f in audit_history({"Wren": history}, rules=RULES)["Wren"]["findings"]] == [
        "The power Flight is new since approval. Flight states 2 BP, below the usual 5.",
        "The power Grip is new since approval. Grip states 1 BP, below the usual 2.",
        "The power Leap is new since approval.",
    ]


@pytest.mark.parametrize(
    ("rule", "words"),
    [
        ('skills.aliases.Fighting = "Combta"', "not a listed name of skills. The nearest is Combat"),
        (
            'skills.aliases.Craft = "Combat"',
            "ffad.skills.aliases.Craft: That name already means something else",
        ),
        ('sorcery.aliases = { A = "B", B = "C" }', "a name that is not an alias"),
        ("races.costs.Dragon = [6]", "ffad.races.costs.Dragon: it should be a valid integer"),
    ],
)
def test_a_mistake_in_a_list_is_named(audit_text, rule, words):
    with pytest.raises(WikibotError, match=words):
        audit_text(sheet(), rules=f"[ffad]\n{rule}")
