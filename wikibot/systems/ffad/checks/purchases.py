"""Checks on race, psionics, sorcery, orders and powers, and on changes to them after approval."""

import re
from collections.abc import Iterator

from wikibot.model.findings import Finding, define
from wikibot.systems.checks import WAIT_FOR_STAFF, needs_more, unlisted
from wikibot.systems.ffad import costs, traits
from wikibot.systems.ffad.rules import FFaDRules
from wikibot.systems.model import Build, Career, each
from wikibot.words import fold, listed, number, quoted, signed

UNLISTED_RACE = define(
    "unlisted-race",
    "review",
    """The race is not in this wiki's lists and the sheet gives no race type, so it is costed as mundane
    until staff have looked.""",
)
RACE_TYPE_IGNORED = define(
    "race-type-ignored",
    "warning",
    "The sheet's race type differs from the one in this wiki's lists. The lists set the price.",
)
UNLISTED_NAME = define(
    "unlisted-name",
    "error",
    "This wiki lists its psionic fields, sorcery paths or orders, and the sheet names another.",
)
ABILITY_WITHOUT_ORDER = define(
    "ability-without-order", "error", "An order's ability needs membership of an order on the same sheet."
)
ABILITY_WITH_BONUS = define(
    "ability-with-bonus",
    "warning",
    "An order's ability rarely adds to a challenge, and this one has a bonus.",
)
BONUS_OUT_OF_RANGE = define("bonus-out-of-range", "error", "A power's bonus is outside what the rules allow.")
SCOPE_TOO_BROAD = define(
    "scope-too-broad",
    "error",
    """A power's bonus must be narrow. A whole attribute or skill, such as "all Combat rolls", is not.""",
)
SCOPE_MISSING = define(
    "scope-missing",
    "warning",
    "A power has a bonus and does not say what it applies to, so the bot cannot tell whether it is narrow.",
)
SPECIALTY_TOO_BROAD = define(
    "specialty-too-broad",
    "error",
    """A specialty is a narrow field of one skill. The whole skill, as in "Combat (everything)", is not.""",
)
NEGATIVE_PRICE = define(
    "negative-price", "error", "A stated price is never negative. It is counted as 0, and returns no BP."
)
POWER_NEEDS_SORCERY = define(
    "power-needs-sorcery", "error", "A spell or an enchantment needs a sorcery path."
)
POWER_NEEDS_PSIONICS = define(
    "power-needs-psionics", "error", "A gift or an endowment needs a psionic field."
)

_LETTER = re.compile(r"[^\W\d]")
# In "Combat, when mounted" the comma starts a condition, not another item.
_NEXT_ITEM = re.compile(
    r"[,;](?! ?(?:against|at|but|if|in|on|only|using|vs|when|while|with)\b|[^,;]* only\b)"
)
POWER_NEEDS_REVIEW = define(
    "power-needs-review",
    "review",
    """A power or an order's ability is new or has changed since the last approval. These are written
    freely, so staff read each one, and accept or refuse it on the dashboard.""",
)
RACE_CHANGED = define("race-changed", "review", "The race differs from the one that staff last approved.")


def race(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    for held in each(build, traits.Race):
        kind, subject = costs.race_type(rules, held), fold(held.name)
        if kind is None and rules.races.names and not costs.priced_races(rules, held):
            message = f"The race {quoted(held.name)} is not in this wiki's lists, and is costed as mundane."
            fix = f"Set “race type” to {listed(rules.races.prices, 'or')}, or ask staff to list the race."
            yield UNLISTED_RACE(message, fix, held, subject=subject)
        elif held.stated_type and kind != held.stated_type:
            message = f"{held.name} is listed as {kind} on this wiki, not {held.stated_type}."
            yield RACE_TYPE_IGNORED(message, "Leave “race type” blank.", held, subject=subject)


def listed_names(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    catalogues = {
        traits.PsionicField: rules.psionics,
        traits.SorceryPath: rules.sorcery,
        traits.Order: rules.orders,
    }
    for kind, catalogue in catalogues.items():
        yield from unlisted(UNLISTED_NAME, each(build, kind), catalogue.listed if catalogue.names else ())


def order_abilities(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    for ability in each(build, traits.OrderAbility):
        if not any(each(build, traits.Order)):
            message = f"{ability.name} is an order's ability, but the sheet names no order."
            fix = "Add your order to “orders”, or remove the ability."
            yield ABILITY_WITHOUT_ORDER(message, fix, ability, subject=needs_more(ability))
        if ability.bonus:
            message = f"{ability.name} gives {signed(ability.bonus)}, which is rare for an order's ability."
            yield ABILITY_WITH_BONUS(message, "Check the bonus with staff.", ability, subject=ability.subject)


def bonuses_and_prices(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    low, high = rules.powers.minimum_bonus, rules.powers.maximum_bonus
    for effect in each(build, traits.Effect):
        name, subject = effect.name, effect.subject
        if effect.price is not None and effect.price < 0:
            message = f"{name} has a price of {number(effect.price)} BP, but a price is never negative."
            yield NEGATIVE_PRICE(message, "Give it a price of 0 or more.", effect, subject=subject)
        if effect.bonus is None:
            continue
        if not low <= effect.bonus <= high:
            message = f"{name} gives {signed(effect.bonus)}, but a bonus is {signed(low)} to {signed(high)}."
            fix = (
                f"Set it to {signed(high)}." if effect.bonus > high else "Raise it, or leave the bonus blank."
            )
            extent = max(effect.bonus - high, low - effect.bonus)
            yield BONUS_OUT_OF_RANGE(message, fix, effect, subject=subject, extent=extent)
        if _is_broad(rules.broad_words, scope := effect.scope or name):
            message = f"{name} applies to {quoted(scope)}, which is a whole attribute or skill."
            fix = "Narrow it to one kind of action, such as “holding on” or “parrying with a spear”."
            yield SCOPE_TOO_BROAD(message, fix, effect, subject=subject)
        elif not _LETTER.search(effect.scope) and isinstance(effect, traits.Power):
            message = f"{name} gives {signed(effect.bonus)}, but does not say to what."
            yield SCOPE_MISSING(message, "Give it a scope, such as “holding on”.", effect, subject=subject)


def narrow_specialties(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    for specialty in each(build, traits.Specialty):
        words = set(re.findall(r"\w+", fold(specialty.name))) - set(fold(specialty.skill).split())
        if words.issubset(map(fold, rules.powers.filler_words)):
            message = f"{specialty.label} covers the whole skill, but a specialty is a narrow field of it."
            fix = "Name one field, as in “Combat (Spears)”, or remove the specialty."
            yield SPECIALTY_TOO_BROAD(message, fix, specialty, subject=specialty.subject)


def _is_broad(broad_words: re.Pattern[str], scope: str) -> bool:
    """Whether any item of the scope is nothing but filler and the names of attributes and skills."""
    items = filter(_LETTER.search, _NEXT_ITEM.split(fold(scope)))
    return any(not _LETTER.search(broad_words.sub("", item)) for item in items)


def prerequisites(rules: FFaDRules, build: Build) -> Iterator[Finding]:
    needs = (
        (POWER_NEEDS_SORCERY, rules.powers.need_sorcery, traits.SorceryPath, "sorcery"),
        (POWER_NEEDS_PSIONICS, rules.powers.need_psionics, traits.PsionicField, "psionics"),
    )
    for effect in each(build, traits.Effect):
        words = {word.removesuffix("s") for word in re.findall(r"\w+", effect.nature)}
        for check, natures, needed, field in needs if words else ():
            if words & {fold(nature).removesuffix("s") for nature in natures} and not any(
                each(build, needed)
            ):
                message = f"{effect.name} ({effect.nature}) needs a {needed.kind}, and the sheet has none."
                cost = getattr(rules, field).cost
                fix = f"Add a {needed.kind} ({cost} BP) to “{field}”, or remove the {effect.kind}."
                yield check(message, fix, effect, subject=needs_more(effect))


def changes_for_review(rules: FFaDRules, career: Career) -> Iterator[Finding]:
    approved = career.approved.build
    for effect in each(career.current, traits.Effect):
        before = approved.get(effect.key)
        terms = _terms(rules, effect)
        if effect.key in career.renamed or (
            isinstance(before, traits.Effect) and _terms(rules, before) == terms
        ):
            continue
        message = f"The {effect.kind} {effect.name} {'has changed' if before else 'is new'} since approval."
        message = f"{message} {costs.underpricing(rules, effect)}".rstrip()
        yield POWER_NEEDS_REVIEW(message, WAIT_FOR_STAFF, effect, subject=f"{effect.subject} {terms}")
    for old, new in zip(each(approved, traits.Race), each(career.current, traits.Race), strict=True):
        kind = costs.race_type(rules, new) or "mundane"
        old_kind = costs.race_type(rules, old) or "mundane"
        if (fold(old.name), old_kind) != (fold(new.name), kind):
            message = (
                f"The race was {old.name or 'blank'} ({old_kind}), and is now {new.name or 'blank'} ({kind})."
            )
            yield RACE_CHANGED(message, WAIT_FOR_STAFF, new, subject=f"{fold(new.name)} {kind}")


def _terms(rules: FFaDRules, effect: traits.Effect) -> tuple[object, ...]:
    return effect.bonus, fold(effect.scope), costs.price(rules, effect), effect.nature
