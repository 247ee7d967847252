import json
import lzma

import pytest

from newsfilter_app.store import evidence, migrations
from newsfilter_app.store.database import open_store
from tests.support.store_formats import FORMATS, what_is_stored


@pytest.mark.parametrize("kept", sorted(FORMATS.glob("*.json")), ids=lambda path: path.stem)
def test_a_store_of_a_released_format_opens_whole(kept, profile, tmp_path):
    profile.folder.mkdir(parents=True)
    profile.store_path.write_bytes(lzma.decompress(kept.with_suffix(".sqlite.xz").read_bytes()))

    assert what_is_stored(tmp_path / "data") == json.loads(kept.read_text())
    with open_store(profile.store_path) as old, open_store(tmp_path / "new.sqlite") as new:
        assert set(old.schema.split(";")) == set(new.schema.split(";")), "a released step changed"


def test_the_current_format_is_kept():
    assert (FORMATS / f"{migrations.SCRIPTS[-1].stem}.json").exists()


def test_a_star_from_before_weak_evidence_becomes_evidence(profile):
    profile.folder.mkdir(parents=True)
    [kept] = FORMATS.glob("004*.xz")
    profile.store_path.write_bytes(lzma.decompress(kept.read_bytes()))
    with open_store(profile.store_path) as db:
        # The other star is on a letter.
        assert [(event.item_id, event.kind) for event in evidence.weak(db)] == [(71, "star")]
