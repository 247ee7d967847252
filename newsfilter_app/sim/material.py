"""Finds the documents that an experiment runs on."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.profile.folders import Profile
from newsfilter_app.records.items import Entry
from newsfilter_app.sim.corpora.catalogue import PublicCorpus
from newsfilter_app.sim.corpora.corpus import Corpus, load_corpus
from newsfilter_app.sim.corpora.demo import read_demo
from newsfilter_app.sim.corpora.documents import CorpusError, Document, WrongCorpusError
from newsfilter_app.sim.corpora.download import download
from newsfilter_app.sim.corpora.own_file import read_own_file
from newsfilter_app.sim.corpora.tipster import read_tipster
from newsfilter_app.sim.experiment import Experiment, Progress
from newsfilter_app.sim.history import rated_entries
from newsfilter_app.sim.scenarios import Scenario
from newsfilter_app.sim.trec import draw_collection, stand_in

MIN_RATINGS_OF_EACH_KIND = 10


def gather(
    experiment: Experiment, profile: Profile, report: Callable[[Progress], None]
) -> tuple[Experiment, Corpus]:
    """The corpus, and the experiment with any sizes that depend on it."""
    scenario = experiment.scenario
    known = None if experiment.qrels else scenario.public_corpus
    if known:
        path = experiment.corpus or _downloaded(known, experiment.download, profile, report)
        report(Progress(f"Reading {known.title}"))
        corpus = _public(known, path, experiment, profile)
    elif experiment.qrels:
        path = _given(experiment, "the TIPSTER files that the qrels judge")
        report(Progress("Reading TIPSTER"))
        topics = [category.topic for category in scenario.categories]
        corpus = Corpus.of(read_tipster(path, experiment.qrels, topics))
    elif scenario.corpus == "stream":
        path = _given(experiment, "a JSON Lines or CSV file with title, text and relevant")
        corpus = _labelled(read_own_file(path))
    elif scenario.corpus == "history":
        rated = rated_entries(profile)
        scenario = _scaled_to_history(scenario, [liked for _, liked in rated])
        corpus = _labelled(rated)
    else:
        corpus = Corpus.of(read_demo(experiment.seed))
    if experiment.stand_in:
        corpus = stand_in(corpus, scenario.categories)
    if scenario.is_1998:
        corpus = draw_collection(corpus, scenario, experiment.seed)
    return replace(experiment, scenario=scenario), corpus


def _given(experiment: Experiment, what: str) -> Path:
    if experiment.corpus is None:
        raise CorpusError(f"The corpus is missing: give {what} (--corpus).")
    return experiment.corpus


def _public(known: PublicCorpus, path: Path, experiment: Experiment, profile: Profile) -> Corpus:
    try:
        return load_corpus(known.name, path, profile.cache_root)
    except WrongCorpusError as error:
        if experiment.stand_in:
            raise CorpusError(f"{error} If it is TIPSTER, give its qrels too (--qrels).") from error
        raise


def _downloaded(
    known: PublicCorpus, may_download: bool, profile: Profile, report: Callable[[Progress], None]
) -> Path:
    folder = known.download_folder(profile.cache_root)
    if folder.exists():
        return folder
    if not may_download:
        raise CorpusError(
            f"The corpus is missing: this scenario needs {known.title}. Give its archive or "
            f"folder with --corpus, or fetch it ({known.megabytes} MB) with --download. "
            f"{known.terms}"
        )
    report(Progress(known.terms))
    download(known, folder, lambda *step: report(Progress(*step)))
    return folder


def _labelled(entries: Iterable[tuple[Entry, bool]]) -> Corpus:
    return Corpus.of([Document(entry, "relevant" if liked else "") for entry, liked in entries])


def _scaled_to_history(scenario: Scenario, liked: list[bool]) -> Scenario:
    """Few people have rated thousands of items, so the sizes shrink to leave some ten batches."""
    ups, downs = liked.count(True), liked.count(False)
    if min(ups, downs) < MIN_RATINGS_OF_EACH_KIND:
        raise NewsfilterError(
            f"Too few ratings to compare methods: {ups} up and {downs} down. "
            f"It takes {MIN_RATINGS_OF_EACH_KIND} of each."
        )
    batch_size = min(scenario.batch_size, max(len(liked) // 10, 10))
    return replace(
        scenario,
        first_per_class=min(scenario.first_per_class, min(ups, downs) // 5),
        batch_size=batch_size,
        labels=max(round(scenario.labels * batch_size / scenario.batch_size), 2),
    )
