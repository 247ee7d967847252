"""Stored features and models are redone when these rise. Checking them needs no slow import."""

FEATURES = 4  # raise it with any change to what `Extractor.extract` returns
EMBEDDINGS = 2  # this with any change to what `blended` returns
MODEL = 7  # and this with any change to what `TrainingSet.fit` returns
