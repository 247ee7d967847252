"""C4.5's rules (Quinlan 1993, chapter 5): a tree's paths, pruned, sifted and put in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress, product
from math import log2

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import csr_array
from scipy.special import betaincinv, gammaln

from newsfilter_app.sim.learners.c45_tree import Leaf, grow_tree
from newsfilter_app.sim.learners.conditions import Condition, Floats, Mask, by_word, covered
from newsfilter_app.sim.learners.statistical import Classifier
from newsfilter_app.sim.metrics import Labels, Scores

CONFIDENCE = 0.25
_THEORY_WEIGHT = 0.5  # Quinlan's allowance for attributes that say the same thing
_MAX_RULES_TO_TRY_ALL_SUBSETS = 10


@dataclass(frozen=True)
class DecisionRule:
    conditions: frozenset[Condition]
    relevant: bool
    error: float  # pessimistic


def c45(vectors: csr_array, labels: Labels) -> Classifier:
    rules, default = learn_rules(vectors, labels)
    return lambda new: _classify(rules, default, by_word(new))


def learn_rules(vectors: csr_array, labels: Labels) -> tuple[list[DecisionRule], bool]:
    """The rules, of which the first that fires decides, and the default class."""
    weights = by_word(vectors)
    pruned = dict.fromkeys(prune(leaf, weights, labels) for leaf in grow_tree(vectors, labels))
    groups = [
        sift([r for r in pruned if r.conditions and r.relevant == c], weights, labels == c)
        for c in (False, True)
    ]

    def false_positives(group: list[DecisionRule]) -> int:
        return int((_any_fires(group, weights) & (labels != group[0].relevant)).sum())

    rules = [
        rule
        for group in sorted(filter(None, groups), key=false_positives)
        for rule in sorted(group, key=lambda rule: rule.error)
    ]
    return _without_harmful_rules(rules, weights, labels)


def pessimistic_error(errors: ArrayLike, cases: ArrayLike) -> Floats:
    """The upper confidence limit of a binomial error rate."""
    right = np.subtract(cases, errors)
    return np.where(right > 0, betaincinv(np.add(errors, 1), right, 1 - CONFIDENCE), 1.0)


def prune(leaf: Leaf, weights: Floats, labels: Labels) -> DecisionRule:
    """Drop the least useful condition for as long as the pessimistic error does not rise."""
    conditions = list(leaf.path)
    wrong = labels != leaf.relevant
    fails = np.array([~covered([each], weights) for each in conditions]).reshape(-1, len(labels))
    while True:
        failures = fails.sum(axis=0)
        errors, cases = wrong[failures == 0].sum(), (failures == 0).sum()
        error = float(pessimistic_error(errors, cases))
        let_in = fails[:, failures == 1]  # by dropping each condition
        without = pessimistic_error(
            errors + let_in[:, wrong[failures == 1]].sum(axis=1), cases + let_in.sum(axis=1)
        )
        if len(conditions) <= 1 or without.min() > error:
            return DecisionRule(frozenset(conditions), leaf.relevant, error)
        del conditions[without.argmin()]
        fails = np.delete(fails, without.argmin(), axis=0)


def sift(rules: Sequence[DecisionRule], weights: Floats, in_class: Labels) -> list[DecisionRule]:
    """The subset of one class's rules that, with its exceptions, takes fewest bits to describe."""
    if not rules:
        return []
    covers = np.array([covered(rule.conditions, weights) for rule in rules], np.float32)
    rule_bits = np.array([_rule_bits(rule, weights) for rule in rules])

    def cheapest(subsets: Mask) -> int:
        fires = subsets.astype(np.float32) @ covers > 0
        fired, found = fires.sum(axis=1), fires[:, in_class].sum(axis=1)
        theory = subsets @ rule_bits - _log_factorial(subsets.sum(axis=1))
        false_positives = _log_choose(fired, fired - found)
        misses = _log_choose(len(in_class) - fired, in_class.sum() - found)
        return int((_THEORY_WEIGHT * theory + false_positives + misses).round(9).argmin())

    def descend(subset: Mask) -> Mask:
        moves = np.eye(len(rules) + 1, len(rules), k=-1, dtype=bool)  # the first is to stay
        while move := cheapest(subset ^ moves):
            subset = subset ^ moves[move]
        return subset

    if len(rules) <= _MAX_RULES_TO_TRY_ALL_SUBSETS:
        subsets = np.array(list(product((False, True), repeat=len(rules))))
    else:
        draws = np.random.default_rng(0).random((11, len(rules)))
        subsets = np.array([descend(draw < tenths / 10) for tenths, draw in enumerate(draws)])
    return list(compress(rules, subsets[cheapest(subsets)]))


def _without_harmful_rules(
    rules: list[DecisionRule], weights: Floats, labels: Labels
) -> tuple[list[DecisionRule], bool]:
    def errors(kept: list[DecisionRule]) -> int:
        return int(((_classify(kept, default, weights) > 0) != labels).sum())

    while True:
        uncovered = labels[~_any_fires(rules, weights)]
        default = bool(2 * uncovered.sum() + labels.mean() - 0.5 > len(uncovered))
        to_beat = errors(rules)
        shorter = (rules[:place] + rules[place + 1 :] for place in range(len(rules)))
        better = next((each for each in shorter if errors(each) < to_beat), None)
        if better is None:
            return rules, default
        rules = better


def _classify(rules: Sequence[DecisionRule], default: bool, weights: Floats) -> Scores:
    """A rule's confidence is its score. The default class has next to none."""
    scores = np.full(weights.shape[1], 1e-6 if default else -1e-6)
    for rule in reversed(rules):
        scores[covered(rule.conditions, weights)] = (1 - rule.error) * (1 if rule.relevant else -1)
    return scores


def _any_fires(rules: Sequence[DecisionRule], weights: Floats) -> Mask:
    fires = np.zeros(weights.shape[1], bool)
    for rule in rules:
        fires |= covered(rule.conditions, weights)
    return fires


def _rule_bits(rule: DecisionRule, weights: Floats) -> float:
    """Each condition names a word, a threshold and a side. Their order is free."""
    thresholds = [len(np.unique(weights[word])) - 1 for word, _, _ in rule.conditions]
    bits = sum(log2(len(weights)) + log2(count) + 1 for count in sorted(thresholds))
    return bits - float(_log_factorial(len(rule.conditions)))


def _log_factorial(number: ArrayLike) -> Floats:
    bits: Floats = gammaln(np.add(number, 1)) / np.log(2)
    return bits


def _log_choose(total: ArrayLike, chosen: ArrayLike) -> Floats:
    rest = np.subtract(total, chosen)
    return _log_factorial(total) - _log_factorial(chosen) - _log_factorial(rest)
