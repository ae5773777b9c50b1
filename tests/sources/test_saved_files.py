"""A file as people save it gives the same result as a clean one, or a message that names the cause."""

import bz2
import gzip
import lzma
import os
import re
import unicodedata
from datetime import date

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.export import export_xml
from wikibot import limits

SHEET = """Zoë is a fox.
{{Héros
| Épée = 2
| race = Fée
| sorcery =
* Fire
* Wards
| craft = 3
}}
{{BP entry|approved|2024-01-24}}
"""
FILES = {
    "Zoë.wiki": SHEET,
    "export.xml": export_xml({"Zoë": [("2024-01-24", "Stäffer", SHEET)]}),
    "config.toml": '[templates.ffad]\nnames = ["Héros"]\nfields = { "Épée" = "combat" }\n',
    "rules.toml": '[ffad.races]\nbloodline = ["Fée"]\n',
}
SAVED = {
    "byte-order mark": lambda text: text.encode("utf-8-sig"),
    "Windows line ends": lambda text: text.replace("\n", "\r\n").encode(),
    "old Mac line ends": lambda text: text.replace("\n", "\r").encode(),
    "decomposed accents": lambda text: unicodedata.normalize("NFD", text).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def audited(folder, page, **changed):
    folder.mkdir(parents=True)
    for name, text in FILES.items():
        (folder / name).write_bytes(changed.get(name, text.encode()))
    options = {"config": folder / "config.toml", "rules": folder / "rules.toml", "staff": ["Stäffer"]}
    return wikibot.audit(folder / page, as_of=date(2024, 8, 1), **options)["sheets"]


@pytest.mark.parametrize("way", SAVED)
@pytest.mark.parametrize("name", FILES)
def test_the_result_is_the_same(name, way, tmp_path):
    page = "export.xml" if name == "export.xml" else "Zoë.wiki"
    clean = audited(tmp_path / "clean", page)
    assert [(sheet["earned"], sheet["spent"], sheet["findings"][0]["line"]) for sheet in clean] == [
        (14, 10, 8)
    ]
    assert audited(tmp_path / "Mes fiches [été] (2)", page, **{name: SAVED[way](FILES[name])}) == clean


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16", "utf-16-le"])
def test_another_encoding_is_named(encoding, tmp_path):
    [sheet] = audited(tmp_path / "a", "Zoë.wiki", **{"Zoë.wiki": SHEET.encode(encoding)})
    assert codes(sheet) == ["page-refused"]
    assert "Save it again with the UTF-8 encoding" in sheet["findings"][0]["message"]
    for name in ("config.toml", "rules.toml"):
        with pytest.raises(wikibot.WikibotError, match=f"{name} is not UTF-8"):
            audited(tmp_path / name, "Zoë.wiki", **{name: FILES[name].encode(encoding)})


EXPORT = FILES["export.xml"]
BAD_EXPORTS = {
    "is cut short": EXPORT[:-40].encode(),
    "no element found": b"",
    "in the encoding it states": EXPORT.encode("cp1252"),
    "it starts with <html>": b"<html><body>Log in</body></html>",
    "declares XML entities": ('<!DOCTYPE mediawiki [<!ENTITY a "b">]>' + EXPORT).encode(),
    "holds none of their text": re.sub("(?s)<text.*</text>", '<text bytes="99" id="7"/>', EXPORT).encode(),
    "none of their text, as dumpBackup": re.sub("(?s)<text.*</text>", '<text id="7"/>', EXPORT).encode(),
    "has no timestamp": EXPORT.replace("2024-01-24T12:00:00Z", "").encode(),
    "has the tag <br>": EXPORT.replace("* Fire\n", "Fire<br/>").encode(),
}


@pytest.mark.parametrize("cause", BAD_EXPORTS)
def test_a_bad_export_names_the_cause(cause, tmp_path):
    with pytest.raises(wikibot.WikibotError, match=cause):
        audited(tmp_path / "a", "export.xml", **{"export.xml": BAD_EXPORTS[cause]})


@pytest.mark.parametrize("name", ["Special_Export", "export.xml.txt", "EXPORT.XML"])
def test_an_export_is_known_under_any_name(name, tmp_path):
    xml = '<?xml version="1.0"?>\n' + export_xml(
        {"Wren": [("2024-01-24", "Alice", "{{FFaD sheet|combat=2}}")]}
    )
    (tmp_path / name).write_text(xml, "utf-8-sig")
    assert by_title(wikibot.audit(tmp_path / name))["Wren"]["spent"] == 2


def test_a_folder_says_what_it_left_out_and_goes_on_past_a_bad_file(tmp_path):
    (tmp_path / "sheets" / "old").mkdir(parents=True)
    sheet = "{{FFaD sheet|combat=2}}"
    names = [
        "Wren.WIKI",
        "old/Wren.wiki",
        "Zoe\u0308.wiki",
        os.fsdecode(b"N\xe9.wiki"),
        "Osk.wiki.txt",
        "._Wren.wiki",
    ]
    for name in names:
        (tmp_path / "sheets" / name).write_text(sheet)
    (tmp_path / "sheets" / "Tam.wiki").write_text(r"{\rtf1\ansi \{\{FFaD sheet\}\}}")
    report = wikibot.audit("sheets")
    spent = {title: sheet["spent"] for title, sheet in by_title(report).items()}
    assert spent == {"Wren": 2, "sheets/old/Wren": 2, "Zoë": 2, "N\ufffd": 2, "Tam": None}
    assert "rich text" in by_title(report)["Tam"]["findings"][0]["message"]
    assert any("Osk.wiki.txt" in notice for notice in report["notices"])


@pytest.mark.parametrize(("suffix", "library"), [("gz", gzip), ("bz2", bz2), ("xz", lzma)])
def test_a_compressed_export_is_read_as_it_is(suffix, library, tmp_path, monkeypatch):
    name, packed = f"dump.xml.{suffix}", library.compress(EXPORT.encode())

    def audit(folder, data):
        monkeypatch.setitem(FILES, name, "")
        return audited(tmp_path / folder, name, **{name: data})

    assert audit("whole", packed) == audited(tmp_path / "plain", "export.xml")
    for folder, data in {"cut": packed[:-30], "damaged": packed[:30] + bytes(40) + packed[70:]}.items():
        with pytest.raises(wikibot.WikibotError, match="is cut short"):
            audit(folder, data)
    monkeypatch.setattr(limits, "EXPORT_BYTES", len(EXPORT) - 1)
    with pytest.raises(wikibot.WikibotError, match="past the limit"):
        audit("large", packed)
