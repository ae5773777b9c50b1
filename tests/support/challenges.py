"""Writes challenges, and reads the answers without the bot's own parser."""

import html
import re

DEGREES = {
    f"{size}{outcome}" for size in ("", "significant ", "spectacular ") for outcome in ("success", "failure")
}


def ask(character=None, **fields):
    named = {"character": f"[[{character}]]"} if character else {}
    return "{{Challenge|" + "|".join(f"{name}={value}" for name, value in (named | fields).items()) + "}}"


CLIMB = ask("Osk", attribute="Prowess", skill="Combat", difficulty="Hard")


def answers(text):
    """The fields of each challenge on a page."""
    calls = re.findall(r"\{\{Challenge\|(.*?)\}\}", text, re.DOTALL)
    fields = ([field.partition("=") for field in call.split("|")] for call in calls)
    return [{name.strip(): html.unescape(value.strip()) for name, _, value in call} for call in fields]


def results(text):
    return [answer.get("result") for answer in answers(text)]


def log_of(answer):
    return f"Project:Sheet audit/Challenges/{answer['sheet']}"
