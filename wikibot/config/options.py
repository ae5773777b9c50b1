"""What one command was asked to do, and the settings that follow from it."""

import os
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from pathlib import Path

from wikibot.config.changes import GameHistory
from wikibot.config.games import games_in, histories_from
from wikibot.config.layers import Layer, settings_from, toml_layer, wiki_layer
from wikibot.config.settings import Settings
from wikibot.games.game import Game
from wikibot.model.page import Text

DEFAULT_CONFIG = Path("wikibot.toml")


@dataclass(frozen=True)
class Options:
    """The flags of one command, or the arguments of one call to `wikibot.audit`."""

    paths: tuple[Path, ...] = ()
    wiki: str | None = None
    config: Path | None = None
    rules: Path | None = None
    staff: tuple[str, ...] = ()
    pages: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    as_of: date | None = None
    throttle: float | None = None
    max_edits: int | None = None
    diff: bool = False
    is_for_pages: bool = False
    """Whether statements need the parts that only their pages on the wiki show."""
    rules_cover_past: bool = False
    """Whether today's rules with no date apply to all time, whatever the bot has published."""

    @cached_property
    def local(self) -> Settings:
        """The settings that are known before the wiki is asked."""
        return settings_from(self._layers)

    def resolve(self, settings_page: Text | None) -> tuple[Settings, dict[str, Game]]:
        """The settings in force, and the games as if their rules with no date had always been the same."""
        settings, histories = self.with_histories(settings_page)
        return settings, {name: history.game for name, history in histories.items()}

    def with_histories(self, settings_page: Text | None) -> tuple[Settings, dict[str, GameHistory]]:
        """The flags override the file, which overrides the wiki's page."""
        page = (
            [wiki_layer(settings_page.text, settings_page.title)]
            if settings_page and settings_page.text
            else []
        )
        layers = [*page, *self._layers]
        settings = settings_from(layers)
        house_rules = [Layer(layer.origin, layer.data.get("rules", {})) for layer in layers]
        folder = (self.config or DEFAULT_CONFIG).parent
        if settings.rules_file:
            house_rules.append(toml_layer(folder / settings.rules_file))
        if self.rules:
            house_rules.append(toml_layer(self.rules))
        games = [game for layer in layers for game in games_in(layer, folder)]
        return settings, histories_from(house_rules, games)

    @cached_property
    def _layers(self) -> list[Layer]:
        path = self.config or DEFAULT_CONFIG
        flags = {
            "wiki": self.wiki or os.environ.get("WIKIBOT_WIKI") or None,
            "username": os.environ.get("WIKIBOT_USERNAME") or None,
            "contact": os.environ.get("WIKIBOT_CONTACT") or None,
            "throttle": self.throttle,
            "max_edits": self.max_edits,
        }
        given = Layer("The command line", {key: value for key, value in flags.items() if value is not None})
        return [toml_layer(path), given] if self.config or path.exists() else [given]
