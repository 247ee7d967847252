"""A method of the user's own, named as `module:Class`."""

import inspect
import pkgutil
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.sim.methods.interface import Batch, Method, Oracle
from newsfilter_app.sim.metrics import Labels, Scores


class OwnMethod:
    """Turns a fault in the user's code into a message that says where it is."""

    def __init__(self, name: str, seed: int) -> None:
        self._name = name
        if str(Path.cwd()) not in sys.path:
            sys.path.append(str(Path.cwd()))
        with self._explaining_faults():
            make = pkgutil.resolve_name(name)
            takes_seed = "seed" in inspect.signature(make).parameters
            self._method: Method = make(seed=seed) if takes_seed else make()

    @property
    def window(self) -> int:
        return int(getattr(self._method, "window", 0))

    def start(self, batch: Batch, labels: Labels) -> None:
        with self._explaining_faults():
            self._method.start(batch, labels)

    def score(self, batch: Batch) -> Scores:
        with self._explaining_faults():
            scores = np.array(self._method.score(batch), float)
        if scores.shape != (len(batch),) or not np.isfinite(scores).all():
            raise NewsfilterError(
                f"The method {self._name} must give one finite score for each of the "
                f"{len(batch)} documents of a batch."
            )
        return scores

    def learn(self, oracle: Oracle) -> None:
        with self._explaining_faults():
            self._method.learn(oracle)

    @contextmanager
    def _explaining_faults(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            module = sys.modules.get(self._name.partition(":")[0])
            file = getattr(module, "__file__", None)
            frames = [f for f in traceback.extract_tb(error.__traceback__) if f.filename == file]
            place = f" at line {frames[-1].lineno} of {file}" if frames else ""
            raise NewsfilterError(
                f"The method {self._name} failed{place}: {type(error).__name__}: {error}"
            ) from error
