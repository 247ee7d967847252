"""What a reader of the figures needs to know: the setting, the paper's word and the terms."""

from newsfilter_app.sim.experiment import Experiment
from newsfilter_app.sim.names import LEARNERS, MEASURES, MEMORIES, SPREADS, meaning_of_method
from newsfilter_app.sim.report import published
from newsfilter_app.sim.report.table import Table
from newsfilter_app.sim.results import Results


def heading(experiment: Experiment) -> str:
    name = ", ".join(filter(None, (experiment.scenario.name, experiment.part.replace("-", " "))))
    return f"{name}, on the Reuters stand-in (not TREC)" if experiment.stand_in else name


def notes(results: Results) -> list[str]:
    experiment, scenario = results.experiment, results.experiment.scenario
    lines = [_setting(results), *results.corpus_notes]
    if off := [count.topic for count in results.topic_counts if count.is_off]:
        lines.append(
            f"These figures cannot be compared with the paper's: too few documents were found for "
            f"topic {', '.join(off)}. Check that every disc and the whole of the qrels are there."
        )
    elif experiment.sweep:
        lines.append(published.SWEEP_FINDING)
    if published.name_in_paper(results) in published.SCENARIOS_2010:
        lines.append(published.FINDING_2010)
    if experiment.stand_in:
        lines.append("Our figures are from a Reuters stand-in; the paper's are from TREC.")
    if scenario.public_corpus and not experiment.qrels:
        lines.append(scenario.public_corpus.terms)
    return lines


def glossary(experiment: Experiment) -> Table:
    """Explains the names in this experiment's tables and plots."""
    setups, protocol = experiment.setups(), experiment.scenario.protocol
    meanings = {each.learner: LEARNERS[each.learner] for each in setups if each.learner}
    meanings |= {each.memory: MEMORIES[each.memory] for each in setups if each.memory}
    meanings |= {each.method: meaning_of_method(each.method) for each in setups if each.method}
    for name in (*protocol.measures, *protocol.curves):
        meanings[MEASURES[name].title] = MEASURES[name].meaning
    return Table("Terms", ["Name", "Meaning"], [list(row) for row in meanings.items()])


def _setting(results: Results) -> str:
    experiment, rule = results.experiment, results.experiment.rule
    setting = f"{results.setting} Seed {experiment.seed}."
    if any(run.setup.learner for run in results.runs) and not experiment.sweep:
        setting += (
            f" Window rule: α = {rule.alpha:g}, β = {rule.beta:g}, γ = {rule.gamma:g},"
            f" standard error {SPREADS[rule.spread]}."
        )
    if experiment.scenario.wrong:
        setting += f" {100 * experiment.scenario.wrong:g}% of the answers are wrong."
    if any(len(run.trials) > 1 for run in results.runs):
        setting += " ± is the standard deviation over trials."
    return setting
