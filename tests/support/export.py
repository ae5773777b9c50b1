"""Writes Special:Export XML for invented histories."""

from itertools import count
from xml.sax.saxutils import escape, quoteattr

from wikibot.wikitext.titles import Titles

_HEAD = """\
<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <sitename>Example</sitename>
    <base>https://wiki.example.org/index.php/Main_Page</base>
    <generator>MediaWiki 1.39.17</generator>
    <case>first-letter</case>
  </siteinfo>
"""


def export_xml(pages):
    """`pages` is {title: [(timestamp, user, text), ...]}, oldest first. A bare date means noon."""
    ordered = sorted(
        (_full(when), title, n) for title, history in pages.items() for n, (when, *_) in enumerate(history)
    )
    ids = dict(zip(((title, n) for _, title, n in ordered), count(1), strict=False))
    parts = [_HEAD]
    for page_id, (title, history) in enumerate(pages.items(), 1):
        parts.append(
            f"  <page>\n    <title>{escape(title)}</title>\n    <ns>{Titles().split(title)[0]}</ns>\n"
        )
        parts.append(f"    <id>{page_id}</id>\n")
        if history[-1][2].startswith("#REDIRECT [["):
            parts.append(f"    <redirect title={quoteattr(history[-1][2][12:-2])} />\n")
        for n, (when, user, text) in enumerate(history):
            parent = f"      <parentid>{ids[title, n - 1]}</parentid>\n" if n else ""
            model, form = (
                ("json", "application/json") if title.endswith(".json") else ("wikitext", "text/x-wiki")
            )
            parts.append(
                f"    <revision>\n      <id>{ids[title, n]}</id>\n{parent}"
                f"      <timestamp>{_full(when)}</timestamp>\n"
                f"      <contributor><username>{escape(user)}</username></contributor>\n"
                f"      <model>{model}</model>\n      <format>{form}</format>\n"
                f'      <text xml:space="preserve">{escape(text)}</text>\n    </revision>\n'
            )
        parts.append("  </page>\n")
    return "".join([*parts, "</mediawiki>\n"])


def _full(when):
    return when if "T" in when else f"{when}T12:00:00Z"
