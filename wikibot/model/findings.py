"""Checks, and the findings that they raise."""

import sys
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal, Protocol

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


@dataclass(frozen=True, slots=True)
class Choice:
    """An entry that staff can add to a page by following a link and saving."""

    label: str
    """What the link says, such as "Accept +9"."""
    fields: tuple[tuple[str, str], ...]
    """The entry's fields, as plain text."""
    page: str | None = None
    """The page to add it to, when that is not the sheet."""
    followed_by: tuple[tuple[tuple[str, str], ...], ...] = ()
    """The fields of any further entries that the same link adds."""

    @classmethod
    def of(cls, label: str, kind: str, *, page: str | None = None, **fields: object) -> "Choice":
        """Make the choice of an entry of this type. A field that is None is left out."""
        given = ((name, str(value)) for name, value in fields.items() if value is not None)
        return cls(label, (("type", kind), *given), page)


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
    paste: str | None = None
    """Wikitext with which staff settle it."""
    since: int | None = None
    """The revision to compare with, when that is not the one before."""
    waived: bool = False
    traits: tuple[tuple[str, str], ...] = ()
    """The keys of the traits that it is about."""
    item: str = ""
    """The key by which a decision names it."""
    refused: bool = False
    """Whether staff have refused the claim or the change, so that it no longer waits for them."""
    choices: tuple[Choice, ...] = ()
    """The decisions that staff can make about it."""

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
        paste: str | None = None,
    ) -> Finding:
        field, line = (at.field, at.line) if at else (None, None)
        where = field, line, subject, extent, page, revision
        traits = (key,) if isinstance(key := getattr(at, "key", None), tuple) else ()
        return Finding(self.code, self.severity, message, fix, *where, paste, traits=traits)


CHECKS: dict[str, Check] = {}


def define(code: str, severity: Severity, explanation: str, *, hides_totals: bool = False) -> Check:
    """Declare a check. Its explanation is what `wikibot explain`, the manual and the help page show."""
    if code in CHECKS:
        raise ValueError(f"the check {code} is defined twice")
    module = sys._getframe(1).f_globals["__name__"]
    CHECKS[code] = Check(code, severity, " ".join(explanation.split()), hides_totals, module)
    return CHECKS[code]


def all_read(findings: Iterable[Finding]) -> bool:
    """Whether every value was read, so that totals can be trusted."""
    return not any(finding.code in CHECKS and CHECKS[finding.code].hides_totals for finding in findings)


def verdict_of(findings: Iterable[Finding]) -> Verdict:
    severities = {finding.severity for finding in findings if not finding.waived}
    return "error" if "error" in severities else "review" if "review" in severities else "ok"
