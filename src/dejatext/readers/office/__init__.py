"""Readers for word processors and slides. Each turns its format into a `flow` of paragraphs."""
