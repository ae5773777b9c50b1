"""The script and the audit agree on random builds and purchases, in every game.

The script changes each sheet and works out its totals. The bot then audits the text that the script wrote.
"""

import json
import os
import random
import re
import shutil
import subprocess
from dataclasses import replace
from datetime import UTC, date, datetime, timedelta
from pathlib import Path

import pytest

from tests.support import ROOT
from tests.support.export import export_xml
from wikibot.auditing.batch import audit
from wikibot.auditing.context import AuditContext
from wikibot.builder.game_data import game_data
from wikibot.config.options import Options
from wikibot.sources.base import Selection
from wikibot.sources.opening import open_source

OWN_FILES = ("v20", "mm3", "gurps", "savage", "guilds", "runes")
CHARACTERS = int(os.environ.get("AGREEMENT_CHARACTERS", "40"))
# Each is the hours since the last edit, and what staff add before the player's next.
ROUNDS = [(0, ""), (1, ""), (1, "{{BP entry|approved}}{{BP entry|grant|bp=60}}"), (5, ""), (100, ""), (1, "")]


def play(game, sheets, now):
    if not shutil.which("node"):
        pytest.skip("needs Node.js")
    given = json.dumps(
        {"game": game, "sheets": sheets, "now": now.timestamp(), "seed": now.hour + 1}, default=float
    )
    command = ["node", Path(__file__).with_name("random_player.js")]
    done = subprocess.run(command, input=given, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def audited(pages, day):
    Path("export.xml").write_text(export_xml(pages), encoding="utf-8")
    options = Options(paths=(Path("export.xml"),), staff=("Staffer",), as_of=day, is_for_pages=True)
    source = open_source(options)
    context = replace(AuditContext.of(source, options), has_script=True)
    report = audit(source, context, Selection())
    assert not report.failures
    return context, {sheet.title: sheet for sheet in report.sheets}


def in_any_order(message):
    """Lists in a message follow the order of the sheet's fields, which the script does not know."""
    return sorted(re.findall(r"[\w−+]+", message.replace(" and ", " ")))


@pytest.mark.parametrize("name", ["ffad", "d6", "lotfp", "d20", "dots", "ladder", *OWN_FILES])
def test_totals_and_problems_agree(name):
    path = (ROOT / "fixtures" / "games" / f"{name}.toml").as_posix() if name in OWN_FILES else name
    Path("wikibot.toml").write_text(f'games = ["{path}"]', encoding="utf-8")
    chance, now = random.Random(name), datetime(2024, 1, 2, tzinfo=UTC)
    context, _ = audited({"Empty": [("2024-01-01", "Alice", "Nothing.")]}, date(2024, 1, 2))
    (game,) = (
        each for each in context.games.values() if each.id == name or path.endswith(f"/{each.id}.toml")
    )
    data, values = game_data(game, context), {f"Hero {n}": {} for n in range(CHARACTERS)}
    pages, entries, standings, wrong = {title: [] for title in values}, "", {}, []
    estimates = []

    def save(title, user):
        fields = "".join(f"|{field}={text}\n" for field, text in values[title].items())
        pages[title].append(
            (f"{now:%Y-%m-%dT%H:%M:%SZ}", user, f"{{{{{game.template}\n{fields}}}}}{entries}")
        )

    for hours, added in ROUNDS:
        entries, now = entries + added, now + timedelta(minutes=1)
        for title in values if added else ():
            save(title, "Staffer")
        now += timedelta(hours=hours, minutes=1)
        if pages["Hero 0"]:
            published = {title: sheet.published for title, sheet in audited(pages, now.date())[1].items()}
            standings = {
                title: json.loads(text[len("<!-- wikibot data") : -3]) for title, text in published.items()
            }
        most = 4 if entries else 12
        given = [
            {"standing": standings.get(t), "values": values[t], "count": chance.randint(1, most)}
            for t in values
        ]
        results = dict(zip(values, play(data, given, now), strict=True))
        for title, result in results.items():
            values[title] = result["values"]
            save(title, "Alice")
        for title, sheet in audited(pages, now.date())[1].items():
            result, codes = results[title], {rule["code"] for rule in data["limits"]}
            codes -= {rule["code"] for rule in data["limits"] if rule["atCreation"] and entries}
            bots = [f for f in sheet.open_findings if f.code in codes]
            said = {
                "spent": sheet.spent and float(sheet.spent),
                "pools": {pool: float(left) for pool, left in sheet.pools.items()},
                "locked": [],
                "problems": {
                    (
                        f.code,
                        *in_any_order(f.message + f.fix * ("wait" not in f.fix and "starting" not in f.fix)),
                    )
                    for f in bots
                },
            }
            result["problems"] = {
                (
                    p["code"],
                    *in_any_order(
                        p["message"]
                        + p["fix"]
                        * any(
                            p["fix"] == f.fix for f in bots if "wait" not in f.fix and "starting" not in f.fix
                        )
                    ),
                )
                for p in result["problems"]
                if p["code"] in codes
            }
            unread = [f.message for f in sheet.findings if f.check.hides_totals]
            differences = {key: (result[key], said[key]) for key in said if result[key] != said[key]}
            estimates += [not differences] * result["isEstimate"]
            if differences and not result["isEstimate"]:
                edits = (text.replace("\n", "") for _, _, text in pages[title][-2:])
                wrong += ["\n".join([str(unread or differences), *edits])]
        assert not wrong, "\n".join(wrong[:3])
    # What the builder calls an estimate is seldom needed, even in such careless play, and is mostly right.
    assert len(estimates) < CHARACTERS * len(ROUNDS) / 3
    assert estimates.count(False) <= CHARACTERS * len(ROUNDS) / 20
    print(name, len(estimates), "estimates, of which", estimates.count(False), "were out")
