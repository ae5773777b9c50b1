"""Turns a call of a sheet's template into a build."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

from wikibot.games.game import Game
from wikibot.games.model import Build, Key, Trait
from wikibot.games.reading.names import UnknownName
from wikibot.games.reading.sorting import FieldSorter, SheetField
from wikibot.model.content import POWER, TemplateCall
from wikibot.model.findings import Finding, Place, Spot, all_read
from wikibot.parsing import checks
from wikibot.parsing.vocabulary import NOTHING, Vocabulary
from wikibot.wikitext.calls import without_comments
from wikibot.wikitext.markup import Item, Template, Unreadable, display_text, parse_value
from wikibot.words import nearest, quoted


@dataclass(frozen=True)
class Sheet:
    """One revision's sheet: its fields, its build, and what is wrong with its writing."""

    game: Game
    use: TemplateCall
    values: dict[str, SheetField]
    build: Build
    """As much as could be read."""
    findings: tuple[Finding, ...]

    @property
    def is_whole(self) -> bool:
        """Whether every value could be read."""
        return all_read(self.findings)

    def text(self, field: str) -> str:
        return display_text(self.values[field].raw) if field in self.values else ""

    def link(self, field: str) -> str:
        """The page that a field links to, if it has a link."""
        try:
            return next(iter(parse_value(self.values[field].raw).links), "") if field in self.values else ""
        except Unreadable:
            return ""


class Assembler:
    """Makes a `Sheet` from a call of one game's template. A field that recurs is read only once."""

    def __init__(self, game: Game, vocabulary: Vocabulary) -> None:
        self.game, self.vocabulary = game, vocabulary
        self.layout = game.layout
        self.sorter = FieldSorter(game.id, self.layout, vocabulary)
        self._read = lru_cache(maxsize=50_000)(self._read_field)
        # An edit to a page's story or entries leaves its sheet as it was in the revision before.
        self.assemble = lru_cache(maxsize=10)(self._assemble)

    def _assemble(self, use: TemplateCall) -> Sheet:
        values, findings = self.sorter.sort(use)
        # A swallowed field also spoils the value around it; one finding says it best.
        swallowing = {f.field for f in findings if f.code == checks.SWALLOWED_FIELD.code}
        purchases = self.sorter.names.purchases
        build: dict[Key, Trait] = {}
        for value in values.values():
            if not value.raw or value.name not in purchases:
                continue
            traits, problems = self._read(value)
            if problems and value.field not in swallowing:
                findings += problems
            for trait in traits:
                if earlier := build.get(trait.key):
                    findings += _repeated(earlier, trait)
                build[trait.key] = trait
        if use.loose_powers and self.layout.power_list:
            message = "A power stands outside the sheet, so it is not counted."
            fix = f"Move it into {quoted(self.layout.power_list)}."
            findings.append(checks.NOT_COUNTED(message, fix, Spot(None, use.loose_powers[0]), subject=POWER))
        return Sheet(self.game, use, values, self.game.complete(build), tuple(findings))

    def _translate(self, written: str) -> str:
        return self.vocabulary.ours(self.game.id, written)

    def _read_field(self, value: SheetField) -> tuple[list[Trait], list[Finding]]:
        is_list, raw = (
            value.name in self.layout.lists,
            self.vocabulary.dialect.with_english_links(self.vocabulary.spelt_out(value.raw)),
        )
        try:
            found = self.game.reader.split(value.name, raw) if is_list else [parse_value(raw)]
        except Unreadable as reason:
            return [], [self._unreadable(without_comments(raw), reason, value, value)]
        results = [
            result
            for item in found
            if item.text or item.templates or item.is_picture
            for result in self._read_item(value, item, is_list)
        ]
        return [r for r in results if isinstance(r, Trait)], [r for r in results if isinstance(r, Finding)]

    def _read_item(self, value: SheetField, item: Item, is_list: bool) -> list[Trait | Finding]:
        at, is_rank = Spot(value.field, value.line + item.lines_down), value.name in self.layout.ranks
        if item.templates:
            item = replace(item, templates=tuple(map(self._in_our_words, item.templates)))
        elif not is_rank and (item.text == "0" or self._translate(item.text) == NOTHING):
            return []
        try:
            results = self.game.reader.read(value.name, item, self._translate)
            return [replace(result, field=at.field, line=at.line) for result in results]
        except UnknownName as unknown:
            if self.sorter.names.is_ignored(unknown.name):
                return []
            meant = nearest(unknown.name, unknown.choices)
            message = f"The game has no {quoted(unknown.name)}. The nearest name is {meant}."
            return [
                checks.UNKNOWN_TRAIT(message, "Correct the name, or remove it.", at, subject=unknown.name)
            ]
        except Unreadable as reason:
            text = item.text if is_list and item.text and not item.templates else without_comments(value.raw)
            return [self._unreadable(text, reason, value, at)]

    def _unreadable(self, text: str, reason: Unreadable, value: SheetField, at: Place) -> Finding:
        example = self.layout.examples.get(value.name, "1" if value.name in self.layout.ranks else None)
        return checks.unreadable(text, reason, at, value.raw, example)

    def _in_our_words(self, template: Template) -> Template:
        """Give a power's template and its fields their standard names."""
        if self.vocabulary.role_of(template.name) != POWER:
            return template
        given = [(self.vocabulary.ours(POWER, name), raw) for name, raw in template.arguments.items() if raw]
        uses = Counter(name for name, _ in given)
        repeated = {*template.repeated, *(name for name in uses if uses[name] > 1)}
        return Template(POWER, dict(given), tuple(sorted(repeated)))


def _repeated(earlier: Trait, later: Trait) -> Iterator[Finding]:
    """Report a trait that the sheet gives twice: an error if the two differ, and otherwise a warning."""
    subject = later.subject
    differ = replace(earlier, name=later.name, detail=later.detail) != later
    is_another = (earlier.terms, earlier.description) != (later.terms, later.description)
    if differ and (earlier.field != later.field or not later.ranked or is_another):
        second = "" if earlier.field == later.field else f" in {later.field}"
        message = f"{later.label} is given one way in {earlier.field}, and then another way{second}."
        yield checks.CONFLICTING_RANKS(
            message, "Keep one, or give each its own name.", later, subject=subject
        )
    else:
        message = f"{later.label} is listed twice. Only the last one counts."
        yield checks.GIVEN_TWICE(message, "Keep one of the two.", later, subject=subject)
