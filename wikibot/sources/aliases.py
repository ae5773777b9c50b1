"""Decides which other names of the game's templates are read as those templates."""

from collections.abc import Mapping

from wikibot.model.page import Page
from wikibot.parsing.reader import Reader
from wikibot.records.moves import redirect_of
from wikibot.records.staff import Staff
from wikibot.sources.base import Source
from wikibot.sources.index import Index
from wikibot.wikitext.titles import TEMPLATE, Titles


def find_aliases(
    source: Source, reader: Reader, staff: Staff, index: Index
) -> tuple[dict[str, str], list[str]]:
    """Return the template that each alias stands for, and the names that were refused as aliases.

    A redirect makes an alias only if staff saved it or a move left it. Otherwise a player could redirect any
    template to an entry's, and staff's old uses of it would pay. Past revisions use an alias after its
    redirect is gone, so a template's former names and the aliases in the index count until they are reused.
    """
    names, titles = list(reader.vocabulary.roles), source.dialect.titles
    redirects_found, moves = source.template_links(names)
    redirects, moved = dict(_names(redirects_found, titles)), _former_names(_names(moves, titles))
    possible = {*_reaching(redirects, names), *_reaching(moved, names), *index.aliases}
    possible |= {name for name in names if name in redirects or name in moved}
    found = source.histories([titles.join(TEMPLATE, name) for name in possible], reader, "template")
    pages = {titles.split(page.title)[1]: page for page in found}

    def target_of(name: str) -> str | None:
        """Where staff pointed this name, or else where a move did."""
        if not (page := pages.get(name)):
            return moved.get(name)
        redirect, first = redirect_of(page, staff), page.revisions[0]
        if redirect.voucher:
            return _name(redirect.vouched, titles)
        if name in moved and moved[name] == _name(redirect.shown, titles):
            return moved[name]
        return _name(page.content(first).redirect, titles) if staff.saved(first) else None

    remembered = {
        alias: name
        for alias, name in index.aliases.items()
        if name in names and alias not in names and not _staff_edited(pages.get(alias), staff, index.since)
    }
    trusted = remembered | _reaching({name: to for name in possible if (to := target_of(name))}, names)
    return dict(sorted(trusted.items())), sorted(_reaching(redirects, names).keys() - trusted.keys())


def _name(title: str | None, titles: Titles) -> str | None:
    """A template's title without its namespace, or None for any other title."""
    namespace, name = titles.split(title or "")
    return name if namespace == TEMPLATE else None


def _names(pairs: list[tuple[str, str]], titles: Titles) -> list[tuple[str, str]]:
    return [(a, b) for old, new in pairs if (a := _name(old, titles)) and (b := _name(new, titles))]


def _former_names(moves: list[tuple[str, str]]) -> dict[str, str]:
    """The present name of each template that was moved, by each name that it has had."""
    present: dict[str, str] = {}
    for old, new in reversed(moves):
        present[old] = present.get(new, new)
    return {old: new for old, new in present.items() if old != new}


def _reaching(redirects: Mapping[str, str], names: list[str]) -> dict[str, str]:
    """The redirects to these templates; and, for a moved one, its new name and the redirects to that."""
    targets = {redirects[name]: name for name in names if name in redirects} | {name: name for name in names}
    aliases = {alias: targets[target] for alias, target in redirects.items() if target in targets}
    return {alias: name for alias, name in (aliases | targets).items() if alias not in names}


def _staff_edited(page: Page | None, staff: Staff, since: int) -> bool:
    return page is not None and any(r.time >= since and staff.saved(r) for r in page.revisions)
