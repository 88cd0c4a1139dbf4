"""Sorted postings, cached arrays, and files that are written whole or not at all."""
