"""A later house rule can unset a key that an earlier one gave."""

import tomllib
from datetime import date

import pytest

from wikibot.config.games import games_from
from wikibot.config.layers import Layer
from wikibot.errors import WikibotError

EARLIER = """
[ffad]
races.costs = { Dragon = 6, Wyrm = 5 }
attributes.maximum = 4
earning = { active_within_days = 30, gap_days = 20 }
[[ffad.changes]]
from = 2025-03-01
"""


def rules_on(day, change):
    return games_from([Layer("house.toml", tomllib.loads(EARLIER + change))])["ffad"].on(day).definition


def test_none_unsets_a_key_from_its_day_and_through_later_changes():
    change = """
    races.costs.Dragon = "none"
    attributes.maximum = "none"
    earning = { active_within_days = "none", first_award_days = "none", gap_days = "none", gap_months = 2 }
    [[ffad.changes]]
    from = 2025-06-01
    earning.per_plot = 2
    """
    before, after = (rules_on(date(2025, month, 1), change) for month in (2, 7))
    assert (before.traits["race"].costs, before.earning.active_within_days) == ({"Dragon": 6, "Wyrm": 5}, 30)
    assert (after.traits["race"].costs, after.traits["attributes"].maximum) == ({"Wyrm": 5}, None)
    assert {after.earning.active_within_days, after.earning.first_award_days, after.earning.gap_days} == {
        None
    }


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ("races.costs = {}", 'races.costs: an empty table takes nothing away. Give "none" to each key'),
        ("earning.gap_months = 2", 'Add earning.gap_days = "none"'),
        ('sorcery.cost = "none"', "ffad.sorcery.cost: it should be a number"),
        ('earning.active_days = "none"', "unknown key ffad.earning.active_days"),
        ('races.mundane = ["none", 1]', "ffad.races.mundane: it should be a list of names"),
    ],
)
def test_what_cannot_be_unset_is_named(change, words):
    with pytest.raises(WikibotError, match=words):
        rules_on(date(2025, 7, 1), change)


def test_a_price_that_is_taken_off_the_list_is_described():
    layer = Layer("house.toml", tomllib.loads(EARLIER + 'races.costs.Dragon = "none"'))
    [change] = games_from([layer])["ffad"].changes
    assert change.sentences == ["Races cost for Dragon: none (was 6)."]
