"""Damage to what is derived is repaired. Other damage is named, and spoils no backup."""

import sqlite3
from contextlib import closing
from random import Random

import pytest

from newsfilter_app.sync.accounts import demo


@pytest.fixture
def before(cli, profile):
    demo.fill(profile)
    cli("rate", "--up", *range(1, 9), "--down", *range(9, 17))
    return listed(cli)


def listed(cli):
    return [(i["id"], i["rating"]) for i in cli("list", "--all", "--order", "date", "--json").json]


def damage(profile, table, seed):
    """Overwrite 64 bytes: for an even seed at the start of a page, and else inside one."""
    chance = Random(seed)
    with closing(sqlite3.connect(profile.store_path)) as store:
        store.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        pages = store.execute(
            "SELECT pgoffset, pgsize FROM dbstat WHERE name = ?", [table]
        ).fetchall()
    start, size = chance.choice(pages)
    with profile.store_path.open("r+b") as file:
        file.seek(start + (chance.randrange(size // 2, size - 64) if seed % 2 else 0))
        file.write(chance.choice([b"\xff" * 64, chance.randbytes(64)]))


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize("table", ["features", "trained"])
def test_listing_and_rating_go_on_after_damage_to_derived_data(cli, profile, before, table, seed):
    damage(profile, table, seed)
    assert listed(cli) == before
    assert cli("rate", "--up", 20).status == 0
    assert cli("list", "--json").json[0]["score"] > 0


@pytest.mark.parametrize("table", ["features", "search_data"])
def test_a_backup_of_damaged_derived_data_is_whole(cli, profile, before, tmp_path, table):
    found = cli("list", "--all", "--search", "the", "--json").json
    damage(profile, table, seed=0)
    assert cli("backup", tmp_path / "copy.zip").status == 0
    assert cli("restore", tmp_path / "copy.zip").status == 0
    assert listed(cli) == before
    assert cli("list", "--all", "--search", "the", "--json").json == found != []


@pytest.mark.usefixtures("before")
@pytest.mark.parametrize("table", ["ratings", "versions", "items_by_group"])
def test_other_damage_leaves_the_store_and_an_older_backup_as_they_are(
    cli, profile, tmp_path, table
):
    cli("backup", copy := tmp_path / "copy.zip")
    damage(profile, table, seed=0)
    files = copy.read_bytes(), profile.store_path.read_bytes()
    run = cli("backup", copy)
    assert (run.status, "it is damaged" in run.err) == (1, True)
    assert (copy.read_bytes(), profile.store_path.read_bytes()) == files
