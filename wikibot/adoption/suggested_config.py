"""One setting that the preview offers, and all of them as a piece of config."""

import json
from collections import defaultdict
from typing import NamedTuple

IGNORED = "ignore_fields"


class Suggestion(NamedTuple):
    """A sentence for the admin, with the pages that it concerns and the setting that it offers."""

    message: str
    pages: list[str]
    table: str
    key: str
    value: str | bool
    is_question: bool = False
    """Whether the admin has to decide. Such a setting is offered as a comment."""


def config_text(found: list[Suggestion]) -> str:
    """The settings as one piece of config, in which each table and key stands once."""
    tables: dict[str, list[str]] = defaultdict(list)
    values: dict[tuple[str, str], str] = {}
    lists: dict[tuple[str, str], list[str]] = defaultdict(list)
    for _, _, table, key, value, is_question in found:
        start = "# " * is_question
        if key in (IGNORED, "names") and not table.endswith(".fields"):
            lists[table, key].append(f"    {start}{_toml(value)},")
        else:
            values.setdefault((table, key), f"{start}{_toml(key)} = {_toml(value)}")
    for (table, _), line in values.items():
        tables[table].append(line)
    for (table, key), items in lists.items():
        tables[table] += [f"{key} = [", *dict.fromkeys(items), "]"]
    return "\n".join(
        line for table in sorted(tables) for line in [f"[{table}]"] * bool(table) + tables[table]
    )


def _toml(value: str | bool) -> str:
    return json.dumps(value, ensure_ascii=False)
