"""Queries about users: which accounts exist, who was in which group, and who has been renamed."""

import math
from collections.abc import Collection, Iterable, Iterator
from functools import cache, cached_property

from wikibot.errors import WikibotError
from wikibot.mediawiki.client import Client, ReadRefused
from wikibot.mediawiki.transport import Json
from wikibot.model.groups import BOT_GROUP, Account, Groups, RightsChange
from wikibot.model.page import seconds
from wikibot.wikitext.titles import is_legal
from wikibot.words import listed, quoted

_AUTOMATIC_GROUPS = {"*", "user", "autoconfirmed", "temp"}
"""The wiki neither lists nor logs the members of these."""
_WHOLE_LOG = {"leprop": "title|timestamp|details|type", "ledir": "newer", "lelimit": "max"}

Renames = list[tuple[str, str]]
"""The old and the new name in each renaming of an account, oldest first."""


def user_ids(client: Client, names: Iterable[str]) -> dict[str, int]:
    """The id of each of these names that is a registered account."""
    return {
        user["name"]: user["userid"]
        for batch in client.batches(sorted(set(names)))
        for user in client.listing("users", list="users", ususers=batch)
        if "userid" in user
    }


def read_groups(client: Client, names: Collection[str], accounts: Collection[Account] = ()) -> Groups:
    """Raises WikibotError for a group that the wiki never had, since staff's entries would all be claims."""
    existing = client.site.groups - _AUTOMATIC_GROUPS
    members: dict[str, frozenset[str]] = {}
    changes: list[RightsChange] = []
    users = {"augroup": sorted({*names, BOT_GROUP} & existing), "auprop": "groups", "aulimit": "max"}
    for part in client.query(list="allusers|logevents", letype="rights", **users, **_WHOLE_LOG):
        members |= {user["name"]: frozenset(user.get("groups", ())) for user in part.get("allusers", ())}
        events = (event for event in part.get("logevents", ()) if "title" in event and event.get("params"))
        changes += (_rights_change(client, event) for event in events)
    # A group that has been abolished still tells who was staff in the past.
    logged = {group for change in changes for group in (*change.old, *change.new)}
    if unknown := sorted(set(names) - existing - logged - {BOT_GROUP}):
        raise WikibotError(
            f"The staff settings name the group {quoted(unknown[0])}, which this wiki does not assign."
            f" Its groups are {listed(sorted(existing))}."
        )
    return Groups(members, tuple(changes), _current_names(client, accounts) if accounts else {})


def _rights_change(client: Client, event: Json) -> RightsChange:
    details = event["params"]
    expiries = {held["group"]: held["expiry"] for held in details.get("newmetadata", ())}
    new = {
        group: seconds(expiries[group]) if expiries.get(group, "")[:1].isdigit() else math.inf
        for group in details.get("newgroups", ())
    }
    user = client.site.dialect.titles.split(event["title"])[1]
    return RightsChange(user, seconds(event["timestamp"]), frozenset(details.get("oldgroups", ())), new)


def _current_names(client: Client, accounts: Collection[Account]) -> dict[Account, str]:
    """Histories show each author under today's name, so a name in the settings must follow its account."""
    renames = [names for _, names in _timed_renames(client)]
    names = {account: client.site.dialect.titles.user_name(account.name) for account in accounts}
    holders = {name: [*_former_holders(name, renames), name] for name in names.values()}
    # The authors of imported revisions have names such as "oldwiki>Tam", and no account.
    ids = user_ids(client, (holder for held in holders.values() for holder in held if ">" not in holder))
    found = {}
    for account, name in names.items():
        meant = holders[name][0]
        if account.id is not None:
            if not (meant := next((holder for holder in holders[name] if ids.get(holder) == account.id), "")):
                raise WikibotError(f"The settings give {name} the id {account.id}. No such account exists.")
        elif meant == name:
            if name not in ids and ">" not in name:
                client.warn(f"The settings or --staff name {name}, but the wiki has no such account.")
        else:
            _explain_rename(client, name, meant, ids, renames)
        found[account] = meant
    return found


def _explain_rename(client: Client, name: str, renamed: str, ids: dict[str, int], renames: Renames) -> None:
    """Anyone can register a name that is free. But if an admin gave it out, either account may be meant."""
    story = f"The settings or --staff name {name}, and that account is now called {renamed}."
    if name not in ids:
        client.warn(f"{story} It still counts. Please write its new name.")
        return
    choice = (
        f'If you mean the account that is called {name} today, write {{name = "{name}",'
        f" id = {ids[name]}}} in staff.accounts. Otherwise write {renamed}."
    )
    if next(new for old, new in reversed(renames) if name in (old, new)) == name:
        raise WikibotError(f"{story} Another account was then renamed to {name}. {choice}")
    client.warn(f"{story} It still counts, and the one registered since does not. {choice}")


def _former_holders(name: str, renames: Renames) -> Iterator[str]:
    """What each account that gave up this name is called today, starting with the first to do so."""
    for index, (old, new) in enumerate(renames):
        if old == name:
            current = new
            for later_old, later_new in renames[index + 1 :]:
                current = later_new if later_old == current else current
            yield current


class AccountNames:
    """Finds the account that had a name at a time. The wiki is asked only once about each name."""

    def __init__(self, client: Client) -> None:
        self._client = client
        self._registered = cache(self._read_registration)

    def holder(self, name: str, when: int) -> str | None:
        """Return what that account is called today. If the name was free then, its last holder is meant."""
        times = [time for time, (old, _) in self._renames if old == name]
        former = list(zip(times, _former_holders(name, [names for _, names in self._renames]), strict=True))
        if later := [account for time, account in former if time >= when]:
            return later[0]
        if self._registered(name) <= when:
            return name
        return former[-1][1] if former else None

    @cached_property
    def _renames(self) -> list[tuple[int, tuple[str, str]]]:
        return _timed_renames(self._client)

    def _read_registration(self, name: str) -> float:
        if not is_legal(name):
            return math.inf
        for user in self._client.listing("users", list="users", ususers=[name], usprop="registration"):
            if "userid" in user:
                # The oldest accounts have no date.
                return seconds(user["registration"]) if user.get("registration") else -math.inf
        return math.inf


def _timed_renames(client: Client) -> list[tuple[int, tuple[str, str]]]:
    try:
        events = list(client.listing("logevents", list="logevents", letype="renameuser", **_WHOLE_LOG))
    except ReadRefused as refusal:
        # Before MediaWiki 1.40, only a wiki with the Renameuser extension has this log.
        if refusal.code != "badvalue":
            raise
        return []
    spelt = client.site.dialect.titles.user_name
    return [
        (seconds(event["timestamp"]), (spelt(rename["olduser"]), spelt(rename["newuser"])))
        for event in events
        if "newuser" in (rename := event.get("params") or {})
    ]
