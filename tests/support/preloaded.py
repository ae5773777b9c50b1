"""What every forked command starts with: the modules, and the compiled templates."""

import rich.console
import rich.table  # noqa: F401

import wikibot.adoption.cli
import wikibot.challenges.cli
import wikibot.cli.auditing
import wikibot.cli.writing
import wikibot.sources.live  # noqa: F401
from wikibot.pages.rendering import _environment

for name in _environment().list_templates(extensions=["j2"]):
    _environment().get_template(name)
