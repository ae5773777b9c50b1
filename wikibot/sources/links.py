"""Addresses of pages and edits."""

from dataclasses import dataclass
from urllib.parse import quote


@dataclass(frozen=True)
class Links:
    """Makes the addresses of one wiki's pages and edits."""

    script: str | None = None
    """The wiki's index.php. None for files."""

    def page(self, title: str) -> str | None:
        return self._to(f"title={quote(title.replace(' ', '_'), safe=':/')}")

    def diff(self, revision: int | None, since: int | None = None) -> str | None:
        if not revision:
            return None
        return self._to(
            f"oldid={since}&diff={revision}" if since and since != revision else f"diff={revision}"
        )

    def _to(self, query: str) -> str | None:
        is_web = self.script and self.script.startswith(("http://", "https://"))
        return f"{self.script}?{query}" if is_web else None
