"""One kind of trait, with its prices and its range lowered to formulas."""

import re
from functools import lru_cache
from typing import NamedTuple

from wikibot.games.definition import MOST_NAMES, Modifier, Price, RankPrice, TraitTable
from wikibot.games.model import Scale, Trait, Value
from wikibot.games.ruleset import Amount
from wikibot.words import capitalised, fold, squashed

RACE_TYPE = "type"
"""The term that holds the group which a sheet states for its race."""


class StepPrice(NamedTuple):
    """A formula for the price of the step up to `rank`. Holding an item is the step to 1."""

    formula: str
    refunds: bool
    """Whether a step below the start gives its price back."""


class Kind:
    """One table under `traits`, such as skills."""

    def __init__(self, key: str, table: TraitTable) -> None:
        self.key, self.table, self.shape, self.field = key, table, table.shape, fold(key)
        self.ranked = table.shape in ("ranks", "number")
        self.is_list = table.shape in ("ranks", "list", "specialties")
        stem = re.sub(r"(?<!s)s$", "", re.sub(r"ies$", "y", self.field)) if self.is_list else self.field
        self.singular = fold(table.singular or stem)
        self.noun = fold(table.noun or self.singular)
        self.label = capitalised(key.replace("_", " "))
        self.after_approval = table.after_approval or ("review" if table.shape == "choice" else "add")
        self.is_final = table.drop_cost is not None or self.after_approval == "staff"
        """Whether giving one up needs nobody's consent, and returns nothing."""
        self.scale = Scale(tuple(table.words.items()), table.signed)
        self.rank_words = {fold(word): value for word, value in table.words.items()}
        self.start = table.start if isinstance(table.start, int) else 0
        """The start, unless a formula or a choice gives another."""
        self.group_of = {fold(name): group for group, names in table.groups.items() for name in names}
        grouped = (name for names in table.groups.values() for name in names)
        self.own_names = [self.label] if table.shape == "number" else [*table.names, *grouped]
        self.fields = {fold(name): name for name in self.own_names if self.ranked and table.own_fields}
        """The listed names that are fields of the sheet."""
        creation = table.creation
        priced = (*table.costs, *(creation.costs if creation else ()))
        names = (*self.own_names, *(name for name in priced if name not in table.groups))
        self._spellings = {squashed(name): name for name in reversed(names)}
        self.names = list(dict.fromkeys(map(self._spellings.__getitem__, map(squashed, names))))
        self.is_open = table.any_name or not self.names
        self.aliases = {
            alias: self.listed(name) or name
            for alias, name in table.aliases.items()
            if not self.listed(alias) and (self.is_open or self.listed(name))
        }
        """The aliases that are in force. One lapses if house rules list it, or take its name away."""
        texts = {
            fold(name): of for name, of in table.fields.items() if isinstance(of, str) and of != "number"
        }
        self.text_fields = list(texts)
        """The field, if any, that takes what is left in an item's brackets."""
        self.refers_to = {name: key for name, key in texts.items() if key != "text"}
        """The same, if it names another trait, with the key of that one's kind."""
        self.modifiers = {
            fold(name): change if isinstance(change, Modifier) else Modifier.model_construct(each=change)
            for name, change in table.modifiers.items()
        }
        prices = (
            table.costs,
            table.favoured_cost,
            table.group_cost,
            table.drop_cost,
            table.stated_price,
            creation,
        )
        self.has_prices = any(prices) or bool(self.modifiers) or "cost" in table.model_fields_set
        self.creation = creation if creation and (creation.has_prices or creation.free is not None) else None
        self.creation = self.creation or (creation if creation and creation.spread else None)
        """The creation table, if that and not `cost` prices the creation build."""
        self.pools = {table.pool, creation.pool if creation else None}
        is_joint = table.group_cost or table.free or table.max_refund is not None or self.creation
        self.priced_with: tuple[Kind, ...] = (self,) if is_joint else ()
        """The kinds whose traits have a part in the price of one of these."""
        self.narrows: Kind | None = None
        """For specialties, the kind that they are of."""
        self.requires = {squashed(name): wanted for name, wanted in table.requires.items()}
        self.starts = {
            squashed(name): {fold(trait): rank for trait, rank in ranks.items()}
            for name, ranks in table.starts.items()
        }
        self._costs = {fold(name): price for name, price in table.costs.items()}
        self.step_price = lru_cache(maxsize=MOST_NAMES)(self._step_price)
        self.bounds = lru_cache(maxsize=MOST_NAMES)(self._bounds)

    def listed(self, written: str) -> str | None:
        """The game's spelling of a listed name."""
        return self._spellings.get(squashed(written))

    def trait(self, name: str, level: int = 1, detail: str = "", text: str = "", /, **terms: Value) -> Trait:
        scale, given = self.scale if self.ranked else None, tuple(sorted(terms.items()))
        return Trait(self.noun, name, level, detail, text, given, self.start, scale, self.shape == "choice")

    def written(self, rank: int) -> str:
        """A rank as a player would type it."""
        word = next((word for word, value in self.scale.words if value == rank), str(rank))
        return str(rank) if self.table.signed else word

    def group(self, trait: Trait) -> str:
        """The group that a trait is in. A race that no list has may be a variety of one, or state its own."""
        name = fold(trait.name)
        if name in self.group_of or self.table.written != "race":
            return self.group_of.get(name, "")
        head, _, variety = name.partition("(")
        hints = "|".join(map(re.escape, (*self.group_of, *self.table.groups, "true", "half")))
        is_plain = variety.endswith(")") and not re.search(rf"\b(?:{hints})\b", variety)
        stated = str(trait.term(RACE_TYPE) or "") or ("" if name else next(iter(self.table.groups)))
        return (is_plain and self.group_of.get(head.strip())) or stated

    def priced_as(self, trait: Trait) -> list[str]:
        """The folded names whose prices apply, where a blank is the usual price. The dearest counts.

        Only a race has several: "Dragon (Fae bloodline)" has two parts that may have a price of their own.
        """
        name = fold(trait.name)
        if self.table.written != "race" or name in self._costs or name in self.group_of:
            return [name]
        parts = (part.strip().removesuffix(" bloodline") for part in re.split(r"[()]", name))
        priced = [part for part in parts if part in self._costs]
        return priced + [""] * all(self.group_of.get(part, "") != self.group(trait) for part in priced)

    @property
    def price_formulas(self) -> list[Amount]:
        """Every formula that has a part in a price after creation."""
        steps = (self.step_price(fold(name), False).formula for name in ("", *self.names))
        return [
            *dict.fromkeys(steps),
            self.table.group_cost or 0,
            self.table.free,
            self.table.max_refund or 0,
        ]

    def own_price(self, name: str) -> Price | None:
        """The price that `costs` gives to a name or to its group."""
        return self._costs.get(fold(name), self.table.costs.get(self.group_of.get(fold(name), "")))

    def _step_price(self, name: str, at_creation: bool) -> StepPrice:
        table, price = self.table, self.own_price(name)
        prices = [table.cost if price is None else price]
        if at_creation and self.creation:
            own = {fold(key): price for key, price in self.creation.costs.items()}
            prices = [own.get(name, own.get(fold(self.group_of.get(name, "")), self.creation.cost or 0))]
        elif table.favoured_cost is not None:
            prices.insert(0, table.favoured_cost)
        has_table = any(isinstance(price, RankPrice) and price.table for price in prices)
        formula = " if favoured() else ".join(f"({_step_formula(price)})" for price in prices)
        return StepPrice(formula, table.refund or has_table)

    def _bounds(self, name: str) -> tuple[Amount | None, Amount | None]:
        """The lowest and the highest rank. A table of prices limits the ranks to those that it has."""
        price = self.table.cost if (own := self.own_price(name)) is None else own
        low, high = self.table.minimum, self.table.maximum
        if isinstance(price, RankPrice) and (ranks := list(map(int, price.table))):
            first = 0 if min(ranks) == 1 and not self.table.start else min(ranks)
            low = first if low is None else max(low, first) if isinstance(low, int) else low
            high = max(ranks) if high is None else min(high, max(ranks)) if isinstance(high, int) else high
        return low, high


def _step_formula(price: Price) -> str:
    if not isinstance(price, RankPrice):
        return str(price)
    if price.table:
        totals = {int(rank): total for rank, total in price.table.items()}
        first = min(totals) + (min(totals) != 1)
        steps = (totals[rank] - totals.get(rank - 1, 0) for rank in range(first, max(totals) + 1))
        return f"pick(rank - ({first - 1}), {', '.join(map(str, steps))})"
    formula = f"{price.per_new_rank or 0} * rank + {price.per_old_rank or 0} * (rank - 1)"
    return formula if price.first_rank is None else f"{price.first_rank} if rank == 1 else {formula}"
