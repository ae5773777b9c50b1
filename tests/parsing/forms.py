"""Loads the cases in fixtures/forms. Its README gives the format."""

import tomllib
from pathlib import Path

import pytest

FOLDER = Path(__file__).parents[2] / "fixtures" / "forms"


def kinds(*names):
    """One test for each kind of writing, with all of its examples."""
    files = {name: tomllib.loads((FOLDER / f"{name}.toml").read_text("utf-8")) for name in names}
    return [
        pytest.param(kind, id=f"{name}-{title}")
        for name, file in files.items()
        for title, kind in file.items()
    ]


def pages(kind):
    frame = kind.get("frame", "{{FFaD sheet\n| …\n}}")
    return [frame.replace("…", example) for example in kind["examples"]]
