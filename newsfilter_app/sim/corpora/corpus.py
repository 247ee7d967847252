"""A corpus with its word counts. A public one is parsed and tokenised once, then cached."""

import hashlib
import json
import zipfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

from scipy.sparse import csr_array, load_npz, save_npz

from newsfilter_app.learn.features import Features
from newsfilter_app.profile.text_models import ModelFiles
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.archives import files_under
from newsfilter_app.sim.corpora.catalogue import PUBLIC_CORPORA
from newsfilter_app.sim.corpora.documents import CorpusError, Document, WrongCorpusError
from newsfilter_app.sim.corpora.features import cached_features, features_of, text_of
from newsfilter_app.sim.corpora.newsgroups import read_newsgroups
from newsfilter_app.sim.corpora.reuters import read_reuters
from newsfilter_app.sim.corpora.spamassassin import read_spamassassin
from newsfilter_app.sim.words import count_words

_CACHE_VERSION = 1  # raise it when parsing or tokenising changes
_READERS = {
    "reuters": read_reuters,
    "newsgroups": read_newsgroups,
    "spamassassin": read_spamassassin,
}


@dataclass(frozen=True, eq=False)
class Corpus:
    documents: Sequence[Document]  # in order of arrival
    counts: csr_array  # a row for each document, a column for each word
    features: Features | None = None  # the app's own
    cache_stem: Path | None = None

    @classmethod
    def of(cls, documents: Sequence[Document], cache_stem: Path | None = None) -> Self:
        counts = count_words(document.entry for document in documents)
        if not counts.nnz:
            raise CorpusError("The documents have no words to learn from.")
        return cls(documents, counts, cache_stem=cache_stem)

    def with_features(self, model: ModelFiles | None = None) -> Self:
        if self.features is not None:
            return self
        texts, stem = [text_of(document.entry) for document in self.documents], self.cache_stem
        return replace(
            self,
            features=cached_features(texts, model, stem) if stem else features_of(texts, model),
        )


def read_documents(name: str, path: Path) -> list[Document]:
    """Parse a public corpus, and check that all of it is there."""
    known, documents = PUBLIC_CORPORA[name], _READERS[name](path)
    if not documents:
        raise WrongCorpusError(f"{path} is not the {known.title} corpus: it has none of its files.")
    if len(documents) < known.documents:
        raise CorpusError(
            f"{path} is incomplete or another edition: it holds {len(documents):,} of the "
            f"{known.documents:,} documents of {known.title}."
        )
    return documents


def load_corpus(name: str, path: Path, cache_root: Path) -> Corpus:
    """`name` is "reuters", "newsgroups" or "spamassassin"; `path` an archive or a folder."""
    stem = cache_stem(name, files_under(path), cache_root)
    try:
        return _read_cache(stem)
    except (OSError, ValueError, EOFError, zipfile.BadZipFile):
        corpus = Corpus.of(read_documents(name, path), stem)
    _write_cache(stem, corpus)
    return corpus


def cache_stem(name: str, files: Sequence[Path], cache_root: Path) -> Path:
    """Where what is derived from these files is kept. It changes whenever they do."""
    digest = hashlib.sha256(str(_CACHE_VERSION).encode())
    for file in map(Path.resolve, files):
        status = file.stat()
        digest.update(repr((str(file), status.st_size, status.st_mtime_ns)).encode())
    return cache_root / "parsed-corpora" / f"{name}-{digest.hexdigest()[:16]}"


def _read_cache(stem: Path) -> Corpus:
    rows = json.loads(stem.with_suffix(".json").read_bytes())
    documents = []
    for title, text, author, sender, date, topic, topics in rows:
        published = datetime.fromisoformat(date) if date else None
        entry = Entry(title, text, author=author, sender=sender, published=published)
        documents.append(Document(entry, topic, tuple(topics)))
    with stem.with_suffix(".npz").open("rb") as file:
        return Corpus(documents, load_npz(file), cache_stem=stem)


def _write_cache(stem: Path, corpus: Corpus) -> None:
    rows = []
    for document in corpus.documents:
        entry = document.entry
        date = entry.published.isoformat() if entry.published else None
        seen = (entry.title, entry.text, entry.author, entry.sender, date)
        rows.append((*seen, document.topic, document.topics))
    stem.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=stem.parent) as drafts:
        save_npz(Path(drafts, "draft.npz"), corpus.counts, compressed=False)
        Path(drafts, "draft.json").write_text(json.dumps(rows), encoding="ascii")
        for draft in list(Path(drafts).iterdir()):
            draft.replace(stem.with_suffix(draft.suffix))
