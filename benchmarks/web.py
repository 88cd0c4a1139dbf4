"""How quickly the web app answers while 20 uploads arrive at once and wait for their turn."""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import httpx2

from benchmarks import class_files
from benchmarks.harness import DEJATEXT, Bench, BenchmarkError, Row

_UPLOADS = 20
_WATCHED_JOBS = 2
_PAUSE = 0.05  # seconds between two requests
_MOST_MILLISECONDS = 100


def queued_uploads(bench: Bench) -> Iterator[Row]:
    folder = bench.new_folder()
    make = sys.executable, class_files.__file__, "make", bench.corpus("books"), folder
    bench.run(lambda _: make, folder)
    command = *DEJATEXT, "serve", "--no-open", "--port", "0", "--data", bench.new_folder()
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            address, _, token = server.stdout.readline().strip().partition("/?token=")
            if not token:
                raise BenchmarkError("`dejatext serve` did not start.")
            headers = {"Authorization": f"Bearer {token}"}
            with httpx2.Client(
                base_url=f"{address}/api", headers=headers, timeout=60, trust_env=False
            ) as api:
                yield from _measure(api, (folder / "export.zip").read_bytes())
        finally:
            server.terminate()


def _measure(api: httpx2.Client, export: bytes) -> Iterator[Row]:
    def timed(method: str, path: str, upload: bool = False) -> float:
        files = {"documents": ("export.zip", export)} if upload else None
        answer = api.request(method, path, files=files).raise_for_status()
        return 1000 * answer.elapsed.total_seconds()

    api.get("checks")
    waits: list[float] = []
    states: list[str] = []
    with ThreadPoolExecutor(_UPLOADS) as pool:
        uploads = [pool.submit(timed, "POST", "checks", True) for _ in range(_UPLOADS)]
        while states.count("done") < _WATCHED_JOBS or len(states) < _UPLOADS:
            answer = api.get("checks").raise_for_status()
            waits.append(1000 * answer.elapsed.total_seconds())
            states = [check["state"] for check in answer.json()]
            if "failed" in states or any(each.done() and each.exception() for each in uploads):
                raise BenchmarkError("An upload or its check failed.")
            time.sleep(_PAUSE)

    what = f"{_UPLOADS} uploads at once, each {class_files.STUDENTS} essays"
    slowest = max(upload.result() for upload in uploads)
    yield Row(f"last accepted of {what} ({len(export) / 1e6:.1f} MB)", f"{slowest:,.0f} ms")
    usual = statistics.quantiles(waits, n=100)[94]
    yield Row(
        f"list of checks, until {_WATCHED_JOBS} are done: 95th percentile",
        f"{usual:,.0f} ms (median {statistics.median(waits):,.0f}, slowest {max(waits):,.0f})",
        target=f"under {_MOST_MILLISECONDS} ms",
        met=usual < _MOST_MILLISECONDS,
    )
    while not (running := [c["id"] for c in api.get("checks").json() if c["state"] == "running"]):
        time.sleep(_PAUSE)
    yield Row(
        "cancelling the running check", f"{timed('POST', f'checks/{running[0]}/cancel'):.0f} ms"
    )
