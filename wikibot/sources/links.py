"""Addresses of pages and edits."""

from dataclasses import dataclass
from urllib.parse import urlencode


@dataclass(frozen=True)
class Links:
    script: str | None = None
    """The wiki's index.php. None for files."""

    def page(self, title: str) -> str | None:
        return self._to(title=title.replace(" ", "_"))

    def diff(self, revision: int | None, since: int | None = None) -> str | None:
        if not revision:
            return None
        return (
            self._to(oldid=since, diff=revision) if since and since != revision else self._to(diff=revision)
        )

    def _to(self, **query: object) -> str | None:
        is_web = self.script and self.script.startswith(("http://", "https://"))
        return f"{self.script}?{urlencode(query, safe=':/')}" if is_web else None
