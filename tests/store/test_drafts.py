import subprocess
import sys

import pytest

from dejatext.store.atomic import write_whole

WRITER = """
import sys
from pathlib import Path
from dejatext.store.atomic import write_whole
from dejatext.store.drafts import SCRATCH, draft_folder

here = Path(sys.argv[1])
with write_whole(here / "a") as file, draft_folder(here) as stage, draft_folder(here, SCRATCH):
    (stage / "essay").write_text("An essay.")
    print(flush=True)
    input()
"""


@pytest.mark.skipif(sys.platform == "win32", reason="There a draft must be a minute old too.")
def test_what_a_killed_run_left_is_removed_but_not_while_it_lives(tmp_path):
    def names_after_a_run():
        with write_whole(tmp_path / "b") as file:
            file.write(b"b")
        return {each.name for each in tmp_path.iterdir()}

    (tmp_path / ".mine.part").touch()
    command = [sys.executable, "-c", WRITER, tmp_path]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE) as writer:
        writer.stdout.readline()
        assert len(names_after_a_run()) == 5
        writer.kill()
    assert names_after_a_run() == {".mine.part", "b"}
