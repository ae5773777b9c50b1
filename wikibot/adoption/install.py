"""The page that `init` installs for adoption: the start of a request by staff."""

from wikibot.adoption.jobs import requests_title
from wikibot.pages.install.pages import FeaturePages, InstalledPages


def values(pages: InstalledPages) -> dict[str, object]:
    return {"adoption_page": requests_title(pages.context)}


def install(pages: InstalledPages) -> FeaturePages:
    return FeaturePages(preloads={"adoption": pages.render("adoption/preload")})
