"""The pages that `init` installs for challenges."""

from wikibot.challenges.dice.referees import SCENE_REFEREES, scene_referee
from wikibot.challenges.logs import log_prefix
from wikibot.challenges.records import TEMPLATE_NAME
from wikibot.games.game import Game
from wikibot.pages.install.pages import FeaturePages, InstalledPages


def values(pages: InstalledPages) -> dict[str, object]:
    return {
        "challenge_fields": {id: referee.usual_fields for id, referee in SCENE_REFEREES.items()},
        "has_challenges": _has_dice(pages),
        "challenges_per_hour": pages.context.settings.challenges_per_hour,
        "log_prefix": log_prefix(pages.context),
    }


def install(pages: InstalledPages) -> FeaturePages:
    if not _has_dice(pages):
        return FeaturePages()
    templates = {
        TEMPLATE_NAME: pages.render("challenges/challenge", TEMPLATE_NAME),
        f"{TEMPLATE_NAME}/waiting": pages.render("challenges/waiting"),
        f"{TEMPLATE_NAME}/intro": pages.render("challenges/intro"),
    }
    return FeaturePages(templates, {"challenge": pages.render("challenges/preload")})


def for_script(game: Game) -> dict[str, object]:
    """What the form offers. It has names alone, and no value or chance."""
    if not (referee := scene_referee(game)):
        return {}
    choices = referee.choices()
    fields = [[name, choices.get(name, []), referee.from_sheet.get(name, [])] for name in referee.fields]
    return {"challenge": {"fields": fields, "hasOpponents": referee.has_opponents}}


def _has_dice(pages: InstalledPages) -> bool:
    return any(game.id in SCENE_REFEREES for game in pages.games)
