"""Copies a whole store out of a profile, and back into one."""

import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import mkdtemp

from newsfilter_app.errors import StoreError, StoreRepairedError
from newsfilter_app.store.database import explaining_faults, open_store, rebuild_derived
from newsfilter_app.store.purge import purge


def copy_out(store: Path, copy: Path) -> None:
    """Safe while others write. The copy is checked, compact, and has no trace of deleted rows."""
    if not (os.access(store, os.W_OK) and os.access(store.parent, os.W_OK)):
        store = _writable_twin(store, copy.parent)
    with open_store(store) as db:
        db.execute("VACUUM INTO ?", [str(copy)])
    if not is_sound(copy):
        rebuild_derived(store)
        raise StoreRepairedError
    with open_store(copy) as db:
        purge(db)


def is_sound(store: Path) -> bool:
    """False for a file that is damaged, or not a store of ours."""
    try:
        with closing(sqlite3.connect(store)) as connection:
            connection.execute("SELECT 1 FROM ratings, contents LIMIT 1")
            return bool(connection.execute("PRAGMA integrity_check").fetchone()[0] == "ok")
    except sqlite3.DatabaseError:
        return False


def copy_in(copy: Path, store: Path, keep_in: Path) -> None:
    """Make `copy` the store. What was there before goes to the folder `keep_in`."""
    if not is_sound(copy):
        _mend(copy)
    with open_store(copy) as restored:  # refuses a newer format, and migrates an older one
        if store.exists():
            _set_aside(store, keep_in)
        store.touch(mode=0o600)
        with explaining_faults(store), closing(sqlite3.connect(store)) as target:
            # In one transaction, which any other program that has the store open will see.
            restored.conn.backup(target)
            target.execute("PRAGMA journal_mode = WAL")


def _mend(copy: Path) -> None:
    try:
        rebuild_derived(copy)
    except StoreError:
        raise StoreError("The store inside the backup is damaged.") from None


def _set_aside(store: Path, folder: Path) -> None:
    folder.mkdir(mode=0o700, exist_ok=True)
    if is_sound(store):
        kept = folder / store.name
        kept.touch(mode=0o600)
        with explaining_faults(store), closing(sqlite3.connect(store)) as connection:
            connection.execute("VACUUM INTO ?", [str(kept)])
    else:
        for part in store.parent.glob(f"{store.name}*"):
            part.rename(folder / part.name)


def _writable_twin(store: Path, folder: Path) -> Path:
    """SQLite must write beside a store even to read it."""
    twin = Path(mkdtemp(dir=folder), store.name)
    for part in filter(Path.exists, (store, store.with_name(f"{store.name}-wal"))):
        shutil.copyfile(part, twin.with_name(part.name))
    return twin
