"""A class's export of PDF and Word files, and a thesis, beside the bare libraries."""

import contextlib
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import psutil

from benchmarks import class_files
from benchmarks.harness import DEJATEXT, Bench, Command, Row

_SCRIPT = (sys.executable, class_files.__file__)
_MOST_TIMES_BARE = 1.5
_ALLOWANCE = 3  # seconds
_MOST_MEGABYTES = 1000


def whole_class(bench: Bench) -> Iterator[Row]:
    books, folder = bench.corpus("books"), bench.new_folder()
    bench.run(lambda _: [*_SCRIPT, "make", books, folder], folder)

    check = _check("export.zip", "--template", "task.docx")
    ours, bare = bench.race([check, _extract("export.zip")], folder)
    limit = _MOST_TIMES_BARE * bare.seconds + _ALLOWANCE
    yield Row(
        f"wall time, {class_files.STUDENTS} essays",
        f"{ours.seconds:.2f} s",
        f"pypdfium2 and python-docx {bare.seconds:.2f} s",
        f"at most {limit:.2f} s ({_MOST_TIMES_BARE}× + {_ALLOWANCE} s)",
        ours.seconds <= limit,
    )
    yield Row("peak memory, with workers", f"{_megabytes(bench, check, folder):,.0f} MB")
    yield from _findings(ours.output / "result.json", folder / "planted.json")

    check = _check("thesis.pdf", "--against", "task.docx")
    ours, bare = bench.race([check, _extract("thesis.pdf")], folder)
    thesis = f"thesis of {class_files.THESIS_PAGES} pages"
    yield Row(f"wall time, {thesis}", f"{ours.seconds:.2f} s", f"pypdfium2 {bare.seconds:.2f} s")
    megabytes = _megabytes(bench, check, folder)
    yield Row(
        f"peak memory, {thesis}, with workers",
        f"{megabytes:,.0f} MB",
        f"pypdfium2 {bare.megabytes:,.0f} MB",
        f"under {_MOST_MEGABYTES:,} MB",
        megabytes < _MOST_MEGABYTES,
    )


def _check(*arguments: str) -> Command:
    command = (*DEJATEXT, "check", *arguments, "--words-only")
    return lambda output: [*command, "--json", output / "result.json"]


def _extract(name: str) -> Command:
    return lambda _: [*_SCRIPT, "extract", name]


def _findings(result: Path, planted: Path) -> Iterator[Row]:
    documents = json.loads(result.read_bytes())["documents"]
    read = sum(document["status"] == "read" for document in documents)
    yield Row("essays read", str(read), target="all", met=read == class_files.STUDENTS)
    matched = {
        (document["name"], match["source"])
        for document in documents
        for match in document["matches"]
        if match["group"] != "template"
    }
    pairs = json.loads(planted.read_bytes())
    found = sum(any(a in name and b in source for name, source in matched) for a, b in pairs)
    yield Row("planted copies found", f"{found} of {len(pairs)}", "", "all", found == len(pairs))


def _megabytes(bench: Bench, command: Command, cwd: Path) -> float:
    """The highest sum of resident memory over all its processes. Sampling slows the run down."""
    most = 0
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(bench.run, command, cwd)
        while wait([running], timeout=0.01).not_done:
            with contextlib.suppress(psutil.NoSuchProcess):
                processes = psutil.Process().children(recursive=True)
                most = max(most, sum(process.memory_info().rss for process in processes))
    return max(most / 1e6, running.result().megabytes)
