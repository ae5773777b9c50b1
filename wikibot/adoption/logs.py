"""Reads the log of awards and purchases that a page kept by hand."""

import re
from typing import NamedTuple

from wikibot.adoption.labels import Labels
from wikibot.adoption.reader import PageReader, Said
from wikibot.games.model import Build
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT
from wikibot.parsing.records import DOCK
from wikibot.wikitext.numbers import FULL_DOTS, MINUS, Points
from wikibot.words import fold, number

DATE = re.compile(
    r"(?i)\d{4}-\d\d(?:-\d\d)?|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|(?:\b\d\d?(?:st|nd|rd|th|\.)? )?\b[^\W\d]{3,}\.?(?: \d\d?(?:st|nd|rd|th)?)?,? \d{4}(?!-\d)"
)
_SIGNED = re.compile(rf"(?<![\w+])[+{re.escape(MINUS)}]\d+(?:\.\d+)?")

_REFUND = re.compile(r"(?i)\brefund")
_TENTATIVE = re.compile(
    r"(?i)\b(?:pending|asked|requested|awaiting|unapproved|declined|denied|rejected|void|planned|not yet)\b"
)
_WORD_AND_FIGURE = re.compile(r"([^\W\d]+):? (\d+(?:\.\d+)?)\b")
_LAST_FIGURE = re.compile(r"(?:: |\()(\d+(?:\.\d+)?)(?:\)| \(\))?$")


class Row(NamedTuple):
    """One award or purchase. A refund is a negative purchase."""

    said: Said
    points: Points
    is_purchase: bool = False
    is_tentative: bool = False
    """Whether it says that it may not count."""
    is_odd: bool = False
    """Whether it may be on the wrong side: an award that names a trait, or a purchase with the odd sign."""
    may_be_earned: bool = False
    """Whether the page's totals may have it among the awards, as a refund or a correction."""


class Log(NamedTuple):
    """The rows of a page's log, with the starting points."""

    rows: list[Row]

    @property
    def awards(self) -> list[Points]:
        return [row.points for row in self.rows if not row.is_purchase]

    @property
    def purchases(self) -> list[Points]:
        return [row.points for row in self.rows if row.is_purchase]

    @property
    def working(self) -> str:
        return f"the sum of the page's log: {' + '.join(map(number, self.awards)) or 0} = {sum(self.awards)}"

    def is_ahead_of(self, earned: Points, spent: Points) -> bool:
        """A log that gives less than a total may have lost its oldest rows to an archive."""
        return sum(self.awards) >= earned and (sum(self.purchases) >= spent or not self.purchases)

    def differs_from(
        self, earned: Points | None, spent: Points | None, cost: Points | None, unit: str
    ) -> str:
        """Say how the log disagrees with the page's totals, if it does.

        The totals may leave out the tentative rows, or have one refund or correction on the other side. A log
        need not list purchases, nor all of them if the cost of the build bears the total out.
        """
        paid, bought = sum(self.awards), sum(self.purchases)
        firm = Log([row for row in self.rows if not row.is_tentative])
        readings = [(paid - row.points, bought - row.points) for row in self.rows if row.may_be_earned]
        if (earned, spent) in [*readings, (sum(firm.awards), sum(firm.purchases))]:
            return ""
        if earned is not None and earned != paid:
            return f"gives {number(paid)} {unit} earned, not {number(earned)}"
        if bought and spent is not None and spent not in (bought, cost):
            return f"gives {number(bought)} {unit} spent, not {number(spent)}"
        return ""


class LogReader:
    """Adds to a page's leftovers each row that cannot be read."""

    def __init__(self, page: PageReader, labels: Labels, build: Build) -> None:
        self._page, self._labels = page, labels
        rank = rf"[ :]*(?:\d\b|[{FULL_DOTS}]|to |from )"
        names = (re.escape(t.name) + (rank if t.ranked else r"\b") for t in build.values() if t.name)
        self._purchase = re.compile(rf"(?i)\b(?:{'|'.join([*names, 'bought', 'raised'])})")
        """Finds the words that show a row to be about something that the character has."""

    def read(self, starting: Points, stated: Points | None) -> Log | None:
        found = [
            (*amount, cells) for cells in self._page.log if (amount := self._amount(cells, stated is None))
        ]
        # Some write all that they spend with a minus.
        sign = next((-1 if points < 0 else 1 for points, is_spent, _ in found if is_spent), 1)
        rows = [self._row(sign * points if spent else points, spent, cells) for points, spent, cells in found]
        if not rows:
            return None
        awards = Log(rows).awards
        has_start = awards[:1] == [starting] or not starting or sum(awards) == stated
        if not has_start and stated is None and awards and awards[0] > starting:
            self._page.doubt(
                rows[0].said, f"starts a log that may or may not include the starting {starting}"
            )
        return Log(rows if has_start else [Row(rows[0].said, starting), *rows])

    def _row(self, points: Points, is_spent: bool, cells: list[Said]) -> Row:
        """A negative amount is a purchase, unless the admin has said that their template's are docks."""
        said = cells[0]._replace(label="", text=" | ".join(cell.text for cell in cells))
        row = Row(said, points, is_spent, is_tentative=bool(_TENTATIVE.search(said.text)))
        names_purchase = bool(self._purchase.search(said.text))
        if _REFUND.search(said.text) and (points < 0) == is_spent:
            return row._replace(points=min(points, -points), is_purchase=True, may_be_earned=True)
        if is_spent:
            return row._replace(is_odd=points < 0)
        if points < 0 and not (self._labels.vocabulary.negative_rows == DOCK and said.line.kind == "entry"):
            return row._replace(points=-points, is_purchase=True, may_be_earned=not names_purchase)
        return row._replace(is_odd=names_purchase)

    def _amount(self, cells: list[Said], is_only_source: bool) -> tuple[Points, bool] | None:
        """A row's amount, and whether the row says that it was spent.

        A row has one amount: in the column for the points, in a cell of its own, with a sign or a
        unit, or at its end after a colon or in brackets. Where no stated total bears a log out, a row in
        words must have no other figure, name no trait and take nothing away.
        """
        unit = fold(self._labels.game.currency.name)
        own = (unit, "amount", "points", "change")
        columns = [(EARNED if fold(c.label) in own else self._labels.meaning(c.label), c.text) for c in cells]
        columns = [(meaning, text) for meaning, text in columns if text.strip(MINUS) and meaning != FORTUNE]
        columns = [each for each in columns if each[0] in (EARNED, SPENT)] or columns
        text = DATE.sub("", " | ".join(text for _, text in columns))
        spending = [n for word, n in _WORD_AND_FIGURE.findall(text) if self._labels.meaning(word) == SPENT]
        amounts = (
            [text for _, text in columns if self._labels.amount(text) is not None]
            or [*spending, *_SIGNED.findall(text)]
            or re.findall(rf"(?i)\d+(?= ?{re.escape(unit)}\b)", text)
            or _LAST_FIGURE.findall(text)
        )
        is_talk = cells[0].line.kind == "text" or not self._labels.telling.search(text)
        if not is_only_source and is_talk and not re.search(r"\d", text):
            return None
        if is_only_source and len(cells) == 1 and not any(meaning for meaning, _ in columns):
            rest = re.sub(rf"(?i)\+?\d+(?:\.\d+)?(?: ?{re.escape(unit)}\b)?", "", text, count=1)
            rest = re.sub(r"\(\d+\)$", "", rest) if _SIGNED.search(text) else rest
            amounts = (
                []
                if self._labels.telling.search(rest) or re.match(f"[{MINUS}]", "".join(amounts))
                else amounts
            )
        if len(amounts) != 1 or (points := self._labels.amount(amounts[0])) is None:
            self._page.doubt(
                cells[0]._replace(label="", text=" | ".join(c.text for c in cells)), "is not one amount"
            )
            return None
        return points, bool(spending) or any(meaning == SPENT for meaning, _ in columns)
