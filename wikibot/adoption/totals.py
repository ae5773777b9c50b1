"""Reads the totals and awards that people kept by hand, and checks them against the build."""

import re
from dataclasses import replace
from typing import NamedTuple

from wikibot.adoption.labels import Topic
from wikibot.adoption.outline import Line
from wikibot.adoption.phrases import DASH, HEDGE, LONGEST_LINE, SIGNED, UNIT, any_of, is_name
from wikibot.adoption.purchases import name_of
from wikibot.adoption.transcript import Doubt, Figure, Transcript
from wikibot.parsing.layout import EARNED, FORTUNE, SPENT
from wikibot.wikitext.numbers import integer
from wikibot.words import number

BARE, START, AWARD = "bare", "start", "award"
"""A bare figure, such as "BP: 14", does not say what it counts. The other two are lines of a log."""
SET_ASIDE = "is a total that stands among plans or examples"
UNKNOWN_FIGURE = "has a figure, but names no trait of the game"
UNCLEAR_FIGURE = "may be BP earned, spent or left"

_KEYS = {
    EARNED: "earned|lifetime|awarded|gained|accumulated|received",
    SPENT: "spent|used|cost|costs|allocated",
    FORTUNE: "fortune|fort|unspent|unused|left|leftover|remaining|available|banked|saved|spare|free",
    START: "start|starting|started|creation|chargen|initial|base",
}
_LEFT = f"(?:{_KEYS[FORTUNE]})"
_KEY = rf"\b(?:{'|'.join(_KEYS.values())})\b"
_FIGURE = re.compile(rf"({_KEY})[ :=.(]*(?:{DASH} )?({SIGNED})|({SIGNED}) ?\(?({_KEY})|({SIGNED})")
_FILLER = any_of(
    rf"{UNIT}|totals?|grand|final|current(?:ly)?|so far|to date|in|all|overall|i|i've|s?he|have|has|is"
    r"|are|and|of|out|with|at|on|now|that'?s|they're|think|my|his|her|a|the|for|which|makes|leaves|leaving|build|over|as|so"
)
DATE = re.compile(
    r"(?i)\d{4}-\d\d(?:-\d\d)?|\d\d?[/.]\d\d?[/.]\d{2,4}"
    r"|(?:\b\d\d?(?:st|nd|rd|th)? )?\b(?:jan|feb|mar|apr|may|jun"
    r"|jul|aug|sep|oct|nov|dec)[a-z]*\.?(?: \d\d?(?:st|nd|rd|th)?)?,? (?:\d{4}|'\d\d)"
)
TOTAL = any_of(r"lifetime|fortune|(?:un)?spent|so far|to date|in all|altogether|modifier")
"""A text with one of these words gives a total, and not an award."""
_SPENDING = any_of(r"raised?|bought|buy|spent|purchased?|learn(?:ed|t)|took|added|increased|cost")
_UNCLEAR_PLOT = re.compile(r"(?i)\b(?:ongoing|ran|no bp|[02-9] ?bp)\b|\+[2-9]|^\d+$")
_STALE = any_of(
    r"not (?:count|includ)\w+|out of date|outdated|needs? updat\w+"
    r"|owed|drained|normally|fatigue\w*|temp\w*|plus (?:what|any|some)\w*"
)
_LATER = any_of(r"update|edit|just (?:bought|got)|\(new\)|not (?:yet )?(?:in|added|listed|shown)|since")
_UNSURE = any_of(
    r"not|\w+n['’]t|plus|more|extra|another|since|before|after|from|once|when|if|will|would|about|roughly|maybe"
    r"|brother|sister|or|but|also|probably|higher|was|bought|raised|added|took|got|\?|" + _STALE.pattern[4:]
)
"""Beside a figure, these words say that it may not be today's whole total."""
_NAME = re.compile(r"\b(?:on|for) [A-Z][a-z]|^[A-Z][\w ]+ (?:\(|costs?)")
"""Finds what a figure may be the price of."""
_TERMS = re.compile(r"(?:[A-Za-z]+ )?\d+[^\d+=.]*(?:\+[^\d+=.]*\d+[^\d+=.]*)+=")
_GROUP = r"(?:attributes?|skills?|specialt(?:y|ies)|powers?|spells?|paths?|sorcery|psionics|race)\b"
_SUBTOTAL = re.compile(rf"(?i)\d+ (?:(?:{UNIT}|on|in|for|of) )*{_GROUP}(?!:? \d)|{_GROUP}(?::| costs?)? \d+")
_SEVERAL = any_of(r"each|per|every|[x×] ?\d|\d ?[x×]|×")
_START = any_of(_KEYS[START])
_AWARDING = any_of(r"time|tps?|plots?|week(?:ly)?|month(?:ly)?|award\w*|grant\w*|earned|got")
_NOT_AMOUNT = re.compile(
    r"(?i)\b(?:19|20)\d\d\b|\b(?:month|week|year|part|award|no\.) #?\d+|#\d+|^[a-z]{3}[a-z.]* \d\d?(?=:)"
)
_BEFORE_WORDS = re.compile(rf"(?i)^(?:[\W\d]|{UNIT}|(?:\w{{3}}|\w+ary|\w+ber):)*")
_DOCK = any_of(r"dock(?:ed)?|penalty|fined?|deducted")


class Totals(NamedTuple):
    """What a page's own records come to."""

    earned: int | None = None
    confirms_build: bool = False
    """Whether they state a BP spent that equals the cost of the build."""
    remark: str | None = None
    """How BP earned was worked out, when the page does not simply state it."""
    needs_cost: bool = False
    """Whether BP earned rests on the cost of the build, because the page gives only Fortune."""
    spent: int | None = None
    """What the page says was spent, in a game whose build does not show that."""


def figures_in(text: str, line: Line, *, in_log: bool = False) -> list[Figure]:
    """Return the figures of a text that consists of totals, such as "BP: 11 earned, 10 spent", or none."""
    text = re.sub(r"(?i)[.;,] next (?:\w+ ){0,3}(?:due|on)\b.*", "", text)
    # A remark with no figure in it may follow, as in "Fortune: 5 - saving up".
    head, remark = re.split(rf"(?<=\d)((?: ?bp)?(?: {DASH}+ |[,.;] )\D*)$|$", text.lower())[:2]
    is_aside = remark and not (_UNSURE.search(remark) or re.search(rf"{_KEY}\W*$", remark) or in_log)
    if is_aside and re.search(_KEY, head) and not re.search(r"\d.*[A-Z]\w\w", text[len(head) - 1 :]):
        text = head
    if not re.search(rf"(?i){UNIT}|{_KEY}|\btotal", text) and not in_log:
        return []
    text = _simplified(text)
    return [] if re.search(r"\w", _FIGURE.sub("", text)) else _figures(text, line)


def _figures(text: str, line: Line) -> list[Figure]:
    keyed = [(m[1] or m[4] or "", integer(m[2] or m[3] or m[5])) for m in _FIGURE.finditer(text)]
    names = {word: name for name, words in _KEYS.items() for word in words.split("|")}
    return [Figure(names.get(key, BARE), points, line) for key, points in keyed]


def _simplified(text: str) -> str:
    """Drop dates and filler, and put each figure of "12/14" or "12 of 14" beside its own word."""
    text = re.sub(r"\bas of\b|\bupdated\b|\bmod(?:ifier)?\W+\d+", "", DATE.sub("", text.lower()))
    text = re.sub(rf"^\w+ (?=has )|(?<=^fortune: )\d+\D+\d+\D*= ?(?={SIGNED})", "", text)
    text = re.sub(r"(?<=\d)( bp)? total ?/", ",", text)
    text = re.sub(r"spent ?/ ?total", "spent/earned", re.sub(r"total ?/ ?spent", "earned/spent", text))
    if "+" in text and (equation := re.fullmatch(r"([^=]*\d[^=]*\+[^=]*)= ?(\d+)(\D*)", text)):
        is_earned = re.search(rf"{_KEYS[EARNED]}|{_KEYS[START]}|time|\btps?\b", text)
        text = f"{'spent' if re.search(_KEYS[SPENT], text) else 'earned' if is_earned else ''} {equation[2]}"
    text = re.sub(r"(?<=\d)([^\d(]*)\(([^()]*)\)", lambda m: m[0] if _matters(m[2]) else m[1], text)
    text = re.sub(r"\ball (?:of it |of them )?spent|\b(?:none|nothing) (?:left|unspent)", ", left 0", text)
    text = re.sub(rf"(\d+) (?:out )?of\D{{1,7}}(\d+)(?: {UNIT})? {_LEFT}", r"left \1, earned \2", text)
    text = re.sub(r"(\d+)(?: bp| points)?(?: spent| used)? (?:out )?of\D{1,7}(\d+)", r"spent \1/\2", text)
    text = " ".join(_FILLER.sub(" ", text).split())
    text = re.sub(rf"({_KEY}) ?/ ?({_KEY})\W*?(\d+) ?/ ?({SIGNED})", r"\1 \3, \2 \4", text)
    text = re.sub(r"(?:spent|used):? (\d+) ?/ ?(\d+)(?: spent| used| earned)?(?! ?\d)", r"\1/\2 used", text)
    text = re.sub(r"(\d+) ?/ ?(\d+) (?:spent|used)", r"spent \1, earned \2,", text)
    return re.sub(rf"\(({_KEY})\)|{_LEFT} ?[/( ] ?(?=fortune)|(?<=fortune)\)", r"\1", text)


def _matters(text: str) -> bool:
    """Whether a bracket holds more totals, or says that the figure before it is not today's."""
    words = " ".join(_FILLER.sub(" ", text).split())
    is_only_figures = not re.search(r"\w", re.sub(_KEY, "", _FIGURE.sub("", words)))
    is_totals = is_only_figures and re.search(_KEY, words) and not re.search(rf"\+|{_KEYS[START]}", words)
    return bool(is_totals or _STALE.search(text))


def read_log_line(transcript: Transcript, text: str, line: Line, *, is_spending: bool = False) -> bool:
    """Read a line of a BP log as an award, a purchase, or one of each. Return False if it has no amount."""
    text = _NOT_AMOUNT.sub("", DATE.sub("", text))
    if both := re.fullmatch(rf"(?i)([^()]*\+\d[^()]*(?:\([^()]*\))?)[.;,] ({_SPENDING.pattern[4:]}.*)", text):
        return all(read_log_line(transcript, part, replace(line, text=part)) for part in both.groups())
    marked = re.findall(rf"(?i)(?<![\w+])((?:\+|{DASH})\d+|\d+(?= ?{UNIT}))", text)
    amounts = marked or re.findall(r"(?<![\w/])\d+(?![\w/])", text)
    if len(amounts) == 1 and re.search(r"(?i)\+\d(?: ?bp)?\W+(?:for |from )?(?:tp|plot|took part)\b", text):
        # The title of a plot may have any word in it.
        text = amounts[0]
    if not amounts and not _SPENDING.search(text):
        return False
    is_negative = amounts and integer(amounts[0]) < 0 and not _DOCK.search(text)
    if is_spending or _SPENDING.search(text) or _names_trait(transcript, text) or is_negative:
        transcript.spending.append(line)
        # A plus sign that is not a trait's rank, or a word such as "time", may give an award as well.
        signed = re.finditer(r"(\w*)[ :(]*(?:to )?\+\d+(?= ?(\w*))", text)
        if _AWARDING.search(text) or not all(_names_trait(transcript, f"{m[1]} {m[2]}") for m in signed):
            transcript.hold(line, "may be an award or a purchase")
        lead = re.split(r"\W", _BEFORE_WORDS.sub("", text))[0]
        if not (is_spending or _SPENDING.match(lead) or _names_trait(transcript, lead)):
            transcript.log_remarks.append(line)
    elif len(amounts) > 1 or HEDGE.search(text) or _SEVERAL.search(text) or TOTAL.search(text):
        transcript.hold(line, "is not one award of BP")
    else:
        points = -abs(integer(amounts[0])) if _DOCK.search(text) else integer(amounts[0])
        earning = transcript.labels.first_rules.earning
        is_start = (earning and points == earning.starting) or (_START.search(text) and points > 5)
        transcript.figures.append(Figure(START if is_start else AWARD, points, line))
    return True


def _names_trait(transcript: Transcript, text: str) -> bool:
    labels = transcript.labels
    traits = (*labels.layout.ranks, *labels.layout.texts, *labels.layout.lists, Topic.RANKS)
    return any(labels.exact(word) in traits for word in re.findall(r"\w+", text))


def settle_by_arithmetic(transcript: Transcript, cost: int, starting: int) -> None:
    """Accept a doubted line about BP, whatever its wording, if the build explains every figure in it."""
    read = {f.line for f in transcript.figures} | {v.line for v in transcript.values if v.line.kind == "item"}
    for line in dict.fromkeys(doubt.line for doubt in transcript.doubts if doubt.reason != SET_ASIDE):
        # The terms of a sum, and subtotals such as "4 on skills", are covered by the total.
        text = _SUBTOTAL.sub("", _TERMS.sub("", line.text)) if len(line.text) <= LONGEST_LINE else "?"
        is_more = (
            _names_trait(transcript, text) or _UNSURE.search(f"{text} {line.text}") or _NAME.search(text)
        )
        if line in read or is_more or not re.search(rf"(?i){UNIT}|{_KEY}|total|=", line.text):
            continue
        figures = _figures(_simplified(text), line)
        # A figure that says what it counts, or that is the cost of the build, joins the page's others.
        joining = [f for f in figures if f.name not in (BARE, START) or f.points == cost >= starting / 2]
        trial = replace(transcript, figures=transcript.figures + joining, doubts=[])
        totals, stated = reconcile(trial, cost, starting), {figure.points for figure in figures}
        earned = totals.earned or starting
        explained = {cost, starting, earned, earned - cost, earned - starting}
        is_sure = totals.confirms_build or ([f.name for f in figures] == [EARNED] and TOTAL.search(text))
        if (joining or earned in stated) and stated <= explained and is_sure and not trial.doubts:
            transcript.figures += joining
            transcript.doubts = [doubt for doubt in transcript.doubts if doubt.line is not line]


def is_settled(doubt: Doubt, totals: Totals) -> bool:
    """Whether the page's totals answer a doubt. They say nothing about awards, or about later changes."""
    text = doubt.line.text
    is_figure = doubt.reason == UNKNOWN_FIGURE or TOTAL.search(text) or _AWARDING.search(text)
    may_be_award = is_figure and re.search(r"\d", text) and totals.earned is None
    is_later = _STALE.search(text) or _LATER.search(text)
    return totals.confirms_build and not (doubt.is_firm or may_be_award or is_later)


def reconcile(transcript: Transcript, cost: int | None, starting: int) -> Totals:
    """Work out BP earned, and add a doubt for each figure that disagrees with the others or with `cost`."""
    by_name = {name: [f for f in transcript.figures if f.name == name] for name in (*_KEYS, BARE, AWARD)}
    fortune = by_name[FORTUNE][0].points if by_name[FORTUNE] else None
    if cost is None:
        return Totals(next((figure.points for figure in by_name[EARNED]), None))
    # Each source of BP earned, best first, with the words for how it gives that.
    sources = [(figure, "") for figure in by_name[EARNED]]
    if sources and by_name[START] and starting + sources[0][0].points in (f.points for f in by_name[BARE]):
        # "10 starting, 4 earned, 14 total" counts only the later awards as earned.
        sources[0] = sources[0][0]._replace(points=starting + sources[0][0].points), "the page's total"
        by_name[EARNED] = []
    if awards := by_name[AWARD]:
        start = sum(figure.points for figure in by_name[START][:1]) or starting
        for award in awards if not by_name[EARNED] else ():
            # A log with no starting entry may be no log at all, so only a small, signed amount counts.
            is_plain = award.points <= starting / 2 and f"+{award.points}" in award.line.text
            if award.points > starting or not (by_name[START] or is_plain):
                transcript.hold(award.line, "may or may not be an award")
        for line in transcript.log_remarks if not (by_name[EARNED] or by_name[FORTUNE]) else ():
            transcript.hold(line, "may be an award that the log's sum leaves out")
        total = start + sum(award.points for award in awards)
        terms = " + ".join(number(points) for points in (start, *(award.points for award in awards)))
        sources.append((awards[0]._replace(points=total), f"the sum of the page's log: {terms} = {total}"))
    # A page that is held for its BP spent still keeps the total that its own figures give.
    spent = by_name[SPENT][0].points if by_name[SPENT] else cost
    for figure in by_name[FORTUNE]:
        words = f"the build's {spent} BP plus its Fortune of {number(figure.points)}"
        sources.append((figure._replace(points=spent + figure.points), words))
    bare = [figure for figure in by_name[BARE] if figure.points != cost]
    is_spent_stated = bool(by_name[SPENT]) or len(bare) < len(by_name[BARE])
    if not sources and bare and is_spent_stated and bare[0].points >= starting:
        sources.append((bare[0], f"the page's figure of {bare[0].points}, which is not its BP spent"))
    for figure in by_name[BARE] if cost >= starting else ():
        if not sources and re.match(r"(?i)total bp|bp total", figure.line.text) and figure.points == cost:
            sources.append((figure, f"the page's total of {cost} BP"))
    earned, how = (sources[0][0].points, sources[0][1]) if sources else (None, "")

    for figure in by_name[SPENT]:
        if figure.points != cost:
            transcript.hold(figure.line, f"says {figure.points} BP spent, but what was read costs {cost}")
    for figure, words in sources[1:]:
        if figure.points != earned:
            source = f" as {words}" * bool(words)
            transcript.hold(figure.line, f"gives {figure.points} BP earned{source}, not {earned}")
    for figure in bare:
        if figure.points not in (earned, fortune):
            transcript.hold(figure.line, f"{UNCLEAR_FIGURE}; what was read costs {cost}")
    if len(sources) == 1 and earned is not None and by_name[EARNED] and (earned < starting or by_name[START]):
        transcript.hold(by_name[EARNED][0].line, f"may leave out the starting {starting} BP")
    has_other = len(sources) > len(by_name[FORTUNE]) or any(figure.points == earned for figure in bare)
    is_implied = fortune is not None and has_other
    awarded = " ".join(award.line.text for award in awards)
    for line in transcript.plots:
        # A list of plots matters only when the page has no total that includes them.
        is_title = line.links or is_name(name_of(DATE.sub("", line.text).lstrip(": -")))
        is_unclear = not is_title or HEDGE.search(line.text) or _UNCLEAR_PLOT.search(line.text)
        is_beside_log = awards and len(sources) == 1 and not re.search(r"(?i)\btp|plot", awarded)
        if (earned is None and is_unclear) or is_beside_log:
            transcript.hold(line, "is a plot that may or may not have been paid")
    needs_cost = fortune is not None and not is_implied and not is_spent_stated
    return Totals(earned, is_spent_stated or is_implied, f"BP earned is {how}." if how else None, needs_cost)
