"""What default filing would move, when the SpamAssassin mail is replayed by date."""

from dataclasses import replace

import numpy as np

from benchmarks.learning_streams import Setup, features_of_corpus, method_for, stream_of
from newsfilter_app.learn.certainty import sure_below, surely_unwanted
from newsfilter_app.sim.replay import Oracle
from newsfilter_app.sim.scenarios import load_scenario


def filed_shares(seed, first_per_class, wrong_share=0.0):
    """Of the wanted mail and of the spam: moved in all, and moved on arrival.

    Filing runs when a batch arrives, before any of it is rated, on all the mail so far.
    """
    scenario = replace(load_scenario("spam"), first_per_class=first_per_class)
    stream, method = stream_of(scenario, seed), method_for(Setup(), scenario, seed)
    mail = features_of_corpus(scenario.corpus)[np.concatenate([b.ids for b in stream.batches[1:]])]
    ever, at_once = np.zeros((2, len(mail)), bool)
    slips, end = np.random.default_rng(seed), 0
    method.start(stream.batches[0], stream.labels[0])
    for batch, labels in zip(stream.batches[1:], stream.labels[1:], strict=True):
        method.score(batch)
        start, end = end, end + len(batch)
        votes = method.model.with_scores(method.model.votes(mail[:end]), method.history.weights)
        ever[:end] |= surely_unwanted(votes, sure_below(method.history.examples))
        at_once[start:end] = ever[start:end]
        method.learn(Oracle(labels ^ (slips.random(len(batch)) < wrong_share), Setup.labels))
    wanted = np.concatenate(stream.labels[1:])
    return [filed[kind].mean() for filed in (ever, at_once) for kind in (wanted, ~wanted)]
