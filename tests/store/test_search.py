import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from newsfilter_app.records.items import Entry
from newsfilter_app.store import items
from newsfilter_app.store.listing import matching
from newsfilter_app.sync.edits import apply_edit
from tests.support.stock import add

TITLES = [
    "Oil price falls",
    "The price of olive oil",
    "C++ and C# compared",
    "Learning C",
    "東京都の天気予報",
    "Café société",
    "Цены на НЕФТЬ",
    "e-mail AND/OR fax (1990)",
    "أسعار النفط",
    "आज का मौसम",
    "मासूम सवाल",
    "Straße gesperrt",
]
shares_a_store = settings(suppress_health_check=[HealthCheck.function_scoped_fixture])


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        ("price oil", [0, 1]),
        ('"oil price"', [0]),
        ("“oil price”", [0]),
        ('"price of ol', [1]),
        ("pri", [0, 1]),
        ("pri ", []),
        ("learning c", [3]),
        ("p", []),
        ("c++", [2]),
        ("C#", [2]),
        ("京", [4]),
        ("天気", [4]),
        ("気天", []),
        ("CAFE", [5]),
        ("нефть", [6]),
        ("e-mail AND/OR (1990", [7]),
        ("النفط", [8]),
        ("मौसम", [9]),
        ("strasse", [11]),
        ('" * - :', []),
    ],
)
def test_search_finds_words_and_phrases_in_any_script(db, typed, found):
    ids = [add(db, title) for title in TITLES]
    assert matching(db, typed).tolist() == [ids[number] for number in found]


@shares_a_store
@given(st.text() | st.text('"*^:()-+{} NEARORa\x00'))
def test_nothing_typed_is_taken_for_syntax(db, typed):
    assert matching(db, typed).tolist() == []


@shares_a_store
@given(st.text(st.characters(categories=["L", "Nd", "P", "S", "Zs"], max_codepoint=0x52F)))
def test_an_item_is_found_by_its_own_title(db, words):
    item_id = add(db, title := f"news {words}")
    assert item_id in matching(db, title)


def test_the_index_follows_edits_and_deletions(db):
    edited, deleted = add(db, "Draft 東京"), add(db, "Draft")
    apply_edit(db, edited, Entry("Final", ""))
    items.delete_unless_kept(db, [deleted])

    assert matching(db, "draft").tolist() == matching(db, "東京").tolist() == []
    assert matching(db, "final").tolist() == [edited]
