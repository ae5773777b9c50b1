"""What a test wiki was asked, as the wiki itself records it."""

import json
from contextlib import contextmanager

_RECORD = """
if (PHP_SAPI === 'cli-server') {
    $asked = array_diff_key($_GET + $_POST, array_flip(['text', 'token', 'lgpassword', 'password']));
    file_put_contents(__DIR__ . '/requests.log', json_encode((object)$asked) . "\\n", FILE_APPEND);
}
"""


class Traffic(list):
    """Each request's parameters."""

    @property
    def for_text(self):
        return [
            asked
            for asked in self
            if any("content" in asked[key].split("|") for key in asked if key.endswith("rvprop"))
        ]

    @property
    def revisions_fetched(self):
        return [int(id) for asked in self.for_text if "revids" in asked for id in asked["revids"].split("|")]

    @property
    def edits(self):
        return [asked for asked in self if asked.get("action") == "edit"]


@contextmanager
def recorded(wiki):
    """The list is filled when the block ends."""
    settings, log, traffic = wiki.folder / "extra.php", wiki.folder / "requests.log", Traffic()
    before = settings.read_text()
    log.write_text("")
    settings.write_text(before + _RECORD)
    try:
        yield traffic
    finally:
        settings.write_text(before)
        traffic += map(json.loads, log.read_text().splitlines())
