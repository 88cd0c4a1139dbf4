"""Judging a match against its background: the other submissions, and the sources."""
