"""The signs of a vector's components, a bit each, and sorting many into lists of similar ones."""

import math
from functools import partial

import numpy as np
from numpy.typing import NDArray

from dejatext.similarity.embedding import unit_rows
from dejatext.similarity.token_table import DIMENSIONS, SCALE
from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.tasks.runner import Runner

SIGN_WORDS = DIMENSIONS // 64

_ONE_LIST_UP_TO = 20_000  # vectors, as is the next
_AT_ONCE = 10_000
_TRAINING_PER_LIST, _TRAINING_ROUNDS = 40, 6
_NEARLY = 8  # signs


def signs_of(vectors: NDArray[np.int8]) -> NDArray[np.uint64]:
    bits = np.packbits(vectors > 0, axis=1, bitorder="little")
    return np.ascontiguousarray(bits).view("<u8").reshape(-1, SIGN_WORDS)


def cluster_signs(
    signs: NDArray[np.uint64], runner: Runner
) -> tuple[NDArray[np.int8], NDArray[np.int64]]:
    """Spherical k-means: about as many centres as each has windows, and each window's nearest."""
    if len(signs) <= _ONE_LIST_UP_TO:
        return np.zeros((1, DIMENSIONS), np.int8), np.zeros(len(signs), np.int64)
    from scipy.sparse import csr_array

    def nearest(rows: NDArray[np.uint64], centres: NDArray[np.float32]) -> NDArray[np.int64]:
        rounded = _round(centres)
        task = partial(_nearest_centres, signs_of(rounded).ravel(), rounded)
        return np.concatenate(
            list(runner.map(task, np.split(rows, range(_AT_ONCE, len(rows), _AT_ONCE))))
        )

    count = int(math.sqrt(len(signs)))
    sample = signs[:: len(signs) // (_TRAINING_PER_LIST * count)]
    vectors = _as_vectors(sample)
    centres = unit_rows(vectors[:: len(vectors) // count][:count])
    for _ in range(_TRAINING_ROUNDS):
        places = nearest(sample, centres), np.arange(len(sample))
        members = csr_array((np.ones(len(sample), np.float32), places), (count, len(sample)))
        centres = unit_rows(members @ vectors + centres)
    return _round(centres), nearest(signs, centres)


def _round(centres: NDArray[np.float32]) -> NDArray[np.int8]:
    return (centres * SCALE).round().clip(-127, 127).astype(np.int8)


@kernel
def _nearest_centres(
    centre_signs: NDArray[np.uint64], centres: NDArray[np.int8], signs: NDArray[np.uint64]
) -> NDArray[np.int64]:
    """Only the few centres whose signs are nearly the nearest are multiplied out."""
    nearest, vector = np.empty(len(signs), np.int64), np.empty(DIMENSIONS, np.int8)
    distances, flat = np.empty(len(centres), np.int64), signs.ravel()
    for row in range(len(signs)):
        limit = measure_distances(centre_signs, as_int(0), len(centres), signs[row], distances)
        spread_signs(flat, row, vector)
        best = -(1 << 30)
        for centre in range(len(centres)):
            if distances[centre] <= limit + _NEARLY:
                total = multiply(vector, centres[centre])
                if total > best:
                    best, nearest[row] = total, centre
    return nearest


@step
def spread_signs(signs: NDArray[np.uint64], place: int, vector: NDArray[np.int8]) -> None:
    """Fills in the vector at this place, as 1 and -1."""
    for word in range(SIGN_WORDS):
        bits = signs[SIGN_WORDS * place + word]
        for bit in range(64):
            vector[np.uint64(64 * word + bit)] = (
                2 * as_int(bits >> np.uint64(bit) & np.uint64(1)) - 1
            )


@step
def multiply(one: NDArray[np.int8], other: NDArray[np.int8]) -> int:
    total = np.int32(0)
    for axis in range(DIMENSIONS):
        total = np.int32(total + np.int32(one[axis]) * np.int32(other[axis]))
    return as_int(total)


@step
def measure_distances(
    signs: NDArray[np.uint64],
    first: int,
    count: int,
    query: NDArray[np.uint64],
    distances: NDArray[np.int64],
) -> int:
    """Fills in how many signs some vectors differ from the query in, and returns the fewest."""
    fewest, (a, b, c, d) = DIMENSIONS, (query[0], query[1], query[2], query[3])
    for place in range(count):
        at = np.uint64(SIGN_WORDS * (first + place))
        distance = _count_bits(signs[at] ^ a) + _count_bits(signs[at + np.uint64(1)] ^ b)
        distance += _count_bits(signs[at + np.uint64(2)] ^ c)
        distance += _count_bits(signs[at + np.uint64(3)] ^ d)
        distances[place], fewest = distance, min(fewest, distance)
    return fewest


@step
def _count_bits(word: np.uint64) -> int:
    """The compiler knows this pattern, and uses the processor's own instruction."""
    word -= word >> np.uint64(1) & np.uint64(0x5555555555555555)
    pairs = np.uint64(0x3333333333333333)
    word = (word & pairs) + (word >> np.uint64(2) & pairs)
    word = (word + (word >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return as_int(word * np.uint64(0x0101010101010101) >> np.uint64(56))


def _as_vectors(signs: NDArray[np.uint64]) -> NDArray[np.float32]:
    bits = np.unpackbits(np.ascontiguousarray(signs).view(np.uint8), axis=1, bitorder="little")
    return np.asarray(bits * np.float32(2) - 1, np.float32)
