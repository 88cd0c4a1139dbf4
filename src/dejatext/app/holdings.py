"""What a library holds, and whether a check can rely on it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dejatext.app.members import member_of
from dejatext.app.records import ConflictError, Library, Member, State
from dejatext.index.catalogue import DamagedCatalogueError, read_catalogue
from dejatext.index.snapshot import forget_snapshots
from dejatext.store.library_files import CATALOGUE
from dejatext.store.pages import DamagedFileError

DAMAGE = DamagedFileError, DamagedCatalogueError


def is_begun(index: Path) -> bool:
    """The first job makes the index, and may not have come that far."""
    return (index / CATALOGUE).exists() or any(index.glob("*.words"))


def list_held(index: Path) -> list[Member]:
    rows = read_catalogue(index).documents() if is_begun(index) else ()
    return list(map(member_of, rows))


def is_damaged(title: str) -> str:
    return f"The library “{title}” is damaged. Press Repair on the library’s page."


@contextmanager
def looking_into(library: Library) -> Iterator[None]:
    """For the server, which must hold no file open that a job is to erase."""
    try:
        yield
    except DAMAGE as error:
        raise ConflictError(is_damaged(library.title)) from error
    finally:
        forget_snapshots()


def require_searchable(library: Library, index: Path) -> None:
    """One that is busy is asked again when the check's turn has come."""
    if library.state.is_busy:
        return
    if library.damaged or library.state is State.DAMAGED:
        raise ConflictError(is_damaged(library.title))
    named = f"The library “{library.title}”"
    if library.state in (State.FAILED, State.INTERRUPTED) and (library.files or library.removals):
        raise ConflictError(
            f"{named} is incomplete: its last change did not finish. "
            "Try that again or drop it, on the library’s page."
        )
    with looking_into(library):
        if not (is_begun(index) and read_catalogue(index).segments):
            raise ConflictError(f"{named} is empty. Fill it, or leave it out.")
