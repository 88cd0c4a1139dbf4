import itertools
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import mishaps
import pytest

from dejatext.readers import formatted, read
from dejatext.tasks.isolated import (
    AHEAD_ITEMS,
    MAX_MEMORY,
    Cause,
    Job,
    TaskError,
    run_ahead,
    stream,
)


def job(task, seconds=60):
    return Job(task, seconds, 0, lambda error: error.cause)


def run(items, workers=2):
    return run_ahead(items, lambda _: 0, workers)


def test_a_failure_costs_only_its_own_job():
    jobs = [job(os.abort), job(mishaps.chatter), "as it is", job(mishaps.spin, 0.3)]
    jobs += [job(partial(int, "x")), job(partial(int, "7"))]
    assert list(run(jobs)) == [Cause.CRASH, "said", "as it is", Cause.TIME, Cause.CRASH, 7]


def test_memory_is_limited():
    size = MAX_MEMORY + 1 if sys.platform == "linux" else 2**60
    assert list(run([job(partial(bytes, size)), job(int)], 1)) == [Cause.MEMORY, 0]


def test_order_is_kept_and_looking_ahead_is_bounded():
    drawn = itertools.count()
    outcomes = run(job(partial(int, n)) if n % 3 else n for n in drawn)
    assert list(itertools.islice(outcomes, 1000)) == list(range(1000))
    assert next(drawn) <= 1001 + AHEAD_ITEMS


def test_open_streams_share_workers_which_end_with_the_last():
    streams = [run([job(os.getpid)] * 10, workers=1) for _ in range(2)]
    [worker] = {pid for each in streams for pid in each}
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_work_begins_at_the_call_and_ends_with_the_iterator(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    outcomes = run([job(partial(mishaps.linger, pipe))], workers=3)
    with pipe.open("rb") as held:
        assert held.read(1) == b"!"
        del outcomes
        assert held.read() == b""


def test_a_killed_caller_leaves_no_orphans(tmp_path):
    os.mkfifo(pipe := tmp_path / "pipe")
    script = f"""
import functools, pathlib, mishaps
from dejatext.tasks.isolated import Job, run_ahead
task = functools.partial(mishaps.linger, pathlib.Path({str(pipe)!r}))
list(run_ahead([Job(task, 100, 0, str)], len, 1))
"""
    env = os.environ | {"PYTHONPATH": str(Path(mishaps.__file__).parent)}
    with (
        subprocess.Popen([sys.executable, "-c", script], env=env) as caller,
        pipe.open("rb") as held,
    ):
        assert held.read(1) == b"!"
        caller.kill()
        assert held.read() == b""


def test_a_stream_gives_what_came_before_a_crash():
    numbers = stream(mishaps.count_then_crash, 60)
    assert list(itertools.islice(numbers, 3)) == [0, 1, 2]
    with pytest.raises(TaskError):
        next(numbers)


def test_a_script_needs_no_main_guard_and_its_folder_is_not_imported(tmp_path):
    (tmp_path / "class").mkdir()
    (tmp_path / "class/pickle.py").write_text("raise SystemExit")
    (tmp_path / "class/essay.html").write_text("<p>Some words.")
    script = tmp_path / "script.py"
    script.write_text("from dejatext.readers import read\nprint(next(read('essay.html')).text)")
    done = subprocess.run([sys.executable, script], cwd=tmp_path / "class", capture_output=True)
    assert (done.stdout, done.stderr) == (b"Some words.\n", b"")


def test_a_file_out_of_time_gets_a_status_and_plain_text_needs_no_worker(tmp_path, monkeypatch):
    (tmp_path / "a.html").write_text("<p>Some words." * 1000)
    (tmp_path / "b.txt").write_text("Some words.")
    monkeypatch.setattr(formatted, "SECONDS", 0.001)
    late, plain = read(tmp_path, workers=5)
    assert (late.status, plain.status) == ("unreadable", "read")
    assert "time limit" in late.reason
    monkeypatch.setattr(sys, "executable", str(tmp_path / "nothing"))
    assert next(read(tmp_path / "b.txt", workers=6)).text == "Some words."
