import csv
import io
from dataclasses import replace

import pytest

from tests.support.statements import AUDIT_DEMO, demo_report
from wikibot.reports.spreadsheet import report_csv


def test_each_character_is_a_row_and_numbers_stay_numbers(command, tmp_path):
    (tmp_path / "Zoë.wiki").write_text('{{FFaD sheet|name=Zoë "界", Jr|prowess=12}}', encoding="utf-8")
    command.env["PYTHONIOENCODING"] = "ascii"
    result = command("audit", "Zoë.wiki", "--format", "csv")
    assert result.status == 0
    assert result.out.splitlines() == [
        "\ufefftitle,name,player,system,description,status,verdict,earned,spent,fortune,next_award,codes,findings,url",
        'Zoë,"Zoë ""界"", Jr",,ffad,,draft,ok,10,12,-2,,,,',
    ]


def test_what_has_no_row_goes_to_stderr(command):
    result = command(*AUDIT_DEMO, "--format", "csv")
    rows = {row["title"]: row for row in csv.DictReader(io.StringIO(result.out.lstrip("\ufeff")))}
    assert result.status == 1
    assert rows["Osk"]["codes"] == "skill-above-maximum"
    assert rows["Osk"]["url"] == "https://wiki.example.org/index.php?title=Osk"
    assert "Juniper Vail" in result.err


@pytest.mark.parametrize(
    ("typed", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-12", "'-12"),
        ("@SUM(A1)", "'@SUM(A1)"),
        (" \t\r\n=1+1", "'=1+1"),
        ("＝1+1", "'＝1+1"),
        ("\x00=1+1", "\ufffd=1+1"),
        ("Ann;=1+1", "Ann;'=1+1"),
        ('Ann;"-1+1', "Ann;'\"-1+1"),
        ("Ann\n=1+1", "Ann =1+1"),
        ("Anne-Marie; +2 to hit", "Anne-Marie; +2 to hit"),
        pytest.param("x" * 40_000 + "=1", "x" * 16_000, id="longer than a cell"),
    ],
)
def test_text_never_becomes_a_formula(typed, cell):
    demo = demo_report()
    sheet = replace(demo.sheets[0], title=typed, name=typed, player=typed, description=typed)
    (row,) = csv.DictReader(io.StringIO(report_csv(replace(demo, sheets=(sheet,))).lstrip("\ufeff")))
    assert [row[column] for column in ("title", "name", "player", "description")] == [cell] * 4
