"""Compares this checkout with another on random characters of each built-in game.

    git worktree add ../released b69c096
    python -m bench.agreement ../released

Half of the characters are drafts, and half are approved and then edited. Each batch has its own house rules.
The two must agree on the totals, on every code, and on the subject of each error, which notes store.
"""

import json
import subprocess
import sys
from collections import Counter
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

from tests.support import ROOT
from tests.support.export import export_xml

BATCHES, PER_BATCH = 10, 1_000
AUDIT = """
import json, sys
from datetime import date
from pathlib import Path
from wikibot.auditing.batch import audit_as_asked
from wikibot.config.options import Options
options = Options((Path("wiki.xml"),), rules=Path("house.toml"), staff=("Staffer",), as_of=date(2024, 9, 1))
json.dump({
    sheet.title: [
        sheet.earned, sheet.spent,
        sorted([f.code, f.subject if f.severity == "error" else ""] for f in sheet.findings),
    ]
    for sheet in audit_as_asked(options).sheets
}, sys.stdout)
"""


def words(text):
    return [word.strip() for word in text.split(";")]


def ranks(names, written):
    return dict.fromkeys(words(names), words(written))


def lists(**items):
    return {field.replace("_", " "): tuple(words(text)) for field, text in items.items()}


POWERS = (
    "Grip (+1): holding on; Grip (+3): holding on; Leap (+6): gaps; Fury (+1): all Combat rolls; Glow;"
    " Glow (3 BP); Hum (0 BP); Flight; Wings (2 BP); Spark (spell); Sight (+2, gift): seeing far; Might (+2);"
    " {{Power|name=Curse|cost=-2}}; {{Power|name=Rally|bonus=0|scope=rowing}}"
)
D6_SKILLS = (
    "Climbing (Agility); Climbing (Mind); Lore (Mind); Law: Mind; Dicing; Riding (Luck); Herb Lore (Will)"
)
# A list is a field with one value. A tuple is a field with several items.
FIELDS = {
    "FFaD": ranks(
        "presence; resolve; prowess; strength; endurance; health", "-3; -2; -2; -1; 1; 1; 2; 4; Weak"
    )
    | ranks("combat; craft; linguistics; occult; animal ken", "-3; -2; -1; 1; 1; 2; 3; Mastered; 1 (Spears)")
    | ranks(
        "race",
        "Animus; Fae; True Fae; Selkie; Animus (fox); Dragon (true race); Wyrm; Animus (Fae bloodline)",
    )
    | {"race type": words("mundane; bloodline; true race"), "bloodline": words("Fae; Sidhe; Smith")}
    | lists(
        specialties="Combat (Spears); Combat (Bows); Linguistics (Trade); Linguistics (Drachen); Craft (all)",
        languages="Trade; Trade (written); Drachen (both); Sylvan; Old Tongue (written)",
        psionics="Telepathy; Foresight; Empathy (2 BP); Far Sight (3 BP)",
        sorcery="Fire; Ice; Necromancy; Death Magic; Wards (doors); Fire and Ice; Fire 2",
        orders="Lantern Guard; Night Watch; Legion 9",
        abilities=POWERS,
        powers=POWERS,
    ),
    "D6": {"caster": words("sorcerer; mystic; Mystic; wizard; no")}
    | lists(
        abilities="Agility 3; Agility 4; Mind 2; Mind 6; Will 1; Will 5; Luck 7; Grace 3; Vigour 0",
        skills=D6_SKILLS,
        vocation="Scout; Scribe; Smith / Sailor",
        vocation_skills="Climbing; Lore; Tracking (Mind)",
        mastery="Climbing; Lore; Law",
        spells="Ward (Mind); Ward (Will); Bolt 2 (Mind); Mist (Will, level 3); Glow; Ash and Oak (Mind)",
        marks="White eyes; Ash on the brow",
        stored_spells="Ward (staff); Ward (amulet)",
    ),
    "LotFP": ranks("climb; search; stealth; bushcraft; open doors", "0; 1; 2; 2; 3; 3 in 6; 5; 7")
    | ranks("class", "Specialist; specialist; Specialist; Halfling; Fighter; Thief")
    | ranks("level", "0; 1; 2; 3rd; 9"),
}
HOUSE_RULES = {
    "FFaD": [
        'attributes.refund = "per-two-points"',
        "attributes.maximum = 3",
        "attributes.cost = 2",
        "skills.cost = 2",
        "skills.penalties_pay_for_specialties = true",
        "specialties.minimum_rank = 1",
        "specialties.per_skill = 2",
        "languages.specialty_needs_slot = true",
        "languages.native_slots = 2",
        "races.mundane_cost = 1",
        "races.true_race_replaces_bloodline = false",
        "races.costs = { Dragon = 6, Fae = 2 }",
        "fortune.minimum = 0",
        'races.aliases = { Wyrm = "Dragon", Sidhe = "Fae" }',
        'sorcery.names = ["Fire", "Ice"]',
        "orders.cost = 1",
        "sorcery.costs = { Necromancy = 4 }",
        "psionics.cost = 3",
        "powers.costs = { Flight = 5 }",
        'powers.aliases = { Wings = "Flight" }',
        "powers.cost_per_bonus = 2",
        "orders.ability_cost = 2",
    ],
    "D6": [
        'abilities.names = ["Agility", "Mind", "Will"]',
        "abilities.maximum = 4",
        'skills.names = ["Climbing", "Lore"]',
        "skills.learning_days = 20",
        "skills.vocations = 2",
        "skills.masteries = 0",
        'magic.have_marks = ["sorcerer"]',
    ],
    "LotFP": [
        "points.first_level = 2",
        "points.per_level = 3",
        'points.classes = ["Specialist", "Thief"]',
        "skills.maximum = 5",
        "starting_values.Halfling = { Bushcraft = 3, Stealth = 5 }",
    ],
}


def value(random, choices):
    if isinstance(choices, list):
        return random.choice(choices)
    items = {
        item.split("|")[1] if "|" in item else item.split()[0]: item for item in random.sample(choices, 2)
    }
    return "".join(f"\n* {item}" for item in list(items.values())[: random.randint(1, 2)])


def history(random, game):
    choices = FIELDS[game]
    fields = {field: value(random, choices[field]) for field in choices if random.random() < 6 / len(choices)}
    time, entry, revisions = datetime(2024, 1, 1, tzinfo=UTC), "", []
    for number in range(random.choice([1, 1, 1, 3, 4, 5])):
        entry = "\n{{BP entry|approved}}" if number else ""
        for field in random.sample(list(choices), random.randint(1, 2)) if number > 1 else ():
            fields[field] = value(random, choices[field]) if random.random() < 0.8 else ""
        text = (
            "{{"
            + game
            + " sheet"
            + "".join(f"\n| {field} = {each}" for field, each in fields.items())
            + "\n}}"
        )
        revisions.append((f"{time:%Y-%m-%dT%H:%M:%SZ}", "Staffer" if number == 1 else "Alice", text + entry))
        time += timedelta(hours=random.choice([1, 30, 100, 1500]))
    return revisions


def audited(checkout, folder):
    command = [sys.executable, "-c", f"import sys; sys.path.insert(0, {str(checkout)!r})\n{AUDIT}"]
    return json.loads(subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE).stdout)


def main(other):
    for game in FIELDS:
        differences, examples = Counter(), {}
        for batch in range(BATCHES):
            random = Random(f"{game} {batch}")
            rules = [rule for rule in HOUSE_RULES[game] if batch > 2 and random.random() < 0.4]
            pages = {f"Sheet {number}": history(random, game) for number in range(PER_BATCH)}
            with TemporaryDirectory() as folder:
                Path(folder, "wiki.xml").write_text(export_xml(pages), "utf-8")
                Path(folder, "house.toml").write_text("\n".join([f"[{game.lower()}]", *rules]), "utf-8")
                theirs, ours = audited(other, folder), audited(ROOT, folder)
            for title in (title for title in pages if theirs[title] != ours[title]):
                old, new = (Counter(map(tuple, side[title][2])) for side in (theirs, ours))
                signs = [f"-{code}" for code, _ in old - new] + [f"+{code}" for code, _ in new - old]
                kind = " ".join(["totals"] * (theirs[title][:2] != ours[title][:2]) + sorted(set(signs)))
                differences[kind] += 1
                examples.setdefault(kind, (rules, pages[title], theirs[title], ours[title]))
        print(f"{game}: {differences.total()} of {BATCHES * PER_BATCH:,} differ.")
        for kind, count in differences.most_common():
            print(f"  {count} {kind}", *(examples[kind] if "--examples" in sys.argv else ()), sep="\n      ")


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
