"""What waits for staff, as the script takes it. It has the same items as the dashboard."""

from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Report
from wikibot.builder.game_data import Json
from wikibot.config.settings import NarratorSettings, StaffSettings
from wikibot.model.content import PLOT
from wikibot.model.decisions import KINDS, Decision
from wikibot.model.page import Destination
from wikibot.pages.dashboard.sections import Item, queue_of
from wikibot.pages.preloads import Preloads
from wikibot.parsing.record_fields import amount_field
from wikibot.parsing.vocabulary import own_template

_MOST_ITEMS = 50
"""In one section. More appear as these are settled."""


def queue_data(report: Report, context: AuditContext, preloads: Preloads) -> Json:
    """`Queue` in script/types.d.ts describes the result."""
    theirs = context.settings.templates.get(PLOT)
    plot = theirs.names[0] if theirs and theirs.names else own_template(PLOT, preloads.currency)
    named = context.vocabulary.dialect.template_name(plot)
    return {
        "staff": _people(context.settings.staff),
        "narrators": _people(context.settings.staff.narrators),
        "currency": report.currency.name,
        "amountField": amount_field(preloads.currency),
        "entries": {
            kind: preloads.spelt(Decision.of(kind, "", Destination("", "CREATED")).text)
            for kind in ("grant", "dock")
        },
        "plot": [
            named,
            *(context.vocabulary.theirs(PLOT, name, named) for name in ("name", "date", "characters")),
        ],
        "sections": [
            {
                "heading": section.heading,
                "total": len(rows),
                "items": [_item(row.waiting, preloads) for row in rows[:_MOST_ITEMS] if row.waiting],
            }
            for section, rows in queue_of(report, context, preloads).items()
        ],
    }


def _people(settings: StaffSettings | NarratorSettings) -> Json:
    return {"groups": settings.groups, "names": [each.name for each in settings.accounts if not each.until]}


def _item(item: Item, preloads: Preloads) -> Json:
    decisions = [
        {
            "verb": KINDS[each.kind].words.partition(" {")[0],
            "words": each.words,
            "page": each.page.title,
            "text": preloads.spelt(each.text),
            "blanks": [name for name in KINDS[each.kind].blanks if name not in dict(each.fields)],
        }
        for each in item.decisions
    ]
    return item._asdict() | {"decisions": decisions}
