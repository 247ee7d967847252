"""Works out the insights. It reads and splits hundreds of texts, so the window runs it as a job."""

from pathlib import Path

from newsfilter_app.errors import StoreRepairedError
from newsfilter_app.learn.features import Features
from newsfilter_app.learn.history import RatingHistory
from newsfilter_app.learn.training import inverse_frequencies
from newsfilter_app.ranking.history import HistoryLoader
from newsfilter_app.ranking.indexing import index_new_items
from newsfilter_app.ranking.insights import Accuracy, Insights
from newsfilter_app.ranking.tastes import likes_and_dislikes
from newsfilter_app.store import evidence, features, interests
from newsfilter_app.store.database import Database, from_seconds, open_store, rebuild_derived
from newsfilter_app.store.insights import never_liked, rated_items

_FEWEST_DISLIKES = 5
_SAMPLE = 3000  # items that tell how common each word is


def gather(store: Path) -> Insights:
    with open_store(store) as db:
        changes, ratings = interests.changes(db), rated_items(db)
        history = HistoryLoader().load(evidence.on(db, evidence.NEWS), changes)
        likes, dislikes = _tastes(db, history) if history.examples else ([], [])
        return Insights(
            likes,
            dislikes,
            history.window,
            [(from_seconds(int(seconds)), window) for seconds, window in history.window_sizes],
            changes,
            Accuracy.of(ratings),
            never_liked(db, _FEWEST_DISLIKES),
            ratings,
        )


def _tastes(db: Database, history: RatingHistory) -> tuple[list[str], list[str]]:
    index_new_items(db)
    try:
        sample = Features.unpack(features.sample(db, _SAMPLE))
    except (ValueError, TypeError):
        rebuild_derived(db)
        raise StoreRepairedError from None
    return likes_and_dislikes(db, inverse_frequencies(sample), history.examples[-history.window :])
