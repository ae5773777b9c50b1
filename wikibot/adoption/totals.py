"""Reads the totals, the log and the date that people kept by hand, and checks them against each other."""

import re
from datetime import date
from typing import NamedTuple

from wikibot.adoption.labels import Labels
from wikibot.adoption.reader import TOTALS, Leftover, PageReader, Said
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.earning import Occasion
from wikibot.games.model import Build
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT
from wikibot.parsing.records import DOCK
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import MINUS, Points, amount, exact
from wikibot.words import fold, number

LOG_DIFFERS = "trust_logs"
"""The label of a log that disagrees with its page's totals, which is the setting that settles it."""
_DATE = re.compile(
    r"(?i)\d{4}-\d\d(?:-\d\d)?|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|(?:\b\d\d?(?:st|nd|rd|th|\.)? )?\b[^\W\d]{3,}\.?(?: \d\d?(?:st|nd|rd|th)?)?,? \d{4}"
)
_SIGNED = re.compile(rf"(?<![\w+])[+{re.escape(MINUS)}]\d+(?:\.\d+)?")

_WORD_AND_FIGURE = re.compile(r"([^\W\d]+):? (\d+(?:\.\d+)?)\b")
_LAST_FIGURE = re.compile(r"(?:: |\()(\d+(?:\.\d+)?)(?:\)| \(\))?$")


class Totals(NamedTuple):
    """What a page's own records come to."""

    earned: Points | None = None
    spent: Points | None = None
    """What the page says was spent, unless the build shows just that."""
    remark: str | None = None
    """How the total earned was worked out, if the page does not simply state it."""
    needs_cost: bool = False
    """Whether the total earned rests on the cost of the build, because the page gives only what is left."""


class Log(NamedTuple):
    """The amounts in a page's log, with the starting points."""

    awards: list[Points]
    purchases: list[Points]
    first: Said

    @property
    def working(self) -> str:
        return f"the sum of the page's log: {' + '.join(map(number, self.awards)) or 0} = {sum(self.awards)}"

    def differs_from(
        self, earned: Points | None, spent: Points | None, cost: Points | None, unit: str
    ) -> str:
        """Say how the log disagrees with the page's totals, if it does.

        People enter a refund or a correction on either side, so the two agree if they leave the same. A log
        need not list purchases, nor all of them if the cost of the build bears the total out.
        """
        paid, bought = sum(self.awards), sum(self.purchases)
        if earned is not None and spent is not None and paid - bought == earned - spent:
            return ""
        if earned is not None and earned != paid:
            return f"gives {number(paid)} {unit} earned, not {number(earned)}"
        if bought and spent is not None and spent not in (bought, cost):
            return f"gives {number(bought)} {unit} spent, not {number(spent)}"
        return ""


class TotalsReader:
    """Adds to a page's leftovers each figure that cannot be read, or that disagrees with another."""

    def __init__(self, page: PageReader, labels: Labels) -> None:
        self._page, self._labels, self._currency = page, labels, labels.game.currency

    def approval(self) -> date | None:
        days: list[date] = []
        for said in (said for name, said in self._page.facts if name == "approved"):
            try:
                written = _DATE.search(said.text)
                days.append(self._labels.vocabulary.date(written[0] if written else said.text))
            except Unreadable as reason:
                if fold(said.text).rstrip(".!") not in ("yes", "true", "approved"):
                    self._doubt(said, str(reason))
            if len(set(days)) > 1:
                self._doubt(said, "is a second date of approval")
        return next(iter(days), None)

    def totals(self, build: Build | None) -> Totals:
        """`build` is None if it could not all be read."""
        game, earning = self._labels.prices, self._labels.first_rules.earning
        if not earning:
            return Totals()
        stated, name = self._stated(), self._currency.name
        cost = None if build is None or game.has_creation_rules else game.spent(build)
        starting = Occasion(self._labels.approved).worth(earning.starting)
        figures = {total: points for total, (points, _) in stated.items()}
        if EARNED in figures and FORTUNE in figures:
            figures.setdefault(SPENT, figures[EARNED] - figures[FORTUNE])
        log, remark = self._log(starting, figures.get(EARNED)), None
        if log and (difference := log.differs_from(figures.get(EARNED), figures.get(SPENT), cost, name)):
            # A log that gives less may have lost its oldest rows to an archive.
            is_ahead = sum(log.awards) >= figures.get(EARNED, 0) and sum(log.purchases) >= figures.get(
                SPENT, 0
            )
            is_ahead |= sum(log.awards) > figures.get(EARNED, 0) and not log.purchases
            if self._labels.vocabulary.trusts_logs and is_ahead:
                remark = f"The page's log {difference}, and the log is trusted."
                stated = {SPENT: stated[SPENT]} if SPENT in stated and not log.purchases else {}
            else:
                self._page.leftovers.append(
                    Leftover(log.first, LOG_DIFFERS * is_ahead, f"starts a log that {difference}")
                )
        spent = stated[SPENT][0] if SPENT in stated else cost
        if SPENT in stated and cost not in (None, spent):
            self._doubt(stated[SPENT][1], f"says {spent} {name} spent, but what was read costs {cost}")
        sources = [(*stated[EARNED], "")] if EARNED in stated else []
        sources = sources or ([(sum(log.awards), log.first, log.working)] if log else [])
        if FORTUNE in stated and spent is None and sources:
            spent = sources[0][0] - stated[FORTUNE][0]
        elif FORTUNE in stated and spent is None and build is not None:
            self._doubt(stated[FORTUNE][1], "gives no total, since what was free at creation is not known")
        elif FORTUNE in stated and spent is not None:
            left, said = stated[FORTUNE]
            sources.append((spent + left, said, f"the {spent} {name} spent plus the {number(left)} left"))
        spent = sum(log.purchases) if spent is None and log and game.has_creation_rules else spent
        earned, first, how = sources[0] if sources else (None, None, "")
        for points, said, words in sources[1:]:
            if points != earned:
                self._doubt(said, f"gives {points} {name} earned as {words}, not {earned}")
        overdraft = Evaluation(game.book, build or {}).value(earning.overdraft)
        if first and earned is not None and spent is not None and spent > earned + overdraft:
            self._doubt(first, f"is less than the {spent} {name} spent")
        if first and EARNED in stated and not (log or sources[1:]) and stated[EARNED][0] < starting:
            self._doubt(first, f"may leave out the starting {starting} {name}")
        needs_cost = len(sources) == 1 and FORTUNE in stated and SPENT not in stated and cost is not None
        remark = remark or (f"{self._currency.label} earned is {how}." if how else None)
        return Totals(
            None if earned is None else exact(earned),
            None if spent == cost else spent,
            remark,
            needs_cost and not log,
        )

    def _stated(self) -> dict[str, tuple[Points, Said]]:
        stated: dict[str, tuple[Points, Said]] = {}
        for name, said in self._page.facts:
            if name in TOTALS and (points := self._amount(said.text)) is None:
                self._doubt(said, f"is not a number of {self._currency.name}")
            elif (
                name in TOTALS and points is not None and stated.setdefault(name, (points, said))[0] != points
            ):
                self._doubt(said, f"differs from the {stated[name][0]} that the page gives elsewhere")
        return stated

    def _log(self, starting: Points, stated: Points | None) -> Log | None:
        """A negative amount is a purchase, unless the admin has said that it is a dock."""
        rows = [(*found, row[0]) for row in self._page.log if (found := self._row(row, stated is None))]
        if not rows:
            return None
        are_docks = self._labels.vocabulary.negative_rows == DOCK
        others = [points for points, is_spent, _ in rows if not is_spent]
        awards = [points for points in others if points > 0 or are_docks]
        # Some write what they spend with a minus. An amount with the other sign is then a refund.
        spent = [points for points, is_spent, _ in rows if is_spent]
        purchases = [-points if spent[0] < 0 else points for points in spent]
        purchases += (-points for points in others if points < 0 and not are_docks)
        has_start = awards[:1] == [starting] or not starting or sum(awards) == stated
        if not has_start and stated is None and awards and awards[0] > starting:
            self._doubt(rows[0][2], f"starts a log that may or may not include the starting {starting}")
        return Log(awards if has_start else [starting, *awards], purchases, rows[0][2])

    def _row(self, cells: list[Said], is_only_source: bool) -> tuple[Points, bool] | None:
        """A row's amount, and whether the row says that it was spent.

        A row has one amount: in the column for the points, in a cell of its own, with a sign or a
        unit, or at its end after a colon or in brackets. Where no stated total bears a log out, a row in
        words must have no other figure, name no trait and take nothing away.
        """
        unit = fold(self._currency.name)
        own = (unit, "amount", "points", "change")
        columns = [(EARNED if fold(c.label) in own else self._labels.meaning(c.label), c.text) for c in cells]
        columns = [(meaning, text) for meaning, text in columns if text.strip(MINUS) and meaning != FORTUNE]
        columns = [each for each in columns if each[0] in (EARNED, SPENT)] or columns
        text = _DATE.sub("", " | ".join(text for _, text in columns))
        spending = [n for word, n in _WORD_AND_FIGURE.findall(text) if self._labels.meaning(word) == SPENT]
        amounts = (
            [text for _, text in columns if self._amount(text) is not None]
            or [*spending, *_SIGNED.findall(text)]
            or re.findall(rf"(?i)\d+(?= ?{re.escape(unit)}\b)", text)
            or _LAST_FIGURE.findall(text)
        )
        if not is_only_source and cells[0].line.kind == "text" and not re.search(r"\d", text):
            return None
        if is_only_source and len(cells) == 1 and not any(meaning for meaning, _ in columns):
            rest = re.sub(rf"(?i)\+?\d+(?:\.\d+)?(?: ?{re.escape(unit)}\b)?", "", text, count=1)
            rest = re.sub(r"\(\d+\)$", "", rest) if _SIGNED.search(text) else rest
            amounts = (
                []
                if self._labels.telling.search(rest) or re.match(f"[{MINUS}]", "".join(amounts))
                else amounts
            )
        if len(amounts) != 1 or (points := self._amount(amounts[0])) is None:
            self._doubt(
                cells[0]._replace(label="", text=" | ".join(c.text for c in cells)), "is not one amount"
            )
            return None
        return points, bool(spending) or any(meaning == SPENT for meaning, _ in columns)

    def _amount(self, text: str) -> Points | None:
        try:
            return amount(text, self._labels.vocabulary.units)
        except Unreadable:
            return None

    def _doubt(self, said: Said, reason: str) -> None:
        self._page.leftovers.append(Leftover(said, "", reason))
