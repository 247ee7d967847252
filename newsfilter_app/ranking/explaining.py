"""Says why a model scores an item as it does."""

from collections.abc import Iterable

from newsfilter_app.learn import reasons
from newsfilter_app.learn.collection import Collection
from newsfilter_app.learn.features import Text
from newsfilter_app.learn.model import Model
from newsfilter_app.learn.space import Floats, Vectors
from newsfilter_app.ranking.results import Explanation, Reason
from newsfilter_app.store import features, items
from newsfilter_app.store.database import Database

_REASONS_EACH_WAY = 6
_RESEMBLANCES = 3


def explain(
    db: Database,
    collection: Collection,
    item_id: int,
    model: Model,
    weights: Floats,
    liked_ids: Iterable[int],
) -> Explanation:
    if not (stored := features.texts(db, [item_id])):
        return Explanation()
    text, source = Text(*stored[0][1:]), items.get(db, item_id).source
    item = Vectors(collection.take([item_id]), model.space)
    shares = reasons.contributions(model, weights, text, item)
    strongest = tuple(
        Reason(source if name == text.source else name, share)
        for name, share in reasons.strongest(shares, text, model.space.idf, _REASONS_EACH_WAY)
    )
    alike = []
    if liked := [id_ for id_ in liked_ids if id_ != item_id]:
        alike = reasons.closest(item, Vectors(collection.take(liked), model.space), _RESEMBLANCES)
    return Explanation(strongest, tuple(alike), reasons.by_meaning(model, weights, item))
