"""Reads the redirects to the game's templates from a live wiki."""

from collections.abc import Iterable, Mapping

from wikibot.mediawiki.client import Client
from wikibot.sources.base import synonyms_among


def read_synonyms(client: Client, templates: Iterable[str]) -> Mapping[str, str]:
    names, redirects, split = list(templates), {}, client.site.dialect.titles.split
    query = {"prop": "redirects", "redirects": True, "rdnamespace": 10, "rdlimit": "max"}
    for batch in client.batches([f"Template:{name}" for name in names]):
        for page in client.listing("pages", titles=batch, **query):
            for redirect in page.get("redirects", ()):
                redirects[split(redirect["title"])[1]] = split(page["title"])[1]
    return synonyms_among(redirects, names)
