"""Invented pages. A sheet's history depends only on its number."""

import random
from datetime import UTC, date, datetime, timedelta

ATTRIBUTES = ["presence", "resolve", "prowess", "strength", "endurance", "health", "creativity", "empathy"]
SKILLS = [
    *("alertness", "animal ken", "artisan", "athletics", "combat", "craft", "driver"),
    *("education", "leadership", "linguistics", "mysticism", "society", "subterfuge", "survival"),
]
WORDS = ["marsh", "lantern", "ferry", "bell", "harvest", "road", "winter", "salt", "tower", "mill", "river"]
SHEETS_PER_PLOT = 20


def title(number):
    return f"Character {number:05}"


def sheet_history(number):
    """Created, approved, a purchase, a grant, another purchase. One sheet in ten ends with an error."""
    dice = random.Random(number)
    player, start = dice.choice(["Alice", "Bob"]), date(2023, 1, 1) + timedelta(dice.randrange(500))
    fields = {"name": title(number), "player": player, "race": dice.choice(["Animus", "Tauric", "Fae"])}
    fields |= {name: dice.choice([-1, 0, 0, 1, 2]) for name in ATTRIBUTES}
    fields |= {name: dice.choice([0, 0, 0, 1]) for name in SKILLS}
    fields |= {
        "specialties": f"{dice.choice(['Combat', 'Craft', 'Survival'])} ({_prose(dice, 2)})",
        "languages": "Trade (spoken)",
        "sorcery": dice.choice(["", "Fire", "Wards"]),
        "powers": f"{{{{Power|name={_prose(dice, 2)}|bonus=2|scope={_prose(dice, 3)}|cost=2}}}}",
        **dict.fromkeys(["bp earned", "bp spent", "fortune", "next award"], ""),
    }
    rest, history = [_prose(dice, 125)], []

    def save(days, user):
        sheet = "".join(f"| {name} = {value}\n" for name, value in fields.items())
        history.append(
            (str(start + timedelta(days)), user, "\n".join([f"{{{{FFaD sheet\n{sheet}}}}}", *rest]))
        )

    save(0, player)
    rest.append(f"{{{{BP entry|type=approved|date={start + timedelta(2)}}}}}")
    save(2, "Staffer")
    fields[dice.choice(SKILLS)] += 1
    save(40, player)
    rest.append(f"{{{{BP entry|type=grant|date={start + timedelta(70)}|bp=2|note={_prose(dice, 3)}}}}}")
    save(70, "Staffer")
    fields["combat" if number % 10 == 0 else dice.choice(ATTRIBUTES)] += 3 if number % 10 == 0 else 1
    save(100, player)
    return history


def game(sheets):
    """The sheets, and a plot with a cast of five for every twenty."""
    for number in range(sheets):
        yield title(number), sheet_history(number)
        if number % SHEETS_PER_PLOT == SHEETS_PER_PLOT - 1:
            cast = ", ".join(f"[[{title(number - back)}]]" for back in range(0, SHEETS_PER_PLOT, 4))
            text = f"{{{{TP|date=2024-09-01|characters={cast}}}}}"
            yield f"Plot {number // SHEETS_PER_PLOT}", [("2024-09-01", "Staffer", text)]


def long_history(revisions, words):
    """One sheet with a story of so many words, edited four times a day. Every tenth edit is a grant."""
    history = sheet_history(1)
    last, _, text = history[-1]
    story = _prose(random.Random(0), words)
    for number in range(len(history), revisions):
        when = datetime.fromisoformat(last) + timedelta(days=1, hours=6 * number)
        if is_grant := number % 10 == 0:
            text += f"\n{{{{BP entry|type=grant|date={when.date()}|bp=1|note=Chapter {number}}}}}"
        psionics = f"| psionics = {WORDS[(number - 1) // 10 % len(WORDS)]}\n| languages"
        edited = f"{text.replace('| languages', psionics)}\n{story}\nChapter {number}."
        history.append((f"{when:%Y-%m-%dT%H:%M:%SZ}", "Staffer" if is_grant else "Alice", edited))
    yield "Veteran", history


def busy_game(sheets, plots, unknown_names):
    """The sheets, and plots with a cast of five. The first plots each name someone who has no sheet."""
    yield from ((title(number), sheet_history(number)) for number in range(sheets))
    for number in range(plots):
        dice = random.Random(number)
        cast = list(map(title, dice.sample(range(sheets), 5)))
        if number < unknown_names:
            cast[-1] = f"{_prose(dice, 2).title()} {number}"
        text = f"{{{{TP|date=2024-09-01|characters={', '.join(f'[[{name}]]' for name in cast)}}}}}"
        yield f"Plot {number}", [("2024-09-01", "Staffer", text)]


def other_pages(count):
    """Articles in the sheets' own namespace, all created yesterday, so all in recent changes."""
    yesterday = str(datetime.now(UTC).date() - timedelta(1))
    for number in range(count):
        yield f"Article {number:05}", [(yesterday, "Bob", _prose(random.Random(number), 250))]


def _prose(dice, words):
    return " ".join(dice.choices(WORDS, k=words))
