"""Spares a new process the training, if the store holds a model of the same examples."""

import io
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from newsfilter_app.store import features
from newsfilter_app.store.database import Database

Arrays = list[NDArray[Any]]


def saved_or_fitted(db: Database, name: str, digest: bytes, fit: Callable[[], Arrays]) -> Arrays:
    if saved := features.trained(db, name, digest):
        return list(np.load(io.BytesIO(saved)).values())
    np.savez(file := io.BytesIO(), *(arrays := fit()))
    features.save_trained(db, name, digest, file.getvalue())
    return arrays
