"""A template's fields: how its code reads them, and how they are offered to whoever fills it in."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from wikibot.limits import NUMBERED_FIELDS_SHOWN
from wikibot.pages.rendering import Wikitext
from wikibot.parsing.layout import TemplateField
from wikibot.wikitext.calls import PARAMETER_NAME
from wikibot.words import capitalised, fold

_BOTS_FIELDS = "<!-- The bot fills in the fields below. Leave them as they are. -->"


@dataclass(frozen=True)
class Parameters:
    """Writes the code with which a template reads its fields, under every name that the bot accepts."""

    mapped: Mapping[str, str]
    """The bot's name for each field name that the wiki's settings add."""
    with_capitals: bool = False
    """Whether names in capitals are shown too. That is so where the bot reads them without a warning."""

    def spellings(self, name: str) -> list[str]:
        theirs = (theirs for theirs, ours in self.mapped.items() if fold(ours) == fold(name))
        capitals = (name.capitalize(), name.upper()) if self.with_capitals else ()
        return list(filter(PARAMETER_NAME.fullmatch, dict.fromkeys([fold(name), *theirs, *capitals])))

    def value(self, name: str, position: int | None = None) -> Wikitext:
        """Code for a field's value under whichever of its names is not blank."""
        names = [*self.spellings(name), *([str(position)] if position else [])]
        *others, code = ["{{{" + name + "|}}}" for name in names] or [""]
        for other in reversed(others):
            code = "{{#if:" + f"{other}|{other}|{code}" + "}}"
        return Wikitext(code)

    def items(self, name: str, stem: str, joint: str = "|") -> Wikitext:
        """Code for the values of a list and of its numbered fields."""
        return Wikitext(joint.join(map(self.value, self.list_fields(name, stem))))

    def list_fields(self, name: str, stem: str) -> list[str]:
        numbered = (f"{stem}{number}" for number in range(1, NUMBERED_FIELDS_SHOWN + 1))
        return list(dict.fromkeys([name, stem, *numbered]))


def blank(template: str, fields: Sequence[TemplateField], filled: Mapping[str, str] | None = None) -> str:
    """A call of the template with one field on each line. The bot's fields come last, under a comment.

    The wiki merges two edits only if an unchanged line lies between them. The comment is that line, so the
    bot's write does not conflict with a player who is filling in the field above it.
    """

    def lines(is_bots: bool) -> list[str]:
        names = (fold(field.name) for field in _usable(fields) if field.in_blank and field.is_bots == is_bots)
        return [f"| {name} = {(filled or {}).get(name, '')}" for name in names]

    bots = ["", _BOTS_FIELDS, *lines(True)] if lines(True) else []
    return "\n".join(["{{" + template, *lines(False), *bots, "}}"])


def template_data(
    about: str, fields: Sequence[TemplateField], layout: str, *, parameters: Parameters, offers_choices: bool
) -> Wikitext:
    """Code that gives VisualEditor a form, and shows nothing whether or not the wiki has TemplateData."""
    described = {}
    for field in _usable(fields):
        name, *aliases = parameters.spellings(field.name)
        details = {
            "label": capitalised(field.name),
            "description": field.about,
            "type": field.kind,
            "example": field.example,
            "suggested": field.in_blank,
            "aliases": [*aliases, *([str(field.position)] if field.position else [])],
            "suggestedvalues": list(field.choices) if offers_choices else [],
        }
        described[name] = {key: detail for key, detail in details.items() if detail}
    data = {"description": about, "format": layout, "paramOrder": list(described), "params": described}
    text = re.sub(r'"(?:[^"\\]|\\.)*"', _inert, json.dumps(data, indent="\t", ensure_ascii=False))
    return Wikitext("{{#if:<templatedata>\n" + text + "\n</templatedata>|}}")


def _inert(string: re.Match[str]) -> str:
    """Without the extension, the JSON is parsed as wikitext, so its strings may hold no markup."""
    return re.sub(r"[{}\[\]|<~]", lambda mark: f"\\u{ord(mark[0]):04x}", string[0])


def _usable(fields: Sequence[TemplateField]) -> list[TemplateField]:
    """House rules can name a skill so that no field could be called that. It still works in a list."""
    return [field for field in fields if PARAMETER_NAME.fullmatch(field.name)]
