"""The local cache: one SQLite file for each wiki. It may be deleted at any time."""

import logging
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from hashlib import sha1
from pathlib import Path
from typing import Any

from wikibot import resources

log = logging.getLogger(__name__)
_KEYS_PER_QUERY = 500
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS items (kind, edition, key, checksum, value, PRIMARY KEY (kind, edition, key))"
)


@cache
def _program_digest() -> str:
    """A digest that changes with any change to the program, released or not."""
    digest = sha1(usedforsecurity=False)
    for file in sorted(resources.PACKAGE.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()


class Cache:
    """Keeps values between runs. It never raises an error: whatever is damaged is simply not found.

    A file that SQLite cannot use is replaced by an empty one. If that fails too, values are kept in memory.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._connection: sqlite3.Connection | None = None

    def table(self, kind: str, *depends_on: object) -> "CacheTable":
        """The values of one kind. Those stored with other dependencies or by other code are dropped."""
        edition = sha1(repr((_program_digest(), depends_on)).encode(), usedforsecurity=False).hexdigest()[:16]
        others = "FROM items WHERE kind = ? AND edition != ?"
        if self.execute(f"SELECT 1 {others} LIMIT 1", [(kind, edition)]):
            self.execute(f"DELETE {others}", [(kind, edition)])
        return CacheTable(self, kind, edition)

    def execute(self, sql: str, arguments: Sequence[Sequence[object]]) -> list[Any]:
        """Run a statement once for each row of arguments, in one transaction, and return what it selects."""
        for is_retry in (False, True):
            try:
                if is_retry:
                    self._path.unlink(missing_ok=True)
                return self._execute(sql, arguments)
            # SQLite quotes a damaged schema in its message, which Python may then be unable to decode.
            except (sqlite3.Error, UnicodeDecodeError, OSError) as error:
                log.info("Starting again with an empty cache: %s", error)
                if self._connection:
                    self._connection.close()
                self._connection = None
        log.warning("The cache %s cannot be used, so this run goes without.", self._path)
        self._connect(":memory:")
        return self._execute(sql, arguments)

    def _execute(self, sql: str, arguments: Sequence[Sequence[object]]) -> list[Any]:
        if self._connection is None:
            self._path.parent.mkdir(parents=True, exist_ok=True)
            # It may hold a private wiki's pages.
            self._path.touch(mode=0o600)
        with self._connection or self._connect(self._path) as connection:
            return [row for values in arguments for row in connection.execute(sql, values)]

    def _connect(self, path: Path | str) -> sqlite3.Connection:
        self._connection = sqlite3.connect(path, timeout=30)
        # Every value has a checksum, so a crash can cost no more than a fresh start.
        self._connection.execute("PRAGMA synchronous = OFF")
        self._connection.execute(_SCHEMA)
        return self._connection


class CacheTable:
    """The cached values of one kind, by key. A value that does not match its checksum counts as absent."""

    def __init__(self, cache: Cache, kind: str, edition: str) -> None:
        self._cache, self._name = cache, (kind, edition)

    def get(self, key: str) -> bytes | None:
        return next(self.each([key]))

    def each(self, keys: Sequence[str]) -> Iterator[bytes | None]:
        """The same as `get` for each key, in far fewer queries."""
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            batch = keys[start : start + _KEYS_PER_QUERY]
            yield from map(self._select(f"AND key IN ({','.join('?' * len(batch))})", *batch).get, batch)

    def everything(self) -> dict[str, bytes]:
        return self._select("")

    def put(self, values: Mapping[str, bytes]) -> None:
        rows = [(*self._name, key, _checksum(key, value), value) for key, value in values.items()]
        self._cache.execute("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)", rows)

    def remove(self, keys: Iterable[str]) -> None:
        rows = [(*self._name, key) for key in keys]
        self._cache.execute("DELETE FROM items WHERE kind = ? AND edition = ? AND key = ?", rows)

    def clear(self) -> None:
        self._cache.execute("DELETE FROM items WHERE kind = ? AND edition = ?", [self._name])

    def _select(self, condition: str, *keys: str) -> dict[str, bytes]:
        query = f"SELECT key, checksum, value FROM items WHERE kind = ? AND edition = ? {condition}"
        return {
            key: value
            for key, checksum, value in self._cache.execute(query, [(*self._name, *keys)])
            if isinstance(value, bytes) and checksum == _checksum(key, value)
        }


def _checksum(key: object, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(str(key).encode()))
