"""Checks a page as a whole, once its lines are read, for signs that the reading is incomplete."""

import re
from dataclasses import replace

from wikibot.adoption import phrases
from wikibot.adoption.labels import Labels, Topic
from wikibot.adoption.outline import Line
from wikibot.adoption.reader import PageReader
from wikibot.adoption.totals import AWARD
from wikibot.adoption.transcript import Transcript, Value
from wikibot.systems.assembly import Sheet
from wikibot.words import fold, listed, quoted

_WHOLE_PAGE = Line(0, "")
_AMOUNT = re.compile(
    r"(?i)(?:\d|\b(?:one|two|three|a)) ?(?:more |extra )?(?:bps?|xp|build points?|pts)\b|\d points?\b"
    r"|\b(?:bps?|xp|build points|experience|fortune|points (?:spent|earned|used|left))\b(?! mod)"
    r"\W{0,3}(?:\w+ ){0,3}\W?\d"
    r"|\b(?:spent|earned):? \d+(?! (?:year|month|week|day))\b|\d (?:spent|earned|unspent|fortune)"
    r"|\b(?:spent|earned) (?:\w+ ){1,2}(?:bps?|points?)\b"
)
_CHANGE = phrases.any_of(r"raised?|bought|purchased?|increased|lowered|bumped|picked up|added|points?|ranks?")
_UPDATE = re.compile(
    r"(?i:^(?:update|edit)s?\b.*\b(?:bought|took|learn|added|now))|(?i:bought|purchased|picked up) [A-Z]"
)
_KINDS = {
    "sorcery": re.compile(r"(?i:\bsorcer(?:y|er|ess|ous)\b)|\b[Pp]ath of [A-Z]\w+"),
    "psionics": re.compile(r"(?i)\b(?:psion|telepath|telekine|clairvoy|precog)\w*"),
    "specialties": re.compile(r"(?i)\bspecial(?:i?t|i[sz])\w+"),
    "powers": re.compile(
        r"(?i:\((?:power|spell|gift|endowment|enchant\w+)\b)|\bthe (?:spell|power) [A-Z]\w+"
    ),
    "race": re.compile(r"(?i:\btrue race\b|\bbloodline\b|\bfae\b)|\bTrue [A-Z]\w+"),
}
"""Words by which prose may tell of a purchase. They matter when the sheet has none of that kind."""
_MISREAD = (
    "ability-without-order",
    "too-many-specialties",
    "power-needs-sorcery",
    "power-needs-psionics",
    "unlisted-name",
)


def check_layout(transcript: Transcript, title: str, template: Sheet) -> None:
    """Doubt a page that may hold more than one character or version, or whose dashes may be minus signs."""
    labels = transcript.labels
    owners = {value.owner for value in transcript.values if _is_purchase(value, labels)}
    owners |= {()} if _ranks(template) else set()
    name = set(re.findall(r"\w+", fold(title)))
    # A heading that is the character's own name sets nothing apart, unless there is another like it.
    others = {
        tuple(part for part in owner if not name >= set(re.findall(r"\w+", fold(part)))) for owner in owners
    }
    if len(others) > 1 or len(owners - {()}) > 1:
        places = listed(sorted(quoted(owner[-1]) for owner in owners if owner))
        reason = f"Some purchases stand apart, under {places}. A page holds one character, with one sheet"
        transcript.doubt(_WHOLE_PAGE, reason)
    ranks = [value for value in transcript.values if value.name in labels.layout.ranks]
    if len(transcript.dashed) < max(3, len(ranks) / 2):
        for line in transcript.dashed:
            transcript.doubt(line, "has a dash that may be a minus sign")
    if len(transcript.outdated) * 2 > len(transcript.values) * 3 and not _ranks(template):
        transcript.doubt(
            transcript.outdated[0].line, "is marked as old, but the page has no full sheet that is newer"
        )


def _is_purchase(value: Value, labels: Labels) -> bool:
    sheet = labels.read((value.name, value.raw))
    return value.name not in labels.layout.texts and bool(labels.system.spent(sheet.build) or _ranks(sheet))


def _ranks(sheet: Sheet) -> list[int]:
    return [trait.level for trait in sheet.build.values() if trait.ranked and trait.line]


def check_prose(reader: PageReader, sheet: Sheet) -> set[str]:
    """Doubt prose that gives a price, or a trait that the sheet lacks. Return the ranks that it names."""
    transcript, labels, rank = reader.transcript, reader.transcript.labels, reader.ranks.rank
    names = "|".join(map(re.escape, labels.layout.ranks)) or "(?!)"
    ranked = re.compile(
        rf"(?i)\b({names})\b\W{{0,3}}?(?:(?:is|of|at|to|up|now|score|rank)\b\W+?){{0,3}}({rank})"
        rf"|(?<!\w)({rank}) (?:(?:in|at|to|both) ){{0,2}}({names})\b"
    )
    levels = {fold(trait.name): trait.level for trait in sheet.build.values() if trait.name}
    named = set()
    sentences = [
        (part, line)
        for text, line in transcript.prose
        for part in re.split(r"(?<=[a-z)][.!?]) (?=[A-Z])", text)
    ]
    for text, whole in sentences:
        line = replace(whole, text=text)
        for match in ranked.finditer(text):
            name = fold(match[1] or match[4])
            # "Her health is poor" is plain English, unlike "Her Health is Weak".
            is_plain = match[0].islower() and not re.search(r"\d", match[0])
            if not is_plain and _ranks(labels.read((name, match[2] or match[3]))) != [levels.get(name, 0)]:
                named.add(name)
                transcript.doubt(line, f"may give a rank in {name.title()}")
        if (words := re.findall(rf"(?i)\b(?:{names})\b", text)) and _CHANGE.search(text):
            named.update(map(fold, words))
            transcript.doubt(
                line, f"may give a rank in {words[0].title()}", is_minor=not re.search(r"\d", text)
            )
        if labels.system.earning and (_AMOUNT.search(text) or phrases.BONUS.search(text)):
            transcript.doubt(line, "may give a price, a bonus or a total")
        if _UPDATE.search(text) and not _is_on_sheet(text, levels):
            transcript.doubt(line, "may be a purchase that the sheet lacks", is_minor=True)
        for clause in re.split(r"[.;,]| but ", text):
            for name, pattern in _KINDS.items() if not phrases.NEGATION.search(clause) else ():
                is_another = name == "powers" or (name == "specialties" and words)
                if (word := pattern.search(clause)) and (is_another or _lacks(sheet, name, labels)):
                    reason = f"mentions {quoted(word[0].strip('('))}, which was not read as a purchase"
                    transcript.doubt(line, reason, is_minor=True)
    for line in transcript.spending:
        # "Raised Combat to 2" must not go beyond the sheet, and "Bought Telepathy" must be on it.
        beyond = [
            m
            for m in ranked.finditer(line.text)
            if m[1] and _ranks(labels.read((fold(m[1]), m[2]))) > [levels.get(fold(m[1]), 0)]
        ]
        if beyond or not _is_on_sheet(line.text, levels):
            transcript.doubt(line, "may be a purchase that the sheet lacks", is_minor=True)
    for figure in transcript.figures:
        if figure.name == AWARD and _is_on_sheet(figure.line.text, levels) and "+" not in figure.line.text:
            transcript.doubt(figure.line, "may be an award or a purchase")
    return named


def _is_on_sheet(text: str, levels: dict[str, int]) -> bool:
    return any(
        level and f" {name} " in f" {fold(re.sub(r'[.,:;()]', ' ', text))} " for name, level in levels.items()
    )


def _lacks(sheet: Sheet, name: str, labels: Labels) -> bool:
    """Whether the game has this list or field, and the sheet has paid for nothing in it."""
    if name in labels.layout.texts:
        return not labels.cost(
            *((v.name, v.raw) for v in sheet.values.values() if v.name in labels.layout.texts)
        )
    example = labels.read((name, "Combat (Knots)" if name == "specialties" else "Knots")).build.values()
    kinds = {trait.kind for trait in example if trait.line}
    return bool(kinds) and kinds.isdisjoint(trait.kind for trait in sheet.build.values())


def check_build(transcript: Transcript, sheet: Sheet) -> None:
    """Doubt a build whose faults suggest that the text was misread, such as an ability with no order."""
    system, fields = transcript.labels.system, transcript.fields()
    for finding in (*sheet.findings, *(f for f in system.check(sheet.build, None) if f.code in _MISREAD)):
        if finding.field in fields:
            transcript.doubt(_WHOLE_PAGE, finding.message.rstrip("."), is_minor=True)
    if system.earning and not _ranks(sheet):
        transcript.doubt(_WHOLE_PAGE, "No ranks were read from the page", is_minor=True)


def check_transclusions(root: Line, transcript: Transcript, title: str) -> None:
    """Doubt another page that is shown within this one, if its name suggests part of a sheet."""
    for line in root.walk():
        for call in line.templates:
            folder, slash, name = call.name.lstrip(":").rpartition("/")
            if (
                slash
                and folder not in ("", title)
                and transcript.labels.meaning(name) not in (None, Topic.BIOGRAPHY)
            ):
                transcript.doubt(replace(line, text=call.name), "is another page, which was not read")


def is_retired(root: Line, transcript: Transcript) -> bool:
    """Look for a template, a category or a sentence that retires the character. Doubt one that only may."""
    lines = [
        replace(line, text=call.name.removeprefix("Category:"), kind="box")
        for line in root.walk()
        for call in line.templates
    ]
    lines += root.walk()
    if any(phrases.RETIRED.search(line.text) and (line.kind != "item" or ":" in line.text) for line in lines):
        return True
    for line in lines:
        if phrases.OUT_OF_PLAY.search(line.text):
            transcript.doubt(line, "may mean that the character is not in play")
    return False
