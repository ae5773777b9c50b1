"""Replays a redirect: where staff pointed it, and where it points now."""

from typing import NamedTuple

from wikibot.history.moves import stays
from wikibot.history.record_tracking import Act
from wikibot.history.replay import replay
from wikibot.history.staff import Staff
from wikibot.model.content import Content
from wikibot.model.page import Page, Revision


class Redirect(NamedTuple):
    shown: str | None = None
    touched: Act | None = None
    """The edit that last changed where it points."""
    vouched: str | None = None
    voucher: Revision | None = None


def redirect_of(page: Page, staff: Staff) -> Redirect:
    first = page.revisions[0]
    # The moved page's own history tells more than the redirect that the move left.
    left_by_move = first if first.link == stays(page)[0].title else None

    def step(redirect: Redirect, content: Content, act: Act) -> Redirect:
        if content.redirect == redirect.shown:
            return redirect
        # A new character in its place leaves the names that went through it where they were.
        if act.doubt or act.revision == left_by_move or (content.sheets and not content.redirect):
            return redirect._replace(shown=content.redirect, touched=act)
        return Redirect(content.redirect, act, content.redirect, act.revision)

    return replay(page, staff, Redirect(), step).at(None) if page.was_redirect else Redirect()
