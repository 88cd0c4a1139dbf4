"""SentencePiece's unigram tokeniser (Kudo 2018), on a table that is mapped from the cache.

The `tokenizers` library gives the same tokens. But for a vocabulary of 250,000 it first takes 0.7 s
and 310 MB to build its trie, in every process, which is more than all the rest of a small check.
"""

import json
import threading

import numpy as np
from numpy.typing import NDArray

from dejatext.tasks.kernel import as_int, kernel, step
from dejatext.text.tokens import code_points

PIECE = np.dtype([("hash", np.uint64), ("token", np.int32), ("score", np.float32)])
"""A slot of an open-addressed hash table, which holds every beginning of every piece."""

_BEGINNING = -1  # the token of what is no piece itself
_BOUNDARY = 0x2581  # stands before each word
_UNKNOWN_PENALTY = 10.0
_REMEMBERED, _MOST_TOKENS = 1 << 17, 6  # words, and the tokens of one
_KNOWN = np.dtype([("hash", np.uint64), ("tokens", np.int32, _MOST_TOKENS)])
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


def make_pieces(tokenizer: str) -> NDArray[np.void]:
    """From the text of tokenizer.json. Empty unless that is of this kind.

    One more slot follows the table, with the token and the score of an unknown character.
    """
    description = json.loads(tokenizer)
    model, normalizer = description["model"], description.get("normalizer") or {}
    if model.get("type") != "Unigram" or normalizer.get("type") != "Precompiled":
        return np.zeros(0, PIECE)
    spellings, scores = zip(*model["vocab"], strict=True)
    ends = np.cumsum(list(map(len, spellings)))
    pieces = np.zeros(2 ** int(ends[-1] // 2).bit_length() + 1, PIECE)
    while not _enter(code_points("".join(spellings)), ends, np.array(scores), pieces):
        pieces = np.zeros(2 * len(pieces) - 1, PIECE)
    pieces[-1] = 0, model["unk_id"], min(scores) - _UNKNOWN_PENALTY
    return pieces


class Unigram(threading.local):
    """Each thread remembers the words that it has cut."""

    def __init__(self, pieces: NDArray[np.void]) -> None:
        self._pieces, self._known = pieces, np.zeros(_REMEMBERED, _KNOWN)

    def __call__(
        self, codes: NDArray[np.uint32], spans: NDArray[np.int64]
    ) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
        """The tokens of spans of a text in NFKC, and where each span's start and the last's end."""
        return _cut(codes, spans, self._pieces, self._known)


@step
def _extend(state: np.uint64, code: int) -> np.uint64:
    return (state ^ state >> np.uint64(29) ^ np.uint64(code)) * _MULTIPLIER | np.uint64(1)


@step
def _slot(state: np.uint64, table: NDArray[np.void]) -> np.uint64:
    """Its own, or the empty one that it would get."""
    mask = np.uint64(len(table) - 2)
    slot = state >> np.uint64(32) & mask
    while table[slot]["hash"] and table[slot]["hash"] != state:
        slot = slot + np.uint64(1) & mask
    return slot


@kernel
def _enter(
    codes: NDArray[np.uint32],
    ends: NDArray[np.int64],
    scores: NDArray[np.float64],
    table: NDArray[np.void],
) -> bool:
    """False if the table has too little room."""
    used = start = 0
    for token, end in enumerate(ends):
        state = _MULTIPLIER
        for at in range(start, end):
            state = _extend(state, codes[at])
            piece = table[_slot(state, table)]
            if not piece["hash"]:
                piece["hash"], piece["token"] = state, _BEGINNING
                used += 1
            if at == end - 1:
                piece["token"], piece["score"] = token, scores[token]
            if 3 * used > 2 * len(table):
                return False
        start = end
    return True


@step
def _is_letter(code: int) -> bool:
    return bool(np.uint32((code | 32) - 97) < 26)


@step
def _is_space(code: int) -> bool:
    if code < 0x200B:
        return code <= 32
    return code <= 0x200F or code in (0x2028, 0x2029, _BOUNDARY, 0xFEFF, 0xFFFD)


@kernel
def _cut(
    codes: NDArray[np.uint32],
    spans: NDArray[np.int64],
    pieces: NDArray[np.void],
    known: NDArray[np.void],
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    room, count = _MOST_TOKENS, 0
    for span in spans:
        room += span[1] - span[0] + 1 + (span[1] - span[0]) // 2
    tokens, bounds = np.empty(room, np.int32), np.zeros(len(spans) + 1, np.int64)
    for text in range(len(spans)):
        at, end, opens = spans[text, 0], spans[text, 1], True
        while at < end:
            # No piece has both letters and marks, so "lamp," is remembered as "lamp" and ",".
            start, state = at, _extend(_MULTIPLIER, opens)
            while at < end and _is_letter(codes[np.uint64(at)]):
                state = _extend(state, codes[np.uint64(at)])
                at += 1
            if at == start or (at < end and codes[at] > 127):
                while at < end and not _is_space(codes[at]):
                    before = codes[at - 1] if at > start else 128
                    if max(before, codes[at]) < 128 and _is_letter(before) != _is_letter(codes[at]):
                        break
                    state = _extend(state, codes[at])
                    at += 1
            if at > start:
                word = known[state >> np.uint64(32) & np.uint64(_REMEMBERED - 1)]
                if word["hash"] == state:
                    for n in range(_MOST_TOKENS):  # No branch that could be mispredicted.
                        tokens[np.uint64(count)] = word["tokens"][n]
                        count += word["tokens"][n] >= 0
                else:
                    size = _cut_word(codes[start:at], as_int(opens), pieces, tokens[count:])
                    if size <= _MOST_TOKENS:
                        word["hash"] = state
                        for n in range(_MOST_TOKENS):
                            word["tokens"][n] = tokens[count + n] if n < size else -1
                    count += size
            opens = at < end and _is_space(codes[np.uint64(at)])
            at += opens
        bounds[text + 1] = count
    return tokens[:count].copy(), bounds


@step
def _cut_word(
    word: NDArray[np.uint32], opens: int, pieces: NDArray[np.void], tokens: NDArray[np.int32]
) -> int:
    """Viterbi's algorithm, from the end. `opens` is 1 after a space. Returns how many tokens."""
    size, unknown = len(word) + opens, pieces[len(pieces) - 1]
    best = np.empty((size + 1, 3))  # from each place on: the score, the first token, and its end
    best[size, 0] = 0
    for start in range(size - 1, -1, -1):
        score, token, reach = best[start + 1, 0] + unknown["score"], unknown["token"], start
        state = _MULTIPLIER
        for at in range(start, size):
            state = _extend(state, as_int(word[at - opens]) if at >= opens else _BOUNDARY)
            piece = pieces[_slot(state, pieces)]
            if not piece["hash"]:
                break
            if piece["token"] != _BEGINNING and best[at + 1, 0] + piece["score"] > score:
                score, token, reach = best[at + 1, 0] + piece["score"], piece["token"], at
        best[start, 0], best[start, 1], best[start, 2] = score, token, reach + 1
    count = start = 0
    while start < size:
        tokens[count], start = best[start, 1], as_int(best[start, 2])
        count += 1
    return count
