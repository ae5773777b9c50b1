"""Finds the mistakes in a game file that its shape alone allows, such as a name that nothing defines."""

import ast
from collections.abc import Collection, Iterator
from contextlib import contextmanager

from wikibot.parsing.layout import ABOUT_FIELDS, COUNT_FIELDS
from wikibot.systems.datafile import formulas
from wikibot.systems.datafile.checks import OVERSPENT, POOL_OVERSPENT, STANDARD
from wikibot.systems.datafile.definition import (
    MOST_NAMES,
    Amount,
    Creation,
    GameDefinition,
    OwnCheck,
    Price,
    RankPrice,
    Requirement,
)
from wikibot.systems.datafile.formulas import ABOUT_A_TRAIT, OF_KINDS, OF_TRAITS, FormulaError
from wikibot.systems.datafile.pricing import MOST_STEPS
from wikibot.systems.datafile.rulebook import Kind, Rulebook, UnknownReference, items_of
from wikibot.words import listed, nearest, quoted, shortened, squashed

_MOST_FIELDS = 300
_MOST_NAMES_IN_ALL = 5_000
_MOST_TRAIT_FORMULAS = 5_000
"""Characters in the formulas about one trait, each of which may be worked out for every trait of a sheet."""
_RANKED = {"start", "minimum", "maximum", "words", "refund"}
_NAMED = {"names", "groups", "aliases", "any_name", "costs", "requires", "favours", "min_count"}
_KEYS_BY_SHAPE = {
    "ranks": _RANKED | _NAMED | {"own_fields", "pyramid", "max_count", "creation", "free"},
    "number": _RANKED | {"creation", "free"},
    "list": _NAMED | {"max_count", "creation", "free"},
    "choice": _NAMED | {"starts"},
    "specialties": {"of", "max_each", "min_count", "max_count", "creation", "free"},
}
_SHAPE_KEYS = set().union(*_KEYS_BY_SHAPE.values())


class DefinitionError(ValueError):
    """A mistake in a game file. The message begins with its key."""


@contextmanager
def _at(*path: str) -> Iterator[None]:
    """Give each mistake that is found inside the block its key."""
    try:
        yield
    except (FormulaError, UnknownReference, _Mistake) as mistake:
        raise DefinitionError(f"{'.'.join(path)}: {mistake}") from None


class _Mistake(ValueError):
    pass


def _require(condition: object, message: str) -> None:
    if not condition:
        raise _Mistake(message)


def _one_of(name: str, choices: Collection[str], what: str) -> None:
    if name not in choices:
        raise _Mistake(
            f"{quoted(name)} is not {what}." + f" The nearest is {nearest(name, choices)}." * bool(choices)
        )


def validate(definition: GameDefinition) -> None:
    """Raise DefinitionError at the first mistake."""
    _Validator(definition).run()


class _Validator:
    def __init__(self, definition: GameDefinition) -> None:
        self._game, self._book = definition, Rulebook(definition)
        self._values: dict[str, bool] = {}
        """The values defined so far, and whether each depends on what was earned or spent."""
        self._trait_formulas: set[str] = set()

    def run(self) -> None:
        game = self._game
        self._field_names()
        taken = {*ABOUT_A_TRAIT, "earned"}
        for name, amount in game.values.items():
            with _at("values", name):
                is_taken = squashed(name) in taken or self._book.lists(name)
                _require(not is_taken, "That name already means something else.")
                taken.add(squashed(name))
                self._values[squashed(name)] = self._formula(amount)
        for kind in self._book.kinds:
            self._kind(kind)
        for name, pool in game.pools.items():
            with _at("pools", name):
                self._formula(pool.size)
                self._sentence(pool.source)
                self._requirement(pool.needs, per_trait=False)
                payers = (pool for kind in self._book.kinds for pool in kind.pools)
                _require(name in payers, f'Nothing is paid from it. Give some traits pool = "{name}".')
        for code, own in game.checks.items():
            self._check(code, own)
        with _at("summary"):
            self._sentence(game.summary, late=False)
        for place, example in enumerate(game.examples, 1):
            with _at("examples", str(place)):
                _require((example.as_of or example.approved_on) >= example.approved_on, "as_of is too early.")
                _require(2001 < example.approved_on.year < 9000, "approved_on is not a likely date.")
                for name in example.pools:
                    _one_of(name, game.pools, "a pool")

    def _field_names(self) -> None:
        counts = (f"{self._game.currency} {word}" for word in ("earned", "spent", "left"))
        owners = dict.fromkeys(map(squashed, (*ABOUT_FIELDS, *COUNT_FIELDS, *counts)), "every sheet")
        for kind in self._book.kinds:
            with _at("traits", kind.key):
                own = [] if kind.shape == "number" else kind.fields.values()
                for name in (*{squashed(word): word for word in (kind.field, kind.singular)}.values(), *own):
                    owner = owners.get(squashed(name))
                    advice = "Rename one, or set own_fields = false, or give another singular."
                    _require(not owner, f"{quoted(name)} is already a field of {owner}. {advice}")
                    owners[squashed(name)] = f"traits.{kind.key}"
                _require(len(owners) <= _MOST_FIELDS, f"A sheet has {_MOST_FIELDS} fields at most.")
                _require(len(kind.names) <= MOST_NAMES, f"A kind has {MOST_NAMES:,} names at most.")
                spellings = [*kind.table.names, *(n for names in kind.table.groups.values() for n in names)]
                spellings += kind.names[len(set(spellings)) :]
                seen: set[str] = set()
                for name in spellings:
                    _require(squashed(name) not in seen, f"{name} is listed twice, or in two spellings.")
                    seen.add(squashed(name))
        with _at("traits"):
            names = sum(len(kind.names) + len(kind.table.aliases) for kind in self._book.kinds)
            _require(names <= _MOST_NAMES_IN_ALL, f"A game has {_MOST_NAMES_IN_ALL:,} names at most.")
        for kind in self._book.kinds:
            for alias, name in kind.table.aliases.items():
                with _at("traits", kind.key, "aliases", alias):
                    is_taken = squashed(alias) in owners or self._book.lists(alias)
                    _require(not is_taken, "That name already means something else.")
                    if not kind.listed(name):
                        _one_of(name, kind.names, f"a listed name of {kind.key}")
                    owners[squashed(alias)] = f"traits.{kind.key}"

    def _kind(self, kind: Kind) -> None:
        table, path = kind.table, ("traits", kind.key)
        given = {
            key for key, field in type(table).model_fields.items() if getattr(table, key) != field.default
        }
        for key in sorted(given & _SHAPE_KEYS - _KEYS_BY_SHAPE[kind.shape]):
            with _at(*path, key):
                shapes = (shape for shape, keys in _KEYS_BY_SHAPE.items() if key in keys)
                raise _Mistake(f"It is for the shape {listed(shapes, 'or')}, not {kind.shape}.")
        if kind.shape == "specialties":
            with _at(*path, "of"):
                _require(table.of, 'Say what they narrow, as in of = "skills".')
                _require(self._book.kind(table.of or "").shape == "ranks", "It must name traits with ranks.")
        with _at(*path, "start"):
            _require(not (table.start and kind.is_open), "Only a closed list of names can start above 0.")
        for key in ("minimum", "maximum", "max_each", "min_count", "max_count", "max_refund", "free"):
            with _at(*path, key):
                per_trait = key in ("minimum", "maximum", "max_each")
                self._formula(
                    getattr(table, key), per_trait=per_trait, late=key not in ("free", "max_refund")
                )
        with _at(*path):
            if isinstance(table.maximum, int):
                low = table.minimum if isinstance(table.minimum, int) else table.start
                _require(
                    max(low, table.start) <= table.maximum, "The maximum is below the minimum or the start."
                )
        prices = {"cost": table.cost, "favoured_cost": table.favoured_cost}
        for key, price in (prices | {f"costs.{name}": price for name, price in table.costs.items()}).items():
            with _at(*path, key):
                self._price(kind, price, table.pool)
        with _at(*path, "pool"):
            self._pool(table.pool)
        with _at(*path, "needs"):
            self._requirement(table.needs)
        self._by_name(kind)
        if table.creation:
            self._creation(kind, table.creation)

    def _by_name(self, kind: Kind) -> None:
        table = kind.table
        priced = [other for other in self._book.kinds if other.table.favoured_cost is not None]
        favourable = dict.fromkeys(n for other in priced for n in (*other.names, *other.table.groups))
        ranked = dict.fromkeys(n for other in self._book.kinds if other.ranked for n in other.names)
        for key, names in (
            ("requires", table.requires),
            ("favours", table.favours),
            ("starts", table.starts),
        ):
            for name in names:
                with _at("traits", kind.key, key, name):
                    self._book.trait(f"{kind.key}: {name}")
                    self._requirement(table.requires[name] if key == "requires" else [])
                    for favoured in table.favours[name] if key == "favours" else ():
                        _require(priced, "No traits have a favoured_cost.")
                        if not any(other.is_open for other in priced):
                            _one_of(favoured, favourable, "among the traits that have a favoured_cost")
                    for started in table.starts[name] if key == "starts" else ():
                        _one_of(started, ranked, "a listed trait with ranks")

    def _creation(self, kind: Kind, creation: Creation) -> None:
        path = ("traits", kind.key, "creation")
        with _at(*path, "free"):
            if isinstance(creation.free, list):
                groups = len(kind.table.groups)
                _require(
                    len(creation.free) == groups, f"A list needs one figure for each of the {groups} groups."
                )
                _require(
                    len(kind.group_of) == len(kind.names) and not kind.is_open, "Every name needs a group."
                )
        with _at(*path, "spread"):
            is_alone = creation.free is None and creation.cost is None
            _require(
                not creation.spread or (kind.ranked and is_alone), "It is for ranks, with no free or cost."
            )
        with _at(*path, "maximum"):
            _require(creation.maximum is None or kind.ranked, "It is for ranks.")
            self._formula(creation.maximum, per_trait=True, late=False)
        with _at(*path, "cost"):
            self._price(kind, creation.cost, creation.pool or kind.table.pool)
        with _at(*path, "free_points"):
            _require(not creation.free_points or creation.cost is not None, "Give creation.cost as well.")
        with _at(*path, "pool"):
            self._pool(creation.pool)
            _require(not creation.pool or creation.cost is not None, "Give creation.cost as well.")

    def _pool(self, name: str | None) -> None:
        if name is not None:
            _one_of(name, self._game.pools, "a key of [pools] (for the game's currency, leave pool out)")

    def _price(self, kind: Kind, price: Price | None, pool: str | None) -> None:
        _require(not price or pool or self._game.earning, "Nothing pays it. Add [earning], or name a pool.")
        if not isinstance(price, RankPrice):
            self._formula(price, per_trait=True, late=False)
            return
        _require(kind.ranked, f"A {kind.shape} has no ranks, so its price is a number or a formula.")
        shapes = [price.per_new_rank is not None, price.per_old_rank is not None, bool(price.table)]
        _require(sum(shapes) == 1, "Give one of per_new_rank, per_old_rank and table.")
        if ranks := sorted(map(int, price.table)):
            start = kind.table.start
            _require(price.first_rank is None, "A table needs no first_rank.")
            _require(len(ranks) <= MOST_STEPS, f"A table has {MOST_STEPS} ranks at most.")
            for rank in range(ranks[0], ranks[-1]):
                _require(rank in ranks, f"The table has no price for {rank}.")
            is_free = price.table.get(str(start)) == 0 or (start, ranks[0]) == (0, 1)
            _require(is_free, f"A blank is {start}, so the table must price {start} at 0. Or change start.")

    def _requirement(self, requirement: Requirement, per_trait: bool = True) -> None:
        for item in items_of(requirement):
            if isinstance(condition := self._book.condition(item), str):
                self._formula(condition, per_trait=per_trait)

    def _check(self, code: str, own: OwnCheck) -> None:
        with _at("checks", code):
            _require(
                code not in STANDARD, "That is a standard check's code. Choose another, and use replaces."
            )
            _require((own.rule is None) != (own.replaces is None), "Give either rule or replaces.")
        with _at("checks", code, "replaces"):
            if own.replaces:
                _one_of(own.replaces, STANDARD.keys() - {OVERSPENT.code}, "a check that can be replaced")
        with _at("checks", code, "on"):
            if own.on and own.replaces == POOL_OVERSPENT.code:
                _one_of(own.on, self._game.pools, "a pool")
            elif own.on:
                self._book.kind(own.on)
        about_one = ("rank-out-of-range", "prerequisite-missing", "change-needs-review", "change-forbidden")
        per_trait = own.replaces in about_one if own.replaces else bool(own.on)
        with _at("checks", code, "rule"):
            self._formula(own.rule, per_trait=per_trait)
        for key, text in (("message", own.message), ("fix", own.fix)):
            with _at("checks", code, key):
                self._sentence(text, per_trait=per_trait, late=not own.replaces)

    def _sentence(self, text: str, *, per_trait: bool = False, late: bool = True) -> None:
        for formula in map(str.strip, formulas.PLACEHOLDER.findall(text)):
            kind = self._book.by_key.get(squashed(formula))
            if not (per_trait and formula == "name") and not (kind and kind.shape == "choice"):
                self._formula(formula, per_trait=per_trait, late=late)

    def _formula(self, amount: Amount | None, *, per_trait: bool = False, late: bool = True) -> bool:
        """Check a formula, and tell whether it is late: whether it depends on what was earned or spent.

        Prices must be known first, so a price cannot be late.
        """
        is_late = False
        if per_trait and isinstance(amount, str) and formulas.trait_words(amount):
            self._trait_formulas.add(amount)
            _require(
                sum(map(len, self._trait_formulas)) <= _MOST_TRAIT_FORMULAS,
                f"The formulas about one trait have {_MOST_TRAIT_FORMULAS:,} characters at most, in all.",
            )
        for node in formulas.references(formulas.parse(amount)) if isinstance(amount, str) else ():
            is_late |= (
                self._call(node, per_trait)
                if isinstance(node, ast.Call)
                else self._variable(node.id, per_trait)
            )
        _require(late or not is_late, "This formula cannot use earned or spent.")
        return is_late

    def _variable(self, word: str, per_trait: bool) -> bool:
        if word in ABOUT_A_TRAIT and (per_trait or not any(kind.listed(word) for kind in self._book.kinds)):
            _require(
                per_trait, f'{word} is only for a formula about one trait. A check needs on = "…" for that.'
            )
            _require(word in ("rank", "start"), f"{word} is no number. Use rank_of({word}) or named('…').")
            return False
        if word == "earned":
            _require(self._game.earning, "The game has no [earning].")
            return True
        if squashed(word) in self._book.values:
            _require(
                squashed(word) in self._values, f"A value can only use those above it, and {word} is not."
            )
            return self._values[squashed(word)]
        kind = self._book.by_key.get(squashed(word))
        _require(not kind or kind.listed(word), f"{word} is no number. Use has('…'), count or total.")
        try:
            self._book.trait(word)
        except UnknownReference:
            _require(not (meant := nearest(word, self._game.values, 0.8)), f"Did you mean the value {meant}?")
            raise
        return False

    def _call(self, call: ast.Call, per_trait: bool) -> bool:
        function, arguments = ast.unparse(call.func), call.args
        _one_of(function, (*OF_TRAITS, *OF_KINDS, *formulas.ARITHMETIC), "a function")
        if function == "count" and len(arguments) == 2:
            _require(
                not self._formula(ast.unparse(arguments[1]), per_trait=per_trait),
                "The rank in count cannot use earned or spent.",
            )
            arguments = arguments[:1]
        _require(
            len(arguments) == 1 or (arguments and function in ("has", "named")), f"{function} takes one name."
        )
        _require(function != "named" or per_trait, "named is only for a formula about one trait.")
        for argument in arguments:
            match argument:
                case ast.Constant(value=str(text)) if function in OF_KINDS:
                    self._book.collection(text)
                case ast.Constant(value=str(text)):
                    if function != "named" or not self._is_group(text):
                        self._book.trait(text)
                case ast.Name(id="name" | "group" as word) if per_trait and function in ("has", "rank_of"):
                    groups = (group for kind in self._book.kinds for group in kind.table.groups)
                    is_usable = word == "name" or any(map(self._book.lists, groups))
                    _require(is_usable, "No group is named for a trait.")
                case _:
                    written = shortened(ast.unparse(argument), 60)
                    raise _Mistake(f"{function} takes a name in single quotes, not {written}.")
        return function == "spent"

    def _is_group(self, text: str) -> bool:
        return any(
            squashed(text) == squashed(group) for kind in self._book.kinds for group in kind.table.groups
        )
