"""Opens a profile's SQLite file, and gives the other modules transactions and times."""

import json
import sqlite3
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import overload

from sqlite_utils import Database as Database

from newsfilter_app.errors import DamagedStoreError, StoreError, StoreRepairedError
from newsfilter_app.store import repair
from newsfilter_app.store.markup import pack_html, text_in, with_text
from newsfilter_app.store.migrations import apply_all, create, migrate
from newsfilter_app.store.search import searchable

AMONG_IDS = "IN (SELECT value FROM json_each(?))"  # its parameter comes from `as_json`
_WAIT_FOR_WRITER_SECONDS = 30
_LOG_KEPT_BYTES = 2**20  # of the write-ahead log, which a large sync blows up
_CACHE_WHILE_FETCHING_KIB = 32_000
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program has kept it locked for too long",
    sqlite3.SQLITE_CANTOPEN: "it cannot be opened. Check that you may write to its folder",
    sqlite3.SQLITE_FULL: "the disk is full. Free some space and try again",
    sqlite3.SQLITE_IOERR: "the disk could not be read or written. It may be full",
    sqlite3.SQLITE_READONLY: "it is read-only. Check that you may write to its folder",
}


def connect(path: Path) -> Database:
    """Open the store, creating or migrating it as needed. One thread uses one connection."""
    try:
        if not path.exists():
            with explaining_faults(path):
                create(path)
    except OSError as error:
        raise StoreError(f"Cannot create {path}: {error.strerror}.") from error
    if not path.stat().st_size:  # SQLite would take it for a new store
        raise DamagedStoreError(path)
    with explaining_faults(path):
        db = Database(_connection(path), execute_plugins=False)
        try:
            migrate(db, path)
        except BaseException:
            db.close()
            raise
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")  # what is deleted does not linger in the file
        db.execute(f"PRAGMA journal_size_limit = {_LOG_KEPT_BYTES}")
    return db


def store_in_memory() -> Database:
    """An empty store that leaves nothing on disk."""
    db = Database(_connection(":memory:"), execute_plugins=False)
    apply_all(db)
    db.execute("PRAGMA foreign_keys = ON")
    return db


@contextmanager
def open_store(path: Path) -> Iterator[Database]:
    with connect(path) as db, explaining_faults(path):
        yield db


@contextmanager
def transaction(db: Database) -> Iterator[None]:
    """Write all or nothing. Inside another transaction, it is a part of that one."""
    if db.conn.in_transaction:
        yield
        return
    with explaining_faults(db):
        # A deferred transaction would fail at its first write instead of waiting its turn.
        db.execute("BEGIN IMMEDIATE")
        try:
            yield
            db.commit()
        except BaseException:
            db.rollback()
            raise


@contextmanager
def explaining_faults(store: Path | Database) -> Iterator[None]:
    """Turn a fault of the disk or the file into advice. Faults in our SQL pass unchanged."""
    try:
        yield
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
            rebuild_derived(store)
            raise StoreRepairedError from error
        if code not in _CAUSES:
            raise
        raise StoreError(f"Cannot use {_path_of(store)}: {_CAUSES[code]}.") from error


def rebuild_derived(store: Path | Database) -> None:
    """Raises `DamagedStoreError` if the damage lies in what cannot be rebuilt."""
    with closing(_connection(path := _path_of(store))) as connection:
        if not repair.rebuild(connection):
            raise DamagedStoreError(path)


def commit_without_waiting(db: Database) -> None:
    """For what can be had again: a power cut may then cost this connection's last commits."""
    db.execute("PRAGMA synchronous = NORMAL")


def spare_the_disk(db: Database) -> None:
    """For a connection that stores a great deal, all of which can be fetched again."""
    commit_without_waiting(db)
    db.execute("PRAGMA wal_autocheckpoint = 8000")
    db.execute(f"PRAGMA cache_size = -{_CACHE_WHILE_FETCHING_KIB}")


def change_counter(db: Database) -> int:
    """A number that changes whenever another connection has written."""
    return int(db.execute("PRAGMA data_version").fetchone()[0])


def as_json(ids: Iterable[int]) -> str:
    return json.dumps(list(map(int, ids)))


def to_seconds(moment: datetime | None) -> int | None:
    return None if moment is None else int(moment.timestamp())


@overload
def from_seconds(seconds: float) -> datetime: ...
@overload
def from_seconds(seconds: None) -> None: ...
def from_seconds(seconds: float | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)


def _connection(path: Path | str) -> sqlite3.Connection:
    connection = sqlite3.connect(path, timeout=_WAIT_FOR_WRITER_SECONDS, isolation_level=None)
    connection.row_factory = sqlite3.Row
    for function in (searchable, text_in, pack_html, with_text):  # which the schema calls
        connection.create_function(function.__name__, -1, function, deterministic=True)
    return connection


def _path_of(store: Path | Database) -> Path:
    if isinstance(store, Path):
        return store
    return Path(store.execute("PRAGMA database_list").fetchone()["file"])
