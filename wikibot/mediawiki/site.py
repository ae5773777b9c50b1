"""What a wiki says about itself and about the bot's account."""

import re
from dataclasses import dataclass
from typing import NamedTuple
from urllib.parse import urljoin

from wikibot.errors import WikibotError
from wikibot.mediawiki.transport import Json
from wikibot.wikitext.dates import MONTHS, order_in
from wikibot.wikitext.dialect import Dialect
from wikibot.wikitext.titles import Titles
from wikibot.words import fold, listed

OLDEST_VERSION = (1, 35)
"""Older wikis ignore baserevid, and so would save over a person's edit."""
_COUNTS_EDITS_TWICE = (1, 43)
"""This version counts each edit through the API twice against the rate limit that it states."""
_DISPUTED_LETTERS = "iıßſµǆǉǌǳŉǰΐΰևﬁﬂ" + "".join(map(chr, range(ord("ა"), ord("ჰ") + 1)))
"""The capitals of these depend on the wiki's language and version. A visitor may ask about 50 titles."""
_MONTH_MESSAGES = {
    name: number
    for number, month in enumerate(MONTHS, 1)
    for name in (month, f"{month}-gen", "may_long" if month == "may" else month[:3])
}
SITE_QUERY: Json = {
    # Special pages always start with a capital, and the reply says how each title was respelt.
    "titles": [f"Special:{letter}" for letter in _DISPUTED_LETTERS],
    "meta": "siteinfo|userinfo|allmessages",
    "ammessages": list(_MONTH_MESSAGES),
    "uselang": "content",
    "siprop": "general|namespaces|namespacealiases|extensiontags|magicwords|functionhooks|usergroups",
    "uiprop": "rights|ratelimits|groups",
}
OWN_STYLES, INTERFACE, PROTECT = "editmyusercss", "editinterface", "protect"
_GRANTS = {
    OWN_STYLES: "Edit your user CSS/JSON/JavaScript",
    INTERFACE: "Edit the MediaWiki namespace and sitewide/user JSON",
    PROTECT: "Protect and unprotect pages",
}
"""The box on Special:BotPasswords that gives each right."""
_ALWAYS_BINDING = ("newbie", "ip", "subnet", "ip-all", "subnet-all", "user-global")


class RateLimit(NamedTuple):
    """The account may make this many edits in this many seconds."""

    edits: int
    seconds: int


@dataclass(frozen=True)
class Site:
    """The answer to SITE_QUERY, which is asked once, on connecting."""

    version: tuple[int, int]
    has_parser_functions: bool
    groups: frozenset[str]
    dialect: Dialect
    script: str
    """The address of index.php."""
    account: str | None
    batch_size: int
    """How many titles or ids one request may name."""
    rate_limits: tuple[RateLimit, ...]
    page_bytes: int
    rights: frozenset[str] = frozenset()
    """What the account may do under this login. A bot password has only what its grants allow."""
    own_groups: frozenset[str] = frozenset()
    link_purges: tuple[RateLimit, ...] = ()
    """The limits on purges that also update a page's links and categories."""

    def missing_grants(self, *rights: str) -> str | None:
        """Say which boxes to tick, if the login lacks any of these rights."""
        if not (boxes := [f"“{_GRANTS[right]}”" for right in rights if right not in self.rights]):
            return None
        return f"as {self.account}, open this bot password at Special:BotPasswords and tick {listed(boxes)}"

    @classmethod
    def of(cls, reply: Json, url: str) -> "Site":
        general, user = reply.get("general", {}), reply.get("userinfo", {})
        version = re.match(r"MediaWiki (\d+)\.(\d+)", general.get("generator", ""))
        if not version:
            raise WikibotError(f"{url} does not answer like a MediaWiki API.")
        if (number := (int(version[1]), int(version[2]))) < OLDEST_VERSION:
            oldest = ".".join(map(str, OLDEST_VERSION))
            raise WikibotError(
                f"This wiki runs {version[0]}, and wikibot needs {oldest} or later to edit safely."
            )
        return cls(
            version=number,
            has_parser_functions="switch" in reply.get("functionhooks", ()),
            groups=frozenset(group["name"] for group in reply.get("usergroups", ())),
            dialect=_dialect(reply),
            script=urljoin(url, general["server"] + general["script"]),
            account=None if "anon" in user else user.get("name"),
            batch_size=500 if "apihighlimits" in user.get("rights", ()) else 50,
            rate_limits=_binding((user.get("ratelimits") or {}).get("edit", {}), number),
            page_bytes=general.get("maxarticlesize", 2 * 1024 * 1024),
            rights=frozenset(user.get("rights", ())),
            own_groups=frozenset(user.get("groups", ())),
            link_purges=_binding((user.get("ratelimits") or {}).get("linkpurge", {}), number),
        )


def _binding(stated: Json, version: tuple[int, int]) -> tuple[RateLimit, ...]:
    """The wiki lists a limit for each of the account's groups, but applies only the most generous."""
    per_edit = 2 if version == _COUNTS_EDITS_TWICE else 1
    limits = {kind: RateLimit(limit["hits"] // per_edit, limit["seconds"]) for kind, limit in stated.items()}
    always = [limits.pop(kind) for kind in _ALWAYS_BINDING if kind in limits]
    by_speed = sorted(limits.values(), key=lambda limit: limit.edits / max(1, limit.seconds))
    return (*always, *by_speed[-1:])


def _dialect(reply: Json) -> Dialect:
    namespaces = reply["namespaces"].values()
    aliases = {space["canonical"]: space["id"] for space in namespaces if "canonical" in space}
    aliases |= {alias["alias"]: alias["id"] for alias in reply.get("namespacealiases", ())}
    names = {namespace["id"]: namespace["name"] for namespace in namespaces}
    words = {word["name"]: word["aliases"] for word in reply.get("magicwords", ())}
    respelt = {pair["from"]: pair["to"].partition(":")[2] for pair in reply.get("normalized", ())}
    return Dialect(
        Titles(
            names,
            aliases,
            case_sensitive=frozenset(
                space["id"] for space in namespaces if space["case"] == "case-sensitive"
            ),
            capitals={letter: respelt.get(f"Special:{letter}", letter) for letter in _DISPUTED_LETTERS},
        ),
        frozenset(tag.strip("<>") for tag in reply.get("extensiontags", ())),
        (*words.get("subst", ()), *words.get("safesubst", ())) or Dialect.subst_words,
        tuple(words.get("redirect", Dialect.redirect_words)),
        {
            fold(message["content"]).rstrip("."): _MONTH_MESSAGES[message["name"]]
            for message in reply.get("allmessages", ())
            if "content" in message and message["name"] in _MONTH_MESSAGES
        },
        order_in(reply["general"].get("lang", "en")),
    )
