"""Keeps a bug that one page sets off from stopping the audit of the others."""

import logging
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager

from wikibot.errors import WikibotError
from wikibot.model.findings import Finding, define
from wikibot.model.page import Page

log = logging.getLogger(__name__)
AUDIT_FAILED = define(
    "audit-failed",
    "error",
    """A bug kept the bot from auditing this page. A sheet's counts and note stay as they were, and a plot is
    left out of the totals. The other pages are audited as usual.""",
)


class PageFailures:
    """Collects a finding for each page whose audit raised an unexpected error."""

    def __init__(self) -> None:
        self.by_page_id: dict[int, Finding] = {}

    def those(self, is_wanted: Callable[[Page], bool], pages: Iterable[Page]) -> Iterator[Page]:
        """Like `filter`, except that a page on which the test raises an error is reported and left out."""
        for page in pages:
            is_kept = False
            with self.guard(page):
                is_kept = is_wanted(page)
            if is_kept:
                yield page

    @contextmanager
    def guard(self, page: Page) -> Iterator[None]:
        try:
            yield
        except WikibotError:
            # The wiki could not be asked about an account, which is no fault of this page.
            raise
        except Exception as error:
            log.info("The audit of %s failed:", page.title, exc_info=True)
            self.by_page_id[page.id] = AUDIT_FAILED(
                f"A bug kept the bot from auditing this page ({type(error).__name__}).",
                "Tell whoever runs the bot. With --verbose it shows where the fault is.",
                page=page.title,
                revision=page.latest.id or None,
            )
