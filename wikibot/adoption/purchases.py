"""Reads what is bought by name: the items of lists such as sorcery, orders and powers."""

import re

from wikibot.adoption.labels import Labels, Topic, as_value
from wikibot.adoption.outline import Line
from wikibot.adoption.phrases import BONUS, DASH, DENIAL, DISCIPLINES, HEDGE, PRICE, any_of, is_name
from wikibot.adoption.transcript import Transcript
from wikibot.model.content import POWER
from wikibot.parsing.vocabulary import STANDARD_TEMPLATES
from wikibot.wikitext.markup import Template, display_text
from wikibot.words import quoted

ORDERS, ABILITIES, POWERS = "orders", "abilities", "powers"
ORDER_IN_SENTENCE = re.compile(
    r"(?i:(?:\w+ (?:is )?)?(?:an? )?(?:\w+ )?(?<!former )(?<!not a )"
    r"(?:member|initiate|novice|knight|sworn|belongs) (?:of|to|in) )"
    r"(?:the )?([A-Z][\w' ]*)\.?"
)
_NAME_END = re.compile(rf"[:(\[]| {DASH}+ |—|,? \+\d|,? \d+ ?(?:bp|pt|point)|\. |, ", re.IGNORECASE)
_LOOSE_NUMBER = re.compile(
    r"(?i)(?<![\w.,])(?:\d|(?:plus|bonus of|costs?) (?:one|two|three))\b(?! (?!bonus|point|bp)[a-z]|[.,]\d)"
)
_NOT_AN_ITEM = any_of(r"(?-i:with|also|plus|but|only|wants?|plans?|hop\w+|maybe|soon|later|next|learning)")
_DESCRIPTION = re.compile(rf":| {DASH}+ |—|\. ")


def price_in(text: str) -> int | None:
    match = PRICE.search(text)
    return int(re.sub(DASH, "-", next(filter(None, match.groups())))) if match else None


def name_of(text: str) -> str:
    """Return the name with which an item begins, without its bonus, price or description."""
    return _NAME_END.split(text)[0].strip(' ."“”)')


def split_items(text: str, *, is_described: bool = True) -> list[str]:
    """Split a list at its commas. Within brackets or a description, a comma starts no item."""
    masked = re.sub(r"\([^()]*\)|\[[^\[\]]*\]", lambda bracket: "_" * len(bracket[0]), text)
    items, start = [], 0
    for comma in re.finditer(r"[,;•·|] ?(?:and )?|(?<=_) (?:and|&) | [/+] (?=[A-Z])", masked):
        before, after = masked[start : comma.start()], masked[comma.end() :]
        in_description = is_described and (_DESCRIPTION.search(before) or BONUS.search(before))
        starts_another = re.match(rf"[A-Z][^,;]{{0,40}}(?::| {DASH} |_| \+\d)", after)
        if not re.match(r"[+\d]|costs?\b", after) and (starts_another or not in_description):
            items.append(text[start : comma.start()])
            start = comma.end()
    return [item.strip(" .") for item in (*items, text[start:]) if item.strip(" .")]


def list_named_in(text: str, labels: Labels) -> tuple[str | None, str]:
    """Find the list that an item names, and take the word out: "Path of Fire" is the sorcery "Fire"."""
    words = (name := name_of(text)).split()
    if not is_name(name) or len(words) < 2:
        return None, text
    if labels.exact(words[0]) == ORDERS:
        return ORDERS, text
    # "Fire sorcery" is a purchase, and "saving for Sorcery" and "hates sorcery" are not.
    is_named = DISCIPLINES.match(name) or name.istitle() or PRICE.search(text)
    for index in (0, -1) if is_named else (0,):
        if (found := labels.exact(words[index])) in labels.layout.lists:
            kept = [word for word in words if labels.exact(word) != found]
            return found, " ".join(kept).removeprefix("of ") + text.partition(name)[2]
    return None, text


def read_item(transcript: Transcript, field: str, text: str, line: Line, owner: tuple[str, ...]) -> str:
    """Add one item of a list, and return the list that it turned out to belong to."""
    labels, name, price, bonuses = transcript.labels, name_of(text), price_in(text), BONUS.findall(text)
    rest = text.partition(name)[2] if name else text
    if not labels.system.earning or field == "languages":
        if field == "languages" and not labels.can_read(field, as_value(text)):
            # A language costs nothing, so its name is enough where its marks cannot be read.
            marks = " (spoken, written)" if re.search(r"(?i)read|writ|literate|\br/w", text) else ""
            text = " ".join(word for word in name.split() if word[0].isupper()) + marks
            transcript.remarks.append(f"On line {line.number}, a language is read as {quoted(text)}.")
        transcript.prose += [(rest, line)] if field == "languages" else []
        transcript.add(field, as_value(text or "?"), line, owner)
        return field
    if (kind := labels.exact(rest.strip(" ()"))) in (POWERS, "sorcery", "psionics") and "(" in rest:
        # "Spark (spell)" names its own list.
        field, rest = kind or field, ""
    if field in ("sorcery", "psionics") and len(words := re.findall(r"[\w'-]+", name)) > 1:
        known = DISCIPLINES.findall(name)
        if re.fullmatch(r"\S+ (?:and|&) \S+", name) and len(known) == 2 and not rest:
            read_item(transcript, field, known[0], line, owner)
            return read_item(transcript, field, known[1], line, owner)
        # "Fire Water" is probably two paths, and "Blood Magic" and "Beast Speech" are one purchase each.
        words = [word for word in words if not re.fullmatch(r"(?i)the|of|magick?|\w+ing", word)]
        if price is None and (len(known) > 1 or (field == "sorcery" and len(words) > 1)):
            transcript.doubt(line, "may be more than one purchase")
    if price is None and (number := re.fullmatch(r" ?\((\d)\)(\D*)", rest)):
        # In "Flight (2)" it does not matter whether the 2 is a price or a bonus, if both come to the same.
        as_bonus = f"{name} (+{number[1]})" if field == POWERS else name
        if labels.cost((field, as_value(as_bonus))) == int(number[1]):
            price, rest = int(number[1]), number[2]
    # A long description may use any word, but a hedge in brackets or in a short remark is about the purchase.
    notes = re.findall(r"[(\[][^()\[\]]*", rest) + [s for s in re.split(r"[.;,]", rest) if len(s.split()) < 6]
    is_hedged = any(map(HEDGE.search, notes)) or HEDGE.fullmatch(name) or _NOT_AN_ITEM.match(name)
    is_several = len({*bonuses}) > 1 or len(PRICE.findall(text)) > 1
    if is_hedged or is_several or not is_name(name, has_terms=bool(price or bonuses)):
        transcript.doubt(line)
        return field
    if field == Topic.POWERS and not bonuses:
        transcript.doubt(line, "does not say what kind of purchase it is")
    if field == ORDERS and (price or bonuses):
        field = ABILITIES
    elif field == Topic.POWERS:
        field = POWERS
    elif bonuses and field not in (POWERS, ABILITIES):
        transcript.doubt(line, "has a bonus, so it is taken as a power")
        field = POWERS
    words = re.sub(r"[()\[\]]", " ", BONUS.sub("", PRICE.sub("", rest))).split()
    description = " ".join(words).strip(' ,;:.-–—"”')
    raw = name
    if field in (POWERS, ABILITIES):
        if price is None and _LOOSE_NUMBER.search(description):
            transcript.doubt(line, "has a number that may be a bonus or a price")
        if "(x" in rest or (line.kind != "item" and re.search(r"[,;] [A-Z][\w ]{0,25}$", description)):
            transcript.doubt(line, "may be more than one purchase")
        terms = ", ".join([f"+{bonus}" for bonus in bonuses[:1]] + [f"{price} BP"] * (price is not None))
        raw = f"{name} ({terms})" if terms else name
        # The description becomes the power's scope, unless the audit would stumble over it.
        scope = re.sub(r"^(?:bonus )?(?:to|on|for) ", "", description).replace(";", ",")
        described = labels.read((field, as_value(f"{raw}: {scope}")))
        is_same_price = labels.prices.spent(described.build) == labels.cost((field, as_value(raw)))
        if scope and is_same_price and not described.findings:
            raw = f"{raw}: {scope}"
    elif price not in (None, labels.cost((field, as_value(raw)))):
        transcript.doubt(line, "has a price that differs from the rules'")
    elif _LOOSE_NUMBER.search(description) or _may_name_more(description, field, labels):
        transcript.doubt(line, f"{quoted(description)} may name more purchases")
    if field == ORDERS and any(value.name == ORDERS and value.raw != raw for value in transcript.values):
        transcript.doubt(line, "is a second order, or else an ability of the first")
    transcript.add(field, as_value(raw), line, owner)
    return field


def _may_name_more(description: str, field: str, labels: Labels) -> bool:
    """Tell "Fire (Spark, Flame)" and "Fire: knows one spell" from "Fire: flame and smoke"."""
    is_names = description[:1].isupper() and all(map(is_name, description.split(",")))
    is_granted = field == ORDERS and re.search(r"\b(?:grant|give|allow|let|taught|can\b)", description)
    lists = {*map(labels.exact, re.findall(r"\w+", description))} & labels.layout.lists.keys() - {field}
    return bool(is_names or is_granted or lists) and not DENIAL.match(description)


def power_call(template: Template) -> str:
    """Write a {{Power}} again, with its arguments as plain text."""
    values = {as_value(name): as_value(display_text(raw)) for name, raw in template.arguments.items()}
    return "{{" + STANDARD_TEMPLATES[POWER] + "".join(f"|{name}={raw}" for name, raw in values.items()) + "}}"
