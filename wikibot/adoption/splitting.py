"""Finds the labels in one fragment's text."""

import re
from typing import NamedTuple

from wikibot.adoption.labels import TOTALS, Labels, as_value
from wikibot.wikitext.numbers import MINUS

_EXPLICIT = re.compile(r"([^:=]{1,45}?) ?[:=] ?(.*)")
_WORD_END = re.compile(r"(?<=[^\W\d_])(?![^\W\d_])")
_DASH = f"[{re.escape(MINUS)}]"
_UNCLEAR_DASH = re.compile(rf"{_DASH} ?\d| {_DASH} \d")
_LEADER = re.compile(rf" ?(?:\.{{2,}}|…+|{_DASH} (?!\d))? ?")
_BRACKETED_FIRST = re.compile(r" ?\(([^()]+)\):? ?(.*)")
_PRICE = re.compile(r"(?i)(?<=\S) ?\(-?\d ?BPs?\)$")
_NEXT_LABEL = re.compile(r"(?:[,;|/•·] ?|(?<=[\d)●○])\.? )(?=[^\W\d])")


class Labelled(NamedTuple):
    label: str
    name: str | None
    """Our name for the field, if the label is one."""
    value: str
    is_explicit: bool = True
    """Whether a colon or the like sets the label apart, so that it is not just a sentence's first word."""


def labelled(text: str, labels: Labels) -> Labelled:
    said = _labelled(text, labels)
    # A rank's price follows from the rules, so "2 (2 BP)" says no more than "2".
    return said._replace(value=_PRICE.sub("", said.value)) if said.name in labels.layout.ranks else said


def _labelled(text: str, labels: Labels) -> Labelled:
    explicit = _EXPLICIT.fullmatch(text)
    if explicit and (name := labels.name(explicit[1])) and not re.search(r"\d", explicit[1]):
        return Labelled(explicit[1], name, explicit[2])
    if (name := labels.name(text)) and not re.search(r"\d", text):
        return Labelled(text, name, "")
    for end in reversed([match.start() for match in _WORD_END.finditer(text[:45])]):
        label, rest = text[:end], text[end:]
        if (name := labels.name(label)) in (*labels.layout.ranks, *TOTALS):
            if _UNCLEAR_DASH.match(rest):
                # "Craft - 1" is 1 or −1. With its label, the value is one that the audit refuses.
                return Labelled(label, name, text)
            if bracketed := _BRACKETED_FIRST.fullmatch(rest):
                # "Combat (2)" and "Combat (Spears): 2", put in the order of a field's value.
                inside, after = bracketed.groups()
                is_rank = labels.is_rank(name or "", as_value(inside))
                rest = f"{inside} {after}".strip() if is_rank else f"{after} ({inside})".strip()
            return Labelled(label, name, _LEADER.sub("", rest, count=1), is_explicit=False)
    return Labelled(explicit[1], None, explicit[2]) if explicit else Labelled("", None, text, False)


def statements(text: str, labels: Labels) -> list[str]:
    """Cut "Prowess 2, Strength 1" or "Race: Fae; Age: 24" where another label starts."""
    first = labelled(text, labels)
    if first.name is None:
        # A group's name before its traits: "Might: Prowess 2, Strength 1".
        parts = _cut(first.value, labels) if first.label.isalpha() else []
        if len(parts) > 1 and all(_is_rank(part, labels) for part in parts):
            return parts
        if not first.is_explicit:
            return [text]
    return _cut(text, labels)


def _cut(text: str, labels: Labels) -> list[str]:
    parts, start = [], 0
    first = labelled(text, labels)
    for match in _NEXT_LABEL.finditer(text[:1_000]):
        before = text[start : match.start()]
        if before.count("(") > before.count(")"):
            continue
        following = labelled(text[match.end() :], labels)
        if first.name in labels.layout.lists:
            is_new = following.name and following.is_explicit and following.name not in labels.layout.ranks
        else:
            has_rank = re.match(r"\W{0,2}[\d●○]", following.value) or first.name in labels.layout.ranks
            is_label = following.is_explicit and len(following.label.split()) <= 3
            is_new = is_label or bool(following.name and first.name and has_rank)
        if is_new and following.value and labelled(before.strip(), labels).value:
            parts.append(before.strip())
            start, first = match.end(), following
    return [*parts, text[start:]]


def _is_rank(text: str, labels: Labels) -> bool:
    _, name, value, _ = labelled(text, labels)
    return name in labels.layout.ranks and labels.is_rank(name or "", as_value(value))
