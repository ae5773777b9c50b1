"""Small sheets whose counts are the same on any day, and what the bot did with them."""

import re

APPROVED = "{{BP entry|approved|2024-01-24}}\n{{BP entry|paused|2024-08-01}}"
EARNED = 14


def sheet(*, combat=2, player="Alice", entries=APPROVED):
    """Costs 2 BP plus its Combat, and Combat above 2 is an error. Its prose is far enough to be merged."""
    return (
        f"Top.\n\n\n{{{{FFaD sheet\n| player = {player}\n| combat = {combat}\n| prowess = 2\n| age = 30\n"
        "| eyes = grey\n| bp earned =\n| bp spent =\n| fortune =\n| next award =\n}}\n\n\n"
        f"{entries}\n\n\nBottom."
    )


def counts(text):
    """BP earned, BP spent and Fortune, as the page shows them."""
    fields = (re.search(rf"\| {name} = ?(-?\d*)", text)[1] for name in ("bp earned", "bp spent", "fortune"))
    return tuple(int(value) if value else None for value in fields)


def add_sheets(wiki, *titles, **how):
    for title in titles:
        wiki["Staffer"].save(title, sheet(**how | {"entries": ""}))
        wiki["Staffer"].save(title, sheet(**how))


def outcomes(edits, job):
    """Each page's last outcome in one job: its status, and its reason if it has one."""
    return {
        edit["title"]: ": ".join(filter(None, (edit["status"], edit["reason"])))
        for edit in edits
        if edit["job"] == job
    }


def saved_by_bot(wiki, job):
    """The title of each of the bot's edits in one job, oldest first."""
    return [edit["title"] for edit in wiki.edits_by() if f"(wikibot {job}," in edit["comment"]]
