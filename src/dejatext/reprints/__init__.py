"""Reprints: each passage that many texts carry, with all its witnesses."""
