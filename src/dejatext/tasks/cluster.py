"""Where tasks run: on this machine's cores, or on a Dask cluster. Dask is loaded only for that."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from importlib.util import find_spec

from dejatext.errors import ClusterError
from dejatext.tasks.local_cluster import start_local_cluster
from dejatext.tasks.runner import Runner
from dejatext.tasks.runner import UnsharedError as UnsharedError

LOCAL = "local"


@contextmanager
def open_runner(workers: int | Runner | None, cluster: str | None = None) -> Iterator[Runner]:
    """A runner on `workers` cores, or on `cluster`: a scheduler's address, or `local`.

    A local cluster has `workers` processes, and ends with the context. The `workers` of a runner
    on an address count the cluster's threads, not this machine's cores.
    """
    runner = workers if isinstance(workers, Runner) else Runner(workers)
    if cluster is None:
        yield runner
        return
    if not (address := cluster.strip()):
        raise ClusterError("--cluster is empty. Give a scheduler's address, or local.")
    if not find_spec("distributed"):
        raise ClusterError(
            "--cluster needs Dask. In dejatext's folder, run: pip install '.[cluster]'"
        )
    is_local = address.lower() == LOCAL
    with ExitStack() as stack:
        started = stack.enter_context(start_local_cluster(runner.workers)) if is_local else None
        from dejatext.tasks.dask_runner import connect  # This takes a while, and so does the start.

        yield stack.enter_context(connect(*started()) if started else connect(address))
