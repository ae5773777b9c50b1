"""What an FFaD build costs."""

import re

from wikibot.systems.ffad import traits
from wikibot.systems.ffad.rules import Attributes, FFaDRules
from wikibot.systems.model import Build, Cost, Key, Trait, each
from wikibot.words import fold, signed


def group_cost(rules: Attributes, first: int, second: int) -> int:
    """The price of a pair of attributes. A penalty in one offsets the other, and may give BP back."""
    if rules.refund == "per-two-points":
        refund = max(0, -(first + second)) // 2
    elif first <= 0 and second <= 0:
        refund = sum(rank <= rules.minimum and rank < 0 for rank in (first, second))
    else:
        refund = 0
    return (max(0, first + second) - refund) * rules.cost


def race_type(rules: FFaDRules, race: traits.Race) -> str | None:
    """A race's type: mundane, bloodline or true race. None if it is not listed and the sheet gives none."""
    listed = rules.races.kinds.get(fold(race.name)) or _type_of_variety(rules, fold(race.name))
    return listed or race.stated_type or (None if race.name else "mundane")


def _type_of_variety(rules: FFaDRules, name: str) -> str | None:
    """A variety such as "animus (fox)" has its race's type, unless the brackets hint at another."""
    head, _, variety = name.partition("(")
    hints = "|".join(map(re.escape, (*rules.races.kinds, *rules.races.prices, "true", "half")))
    is_plain = variety.endswith(")") and not re.search(rf"\b(?:{hints})\b", variety)
    return rules.races.kinds.get(head.strip()) if is_plain else None


def price(rules: FFaDRules, trait: Trait) -> int:
    """The price of something that is held or not. Ranks are priced by their groups."""
    if isinstance(trait, traits.Effect) and trait.price is not None:
        return max(0, trait.price)
    return _usual_price(rules, trait)


def _usual_price(rules: FFaDRules, trait: Trait) -> int:
    match trait:
        case traits.Specialty():
            return rules.specialties.cost
        case traits.Race():
            return _race_price(rules, trait)
        case traits.PsionicField():
            return rules.psionics.price(trait.name)
        case traits.SorceryPath():
            return rules.sorcery.price(trait.name)
        case traits.Order():
            return rules.orders.price(trait.name)
        case traits.Effect() if rules.powers.costs and fold(trait.name) in rules.powers.own_prices:
            return rules.powers.own_prices[fold(trait.name)]
        case traits.OrderAbility():
            return rules.orders.ability_cost
        case traits.Power(bonus=int(bonus)) if bonus > 0:
            return bonus * rules.powers.cost_per_bonus
        case traits.Power():
            return rules.powers.cost_without_bonus
    return 0


def priced_races(rules: FFaDRules, race: traits.Race) -> list[str]:
    """The folded names with a price of their own in a race's name, as in "Animus (Fae bloodline)"."""
    if not (own := rules.races.own_prices):
        return []
    if (name := fold(race.name)) in own or name in rules.races.kinds:
        return [name] if name in own else []
    parts = (part.strip().removesuffix(" bloodline") for part in re.split(r"[()]", name))
    return [part for part in parts if part in own]


def _race_price(rules: FFaDRules, race: traits.Race) -> int:
    """A race's own price stands in for its type's. A mixture of races costs as much as its dearest part."""
    kind, named = race_type(rules, race), priced_races(rules, race)
    prices = [rules.races.own_prices[name] for name in named]
    if not any(name == fold(race.name) or rules.races.kinds.get(name) == kind for name in named):
        prices.append(rules.races.prices[kind or "mundane"])
    return max(prices)


def underpricing(rules: FFaDRules, trait: Trait) -> str:
    """Say so if a power or an ability states a price below the one that it would have otherwise."""
    if not isinstance(trait, traits.Effect) or trait.price is None:
        return ""
    stated, usual = price(rules, trait), _usual_price(rules, trait)
    return f"{trait.name} states {stated} BP, below the usual {usual}." if stated < usual else ""


def spare_penalties(build: Build) -> int:
    """The points of skill penalty that are left once they have paid for other skills' ranks."""
    return max(0, -sum(skill.level for skill in each(build, traits.Skill)))


def specialties_paid_by_penalties(rules: FFaDRules, build: Build) -> int:
    if not rules.skills.penalties_pay_for_specialties:
        return 0
    return min(spare_penalties(build), len(list(each(build, traits.Specialty))) * rules.specialties.cost)


def itemise(rules: FFaDRules, build: Build) -> list[Cost]:
    """The lines of a build's cost: one for each group of attributes, one for skills, and one per item."""
    costs = []
    for group, names in rules.attributes.groups.items():
        ranks = {name: traits.attribute_rank(build, name) for name in names}
        if any(ranks.values()):
            points = group_cost(rules.attributes, *ranks.values())
            costs.append(Cost(group, points, _ranks(ranks), _keys(traits.Attribute, ranks)))
    if skills := {skill.name: skill.level for skill in each(build, traits.Skill) if skill.level}:
        points = max(0, sum(skills.values())) * rules.skills.cost
        costs.append(Cost("Skills", points, _ranks(skills), _keys(traits.Skill, skills)))
    for trait in build.values():
        if isinstance(trait, traits.Race):
            if trait.name or price(rules, trait):
                kind = race_type(rules, trait) or ("race" if priced_races(rules, trait) else "mundane")
                costs.append(Cost(trait.name or "Race", price(rules, trait), kind, (trait.key,)))
        elif not trait.ranked and not isinstance(trait, traits.Language):
            bonus = trait.bonus if isinstance(trait, traits.Effect) else None
            detail = f"{trait.kind}, {signed(bonus)}" if bonus else trait.kind
            costs.append(
                Cost(trait.label, price(rules, trait), detail, (trait.key,), underpricing(rules, trait))
            )
    if paid := specialties_paid_by_penalties(rules, build):
        costs.append(Cost("Skill penalties", -paid, "paying for specialties", _keys(traits.Skill, skills)))
    return costs


def spent(rules: FFaDRules, build: Build) -> int:
    return sum(cost.points for cost in itemise(rules, build))


def _keys(kind: type[Trait], ranks: dict[str, int]) -> tuple[Key, ...]:
    return tuple((kind.kind, fold(name)) for name, rank in ranks.items() if rank)


def _ranks(ranks: dict[str, int]) -> str:
    return ", ".join(f"{name} {signed(rank)}" for name, rank in ranks.items() if rank)
