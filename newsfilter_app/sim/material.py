"""Finds the documents that an experiment runs on."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from newsfilter_app.learn.features import Text
from newsfilter_app.profile import text_models
from newsfilter_app.profile.folders import Profile
from newsfilter_app.profile.settings import load_settings
from newsfilter_app.profile.text_models import ModelFiles
from newsfilter_app.sim.corpora.catalogue import PublicCorpus
from newsfilter_app.sim.corpora.corpus import Corpus, cache_stem, load_corpus
from newsfilter_app.sim.corpora.demo import read_demo
from newsfilter_app.sim.corpora.documents import CorpusError, Document, WrongCorpusError
from newsfilter_app.sim.corpora.download import download
from newsfilter_app.sim.corpora.features import features_of
from newsfilter_app.sim.corpora.own_file import read_own_file
from newsfilter_app.sim.corpora.people import read_libraries, read_reviews
from newsfilter_app.sim.corpora.ratings import read_ratings
from newsfilter_app.sim.corpora.tipster import read_tipster
from newsfilter_app.sim.experiment import Experiment
from newsfilter_app.sim.methods.catalogue import needs_features
from newsfilter_app.sim.names import OWN_FILES, PARTS
from newsfilter_app.sim.protocols.episode import Material
from newsfilter_app.sim.protocols.trec import draw_collection, share_out, stand_in
from newsfilter_app.sim.results import Progress, TopicCount
from newsfilter_app.sim.scenarios import Scenario


def gather(
    experiment: Experiment, profile: Profile, report: Callable[[Progress], None]
) -> Material:
    scenario = experiment.scenario
    model = text_models.find(load_settings(profile))
    material = _read(experiment, profile, model, report)
    corpus = material.corpus
    if experiment.stand_in:
        corpus = stand_in(corpus, scenario.categories)
    if scenario.is_1998:
        corpus = draw_collection(corpus, scenario, experiment.seed)
    if any(needs_features(setup.method) for setup in experiment.setups()):
        report(Progress("Preparing the features, which can take minutes the first time"))
        corpus = corpus.with_features(model)
        phrases = {
            topic: features_of([Text(text, "")], model)
            for topic, text in scenario.phrases
            if scenario.typed
        }
        missing = [] if model else ["The text model is not in use, so words alone rank."]
        material = replace(material, phrases=phrases, notes=(*material.notes, *missing))
    material = replace(material, corpus=corpus)
    if experiment.part and not scenario.has_topics_kept_aside:
        return _every_second(material, PARTS.index(experiment.part))
    return material


def _read(
    experiment: Experiment,
    profile: Profile,
    model: ModelFiles | None,
    report: Callable[[Progress], None],
) -> Material:
    scenario = experiment.scenario
    if experiment.qrels:
        report(Progress("Reading TIPSTER"))
        path = _given(experiment, "the TIPSTER files that the qrels judge")
        return _tipster(path, experiment.qrels, scenario)
    if known := scenario.public_corpus:
        path = experiment.corpus or _downloaded(known, experiment.download, profile, report)
        report(Progress(f"Reading {known.title}"))
        return Material(_public(known, path, experiment, profile))
    match scenario.corpus:
        case "stream":
            entries = read_own_file(_given(experiment, OWN_FILES["stream"]))
            return Material(Corpus.of([Document(e, "relevant" * liked) for e, liked in entries]))
        case "libraries" | "screening":
            read = read_libraries if scenario.corpus == "libraries" else read_reviews
            judged = read(_given(experiment, OWN_FILES[scenario.corpus]))
            stem = cache_stem(scenario.corpus, judged.files, profile.cache_root)
            return Material(Corpus.of(judged.documents, stem), judged.people, notes=judged.notes)
        case "history":
            corpus, ratings = read_ratings(profile, model)
            return Material(corpus, ratings=ratings)
    return Material(Corpus.of(read_demo(experiment.seed)))


def _every_second(material: Material, first: int) -> Material:
    """Where no topics can be kept aside, every second person is, or every second document."""
    if not material.people:
        documents = [
            document if place % 2 == first else replace(document, topic=None)
            for place, document in enumerate(material.corpus.documents)
        ]
        return replace(material, corpus=replace(material.corpus, documents=documents))
    if len(material.people) < 2:
        raise CorpusError("A part is every second person or review, and there is only one.")
    names = sorted(material.people)[first::2]
    return replace(material, people={name: material.people[name] for name in names})


def _tipster(path: Path, qrels: Path, scenario: Scenario) -> Material:
    found, judged = read_tipster(path, qrels, [each.topic for each in scenario.categories])
    documents = share_out(found, scenario.categories)
    counts = tuple(
        TopicCount(
            topic := category.topic,
            judged[topic],
            found=sum(topic in each.topics for each in found),
            shared=sum(topic in each.topics and len(each.topics) > 1 for each in found),
            used=min(category.documents, sum(each.topic == topic for each in documents)),
            wanted=category.documents,
        )
        for category in scenario.categories
    )
    return Material(Corpus.of(documents), topic_counts=counts)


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
