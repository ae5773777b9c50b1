"""`wikibot init`."""

import click

from wikibot.cli.options import apply_option, format_option, shared_options
from wikibot.cli.session import session
from wikibot.commands.init import install
from wikibot.config.options import Options


@click.command()
@shared_options(without=("paths", "as_of", "pages", "categories"))
@click.option("--page", "titles", metavar="TITLE", multiple=True, help="Only this page.")
@click.option("--overwrite", is_flag=True, help="Also replace pages that a person wrote or changed.")
@format_option("text", "json")
@apply_option
def init(options: Options, titles: tuple[str, ...], overwrite: bool, output: str, apply: bool) -> None:
    """Install the templates, the forms, the help pages and the dashboard.

    They follow the rules in force, so run it again after changing house rules or upgrading wikibot. A page
    that a person wrote or changed is left alone, and listed.

    \b
    Examples:
      wikibot init --apply
      wikibot init --page Template:TP --overwrite --apply
    """
    with session(options, apply, output) as workspace:
        install(workspace, titles, overwrite)
