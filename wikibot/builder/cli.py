"""`wikibot script`."""

import click

from wikibot.auditing.context import AuditContext
from wikibot.builder.install import LOADER, script_text
from wikibot.cli.options import shared_options
from wikibot.config.options import Options
from wikibot.sources.opening import open_source
from wikibot.terminal import emit


@click.command()
@shared_options(without=("paths", "as_of", "pages", "categories"))
@click.option("--loader", is_flag=True, help="Print the lines for MediaWiki:Common.js in its place.")
def script(options: Options, loader: bool) -> None:
    """Print the builder's script, for MediaWiki:Custom-Wikibot.js.

    `init` installs it by itself under an interface administrator's login.

    \b
    Examples:
      wikibot script > wikibot.js
      wikibot script --loader
    """
    emit((LOADER if loader else script_text(AuditContext.of(open_source(options), options))) + "\n")
