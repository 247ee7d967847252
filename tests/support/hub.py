"""A model hub on loopback, for the child processes that a test starts."""

from hashlib import sha256

from newsfilter_app.profile.text_models import HUB_MODELS


def serve_model(server, model_folder, scratch, monkeypatch):
    model = HUB_MODELS["english"]
    for name in (model.network, "tokenizer.json"):
        content = (model_folder / name).read_bytes()
        headers = {"X-Repo-Commit": model.revision, "ETag": f'"{sha256(content).hexdigest()}"'}
        server.serve(
            f"/{model.repository}/resolve/{model.revision}/{name}", content, headers=headers
        )
    monkeypatch.delenv("HF_HUB_OFFLINE")
    monkeypatch.setenv("HF_ENDPOINT", server.origin)
    monkeypatch.setenv("HF_HUB_CACHE", str(scratch / "hub"))
