"""The Python API."""

from collections.abc import Iterable
from datetime import date
from os import PathLike
from pathlib import Path
from typing import Any


def audit(
    *paths: str | PathLike[str],
    wiki: str | None = None,
    config: str | PathLike[str] | None = None,
    rules: str | PathLike[str] | None = None,
    pages: Iterable[str] = (),
    categories: Iterable[str] = (),
    staff: Iterable[str] = (),
    as_of: date | None = None,
) -> dict[str, Any]:
    """Audit files, an export or a wiki, and return what `wikibot audit --format json` prints.

    The arguments are that command's options, and the same environment variables apply. It writes nothing to
    the wiki, and raises WikibotError when it cannot run.
    """
    # Imported here, since the command line loads this module before it knows what it will need.
    from wikibot.auditing.batch import audit_as_asked
    from wikibot.config.options import Options
    from wikibot.reports.data import report_data

    options = Options(
        paths=tuple(map(Path, paths)),
        wiki=wiki,
        config=Path(config) if config else None,
        rules=Path(rules) if rules else None,
        pages=_names(pages),
        categories=_names(categories),
        staff=_names(staff),
        as_of=as_of,
    )
    return report_data(audit_as_asked(options))


def _names(given: Iterable[str]) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)
