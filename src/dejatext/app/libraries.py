"""The API of libraries. Each docstring is its route's description in the OpenAPI document."""

from typing import Annotated

from fastapi import APIRouter, Form

import dejatext
from dejatext.app.forms import (
    LONGEST_TITLE,
    Files,
    SettingsField,
    TheJobs,
    incoming,
    parse_settings,
)
from dejatext.app.records import Frozen, Library, Reading, Role, State, UnknownError
from dejatext.errors import InputError

router = APIRouter()


class Holding(Frozen):
    name: str
    words: int
    has_vectors: bool


@router.get("", response_model_exclude={"__all__": {"files"}})
async def list_libraries(jobs: TheJobs) -> list[Library]:
    """The newest first."""
    return jobs.every(Library)


@router.post("", status_code=201)
def create_library(
    title: Annotated[str, Form(max_length=LONGEST_TITLE, pattern=r"\S")], jobs: TheJobs
) -> Library:
    """An empty library."""
    return jobs.create(Library(title=title.strip()))


@router.get("/{library}")
async def get_library(library: str, jobs: TheJobs) -> Library:
    """Its state, and in `notes` what the last upload added or could not read."""
    return jobs.get(Library, library)


@router.get("/{library}/documents")
def list_documents(library: str, jobs: TheJobs) -> list[Holding]:
    """What it holds, in order of name."""
    record = jobs.get(Library, library)
    try:
        held = dejatext.Index(jobs.data.index(record)).documents()
    except InputError:
        # The first job makes the index, and may not have come that far.
        index = jobs.data.index(record)
        if (record.state is State.DONE and index.is_dir()) or any(index.glob("*.words")):
            raise
        return []
    return [
        Holding(name=each.name, words=each.words, has_vectors=each.has_vectors) for each in held
    ]


@router.post("/{library}/run")
def add_documents(
    library: str, jobs: TheJobs, documents: Files = None, settings: SettingsField = None
) -> Library:
    """Queue files to be added. Without any, this takes up a failed or interrupted job."""
    changes = {"settings": parse_settings(Reading, settings)} if settings or documents else {}
    return jobs.run(Library, library, incoming(Role.DOCUMENTS, documents), **changes)


@router.post("/{library}/remove")
def remove_documents(library: str, name: Annotated[list[str], Form()], jobs: TheJobs) -> Library:
    """Queue documents to be erased, by their names. If one is unknown, none is."""
    if unknown := set(name) - {each.name for each in list_documents(library, jobs)}:
        raise UnknownError(f'This library holds no document "{min(unknown)}".')
    return jobs.remove_documents(library, name)


@router.post("/{library}/cancel")
def cancel_library_job(library: str, jobs: TheJobs) -> Library:
    """Drop the additions that are not done yet. Removals go on."""
    return jobs.cancel(Library, library)


@router.delete("/{library}", status_code=204)
def delete_library(library: str, jobs: TheJobs) -> None:
    """Delete it from the disk. Earlier reports keep its matching passages."""
    jobs.delete(Library, library)
