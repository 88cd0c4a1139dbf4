"""Matching by words: retrieve regions by their keys, then align them."""
