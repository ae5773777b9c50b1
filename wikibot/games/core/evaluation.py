"""Works out a game's formulas for one build."""

from contextlib import suppress
from typing import Any

from wikibot.games.core.formulas import ABOUT_A_TRAIT, Scope, as_number, bounded, compiled
from wikibot.games.core.functions import FUNCTIONS
from wikibot.games.core.holdings import Holdings, Paid, TotalUnknown
from wikibot.games.core.rulebook import Rulebook, items_of
from wikibot.games.definition import Requirement
from wikibot.games.model import Build, Trait, Value
from wikibot.games.ruleset import Amount
from wikibot.wikitext.numbers import Points
from wikibot.words import squashed

WHOLE_BUILD = Scope()


def about(trait: Trait | None) -> Scope:
    return Scope(trait, trait.level) if trait else WHOLE_BUILD


class Evaluation(Holdings):
    """Answers formulas for one build. A formula may be asked of every trait, so answers are kept."""

    def __init__(
        self, book: Rulebook, build: Build, earned: Points | None = None, paid: Paid | None = None
    ) -> None:
        super().__init__(book, build, earned, paid)
        self._answers: dict[object, Value] = {}
        self._values: dict[str, Points] = {}
        self._values_tried: set[str] = set()

    def unmet(self, requirement: Requirement, trait: Trait | None = None) -> list[str]:
        """The items of a requirement that the build does not meet."""
        as_formula = self.book.as_formula
        return [item for item in items_of(requirement) if not self.value(as_formula(item), about(trait))]

    def value(self, amount: Amount, scope: Scope = WHOLE_BUILD) -> Points:
        return bounded(as_number(compiled(amount)(self, scope))) if isinstance(amount, str) else amount

    def variable(self, word: str, scope: Scope) -> Value:
        if trait := scope.trait:
            match word:
                case "rank":
                    return scope.rank
                case "start" | "name":
                    return trait.start if word == "start" else trait.name
                case "group":
                    return self.book.by_noun[trait.kind].group(trait)
        if word in ABOUT_A_TRAIT and not self.book.lists(word):
            return scope.group if word == "group" else ""
        if word == "earned":
            return self.earned
        key = squashed(word)
        return self._named_value(key) if key in self.book.values else self.level(self.book.trait(word))

    def _named_value(self, key: str) -> Points:
        # Taken in order, a long chain of values does not nest their formulas on the stack.
        for each in () if key in self._values_tried else self.book.needed_for(key):
            if each not in self._values_tried:
                self._values_tried.add(each)
                with suppress(TotalUnknown):
                    self._values[each] = self.value(self.book.values[each])
        if key not in self._values:
            raise TotalUnknown
        return self._values[key]

    def call(self, function: str, scope: Scope, arguments: tuple[Any, ...]) -> Value:
        if not (known := FUNCTIONS.get(function)):
            return scope.functions[function](self, scope, *arguments)
        if known.about == "numbers":
            return known.work(*arguments)
        if known.about == "trait":
            return known.work(self, scope.trait, *arguments) if scope.trait else 0
        if (key := (function, arguments)) not in self._answers:
            self._answers[key] = known.work(self, *arguments)
        return self._answers[key]
