"""Tasks, `dedup` and `phrases build` on a real Dask cluster."""

import importlib.util
import json
import operator
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import count, islice
from pathlib import Path

import psutil
import pytest
from dask_cluster import DaskCluster, pause_at
from distributed import Status
from prose import Writer
from typer.testing import CliRunner

import dejatext
from dejatext.cli import app
from dejatext.duplicates import intake as dedup_intake
from dejatext.errors import ClusterError
from dejatext.phrases import intake as phrase_intake
from dejatext.store.pages import DamagedFileError
from dejatext.store.scratch import shared_scratch
from dejatext.tasks import dask_runner
from dejatext.tasks.cluster import open_runner


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def texts(monkeypatch):
    """A folder with near copies, which makes a dozen tasks."""
    monkeypatch.setattr(dedup_intake, "_TASK_SIZE", 5000)
    monkeypatch.setattr(phrase_intake, "_TASK_SIZE", 5000)
    writer = Writer(1)
    Path("texts").mkdir()
    for number in range(20):
        words = writer.words(200)
        Path(f"texts/{number}.txt").write_text(writer.join(words))
        Path(f"texts/{number}-copy.txt").write_text(writer.join(writer.edit(words, 0.015)))


def run(*arguments):
    done = CliRunner().invoke(app, arguments)
    assert done.exit_code == 0, done.output
    return done.stdout


def refusal(address):
    with pytest.raises(ClusterError) as raised, open_runner(None, address):
        pass
    assert "\n" not in str(raised.value)
    return str(raised.value)


def test_dedup_gives_the_same_when_a_worker_dies(cluster, texts):
    command = "dedup", "texts", "--pairs", "/dev/null", "--json", "-"
    alone = run(*command)
    with cluster.killing_a_worker():
        assert run(*command, "--cluster", cluster.address) == alone
    assert "19-copy" in alone
    assert [path.name for path in Path().iterdir()] == ["texts"]


def test_a_phrase_store_has_the_same_bytes_when_a_worker_dies(cluster, texts):
    run("phrases", "build", "alone", "texts")
    with cluster.killing_a_worker(after=12):
        run("phrases", "build", "spread", "texts", "--cluster", cluster.address)
    alone, spread = (
        {path.name: path.read_bytes() for path in Path(store).glob("edition-*/*")}
        for store in ("alone", "spread")
    )
    assert "5.rows" in alone
    assert spread == alone
    assert sorted(path.name for path in Path().iterdir()) == ["alone", "spread", "texts"]


def test_a_fitted_method_reaches_the_workers(cluster, texts):
    alone, spread = (
        dejatext.dedup("texts", method="simhash", cluster=where)
        for where in (None, cluster.address)
    )
    assert alone.dropped.any()
    assert spread.kept.tolist() == alone.kept.tolist()


def test_a_large_task_outlives_a_worker_and_nothing_is_kept(cluster):
    task, numbers = partial(operator.getitem, list(range(0, 100_000, 2))), count()
    with open_runner(None, cluster.address) as runner, cluster.killing_a_worker(after=5):
        outcomes = runner.map(task, numbers)
        assert list(islice(outcomes, 40)) == list(range(0, 80, 2))
        assert next(numbers) < 60
        outcomes.close()
        wait_until(lambda: not cluster.client.who_has())


@pytest.mark.parametrize("paused", [1, 2])
def test_paused_workers_are_passed_over_or_named(cluster, monkeypatch, paused):
    monkeypatch.setattr(dask_runner, "NO_WORKER_SECONDS", 0.1)
    monkeypatch.setattr(dask_runner, "_POLL_SECONDS", 0.05)
    workers = list(cluster.client.nthreads())[:paused]

    def turn(status):
        cluster.client.run(
            lambda dask_worker: setattr(dask_worker, "status", Status[status]), workers=workers
        )
        known = cluster.client.scheduler_info
        wait_until(lambda: all(known()["workers"][each]["status"] == status for each in workers))

    turn("paused")
    try:
        with open_runner(None, cluster.address) as runner:
            if paused == 1:
                assert list(runner.map(abs, [-1, -2, -3])) == [1, 2, 3]
            else:
                with pytest.raises(ClusterError, match=r"tcp://\S+ is paused for lack of memory"):
                    list(runner.map(abs, [-1]))
    finally:
        turn("running")


def test_a_task_that_is_left_with_a_paused_worker_ends_the_run(cluster, monkeypatch):
    monkeypatch.setattr(dask_runner, "NO_WORKER_SECONDS", 0.3)
    monkeypatch.setattr(dask_runner, "_POLL_SECONDS", 0.05)
    first = min(cluster.client.nthreads())
    try:
        with (
            open_runner(None, cluster.address) as runner,
            pytest.raises(ClusterError, match=f"{first} is paused for lack of memory"),
        ):
            list(runner.map(pause_at, [first] * 4))
    finally:
        cluster.client.run(lambda dask_worker: setattr(dask_worker, "status", Status.running))


def wait_until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def test_our_errors_arrive_as_themselves(cluster):
    task = partial(exec, "raise kind(path)")
    with open_runner(None, cluster.address) as runner, pytest.raises(DamagedFileError) as raised:
        list(runner.map(task, [{"kind": DamagedFileError, "path": Path("lib/1.words")}]))
    assert str(raised.value) == str(DamagedFileError(Path("lib/1.words")))


class Unpacked:
    """Stands for the value of an expression, which is worked out where this is unpickled."""

    def __init__(self, expression, **names):
        self.call = eval, (expression, names)

    def __reduce__(self):
        return self.call


def test_our_errors_arrive_as_themselves_from_unpickling(cluster):
    path = Path("lib/1.words")
    damaged = Unpacked("exec('raise kind(path)')", kind=DamagedFileError, path=path)
    with open_runner(None, cluster.address) as runner:
        for task, item in (damaged, 1), (str, damaged):
            with pytest.raises(DamagedFileError, match=r"1\.words"):
                list(runner.map(task, [item]))


@pytest.mark.parametrize("size", [0, 100_000])
def test_a_worker_unpacks_a_task_once_and_drops_it_afterwards(cluster, tmp_path, size):
    held = tmp_path / "held"
    held.mkdir()
    task = Unpacked(
        "lambda _, file=make(dir=folder): file.name",
        make=tempfile.NamedTemporaryFile,
        folder=held,
        ballast=bytes(size),
    )
    with open_runner(None, cluster.address) as runner:
        assert 1 <= len(set(runner.map(task, range(8)))) <= runner.workers
        wait_until(lambda: not any(held.iterdir()))


def test_a_path_that_workers_lack_is_named(cluster):
    Path("here").touch()
    with open_runner(None, cluster.address) as runner:
        runner.require_shared([Path("here")])
        with pytest.raises(ClusterError, match=r"worker tcp://\S+ cannot see /\S+/gone\. "):
            runner.require_shared([Path("here"), Path("gone")])
        # To each process, this is its own working folder.
        with (
            pytest.raises(ClusterError, match=r"cannot write in /proc/self/cwd\..*--scratch"),
            shared_scratch(runner, "/proc/self/cwd"),
        ):
            pass
    assert [path.name for path in Path().iterdir()] == ["here"]


def test_a_cluster_that_cannot_do_the_job_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(dask_runner, "FIRST_WORKER_SECONDS", 0.1)
    monkeypatch.setattr(dask_runner, "CONNECT_SECONDS", 1)
    older = tmp_path / "older" / "dejatext-0.0.1.dist-info"
    older.mkdir(parents=True)
    (older / "METADATA").write_text("Name: dejatext\nVersion: 0.0.1\n")
    own = DaskCluster(tmp_path)
    try:
        own.connect()
        assert "has no workers" in refusal(own.address)
        own.start_worker(path=[older.parent])
        own.restore(workers=1)
        assert "has dejatext 0.0.1, and this machine has" in refusal(own.address)
    finally:
        own.close()


@pytest.mark.parametrize("name", ["Python", "Dask"])
def test_other_versions_are_refused(cluster, monkeypatch, name):
    ours = dask_runner._ours() | {name: "2.7"}
    monkeypatch.setattr(dask_runner, "_ours", lambda: ours)
    message = refusal(cluster.address)
    assert f" has {name} " in message
    assert "this machine has 2.7" in message


@pytest.mark.parametrize("greeting", [b"", b"SSH-2.0-OpenSSH_9.2\r\n", b"HTTP/1.1 400 Bad\r\n\r\n"])
def test_a_port_with_another_server_is_refused_promptly(monkeypatch, greeting):
    monkeypatch.setattr(dask_runner, "CONNECT_SECONDS", 0.5)
    with socket.create_server(("127.0.0.1", 0)) as server, ThreadPoolExecutor(1) as pool:
        server.settimeout(10)
        refused = pool.submit(refusal, f"127.0.0.1:{server.getsockname()[1]}")
        with server.accept()[0] as caller:
            caller.sendall(greeting)
            assert "No Dask scheduler answers" in refused.result(10)


def test_a_bad_address_or_a_missing_extra_is_one_line(monkeypatch):
    monkeypatch.setattr(dask_runner, "CONNECT_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{closed.getsockname()[1]}"
        assert f"No Dask scheduler answers at {address}" in refusal(address)
        assert "tcp://HOST:8786" in refusal(f"http://{address}")
    assert "empty" in refusal(" ")
    monkeypatch.setitem(sys.modules, "distributed", None)
    assert importlib.util.find_spec("distributed") is None
    assert "pip install '.[cluster]'" in refusal("local")


def test_a_local_cluster_is_silent_on_loopback_and_ends_with_its_caller():
    # No `if __name__ == "__main__"`, and an end that runs no clean-up.
    Path("script.py").write_text(
        "from dejatext.tasks.cluster import open_runner\n"
        "with open_runner(1, 'local') as runner:\n"
        "    print(list(runner.map(abs, [-1, -2])), flush=True)\n"
        "    input()\n"
    )
    pipes = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.PIPE)
    with subprocess.Popen([sys.executable, "script.py"], **pipes) as caller:
        assert json.loads(caller.stdout.readline()) == [1, 2]
        started = psutil.Process(caller.pid).children(recursive=True)
        sockets = [each for process in started for each in process.net_connections()]
        caller.kill()
        assert caller.stderr.read() == b""
    assert {each.laddr.ip for each in sockets} == {"127.0.0.1"}
    wait_until(lambda: not any(map(is_alive, started)))


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False
