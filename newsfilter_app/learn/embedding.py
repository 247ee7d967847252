"""Static word embeddings, from the files in WordLlama's package. Needs no network."""

from collections.abc import Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

DIMENSIONS = 128  # the first of 256, which were trained to stand alone
_ROWS_READ_SINGLY = 500
_LONGEST_WORD = 40  # characters; anything longer is a code, and slow to split


def embed(words: Sequence[str]) -> NDArray[np.float32]:
    """A row for each word. The sum of a text's rows points to what the text means."""
    from safetensors import safe_open

    split = _splitter().tokenize
    pieces = [[piece.id for piece in split("▁" + word[:_LONGEST_WORD])] for word in words]
    used, columns = np.unique(np.fromiter(chain(*pieces), np.int32), return_inverse=True)
    spelling = csr_array(
        (np.ones(len(columns), np.float32), columns, np.cumsum([0, *map(len, pieces)])),
        shape=(len(words), len(used)),
    )
    # Read each time, so that the ranker need not hold the whole table.
    with safe_open(_file("weights/l2_supercat_256.safetensors"), "numpy") as file:
        table = file.get_slice("embedding.weight")
        if len(used) > _ROWS_READ_SINGLY:
            vectors = table[:][used, :DIMENSIONS].astype(np.float32)
        else:
            vectors = np.array([table[piece, :DIMENSIONS] for piece in used.tolist()], np.float32)
    return np.asarray(spelling @ vectors.reshape(-1, DIMENSIONS))


@cache
def _splitter() -> Any:
    from tokenizers import Tokenizer

    return Tokenizer.from_file(_file("tokenizers/l2_supercat_tokenizer_config.json")).model


def _file(name: str) -> str:
    # Importing wordllama itself takes a second and reconfigures logging.
    package = find_spec("wordllama")
    if package is None or package.origin is None:
        raise ModuleNotFoundError("No module named 'wordllama'")
    return str(Path(package.origin).parent / name)
