"""The process that runs one job. It reads one line of JSON, and answers with lines of news."""

import json
import os
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import dejatext
from dejatext.app.compiling import count_compiling
from dejatext.app.folder import DataFolder
from dejatext.app.holdings import DAMAGE, is_damaged
from dejatext.app.members import read_uploads
from dejatext.app.records import Check, Library, Outcome, Role, State, new_id, now
from dejatext.app.saved import RESULT, save_page, save_result
from dejatext.app.shelving import Shelver
from dejatext.app.upload_paths import UploadPaths
from dejatext.app.wording import in_app_words, reword
from dejatext.detect.caveats import Caveat, Code
from dejatext.errors import DejatextError
from dejatext.report.grouping import describe_grouping
from dejatext.report.shortfalls import list_shortfalls
from dejatext.tasks.processes import become_worker, tune_interpreter
from dejatext.tasks.progress import Progress
from dejatext.text.document import Document, Status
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
            self._stage.pop("note", None)  # The wait that it explained is over.
            if time.monotonic() - self._told > _PAUSE:
                self._told = time.monotonic()
                self.send(stage=self._stage)

    def note(self, message: str) -> None:
        with self._lock:
            self._stage["note"] = message
            self.send(stage=self._stage)


def main() -> None:
    tune_interpreter()
    news = _News()
    count_compiling(news.note)
    server = become_worker()
    job = json.loads(server.readline())
    threading.Thread(target=_end_with_server, args=(server.fileno(),), daemon=True).start()
    data = DataFolder(Path(job["data"]))
    enter(Path(job["scratch"]))
    libraries = list(map(Library.model_validate_json, job["libraries"]))
    try:
        if job["shelf"] == Check.shelf:
            outcome = _check(Check.model_validate_json(job["record"]), libraries, data, news)
            news.send(done=outcome.model_dump(mode="json"))
        else:
            libraries = [Library.model_validate_json(job["record"])]
            Shelver(libraries[0], data, news, news.send).run()
            news.send(done=None)
    except DAMAGE as error:
        news.send(error=_blame(error, libraries))
    except (DejatextError, OSError) as error:
        news.send(error=str(error))


def _blame(error: Exception, libraries: list[Library]) -> str:
    """A check's message names a library by its title, and any other by its folder."""
    named = (each for each in libraries if each.id in str(error) or each.title in str(error))
    culprit = next(named, libraries[0] if libraries else None)
    return is_damaged(culprit.title) if culprit else str(error)


def enter(folder: Path) -> None:
    """Documents are named by their paths, so these must be relative and the uploads' own."""
    if cache := os.environ.get("DEJATEXT_CACHE"):
        os.environ["DEJATEXT_CACHE"] = str(Path(cache).absolute())
    os.chdir(folder)


def _end_with_server(pipe: int) -> None:
    """The pipe closes when the server ends, however it ends."""
    while os.read(pipe, 1):
        pass
    os._exit(1)


def _check(check: Check, libraries: list[Library], data: DataFolder, news: _News) -> Outcome:
    news.start("Reading documents")
    texts = read_uploads(check.files, data.uploads(check), check.settings, news)
    # If any is there twice, or was erased before, the server ends this job and starts another.
    news.send(members=[text.member.model_dump(mode="json") for text in texts])
    inputs: dict[Role, list[Document | Path]] = {role: [] for role in Role}
    for text in texts:
        inputs[text.member.role].append(text.under(check.id))
    names = UploadPaths(upload.name for upload in check.files)
    for library in libraries:
        title = library.title.replace("/", "_").replace("\\", "_")
        is_taken = any(upload.name.partition("/")[0] == title for upload in check.files)
        link = Path(names.assign(f"{title} (library)" if is_taken else title))
        _link(link, data.index(library))
        inputs[Role.SOURCES].append(link)
    if check.settings.contact:
        os.environ["DEJATEXT_CONTACT"] = check.settings.contact  # The process is this job's own.
    result = dejatext.check(
        inputs[Role.DOCUMENTS],
        inputs[Role.SOURCES],
        template=inputs[Role.TEMPLATE],
        progress=news,
        **check.settings.keywords(),
    )
    for caveat in result.caveats:
        if caveat.code is Code.NO_MODEL or (caveat.code is Code.OTHER and caveat.private):
            news.send(finding=str(caveat))
    # The app shows the cause to its owner. The report is for passing on.
    caveats = (*_lacking(libraries), *(caveat.for_others(str) for caveat in result.caveats))
    result = reword(replace(result, caveats=caveats))
    outcome = Outcome(
        id=new_id(),
        finished=now(),
        compared=sum(each.status.has_text for each in result.documents),
        with_reuse=sum(each.reused_words > 0 for each in result.documents),
        unread=sum(e.status is not Status.READ for e in (*result.documents, *result.sources)),
        shortfalls=tuple(map(in_app_words, list_shortfalls(result))),
        grouping=tuple(describe_grouping(result.documents)),
    )
    news.start("Writing the report")
    folder = data.report(check, outcome.id)
    save_result(result, folder / RESULT)
    save_page(result, folder, outcome.finished)
    return outcome


def _lacking(libraries: list[Library]) -> Iterator[Caveat]:
    if files := sum(len(library.files) for library in libraries):
        uploads = count(files, "upload")
        yield Caveat(Code.OTHER, detail=f"A library lacks {uploads} that it could not add.")
    if any(library.state is State.CANCELLED for library in libraries):
        yield Caveat(Code.OTHER, detail="The last change to a library was cancelled.")


def _link(path: Path, index: Path) -> None:
    """A report calls a library by its path."""
    try:
        if sys.platform == "win32":  # A symbolic link takes an administrator there.
            import _winapi

            _winapi.CreateJunction(str(index), str(path.absolute()))
        else:
            path.symlink_to(index, target_is_directory=True)
    except OSError:  # Not every file system has links.
        shutil.copytree(index, path, dirs_exist_ok=True)
