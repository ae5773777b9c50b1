"""Finds the mistakes in a game file that its shape alone allows, such as a name that nothing defines."""

import ast
import re
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from wikibot.games.checks import POOL_OVERSPENT, REPLACEABLE
from wikibot.games.core import formulas
from wikibot.games.core.formulas import ABOUT_A_TRAIT, FormulaError, parse, references, words_in
from wikibot.games.core.functions import FUNCTIONS
from wikibot.games.core.kinds import Kind
from wikibot.games.core.pricing import MOST_STEPS
from wikibot.games.core.rulebook import Rulebook, UnknownReference, items_of
from wikibot.games.definition import (
    MOST_NAMES,
    Creation,
    For,
    OwnCheck,
    Price,
    RankPrice,
    Requirement,
    Sentences,
    TraitTable,
    WorkedOut,
)
from wikibot.games.earning import AWARD_KEYS, VARIABLES
from wikibot.games.ruleset import Amount, T
from wikibot.games.wording import sentences
from wikibot.model.findings import CHECKS
from wikibot.parsing.layout import ABOUT_FIELDS, COUNT_FIELDS
from wikibot.words import counted, fold, listed, nearest, quoted, shortened, squashed

_MOST_FIELDS = 300
_MOST_NAMES_IN_ALL = 5_000
_MOST_TRAIT_FORMULAS = 5_000
"""Characters in the formulas about one trait, each of which may be worked out for every trait of a sheet."""
_SHAPES_BY_WRITING = {
    "name": ("list", "specialties"),
    "text": ("list", "item", "choice"),
    "power": ("list",),
    "language": ("list",),
    "race": ("choice",),
}
_EVERY_ITEMS_FIELDS = ("name", "detail", "description", "price", "bonus", "scope", "kind", "type")
_IN_A_MESSAGE = {name: takes for name, (_, takes) in sentences.FUNCTIONS.items()}


class DefinitionError(ValueError):
    """A mistake in a game file. Its arguments are the key and the reason."""


@contextmanager
def _at(*path: str) -> Iterator[None]:
    """Give each mistake that is found inside the block its key."""
    try:
        yield
    except (FormulaError, UnknownReference, _Mistake) as mistake:
        raise DefinitionError(".".join(path), str(mistake)) from None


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


def _suits(kind: Kind, shapes: Collection[str]) -> None:
    _require(kind.shape in shapes, f"It is for the shape {listed(shapes, 'or')}, not {kind.shape}.")


def _marked(mark: type[T]) -> Iterator[tuple[str, T]]:
    """The keys of a kind of trait that have such a mark, each with its own."""
    fields = TraitTable.model_fields.items()
    return ((key, each) for key, field in fields for each in field.metadata if isinstance(each, mark))


def validate(book: Rulebook, without_house_rules: Rulebook | None = None) -> None:
    """Raise DefinitionError at the first mistake."""
    _Validator(book, without_house_rules).run()


class _Validator:
    def __init__(self, book: Rulebook, original: Rulebook | None) -> None:
        self._game, self._book, self._original = book.definition, book, original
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
                self._requirement(pool.needs, None)
                payers = (pool for kind in self._book.kinds for pool in kind.pools)
                _require(name in payers, f'Nothing is paid from it. Give some traits pool = "{name}".')
        for code, own in game.checks.items():
            self._check(code, own)
        with _at("summary"):
            self._sentence(game.summary, late=False)
        for key, text in {"remark": game.remark, "advice": game.advice}.items():
            with _at(key):
                self._sentence(text)
        for heading, text in game.help.items():
            with _at("help", heading):
                self._sentence(text)
        with _at("earning", "overdraft"):
            self._formula(game.earning.overdraft if game.earning else None, late=False)
        for key in AWARD_KEYS:
            with _at("earning", key):
                if isinstance(award := getattr(game.earning, key, 0), str):
                    list(references(parse(award)))
                    for word in words_in(award) - {"min", "max"}:
                        _one_of(word, VARIABLES, f"one of {listed(VARIABLES)}")
        for place, example in enumerate(game.examples, 1):
            with _at("examples", str(place)):
                _require((example.as_of or example.approved_on) >= example.approved_on, "as_of is too early.")
                _require(2001 < example.approved_on.year < 9000, "approved_on is not a likely date.")
                for name in example.pools:
                    _one_of(name, game.pools, "a pool")

    def _field_names(self) -> None:
        counts = (f"{self._game.currency} {word}" for word in ("earned", "spent", "left"))
        owners = dict.fromkeys(map(squashed, (*ABOUT_FIELDS, *COUNT_FIELDS, *counts)), "every sheet")
        ranks: set[str] = set()
        for kind in self._book.kinds:
            with _at("traits", kind.key):
                own = [] if kind.shape == "number" else kind.fields.values()
                words = {squashed(word): word for word in (kind.field, kind.singular)}
                for name in (*words.values(), *own):
                    owner = owners.get(squashed(name))
                    # House rules may list a skill under the name of another field, which it then takes.
                    is_allowed = self._original and (name in own) != (squashed(name) in ranks)
                    advice = "Rename one, or set own_fields = false, or give another singular."
                    _require(
                        not owner or is_allowed, f"{quoted(name)} is already a field of {owner}. {advice}"
                    )
                    owners[squashed(name)] = f"traits.{kind.key}"
                ranks |= set(map(squashed, own))
                _require(self._book.by_noun[kind.noun] is kind, f"Another kind is called {kind.noun} too.")
                _require(len(owners) <= _MOST_FIELDS, f"A sheet has {_MOST_FIELDS} fields at most.")
                _require(len(kind.names) <= MOST_NAMES, f"A kind has {MOST_NAMES:,} names at most.")
                seen: set[str] = set()
                for name in kind.own_names:
                    _require(squashed(name) not in seen, f"{name} is listed twice, or in two spellings.")
                    seen.add(squashed(name))
        with _at("traits"):
            names = sum(len(kind.names) + len(kind.table.aliases) for kind in self._book.kinds)
            _require(names <= _MOST_NAMES_IN_ALL, f"A game has {_MOST_NAMES_IN_ALL:,} names at most.")
        for kind in self._book.kinds:
            original = self._original and self._original.by_key.get(squashed(kind.key))
            for alias, name in kind.table.aliases.items():
                if not original or original.table.aliases.get(alias) != name:
                    with _at("traits", kind.key, "aliases", alias):
                        self._alias(kind, alias, name, owners)

    def _alias(self, kind: Kind, alias: str, name: str, fields: Collection[str]) -> None:
        is_taken = kind.fields and (squashed(alias) in fields or self._book.lists(alias))
        _require(not is_taken and not kind.listed(alias), "That name already means something else.")
        _require(
            name and fold(name) not in map(fold, kind.table.aliases),
            "It must stand for a name that is not an alias.",
        )
        if not kind.listed(name) and (not kind.is_open or kind.table.names):
            _one_of(name, kind.names, f"a listed name of {kind.key}")

    def _kind(self, kind: Kind) -> None:
        table, path = kind.table, ("traits", kind.key)
        for key, only in _marked(For):
            if getattr(table, key) != TraitTable.model_fields[key].default:
                with _at(*path, key):
                    _suits(kind, only.shapes)
        if kind.shape == "specialties":
            with _at(*path, "of"):
                _require(table.of, 'Say what they narrow, as in of = "skills".')
                _require(self._book.kind(table.of or "").shape == "ranks", "It must name traits with ranks.")
        with _at(*path, "written"):
            _suits(kind, _SHAPES_BY_WRITING.get(table.written or "", (kind.shape,)))
            _require(
                table.written != "race" or table.groups, "A race needs groups, the first for a blank one."
            )
        with _at(*path, "start"):
            _require(not (table.start and kind.is_open), "Only a closed list of names can start above 0.")
        with _at(*path, "fields"):
            for key in kind.refers_to.values():
                self._book.kind(key)
            is_usable = len(kind.text_fields) <= (not kind.ranked)
            _require(
                is_usable,
                "Only one field can be text or name another trait, and only in a kind with no ranks.",
            )
        for key, usage in _marked(WorkedOut):
            with _at(*path, key):
                about, more = kind if usage.for_each_trait else None, {usage.also: ""} if usage.also else {}
                self._formula(getattr(table, key), about, usage.after_prices, more)
        with _at(*path):
            if isinstance(table.maximum, int):
                low = table.minimum if isinstance(table.minimum, int) else kind.start
                _require(
                    max(low, kind.start) <= table.maximum, "The maximum is below the minimum or the start."
                )
        prices = {"cost": table.cost, "favoured_cost": table.favoured_cost}
        for key, price in (prices | {f"costs.{name}": price for name, price in table.costs.items()}).items():
            with _at(*path, key):
                self._price(kind, price, table.pool)
        with _at(*path, "pool"):
            self._pool(table.pool)
            self._price(
                kind, int(bool(table.group_cost or table.modifiers or table.stated_price)), table.pool
            )
        with _at(*path, "needs"):
            self._requirement(table.needs, kind)
        self._by_name(kind)
        if table.creation:
            self._creation(kind, table.creation)

    def _by_name(self, kind: Kind) -> None:
        table = kind.table
        priced = [other for other in self._book.kinds if other.table.favoured_cost is not None]
        priced = priced or self._book.kinds
        favourable = dict.fromkeys(n for other in priced for n in (*other.names, *other.table.groups))
        ranked = {n: other for other in self._book.kinds if other.ranked for n in other.names}
        for key, names in (
            ("requires", table.requires),
            ("favours", table.favours),
            ("starts", table.starts),
        ):
            for name in names:
                with _at("traits", kind.key, key, name):
                    self._book.trait(f"{kind.key}: {name}")
                    self._requirement(table.requires[name] if key == "requires" else [], kind)
                    for favoured in table.favours[name] if key == "favours" else ():
                        if not any(other.is_open for other in priced):
                            _one_of(favoured, favourable, "a trait or a group that can be favoured")
                    for started, rank in table.starts[name].items() if key == "starts" else ():
                        started = next((each for each in ranked if fold(each) == fold(started)), started)
                        _one_of(started, ranked, "a listed trait with ranks")
                        most = ranked[started].table.maximum
                        _require(
                            not isinstance(most, int) or rank <= most, f"{started} starts above its maximum."
                        )

    def _creation(self, kind: Kind, creation: Creation) -> None:
        path = ("traits", kind.key, "creation")
        with _at(*path, "free"):
            for figure in creation.free if isinstance(creation.free, list) else [creation.free]:
                self._formula(figure, late=False)
            if isinstance(creation.free, list):
                groups = len(kind.table.groups)
                _require(
                    len(creation.free) == groups, f"A list needs one figure for each of the {groups} groups."
                )
                _require(
                    len(kind.group_of) == len(kind.names) and not kind.is_open, "Every name needs a group."
                )
        with _at(*path, "spread"):
            is_alone = creation.free is None and not creation.has_prices
            _require(
                not creation.spread or (kind.ranked and is_alone), "It is for ranks, with no free or cost."
            )
        for key, highest in {"maximum": creation.maximum, "free_up_to": creation.free_up_to}.items():
            with _at(*path, key):
                _require(highest is None or kind.ranked, "It is for ranks.")
                self._formula(highest, kind, late=False)
        for key, price in {
            "cost": creation.cost,
            **{f"costs.{n}": p for n, p in creation.costs.items()},
        }.items():
            with _at(*path, key):
                self._price(kind, price, creation.pool or kind.table.pool)
        with _at(*path, "free_points"):
            _require(not creation.free_points or creation.has_prices, "Give creation.cost as well.")
            self._formula(creation.free_points, late=False)
        with _at(*path, "pool"):
            self._pool(creation.pool)
            _require(not creation.pool or creation.has_prices, "Give creation.cost as well.")

    def _pool(self, name: str | None) -> None:
        if name is not None:
            _one_of(name, self._game.pools, "a key of [pools] (for the game's currency, leave pool out)")

    def _price(self, kind: Kind, price: Price | None, pool: str | None) -> None:
        _require(not price or pool or self._game.earning, "Nothing pays it. Add [earning], or name a pool.")
        if not isinstance(price, RankPrice):
            _require(
                not re.fullmatch(r" *1 */ *\d+ *", str(price)), "Division rounds down. Write a half as 0.5."
            )
            self._formula(price, kind, late=False)
            return
        _require(kind.ranked, f"A {kind.shape} has no ranks, so its price is a number or a formula.")
        shapes = [price.per_new_rank is not None, price.per_old_rank is not None, bool(price.table)]
        _require(sum(shapes) == 1, "Give one of per_new_rank, per_old_rank and table.")
        if ranks := sorted(map(int, price.table)):
            start = kind.start
            _require(price.first_rank is None, "A table needs no first_rank.")
            _require(len(ranks) <= MOST_STEPS, f"A table has {MOST_STEPS} ranks at most.")
            for rank in range(ranks[0], ranks[-1]):
                _require(rank in ranks, f"The table has no price for {rank}.")
            is_free = price.table.get(str(start)) == 0 or (start, ranks[0]) == (0, 1)
            _require(is_free, f"A blank is {start}, so the table must price {start} at 0. Or change start.")

    def _requirement(self, requirement: Requirement, of: Kind | None) -> None:
        for item in items_of(requirement):
            if isinstance(condition := self._book.condition(item), str):
                self._formula(condition, of)

    def _check(self, code: str, own: OwnCheck) -> None:
        with _at("checks", code):
            _require(code not in CHECKS, "That is a standard check's code. Choose another, and use replaces.")
            _require((own.rule is None) != (own.replaces is None), "Give either rule or replaces.")
        with _at("checks", code, "replaces"):
            if own.replaces:
                _one_of(own.replaces, REPLACEABLE, "a check that can be replaced")
        with _at("checks", code, "on"):
            is_about_pools = own.replaces == POOL_OVERSPENT.code
            for pool in own.targets if is_about_pools else ():
                _one_of(pool, self._game.pools, "a pool")
            kinds = [] if is_about_pools else list(map(self._book.kind, own.targets))
        about: list[Kind | None] = [*kinds] or [self._book.kinds[0] if own.replaces else None]
        for kind in about:
            with _at("checks", code, "rule"):
                self._formula(own.rule, kind)
            for key, text in (("message", own.message), ("fix", own.fix), ("subject", own.subject or "")):
                with _at("checks", code, key):
                    self._sentence(text, kind, facts=sentences.FACTS)

    def _sentence(
        self, text: Sentences, of: Kind | None = None, late: bool = True, facts: Collection[str] = ()
    ) -> None:
        more = _IN_A_MESSAGE | dict.fromkeys(facts, "")
        for part in [text] if isinstance(text, str) else text:
            self._formula(None if isinstance(part, str) else part.when, of, late, more)
            for formula in map(
                str.strip, formulas.PLACEHOLDER.findall(part if isinstance(part, str) else part.say)
            ):
                kind = self._book.by_key.get(squashed(formula))
                if not (kind and kind.shape in ("choice", "item")):
                    self._formula(formula, of, late, more)

    def _formula(
        self, amount: Amount | None, of: Kind | None = None, late: bool = True, more: Mapping[str, str] = {}
    ) -> bool:
        """Check a formula, and tell whether it is late: whether it depends on what was earned or spent.

        Prices must be known first, so a price cannot be late. `of` is the kind of the trait that the formula
        is about, if any, and `more` has the functions that only it may call.
        """
        if not isinstance(amount, str):
            return False
        if of and not more:
            self._trait_formulas.add(re.sub(r"'[^']*',? ?", "", amount))
            _require(
                sum(map(len, self._trait_formulas)) <= _MOST_TRAIT_FORMULAS,
                f"The formulas about one trait have {_MOST_TRAIT_FORMULAS:,} characters at most, in all.",
            )
        is_late = self._expression(formulas.parse(amount), of, more)
        _require(late or not is_late, "This formula cannot use earned or spent.")
        return is_late

    def _expression(self, tree: ast.expr, of: Kind | None, more: Mapping[str, str]) -> bool:
        # Every part is checked, even after one has turned out to be late.
        late = [
            self._call(node, of, more) if isinstance(node, ast.Call) else self._variable(node.id, bool(of))
            for node in formulas.references(tree)
        ]
        return any(late)

    def _variable(self, word: str, per_trait: bool) -> bool:
        if word in ABOUT_A_TRAIT and (per_trait or not any(kind.listed(word) for kind in self._book.kinds)):
            _require(
                per_trait, f'{word} is only for a formula about one trait. A check needs on = "…" for that.'
            )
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

    def _call(self, call: ast.Call, of: Kind | None, more: Mapping[str, str]) -> bool:
        name, known = (
            ast.unparse(call.func),
            {name: each.takes for name, each in FUNCTIONS.items()} | dict(more),
        )
        _one_of(name, known.keys() - {"group"}, "a function")
        _require(
            of or name in more or FUNCTIONS[name].about != "trait",
            f"{name} is only for a formula about one trait.",
        )
        letters = re.sub("[?+*]", "", known[name])
        given = "".join((letters[place:] or letters[-1:] or "?")[0] for place in range(len(call.args)))
        _require(re.fullmatch(known[name], given), f"{name} does not take {counted(len(given), 'argument')}.")
        is_late, collection = name in ("spent", "left"), None
        for letter, argument in zip(given, call.args, strict=True):
            match letter, argument:
                case "n" | "e", _:
                    is_late |= self._expression(argument, collection if letter == "e" else of, more)
                case "k", ast.Constant(value=str(text)):
                    collection = self._book.collection(text)[0]
                case "k", ast.Name(id="group") if "group" in more:
                    collection = self._book.kinds[0]
                case "t", ast.Constant(value=str(text)):
                    self._trait(text, (of.narrows or of) if of and name == "named" else None)
                case "t", ast.Name(id="name" | "group" as word) if of and name != "named":
                    groups = (group for kind in self._book.kinds for group in kind.table.groups)
                    _require(
                        word == "name" or any(map(self._book.lists, groups)), "No group is named for a trait."
                    )
                case "f", ast.Constant(value=str(text)):
                    fields = (
                        fold(f) for kind in self._book.kinds for f in (*kind.table.fields, *kind.modifiers)
                    )
                    _one_of(fold(text), {*fields, *_EVERY_ITEMS_FIELDS}, "a field or a modifier")
                case _:
                    written = shortened(ast.unparse(argument), 60)
                    raise _Mistake(f"{name} takes a name in single quotes, not {written}.")
        return is_late

    def _trait(self, text: str, kind: Kind | None) -> None:
        """Where only one kind can be meant, a name needs no key before it, and may be a group's."""
        groups = (squashed(group) for each in self._book.kinds for group in each.table.groups)
        if (
            kind
            and kind.names
            and ":" not in text
            and not self._book.lists(text)
            and squashed(text) not in groups
        ):
            _one_of(text, kind.names, f"a listed name of {kind.key}")
        elif not kind or ":" in text:
            self._book.trait(text)
