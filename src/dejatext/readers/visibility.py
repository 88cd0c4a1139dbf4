"""When letters cannot be seen. Every format draws these lines in the same place."""

from collections.abc import Sequence

TINY = 3.0
"""Letters under so many points cannot be read."""
ALIKE = 24
"""Colours whose red, green and blue each differ by no more, out of 255, look the same."""
PAPER = (255, 255, 255)


def contrast(ink: Sequence[float], ground: Sequence[float], opacity: float = 1.0) -> float:
    """Out of 255, as the red, green and blue of both colours are."""
    return opacity * max(abs(a - b) for a, b in zip(ink, ground, strict=True))


def colour_reason(ink: Sequence[float]) -> str:
    """What to call letters that have the colour of their background."""
    return "white" if contrast(ink, PAPER) <= ALIKE else "background-coloured"
