"""The choices that a user has in what counts as a duplicate."""

from dataclasses import dataclass

from dejatext.errors import InputError
from dejatext.fingerprint.names import NAMES

DEFAULT_METHOD = "prefix"
MEASURES = ("jaccard", "containment")
KEEP_RULES = ("longest", "first")
MAX_NGRAM = 100


@dataclass(frozen=True, slots=True)
class DedupSettings:
    threshold: float = 0.8
    method: str = DEFAULT_METHOD
    ngram: int = 5
    measure: str = "jaccard"
    """The shared n-grams, over those of both texts or, for containment, of the smaller."""
    keep: str = "longest"

    def validate(self) -> None:
        """Raise `InputError` for a choice that could not be followed."""
        if not 0 < self.threshold <= 1:
            raise InputError(
                f"--threshold must be above 0 and at most 1, such as 0.8, not {self.threshold:g}."
            )
        if not 1 <= self.ngram <= MAX_NGRAM:
            raise InputError(f"--ngram must be from 1 to {MAX_NGRAM} words, not {self.ngram}.")
        if self.method not in (methods := (DEFAULT_METHOD, *NAMES)):
            raise InputError(f'--method takes one of {", ".join(methods)}, not "{self.method}".')
        if self.measure not in MEASURES:
            raise InputError(f'--measure takes {" or ".join(MEASURES)}, not "{self.measure}".')
        if self.keep not in KEEP_RULES:
            raise InputError(f'--keep takes {" or ".join(KEEP_RULES)}, not "{self.keep}".')
