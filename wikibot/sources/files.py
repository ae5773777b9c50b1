"""Plain .wiki files. They have no history, so their entries are taken as written."""

import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from wikibot import limits
from wikibot.config.layers import read_text
from wikibot.errors import WikibotError
from wikibot.reading.content import Content, Damage
from wikibot.reading.page import Page, Revision, Text
from wikibot.sources.base import Scope, Shelf, T
from wikibot.sources.offline import LoadedShelf, OfflineSource

_UNKNOWN_SYSTEM = "unknown"


class Files(OfflineSource):
    def __init__(self, paths: Iterable[Path]) -> None:
        super().__init__()
        found = [file for path in paths for file in _files_in(path)]
        self._files = list({file.resolve(): file for file in found}.values())

    def with_shelf(self, scope: Scope, job: Callable[[Shelf], T]) -> T:
        self.current.clear()
        pages = [self._page(number, file, scope) for number, file in enumerate(self._files, 1)]
        return job(LoadedShelf(self, scope, pages))

    def _page(self, number: int, file: Path, scope: Scope) -> Page:
        title = unicodedata.normalize("NFC", file.stem)
        if title in self.current:
            title = str(file.with_suffix(""))
        try:
            text = _text_of(file)
            content = scope.reader.read(text)
        except WikibotError as error:
            reason = str(error).rstrip(".")
            text, content = "", Content(damage=(Damage(_UNKNOWN_SYSTEM, 1, None, reason),), refusal=reason)
        self.current[title] = Text(title, text, number)
        # Few file names can carry a namespace, so one without is taken to be where the sheets are.
        namespace = self.dialect.titles.split(title)[0] or min(scope.namespaces)
        page = Page.read(number, title, namespace, [Revision(0, 0, 0, None, "file")], lambda _: content)
        return replace(page, is_file=True)


def _files_in(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    # Names that start with a dot are an editor's or an archiver's by-products.
    files = [file for file in path.rglob("[!.]*") if file.suffix.lower() == ".wiki" and file.is_file()]
    if not files:
        raise WikibotError(f"There are no .wiki files in {path}.")
    return sorted(files)


def _text_of(file: Path) -> str:
    if file.stat().st_size > 4 * limits.PAGE_CHARACTERS:
        raise WikibotError(f"{file} is past the limit of {limits.PAGE_CHARACTERS:,} characters.")
    text = read_text(file)
    if "\0" in text:
        raise WikibotError(f"{file} is not UTF-8 text. Save it again with the UTF-8 encoding.")
    # The wiki does the same to whatever is saved on it.
    return unicodedata.normalize("NFC", text)
