"""Tasks that go wrong, where a worker process can import them."""

import os
import re
import subprocess
import sys
import time


def chatter():
    print("noise", flush=True)
    return "said"


def spin():
    """Never lets go of the interpreter lock."""
    re.match(r"(a+)+b", "a" * 100)


def linger(pipe):
    """Hold the named pipe open, here and in a child, for far longer than any test."""
    with pipe.open("wb") as file:
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(100)"], stdout=file)
        file.write(b"!")
        file.flush()
        time.sleep(100)


def count_then_crash():
    yield from range(3)
    os.abort()
