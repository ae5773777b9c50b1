"""Checks, and the findings that they raise."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, Protocol

from wikibot.model.decisions import Decision

Severity = Literal["error", "review", "warning"]
Verdict = Literal["ok", "review", "error"]
SEVERITIES: tuple[Severity, ...] = ("error", "review", "warning")


class Place(Protocol):
    """Anything that stands somewhere on a sheet."""

    @property
    def field(self) -> str | None: ...

    @property
    def line(self) -> int | None: ...


@dataclass(frozen=True)
class Spot:
    """A place on a sheet: a field, a line, or both."""

    field: str | None = None
    line: int | None = None


class Refusal(NamedTuple):
    """Staff's refusal of a claim or a change, or their sending back of a draft."""

    sentence: str
    """Who refused it, when, and for what reason."""
    time: int


@dataclass(frozen=True, slots=True)
class Finding:
    """One case of a page not meeting a check: what is wrong, where, and what to do about it."""

    code: str
    severity: Severity
    message: str
    fix: str
    field: str | None = None
    line: int | None = None
    subject: str = ""
    """What the finding is about. With the code, it identifies the finding across revisions."""
    extent: int = 0
    """How far past the rule it is. A waiver does not cover a finding that has grown."""
    page: str | None = None
    """The page to look at, when that is not the sheet."""
    revision: int | None = None
    """The edit to look at."""
    since: int | None = None
    """The revision to compare with, when that is not the one before."""
    waived: bool = False
    traits: tuple[tuple[str, str], ...] = ()
    """The keys of the traits that it is about."""
    item: str = ""
    """The key by which a decision names it."""
    refusal: Refusal | None = None
    """If staff have refused it, it no longer waits for them."""
    decisions: tuple[Decision, ...] = ()
    """What staff can decide about it."""
    details: tuple[str, ...] = ()
    """What staff should check before they decide."""

    @property
    def check(self) -> "Check":
        """A game's own check has none of the special properties."""
        return CHECKS.get(self.code, _PLAIN)

    @property
    def identity(self) -> tuple[str, str]:
        return self.code, self.subject


@dataclass(frozen=True)
class Check:
    """A rule with a code and an explanation. Calling it makes a finding."""

    code: str
    severity: Severity
    explanation: str
    hides_totals: bool = False
    """Whether something could not be read, so that the totals are unknown while it stands."""
    keeps_own_totals: bool = False
    """Whether the totals on the page stand meanwhile. Only the approval that it offers then keeps them."""
    names_its_place: bool = False
    """Whether its messages say where the fault is, so that a note need not."""
    section: str = ""
    """The id of its section on the dashboard. By default that goes by its severity."""
    module: str = ""
    """The module that declares it, which gives it its place in the manual. A game file's checks have none."""

    def __call__(
        self,
        message: str,
        fix: str,
        at: Place | None = None,
        *,
        subject: str = "",
        extent: int = 0,
        page: str | None = None,
        revision: int | None = None,
    ) -> Finding:
        field, line = (at.field, at.line) if at else (None, None)
        where = field, line, subject, extent, page, revision
        traits = (key,) if isinstance(key := getattr(at, "key", None), tuple) else ()
        return Finding(self.code, self.severity, message, fix, *where, traits=traits)


CHECKS: dict[str, Check] = {}
_PLAIN = Check("", "error", "")


def define(code: str, severity: Severity, explanation: str, **properties: Any) -> Check:
    """Declare a check, with any of the properties of `Check`. The help shows its explanation."""
    if code in CHECKS:
        raise ValueError(f"the check {code} is defined twice")
    module = sys._getframe(1).f_globals["__name__"]
    CHECKS[code] = Check(code, severity, " ".join(explanation.split()), module=module, **properties)
    return CHECKS[code]


def all_read(findings: Iterable[Finding]) -> bool:
    """Whether every value was read, so that totals can be trusted."""
    return not any(finding.check.hides_totals for finding in findings)


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    severities = {finding.severity for finding in findings if not finding.waived}
    return "error" if "error" in severities else "review" if "review" in severities else "ok"
