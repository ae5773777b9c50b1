"""Generated pages, read by the bot and by a real MediaWiki. For a longer run, set PARSER_PAGES."""

import os
import random
import re
from collections import Counter
from html.parser import HTMLParser
from xml.etree import ElementTree

from wikibot.auditing.context import AuditContext
from wikibot.config.options import Options
from wikibot.games.model import level_of
from wikibot.sources.opening import open_source
from wikibot.wikitext.calls import argument_name, without_comments

PAGES = int(os.environ.get("PARSER_PAGES", 200))
FOOTNOTES = (
    "$wgHooks['ParserFirstCallInit'][] = fn ($parser) => $parser->setHook('ref', fn () => ' ') || true;"
)
ECHO = '<div id="combat">{{{combat|}}}<span id="end"></span></div>'

NAMES = ["FFaD sheet", "FFaD_sheet", " fFaD sheet\n", "Template:FFaD sheet", "FFaD sheet<!-- v2 -->\n"]
FIELDS = ["name", "age", "story", "craft", "race", "portrait"]
RANKS = ["1", "2", "+2", "-1", "–1", "&minus;2", "0"]
WRAPPINGS = [
    *(
        "'''…'''",
        "''…",
        "<b>…</b>",
        "<i>…",
        "<s>1</s> …",
        "…<del>0</del>",
        "<nowiki>…</nowiki>",
        "[[Ranks|…]]",
    ),
    *(
        "… <!-- 1 | x = } -->",
        "…<ref>1|a=b</ref>",
        "&nbsp;…\u200e",
        "<span style='color:red'>…</span>",
        "\n…",
    ),
    *("<includeonly>1</includeonly>…", "<noinclude>…</noinclude>", "…<br>", "<s>…</s>", "…[[Category:A]]"),
]
NOISE = [
    *("{{", "}}", "{{{", "}}}", "{", "}", "[[", "]]", "[", "]", "|", "=", "-{", "}-", "-", "{|", "|}", "|-"),
    *(
        "<!--",
        "-->",
        "<nowiki>",
        "</nowiki>",
        "<nowiki/>",
        "<pre>",
        "</pre>",
        "<ref>",
        "</REF >",
        "<ref a='|'",
    ),
    *(
        "<includeonly>",
        "</includeonly>",
        "<noinclude>",
        "</noinclude >",
        "<b>",
        "</b>",
        "<s>",
        "</s>",
        "<",
        ">",
    ),
    *(
        "\n",
        "\n=",
        "\n== Story ==\n",
        "\n== a | b",
        " ",
        "''",
        "'''",
        "5'6''",
        "Wren",
        "1",
        "\u00a0",
        "&amp;",
    ),
    *(
        "[[a|b=c]]",
        "{{a|b=c}}",
        "{{{a|b}}}",
        "<!-- | -->",
        "<gallery>a|b</gallery>",
        "[http://a.example b|c]",
    ),
]


def generated(seed):
    choose = random.Random(seed)
    rank = choose.choice(RANKS)
    for wrapping in choose.choices(WRAPPINGS, k=choose.randint(0, 2)):
        rank = wrapping.replace("…", rank)
    fields = [(name, choose.choice(RANKS) if name == "craft" else "Fae") for name in choose.sample(FIELDS, 3)]
    fields.insert(choose.randint(0, 3), ("combat", rank))
    pipe, equals = choose.choice([("|", "="), ("\n| ", " = "), (" | ", "= ")])
    parts = ["Wren. ", "{{" + choose.choice(NAMES)]
    for name, value in fields:
        parts += [pipe, name, equals, value]
    parts += ["}}", "\nThe end."]
    for _ in range(choose.randint(0, 4)):
        parts.insert(choose.randint(0, len(parts)), "".join(choose.choices(NOISE, k=choose.randint(1, 2))))
    return "".join(parts)


def source_of(node):
    """The wikitext of a node of the preprocessor's tree."""
    inside = (node.text or "") + "".join(source_of(child) + (child.tail or "") for child in node)
    if node.tag == "ext":
        opening = f"<{node.findtext('name')}{node.findtext('attr')}"
        inner = node.findtext("inner")
        return f"{opening}/>" if inner is None else f"{opening}>{inner}{node.findtext('close', '')}"
    return {"template": "{{%s}}", "tplarg": "{{{%s}}}", "part": "|%s"}.get(node.tag, "%s") % inside


def fields_in(template):
    for part in template.findall("part"):
        name, value = part.find("name"), source_of(part.find("value")).strip()
        if "index" not in name.attrib:
            yield argument_name(source_of(name)), value
        elif without_comments(value).strip():
            yield name.get("index"), value


class ShownRank(HTMLParser):
    """The text in the echoing template, less what the value itself strikes out."""

    def __init__(self, html):
        super().__init__()
        self.text, self.struck = "", 0
        self.feed(html.partition('<div id="combat">')[2].partition('<span id="end">')[0])

    def handle_starttag(self, tag, attrs):
        self.struck += tag in ("s", "del")

    def handle_endtag(self, tag):
        self.struck -= tag in ("s", "del")

    def handle_data(self, data):
        self.text += "" if self.struck > 0 else data


def test_each_generated_page_is_read_as_the_wiki_reads_it_or_is_a_finding(wiki):
    wiki.configure(FOOTNOTES)
    wiki["Admin"].save("Template:FFaD sheet", ECHO)
    options = Options(wiki=wiki.api)
    game = AuditContext.of(open_source(options), options)
    outcomes, wrong = Counter(), []
    for seed in range(PAGES):
        page = generated(seed)
        parsed = wiki["Admin"].call(
            "parse", text=page, title="Wren", prop="text|parsetree|templates", disablelimitreport=1
        )["parse"]
        outcome = compared(game, page, parsed)
        outcomes[outcome] += 1
        wrong += [(outcome, seed, page)] if outcome.startswith("WRONG") else []
    print(dict(outcomes))
    assert not wrong, "\n".join(map(repr, wrong))
    assert outcomes["the same fields and rank"] > PAGES / 4
    assert outcomes["a finding"] > PAGES / 10


def compared(game, page, parsed):
    content = game.reader.read(page)
    theirs = [
        list(fields_in(template))
        for template in ElementTree.fromstring(parsed["parsetree"]).iter("template")
        if game.vocabulary.role_of(without_comments(source_of(template.find("title"))).strip())
    ]
    if [[(field.written, field.raw.strip()) for field in use.fields] for use in content.sheets] != theirs:
        return "WRONG: other fields"
    is_used = any(template["title"] == "Template:FFaD sheet" for template in parsed["templates"])
    if content.damage:
        return "a finding"
    if not theirs:
        return "WRONG: a sheet that the bot misses" if is_used else "no sheet for either"
    sheet = game.assemblers["ffad"].assemble(content.sheets[0])
    if any(finding.code != "stray-text" for finding in sheet.findings):
        return "a finding"
    if 'id="combat"' not in parsed["text"]:
        return "the same fields, inside a template that does not show them"
    shown = re.sub("[–−]", "-", re.sub(r"[\s\u200e]", "", ShownRank(parsed["text"]).text))
    numbers = [int(number) for number in re.findall(r"-?\d+", shown)] or [0]
    is_same = numbers == [level_of(sheet.build, ("skill", "combat"))]
    return "the same fields and rank" if is_same else f"WRONG: the wiki shows {shown}"
