"""A made-up news stream, and a reader who rates it through a real profile."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from random import Random

from newsfilter_app.profile.settings import Settings
from newsfilter_app.ranking.ranker import Ranker
from newsfilter_app.records.items import Entry, Form
from newsfilter_app.records.ratings import Rating, RatingContext, Verdict
from newsfilter_app.records.sources import DEMO
from newsfilter_app.store import items, ratings, sources
from newsfilter_app.store.database import transaction

TOPICS = {
    "space": "rocket orbit telescope astronaut comet galaxy satellite planet launch crater",
    "baking": "flour oven sourdough pastry butter yeast loaf dough icing crust",
    "football": "striker league goalkeeper penalty referee stadium match coach derby transfer",
    "markets": "bond inflation dividend stocks lender currency earnings broker deficit tariff",
    "gardens": "compost seedling pruning tulip hedge mulch greenhouse weeds orchard soil",
}
COMMON = "report week people year plan group city today story change local first"


def post(topic, chance):
    own, common = TOPICS[topic].split(), COMMON.split()
    stray = chance.choice(TOPICS[chance.choice(list(TOPICS))].split())
    words = [*chance.choices(own, k=4), *chance.choices(common, k=8), stray]
    return Entry(f"{chance.choice(own)} {chance.choice(common)}", " ".join(words))


class Reader:
    """Keeps its own clock, which moves with every arrival and rating."""

    def __init__(self, db):
        self.db, self.ranker, self.settings = db, Ranker(db), Settings()
        self.now = datetime.now(UTC) - timedelta(days=100)
        self.topics = {}
        self._chance = Random(0)

    def receive(self, count=50, source="Gazette", topics=tuple(TOPICS), form=Form.POST):
        self.now += timedelta(days=1)
        with transaction(self.db):
            source_id, new = sources.add(self.db, DEMO, f"{source}.example", source), {}
            for number in range(count):
                topic = topics[number % len(topics)]
                entry = replace(post(topic, self._chance), form=form)
                new[items.add(self.db, source_id, entry, self.now)] = topic
        self.topics |= new
        return list(new)

    def rank(self, tray_size=None):
        return self.ranker.rank(self.settings, self.now, tray_size)

    def rate(self, item_ids, liked, ranking=None):
        """Thumbs up for the topics in `liked`, and down for the rest. Returns the events."""
        ranking, given = ranking or self.rank(), []
        asked = {question.item_id: question.context for question in ranking.tray}
        for item_id in item_ids:
            self.now += timedelta(seconds=1)
            verdict = Verdict.UP if self.topics[item_id] in liked else Verdict.DOWN
            context = asked.get(item_id, RatingContext.BROWSING)
            given.append(Rating(item_id, verdict, self.now, ranking.prediction(item_id), context))
        return ratings.record(self.db, given)

    def live(self, days, liked):
        """Each day brings 50 items and 15 answers. Returns each day's window and R-precision."""
        record = []
        for _ in range(days):
            arrived = self.receive()
            ranking = self.rank(tray_size=15)
            record.append((ranking.window, self.r_precision(ranking, arrived, liked)))
            self.rate([question.item_id for question in ranking.tray], liked, ranking)
        return record

    def r_precision(self, ranking, item_ids, liked):
        best_first = [item_ids[row] for row in (-ranking.scores_of(item_ids)).argsort()]
        hits = [self.topics[item_id] in liked for item_id in best_first]
        return sum(hits[: sum(hits)]) / sum(hits)
