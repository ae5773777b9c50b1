"""Plain .wiki files. They have no history, so their entries are taken as written."""

from collections.abc import Iterable
from pathlib import Path

from wikibot import limits
from wikibot.config.layers import read_text
from wikibot.errors import WikibotError
from wikibot.model.content import Content, Damage
from wikibot.model.page import Page, Revision, Text
from wikibot.sources.base import PageStore, Scope
from wikibot.sources.offline import LoadedPages, OfflineSource
from wikibot.wikitext.quoting import one_line
from wikibot.words import counted

_UNKNOWN_GAME = "unknown"
_LIKE_SHEETS = (".wiki.txt", ".wikitext", ".mediawiki")


class Files(OfflineSource):
    """Files and folders of .wiki files, each of which holds one page."""

    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__()
        found: list[Path] = []
        for path in paths:
            found += self._files_in(path) if path.is_dir() else [path]
        self._files = list({file.resolve(): file for file in found}.values())

    def _files_in(self, folder: Path) -> list[Path]:
        # Names that start with a dot are an editor's or an archiver's by-products.
        files = sorted(file for file in folder.rglob("[!.]*") if file.is_file())
        sheets = [file for file in files if file.suffix.lower() == ".wiki"]
        if not sheets:
            raise WikibotError(f"There are no .wiki files in {folder}.")
        if misnamed := [file for file in files if file.name.lower().endswith(_LIKE_SHEETS)]:
            self.notices += (
                f"Only files that end in .wiki are read from a folder. That leaves out"
                f" {counted(len(misnamed), 'file')} such as {one_line(str(misnamed[0]))}.",
            )
        return sheets

    def pages(self, scope: Scope) -> PageStore:
        self.current.clear()
        pages = [self._page(number, file, scope) for number, file in enumerate(self._files, 1)]
        return LoadedPages(self, scope, pages)

    def _page(self, number: int, file: Path, scope: Scope) -> Page:
        title = one_line(file.stem)
        if title in self.current:
            title = one_line(str(file.with_suffix("")))
        if title in self.current:
            title = one_line(str(file))
        try:
            text = _text_of(file)
            content = scope.reader.read(text)
        except WikibotError as error:
            reason = one_line(str(error)).rstrip(".")
            text, content = "", Content(damage=(Damage(_UNKNOWN_GAME, 1, None, reason),), refusal=reason)
        self.current[title] = Text(title, text, number)
        # Few file names can carry a namespace, so one without is taken to be where the sheets are.
        namespace = self.dialect.titles.split(title)[0] or min(scope.namespaces)
        revisions, roles = (Revision(0, 0, 0, None, "file"),), frozenset(content.roles)
        is_redirect = bool(content.redirect)
        return Page(
            number, title, namespace, revisions, roles, lambda _: content, is_redirect, has_history=False
        )


def _text_of(file: Path) -> str:
    if file.stat().st_size > 4 * limits.PAGE_CHARACTERS:
        raise WikibotError(f"{file} is past the limit of {limits.PAGE_CHARACTERS:,} characters.")
    text = read_text(file)
    if text.startswith("{\\rtf"):
        raise WikibotError(f"{file} is rich text. Save it again as plain text.")
    return text
