"""Finds the rules and the sheets for `odds` and `challenge`."""

from dataclasses import replace
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.auditing.statement import Statement
from wikibot.config.options import Options
from wikibot.dice.base import Contestant
from wikibot.errors import WikibotError
from wikibot.model.findings import all_read
from wikibot.sources.base import Selection, Source
from wikibot.sources.opening import open_source
from wikibot.systems.ruleset import Ruleset
from wikibot.words import counted


class Scene(NamedTuple):
    """The rules and the two sides of a roll, with notes about the sheets that were used."""

    rules: Ruleset
    actor: Contestant | None
    opponent: Contestant | None
    notes: list[str]


def find_scene(options: Options, system: str, actor: str | None, opponent: str | None) -> Scene:
    """Read the rules and sheets. A wiki's house rules apply, unless every sheet comes from a file."""
    wanted = [name for name in (actor, opponent) if name is not None]
    files = {name: open_source(replace(options, paths=(Path(name),))) for name in wanted if _is_file(name)}
    if not wanted and not options.paths and not options.local.wiki:
        today = options.as_of or datetime.now(UTC).date()
        return Scene(options.resolve(None)[1][system].on(today).rules, None, None, [])
    is_local = files and not options.paths and files.keys() == set(wanted)
    main = files[wanted[0]] if is_local else open_source(options)
    finder = _Finder(AuditContext.of(main, options), system)

    def find(name: str | None) -> Contestant | None:
        if name is None:
            return None
        return (
            finder.find(files[name], Selection()) if name in files else finder.find(main, Selection((name,)))
        )

    first = finder.find(main, Selection()) if actor is None and options.paths else find(actor)
    return Scene(finder.game.systems[system].rules, first, find(opponent), finder.notes)


def _is_file(name: str) -> bool:
    return name.lower().endswith((".wiki", ".xml"))


class _Finder:
    def __init__(self, game: AuditContext, system: str) -> None:
        self.game, self.system = game, game.systems[system]
        self.notes: list[str] = []

    def find(self, source: Source, selection: Selection) -> Contestant:
        report = audit(source, self.game, selection)
        if len(report.sheets) != 1:
            hint = " Choose one with --sheet TITLE." if report.sheets else ""
            raise WikibotError(f"The path holds {counted(len(report.sheets), 'character sheet')}.{hint}")
        statement = report.sheets[0]
        self._refuse_unread(statement)
        if statement.system != self.system.id:
            other = self.game.systems[statement.system or ""].title
            raise WikibotError(f"{statement.title} has a sheet for {other}, not for {self.system.title}.")
        uses = self.game.reader.read(source.texts([statement.title])[statement.title].text or "").sheets
        sheets = [self.game.assemblers[use.role].assemble(use) for use in uses]
        if len(sheets) != 1 or not sheets[0].is_whole or sheets[0].system is not self.system:
            raise WikibotError(f"{statement.title} changed while it was being read. Try again.")
        if statement.verdict == "error":
            self.notes.append(f"The sheet of {statement.name} breaks a rule, and is used as written.")
        if statement.fortune is not None and statement.revision:
            self.notes += [notice for notice in report.notices if notice not in self.notes]
        return Contestant(statement.name, sheets[0].build, statement.fortune)

    def _refuse_unread(self, statement: Statement) -> None:
        for finding in statement.findings:
            if not all_read([finding]):
                line = f", line {finding.line}," if finding.line else ""
                raise WikibotError(f"The sheet of {statement.title}{line} cannot be used. {finding.message}")
        if self.system.earning and statement.system == self.system.id and statement.fortune is None:
            raise WikibotError(f"The Fortune of {statement.title} is unknown. `wikibot audit` says why.")
