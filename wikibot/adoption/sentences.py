"""Restates text that consists of traits, ranks and connecting words as plain "Trait: rank" pairs.

"Trained in Craft and Driver", "Craft and Driver are both 1" and "Craft/Driver: 1/1" all come out alike.
"""

import re
from dataclasses import replace

from wikibot.adoption import phrases
from wikibot.adoption.labels import Labels, Topic
from wikibot.adoption.phrases import DASH, HEDGE, LONGEST_LINE, NEGATION, OTHERS, SPECIALTY, WISH, any_of
from wikibot.adoption.ranks import RankReader
from wikibot.adoption.transcript import Transcript

_CONNECTING = r"and|&|in|at|of|an?|is|are|am|has|have|with|both|each|all|ranks?|level|points?"
_CONNECTING += "|s?he|they|i|her|his|their|my"
_SPECIALTY = rf"(?:(?<=with a )[\w -]+ specialty|{SPECIALTY.pattern.removeprefix('(?i)')}:? [^,;.()]+?)"
_NOT_NOW = any_of(
    r"was|were|had|once|used to|until|before|ago|from|by|aim\w*|could|should|might|\w+'(?:ll|d)"
    r"|minus|negative|start\w*|began|lacks?|needs|requires?"
)
_SUBJECT = re.compile(
    r"(\w+)(?: (?:\w+ly |also )?(?:has|have|is|are|gets)\b(?! given| left)|['’]s |(?=,? with (?:his|her)))"
    r"|^(?:Her|His|My|Their) (\w+)"
)
_MORE = re.compile(rf"… \(|especially|particularly|focus|{phrases.SUPERNATURAL.pattern[4:]}", re.IGNORECASE)
_OWN_SUBJECTS = {"he", "she", "they", "i", "and", "but", "that", "to", "others", "rest"}
_SHARED = re.compile(r"(?i)\b(?:at|are|both|each|all)\b|\)? ?: ?\S+$")
_NUMBER = re.compile(r"\b(?:(one)|(two)|(three)|(four))(?= (?:points?|ranks?|each|in)\b)")


def read_story(transcript: Transcript, ranks: RankReader) -> None:
    """Read the ranks in a page's prose, if that is where most of them are. The other words stay prose."""
    labels, found, rest = transcript.labels, [], []
    name = "|".join(rf"{re.escape(rank.title())}\b" for rank in labels.layout.ranks) or "(?!)"
    others = rf"{_SPECIALTY}(?=$|[,;.()]| and )|{labels.rank_pattern}|(?:{_CONNECTING})\b"
    stretch = re.compile(rf"(?<![\w+-])(?:(?:{name}|(?i:{others}))[ ,]*)+")
    for whole, line in transcript.prose:
        for sentence in re.split(r"(?<=[\w)][.!?]) (?=[A-Z])", whole):
            text = re.sub(r"\((with a [^()]*)\)", r"\1", _NUMBER.sub(lambda n: str(n.lastindex), sentence))
            is_readable = len(text) <= LONGEST_LINE and _is_about_now(text, transcript)
            for match in stretch.finditer(text) if is_readable else ():
                pairs = restated(match[0].strip(" ,"), labels)
                if ranks.match(pairs) and not NEGATION.search(match.string[: match.start()].split(",")[-1]):
                    found.append((pairs, line))
                    sentence = text = text.replace(match[0], "… ", 1)
            rest.append((sentence, line))
    known = sum(value.name in labels.layout.ranks for value in transcript.values)
    if sum(len(re.findall(name, pairs)) for pairs, _ in found) > max(known, 2):
        transcript.prose = rest
        for pairs, line in found:
            ranks.read(pairs, line, ())
        # In such a page nothing marks off the purchases, so any other mention of one is in doubt.
        kinds = {*labels.layout.ranks, *labels.layout.lists, Topic.POWERS}
        for text, line in rest:
            clauses = " ".join(part for part in re.split(r"[;,]| but ", text) if not NEGATION.search(part))
            if _MORE.search(clauses) or kinds & {*map(labels.exact, re.findall(rf"{name}|\w+", clauses))}:
                transcript.doubt(replace(line, text=text), "may name a purchase that was not read")


def _is_about_now(text: str, transcript: Transcript) -> bool:
    """Whether a sentence is about the page's own character as it is today."""
    subjects = {"".join(word).lower() for word in _SUBJECT.findall(text)}
    subjects -= _OWN_SUBJECTS | transcript.own_name
    is_own = all(transcript.labels.exact(word) not in (None, Topic.BIOGRAPHY) for word in subjects)
    return is_own and not any(pattern.search(text) for pattern in (HEDGE, WISH, OTHERS, _NOT_NOW))


def restated(text: str, labels: Labels) -> str:
    """Return the text as pairs. It comes back unchanged if it is pairs already, or has any other word."""
    rank, has_digit = labels.rank_pattern, re.search(r"\d", text)
    spaced = "|".join(re.escape(name) for name in labels.layout.ranks if " " in name) or "(?!)"
    tokens = re.finditer(
        rf"(?i)(?P<remark>{_SPECIALTY}(?=$|[,;.(]| and ))|(?P<ranks>{rank}(?: ?/ ?{rank})*)"
        rf"|{spaced}|[^\W\d_]+|\((?P<bracket>[^()]*)\)|\S",
        text,
    )
    # `shape` has an N for each trait, an R for each rank or run such as 0/1, and a dot between sentences.
    shape, names, remarks, ranks, group, is_joined = "", list[str](), list[str](), [], list[str](), False
    for token in tokens:
        word, bracket, head = token[0], token["bracket"], text[: token.end()]
        if token["ranks"]:
            ranks.append([part.strip() for part in word.split("/")])
            listed = group if "/" in word else []
            shape += "N" * len(listed) + "R"
            names, remarks, group = names + listed, remarks + [""] * len(listed), []
        elif bracket and shape == "R" and any(labels.can_read(name, head) for name in labels.layout.ranks):
            # "Trained (+1)" says one rank twice.
            is_joined = True
        elif bracket and group:
            group = [part.strip() for part in re.split("[/,]", bracket)]
        elif (bracket or token["remark"]) and names:
            remarks[-1] += f" ({bracket or word})"
        elif re.fullmatch(_CONNECTING, word.lower()):
            is_joined = True
        elif labels.exact(word) == Topic.RANKS:
            group, is_joined = labels.groups.get(word.lower(), []), is_joined or ":" not in text
        elif labels.rank(word) and (has_digit or labels.exact(word)):
            shape, names, remarks, group = f"{shape}N", [*names, word], [*remarks, ""], []
        elif word in ".;":
            shape += "."
        elif word not in ",/:=|" and (shape.endswith("N") or not re.match(DASH, word)):
            return text
    runs = re.findall(r"N+R|RN+", shape)
    is_list = "NN" in shape or re.search(rf"(?i)\w, [a-z]+$|^{rank} ?[:=–—-]", text)
    is_regular = all(re.fullmatch(r"(N+R)*(RN+)*", part) for part in shape.split("."))
    if not (runs and is_regular and (is_joined or is_list)):
        return text
    given: list[str] = []
    for run, values in zip(runs, ranks, strict=True):
        # In "Craft, Driver 1" the first rank may simply be missing.
        is_shared = run[0] == "R" or len(run) == 2 or _SHARED.search(text)
        values = values * run.count("N") if len(values) == 1 and is_shared else values
        if len(values) != run.count("N") or not all(map(labels.rank, names)):
            return text
        given += values
    return ", ".join(map("{}: {}{}".format, names, given, remarks))
