"""FFaD's rules for a build. Each check yields findings, and has its code and explanation beside it."""

from wikibot.systems.ffad.checks import purchases, ranks

BUILD_CHECKS = (
    ranks.out_of_range,
    ranks.unused_penalties,
    ranks.specialties,
    ranks.language_slots,
    purchases.race,
    purchases.listed_names,
    purchases.order_abilities,
    purchases.bonuses_and_prices,
    purchases.narrow_specialties,
    purchases.prerequisites,
)
