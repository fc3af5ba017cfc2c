"""The program library on disk: SQLite, in which every change is one transaction."""

import sqlite3
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Annotated, Literal

import msgspec
from msgspec import Meta, Struct, structs

from vpl import words
from vpl.errors import SetupError
from vpl.folders import data_folder, read_text

Origin = Literal["seed", "learned", "corrected"]

# Append only: a library at version N is brought up to date by the statements after the Nth.
_MIGRATIONS = (
    """CREATE TABLE entries (
        id INTEGER PRIMARY KEY AUTOINCREMENT, key TEXT NOT NULL, question TEXT NOT NULL, program TEXT NOT NULL,
        together INTEGER NOT NULL, type TEXT NOT NULL, llm TEXT NOT NULL, specs TEXT NOT NULL, origin TEXT NOT NULL,
        doubt REAL NOT NULL, UNIQUE (key, together, llm)
    )""",
)
_WAIT_SECONDS = 30


class Entry(Struct, frozen=True, forbid_unknown_fields=True):
    question: str
    program: str
    together: Annotated[int, Meta(ge=0, lt=1 << 31)] = 0
    type: str = ""
    llm: str = ""
    """The LLM that wrote it, or nothing for a seed."""
    specs: str = ""
    origin: Origin = "learned"
    doubt: float = 0.0
    """The weight of the feedback against it."""
    id: int = 0


class _Exported(Entry, frozen=True):
    format: Literal[1] = 1


_COLUMNS = ", ".join(Entry.__struct_fields__)


def library_path() -> Path:
    return data_folder() / "library.sqlite"


def is_better(new: Entry, old: Entry) -> bool:
    """The selector. A user's correction yields only to another; otherwise the program with less against it stays."""
    if "corrected" in (new.origin, old.origin):
        return new.origin == "corrected"
    return new.doubt < old.doubt or new.specs != old.specs


class Library:
    """With no path, it lives in memory."""

    def __init__(self, path: Path | None) -> None:
        self.path = path
        self._memory = None if path else sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)

    @contextmanager
    def _transaction(self, writing: bool) -> Iterator[sqlite3.Connection]:
        try:
            if self.path:
                self.path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            connection = self._memory or sqlite3.connect(str(self.path), _WAIT_SECONDS, isolation_level=None)
            try:
                with connection:
                    is_current = connection.execute("PRAGMA user_version").fetchone()[0] == len(_MIGRATIONS)
                    connection.execute("BEGIN" if is_current and not writing else "BEGIN IMMEDIATE")
                    self._migrate(connection)
                    yield connection
            finally:
                if self.path:
                    connection.close()
        except (sqlite3.Error, OSError, msgspec.ValidationError) as error:
            raise SetupError(f"cannot use the program library {self.path}: {error}") from error

    def _migrate(self, connection: sqlite3.Connection) -> None:
        [version] = connection.execute("PRAGMA user_version").fetchone()
        if version > len(_MIGRATIONS):
            raise SetupError(f"the program library {self.path} is from a newer vpl (format {version}). Upgrade vpl")
        for number, statement in enumerate(_MIGRATIONS[version:], version + 1):
            connection.execute(statement)
            connection.execute(f"PRAGMA user_version = {number}")

    def entries(self) -> list[Entry]:
        with self._transaction(writing=False) as connection:
            return _select(connection, "ORDER BY id")

    def seed(self, mark: str, seeds: Callable[[], list[Entry]]) -> None:
        """Replace the seeds, unless those there came from the same specs."""
        query = "SELECT specs FROM entries WHERE origin = 'seed' LIMIT 1"
        with self._transaction(writing=False) as connection:
            if connection.execute(query).fetchone() == (mark,):
                return
        with self._transaction(writing=True) as connection:
            connection.execute("DELETE FROM entries WHERE origin = 'seed'")
            for entry in seeds():
                _put(connection, entry)

    def offer(self, entries: Iterable[Entry]) -> int:
        """Keep each entry for whose question and LLM there is no better one. Gives the number kept."""
        with self._transaction(writing=True) as connection:
            kept = 0
            for entry in entries:
                rivals = _select(
                    connection,
                    "WHERE key = ? AND together = ? AND llm = ?",
                    words.identity(entry.question),
                    entry.together,
                    entry.llm,
                )
                if all(is_better(entry, old) for old in rivals):
                    _put(connection, entry)
                    kept += 1
            return kept

    def doubt(self, entry: Entry, doubt: float) -> None:
        """Record the feedback that a learned program has had since."""
        with self._transaction(writing=True) as connection:
            connection.execute("UPDATE entries SET doubt = ? WHERE id = ? AND origin = 'learned'", (doubt, entry.id))

    def remove(self, ids: list[int]) -> None:
        with self._transaction(writing=True) as connection:
            for one in dict.fromkeys(ids):
                if not 0 < one < 1 << 63 or not connection.execute("DELETE FROM entries WHERE id = ?", (one,)).rowcount:
                    raise SetupError(f"the library has no entry {one}, so nothing was removed")

    def exported(self) -> str:
        """JSON Lines, without the seeds."""
        own = (structs.asdict(entry) for entry in self.entries() if entry.origin != "seed")
        return "".join(msgspec.json.encode(_Exported(**fields)).decode() + "\n" for fields in own)


def read_entries(path: Path) -> list[Entry]:
    entries = []
    for number, line in enumerate(read_text(path).split("\n"), 1):
        try:
            if line.strip():
                fields = structs.asdict(msgspec.json.decode(line, type=_Exported))
                entries.append(Entry(**{name: value for name, value in fields.items() if name != "format"}))
        except msgspec.MsgspecError as error:
            raise SetupError(f"{path}, line {number}, is not a library entry: {error}") from error
    return entries


def _select(connection: sqlite3.Connection, clause: str, *values: object) -> list[Entry]:
    with closing(connection.execute(f"SELECT {_COLUMNS} FROM entries {clause}", values)) as rows:
        return [msgspec.convert(dict(zip(Entry.__struct_fields__, row, strict=True)), Entry) for row in rows]


def _put(connection: sqlite3.Connection, entry: Entry) -> None:
    values = (words.identity(entry.question), *structs.astuple(entry)[:-1], None)
    connection.execute(
        f"INSERT OR REPLACE INTO entries (key, {_COLUMNS}) VALUES ({', '.join('?' * len(values))})", values
    )
