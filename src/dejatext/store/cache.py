"""Tables that are derived on the user's machine, once."""

import contextlib
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from platformdirs import user_cache_path

from dejatext.errors import OutputError
from dejatext.store.atomic import write_whole


def cached_array(name: str, make: Callable[[], NDArray[Any]]) -> NDArray[Any]:
    """Map the array of this name from the cache, making it if it is missing or cut short.

    The name must change whenever the content would. The array is read-only either way.
    """
    path = Path(os.environ.get("DEJATEXT_CACHE") or user_cache_path("dejatext"), f"{name}.npy")
    with contextlib.suppress(OSError, ValueError, EOFError):
        return np.asarray(np.load(path, mmap_mode="r"))
    array = make()
    array.flags.writeable = False
    # Without a cache, each run is slower but no less right.
    with contextlib.suppress(OutputError), write_whole(path) as file:
        np.save(file, array)
    return array
