"""The process that runs one job. It reads one line of JSON, and answers with lines of news."""

import gc
import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import dejatext
from dejatext.app.folder import DataFolder
from dejatext.app.records import Check, JobRecord, Library, Outcome, Role, new_id, now
from dejatext.app.saved import RESULT, VIEWER, save_result
from dejatext.app.upload_paths import UploadPaths
from dejatext.detect.caveats import Code
from dejatext.errors import DejatextError, InputError
from dejatext.report import to_html
from dejatext.report.grouping import describe_grouping
from dejatext.report.shortfalls import list_shortfalls
from dejatext.store.atomic import write_whole
from dejatext.tasks.progress import Progress
from dejatext.text.document import Status
from dejatext.text.wording import count

_PAUSE = 0.1  # seconds between two counts of progress


class _News(Progress):
    def __init__(self) -> None:
        # What a library prints must not end up among the news.
        self._pipe = os.fdopen(os.dup(1), "w")
        os.dup2(2, 1)
        self._lock = threading.RLock()
        self._stage: dict[str, Any] = {"name": "Starting", "done": 0}
        self._told = 0.0

    def send(self, **news: object) -> None:
        with self._lock:
            print(json.dumps(news), file=self._pipe, flush=True)

    def start(self, stage: str, total: int | None = None) -> None:
        with self._lock:
            self._stage = {"name": stage, "done": 0, "total": total}
            self.send(stage=self._stage)

    def advance(self, steps: int = 1) -> None:
        with self._lock:
            self._stage["done"] += steps
            if time.monotonic() - self._told > _PAUSE:
                self._told = time.monotonic()
                self.send(stage=self._stage)

    def note(self, message: str) -> None:
        with self._lock:
            self._stage["note"] = message
            self.send(stage=self._stage)


def main() -> None:
    gc.set_threshold(500_000)  # As the command does, and for the same reason.
    news = _News()
    job = json.loads(sys.stdin.readline())
    threading.Thread(target=_end_with_server, daemon=True).start()
    data = DataFolder(Path(job["data"]))
    enter(Path(job["scratch"]))
    try:
        if job["shelf"] == Check.shelf:
            libraries = [Library.model_validate(each) for each in job["libraries"]]
            outcome = _check(Check.model_validate(job["record"]), libraries, data, news)
            news.send(done=outcome.model_dump(mode="json"))
        else:
            _update(Library.model_validate(job["record"]), data, news)
            news.send(done=None)
    except (DejatextError, OSError) as error:
        news.send(error=str(error).replace(" (--against)", ""))


def enter(folder: Path) -> None:
    """Documents are named by their paths, so these must be relative and the uploads' own."""
    if cache := os.environ.get("DEJATEXT_CACHE"):
        os.environ["DEJATEXT_CACHE"] = str(Path(cache).absolute())
    os.chdir(folder)


def _end_with_server() -> None:
    """The pipe closes when the server ends, however it ends."""
    while os.read(0, 1):
        pass
    os._exit(1)


def _check(check: Check, libraries: list[Library], data: DataFolder, news: _News) -> Outcome:
    inputs = _lay_out(check, data)
    if len(libraries) < len(set(check.settings.libraries)):
        raise InputError("One of its libraries has been deleted. Run it again without that one.")
    names = UploadPaths(upload.name for upload in check.files)
    for library in libraries:
        if not data.index(library).is_dir():
            raise InputError(f'The library "{library.title}" is empty. Fill it, or leave it out.')
        link = Path(names.assign(library.title.replace("/", "_").replace("\\", "_")))
        _link(link, data.index(library))
        inputs[Role.SOURCES].append(link)
    result = dejatext.check(
        inputs[Role.DOCUMENTS],
        inputs[Role.SOURCES],
        template=inputs[Role.TEMPLATE],
        progress=news,
        **check.settings.model_dump(exclude={"libraries"}),
    )
    for caveat in result.caveats:
        if caveat.code is Code.NO_MODEL:
            news.send(finding=str(caveat))
    # The app shows the cause to its owner. The report is for passing on.
    result = replace(result, caveats=tuple(caveat.for_others(str) for caveat in result.caveats))
    outcome = Outcome(
        id=new_id(),
        finished=now(),
        compared=sum(each.status.has_text for each in result.documents),
        with_reuse=sum(each.reused_words > 0 for each in result.documents),
        unread=sum(e.status is not Status.READ for e in (*result.documents, *result.sources)),
        shortfalls=tuple(list_shortfalls(result)),
        grouping=tuple(describe_grouping(result.documents)),
    )
    news.start("Writing the report")
    folder = data.report(check, outcome.id)
    save_result(result, folder / RESULT)
    with write_whole(folder / VIEWER) as file:
        file.write(to_html(result, review_url="review").encode())
    return outcome


def _update(library: Library, data: DataFolder, news: _News) -> None:
    index = dejatext.Index(data.index(library), news)
    if library.removals:
        # Names alone: `remove` would take anything else for a path.
        index.remove({each.name for each in index.documents()} & set(library.removals))
        index.compact()
    if library.files:
        addition = index.add(
            _lay_out(library, data)[Role.DOCUMENTS], **library.settings.model_dump()
        )
        there = f" Already there: {len(addition.unchanged):,}." if addition.unchanged else ""
        news.send(finding=f"Added {count(len(addition.added), 'document')}.{there}")
        if addition.words_only and not library.settings.words_only:
            news.send(finding="The model for meaning could not be had, so only words were stored.")
        for document in addition.unread:
            how = "Added in part" if document.status.has_text else "Not added"
            news.send(finding=f"{how}: {document.reason}")


def _lay_out(record: JobRecord, data: DataFolder) -> dict[Role, list[Path]]:
    """Give the uploads their names here, and return what was dropped: files and whole folders."""
    dropped: dict[Role, set[Path]] = {role: set() for role in Role}
    for upload in record.files:
        path = Path(upload.name)
        _link(path, data.uploads(record) / upload.id)
        dropped[upload.role].add(Path(*path.parts[: 1 if upload.role is Role.DOCUMENTS else 2]))
    return {role: list(_as_files(paths)) for role, paths in dropped.items()}


def _as_files(paths: Iterable[Path]) -> Iterator[Path]:
    """An uploaded folder is never opened as a library, whose catalogue could name any file."""
    from dejatext.index.folder import is_library

    for path in sorted(paths):
        yield from _as_files(path.iterdir()) if is_library(path) else [path]


def _link(path: Path, target: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    try:
        path.symlink_to(target, target.is_dir())
    except FileExistsError:
        raise InputError(f"Two uploads are called {path}. Remove one.") from None
    except OSError:  # Not every file system has links.
        (shutil.copytree if target.is_dir() else shutil.copyfile)(target, path)
