"""Reads a race, which people write in many ways: "Fae", "Mare (Animus)", "Kitsune (bloodline, 1 pt)"."""

import re

from wikibot.adoption import phrases
from wikibot.adoption.labels import Labels, as_value
from wikibot.adoption.outline import Line
from wikibot.adoption.purchases import name_of, price_in
from wikibot.adoption.transcript import Transcript
from wikibot.games.reading.assembly import Sheet
from wikibot.wikitext.markup import is_nothing
from wikibot.words import fold

RACE, RACE_TYPE = "race", "race type"


def is_listed(labels: Labels, *fields: tuple[str, str]) -> bool:
    """Whether the rules give a price to the race in these fields."""
    sheet = labels.read(*fields)
    return sheet.is_whole and all(f.code != "unlisted-race" for f in labels.system.check(sheet.build, None))


def is_race_type(text: str, labels: Labels) -> bool:
    return fold(text) in labels.layout.words and labels.can_read(RACE_TYPE, fold(text))


def races_in(text: str, labels: Labels) -> list[tuple[str, str]]:
    """Return the races and race types that a text names, as fields, with the dearest first."""
    if RACE not in labels.layout.texts or is_listed(labels, (RACE, "Unheard-of")):
        return []
    words, found = re.findall(r"[^\W\d_]+", text)[:12], []
    while words:
        # "True Fae" is tried before "Fae".
        for length in (2, 1):
            phrase = " ".join(words[:length])
            if is_race_type(phrase, labels):
                found.append((RACE_TYPE, fold(phrase)))
                break
            if not is_race_type(phrase.split()[-1], labels) and is_listed(labels, (RACE, phrase)):
                found.append((RACE, phrase))
                break
        del words[:length]
    return sorted(found, key=lambda field: (-labels.cost(field), field[0]))


def read_race(transcript: Transcript, text: str, line: Line, label: str) -> None:
    """Note one line's account of the race. `label` may be the race's type, as in "Bloodline: Selkie"."""
    labels = transcript.labels
    current = re.split(
        r"(?i)[;,(] ?(?:was|formerly|originally|previously|attained|replac\w+|hop\w+|wants?|plans?)\b",
        phrases.PRICE.sub("", text),
    )[0]
    current = re.sub(r"(?i)[,;(]? ?\b(?:no|not a|without) (?:\w+ )?(?:bloodline|true race)\)?", "", current)
    name, named = name_of(current), races_in(current, labels)
    if is_nothing(current.strip()):
        return
    if not named:
        # The type may stand in the label, or in a name such as "True Dragon".
        named = races_in(f"{label} {re.sub(r'(?i)^true [a-z]+', 'true race', name)}", labels)[:1]
        named = [field for field in named if field[0] == RACE_TYPE]
    cost, prices = labels.cost(*named[:1]), {labels.cost(field) for field in named} - {0}
    whole = as_value(re.sub(r"[,;] ?\)", ")", current).replace("()", "").strip())
    if is_race_type(whole, labels):
        fields = dict(named[:1])
    elif is_listed(labels, (RACE, whole)) and labels.cost((RACE, whole)) == cost:
        fields = {RACE: whole}
    elif named and named[0][0] == RACE_TYPE and is_listed(labels, (RACE, as_value(name))):
        typed = f"{as_value(name)} ({named[0][1]} race)".replace("race race", "race")
        fields = {RACE: typed, **dict(named[:1])}
    else:
        fields = {RACE: as_value(name), **dict(named[:1])}
    transcript.races.append((fields, line))
    transcript.prose.append((current.partition(name)[2] if name else "", line))

    is_known = named or is_listed(labels, *fields.items())
    is_animal = is_known or fold(label) != RACE or phrases.ANIMALS.search(current)
    # What was cut off as the past may tell of a change to a dearer race.
    is_wish = re.search(r"(?i)\b(?:no|hop|want|plan|without)", text)
    is_outgrown = labels.cost(*races_in(text, labels)[:1]) > cost and not is_wish
    is_mixed = len(prices) > 1 and named[0][0] != RACE_TYPE
    if price_in(text) not in (None, cost):
        transcript.doubt(line, f"has a price that differs from the {cost} BP that was read")
    elif is_outgrown or is_mixed or labels.cost(*fields.items()) != cost:
        transcript.doubt(line, "names races with different prices")
    elif phrases.HEDGE.search(current.replace("free", "")) or (cost and phrases.NEGATION.search(current)):
        transcript.doubt(line, "does not make the race clear")
    elif RACE_TYPE in dict(named):
        return
    elif cost and re.search(r"(?i)half|part|quarter|touched|true", current.replace(named[0][1], "")):
        transcript.doubt(line, f"is taken as {named[0][1]}")
    elif not cost and price_in(text) is None and (not is_animal or phrases.SUPERNATURAL.search(current)):
        transcript.unpriced_races.append(line)


def choose_race(transcript: Transcript, template: Sheet) -> None:
    """Add the race that says most. "Species: Ermine" and "Race: Fae" do not contradict each other."""
    labels = transcript.labels
    own = {name: value.raw for name, value in template.values.items() if name in labels.layout.texts}
    found = sorted(transcript.races, key=lambda race: not is_listed(labels, *race[0].items()))
    found.sort(key=lambda race: -labels.cost(*race[0].items()))
    best = own or (found[0][0] if found else {})
    cost = labels.cost(*best.items())
    for fields, line in found:
        if labels.cost(*fields.items()) not in (0, cost):
            transcript.doubt(line, "gives a race whose price differs from the one given elsewhere")
        elif line in transcript.unpriced_races and not cost and RACE_TYPE not in best:
            transcript.doubt(line, "is not among this wiki's races, so its price is not known")
    if found and not own:
        # A type on a line of its own takes its name from another line.
        names = [fields[RACE] for fields, _ in found if RACE in fields]
        if names and labels.cost((RACE, names[0]), *best.items()) == cost:
            best = {RACE: names[0], **best}
        for name, raw in best.items():
            transcript.add(name, raw, found[0][1], ())
        transcript.values.sort(key=lambda value: (value.line.page or "", value.line.number))
