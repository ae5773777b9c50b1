"""Reads the totals and the date that people kept by hand, and checks them against the log and the build."""

from datetime import date
from typing import NamedTuple

from wikibot.adoption.labels import Labels
from wikibot.adoption.logs import DATE, LogReader
from wikibot.adoption.reader import TOTALS, Leftover, PageReader, Said
from wikibot.games.core.evaluation import Evaluation
from wikibot.games.earning import Occasion
from wikibot.games.model import Build
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT
from wikibot.wikitext.markup import Unreadable
from wikibot.wikitext.numbers import Points, exact
from wikibot.words import fold, number

LOG_DIFFERS = "trust_logs"
"""The label of a log that disagrees with its page's totals, which is the setting that settles it."""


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
                written = DATE.search(said.text)
                days.append(self._labels.vocabulary.date(written[0] if written else said.text))
            except Unreadable as reason:
                if fold(said.text).rstrip(".!") not in ("yes", "true", "approved"):
                    self._page.doubt(said, str(reason))
            if len(set(days)) > 1:
                self._page.doubt(said, "is a second date of approval")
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
        log = LogReader(self._page, self._labels, build or {}).read(starting, figures.get(EARNED))
        remark = None
        if log and (difference := log.differs_from(figures.get(EARNED), figures.get(SPENT), cost, name)):
            is_ahead = log.is_ahead_of(figures.get(EARNED, 0), figures.get(SPENT, 0))
            if self._labels.vocabulary.trusts_logs and is_ahead:
                remark = f"The page's log {difference}, and the log is trusted."
                stated = {SPENT: stated[SPENT]} if SPENT in stated and not log.purchases else {}
            else:
                self._page.leftovers.append(
                    Leftover(log.rows[0].said, LOG_DIFFERS * is_ahead, f"starts a log that {difference}")
                )
        spent = stated[SPENT][0] if SPENT in stated else cost
        if SPENT in stated and cost not in (None, spent):
            self._page.doubt(stated[SPENT][1], f"says {spent} {name} spent, but what was read costs {cost}")
        sources = [(*stated[EARNED], "")] if EARNED in stated else []
        for row in log.rows if log and not sources else ():
            if row.is_odd or row.is_tentative:
                self._page.doubt(row.said, "may not count as it stands, and no total bears it out")
        sources = sources or ([(sum(log.awards), log.rows[0].said, log.working)] if log else [])
        if FORTUNE in stated and spent is None and sources:
            spent = sources[0][0] - stated[FORTUNE][0]
        elif FORTUNE in stated and spent is None and build is not None:
            self._page.doubt(
                stated[FORTUNE][1], "gives no total, since what was free at creation is not known"
            )
        elif FORTUNE in stated and spent is not None:
            left, said = stated[FORTUNE]
            sources.append((spent + left, said, f"the {spent} {name} spent plus the {number(left)} left"))
        spent = sum(log.purchases) if spent is None and log and game.has_creation_rules else spent
        earned, first, how = sources[0] if sources else (None, None, "")
        for points, said, words in sources[1:]:
            if points != earned:
                self._page.doubt(said, f"gives {points} {name} earned as {words}, not {earned}")
        overdraft = Evaluation(game.book, build or {}).value(earning.overdraft)
        if first and earned is not None and spent is not None and spent > earned + overdraft:
            self._page.doubt(first, f"is less than the {spent} {name} spent")
        if first and EARNED in stated and not (log or sources[1:]) and stated[EARNED][0] < starting:
            self._page.doubt(first, f"may leave out the starting {starting} {name}")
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
            if name in TOTALS and (points := self._labels.amount(said.text)) is None:
                self._page.doubt(said, f"is not a number of {self._currency.name}")
            elif (
                name in TOTALS and points is not None and stated.setdefault(name, (points, said))[0] != points
            ):
                self._page.doubt(said, f"differs from the {stated[name][0]} that the page gives elsewhere")
        return stated
