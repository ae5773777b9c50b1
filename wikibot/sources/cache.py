"""The local cache: one SQLite file for each wiki. It may be deleted at any time."""

import logging
import sqlite3
import zlib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from hashlib import sha1
from pathlib import Path

from wikibot import resources

log = logging.getLogger(__name__)
_KEYS_PER_QUERY = 500
_SCHEMA = (
    "CREATE TABLE IF NOT EXISTS items (kind, edition, key, checksum, value, PRIMARY KEY (kind, edition, key))"
)


class CacheDamaged(Exception):
    """The job starts again with an empty cache."""


@cache
def program_edition() -> str:
    """Changes with any change to the program, released or not."""
    digest = sha1(usedforsecurity=False)
    for file in sorted(resources.PACKAGE.rglob("*.py")):
        digest.update(file.read_bytes())
    return digest.hexdigest()


@contextmanager
def _guarded() -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise CacheDamaged(str(error)) from error


class Cache:
    def __init__(self, path: Path | None) -> None:
        """With no path, it lasts only as long as the process."""
        self._path = path
        self._connection: sqlite3.Connection | None = None

    def table(self, kind: str, *depends_on: object) -> "Table":
        """What was stored under other dependencies, or by another version of the bot, is dropped."""
        edition = sha1(repr((program_edition(), depends_on)).encode(), usedforsecurity=False).hexdigest()[:16]
        with _guarded(), self._connect() as connection:
            others = "FROM items WHERE kind = ? AND edition != ?"
            if connection.execute(f"SELECT 1 {others} LIMIT 1", (kind, edition)).fetchone():
                connection.execute(f"DELETE {others}", (kind, edition))
        return Table(connection, kind, edition)

    def replacement(self, *, on_disk: bool) -> "Cache":
        if self._connection:
            self._connection.close()
        if not on_disk or not self._path:
            log.warning("The cache %s cannot be used, so this run goes without.", self._path)
            return Cache(None)
        try:
            self._path.unlink(missing_ok=True)
        except OSError:
            return self.replacement(on_disk=False)
        return Cache(self._path)

    def _connect(self) -> sqlite3.Connection:
        if self._connection is None:
            try:
                if self._path:
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                    # It may hold a private wiki's pages.
                    self._path.touch(mode=0o600)
            except OSError as error:
                raise CacheDamaged(str(error)) from error
            self._connection = sqlite3.connect(self._path or ":memory:", timeout=30)
            # Every value has a checksum, so a crash can cost no more than a fresh start.
            self._connection.execute("PRAGMA synchronous = OFF")
            self._connection.execute(_SCHEMA)
        return self._connection


class Table:
    def __init__(self, connection: sqlite3.Connection, kind: str, edition: str) -> None:
        self._connection, self._name = connection, (kind, edition)

    def get(self, key: str) -> bytes | None:
        return self._select("AND key = ?", key).get(key)

    def each(self, keys: Sequence[str]) -> Iterator[bytes | None]:
        """The same as `get` for each key, in far fewer queries."""
        for start in range(0, len(keys), _KEYS_PER_QUERY):
            batch = keys[start : start + _KEYS_PER_QUERY]
            yield from map(self._select(f"AND key IN ({','.join('?' * len(batch))})", *batch).get, batch)

    def everything(self) -> dict[str, bytes]:
        return self._select("")

    def keys(self) -> set[str]:
        with _guarded():
            rows = self._connection.execute(
                "SELECT key FROM items WHERE kind = ? AND edition = ?", self._name
            )
            return {key for (key,) in rows}

    def put(self, values: Mapping[str, bytes]) -> None:
        rows = [(*self._name, key, _checksum(key, value), value) for key, value in values.items()]
        if rows:
            with _guarded(), self._connection:
                self._connection.executemany("INSERT OR REPLACE INTO items VALUES (?, ?, ?, ?, ?)", rows)

    def remove(self, keys: set[str]) -> None:
        if keys:
            with _guarded(), self._connection:
                rows = [(*self._name, key) for key in keys]
                self._connection.executemany(
                    "DELETE FROM items WHERE kind = ? AND edition = ? AND key = ?", rows
                )

    def _select(self, condition: str, *arguments: str) -> dict[str, bytes]:
        query = f"SELECT key, checksum, value FROM items WHERE kind = ? AND edition = ? {condition}"
        with _guarded():
            rows = self._connection.execute(query, (*self._name, *arguments)).fetchall()
        if not all(
            isinstance(value, bytes) and checksum == _checksum(key, value) for key, checksum, value in rows
        ):
            raise CacheDamaged("a value does not match its checksum")
        return {key: value for key, _, value in rows}


def _checksum(key: object, value: bytes) -> int:
    return zlib.crc32(value, zlib.crc32(str(key).encode()))
