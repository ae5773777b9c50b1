"""Restates text that consists of traits, ranks and connecting words as plain "Trait: rank" pairs.

"Trained in Craft and Driver", "Craft and Driver are both 1" and "Craft/Driver: 1/1" all come out alike.
"""

import re

from wikibot.adoption.labels import Labels, Topic
from wikibot.adoption.phrases import DASH, SPECIALTY

_CONNECTING = re.compile(
    r"(?i)and|&|in|at|of|an?|is|are|am|has|have|with|both|each|all|s?he|they|i|her|his|their|my|ranks?|level|points?"
)
_SPECIALTY = rf"(?:(?<=with a )[\w -]+ specialty|{SPECIALTY.pattern.removeprefix('(?i)')}:? [^,;.()]+?)"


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
        elif _CONNECTING.fullmatch(word):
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
    is_pairs = (
        not (is_joined or re.search(r"\w, [A-Za-z]+$", text))
        and not re.search(r"NN", shape)
        and not re.match(rf"(?i){rank} ?[:=–—-]", text)
    )
    if is_pairs or not runs or not all(re.fullmatch(r"(N+R)*(RN+)*", part) for part in shape.split(".")):
        return text
    given: list[str] = []
    for run, values in zip(runs, ranks, strict=True):
        # In "Craft, Driver 1" the first rank may simply be missing.
        is_shared = (
            run[0] == "R"
            or len(run) == 2
            or re.search(r"(?i)\b(?:at|are|both|each|all)\b|\)? ?: ?\S+$", text)
        )
        values = values * run.count("N") if len(values) == 1 and is_shared else values
        if len(values) != run.count("N") or not all(map(labels.rank, names)):
            return text
        given += values
    return ", ".join(map("{}: {}{}".format, names, given, remarks))
