"""Sets a template's fields and leaves every other byte as it was."""

import re
from collections.abc import Mapping

from wikibot.wikitext.markup import shown
from wikibot.wikitext.numbers import NUMBER
from wikibot.wikitext.scanner import (
    COMMON_TAGS,
    Argument,
    Call,
    blank_out,
    named_arguments,
    scan,
    value_span,
)

_OLD_VALUE = re.compile(rf"\d{{4}}-\d\d-\d\d|(?! ){NUMBER}")


def set_fields(text: str, start: int, values: Mapping[str, str], tags: frozenset[str] = COMMON_TAGS) -> str:
    """Set fields, named as the page writes them, in the call that begins at `start`."""
    for name, value in values.items():
        found = scan(text, tags)
        call = next(call for call in found.calls if call.start == start)
        # Comments and footnotes count as white space here, so they stay where they are.
        bare = blank_out(text, found.inert)
        if argument := dict(named_arguments(text, call)).get(name):
            text = _replace(text, bare, call, argument, value)
        else:
            text = _append(text, bare, call, name, value)
    return text


def _replace(text: str, bare: str, call: Call, argument: Argument, value: str) -> str:
    start, end = value_span(argument)
    old = bare[start:end]
    if not old.strip():
        return _fill(text, bare, call, argument, value)
    for number in reversed(list(_OLD_VALUE.finditer(old))[-3:]):
        before, after = start + number.start(), start + number.end()
        if shown(text[start:before] + value + text[after:end]) == value and value:
            return text[:before] + value + text[after:]
    before, after = end - len(old.lstrip()), start + len(old.rstrip())
    comments = "".join(re.findall(r"(?s)<!--.*?-->", text[before:after]))
    return text[:before] + value + comments + text[after:]


def _fill(text: str, bare: str, call: Call, argument: Argument, value: str) -> str:
    start, end = value_span(argument)
    gap = _spaces(text[start:end])
    model = _model(bare, call)
    usual = _spaces(text[value_span(model).start :]) if model else gap
    if not gap or text[start + len(gap)] not in "\r\n":
        return text[:start] + usual + value + text[start:]
    return text[: start + len(gap)] + value + text[start + len(gap) :]


def _append(text: str, bare: str, call: Call, name: str, value: str) -> str:
    closer = call.end - 2
    # The new field goes before the white space that sets off the closing braces.
    end = len(text[:closer].rstrip())
    model = _model(bare, call) or next((a for a in reversed(call.arguments) if a.equals is not None), None)
    if model is None or model.equals is None:
        opening = "\n| " if "\n" in text[end:closer] else " | "
        return f"{text[:end]}{opening}{name} = {value}{text[end:]}"
    if text[end - 1] == "=":
        end += len(_spaces(text[end:closer]))
    before_pipe = text[len(text[: model.start - 1].rstrip()) : model.start - 1]
    before_pipe = before_pipe[max(0, before_pipe.rfind("\n")) :]
    label = text[model.start : model.equals]
    after_pipe = label[: len(label) - len(label.lstrip())]
    padding = label[len(label.rstrip()) :]
    if len(padding) > 1:
        padding = " " * max(1, len(label.lstrip()) - len(name))
    gap = _spaces(text[model.equals + 1 :])
    if text[end - 1] == "|" and bare[end - 1] == "|":
        return f"{text[:end]}{after_pipe}{name}{padding}={gap}{value}{before_pipe}|{text[end:]}"
    return f"{text[:end]}{before_pipe}|{after_pipe}{name}{padding}={gap}{value}{text[end:]}"


def _model(bare: str, call: Call) -> Argument | None:
    """The last field with a value on the line of its name: the one whose spacing is copied."""
    for argument in reversed(call.arguments):
        if argument.equals is not None and bare[slice(*value_span(argument))].partition("\n")[0].strip():
            return argument
    return None


def _spaces(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t"))]
