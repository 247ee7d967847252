"""Makes a method from its name."""

from importlib.util import find_spec

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.sim.methods.app_learner import AppLearner
from newsfilter_app.sim.methods.interface import Method
from newsfilter_app.sim.methods.joachims import Joachims
from newsfilter_app.sim.methods.keep_all import KeepAll
from newsfilter_app.sim.methods.lindstrom import BalancedWindow, FirstClassifier, at_random
from newsfilter_app.sim.methods.own import OwnMethod
from newsfilter_app.sim.methods.readers import READERS
from newsfilter_app.sim.methods.tuning import Tuning, tuned
from newsfilter_app.sim.methods.whole_app import WholeApp
from newsfilter_app.sim.names import RIVALS, is_own_method
from newsfilter_app.sim.protocols.catalogue import ProtocolSpec

_CAPACITY = 150  # of each class, as in the 2010 paper


def make_method(name: str, protocol: ProtocolSpec, seed: int) -> Method:
    if is_own_method(name):
        return OwnMethod(name, seed)
    if name in RIVALS:
        return make_rival(name, tuned(protocol.tuned_as or protocol.name, name), seed)
    if name.startswith("app") and not protocol.is_a_papers:
        return WholeApp(thrifty=name == "app-thrifty")
    if name.startswith("app"):
        return READERS.get(name, AppLearner)(seed)
    capacity = 0 if protocol.is_a_papers else _CAPACITY
    if name == "random":
        return BalancedWindow(at_random(seed), capacity)
    return FirstClassifier() if name == "none" else BalancedWindow(capacity=capacity)


def make_rival(name: str, tuning: Tuning, seed: int) -> Method:
    if name != "adwin":
        return (Joachims if name == "joachims" else KeepAll)(tuning, seed)
    from newsfilter_app.sim.methods.adwin import Adwin  # river is optional

    return Adwin(tuning, seed)


def check_can_run(name: str) -> None:
    """Better to fail now than after the corpus has been read."""
    if is_own_method(name):
        OwnMethod(name, 0)
    elif name == "adwin" and find_spec("river") is None:
        raise NewsfilterError(
            "The method adwin needs river, which comes with the extra `research`. In the checkout, "
            "run `uv tool install '.[research]'`, or `pip install '.[research]'`."
        )


def needs_features(name: str) -> bool:
    return name.startswith("app") or name in RIVALS
