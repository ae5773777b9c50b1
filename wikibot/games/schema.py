"""The JSON Schema of a game file."""

import ast
import inspect
from itertools import pairwise
from typing import Any

from wikibot.games import definition, ruleset


def game_schema() -> dict[str, Any]:
    schema = definition.GameDefinition.model_json_schema()
    tables = {**schema["$defs"], schema["title"]: schema}
    # Pydantic can take descriptions from docstrings too, but only at import, which slows every command.
    for table in ast.parse(inspect.getsource(ruleset) + inspect.getsource(definition)).body:
        for pair in pairwise(table.body) if isinstance(table, ast.ClassDef) else ():
            match table, pair:
                case ast.ClassDef(name=name), (ast.AnnAssign(ast.Name(key)), ast.Expr(ast.Constant(text))):
                    tables[name]["properties"][key]["description"] = text
    # A file takes its id from its name.
    schema["required"].remove("id")
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}
