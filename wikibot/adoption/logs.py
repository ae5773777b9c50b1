"""Reads the log of awards and purchases that a page kept by hand."""

import re
from typing import NamedTuple

from wikibot.adoption.labels import Labels
from wikibot.adoption.reader import PageReader, Said
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT
from wikibot.parsing.records import DOCK
from wikibot.wikitext.numbers import MINUS, Points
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


class Log(NamedTuple):
    """The amounts in a page's log, with the starting points."""

    awards: list[Points]
    purchases: list[Points]
    first: Said
    unsure: list[Said]
    """The rows that only a total can bear out: each that may not count, or may be on the wrong side."""
    tentative: tuple[Points, Points]
    """How much of the awards, and of the purchases, is in rows that may not count."""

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

        The totals may leave out the rows that may not count, or a refund that stands as both an award and a
        purchase. A log need not list purchases, nor all of them if the cost of the build bears the total out.
        """
        paid, bought = sum(self.awards), sum(self.purchases)
        left_out = [self.tentative, *((points, points) for points in self.awards if points in self.purchases)]
        if (earned, spent) in [(paid - award, bought - purchase) for award, purchase in left_out]:
            return ""
        if earned is not None and earned != paid:
            return f"gives {number(paid)} {unit} earned, not {number(earned)}"
        if bought and spent is not None and spent not in (bought, cost):
            return f"gives {number(bought)} {unit} spent, not {number(spent)}"
        return ""


class LogReader:
    """Adds to a page's leftovers each row that cannot be read."""

    def __init__(self, page: PageReader, labels: Labels) -> None:
        self._page, self._labels = page, labels

    def read(self, starting: Points, stated: Points | None) -> Log | None:
        """A negative amount is a purchase, unless the admin has said that their template's are docks."""
        rows = [(*found, row) for row in self._page.log if (found := self._row(row, stated is None))]
        if not rows:
            return None
        are_docks, first = self._labels.vocabulary.negative_rows == DOCK, rows[0][2][0]
        # Some write all that they spend with a minus.
        sign = next((-1 if points < 0 else 1 for points, is_spent, _ in rows if is_spent), 1)
        awards, purchases, unsure = list[Points](), list[Points](), list[Said]()
        tentative: list[Points] = [0, 0]
        for points, is_spent, cells in rows:
            said = cells[0]._replace(label="", text=" | ".join(cell.text for cell in cells))
            if is_purchase := is_spent or (points < 0 and not (are_docks and said.line.kind == "entry")):
                purchases.append(points := sign * points if is_spent else -points)
                is_odd = points < 0 and not _REFUND.search(said.text)
            else:
                awards.append(points)
                is_odd = bool(_REFUND.search(said.text) or self._labels.trait_names.search(said.text))
            is_tentative = bool(_TENTATIVE.search(said.text))
            tentative[is_purchase] += points * is_tentative
            unsure += [said] * (is_odd or is_tentative)
        has_start = awards[:1] == [starting] or not starting or sum(awards) == stated
        if not has_start and stated is None and awards and awards[0] > starting:
            self._page.doubt(first, f"starts a log that may or may not include the starting {starting}")
        return Log(
            awards if has_start else [starting, *awards],
            purchases,
            first,
            unsure,
            (tentative[0], tentative[1]),
        )

    def _row(self, cells: list[Said], is_only_source: bool) -> tuple[Points, bool] | None:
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
