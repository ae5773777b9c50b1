"""Keeps what was read from revisions in memory, so that replaying a history needs no I/O."""

from collections.abc import Iterable
from functools import lru_cache

from wikibot.model.content import Content
from wikibot.model.page import Page, Revision
from wikibot.parsing.reader import Reader

_NOTHING = Content()


class ContentStore:
    """The Content of each text, by its digest. It is kept packed, which takes far less memory."""

    def __init__(self, reader: Reader) -> None:
        self._reader = reader
        self.packed: dict[str, bytes] = {}
        self._outlines: dict[str, tuple[tuple[str, ...], bool]] = {}
        # One page is read at a time, and a text with hundreds of entries takes 300 KB once it is unpacked.
        self.get = lru_cache(maxsize=100)(self._unpack)

    def add(self, digest: str, text: str) -> None:
        if digest in self.packed:
            return
        content = self._reader.read(text)
        self.packed[digest] = b"" if content == _NOTHING else content.pack()
        self._outlines[digest] = _outline(content)

    def page(self, id: int, title: str, namespace: int, revisions: Iterable[Revision]) -> Page:
        """The page with these revisions, whose texts must have been added."""
        ordered = tuple(sorted(revisions, key=lambda revision: revision.moment))
        outlines = [self._outlines.get(r.digest) or _outline(self.get(r.digest)) for r in ordered if r.digest]
        roles = frozenset(role for roles, _ in outlines for role in roles)
        return Page(id, title, namespace, ordered, roles, self.get, any(redirect for _, redirect in outlines))

    def _unpack(self, digest: str) -> Content:
        return Content.unpack(self.packed[digest]) if self.packed[digest] else _NOTHING


def _outline(content: Content) -> tuple[tuple[str, ...], bool]:
    """The roles of a text's templates, and whether it is a redirect. Noting these saves unpacking it."""
    return tuple(content.roles), bool(content.redirect)
