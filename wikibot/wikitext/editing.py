"""Sets a template's fields and leaves every other byte as it was."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

from wikibot.wikitext.calls import Argument, Call, Span, named_arguments, value_span
from wikibot.wikitext.flattening import STRUCK
from wikibot.wikitext.markup import Unreadable, plain
from wikibot.wikitext.numbers import NUMBER
from wikibot.wikitext.scanner import COMMON_TAGS, blank_out, scan

_SPACE = " \t\r\n"
"""What the wiki trims from a name. A no-break space is not among them."""
_FIGURE = re.compile(rf"\d{{4}}-\d\d-\d\d|(?! ){NUMBER}")
_COMMENT_OR_FOOTNOTE = re.compile(r"<!--|<ref[\s>/]|<includeonly", re.IGNORECASE)
_OTHER_ASIDE = re.compile(
    rf"{STRUCK.pattern}|\[\[ *category *:[^\[\]]*+\]\]|</?(?:noinclude|onlyinclude)>", re.I | re.DOTALL
)
_STYLED = re.compile(r"(?:''+|<\w[^<>]*>)*+(.*?)(?:''+|</\w+>){0,9}", re.DOTALL)


def set_fields(text: str, start: int, values: Mapping[str, str], tags: frozenset[str] = COMMON_TAGS) -> str:
    """Set fields, named as the page writes them, in the call that begins at `start`."""
    for name, value in values.items():
        call = next(call for call in scan(text, tags).calls if call.start == start)
        model = _model(text, call)
        if argument := dict(named_arguments(text, call)).get(name):
            before, after = value_span(argument)
            gap = _spaces(text[value_span(model).start :]) if model else None
            text = text[:before] + _rewritten(text[before:after], value, gap, tags) + text[after:]
        else:
            text = _append(text, call, model, name, value)
    return text


def _rewritten(old: str, value: str, gap: str | None, tags: frozenset[str]) -> str:
    """The least change after which the field shows this value."""
    inert = [span for span in scan(old, tags).inert if _COMMENT_OR_FOOTNOTE.match(old, span.start)]
    bare = blank_out(old, inert)
    others = [Span(*aside.span()) for aside in _OTHER_ASIDE.finditer(bare)]
    bare = blank_out(bare, others)
    for candidate in _candidates(old, bare, sorted([*inert, *others]), value, gap):
        with suppress(Unreadable):
            if re.sub(r"(?i)(?<=\d) ?bp$", "", plain(candidate)) == value:
                return candidate
    comments = "".join(old[start:end] for start, end in inert if old.startswith("<!--", start))
    return _spaces(old) + value + comments + old[len(old.rstrip()) :]


def _candidates(old: str, bare: str, asides: list[Span], value: str, gap: str | None) -> Iterator[str]:
    """`bare` is the old value with white space for its asides: comments, footnotes and struck-out text."""
    start, end = len(bare) - len(bare.lstrip()), len(bare.rstrip())
    if not bare.strip():
        yield _filled(old, value, gap) if value else old
        return
    if value:
        for figure in reversed(list(_FIGURE.finditer(bare))[-3:]):
            yield old[: figure.start()] + value + old[figure.end() :]
    spans = [Span(start, end)]
    if value and (styled := _STYLED.fullmatch(bare, start, min(end, start + 200))) and styled.end() == end:
        spans.insert(0, Span(*styled.span(1)))
    for start, end in spans:
        kept = "".join(old[slice(*aside)] for aside in asides if start <= aside.start < end)
        yield old[:start] + value + kept + old[end:]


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
    if call.outline.rstrip(_SPACE).endswith("|"):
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
