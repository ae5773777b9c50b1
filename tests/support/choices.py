"""Follows the links that staff are offered: on a real wiki through its edit form, or on paper."""

import html
import re
from urllib.parse import parse_qs, urljoin, urlsplit

from wikibot.model.decisions import subject_line

_LINK = re.compile(r'<a [^>]*href="([^"]*preloadparams[^"]*)"[^>]*>(.*?)</a>')


def on_paper(person, decision, title=None, **blanks):
    """Save what a decision's link would: its heading, and its text with these blanks filled in."""
    text = decision.text
    for name, value in blanks.items():
        text = text.replace(f"|{name}=|", f"|{name}={value}|", 1)
    return person.append(title or decision.page.title, f"\n== {subject_line(decision.words)} ==\n\n{text}")


def the_link(links, words):
    """The address of the one link whose label starts with these words."""
    found = {address for (_, label), address in links.items() if label.startswith(words)}
    assert len(found) == 1, (words, list(links))
    return found.pop()


def links_on(wiki, title):
    """The address of each such link on a page, by the page that it edits and by its label."""
    found = {}
    for href, label in _LINK.findall(wiki.html(title)):
        address = urljoin(wiki.api, html.unescape(href))
        target = parse_qs(urlsplit(address).query)["title"][0].replace("_", " ")
        found[target, html.unescape(label)] = address
    return found


def follow(person, address, change=lambda text: text):
    """Open a link and press Save, as a browser would. Returns what was in the edit box."""
    form = person._session.get(address, timeout=60).text
    box = html.unescape(re.search(r"(?s)<textarea[^>]*wpTextbox1[^>]*>(.*?)</textarea>", form)[1])
    fields = {"wpTextbox1": change(box), "wpSave": "Save"}
    for tag in re.findall(r"<input [^>]*>", form[form.index('id="editform"') :].partition("</form>")[0]):
        attributes = dict(re.findall(r'(\w+)=["\']([^"\']*)', tag))
        if attributes.get("type") == "hidden" or attributes.get("name") == "wpSummary":
            fields[attributes["name"]] = html.unescape(attributes.get("value", ""))
    action = html.unescape(re.search(r'<form [^>]*id="editform"[^>]*action="([^"]*)"', form)[1])
    reply = person._session.post(urljoin(address, action), data=fields, allow_redirects=False, timeout=60)
    assert reply.status_code == 302, reply.text[reply.text.find("mw-content-text") :]
    return box.strip()
