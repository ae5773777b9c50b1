"""The address of a wiki's API, from what an admin typed."""

from typing import NamedTuple
from urllib.parse import urlsplit

from wikibot.errors import WikibotError


class Address(NamedTuple):
    """Where a wiki's api.php is, in the three parts that mwclient takes."""

    scheme: str
    host: str
    script_path: str

    @classmethod
    def of(cls, typed: str) -> "Address":
        """Takes the address of api.php, of index.php, or of their folder."""
        try:
            parts = urlsplit(typed.strip())
            is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
        except ValueError:
            is_address = False
        # This comes first, so that no message repeats an address with a password in it.
        if "@" in typed and (not is_address or "@" in parts.netloc):
            raise WikibotError(
                "The wiki's address holds a login. Use WIKIBOT_USERNAME and WIKIBOT_PASSWORD instead."
            )
        if not is_address:
            raise WikibotError(
                f"The wiki's address must look like https://example.org/w/api.php, not {typed}."
            )
        folder = parts.path.rstrip("/").removesuffix("/api.php").partition("/index.php")[0].rstrip("/")
        return cls(parts.scheme, parts.netloc, f"{folder}/")

    @property
    def api(self) -> str:
        return f"{self.scheme}://{self.host}{self.script_path}api.php"
