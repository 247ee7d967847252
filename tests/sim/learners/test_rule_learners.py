"""Each expected value is worked out by hand. A document is written as its words: "ab"."""

from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.sparse import csr_array

from newsfilter_app.sim.learners import c45, cn2
from newsfilter_app.sim.learners.c45_tree import Leaf, grow_tree
from newsfilter_app.sim.learners.conditions import Condition, Postings, by_word


def vectors(documents, words=4):
    return csr_array([[float(chr(97 + n) in each) for n in range(words)] for each in documents])


def examples(relevant, others, words=4):
    labels = np.arange(len(relevant + others)) < len(relevant)
    return vectors(relevant + others, words), labels


def spelt(conditions):
    """A capital is a word that must be absent."""
    return "".join(chr((97 if above else 65) + word) for word, _, above in sorted(conditions))


def has(word):
    return Condition(ord(word) - 97, 0.0, above=True)


@given(arrays(float, (7, 3), elements=st.sampled_from([0, 0.2, 0.5, 1])), arrays(bool, 7))
def test_cuts_count_what_a_direct_comparison_counts(weights, in_class):
    expected = []
    for word, column in enumerate(weights.T):
        values = sorted({0, *column}, reverse=True)
        for threshold in np.add(values[:-1], values[1:]) / 2:
            above = column > threshold
            expected.append((word, threshold, above.sum(), in_class[above].sum()))
    cuts = Postings.of(csr_array(weights)).cuts(in_class)
    found = zip(cuts.words, cuts.thresholds, cuts.above, cuts.hits_above, strict=True)
    assert list(found) == expected


def test_cn2s_beam_finds_the_rule_that_a_greedy_search_misses():
    # Alone, c looks best (Laplace 5/7, against 7/14) but leads to 5/6 at most. "ab" has 7/8.
    data = examples(["abc"] * 4 + ["ab"] * 2, ["ac"] + ["a"] * 5 + ["b"] * 6)
    assert [spelt(rule) for rule in cn2.learn_rules(*data)] == ["ab"]
    assert [spelt(rule) for rule in cn2.learn_rules(*data, beam_width=1)] == ["bc", "ab"]


def test_cn2_prefers_a_broad_rule_with_an_error_to_a_narrow_pure_one():
    # a has 9/11 and b has 3/4. The error stays behind, so b is then found among the rest.
    data = examples(["a"] * 8 + ["b"] * 2, ["a"] + [""] * 12)
    assert [spelt(rule) for rule in cn2.learn_rules(*data)] == ["a", "b"]


def test_cn2s_rules_vote_with_their_counts_in_no_order():
    # The rules are a, which covers 3 relevant documents, and b, which covers 5 others.
    classify = cn2.cn2(*examples(["a"] * 3, ["b"] * 5))
    assert classify(vectors(["a", "b", "ab"])) + 0.5 == pytest.approx([4 / 5, 1 / 7, 4 / 10])


def test_cn2_cuts_a_weight_halfway():
    weights = csr_array([[0.9], [0.7], [0.3], [0.0]])
    rules = cn2.learn_rules(weights, np.array([True, True, False, False]))
    assert rules == [{Condition(0, 0.5, above=True)}]


def test_c45_splits_by_gain_ratio_among_the_words_of_average_gain():
    # Gain and ratio: a .278 and .278; b .236 and .327; c .029 and .029.
    relevant = ["abc"] * 4 + ["ac"] * 2 + ["a"] * 2 + [""] * 2
    others = ["ac"] * 2 + ["c"] * 2 + [""] * 6
    assert grow_tree(*examples(relevant, others, words=3))[0].path[0] == has("b")
    # Without c the average gain is .257, which b does not reach.
    assert grow_tree(*examples(relevant, others, words=2))[0].path[0] == has("a")


def test_c45_needs_two_documents_on_each_side():
    assert grow_tree(*examples(["a"], [""] * 5)) == [Leaf((), relevant=False, errors=1)]


def test_c45s_threshold_is_a_weight_that_occurs():
    weights = csr_array([[0.9], [0.7], [0.3], [0.1]])
    leaves = grow_tree(weights, np.array([True, True, False, False]))
    assert [leaf.path for leaf in leaves] == [((0, 0.3, True),), ((0, 0.3, False),)]


def test_c45s_pessimistic_error_is_the_binomial_limit():
    # With no errors it solves (1 - p)^n = .25; with one in two, 1 - p² = .25.
    found = c45.pessimistic_error([0, 0, 0, 1, 3], [1, 2, 6, 2, 3])
    assert found == pytest.approx([0.75, 0.5, 0.2063, 0.8660, 1], abs=1e-4)


def test_c45_drops_a_condition_that_does_not_help():
    # With both conditions the rule has 0 errors in 3 (.370); with a alone, 0 in 6 (.206).
    data, labels = examples(["ab"] * 3 + ["a"] * 3, ["b"] * 3)
    rule = c45.prune(Leaf((has("b"), has("a")), True, 0), by_word(data), labels)
    assert (spelt(rule.conditions), rule.error) == ("a", pytest.approx(0.2063, abs=1e-4))


def test_c45_keeps_a_rule_only_if_it_is_shorter_than_the_exceptions_it_saves():
    # b saves naming one miss among 20: 4.3 bits. It costs 1 bit among 4 words, 5 among 1,024.
    rules = [c45.DecisionRule(frozenset([has(word)]), True, 0.1) for word in "ab"]
    for words, kept in ((4, rules), (1024, rules[:1])):
        data, labels = examples(["a"] * 10 + ["b"], [""] * 19, words)
        assert c45.sift(rules, by_word(data), labels) == kept


def test_c45_sifts_many_rules_by_descent():
    useful, useless = "abcdef", "ghijkl"
    data, labels = examples([*useful] * 5, [*useless] * 5, words=12)
    rules = [c45.DecisionRule(frozenset([has(word)]), True, 0.1) for word in useful + useless]
    assert c45.sift(rules, by_word(data), labels) == rules[:6]


def test_c45s_rules_undo_the_trees_repeated_branches():
    every = ["".join(words) for words in product(*zip("abcd", [""] * 4, strict=True))] * 4
    relevant = [each for each in every if "ab" in each or "cd" in each]
    data = examples(relevant, [each for each in every if each not in relevant])
    assert sum(leaf.relevant for leaf in grow_tree(*data)) == 3
    rules, _ = c45.learn_rules(*data)
    assert {spelt(rule.conditions) for rule in rules if rule.relevant} == {"ab", "cd"}
    assert ((c45.c45(*data)(data[0]) > 0) == data[1]).all()


def test_c45_tries_the_class_with_fewer_false_positives_first():
    rules, _ = c45.learn_rules(*examples(["a"] * 10 + [""] * 2, [""] * 12))
    assert [(spelt(rule.conditions), rule.relevant) for rule in rules] == [
        ("a", True),
        ("A", False),
    ]
