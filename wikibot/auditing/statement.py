"""The results of an audit. One calculation feeds the reports, the notes and the counts."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property
from typing import Literal

from wikibot.auditing.purchases.replay import Purchase
from wikibot.games.model import Cost, Currency, shared_currency
from wikibot.model.findings import Finding, Refusal, Verdict, verdict_of
from wikibot.model.page import Destination, Revision
from wikibot.records.ledger import LedgerLine, Status, UnpaidLine
from wikibot.records.replay import Moment
from wikibot.sources.index import Numbering
from wikibot.sources.links import Links
from wikibot.wikitext.numbers import Points, exact

Totals = tuple[Points | None, Points | None]
"""What is earned, and what is spent."""
EntryKind = Literal["vouched", "reworded", "superseded", "claim", "refused", "altered", "unreadable"]
"""A reworded entry counts, but its note or confirmation was edited. A superseded one is a decision that staff
reversed, or an amount that a later opening balance includes."""


@dataclass(frozen=True)
class Payment:
    """The last time that the bot raised `bp earned`."""

    revision: int
    day: date
    before: Points
    after: Points


@dataclass(frozen=True, slots=True)
class Counts:
    """How the four fields that the bot keeps on a sheet compare with their right values."""

    due: dict[str, str] = field(default_factory=dict)
    """The right value of each field that shows something else."""
    written_earned: Points | None = None
    """What the bot last wrote."""
    changes: tuple[LedgerLine, ...] = ()
    """The last few changes to the ledger since then. A line that was withdrawn has its sign reversed."""
    earlier_changes: int = 0
    held: bool = False
    """Whether the counts must not be written, because the total fell and no staff entry explains it."""
    payment: Payment | None = None


@dataclass(frozen=True, slots=True)
class EntryState:
    """Whether one entry that the page shows counts, and who vouched for it."""

    written: tuple[tuple[str, str], ...]
    """The name and wikitext of each of its fields."""
    kind: EntryKind
    day: date
    vouched_by: str | None = None
    revision: int | None = None

    @property
    def is_vouched(self) -> bool:
        return self.kind in ("vouched", "reworded", "superseded")


@dataclass(frozen=True, slots=True)
class PlotPart:
    """A character's part in a plot, with the revision that made it count and the owner at that time."""

    plot: str
    page: str
    voucher: Revision
    owner: str


@dataclass(frozen=True, slots=True)
class LimitFacts:
    """What it takes to compare a character with its owner's others."""

    active_since: date | None
    plots: tuple[PlotPart, ...]
    waivers: dict[str, Moment]
    """When the latest waiver of each code was saved."""


@dataclass(frozen=True)
class Statement:
    """Everything that an audit found out about one character."""

    title: str
    name: str
    player: str
    game: str | None
    """None only for a file that could not be opened."""
    status: Status
    description: str
    earned: Points | None
    spent: Points | None
    next_award: date | None
    ledger: tuple[LedgerLine, ...]
    costs: tuple[Cost, ...]
    findings: tuple[Finding, ...]
    purchases: tuple[Purchase, ...]
    advice: tuple[str, ...]
    counts: Counts
    page_id: int
    revision: int | None
    """The revision that was audited. None for a plain file, whose entries are taken as written."""
    has_full_history: bool
    declines_messages: bool
    last_edit: Revision
    """The latest revision that is not the bot's counts."""
    destination: Destination
    next_points: Points = 0
    """What the next time award will pay."""
    unpaid: tuple[UnpaidLine, ...] = ()
    has_subjects: bool = False
    recipient: str = ""
    """The account that gets its notices: the player that it names, or else its owner."""
    has_totals: bool = True
    """False in a game in which nothing is earned. In any other, a total that is None is unknown."""
    game_title: str = ""
    currency: Currency = field(default_factory=Currency)
    entries: tuple[EntryState, ...] = ()
    approved: date | None = None
    """The day of its first approval."""
    next_change: date = field(default=date.min, repr=False, compare=False)
    """Until this day, the statement holds unless something is edited."""
    owner: str = ""
    """The account that the character belongs to, or a blank if that is unknown."""
    idle_since: date | None = None
    """The last day of activity, if the game asks for activity and that day is too long ago."""
    limit_facts: LimitFacts | None = None
    pools: dict[str, Points] = field(default_factory=dict)
    """What is left in each pool."""
    remark: str = ""
    """What the sheet shows under the points that are left."""
    if_applied: dict[str, Totals] = field(default_factory=dict)
    """By the key of a change of the rules, the totals if it applied to the past too, where they differ."""
    next_steps: tuple[tuple[str, str], ...] = ()
    """What can be bought next, each with its price."""
    fields: tuple[tuple[str, str], ...] = ()
    """The name and wikitext of each field of the sheet that holds purchases."""
    time: int = 0
    """When the revision was saved."""
    published: str = ""
    """What the features add to its page, for the script."""
    private_pages: tuple[str, ...] = ()
    """If visitors cannot read the sheet, those of its pages that they cannot: only these may show it."""

    @property
    def waits_for_staff(self) -> bool:
        is_ready = self.status == "draft" and self.verdict == "ok"
        return is_ready or any(f.severity == "review" for f in self.listed_findings)

    @property
    def listed_findings(self) -> list[Finding]:
        """Those for the dashboard. A draft that was sent back takes the reviews of its build off the list."""
        if not self.is_sent_back:
            return self.open_findings
        return [
            finding
            for finding in self.open_findings
            if finding.severity != "review"
            or (finding.check.section in ("Claims", "Held") and not finding.refusal)
        ]

    @property
    def whose(self) -> str:
        """For example "played by Alice". It also names the owner, if the sheet does not."""
        owned = "" if self.owner in ("", self.player) else f"owned by {self.owner}"
        return ", ".join(filter(None, (self.player and f"played by {self.player}", owned)))

    @property
    def fortune(self) -> Points | None:
        return None if self.earned is None or self.spent is None else exact(self.earned - self.spent)

    @property
    def verdict(self) -> Verdict:
        return verdict_of(self.findings)

    @property
    def open_findings(self) -> list[Finding]:
        return [finding for finding in self.findings if not finding.waived]

    @property
    def refusals(self) -> list[Refusal]:
        """What staff have refused or sent back, and still stands, newest first."""
        found = {finding.refusal for finding in self.open_findings if finding.refusal}
        return sorted(found, key=lambda refusal: (-refusal.time, refusal.sentence))

    @property
    def is_sent_back(self) -> bool:
        return any(finding.code == "sent-back" for finding in self.open_findings)


@dataclass(frozen=True)
class Report:
    """The result of one audit: a statement for each character, and what concerns none of them."""

    as_of: date
    sheets: tuple[Statement, ...]
    findings: tuple[Finding, ...]
    """Findings that belong to no sheet, such as a plot's unknown name. Each names its page."""
    notices: tuple[str, ...]
    """What this audit could not verify, or left out."""
    links: Links
    known_pages: dict[int, str]
    """Every sheet and plot page found, selected or not, by page id."""
    numbering: Callable[[], Numbering] = Numbering
    """Gives the numbers of the characters' logs, which may take a request."""
    claims: dict[str, int] = field(default_factory=dict)
    """The plots that have stood without counting, for the index to remember."""
    with_subjects: tuple[str, ...] = ()
    """The sheets and plots on whose pages a link for staff has left its heading."""

    @cached_property
    def currency(self) -> Currency:
        """The words for headings that stand over all of the sheets."""
        return shared_currency(sheet.currency for sheet in self.sheets if sheet.game and sheet.has_totals)

    @property
    def failures(self) -> list[Finding]:
        """A finding for each sheet that has no statement, because of a bug."""
        return [finding for finding in self.findings if finding.code == "audit-failed"]
