"""The files of the sentence encoder: where they are, and fetching them when the user asks."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.settings import Settings

_TOKENIZER = "tokenizer.json"
_NETWORKS_IN_A_FOLDER = (
    "onnx/model_quantized.onnx",
    "onnx/model.onnx",
    "model_quantized.onnx",
    "model.onnx",
)


class HubModel(NamedTuple):
    repository: str
    revision: str
    network: str
    megabytes: int


HUB_MODELS = {
    "english": HubModel(
        "Xenova/all-MiniLM-L6-v2",
        "751bff37182d3f1213fa05d7196b954e230abad9",
        "onnx/model_quantized.onnx",
        24,
    ),
    "multilingual": HubModel(
        "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
        "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
        "onnx/model_quint8_avx2.onnx",
        130,
    ),
}


class ModelFiles(NamedTuple):
    name: str  # changes whenever the embeddings would
    network: Path
    tokenizer: Path


def find(settings: Settings) -> ModelFiles | None:
    """None if there is none to use. It never reaches the network."""
    if settings.model_folder:
        return _in_folder(Path(os.path.expanduser(settings.model_folder)))  # noqa: PTH111 (never raises)
    if not (model := HUB_MODELS.get(settings.text_model)):
        return None
    from huggingface_hub.constants import HF_HUB_CACHE

    # The cache's documented layout. The library's own lookup would import its whole HTTP client.
    repository = Path(HF_HUB_CACHE, f"models--{model.repository.replace('/', '--')}")
    network, tokenizer = (
        repository / "snapshots" / model.revision / name for name in (model.network, _TOKENIZER)
    )
    if os.path.isfile(network) and os.path.isfile(tokenizer):  # noqa: PTH113 (never raises)
        return ModelFiles(f"{model.repository}@{model.revision}", network, tokenizer)
    return None


def why_missing(settings: Settings) -> str:
    """What to tell someone for whom `find` finds nothing. Empty if that is their choice."""
    if settings.model_folder:
        return f"Words alone rank your items: there is no text model in {settings.model_folder}."
    if settings.text_model in HUB_MODELS:
        return "Words alone rank your items until the text model has been downloaded."
    return ""


def download(name: str, report: Callable[[tuple[int, int]], None]) -> str:
    """Into the Hugging Face cache. `report` gets the bytes done and due of each file."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Meter(tqdm):  # type: ignore[misc]
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"file": io.StringIO(), "disable": False})

        def display(self, *_: Any, **__: Any) -> None:
            report((int(self.n), int(self.total or 0)))

    model = HUB_MODELS[name]
    try:
        for file in (model.network, _TOKENIZER):
            hf_hub_download(
                model.repository, file, revision=model.revision, token=False, tqdm_class=Meter
            )
    except Exception as error:  # the hub's errors share no base class
        if isinstance(error, OSError) and error.strerror:
            raise
        raise NewsfilterError(
            f"Could not download {model.repository} from huggingface.co. Check that you are "
            "online and try again, or name a folder with a copy in the settings."
        ) from error
    return model.repository


def _in_folder(folder: Path) -> ModelFiles | None:
    networks = [folder / name for name in _NETWORKS_IN_A_FOLDER if (folder / name).is_file()]
    if not (networks and (folder / _TOKENIZER).is_file()):
        return None
    status = networks[0].stat()
    return ModelFiles(f"{status.st_size} {status.st_mtime_ns}", networks[0], folder / _TOKENIZER)
