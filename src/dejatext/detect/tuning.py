"""The aligner's fitted numbers. `tools/fit_aligner.py` searches for them."""

from typing import NamedTuple


class Tuning(NamedTuple):
    # Chains
    step_cost: float = 0.03
    min_chain: float = 1.4
    min_cluster: float = 4.0
    # What each word says for (+) or against (-) lying in a passage, roughly in nats
    unmatched_common: float = 0.3
    unmatched_rare: float = 0.9
    matched_per_rarity: float = 0.5
    matched_in_phrase: float = 1.5
    # What a passage gains by having an edge at each kind of place
    at_line: float = 2.0
    at_clause: float = 3.0
    at_sentence: float = 6.0
    at_paragraph: float = 8.0
    at_run: float = 9.0
    split_cost: float = 35.0
    # The evidence that a passage needs
    min_evidence: float = 12.0
    evidence_per_join: float = 0.1
    evidence_per_miss: float = 0.05
    per_search_size: float = 0.02
    # Summaries
    summary_gap: float = 50.0
    summary_evidence: float = 24.0
    summary_beyond_largest: float = 10.0
    summary_beyond_copies: float = 5.0
    summary_at_paragraph: float = 10.0
    summary_ratio: float = 1.5
    summary_unmatched_rare: float = 0.7
    summary_unmatched_common: float = 0.1


TUNING = Tuning()
