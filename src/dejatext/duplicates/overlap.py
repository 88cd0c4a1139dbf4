"""How many n-grams two texts share: a bound that costs a few instructions, and the exact count."""

import numpy as np
from numpy.typing import NDArray

from dejatext.tasks.kernel import as_int, kernel, step

SKETCH_WORDS = 8

# Masks for counting bits, in a form that the compiler turns into one instruction.
_PAIRS, _NIBBLES, _BYTES, _ONES = (np.uint64((2**64 - 1) // part) for part in (3, 5, 17, 255))


@kernel
def sketch(
    values: NDArray[np.uint64], starts: NDArray[np.int64], sizes: NDArray[np.int64]
) -> NDArray[np.uint64]:
    """Each n-gram flips one bit, so shared ones cancel out (Sandes, Teodoro and Melo 2020)."""
    sketches = np.zeros((len(sizes), SKETCH_WORDS), np.uint64)
    for text, size in enumerate(sizes):
        for value in values[starts[text] : starts[text] + size]:
            word = (value >> np.uint64(6)) % np.uint64(SKETCH_WORDS)
            sketches[text, word] ^= np.uint64(1) << (value & np.uint64(63))
    return sketches


@step
def least_unshared(sketches: NDArray[np.uint64], one: int, other: int) -> int:
    """At least so many n-grams are in just one of two texts."""
    count = 0
    for word in range(SKETCH_WORDS):
        bits = sketches[np.uint64(one), word] ^ sketches[np.uint64(other), word]
        bits -= bits >> np.uint64(1) & _PAIRS
        bits = (bits & _NIBBLES) + (bits >> np.uint64(2) & _NIBBLES)
        count += as_int((bits + (bits >> np.uint64(4)) & _BYTES) * _ONES >> np.uint64(56))
    return count


@step
def count_common(small: NDArray[np.uint64], large: NDArray[np.uint64], least: int) -> int:
    """The size of the intersection of two sorted sets, or 0 once it cannot reach `least`."""
    spare, at, leap = len(small) - least, 0, len(large) // len(small)
    for value in small:
        stride = leap if leap > 8 else 0
        while stride:
            while at + stride < len(large) and large[at + stride] < value:
                at += stride
            stride //= 4
        while at < len(large) and large[at] < value:
            at += 1
        if at < len(large) and large[at] == value:
            at += 1
        elif spare:
            spare -= 1
        else:
            return 0
    return least + spare
