"""What a reader sees of some wikitext on the real wiki."""

import html
import re

_JUNK = ("{{", "}}", "[[", "Expression error", 'class="error"', "templatedata", "&lt;", "<pre", "UNIQ-")


def parsed(wiki, text, title="Wren"):
    properties = "text|links|templates|categories|externallinks|sections|properties|images"
    reply = wiki["Admin"].call("parse", text=text, title=title, prop=properties, disablelimitreport=1)
    return reply["parse"]


def visible(markup):
    """The text of some HTML, with one space between blocks."""
    spaced = re.sub(r"</?(?:div|p|li|br|t[dh]|h\d)\b[^>]*>", " ", markup)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", "", spaced)).split())


def junk_in(markup):
    """Signs of a template that went wrong."""
    return [sign for sign in (*_JUNK, "<p><br") if sign in markup]


def replace_extension(wiki, name, other=None):
    settings = wiki.folder / "LocalSettings.php"
    load = "wfLoadExtension( '{}' );".format
    assert load(name) in settings.read_text()
    settings.write_text(settings.read_text().replace(load(name), load(other) if other else ""))
    # Otherwise the wiki rebuilds the message cache, which every test's wiki shares.
    wiki.configure("$wgLocalisationCacheConf['manualRecache'] = true;")
