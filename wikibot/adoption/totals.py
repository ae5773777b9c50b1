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

_DATE = re.compile(
    r"(?i)\d{4}-\d\d(?:-\d\d)?|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|(?:\b\d\d?(?:st|nd|rd|th|\.)? )?\b[^\W\d]{3,}\.?(?: \d\d?(?:st|nd|rd|th)?)?,? \d{4}"
)
_SIGNED = re.compile(rf"(?<![\w+])[+{re.escape(MINUS)}]\d+(?:\.\d+)?")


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
        logged, bought = self._logged(starting, stated[EARNED][0] if EARNED in stated else None)
        spent = stated[SPENT][0] if SPENT in stated else cost
        if SPENT in stated and cost not in (None, spent):
            self._doubt(stated[SPENT][1], f"says {spent} {name} spent, but what was read costs {cost}")
        sources = [(*stated[EARNED], "")] if EARNED in stated else []
        sources += logged
        if FORTUNE in stated and spent is None and sources:
            spent = sources[0][0] - stated[FORTUNE][0]
        elif FORTUNE in stated and spent is None and build is not None:
            self._doubt(stated[FORTUNE][1], "gives no total, since what was free at creation is not known")
        elif FORTUNE in stated and spent is not None:
            left, said = stated[FORTUNE]
            sources.append((spent + left, said, f"the {spent} {name} spent plus the {number(left)} left"))
        spent = bought if spent is None and logged and game.has_creation_rules else spent
        earned, first, how = sources[0] if sources else (None, None, "")
        for points, said, words in sources[1:]:
            if points != earned:
                self._doubt(said, f"gives {points} {name} earned as {words}, not {earned}")
        overdraft = Evaluation(game.book, build or {}).value(earning.overdraft)
        if first and earned is not None and spent is not None and spent > earned + overdraft:
            self._doubt(first, f"is less than the {spent} {name} spent")
        if first and EARNED in stated and not sources[1:] and stated[EARNED][0] < starting:
            self._doubt(first, f"may leave out the starting {starting} {name}")
        needs_cost = len(sources) == 1 and FORTUNE in stated and SPENT not in stated and cost is not None
        remark = f"{self._currency.label} earned is {how}." if how else None
        return Totals(
            None if earned is None else exact(earned), None if spent == cost else spent, remark, needs_cost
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

    def _logged(
        self, starting: Points, stated: Points | None
    ) -> tuple[list[tuple[Points, Said, str]], Points]:
        """The sum of a log's awards, if there is a log, and that of its purchases, which are negative."""
        rows = [
            (points, row[0])
            for row in self._page.log
            if (points := self._row(row, stated is None)) is not None
        ]
        are_docks = self._labels.vocabulary.negative_rows == DOCK
        awards = [points for points, _ in rows if points > 0 or are_docks]
        has_start = awards[:1] == [starting] or not starting or sum(awards) == stated
        if not has_start and stated is None and awards and awards[0] > starting:
            self._doubt(rows[0][1], f"starts a log that may or may not include the starting {starting}")
        terms = awards if has_start else [starting, *awards]
        words = f"the sum of the page's log: {' + '.join(map(number, terms)) or 0} = {sum(terms)}"
        return [(sum(terms), rows[0][1], words)] if rows else [], sum(
            -p for p, _ in rows if p < 0 and not are_docks
        )

    def _row(self, cells: list[Said], is_only_source: bool) -> Points | None:
        """A row has one amount: in the column for the points, in a cell of its own, with a sign or a
        unit, or at its end after a colon or in brackets. Where no stated total bears a log out, a row in
        words must have no other figure, name no trait and take nothing away.
        """
        unit = fold(self._currency.name)
        own = (unit, "amount", "points", "change")
        columns = [(EARNED if fold(c.label) in own else self._labels.meaning(c.label), c.text) for c in cells]
        columns = [(meaning, text) for meaning, text in columns if text.strip(MINUS) and meaning != FORTUNE]
        columns = [each for each in columns if each[0] in (EARNED, SPENT)] or columns
        text = _DATE.sub("", " | ".join(text for _, text in columns))
        amounts = (
            [text for _, text in columns if self._amount(text) is not None]
            or _SIGNED.findall(text)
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
        return min(points, -points) if any(meaning == SPENT for meaning, _ in columns) else points

    def _amount(self, text: str) -> Points | None:
        try:
            return amount(text, self._labels.vocabulary.units)
        except Unreadable:
            return None

    def _doubt(self, said: Said, reason: str) -> None:
        self._page.leftovers.append(Leftover(said, "", reason))
