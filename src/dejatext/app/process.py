"""The server's side of a worker: start it, hear its news, and end it."""

import json
import os
import signal
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from dejatext.tasks.processes import start_python


class Worker:
    def __init__(self, scratch: Path) -> None:
        self._folder, self._log = scratch / "files", scratch / "log"
        self._folder.mkdir()
        with self._log.open("wb") as log:
            code = "from dejatext.app.worker import main; main()"
            self._process = start_python(code, stderr=log, one_core=False)

    def run(self, job: Mapping[str, object]) -> Iterator[dict[str, Any]]:
        """Its news. The last has the key `done` or `error`, and by then the process is gone."""
        process, last = self._process, None
        assert process.stdin and process.stdout
        with suppress(OSError, ValueError), process:
            try:
                line = json.dumps({**job, "scratch": str(self._folder)})
                process.stdin.write(f"{line}\n".encode())
                process.stdin.flush()
                for news in map(json.loads, process.stdout):
                    if "done" in news or "error" in news:
                        last = news
                        break
                    yield news
                else:
                    process.wait()
            finally:
                self.kill()
        yield last or {"error": self._explain()}

    def kill(self) -> None:
        """The processes that read files for it end when it does."""
        self._process.kill()
        self._process.wait()

    def _explain(self) -> str:
        status = self._process.returncode
        if os.name == "posix" and status == -signal.SIGKILL:
            return "The system ended the job, perhaps for lack of memory. Try fewer files."
        if status < 0:
            return f"The job crashed: {signal.strsignal(-status)}."
        said = self._log.read_text("utf-8", "replace").strip().rpartition("\n")[2]
        return f"The job crashed: {said[:500] or f'exit status {status}'}"
