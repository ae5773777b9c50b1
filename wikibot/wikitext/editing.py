"""Writes figures into a template's fields. Only an old figure is ever removed."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from wikibot.wikitext.calls import Argument, Call, Span, named_arguments, value_span
from wikibot.wikitext.dates import MONTHS
from wikibot.wikitext.flattening import STRUCK
from wikibot.wikitext.markup import Unreadable, is_nothing, strict_text
from wikibot.wikitext.numbers import NUMBER, amount
from wikibot.wikitext.scanner import COMMON_TAGS, blank_out, scan

_SPACE = " \t\r\n"
"""What the wiki trims from a name. A no-break space is not among them."""
_MONTH = "|".join(f"{month[:3]}(?:{month[3:]})?" for month in MONTHS)
_DAY = r"\d\d?(?:st|nd|rd|th)?"
FIGURE = re.compile(
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d\d?[-/.]\d\d?[-/.]\d{4}"
    rf"|(?:{_DAY} (?:{_MONTH})|(?:{_MONTH}) {_DAY}),? \d{{4}}|(?! ){NUMBER}",
    re.IGNORECASE,
)
"""A date or a whole number."""
_COMMENT_OR_FOOTNOTE = re.compile(r"<!--|<ref[\s>/]|<includeonly", re.IGNORECASE)
_OTHER_ASIDE = re.compile(
    rf"{STRUCK.pattern}|\[\[ *category *:[^\[\]]*+\]\]|</?(?:noinclude|onlyinclude)>", re.I | re.DOTALL
)


def set_fields(text: str, start: int, values: Mapping[str, str], tags: frozenset[str] = COMMON_TAGS) -> str:
    """Set fields, named as the page writes them, in the call that begins at `start`.

    Text that would keep a field from showing its value is moved below the call.
    """
    moved = []
    for name, value in values.items():
        call = next(call for call in scan(text, tags).calls if call.start == start)
        model = _model(text, call)
        if argument := dict(named_arguments(text, call)).get(name):
            before, after = value_span(argument)
            gap = _spaces(text[value_span(model).start :]) if model else None
            field, rest = _rewritten(text[before:after], value, gap, tags)
            text = text[:before] + field + text[after:]
            if rest.strip():
                # What stood on the field's own line makes no sense without the field's name.
                moved.append(f"{name}: {rest.strip()}" if rest.partition("\n")[0].strip() else rest.strip())
        else:
            text = _append(text, call, model, name, value)
    if not moved:
        return text
    # Inside an enclosing template, an equals sign in the moved text would change that template's arguments.
    end = max(call.end for call in scan(text, tags).calls if call.start <= start)
    ending = "\n" if text[end : end + 1] not in ("", "\n") else ""
    return text[:end] + "\n" + "\n\n".join(moved) + ending + text[end:]


def _rewritten(old: str, value: str, gap: str | None, tags: frozenset[str]) -> tuple[str, str]:
    """The field's new text, which shows `value`, and the part of its old text that has to move out."""
    found = scan(old, tags)
    bare = blank_out(old, [span for span in found.inert if _COMMENT_OR_FOOTNOTE.match(old, span.start)])
    asides = [Span(*aside.span()) for aside in _OTHER_ASIDE.finditer(bare)]
    bare = blank_out(bare, asides)
    # The field keeps all its text if it can, or else what comes before a line end or a template.
    nested = [*found.inert, *asides, *((call.start, call.end) for call in found.calls)]
    breaks = [match.start() for match in re.finditer(r"\n+|\{\{", old)][:20]
    cuts = [cut for cut in breaks if not any(start < cut < end for start, end in nested)][:3]
    trailing_space = old[len(old.rstrip()) :]
    for cut in (len(old), *reversed(cuts)):
        for candidate in _candidates(old[:cut], bare[:cut], value, gap):
            if _shows(candidate, value):
                return (candidate.rstrip(" \t") + trailing_space, old[cut:]) if old[cut:] else (candidate, "")
    return _spaces(old) + value + trailing_space, old


def _candidates(old: str, bare: str, value: str, gap: str | None) -> Iterator[str]:
    """Ways to put the value into a field's text, the least change first.

    `bare` is that text with white space in place of its comments, footnotes and struck-out words.
    """
    start, end = len(bare) - len(bare.lstrip()), len(bare.rstrip())
    if not bare.strip():
        yield _filled(old, value, gap) if value else old
        return
    if value and "\n" in old[:start] and FIGURE.fullmatch(bare, start, end):
        yield f" {value}{old[:start].rstrip()}{old[end:]}"
    if value or FIGURE.fullmatch(bare, start, end):
        for figure in reversed(list(FIGURE.finditer(bare))[-3:]):
            yield old[: figure.start()] + value + old[figure.end() :]
    # A placeholder such as "?", or a figure in bold that is to be blank, is kept as a comment.
    with suppress(Unreadable):
        typed = old[start:end]
        words = strict_text(typed).strip("?")
        if (is_nothing(words) or FIGURE.fullmatch(words)) and typed == bare[start:end] and "-->" not in typed:
            yield old[:start] + f"{value} <!-- {typed} -->".lstrip() + old[end:]


def _shows(field: str, value: str) -> bool:
    try:
        return strict_text(field) == value or str(amount(strict_text(field))) == value
    except Unreadable:
        return False


def _filled(old: str, value: str, usual: str | None) -> str:
    if struck := list(STRUCK.finditer(old)):
        return f"{old[: struck[-1].end()]} {value}{old[struck[-1].end() :]}"
    gap = _spaces(old)
    if gap and old[len(gap) :].startswith(("\n", "\r")):
        return gap + value + old[len(gap) :]
    return (gap if usual is None else usual) + value + old


def _append(text: str, call: Call, model: Argument | None, name: str, value: str) -> str:
    closer = call.end - 2
    # The new field goes before the white space that sets off the closing braces.
    end = len(text[:closer].rstrip(_SPACE))
    if text[:end].rpartition("\n")[2].startswith("="):
        # Anything on the line of a heading would be part of the heading.
        end = closer
    elif text[end - 1] == "=":
        end += len(_spaces(text[end:closer]))
    model = model or next((a for a in reversed(call.arguments) if a.equals is not None), None)
    if model is None or model.equals is None:
        opening = "\n| " if "\n" in text[end:closer] else " | "
        return f"{text[:end]}{opening}{name} = {value}{text[end:]}"
    before_pipe = text[len(text[: model.start - 1].rstrip(_SPACE)) : model.start - 1]
    before_pipe = before_pipe[max(0, before_pipe.rfind("\n")) :]
    label = text[model.start : model.equals]
    after_pipe = label[: len(label) - len(label.lstrip(_SPACE))]
    padding = label[len(label.rstrip(_SPACE)) :]
    if _is_aligned(text, call):
        padding = " " * max(1, len(label.lstrip(_SPACE)) - len(name))
    field = f"{after_pipe}{name}{padding}={_spaces(text[model.equals + 1 :])}{value}"
    if call.masked.rstrip(_SPACE).endswith("|"):
        return f"{text[:end]}{field}{before_pipe}|{text[end:]}"
    return f"{text[:end]}{before_pipe}|{field}{text[end:]}"


def _model(text: str, call: Call) -> Argument | None:
    """The last field with a value on the line of its name: the one whose spacing is copied."""
    for argument in reversed(call.arguments):
        first_line = text[slice(*value_span(argument))].partition("\n")[0].strip()
        if argument.equals is not None and first_line and not first_line.startswith("<!--"):
            return argument
    return None


def _is_aligned(text: str, call: Call) -> bool:
    return any(a.equals is not None and text.endswith("  ", a.start, a.equals) for a in call.arguments)


def _spaces(text: str) -> str:
    return text[: len(text) - len(text.lstrip(" \t"))]
