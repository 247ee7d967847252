"""The loop that both papers share: score a batch, measure, and only then let the method learn."""

from collections.abc import Iterator

from newsfilter_app.sim.methods.interface import Method, Oracle, notices_of
from newsfilter_app.sim.metrics import mean_measures, measure
from newsfilter_app.sim.protocols.episode import Draw, Episode, Material, Slips
from newsfilter_app.sim.protocols.streams import Stream, build_stream
from newsfilter_app.sim.protocols.trec import deal_stream
from newsfilter_app.sim.results import Outcome, Trial
from newsfilter_app.sim.scenarios import Scenario


def episodes(material: Material, scenario: Scenario, draw: Draw) -> list[Episode]:
    if scenario.is_1998:
        stream = deal_stream(material.corpus, scenario, draw.seed)
    else:
        stream = build_stream(material.corpus, scenario, draw.seed, resampled=draw.trial > 0)
    return [Replay(stream, scenario, draw.seed)]


class Replay(Episode):
    def __init__(self, stream: Stream, scenario: Scenario, seed: int) -> None:
        self._stream, self._wrong_share, self._seed = stream, scenario.wrong, seed
        self.changes, self.documents = stream.changes, sum(map(len, stream.batches))
        self.setting = f"{self.documents:,} documents, {len(stream.batches) - 1} scored batches."
        if not scenario.is_1998:
            self.setting += (
                f" After the first {scenario.first_per_class} of each class, up to"
                f" {scenario.labels} labels in each batch of {scenario.batch_size}."
            )

    def play(self, method: Method, budget: int) -> Trial:
        outcomes = tuple(
            replay(self._stream, method, budget, wrong_share=self._wrong_share, seed=self._seed)
        )
        means = mean_measures(outcome.measures for outcome in outcomes)
        return Trial(outcomes, means | {"notices": notices_of(method)})


def replay(
    stream: Stream, method: Method, labels: int, *, wrong_share: float = 0.0, seed: int = 0
) -> Iterator[Outcome]:
    """Yield the outcome of each batch after the first.

    The method may ask for `labels` labels a batch. The first training set and the measures always
    use the true labels.
    """
    slips = Slips(wrong_share, seed)
    method.start(stream.batches[0], stream.labels[0].copy())
    for batch, relevant in zip(stream.batches[1:], stream.labels[1:], strict=True):
        measures = measure(relevant, method.score(batch))
        window = method.window
        method.learn(oracle := Oracle(slips.spoil(relevant), labels))
        yield Outcome(measures, window, oracle.used)
