"""The 2010 paper's `uncertain`, written the usual way with scikit-learn, to compare with ours.

    python -m benchmarks.simulation_peer SCENARIO ARCHIVE

It gets the same stream, but fits a `TfidfVectorizer` and an SVM to each window's raw text.
"""

import json
import sys
from collections import deque
from pathlib import Path
from statistics import fmean

import numpy as np
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

from newsfilter_app.sim.corpora.corpus import Corpus, read_documents
from newsfilter_app.sim.metrics import measure
from newsfilter_app.sim.protocols.streams import build_stream
from newsfilter_app.sim.scenario_files import load_scenario


def class_accuracy(name: str, archive: Path) -> float:
    scenario = load_scenario(name)
    documents = read_documents(scenario.corpus, archive)
    stream = build_stream(Corpus(documents, csr_array((len(documents), 1))), scenario)
    others, liked = windows = [deque(maxlen=scenario.first_per_class) for _ in range(2)]
    model = make_pipeline(TfidfVectorizer(stop_words="english", sublinear_tf=True), LinearSVC())
    accuracies = []
    for batch, labels in zip(stream.batches, stream.labels, strict=True):
        texts = [f"{entry.title}\n{entry.text}" for entry in batch.entries]
        asked = range(len(texts))
        if liked:
            scores = model.decision_function(texts)
            accuracies.append(measure(labels, scores)["class_accuracy"])
            asked = sorted(np.argsort(abs(scores))[: scenario.labels])
        for row in asked:
            windows[int(labels[row])].append(texts[row])
        model.fit([*others, *liked], [False] * len(others) + [True] * len(liked))
    return fmean(accuracies)


if __name__ == "__main__":
    run = {"class_accuracy": class_accuracy(sys.argv[1], Path(sys.argv[2]))}
    print(json.dumps({"runs": [run]}))
