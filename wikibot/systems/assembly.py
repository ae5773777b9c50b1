"""Turns a sheet's fields into a system's build."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

from wikibot.findings import Finding, Spot, all_read
from wikibot.reading import checks
from wikibot.reading.content import POWER, Use
from wikibot.reading.sheet import FieldSorter, Value
from wikibot.reading.vocabulary import Vocabulary
from wikibot.systems.base import System, UnknownName
from wikibot.systems.model import Build, Key, Trait
from wikibot.wikitext.markup import Item, Template, Unreadable, shown, whole
from wikibot.wikitext.scanner import without_comments
from wikibot.words import nearest, quoted


@dataclass(frozen=True)
class Sheet:
    system: System[Any]
    use: Use
    values: dict[str, Value]
    build: Build
    """As much as could be read."""
    findings: tuple[Finding, ...]

    @property
    def is_whole(self) -> bool:
        return all_read(self.findings)

    def text(self, field: str) -> str:
        return shown(self.values[field].raw) if field in self.values else ""

    def link(self, field: str) -> str:
        """The page that a field links to, if it has a link."""
        match = (
            re.search(r"\[\[([^\]|]+)", without_comments(self.values[field].raw))
            if field in self.values
            else None
        )
        return match[1] if match else ""


class Assembler:
    def __init__(self, system: System[Any], vocabulary: Vocabulary) -> None:
        self.system, self.vocabulary = system, vocabulary
        self.layout = layout = system.layout
        self.sorter = FieldSorter(system.id, layout, vocabulary)
        self._game_fields = {*layout.ranks, *layout.texts, *layout.lists}
        self._translate = partial(vocabulary.ours, system.id)
        self._read = lru_cache(maxsize=50_000)(lambda value: tuple(self._read_field(value)))

    def assemble(self, use: Use) -> Sheet:
        values, findings = self.sorter.sort(use)
        build: dict[Key, Trait] = {}
        for value in values.values():
            if not value.raw or value.name not in self._game_fields:
                continue
            for result in self._read(value):
                if isinstance(result, Finding):
                    findings.append(result)
                    continue
                if earlier := build.get(result.key):
                    findings += _repeated(earlier, result)
                build[result.key] = result
        # A swallowed field also spoils the value around it; one finding says it best.
        swallowing = {f.field for f in findings if f.code == checks.SWALLOWED_FIELD.code}
        findings = [
            f for f in findings if f.code != checks.UNREADABLE_VALUE.code or f.field not in swallowing
        ]
        return Sheet(self.system, use, values, self.system.complete(build), tuple(findings))

    def _read_field(self, value: Value) -> Iterator[Trait | Finding]:
        is_list = value.name in self.layout.lists
        try:
            found = self.system.split(value.name, value.raw) if is_list else [whole(value.raw)]
        except Unreadable as reason:
            yield checks.unreadable(without_comments(value.raw), reason, value, "Rewrite it as plain text.")
            return
        for item in found:
            if item.text or item.templates:
                yield from self._read_item(value, item, is_list)

    def _read_item(self, value: Value, item: Item, is_list: bool) -> Iterator[Trait | Finding]:
        at = Spot(value.field, value.line + item.lines_down)
        item = replace(item, templates=tuple(map(self._in_our_words, item.templates)))
        try:
            for result in list(self.system.read(value.name, item, self._translate)):
                yield replace(result, field=at.field, line=at.line)
        except UnknownName as unknown:
            meant = nearest(unknown.name, unknown.choices)
            message = f"The game has no {quoted(unknown.name)}. The nearest name is {meant}."
            yield checks.UNKNOWN_TRAIT(message, "Correct the name, or remove it.", at, subject=unknown.name)
        except Unreadable as reason:
            text = item.text if is_list and not item.templates else without_comments(value.raw)
            is_rank = value.name in self.layout.ranks
            advice = "Write one whole number, such as 1." if is_rank else "Rewrite it as the help page shows."
            yield checks.unreadable(text, reason, at, advice)

    def _in_our_words(self, template: Template) -> Template:
        if self.vocabulary.role_of(template.name) != POWER:
            return template
        arguments = {self.vocabulary.ours(POWER, name): raw for name, raw in template.arguments.items()}
        return Template(POWER, arguments)


def _repeated(earlier: Trait, later: Trait) -> Iterator[Finding]:
    subject = later.subject
    differ = replace(earlier, name=later.name) != later
    if differ and (earlier.field != later.field or not later.ranked):
        message = f"{later.label} is given one way in {earlier.field} and another way in {later.field}."
        yield checks.CONFLICTING_RANKS(
            message, "Keep one, or give each its own name.", later, subject=subject
        )
    else:
        message = f"{later.label} is listed twice. Only the last one counts."
        yield checks.GIVEN_TWICE(message, "Keep one of the two.", later, subject=subject)
