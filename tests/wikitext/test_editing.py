"""Writing counts changes their figures and nothing else, however the sheet is laid out."""

import re
from collections import Counter
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.parsing.forms import kinds, pages
from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.mediawiki.edit_guards import require_nothing_lost
from wikibot.mediawiki.edits import Change
from wikibot.model.page import Text
from wikibot.pages.counts import with_counts
from wikibot.sources.files import Files
from wikibot.wikitext.editing import set_fields

COUNTS = {"bp earned": "14", "bp spent": "17", "fortune": "-3", "next award": "2024-11-30"}
# Each way of holding a figure, which stands at the "…".
HOLDERS = [
    *("…", "'''…'''", "<b>…</b>", "… <!-- 12 in May -->", "<!-- kept by the bot -->…", "<s>11</s> …"),
    *("… <del>9</del>", "…<ref>12 in all</ref>", "…&nbsp;", '<span style="font-size:120%">…</span>'),
    *("<nowiki>…</nowiki>", "…[[Category:Level 2]]", "[[Ledger 1|…]]", "…<noinclude>\n</noinclude>"),
]
OTHERS = [
    *(
        "Wren",
        "5'6''",
        "2 <!-- was 1 -->",
        "[[User:Alice|Al]]",
        "{{Pet|fortune=1|bp spent=2}}",
        "<b>Wren",
        "a=b",
    ),
    *("one\ntwo", "<nowiki>| bp earned = 3 }}</nowiki>", "x<!--\n| fortune = 1\n-->", "Zoë 🦊", "{{{1|}}}."),
]
STYLES = st.tuples(
    st.sampled_from(["|", " | ", "\n|", "\n| ", "\n | ", "\n\t|", " |\n  "]),
    st.sampled_from(["=", " = ", "= ", " =", "\t=\t"]),
    st.sampled_from(["}}", " }}", "\n}}", "\n\n}}"]),
)
FIELDS = st.dictionaries(
    st.sampled_from(["name", "age", "story", "tail"]), st.sampled_from(OTHERS), min_size=1
)
AROUND = st.sampled_from(["…", "Hi {{Box|fortune=1}}\n…\n{{BP entry|approved}}", "{{Box|a=…|bp earned=5}}"])


@cache
def game():
    return AuditContext.of(Files([]), Options())


def written(fields, style, around):
    pipe, equals, closer = style
    return around.replace("…", "{{FFaD sheet" + "".join(f"{pipe}{n}{equals}{v}" for n, v in fields) + closer)


def shown(text):
    sheet = game().assemblers["ffad"].assemble(game().reader.read(text).sheets[0])
    return {name: sheet.text(name) for name in COUNTS}


@settings(max_examples=300)
@given(FIELDS, STYLES, AROUND, st.data())
def test_the_page_is_what_its_writer_would_have_typed(others, style, around, data):
    held = data.draw(st.dictionaries(st.sampled_from(list(COUNTS)), st.sampled_from(HOLDERS)))
    order = data.draw(st.permutations([*others, *held]))
    old = {name: data.draw(st.sampled_from(["2023-01-01", "7", "−12", "+3"])) for name in held}

    def fields(figures):
        return [(n, others[n] if n in others else held[n].replace("…", figures[n])) for n in order]

    added = [(name, value) for name, value in COUNTS.items() if name not in held]
    after = with_counts(written(fields(old), style, around), COUNTS, game())
    assert after == written([*fields(COUNTS), *added], style, around)
    assert shown(after) == COUNTS
    assert with_counts(after, COUNTS, game()) == after


PIECES = [
    *OTHERS,
    "12",
    "lots",
    " ",
    "\n",
    "<!-- a -->",
    "<s>3</s>",
    "'''",
    "{{dots|2}}",
    "(May)",
    "<br>",
    "?",
    "none",
    "\nShe left in 1999.",
    "\n== Story ==\n",
    "{{BP entry|grant|bp=2}}",
    "<ref>A\nnote</ref>",
    "<div>a\nb</div>",
    "[[Category:Heroes]]",
]


@settings(max_examples=300)
@given(st.lists(st.sampled_from(PIECES), max_size=4), STYLES, st.sampled_from(["14", "-3", "2024-11-30", ""]))
def test_whatever_a_count_held_it_shows_the_figure_and_loses_at_most_one_figure(pieces, style, value):
    before = written([("name", "Wren"), ("fortune", "".join(pieces)), ("age", "3")], style, "…")
    after = with_counts(before, {"fortune": value}, game())
    assert shown(after)["fortune"] == value
    for piece in set(pieces) - {"12", "2 <!-- was 1 -->", " ", "\n"}:
        assert after.count(piece.strip()) >= before.count(piece.strip())
    assert after.count("<!-- was 1 -->") == before.count("<!-- was 1 -->")
    figure = "".join((Counter(before) - Counter(after)).elements())
    assert re.fullmatch(r"[\d\s]*", figure)
    require_nothing_lost(Text("Wren", before), Change(after, "", removes=figure))
    assert after.startswith(before[: before.index("fortune")])
    assert before[before.rindex("|") :] in after
    assert with_counts(after, {"fortune": value}, game()) == after


def test_counts_go_into_every_form_that_can_be_read():
    readable = [kind.values[0] for kind in kinds("fields", "pages", "powers")]
    for page in (p for kind in readable if "reads" in kind and "config" not in kind for p in pages(kind)):
        if "bp earned" in page:
            continue
        after = with_counts(page, COUNTS, game())
        assert shown(after) == COUNTS, page
        rest = iter(after)
        assert all(character in rest for character in page), "nothing is taken out or moved"
        before, later = (game().reader.read(text).sheets[0].fields for text in (page, after))
        assert [field[:2] for field in later if field.written not in COUNTS] == [f[:2] for f in before]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("{{S}}", "{{S | bp = 14}}"),
        ("{{S\n}}", "{{S\n| bp = 14\n}}"),
        ("{{S\n| a = 1\n| bp =\n}}", "{{S\n| a = 1\n| bp = 14\n}}"),
        ("{{S\n| a = 1\n| bp = <!-- bot -->\n}}", "{{S\n| a = 1\n| bp = 14 <!-- bot -->\n}}"),
        ("{{S | a = 1 | bp = | b = 2}}", "{{S | a = 1 | bp = 14 | b = 2}}"),
        ("{{S\n| a = 1\n| b = \n}}", "{{S\n| a = 1\n| b = \n| bp = 14\n}}"),
        ("{{S\n| a     = 1\n| place = 2\n}}", "{{S\n| a     = 1\n| place = 2\n| bp    = 14\n}}"),
        ("{{S|\na=1|\nb=2|\n}}", "{{S|\na=1|\nb=2|\nbp=14|\n}}"),
        ("{{S|a=1|b=\n== Story ==\n}}", "{{S|a=1|b=\n== Story ==\n|bp=14}}"),
        ("{{S|bp=1|bp=2}}", "{{S|bp=1|bp=14}}"),
        ("{{S|bp=<s>12</s>}}", "{{S|bp=<s>12</s> 14}}"),
        ("{{S|bp=12 BP}}", "{{S|bp=14 BP}}"),
        ("{{S|bp='''?''' <!-- ask -->}}", "{{S|bp=14 <!-- '''?''' --> <!-- ask -->}}"),
        ("{{S|bp=10<ref>start</ref> + 2}}", "{{S|bp=14}}\nbp: 10<ref>start</ref> + 2"),
        ("{{S\n| bp = 12\nShe left.\n}}\nEnd.", "{{S\n| bp = 14\n}}\nShe left.\nEnd."),
        ("{{S\n| a = 1\n| bp =\nShe left in 1999.\n}}", "{{S\n| a = 1\n| bp = 14\n}}\nShe left in 1999."),
        ("{{S\n| bp =\n12\n== Story ==\nOnce.\n}}", "{{S\n| bp = 14\n}}\n== Story ==\nOnce."),
        ("{{S|bp=12 {{E|a\n|b}}}} End.", "{{S|bp=14}}\nbp: {{E|a\n|b}}\n End."),
        ("{{S|bp=12 (ask Bob)}}", "{{S|bp=14}}\nbp: 12 (ask Bob)"),
        ("{{S|bp=4 March 2024}}", "{{S|bp=14}}"),
        ("{{S|bp=12 points}}", "{{S|bp=14 points}}"),
    ],
)
def test_particular_layouts(before, after):
    assert set_fields(before, 0, {"bp": "14"}) == after


def test_a_count_on_the_line_below_comes_up_to_its_field():
    text = "{{FFaD sheet\n| bp earned =\n17\n| combat = 1\n}}"
    assert set_fields(text, 0, {"bp earned": "18"}) == "{{FFaD sheet\n| bp earned = 18\n| combat = 1\n}}"
