"""Replays a redirect: where staff pointed it, and where it points now."""

from typing import NamedTuple

from wikibot.history.moves import title_periods
from wikibot.history.record_tracking import AttributedEdit
from wikibot.history.replay import replay
from wikibot.history.staff import Staff
from wikibot.model.content import Content
from wikibot.model.page import Page, Revision


class Redirect(NamedTuple):
    """A redirect's target on the page (`shown`), and the target that staff last gave it (`vouched`)."""

    shown: str | None = None
    last_edit: AttributedEdit | None = None
    """The edit that last changed where it points."""
    vouched: str | None = None
    voucher: Revision | None = None

    @property
    def is_claim(self) -> bool:
        """Whether it points where someone other than staff sent it."""
        return bool(self.shown != self.vouched and self.last_edit and self.last_edit.untrusted_reason)


def redirect_of(page: Page, staff: Staff) -> Redirect:
    first = page.revisions[0]
    # A redirect that a move left is not vouched for here: the moved page's own history gives its old title.
    left_by_move = first if first.link == title_periods(page)[0].title else None

    def step(redirect: Redirect, content: Content, edit: AttributedEdit) -> Redirect:
        if content.redirect == redirect.shown:
            return redirect
        # When a new sheet replaces the redirect, cast names that went through it keep their old target.
        is_new_sheet = content.sheets and not content.redirect
        if edit.untrusted_reason or edit.revision == left_by_move or is_new_sheet:
            return redirect._replace(shown=content.redirect, last_edit=edit)
        return Redirect(content.redirect, edit, content.redirect, edit.revision)

    return replay(page, staff, Redirect(), step).at(None) if page.was_redirect else Redirect()
