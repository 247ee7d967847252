"""The app's features for a corpus.

Each depends on its own document alone, so computing them ahead tells a method nothing.
"""

from collections.abc import Sequence
from pathlib import Path
from zipfile import BadZipFile
from zlib import crc32

import numpy as np
from scipy.sparse import csr_array

from newsfilter_app.learn import versions
from newsfilter_app.learn.features import TERMS, Extractor, Features, Text
from newsfilter_app.profile.files import replacing
from newsfilter_app.profile.text_models import ModelFiles
from newsfilter_app.ranking.encoding import encoder_of
from newsfilter_app.records.items import Entry
from newsfilter_app.store.features import TEXT_LIMIT

_AT_ONCE = 1000  # documents


def text_of(entry: Entry) -> Text:
    """As the store would hand it to the learner."""
    return Text(entry.title, entry.text[:TEXT_LIMIT], sender=entry.sender or entry.author)


def features_of(texts: Sequence[Text], model: ModelFiles | None = None) -> Features:
    extractor, ids = Extractor(), np.arange(len(texts))
    parts = [slice(start, start + _AT_ONCE) for start in range(0, len(texts) or 1, _AT_ONCE)]
    words = Features.join([extractor.extract(ids[part], texts[part]) for part in parts])
    return Features(ids, words.counts, encoder_of(model).encode(texts)) if model else words


def cached_features(texts: Sequence[Text], model: ModelFiles | None, stem: Path) -> Features:
    version = f"{versions.FEATURES}-{crc32(model.name.encode()) if model else 0:x}"
    path = stem.with_name(f"{stem.name}-features-{version}.npz")
    try:
        with path.open("rb") as file:
            *counts, embeddings = np.load(file).values()
        return Features(
            np.arange(len(texts)), csr_array(tuple(counts), (len(texts), TERMS)), embeddings
        )
    except (OSError, ValueError, EOFError, BadZipFile):
        features = features_of(texts, model)
    path.parent.mkdir(parents=True, exist_ok=True)
    with replacing(path) as draft, draft.open("wb") as file:
        np.savez(file, *features.arrays())
    return features
