"""Measuring detectors: PAN's files, corpora and measures."""
