"""Says in words how two versions of a game's rules differ."""

from collections.abc import Iterator

from wikibot.games.settings import Table
from wikibot.words import capitalised, listed, number

_LABELS = {
    "earning starting": "Starting {}",
    "earning start": "The day from which time awards are counted",
    "earning per award": "{} for each time award",
    "earning per plot": "{} for each plot",
    "earning first award days": "Days until the first time award",
    "earning award day": "The day of the month for time awards",
    "earning max per month": "The most {} from plots in a month",
    "earning cap": "The most {} in all",
    "earning gaps": "Gaps between time awards",
    "earning gap months": "Months between time awards",
    "earning gap days": "Days between time awards",
    "earning active within days": "Days within which a time award needs activity",
    "progression settle hours": "Hours for which a purchase can be taken back",
}
_WORDING = {"about", "advice", "colours", "example", "examples", "help", "remark", "summary", "source"}
_WORDING_OF_CHECKS = {"explanation", "fix", "message"}


def without_wording(data: Table) -> Table:
    """A game's file without the keys that change no total and no finding."""
    rules = {key: value for key, value in data.items() if key not in _WORDING}
    for key in rules.keys() & {"traits", "pools", "checks"}:
        words = _WORDING | _WORDING_OF_CHECKS
        rules[key] = {
            name: {k: v for k, v in each.items() if k not in words} for name, each in data[key].items()
        }
    return rules


def differences(before: Table, after: Table, currency: str) -> Iterator[str]:
    """Yield a sentence for each key whose value differs, such as "Sorcery cost: 3 (was 2)." """
    old, new = (dict(_leaves(without_wording(data))) for data in (before, after))
    for path, value in (new | dict.fromkeys(sorted(old.keys() - new.keys()))).items():
        if value == (was := old.get(path)) or (path not in old and value in ("none", None, [])):
            continue
        words = " ".join(path[path[0] in ("traits", "settings") :]).replace("_", " ")
        label = _LABELS[words].format(currency) if words in _LABELS else words
        if len(path) > 2 and path[-2] == "costs":
            label = f"{path[-3].replace('_', ' ')} cost for {path[-1]}"
        yield f"{capitalised(label)}: {_change(was, value)}."


def _leaves(table: Table, *above: str) -> Iterator[tuple[tuple[str, ...], object]]:
    for key, value in table.items():
        yield from _leaves(value, *above, key) if isinstance(value, dict) else [((*above, key), value)]


def _change(was: object, now: object) -> str:
    if isinstance(was, list) and isinstance(now, list) and was and now:
        lists = {"adds": [x for x in now if x not in was], "drops": [x for x in was if x not in now]}
        if parts := [f"{verb} {_text(names)}" for verb, names in lists.items() if names]:
            return "; ".join(parts)
    return _text(now) if was in (None, []) else f"{_text(now)} (was {_text(was)})"


def _text(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, list):
        return listed(map(_text, value)) or "no list"
    return number(value) if isinstance(value, int) else "none" if value is None else str(value)
