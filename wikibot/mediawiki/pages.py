"""Queries that find pages: by title or id, by the templates they use, and by category."""

from collections.abc import Collection, Iterable
from typing import NamedTuple

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.transport import Json
from wikibot.model.page import seconds
from wikibot.wikitext.titles import TEMPLATE, is_legal

TitlePair = tuple[str, str]
"""A redirect's title and its target, or the titles before and after a move."""


class PageInfo(NamedTuple):
    """What the wiki says about a page without listing its history."""

    id: int
    title: str
    namespace: int
    latest: int
    """The id of the latest revision."""
    touched: int
    """When the wiki last noted a change that affects the page."""
    model: str | None = None
    """Its present content model, unless that is wikitext."""


def model_of(data: Json) -> str | None:
    """The content model of a page, or of a revision's slot, unless it is wikitext."""
    return None if (model := data.get("contentmodel")) == "wikitext" else model


def pages_by_id(client: Client, ids: Iterable[int]) -> list[PageInfo]:
    return _look_up(client, "pageids", ids)


def pages_by_title(client: Client, titles: Iterable[str]) -> list[PageInfo]:
    return _look_up(client, "titles", (title for title in titles if is_legal(title)))


def pages_using(
    client: Client, templates: list[str], namespaces: Collection[int] | None, on_redirects: str | None = None
) -> list[PageInfo]:
    """The pages that use any of these templates, and the redirects that use the one in `on_redirects`.

    With None for `namespaces`, they are those of every namespace.
    """
    within = namespaces and sorted(namespaces)
    query = {"generator": "transcludedin", "gtilimit": "max", "gtinamespace": within}
    if on_redirects:
        query |= {"list": "embeddedin", "eititle": f"Template:{on_redirects}", "eifilterredir": "redirects"}
    batches = client.batches(sorted(_titles_of(templates)))
    parts = [part for batch in batches for part in client.query(titles=batch, prop="info", **query)]
    redirects = pages_by_id(client, {page["pageid"] for part in parts for page in part.get("embeddedin", ())})
    users = _infos(page for part in parts for page in part.get("pages", ()))
    return list(dict.fromkeys([*users, *redirects]))


def titles_using(client: Client, templates: list[str], namespaces: Collection[int]) -> dict[int, str]:
    """The titles of the same pages by id, which cost the wiki much less."""
    query = {"tiprop": "pageid|title", "tinamespace": sorted(namespaces), "tilimit": "max"}
    return {
        page["pageid"]: page["title"]
        for batch in client.batches(_titles_of(templates))
        for template in client.listing("pages", titles=batch, prop="transcludedin", **query)
        for page in template.get("transcludedin", ())
    }


def category_members(client: Client, title: str) -> list[PageInfo]:
    query = {"generator": "categorymembers", "gcmtitle": title, "gcmlimit": "max"}
    return _infos(client.listing("pages", prop="info", **query)) if is_legal(title) else []


def protected_pages(client: Client, titles: list[str]) -> dict[str, bool]:
    """Whether only administrators may edit each of these pages that exists, by its title."""
    return {
        page["title"]: any((each["type"], each["level"]) == ("edit", "sysop") for each in page["protection"])
        for batch in client.batches(titles)
        for page in client.listing("pages", titles=batch, prop="info", inprop="protection")
        if "pageid" in page
    }


def titles_starting(client: Client, namespace: int, prefix: str) -> list[str]:
    query = {"list": "allpages", "apnamespace": namespace, "apprefix": prefix, "aplimit": "max"}
    return [page["title"] for page in client.listing("allpages", **query)]


def pages_starting(client: Client, namespace: int, prefix: str) -> list[PageInfo]:
    query = {"generator": "allpages", "gapnamespace": namespace, "gapprefix": prefix, "gaplimit": "max"}
    return _infos(client.listing("pages", prop="info", **query))


def pages_reached(client: Client, titles: list[str]) -> dict[str, PageInfo]:
    """The page that each title leads to, through any redirects."""
    reached: dict[str, PageInfo] = {}
    for batch in client.batches(list(filter(is_legal, titles))):
        for part in client.query(titles=batch, prop="info", redirects=True):
            reached |= {page.title: page for page in _infos(part.get("pages", ()))}
            steps = {
                step["from"]: step["to"] for key in ("normalized", "redirects") for step in part.get(key, ())
            }
            for title in batch:
                target, rest = title, dict(steps) if title in steps else {}
                while target in rest:
                    target = rest.pop(target)
                if target in reached:
                    reached[title] = reached[target]
    return reached


def template_links(client: Client, templates: list[str]) -> tuple[list[TitlePair], list[TitlePair]]:
    """The redirects that lead to the same pages as these templates, and all moves of templates in order."""
    redirects, moves = [], []
    query = {"prop": "redirects", "redirects": True, "rdnamespace": TEMPLATE, "rdlimit": "max"}
    log = {"list": "logevents", "letype": "move", "lenamespace": TEMPLATE, "ledir": "newer", "lelimit": "max"}
    for number, batch in enumerate(client.batches(_titles_of(templates))):
        for part in client.query(titles=batch, **query, **({} if number else log)):
            pages, events = part.get("pages", ()), part.get("logevents", ())
            redirects += [(r["title"], page["title"]) for page in pages for r in page.get("redirects", ())]
            moves += [(e["title"], e["params"].get("target_title", "")) for e in events if e.get("params")]
    return redirects, moves


def _titles_of(templates: list[str]) -> list[str]:
    return [f"Template:{name}" for name in templates]


def _look_up(client: Client, key: str, values: Iterable[int | str]) -> list[PageInfo]:
    batches = client.batches(sorted(values))
    return _infos(page for batch in batches for page in client.listing("pages", prop="info", **{key: batch}))


def _infos(pages: Iterable[Json]) -> list[PageInfo]:
    """Each page that exists, once."""
    found = {
        page["pageid"]: PageInfo(
            page["pageid"],
            page["title"],
            page["ns"],
            page["lastrevid"],
            seconds(page["touched"]),
            model_of(page),
        )
        for page in pages
        if "lastrevid" in page
    }
    return list(found.values())
