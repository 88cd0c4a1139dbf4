import gc
import os

from hypothesis import settings

# Tests already run on every core, and idle threads of linear algebra spin.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
# Numba's million objects make each search for cycles slow.
gc.set_threshold(100_000)

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")

pytest_plugins = ["browser", "dask_cluster", "mediawiki"]
