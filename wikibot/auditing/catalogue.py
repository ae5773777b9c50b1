"""Every check, for `explain`, the manual and the help page."""

import wikibot.auditing.batch  # noqa: F401  (importing it declares every check)
from wikibot.errors import WikibotError
from wikibot.model.findings import CHECKS, Check
from wikibot.systems.registry import SYSTEMS
from wikibot.words import nearest

_READING, _AWARDS = "Reading a page", "Awards and progression"
_PACKAGES = dict.fromkeys(("history", "plots", "progression", "auditing"), _AWARDS)


def check_named(code: str) -> Check:
    if code not in CHECKS:
        raise WikibotError(f"No check is called {code}. The nearest is {nearest(code, CHECKS)}.")
    return CHECKS[code]


def checks_by_topic() -> dict[str, list[Check]]:
    """The general checks first, then each system's."""
    titles = _PACKAGES | {name: system.title for name, system in SYSTEMS.items()}
    topics: dict[str, list[Check]] = {title: [] for title in (_READING, *titles.values())}
    for _, check in sorted(CHECKS.items()):
        topic = next((titles[part] for part in check.module.split(".") if part in titles), _READING)
        topics[topic].append(check)
    return topics
