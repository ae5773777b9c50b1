"""Every way of writing in fixtures/forms gives its stated result."""

from datetime import date

import pytest

import wikibot
from tests.parsing.forms import kinds, pages
from tests.support.bot import by_title
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.model.findings import CHECKS
from wikibot.parsing.records import read_entry, read_plot
from wikibot.sources.files import Files

READING = {code for code, check in CHECKS.items() if check.module.startswith("wikibot.parsing")}


def game_for(kind, tmp_path):
    (tmp_path / "wikibot.toml").write_text(kind.get("config", ""), "utf-8")
    return AuditContext.of(Files([]), Options())


def described(trait):
    if trait.kind in ("power", "order ability"):
        terms = {name: trait.term(name) for name in ("bonus", "price", "scope", "kind")}
        return "; ".join([trait.name, *(f"{k} {v}" for k, v in terms.items() if v not in (None, ""))])
    return f"{trait.label} {trait.level}" if trait.ranked else trait.label


def audited(kind, tmp_path):
    (tmp_path / "pages").mkdir()
    for number, page in enumerate(pages(kind)):
        (tmp_path / "pages" / f"{number}.wiki").write_text(page, "utf-8")
    sheets = by_title(wikibot.audit(tmp_path / "pages", as_of=date(2024, 8, 1)))
    return [sheets.get(str(number)) for number in range(len(kind["examples"]))]


@pytest.mark.parametrize("kind", kinds("ranks", "lists", "powers", "fields", "pages", "other-systems"))
def test_sheets(kind, tmp_path):
    game, wrong = game_for(kind, tmp_path), {}
    for example, page, sheet in zip(kind["examples"], pages(kind), audited(kind, tmp_path), strict=True):
        expected = {"findings": kind.get("findings", []), "reads": kind.get("reads")}
        findings = [f for f in (sheet or {}).get("findings", []) if f["code"] in READING]
        seen = {"findings": sorted({finding["code"] for finding in findings}), "reads": None}
        if kind.get("no_sheet") or not sheet:
            expected, seen = kind.get("no_sheet", False), sheet is None
        elif errors := [finding for finding in findings if finding["severity"] == "error"]:
            seen["findings"] = sorted({finding["code"] for finding in errors})
            expected |= {"spent": None} | {key: kind[key] for key in ("field", "line") if key in kind}
            seen |= {"spent": sheet["spent"]} | {k: errors[0][k] for k in ("field", "line") if k in kind}
        else:
            use = game.reader.read(page).sheets[0]
            build = game.assemblers[use.role].assemble(use).build
            seen["reads"] = [described(trait) for trait in build.values() if trait.line]
        if seen != expected:
            wrong[example] = seen
    assert not wrong, "\n".join(f"{example!r} gave {seen}" for example, seen in wrong.items())


@pytest.mark.parametrize("kind", kinds("entries", "plots"))
def test_entries_and_plots(kind, tmp_path):
    game, wrong = game_for(kind, tmp_path), {}
    for example, page in zip(kind["examples"], pages(kind), strict=True):
        content = game.reader.read(page)
        seen = ["broken"] if content.damage else [record(use, game) for use in content.uses]
        if seen != kind["reads"]:
            wrong[example] = seen
    assert not wrong, "\n".join(f"{example!r} gave {seen}" for example, seen in wrong.items())


def record(use, game):
    if use.role == "entry":
        read = read_entry(use, game.vocabulary)
        parts = [read.type, read.date, read.bp, read.code]
    else:
        read = read_plot(use, game.vocabulary)
        parts = [read.name, read.date, *(name.title for name in read.cast)]
    parts.append("confirmed" if read.confirmed else None)
    return "unreadable" if read.fault else "; ".join(str(part) for part in parts if part not in (None, ""))
