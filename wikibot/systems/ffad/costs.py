"""What an FFaD build costs."""

import re
from collections import deque

from wikibot.systems.ffad import traits
from wikibot.systems.ffad.rules import Attributes, Rules
from wikibot.systems.model import Build, Cost, Trait, each
from wikibot.words import fold, signed

_recent: deque[tuple[Rules, tuple[Trait, ...], list[Cost]]] = deque(maxlen=4)


def group_cost(rules: Attributes, first: int, second: int) -> int:
    if rules.refund == "per-two-points":
        refund = max(0, -(first + second)) // 2
    elif first <= 0 and second <= 0:
        refund = sum(rank <= rules.minimum and rank < 0 for rank in (first, second))
    else:
        refund = 0
    return (max(0, first + second) - refund) * rules.cost


def race_type(rules: Rules, race: traits.Race) -> str | None:
    """None for a race that is neither listed nor given a type."""
    listed = rules.races.kinds.get(fold(race.name)) or _type_of_variety(rules, fold(race.name))
    return listed or race.stated_type or (None if race.name else "mundane")


def _type_of_variety(rules: Rules, name: str) -> str | None:
    """A variety such as "animus (fox)" has its race's type, unless the brackets hint at another."""
    head, _, variety = name.partition("(")
    hints = "|".join(map(re.escape, (*rules.races.kinds, *rules.races.prices, "true", "half")))
    is_plain = variety.endswith(")") and not re.search(rf"\b(?:{hints})\b", variety)
    return rules.races.kinds.get(head.strip()) if is_plain else None


def price(rules: Rules, trait: Trait) -> int:
    """The price of something that is held or not. Ranks are priced by their groups."""
    match trait:
        case traits.Specialty():
            return rules.specialties.cost
        case traits.Race():
            return rules.races.prices[race_type(rules, trait) or "mundane"]
        case traits.PsionicField():
            return rules.psionics.cost
        case traits.SorceryPath():
            return rules.sorcery.cost
        case traits.Order():
            return rules.orders.cost
        case traits.Effect(price=int(stated)):
            return max(0, stated)
        case traits.OrderAbility():
            return rules.orders.ability_cost
        case traits.Power(bonus=int(bonus)) if bonus > 0:
            return bonus * rules.powers.cost_per_bonus
        case traits.Power():
            return rules.powers.cost_without_bonus
    return 0


def spare_penalties(build: Build) -> int:
    """Skill penalty points that no skill rank uses."""
    return max(0, -sum(skill.level for skill in each(build, traits.Skill)))


def specialties_paid_by_penalties(rules: Rules, build: Build) -> int:
    if not rules.skills.penalties_pay_for_specialties:
        return 0
    return min(spare_penalties(build), len(list(each(build, traits.Specialty))) * rules.specialties.cost)


def itemise(rules: Rules, build: Build) -> list[Cost]:
    # One audit asks about the same few builds many times. Traits are compared, so none is hashed.
    held = tuple(build.values())
    for known_rules, known, costs in tuple(_recent):
        if known_rules is rules and known == held:
            return list(costs)
    costs = _itemise(rules, build)
    _recent.appendleft((rules, held, costs))
    return list(costs)


def _itemise(rules: Rules, build: Build) -> list[Cost]:
    costs = []
    for group, names in rules.attributes.groups.items():
        ranks = {name: traits.attribute_rank(build, name) for name in names}
        if any(ranks.values()):
            costs.append(Cost(group, group_cost(rules.attributes, *ranks.values()), _ranks(ranks)))
    if skills := {skill.name: skill.level for skill in each(build, traits.Skill) if skill.level}:
        costs.append(Cost("Skills", max(0, sum(skills.values())) * rules.skills.cost, _ranks(skills)))
    for trait in build.values():
        if isinstance(trait, traits.Race):
            if trait.name or price(rules, trait):
                kind = race_type(rules, trait) or "mundane"
                costs.append(Cost(trait.name or "Race", price(rules, trait), kind))
        elif not trait.ranked and not isinstance(trait, traits.Language):
            bonus = trait.bonus if isinstance(trait, traits.Effect) else None
            detail = f"{trait.kind}, {signed(bonus)}" if bonus else trait.kind
            costs.append(Cost(trait.label, price(rules, trait), detail))
    if paid := specialties_paid_by_penalties(rules, build):
        costs.append(Cost("Skill penalties", -paid, "paying for specialties"))
    return costs


def spent(rules: Rules, build: Build) -> int:
    return sum(cost.points for cost in itemise(rules, build))


def _ranks(ranks: dict[str, int]) -> str:
    return ", ".join(f"{name} {signed(rank)}" for name, rank in ranks.items() if rank)
