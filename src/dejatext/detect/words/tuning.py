"""The aligner's fitted numbers. `tools/fit_aligner.py` searches for them.

They were fitted on corpora of PAN 2009 and 2013 (Potthast, Stein et al., Webis), and against false
matches between film reviews (Maas et al. 2011).
"""

from typing import NamedTuple

HABIT = 4
"""After so many reworded passages from one source, further ones need less evidence."""


class Tuning(NamedTuple):
    # Chains: the cost of a word's distance, and the least score of a chain and of a cluster.
    step_cost: float = 0.018
    min_chain: float = 1.4
    min_cluster: float = 4.0

    # Edges: what a word says against or for lying in a passage, roughly in nats.
    unmatched_common: float = 0.3
    unmatched_rare: float = 0.75
    matched_per_rarity: float = 1.0
    matched_in_phrase: float = 2.2
    foreign_sentence: float = 0.5  # more for each word, in a sentence with next to no matches
    # What a passage gains by having an edge at each kind of place, and what a second one costs.
    at_line: float = 2.0
    at_clause: float = 3.0
    at_sentence: float = 6.0
    at_paragraph: float = 8.0
    at_run: float = 9.0
    split_cost: float = 33.0

    # The evidence that a passage needs, and what its words add to that of its anchors.
    min_evidence: float = 17.0
    evidence_per_join: float = 0.12
    evidence_per_miss: float = 0.14
    evidence_per_rarity: float = 0.15
    per_search_size: float = 0.048
    habit_discount: float = 0.6
    min_matched: float = 0.3  # the share of its words that must be matched

    # Summaries: how close their chains lie, in words, and how much longer their source is.
    summary_gap: float = 50.0
    summary_ratio: float = 1.5
    # The weight of anchors that they need: for each 100 words, outside their largest passage,
    # and outside passages that are copies of so many words.
    summary_evidence: float = 22.0
    summary_beyond_largest: float = 10.0
    summary_beyond_copies: float = 5.0
    summary_copy_words: float = 35.0
    # Their edges.
    summary_at_paragraph: float = 10.0
    summary_unmatched_rare: float = 0.7
    summary_unmatched_common: float = 0.1


TUNING = Tuning()
