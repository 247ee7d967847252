import pytest

from newsfilter_app.errors import NewsfilterError
from newsfilter_app.sim.scenario_files import bundled_names, load_scenario

PHASE = '[[phase]]\nrelevant = ["a"]\n'
REUTERS = 'corpus = "reuters"\n'


def test_every_bundled_scenario_loads_and_says_what_it_is():
    assert len(bundled_names()) == 16
    assert all(load_scenario(name).summary for name in bundled_names())


@pytest.mark.parametrize(
    ("name", "chances"),
    [("trec-a", [1] * 10 + [0] * 10), ("trec-b", [1] * 8 + [0.8, 0.6, 0.4, 0.2] + [0] * 8)],
)
def test_the_1998_chances_are_the_papers(name, chances):
    scenario = load_scenario(name)
    for batch, chance in enumerate(chances):
        found = [scenario.chance(topic, batch / 20) for topic in "134"]
        assert found == pytest.approx([chance, 1 - chance, 0])


def test_a_drift_is_linear_and_a_pattern_matches_a_family_of_topics():
    scenario = load_scenario("newsgroups-drift")
    found = [scenario.chance("comp.graphics", position) for position in (0.4, 0.45, 0.6, 0.9)]
    assert found == pytest.approx([0, 0.25, 1, 1])


def test_a_corpus_may_be_named_in_capitals(tmp_path):
    (path := tmp_path / "mine.toml").write_text('corpus = "Reuters"\n' + PHASE)
    assert load_scenario(str(path)).corpus == "reuters"


def test_an_interest_can_return():
    scenario = load_scenario("reuters-return")
    assert [scenario.chance("crude", position) for position in (0, 0.3, 0.6, 0.8)] == [1, 1, 0, 1]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("corpus = ", "Invalid value"),
        (PHASE, "corpus must be one of"),
        (REUTERS, "phase is missing"),
        ('corpus = "tipster"\nbatches = 20\n' + PHASE, "corpus must be one of"),
        ('corpus = "enron"\n' + PHASE, "corpus must be one of reuters"),
        (REUTERS + "batchsize = 3\n" + PHASE, "'batchsize' is unknown"),
        (REUTERS + "batch_size = 0\n" + PHASE, "sizes must be 1 or more"),
        (REUTERS + '[[phase]]\nrelevant = "a"', "relevant must be a list"),
        (REUTERS + PHASE + "start = 0.5", "first"),
        (REUTERS + PHASE + PHASE + "start = 50", "between 0 and 1"),
        (REUTERS + PHASE + PHASE + "start = nan", "between 0 and 1"),
        (REUTERS + PHASE + PHASE + "start = 0.2\nfade = 0.5\n" + PHASE + "start = 0.5", "fading"),
        ('corpus = "trec"\n' + PHASE, "category"),
        (REUTERS + "days = 5\nfirst_per_class = 3\n" + PHASE, "'first_per_class' is unknown"),
        (REUTERS + "days = 5\nmeasured_from = 6\n" + PHASE, "one of the days"),
        (REUTERS + "days = 0\n" + PHASE, "1 or more"),
        (REUTERS + "wrong = 5\n" + PHASE, "share from 0 to 1"),
        (REUTERS + PHASE + 'kept_aside = ["b"]\n' + PHASE + "start = 0.5", "every phase"),
        (REUTERS + '[[case]]\nname = "../a"\nphase = [{relevant = ["a"]}]', "only letters"),
        ('corpus = "screening"\n' + PHASE, "'phase' is unknown"),
    ],
)
def test_a_faulty_file_names_its_fault(tmp_path, text, cause):
    (path := tmp_path / "mine.toml").write_text(text)
    with pytest.raises(NewsfilterError, match=f"mine.toml: .*{cause}"):
        load_scenario(str(path))


@pytest.mark.parametrize("name", bundled_names())
def test_the_topics_kept_aside_are_not_those_of_the_tuning_part(name):
    for scenario in load_scenario(name).variants().values():
        aside = {topic for phase in scenario.phases for topic in phase.kept_aside}
        assert not any(phase.likes(topic) for phase in scenario.phases for topic in aside)
        liked = {topic for phase in scenario.kept_aside().phases for topic in phase.relevant}
        assert liked == aside or not scenario.has_topics_kept_aside
