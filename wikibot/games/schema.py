"""The JSON Schema of a game file."""

import ast
import inspect
from itertools import pairwise
from typing import Any

from wikibot.games import definition

_SETTING = {"type": "string", "pattern": r"^\$[\w.]+$"}
"""Any value may be the name of one of the game's settings."""


def descriptions(model: type) -> dict[str, str]:
    """The docstring of each field. Pydantic can find them too, but only at import, which slows every run."""
    (table,), found = ast.parse(inspect.getsource(model)).body, {}
    for pair in pairwise(table.body) if isinstance(table, ast.ClassDef) else ():
        match pair:
            case ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(str(text))):
                found[key] = " ".join(text.split())
    return found


def game_schema() -> dict[str, Any]:
    schema = definition.GameDefinition.model_json_schema()
    tables = {**schema["$defs"], schema["title"]: schema}
    for name, table in tables.items():
        for key, text in descriptions(getattr(definition, name)).items():
            table["properties"][key]["description"] = text
    for each in tables.values():
        for key, value in each["properties"].items():
            words = {word: value.pop(word) for word in ("title", "description", "default") if word in value}
            if isinstance(inner := value.get("additionalProperties"), dict):
                value["additionalProperties"] = {"anyOf": [inner, _SETTING]}
            each["properties"][key] = {**words, "anyOf": [value, _SETTING]}
    # A file takes its id from its name.
    schema["required"].remove("id")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
