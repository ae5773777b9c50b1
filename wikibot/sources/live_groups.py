"""Reads who is in which group, and since when, from a live wiki."""

import math

from wikibot.mediawiki.client import Client
from wikibot.mediawiki.transport import Json
from wikibot.model.groups import BOT_GROUP, Groups, RightsChange
from wikibot.model.page import seconds


def read_groups(client: Client, names: list[str]) -> Groups:
    members: dict[str, frozenset[str]] = {}
    changes = []
    users = {"augroup": sorted({*names, BOT_GROUP}), "auprop": "groups", "aulimit": "max"}
    rights = {
        "letype": "rights",
        "leprop": "title|timestamp|details|type",
        "ledir": "newer",
        "lelimit": "max",
    }
    for part in client.query(list="allusers|logevents", **users, **rights):
        members |= {user["name"]: frozenset(user.get("groups", ())) for user in part.get("allusers", ())}
        changes += [
            _rights_change(client, e) for e in part.get("logevents", ()) if "title" in e and e.get("params")
        ]
    return Groups(members, tuple(changes))


def _rights_change(client: Client, event: Json) -> RightsChange:
    details = event["params"]
    expiries = {held["group"]: held["expiry"] for held in details.get("newmetadata", ())}
    new = {
        group: seconds(expiries[group]) if expiries.get(group, "")[:1].isdigit() else math.inf
        for group in details.get("newgroups", ())
    }
    old = frozenset(details.get("oldgroups", ()))
    user = client.site.dialect.titles.split(event["title"])[1]
    return RightsChange(user, seconds(event["timestamp"]), old, new)
