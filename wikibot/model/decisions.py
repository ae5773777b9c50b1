"""The decisions that staff are offered.

A decision is an entry that staff add to a page. Its link, its text to paste, its edit summary and its words
all come from one `Decision` and from its row in `KINDS`. What it saves is one of the `ENTRY_TYPES`.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from wikibot.model.page import Destination, Revision, digest_of
from wikibot.wikitext.quoting import one_line, quote
from wikibot.words import shortened

ACCEPTED, REFUSED, SENT_BACK, PRICE, REOPENED = "accepted", "refused", "sent-back", "price", "reopened"


class EntryType(NamedTuple):
    """One type of entry. Its words may use {points} for the game's currency."""

    label: str
    """What the page calls it."""
    noun: str
    """What a finding calls it. This may also use {bp}, {signed} and {code}."""
    meaning: str = ""
    """What it does, for the template's documentation, which offers only such types for typing by hand."""


ENTRY_TYPES = {
    "approved": EntryType(
        "Approval",
        "an approval",
        "The first starts the clock. Each accepts the sheet as it stood in the revision that it names, or"
        " else in that edit.",
    ),
    "grant": EntryType(
        "Grant",
        "a grant of {signed} {points}",
        "Adds {points}, or takes some away if the number is negative.",
    ),
    "dock": EntryType(
        "Dock",
        "a dock of {signed} {points}",
        "Takes {points} away, whether or not the number has a minus sign.",
    ),
    "opening": EntryType(
        "Opening balance",
        "an opening balance of {bp} {points}",
        "For a sheet older than the bot: on this date it had earned this many {points} in all. With “spent”,"
        " it had spent that many, and its build is taken as it stands.",
    ),
    "paused": EntryType("Pause", "a pause", "Stops the clock."),
    "retired": EntryType("Retirement", "a retirement", "Stops the clock and the notes."),
    "resumed": EntryType(
        "Return to play",
        "a return to play",
        "Restarts the clock. Each later award moves by the days that it stood still.",
    ),
    REOPENED: EntryType(
        "Reopening",
        "a reopening of creation",
        "Makes the build a draft again, until the next approval. The clock goes on.",
    ),
    "waiver": EntryType(
        "Waiver", "a waiver of {code}", "Allows the findings with this code that the sheet has now."
    ),
    SENT_BACK: EntryType("Sent back", "the sending back of the draft"),
    ACCEPTED: EntryType("Accepted", "an acceptance"),
    REFUSED: EntryType("Refused", "a refusal"),
    PRICE: EntryType("Price", "a price"),
}
TYPED_BY_HAND = [name for name, each in ENTRY_TYPES.items() if each.meaning]


class Kind(NamedTuple):
    """One kind of decision."""

    type: str
    """The type of the entry that it saves."""
    words: str
    blanks: tuple[str, ...] = ()
    """The fields to fill in before saving. Unless `note` is one of them, it holds the decision's words."""
    is_signed: bool = True
    """A signature sets an entry apart from any that a player typed earlier."""
    statuses: tuple[str, ...] = ()
    """The statement of a character with one of these statuses has a link for it."""
    about: str = "{title}"
    """What that link decides, which fills the braces in `words`. {title} is the character's page."""
    help: str = ""
    """What staff's help says of that link. This and `about` may use {points} for the game's currency."""

    @property
    def label(self) -> str:
        """Its words without what is decided, such as "Return to play"."""
        return self.words.replace(" of {}", "").replace(" {}", "")


_ANY = ("draft", "active", "paused", "retired")


KINDS: dict[str, Kind] = {
    "approve": Kind("approved", "Approve {}"),
    "send back": Kind(SENT_BACK, "Send back {}", ("reason",)),
    "accept": Kind(ACCEPTED, "Accept {}"),
    "refuse": Kind(REFUSED, "Refuse {}", ("reason",)),
    "dismiss": Kind(REFUSED, "Dismiss {}"),
    "pay": Kind(ACCEPTED, "Pay {}"),
    "waive": Kind("waiver", "Allow {}"),
    "grant": Kind(
        "grant",
        "Grant {}",
        ("bp", "note"),
        statuses=_ANY,
        about="{points} to {title}",
        help="Gives {points}.",
    ),
    "dock": Kind(
        "dock",
        "Dock {}",
        ("bp", "note"),
        statuses=_ANY,
        about="{points} from {title}",
        help="Takes {points} away.",
    ),
    "pause": Kind(
        "paused",
        "Pause {}",
        ("note",),
        statuses=("active",),
        help="Stops the clock, so that no award for time falls due. Grants and plots still pay.",
    ),
    "resume": Kind(
        "resumed",
        "Return {} to play",
        ("note",),
        statuses=("paused", "retired"),
        help="Restarts the clock. Each later award moves by the days that it stood still.",
    ),
    "retire": Kind(
        "retired",
        "Retire {}",
        ("note",),
        statuses=("draft", "active", "paused"),
        help="Stops the clock and the bot's notes. The character stays on the dashboard.",
    ),
    "price": Kind(PRICE, "Set the price of {}", ("bp",)),
    "open": Kind("opening", "Enter {}", ("spent",)),
    "reopen": Kind(
        REOPENED,
        "Reopen the creation of {}",
        statuses=("active",),
        help="After an approval that came too soon, makes the build a draft again until you approve it. The"
        " character goes on earning.",
    ),
    "apply": Kind(ACCEPTED, "Apply to the past too: {}"),
    "ask": Kind("grant", "Ask for {}", ("bp", "note"), is_signed=False),
}
DIGEST_DIGITS = 20
"""Enough that a player cannot make up two texts with one digest."""
_WORDS_CHARACTERS = 900
_SUBJECT_CHARACTERS = 180
_SUBJECT = re.compile(r"(?m)^== ([^<>\n]+) <!--(\w{4})--> ==\n+")


@dataclass(frozen=True, slots=True)
class Decision:
    """Something that staff can decide, by following a link or by pasting its text."""

    kind: str
    """A key of `KINDS`."""
    about: str
    """What is decided, in words that need no context, such as "a grant of +9 BP"."""
    page: Destination
    fields: tuple[tuple[str, str], ...] = ()
    also: tuple[str, ...] = ()
    """The wikitext of any further entries that the same edit adds."""

    @classmethod
    def of(
        cls, kind: str, about: str, page: Destination, also: tuple[str, ...] = (), **fields: object
    ) -> "Decision":
        given = tuple((name, str(value)) for name, value in fields.items() if value is not None)
        return cls(kind, about, page, given, also)

    @property
    def words(self) -> str:
        return shortened(KINDS[self.kind].words.format(self.about), _WORDS_CHARACTERS)

    @property
    def text(self) -> str:
        """The wikitext to add to the page. The blanks come first, where staff will see them."""
        kind = KINDS[self.kind]
        fields: dict[str, object] = dict.fromkeys(kind.blanks, "")
        fields.setdefault("note", self.words)
        first = entry_text(kind.type, **fields | dict(self.fields), created=self.page.created)
        return "\n".join([f"{first[:-2]}|confirmed=~~~~}}}}" if kind.is_signed else first, *self.also])


def subject_line(words: str) -> str:
    """Return the subject of a link's new section, which is the only edit summary that the wiki's form allows.

    The wiki also saves it as a heading. Its checksum lets the bot find that and take it away.
    """
    words = shortened(one_line(re.sub(r"[<>{}\[\]|~=_]|''", " ", words)), _SUBJECT_CHARACTERS)
    return f"{words} <!--{digest_of(words, 4)}-->"


def entry_text(kind: str, **fields: object) -> str:
    """Return the wikitext of an entry. A field that is None is left out."""
    written = "".join(f"|{name}={quote(str(value))}" for name, value in fields.items() if value is not None)
    return f"{{{{BP entry|type={kind}{written}}}}}"


def version_of(revision: Revision) -> dict[str, object]:
    """Return the fields that name a revision. An import changes its number, but not its digest."""
    return {"revision": revision.id, "digest": (revision.digest or "")[:DIGEST_DIGITS]} if revision.id else {}


def approval_of(
    revision: Revision, page: Destination, about: str = "", also: tuple[str, ...] = (), **fields: object
) -> Decision:
    """Return the approval of a sheet as it stood in one revision, which covers no later edit."""
    about = about or f"this version of {page.title}"
    return Decision.of("approve", about, page, also, **fields, **version_of(revision))


def subjects_in(text: str) -> list[str]:
    """Return the headings that links have added to a page, apart from any that a person has changed."""
    found = _SUBJECT.finditer(text) if "--> ==" in text else ()
    return [subject[0] for subject in found if digest_of(subject[1], 4) == subject[2]]
