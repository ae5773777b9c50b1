"""The `wikibot` command: its subcommands, and the one place where a failure becomes an exit status."""

import gc
import logging
import os
import sys
from importlib import import_module
from typing import Any

import click

from wikibot import progress
from wikibot.errors import WikibotError
from wikibot.features import FEATURES
from wikibot.version import __version__
from wikibot.wikitext.quoting import one_line

log = logging.getLogger(__name__)
COULD_NOT_RUN = 2

# Each module is loaded only for its own commands, which keeps the start quick.
_MODULES = {
    "audit": "cli.auditing",
    **dict.fromkeys(("award", "comment", "run", "watch", "undo", "init"), "cli.writing"),
    "explain": "cli.explaining",
    "game": "cli.games",
    **{command: f"{feature}.cli" for feature, commands in FEATURES.items() for command in commands},
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_MODULES)

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # An audit makes many objects and few cycles, so Python's usual pace of collection is mostly waste.
        gc.set_threshold(300_000)
        # Pydantic would otherwise search every installed package for plugins.
        os.environ.setdefault("PYDANTIC_DISABLE_PLUGINS", "__all__")
        try:
            return super().main(*args, **kwargs)
        finally:
            gc.freeze()

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in _MODULES:
            return None
        command: click.Command = getattr(import_module(f"wikibot.{_MODULES[cmd_name]}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except (click.exceptions.Exit, click.exceptions.NoArgsIsHelpError, BrokenPipeError):
            raise
        except click.ClickException as error:
            message = error.format_message()
        except WikibotError as error:
            message = str(error)
        except KeyboardInterrupt:
            message = "Interrupted. The next run finishes the work."
        except Exception as error:
            # Exit status 1 has a meaning of its own, so a bug must not end in Python's.
            log.info("Traceback:", exc_info=True)
            message = f"A bug stopped the run ({type(error).__name__}: {error}). --verbose shows where."
        click.echo(f"wikibot: {one_line(message)}", err=True)
        raise click.exceptions.Exit(COULD_NOT_RUN)


@click.group("wikibot", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="wikibot", message="%(prog)s %(version)s")
def main() -> None:
    """Audit role-playing character sheets on a MediaWiki, and keep their Build Points.

    Nothing is saved without --apply.

    \b
    Examples:
      wikibot audit --wiki https://example.org/w/api.php
      wikibot audit sheets/ --format json
      wikibot run --apply

    \b
    Shell completion (also zsh_source and fish_source):
      eval "$(_WIKIBOT_COMPLETE=bash_source wikibot)"
    """
    logging.basicConfig(format="wikibot: %(message)s", stream=sys.stderr)
    # The bot reports network trouble itself, and its libraries' logs could hold a request.
    for library in ("mwclient", "urllib3"):
        logging.getLogger(library).setLevel(logging.CRITICAL)
    progress.enabled.set(True)
