"""Every change to a check or a library, and the queue in which their jobs wait."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

from dejatext.app.folder import DataFolder, R, receive
from dejatext.app.process import Worker
from dejatext.app.records import (
    Check,
    ConflictError,
    JobRecord,
    Library,
    Outcome,
    Role,
    Stage,
    State,
    UnknownError,
    Upload,
    new_id,
)
from dejatext.app.upload_paths import UploadPaths
from dejatext.errors import DejatextError, InputError
from dejatext.store.atomic import write_whole

_INTERRUPTED = "dejatext was stopped while this was running."


class Incoming(NamedTuple):
    role: Role
    name: str
    stream: BinaryIO


class Jobs:
    """Records never change but are replaced, so reading one waits for no lock."""

    def __init__(self, data: DataFolder) -> None:
        self.data = data
        self._lock = threading.Condition()
        self._records: dict[str, JobRecord] = {}
        self._waiting: list[str] = []
        self._running: tuple[str, Worker] | None = None
        self._closing = False
        found: list[JobRecord] = [*data.load(Library), *data.load(Check)]
        # Libraries first, because a check may be waiting for one to be filled.
        for record in sorted(found, key=lambda each: (isinstance(each, Check), each.created)):
            if record.state is State.RUNNING:
                record = record.model_copy(
                    update={"state": State.INTERRUPTED, "stage": None, "error": _INTERRUPTED}
                )
            elif record.state is State.QUEUED:
                self._waiting.append(record.id)
            if record.state is not State.DAMAGED:
                data.sweep(record)
            self._records[record.id] = record

    @contextmanager
    def working(self) -> Iterator[None]:
        """Run the jobs, one at a time. One that runs at the end is interrupted."""
        thread = threading.Thread(target=self._work, daemon=True)
        thread.start()
        try:
            yield
        finally:
            with self._lock:
                self._closing = True
                if self._running:
                    self._running[1].kill()
                self._lock.notify_all()
            thread.join()

    def every(self, kind: type[R]) -> list[R]:
        """The newest first."""
        records = [each for each in self._records.copy().values() if isinstance(each, kind)]
        return sorted(records, key=lambda record: record.created, reverse=True)

    def get(self, kind: type[R], key: str) -> R:
        if not isinstance(record := self._records.get(key), kind):
            raise UnknownError(f"There is no such {kind.noun}. It may have been deleted.")
        return record

    def create(self, record: R, files: Sequence[Incoming] = ()) -> R:
        """With files, its job is queued too."""
        with self._received(files) as received, self._lock:
            try:
                if not files:
                    return self._commit(record)
                return self._enqueue(record, files=self._adopt(record, received))
            except (DejatextError, OSError):
                with suppress(OSError):
                    self.data.delete(record)
                raise

    def run(self, kind: type[R], key: str, files: Sequence[Incoming] = (), **changes: Any) -> R:
        """Add files, change fields and queue the job. If it is running, it will run once more."""
        with self._received(files) as received, self._lock:
            record = self._sound(kind, key)
            return self._enqueue(record, files=self._adopt(record, received), **changes)

    def remove_documents(self, key: str, names: Sequence[str]) -> Library:
        with self._lock:
            library = self._sound(Library, key)
            return self._enqueue(library, removals=(*library.removals, *names))

    def remove_file(self, key: str, upload: str) -> Check:
        """Take an upload out of a check, and queue the check again."""
        with self._lock:
            check = self._sound(Check, key)
            files = tuple(each for each in check.files if each.id != upload)
            if files == check.files:
                raise UnknownError("This check has no such file.")
            if not any(each.role is Role.DOCUMENTS for each in files):
                raise InputError("This is the last document. Delete the whole check instead.")
            self._stop(key)
            check = self._enqueue(check, files=files)
            self.data.sweep(check)
            return check

    def save_review(self, key: str, review: bytes) -> None:
        with self._lock, write_whole(self.data.review(self._sound(Check, key))) as file:
            file.write(review)

    def cancel(self, kind: type[R], key: str) -> R:
        with self._lock:
            self.get(kind, key)
            self._stop(key)
            record = self.get(kind, key)
            if record.state.is_busy:
                # A library's next job must not add what was cancelled.
                dropped = {"files": ()} if kind is Library else {}
                # Stopped half way, a removal would leave a text on the disk that no list shows.
                if getattr(record, "removals", ()):
                    record = self._enqueue(record, **dropped)
                else:
                    record = self._commit(record, state=State.CANCELLED, stage=None, **dropped)
                self.data.sweep(record)
            return record

    def delete(self, kind: type[R], key: str) -> None:
        with self._lock:
            self.get(kind, key)
            for check in self.every(Check):
                if check.state.is_busy and key in check.settings.libraries:
                    raise ConflictError(f'"{check.title}" is using it. Cancel that check, or wait.')
            self._stop(key)
            self.data.delete(self.get(kind, key))
            del self._records[key]

    def _sound(self, kind: type[R], key: str) -> R:
        record = self.get(kind, key)
        if record.state is State.DAMAGED:
            raise ConflictError(f"This {kind.noun} cannot be changed. {record.error}")
        return record

    @contextmanager
    def _received(self, files: Sequence[Incoming]) -> Iterator[list[tuple[Incoming, Path, str]]]:
        """The slow part of an upload, which needs no lock."""
        with self.data.scratch() as folder:
            paths = [(file, folder / new_id()) for file in files]
            yield [(file, path, receive(file.name, file.stream, path)) for file, path in paths]

    def _adopt(
        self, record: JobRecord, received: list[tuple[Incoming, Path, str]]
    ) -> tuple[Upload, ...]:
        files = {upload.id: upload for upload in record.files}
        names = UploadPaths(upload.name for upload in record.files)
        self.data.uploads(record).mkdir(parents=True, exist_ok=True)
        for file, path, digest in received:
            # A library knows a file by its real path, which the digest gives to the same upload
            # alone. In a check, two equal files of one name are two students' work.
            key = digest if isinstance(record, Library) else path.name
            if key not in files:
                name, size = names.assign(file.name, file.role), path.stat().st_size
                files[key] = Upload(id=key, role=file.role, name=name, size=size)
                path.replace(self.data.uploads(record) / key)
        return tuple(files.values())

    def _commit(self, record: R, **changes: Any) -> R:
        record = record.model_copy(update=changes)
        self.data.save(record)
        self._records[record.id] = record
        return record

    def _show(self, key: str, **changes: Any) -> None:
        self._records[key] = self._records[key].model_copy(update=changes)

    def _is_running(self, key: str) -> bool:
        return self._running is not None and self._running[0] == key

    def _enqueue(self, record: R, **changes: Any) -> R:
        if not self._is_running(record.id):
            changes |= {"state": State.QUEUED, "stage": None, "error": ""}
        if not record.state.is_busy:
            changes["notes"] = ()
        record = self._commit(record, **changes)
        if record.id not in self._waiting:
            self._waiting.append(record.id)
        self._lock.notify_all()
        return record

    def _stop(self, key: str) -> None:
        """Take it from the queue. If it runs, its process is ended and heard no more."""
        with suppress(ValueError):
            self._waiting.remove(key)
        if self._running and self._is_running(key):
            self._running[1].kill()
            self._running = None

    def _work(self) -> None:
        while True:
            with self._lock:
                self._lock.wait_for(lambda: self._waiting or self._closing)
                if self._closing:
                    return
                key = self._waiting[0]
            try:
                with self.data.scratch() as scratch:
                    self._attend(key, scratch)
            except Exception as error:  # As when the disk is full. The next job gets its turn.
                with self._lock:
                    self._stop(key)
                    if key in self._records:
                        reason = self.data.hide(str(error))
                        self._show(key, state=State.FAILED, stage=None, error=reason)

    def _attend(self, key: str, scratch: Path) -> None:
        with self._lock:
            if self._closing or key not in self._waiting:
                return
            self._waiting.remove(key)
            stage = Stage(name="Starting")
            record = self._commit(self._records[key], state=State.RUNNING, stage=stage)
            running = self._running = key, Worker(scratch)
        wanted = record.settings.libraries if isinstance(record, Check) else ()
        job = {
            "data": str(self.data.path),
            "shelf": record.shelf,
            "record": record.model_dump(mode="json"),
            "libraries": [e.model_dump(mode="json") for e in self.every(Library) if e.id in wanted],
        }
        for news in running[1].run(job):
            with self._lock:
                if self._running is running and not self._closing:
                    self._hear(record, news)

    def _hear(self, begun: JobRecord, news: dict[str, Any]) -> None:
        record = self._records[begun.id]
        if "stage" in news:
            self._show(record.id, stage=Stage(**news["stage"]))
        elif "finding" in news:
            self._show(record.id, notes=(*record.notes, self.data.hide(news["finding"])))
        else:
            self._running = None
            changes: dict[str, Any] = {"state": State.DONE, "stage": None, "error": ""}
            if "error" in news:
                changes |= {"state": State.FAILED, "error": self.data.hide(news["error"])}
            elif isinstance(record, Library) and isinstance(begun, Library):
                changes["files"] = tuple(e for e in record.files if e not in begun.files)
                changes["removals"] = record.removals[len(begun.removals) :]
            else:
                changes["report"] = Outcome(**news["done"])
            if record.id in self._waiting:
                changes |= {"state": State.QUEUED, "error": ""}
            self.data.sweep(self._commit(record, **changes))
