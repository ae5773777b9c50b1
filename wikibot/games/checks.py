"""The checks that follow from the keys of a game file, and those that a game adds or words in its own way."""

from dataclasses import replace

from wikibot.games.core.evaluation import Evaluation
from wikibot.games.core.rulebook import Rulebook
from wikibot.games.definition import OwnCheck
from wikibot.games.model import Trait, Value
from wikibot.games.wording.formulas import in_words
from wikibot.games.wording.sentences import filled, sentences, stating
from wikibot.model.findings import CHECKS, Check, Finding, define
from wikibot.words import fold, squashed

WAIT_FOR_STAFF = "Nothing to do: staff will look at it."
OVERSPENT = define("overspent", "error", "The sheet spends more than the character has earned.")
POOL_OVERSPENT = define(
    "pool-overspent", "error", "The sheet takes more from one of the game's separate pools than it may."
)
RANK_OUT_OF_RANGE = define("rank-out-of-range", "error", "A rank is lower or higher than the game allows.")
PYRAMID_BROKEN = define(
    "pyramid-broken", "error", "Each rank needs at least as many traits at the rank below it."
)
TOO_MANY = define("too-many", "error", "The sheet has more traits of one kind than the game allows.")
TOO_FEW = define("too-few", "error", "The sheet has fewer traits of one kind than the game asks for.")
REFUND_TOO_LARGE = define(
    "refund-too-large", "error", "Flaws or low ranks give back more points than the game allows."
)
PREREQUISITE_MISSING = define(
    "prerequisite-missing", "error", "A trait needs another trait, or a rank, that the sheet does not have."
)
CREATION_LIMIT = define(
    "creation-limit",
    "error",
    """A new character takes more, or goes higher, than the game allows at creation. The creation build is
    the sheet as staff first approved it, or the whole of a draft.""",
)
CHANGE_NEEDS_REVIEW = define(
    "change-needs-review",
    "review",
    "A trait of a kind that staff look at is new, higher or different since the last approval.",
)
CHANGE_FORBIDDEN = define(
    "change-forbidden", "error", "A trait that is fixed at approval is new, higher or different since then."
)
WAIT_NOT_OVER = define(
    "wait-not-over",
    "error",
    """A new item or rank takes time, counted from the latest approval or from the one before it. One that is
    listed early counts from the day on which its time is up, and the error then goes away.""",
)
PRICE_DIFFERS = define(
    "price-differs",
    "warning",
    """The sheet notes a price beside something whose price the rules set, and the two differ. The rules'
    price counts. It may be a power that stands in the wrong list.""",
)
REPLACEABLE = {
    code: check for code, check in CHECKS.items() if check.module == __name__ and check is not PRICE_DIFFERS
} | dict.fromkeys(("minimum", "maximum"), RANK_OUT_OF_RANGE)


class GameChecks:
    """The checks that one game declares, and the findings that it makes with them."""

    def __init__(self, book: Rulebook) -> None:
        self._own = book.definition.checks
        self.by_code = {code: _check(code, own, book) for code, own in self._own.items()}
        self._replacements = {
            (own.replaces, squashed(on)): code
            for code, own in reversed(self._own.items())
            for on in own.targets or [""]
            if own.replaces
        }

    def own_code(self, usual: str, on: str, rule: str) -> str:
        """The code of the game's own check that words this rule on this kind or pool, or a blank."""
        wanted = ((name, target) for name in (rule, usual) for target in (squashed(on), ""))
        return usual if usual in self._own else next(filter(None, map(self._replacements.get, wanted)), "")

    def finding(
        self,
        usual: Finding,
        numbers: Evaluation,
        trait: Trait | None,
        on: str,
        rule: str = "",
        **facts: Value,
    ) -> Finding:
        """Give a finding the game's own code and words, if it has any for this rule on this kind or pool.

        A subject that is not about a trait starts with `on`, unless the code already tells the kinds apart.
        """
        code = self.own_code(usual.code, on, rule)
        own, subject = self._own.get(code), usual.subject
        if not (trait and trait.subject in subject) and not (own and (own.on or own.rule)):
            subject = f"{fold(on)} {subject}".strip()
        if not own:
            return replace(usual, subject=subject)
        known = stating({**facts, "key": trait.subject if trait else ""})
        message, fix = (" ".join(sentences(text, numbers, trait, known)) for text in (own.message, own.fix))
        return replace(
            usual,
            code=code,
            severity=self.by_code[code].severity,
            message=message or usual.message,
            fix=fix or usual.fix,
            subject=subject if own.subject is None else filled(own.subject, numbers, trait, known),
        )


def _check(code: str, own: OwnCheck, book: Rulebook) -> Check:
    standard = REPLACEABLE.get(own.replaces or "")
    explanation = own.explanation or (
        standard.explanation if standard else f"The rule is that {in_words(own.rule or 0, book)}."
    )
    return Check(
        code, own.severity or (standard.severity if standard else "error"), " ".join(explanation.split())
    )
