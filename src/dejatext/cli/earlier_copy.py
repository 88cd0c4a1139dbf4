"""Knowing a cleaned copy of which there is no record: one from another machine or release."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from dejatext.cli.forms import Form
from dejatext.errors import OutputError
from dejatext.readers import ReadOptions, read
from dejatext.text.document import Status


class EarlierCopy:
    """It holds nothing that the inputs lack, and as many documents as this run keeps."""

    def __init__(self, inputs: Sequence[Path], options: ReadOptions) -> None:
        self._inputs, self._options = inputs, options
        self._found: tuple[Path, int] | None = None
        self.form = Form("cleaned copy", self._fits)

    def confirm(self, kept: int) -> None:
        """A part of the inputs may also be a sample that someone chose."""
        if self._found and self._found[1] != kept:
            raise OutputError(
                f"{self._found[0]} holds another selection from the inputs, so it is not "
                "overwritten. Give the output another name, or delete that file."
            )

    def _fits(self, file: Path) -> bool:
        held = Counter(self._digests([file]))
        self._found = file, held.total()
        if None in held:
            return False
        for digest in self._digests(self._inputs):
            held.pop(digest, None)
        return not held

    def _digests(self, paths: Sequence[Path]) -> Iterator[int | None]:
        for document in read(paths, self._options):
            is_known = document.status.has_text or document.status is Status.EMPTY
            yield hash((document.text, repr(document.metadata))) if is_known else None
