"""The peer: Dick Grune's `sim_text` (Debian's `similarity-tester`), which finds verbatim runs."""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import accumulate
from pathlib import Path

from benchmarks.harness import Command
from dejatext.detect.checked import Kind, Match
from dejatext.evaluate.pan_corpus import PanCorpus, TextFolder
from dejatext.report.pan import write_detections, xml_name
from dejatext.text.document import Span

_RUN = re.compile(
    r"^susp/(.+): line (\d+)-(\d+) *\|src/(.+): line (\d+)-(\d+) *\[(\d+)\]$", re.MULTILINE
)


def command(corpus: Path, *more_sources: Path) -> Command:
    """`sim_text -n -T -S susp/* / src/*`, to be run in the corpus's folder."""
    susp, src = (
        sorted(f"{side}/{path.name}" for path in (corpus / side).iterdir())
        for side in ("susp", "src")
    )
    src += sorted(str(path) for folder in more_sources for path in folder.glob("*.txt"))
    return lambda _: ["sim_text", "-n", "-T", "-S", *susp, "/", *src]


def convert(printed: Path, corpus_folder: Path, folder: Path) -> None:
    """Write the printed runs as PAN XML; only those of the listed pairs, if there is a list.

    `sim_text` gives line numbers, so each run is widened to whole lines.
    """
    corpus = PanCorpus(corpus_folder)
    listed = set(corpus.read_pairs()) if (corpus_folder / "pairs").exists() else None
    found = defaultdict(list)
    for suspicious, match in _matches(printed, corpus):
        if listed is None or (suspicious, match.source) in listed:
            found[suspicious].append(match)
    write_detections(folder, ((xml_name(name), name, matches) for name, matches in found.items()))


def _matches(printed: Path, corpus: PanCorpus) -> Iterator[tuple[str, Match]]:
    @cache
    def line_starts(texts: TextFolder, name: str) -> list[int]:
        lines = re.findall(r"[^\n]*\n|[^\n]+", texts.read(name).text)
        return list(accumulate(map(len, lines), initial=0))

    def span(texts: TextFolder, name: str, first: str, last: str) -> Span:
        starts = line_starts(texts, name)
        # In a file without any line end, it calls the only line 0.
        top, bottom = (min(max(int(line), 1), len(starts) - 1) for line in (first, last))
        return Span(starts[top - 1], starts[bottom])

    for run in _RUN.findall(printed.read_text()):
        here, there = span(corpus.suspicious, *run[:3]), span(corpus.sources, *run[3:6])
        yield run[0], Match(here, run[3], there, Kind.VERBATIM, int(run[6]), "", "", ())
