"""Fortune: its limit, and what it lets a character buy."""

from collections.abc import Iterator

from wikibot.model.findings import Finding, Spot, define
from wikibot.parsing.layout import FORTUNE
from wikibot.systems.checks import spend_less
from wikibot.systems.ffad import traits
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Build, Currency, Funds, each
from wikibot.words import listed, number, signed

BP = Currency("BP", "Fortune")
FORTUNE_BELOW_MINIMUM = define(
    "fortune-below-minimum",
    "error",
    """Fortune is BP earned less BP spent. Spending more than was earned is allowed, but only down to the
    limit in the rules.""",
)


def overspending(rules: FFaDRules, spent: int, funds: Funds) -> Iterator[Finding]:
    limit = rules.fortune.minimum
    fortune = funds.earned - spent
    if (excess := limit - fortune) <= 0:
        return
    message = (
        f"Fortune is {number(fortune)}: {spent} BP spent, {number(funds.earned)} earned,"
        f" and the limit is {number(limit)}."
    )
    yield FORTUNE_BELOW_MINIMUM(message, spend_less(excess, funds, BP), Spot(FORTUNE), extent=spent)


def advice(rules: FFaDRules, build: Build, fortune: int) -> Iterator[str]:
    room = fortune - rules.fortune.minimum
    if room < 0:
        return
    if options := [f"{name} ({cost} BP)" for name, cost in _on_offer(rules, build) if 0 < cost <= room]:
        yield f"Up to {room} BP can be spent now, on {listed(options, 'or')}."
    else:
        yield f"Nothing more can be bought now: Fortune stops at {number(rules.fortune.minimum)}."
    now = rules.fortune.modifier(fortune)
    sentence = f"The Fortune modifier is {signed(now)}."
    for spend in range(1, min(room, 2 * rules.fortune.step) + 1):
        if (lower := rules.fortune.modifier(fortune - spend)) != now:
            sentence += f" Spending {spend} BP takes it to {signed(lower)}."
            break
    yield sentence


def _on_offer(rules: FFaDRules, build: Build) -> Iterator[tuple[str, int]]:
    most = rules.attributes.maximum
    if most == "none" or any(traits.attribute_rank(build, name) < most for name in rules.attributes.names):
        yield "an attribute point", rules.attributes.cost
    if any(traits.skill_rank(build, name) < rules.skills.maximum for name in rules.skills.names):
        yield "a skill rank", rules.skills.cost
    yield "a specialty", rules.specialties.cost
    if any(each(build, traits.Order)):
        yield "an order's ability", rules.orders.ability_cost
    yield "a power", rules.powers.cost_without_bonus
    yield "a psionic field", rules.psionics.cost
    yield "a sorcery path", rules.sorcery.cost
