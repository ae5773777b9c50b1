"""Fields that lost their pipe, their equals sign or their name."""

import re
from collections.abc import Iterator

from wikibot import limits
from wikibot.model.content import Field
from wikibot.model.findings import Finding, Spot
from wikibot.parsing import checks
from wikibot.parsing.layout import FieldNames
from wikibot.wikitext.calls import COMMENT, Span, without_comments
from wikibot.wikitext.markup import display_text
from wikibot.wikitext.numbers import NUMBER, is_rank
from wikibot.wikitext.scanner import PastLimit, blank_out, scan
from wikibot.words import LETTER, fold, quoted

_TAG_OR_ADDRESS = re.compile(r"<[a-zA-Z][^<>]*+>|//[^\s|\]]++")
_EQUALS = re.compile(r"(?<!=)=(?!=)")
_WORD = rf"{LETTER}(?:{LETTER}|[\d'-])*+"
_WORDS = re.compile(rf"{_WORD}(?: {_WORD}| \d++)*+")
_LABEL_LINE = re.compile(rf"\n[ \t]*+([^\W\d][\w ]{{1,30}}?)(?:: ?| )({NUMBER})[ \t]*+(?=\n|\Z)")
_FIRST_WORDS = re.compile(rf"{LETTER}+(?: {LETTER}+){{0,2}}")
_PIPED = re.compile(r"\|\s*+([^|=\n]{1,40}?) *+=")
_MOST = 200


def check_swallowed_fields(field: Field, names: FieldNames) -> Iterator[Finding]:
    """Report a field that has become part of this one's name or value, because a delimiter is missing."""
    if "\n" in field.written or ":" in field.written:
        yield from _run_together(field, names)
    if "=" not in field.raw and "\n" not in field.raw:
        return
    yield from _in_comments(field, names)
    text = _own_text(field.raw, names.vocabulary.dialect.tags)
    for position, inner in _inner_fields(text, field, names):
        at = Spot(fold(field.written), field.line + text.count("\n", 0, position))
        message = f"The field {quoted(inner)} is inside the value of {quoted(field.written)}."
        fix = f"Put a pipe before it, and close any link or tag first: “| {inner} = …”."
        yield checks.SWALLOWED_FIELD(message, fix, at, subject=fold(inner))
        return


def check_unnamed_argument(
    field: Field, after: str | None, is_installed: bool, names: FieldNames
) -> Iterator[Finding]:
    """Report text that follows a pipe and has no field name. `after` names the field before it.

    It is an error if it looks like a purchase. Otherwise it is a warning, and only in a template that `init`
    installed, because a wiki's own template may show arguments by position.
    """
    text, at = display_text(field.raw), Spot(None, field.line)
    subject = quoted(text or field.raw)
    is_cut_off = after in names.layout.lists or (after in names.purchases and _is_rank(text, names))
    if is_cut_off or _starts_with_purchase(text, names):
        fix = "Write a field as “| name = value”, and separate a list's items with commas."
        yield checks.SWALLOWED_FIELD(f"{subject} has no field name.", fix, at, subject=subject)
    elif is_installed:
        fix = "Give it a field name, or move it out of the sheet."
        yield checks.STRAY_TEXT(f"{subject} is in no field.", fix, at, subject=subject)


def _is_rank(text: str, names: FieldNames) -> bool:
    return is_rank(text, names.layout.rank_words)


def _starts_with_purchase(text: str, names: FieldNames) -> bool:
    words = match[0].split() if (match := _FIRST_WORDS.match(text)) else []
    return any(names.is_purchase(" ".join(words[:count])) for count in range(1, len(words) + 1))


def _run_together(field: Field, names: FieldNames) -> Iterator[Finding]:
    """Report `| combat 2` followed by a line `craft = 1`, which the wiki reads as one long field name."""
    lines = field.written.split("\n")
    has_purchase = any(_starts_with_purchase(line.strip(), names) for line in lines[:5])
    if has_purchase and not names.find(field.written) and not names.is_ignored(field.written):
        subject, at = quoted(field.written), Spot(fold(lines[0]), field.line - len(lines) + 1)
        fix = "Write each field as “| name = value”."
        yield checks.SWALLOWED_FIELD(
            f"The wiki takes {subject} as one field's name.", fix, at, subject=subject
        )


def _in_comments(field: Field, names: FieldNames) -> Iterator[Finding]:
    """Report a comment that was left open, and so hides every field up to the end of the next comment."""
    for comment in COMMENT.finditer(field.raw):
        hidden = _PIPED.findall(comment[0].rpartition("<!--")[0])
        if inner := next(filter(names.is_purchase, hidden[:_MOST]), None):
            at = Spot(fold(field.written), field.line + field.raw.count("\n", 0, comment.start()))
            message = f"A comment that begins in {quoted(field.written)} hides the field {quoted(inner)}."
            fix = "Close the comment with -->. If it is meant to hide the field, take out the second <!--."
            yield checks.NOT_COUNTED(message, fix, at, subject=fold(inner))
            return


def _own_text(raw: str, tags: frozenset[str]) -> str:
    """Blank out a value's templates, tags and web addresses, in which an equals sign is normal."""
    if "{{" in raw or "<" in raw:
        try:
            found = scan(raw, tags, in_template=True)
        except PastLimit:
            return without_comments(raw)
        calls = [Span(call.start, call.end) for call in found.calls if not call.enclosing]
        raw = blank_out(blank_out(raw, found.inert), calls)
    return blank_out(raw, (Span(*match.span()) for match in _TAG_OR_ADDRESS.finditer(raw)))


def _inner_fields(text: str, field: Field, names: FieldNames) -> Iterator[tuple[int, str]]:
    """Yield the position and name of each `craft = 1` or `craft: 1` inside a field's value."""
    outer = names.find(field.written)
    is_list = outer is not None and outer.name in names.layout.lists
    for equals in _EQUALS.finditer(text):
        before = text[max(0, equals.start() - 100) : equals.start()].rstrip(" \t")
        phrases = _WORDS.findall(before[-60:].rpartition("=")[2])
        words = phrases[-1].split()[-3:] if phrases and before.endswith(phrases[-1]) else []
        inner = next(filter(names.find, (" ".join(words[skip:]) for skip in range(len(words)))), None)
        if inner is None:
            continue
        lead = re.split(r"[\n|]", before[: -len(inner)])[-1]
        if names.is_ranked(inner):
            value = text[equals.end() : equals.end() + 60].partition("\n")[0].split()
            # "Combat = 2" is also a way to write an item of a list of ranks.
            is_item = is_list and "|" not in before
            is_field = not is_item and (not lead.strip() or _is_rank("".join(value[:1]), names))
        else:
            # In running prose, only what begins a line is taken for a field.
            is_field = not lead.strip() or outer is not None or len(lead.split()) <= 2
        if is_field:
            yield equals.start(), inner
    if not is_list:
        for line in _LABEL_LINE.finditer(text, 0, limits.FIELD_CHARACTERS):
            if outer and names.is_ranked(line[1]):
                yield line.start(1), line[1]
