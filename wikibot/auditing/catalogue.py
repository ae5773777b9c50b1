"""Every check, for `explain`, the manual and the help page."""

import wikibot.auditing.batch  # noqa: F401  (importing it declares every check)
from wikibot.errors import WikibotError
from wikibot.findings import CHECKS, Check
from wikibot.systems.registry import SYSTEMS
from wikibot.words import nearest

_GENERAL = {
    "reading": "Reading a page",
    "ledger": "Awards and progression",
    "auditing": "Awards and progression",
}


def check_named(code: str) -> Check:
    if code not in CHECKS:
        raise WikibotError(f"No check is called {code}. The nearest is {nearest(code, CHECKS)}.")
    return CHECKS[code]


def checks_by_topic() -> dict[str, list[Check]]:
    """The general checks first, then each system's."""
    titles = _GENERAL | {name: system.title for name, system in SYSTEMS.items()}
    topics: dict[str, list[Check]] = {title: [] for title in titles.values()}
    for _, check in sorted(CHECKS.items()):
        package = next(part for part in check.module.split(".") if part in titles)
        topics[titles[package]].append(check)
    return topics
