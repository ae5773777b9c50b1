"""No page stalls a run: past a limit it is refused at once, and below them cost grows with size."""

import time
import tracemalloc
from functools import partial

import pytest

import wikibot
from tests.support.bot import by_title, codes
from tests.support.export import export_xml
from wikibot import limits

SHEET = "{{FFaD sheet|combat=2}}"


def timed(job):
    start = time.process_time()
    return job(), time.process_time() - start


@pytest.fixture(autouse=True)
def loaded(audit_text):
    """So that no test times the imports."""
    audit_text("{{FFaD sheet|combat=<s>1</s> 2}}")


def filled(piece, size):
    return piece * (size // len(piece))


PAST_A_LIMIT = {
    "size": "a" * limits.PAGE_CHARACTERS,
    "unclosed templates": filled("{{a|", 32_000),
    "unclosed named fields": filled("{{a|b=", 400_000),
    "unclosed tags": filled('<a b="', 32_000),
    "unclosed footnotes": filled("<ref ", 400_000),
    "unpaired footnotes": filled("<ref>", 200_000),
    "unclosed links": filled("[[a|", 400_000),
    "nesting": "{{a|" * 41 + "}}" * 41,
    "a run of braces": "{" * 400_000,
    "templates": "{{a}}" * (limits.TEMPLATE_CALLS + 1),
    "markup": "{{a|" + filled("[[a]]", 400_000) + "}}",
    "fields": "{{BP entry" + "|" * 400_000 + "}}",
    "fields in all": ("{{BP entry" + "|a=1" * 400 + "}}") * 60,
}


@pytest.mark.parametrize("name", PAST_A_LIMIT)
def test_a_page_past_a_limit_is_refused_in_under_a_second(name, audit_text):
    sheet, seconds = timed(lambda: audit_text(SHEET + PAST_A_LIMIT[name]))
    assert (codes(sheet), sheet["spent"]) == (["page-refused"], None)
    assert seconds < 1


@pytest.mark.parametrize(
    "field",
    [
        "combat=" + "9" * (limits.NUMBER_DIGITS + 1),
        "combat=" + "9" * 10_000,
        "combat=2" + "&nbsp;" * 4_000,
        "combat=2" + "<s>1</s>" * (limits.FIELD_MARKUP + 1),
        "combat=2" + "<span>" * (limits.NESTING + 1),
        "sorcery=" + "Fire," * (limits.LIST_ITEMS + 1),
        "powers=Grip: " + "a" * limits.ITEM_CHARACTERS,
    ],
    ids=lambda field: field[:16],
)
def test_a_value_past_a_limit_is_an_error_that_says_so(field, audit_text):
    sheet = audit_text("{{FFaD sheet|" + field + "}}")
    assert (codes(sheet), sheet["spent"]) == (["unreadable-value"], None)
    assert "limit" in sheet["findings"][0]["message"]


def test_the_batch_goes_on_and_a_refused_revision_costs_nothing(audit_history):
    approved = SHEET + "{{BP entry|approved|2024-01-24}}{{BP entry|paused|2024-02-01}}"
    bad = [
        ("2024-02-01", "Alice", approved + PAST_A_LIMIT[n]) for n in ("unclosed templates", "unclosed tags")
    ]
    start = ("2024-01-23", "Alice", SHEET), ("2024-01-24", "Staffer", approved)
    pages = {
        "Mended": [*start, *bad, ("2024-02-02", "Alice", approved)],
        "Broken": [*start, *bad],
        "Fine": [*start],
    }
    sheets, seconds = timed(lambda: audit_history(pages))
    assert [(s["earned"], s["spent"], codes(s)) for s in map(sheets.get, ("Mended", "Fine"))] == [
        (11, 2, [])
    ] * 2
    assert codes(sheets["Broken"]) == ["page-refused"]
    assert seconds < 1


def in_fields(name, piece, size):
    value = filled(piece, 19_000)
    return "{{FFaD sheet" + "".join(f"|{name}{n}={n}{value}" for n in range(1, size // 19_000 + 1)) + "}}"


# Each is below every limit, and would take a careless pattern or parser quadratic time.
AWKWARD = {
    "prose": lambda size: SHEET + filled("A [[fox]], ''quiet'' and <b>red</b>.\n", size),
    "spaces after a hash": lambda size: "#REDIRECT" + " " * size + SHEET,
    "spaces after the sheet": lambda size: SHEET + " " * size + "|",
    "lone braces": lambda size: SHEET + filled("{ ", size),
    "half-written plots": lambda size: SHEET + filled("{TP|", size),
    "unclosed sheets": lambda size: "{{FFaD sheet\n|a={" * 20 + filled("{a\n|b=c ", size),
    "nowiki tags": lambda size: SHEET + filled("<nowiki>{{TP|</nowiki>" + " " * 20, size),
    "mentions in a comment": lambda size: SHEET + "<!--" + filled("{{TP|", size) + "-->",
    "strikes": lambda size: SHEET + filled("<s>a", size) + "</b>{{BP entry|approved}}",
    "entries": lambda size: SHEET + filled("{{BP entry|grant|2024-01-01|0|" + "a" * 400 + "}}", size),
    "equals signs": lambda size: "{{FFaD sheet|story=" + filled("a b=", size) + "}}",
    "a long name": lambda size: "{{FFaD sheet|" + filled("a ", size) + "=1}}",
    "spaces in lists": lambda size: in_fields("skill", " ", size),
    "commas in lists": lambda size: in_fields("skill", ", ", size),
    "brackets in lists": lambda size: in_fields("power", "(a)", size),
    "tags in lists": lambda size: in_fields("sorcery", '<a b="></a>' + "a" * 90, size),
    "digits in a date": lambda size: SHEET + "{{BP entry|approved|" + filled("1:", size) + "}}",
}


@pytest.mark.parametrize("name", AWKWARD)
def test_time_grows_in_proportion(name, audit_text):
    small, short = timed(lambda: audit_text(AWKWARD[name](60_000)))
    large, long = timed(lambda: audit_text(AWKWARD[name](480_000)))
    assert "page-refused" not in codes(small) + codes(large)
    assert long < 16 * short + 0.5
    assert long < 5


def peak_of(job):
    tracemalloc.start()
    try:
        return job(), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", ["prose", "entries", "a long name", "tags in lists"])
def test_memory_grows_in_proportion(name, audit_text):
    for size in (60_000, 480_000):
        _, peak = peak_of(partial(audit_text, AWKWARD[name](size)))
        assert peak < 1_000_000 + 40 * size


def test_an_export_is_streamed(audit_history, tmp_path):
    audit_history({"Wren": [("2024-01-01", "Alice", SHEET)]})
    times = [f"2024-01-01T00:{n // 60:02}:{n % 60:02}Z" for n in range(200)]
    history = [(when, "Alice", SHEET + when + "a" * 100_000) for when in times]
    (tmp_path / "large.xml").write_text(export_xml({"Wren": history}), "utf-8")
    report, peak = peak_of(lambda: wikibot.audit(tmp_path / "large.xml"))
    assert by_title(report)["Wren"]["spent"] == 2
    assert peak < 3_000_000, "the file has 20 MB"


def test_an_export_past_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "export.xml").open("wb") as sparse:
        sparse.truncate(limits.EXPORT_BYTES + 1)
    with pytest.raises(wikibot.WikibotError, match="past the limit of 2 GiB"):
        wikibot.audit(tmp_path / "export.xml")
