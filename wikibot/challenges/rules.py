"""Checks the house rules that concern the dice."""

from wikibot.challenges.dice.referees import DICE_RULES
from wikibot.config.layers import validated
from wikibot.games.game import Game


def validate(game: Game, origin: str) -> None:
    if game.id in DICE_RULES:
        validated(DICE_RULES[game.id], {**game.data["settings"], "game": game}, origin, game.id)
