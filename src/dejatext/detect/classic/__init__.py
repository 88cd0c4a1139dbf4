"""Published detectors, as baselines. Their names stand here so that `--help` stays quick."""

from dejatext.detect.caveats import Caveat, Code
from dejatext.detect.result import DEFAULT_METHOD, DEFAULT_MIN_WORDS
from dejatext.errors import InputError

BLIND_SPOTS = {
    "encoplot": "It misses passages with under 256 shared characters, those beyond 30 from "
    "one source, and any in a document that is not among the 51 most like the source.",
    "kasprzak": "It misses passages that share fewer than 20 different groups of five words.",
    "basile": "It misses passages under 250 characters, and any whose source is not among the 10 "
    "most like the document.",
    "pan-baseline": "It finds only exact runs of 50 characters, spaces and punctuation aside.",
}
METHODS = (DEFAULT_METHOD, *BLIND_SPOTS)


def choose_method(name: str, min_words: int, model: object) -> str:
    """The method's own name. Settings that it would pass over are refused."""
    method = name.strip().lower().replace("_", "-")
    method = "pan-baseline" if method == "baseline" else method
    if method not in METHODS:
        raise InputError(f"There is no method {name!r}. Choose from {', '.join(METHODS)}.")
    if method != DEFAULT_METHOD and (model or min_words != DEFAULT_MIN_WORDS):
        option = "--model" if model else "--min-words"
        raise InputError(f"{option} does not apply to --method {method}. Leave out one of them.")
    return method


def name_limits(method: str) -> list[Caveat]:
    """What a baseline does not check."""
    detail = f"{method}, a baseline for comparing detectors. {BLIND_SPOTS[method]}"
    return [Caveat(Code.BASELINE, detail=detail), Caveat(Code.NO_GUARANTEE)]
