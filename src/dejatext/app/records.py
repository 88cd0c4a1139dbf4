"""What the app knows of a check or a library, as it is stored and as the API shows it."""

import secrets
from datetime import UTC, datetime
from enum import StrEnum
from typing import Annotated, ClassVar

from pydantic import BaseModel, ConfigDict, Field

from dejatext.detect.result import DEFAULT_MIN_WORDS, LOWEST_MIN_WORDS
from dejatext.errors import DejatextError

FORMAT_VERSION = 1

Id = Annotated[str, Field(pattern=r"^[0-9a-f]{16,64}$")]


class UnknownError(DejatextError):
    """A request names something that the app does not have."""


class ConflictError(DejatextError):
    """A request cannot be followed in the present state."""


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> datetime:
    return datetime.now(UTC)


class State(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"
    INTERRUPTED = "interrupted"
    DAMAGED = "damaged"

    @property
    def is_busy(self) -> bool:
        return self in (State.QUEUED, State.RUNNING)


class Role(StrEnum):
    DOCUMENTS = "documents"
    SOURCES = "sources"
    TEMPLATE = "template"


class Frozen(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")


class Upload(Frozen):
    id: Id
    role: Role
    name: str = Field(description="What the report calls it.")
    size: int


class Reading(Frozen):
    """How files are read, and whether for their meaning. The names are those of `check`."""

    words_only: bool = False
    encoding: str | None = None
    text_column: str | None = None
    id_column: str | None = None
    ocr: bool = False
    # Tesseract would take a path here too.
    ocr_language: str = Field(default="eng", pattern=r"^[A-Za-z_]+(\+[A-Za-z_]+)*$")


class Settings(Reading):
    libraries: tuple[Id, ...] = ()
    sources_only: bool = False
    style: bool = False
    min_words: int = Field(default=DEFAULT_MIN_WORDS, ge=LOWEST_MIN_WORDS)
    ignore_shared_by: int | None = Field(default=None, ge=2)
    group_by: int | str | None = None


class Stage(Frozen):
    name: str
    done: int = 0
    total: int | None = None
    note: str = Field(default="", description="Such as the reason for a wait.")


class Outcome(Frozen):
    """The totals of a report."""

    id: Id
    finished: datetime
    compared: int
    with_reuse: int
    unread: int = Field(description="Documents and sources that were not read in full.")
    shortfalls: tuple[str, ...] = Field(default=(), description="How it is less than a full check.")
    grouping: tuple[str, ...] = Field(default=(), description="How files made submissions.")


class JobRecord(Frozen):
    """Something with uploads, and a job that works on them."""

    shelf: ClassVar[str]
    noun: ClassVar[str]

    format_version: int = FORMAT_VERSION
    id: Id = Field(default_factory=new_id)
    title: str
    created: datetime = Field(default_factory=now)
    state: State = State.DONE
    stage: Stage | None = Field(default=None, description="How far it is, while it runs.")
    error: str = Field(default="", description="Why the last run did not finish.")
    notes: tuple[str, ...] = Field(default=(), description="What the last run had to say.")
    files: tuple[Upload, ...] = ()


class Check(JobRecord):
    shelf = "checks"
    noun = "check"

    settings: Settings = Settings()
    report: Outcome | None = Field(default=None, description="From the last run that finished.")


class Library(JobRecord):
    """Its `files` and `removals` are those that wait to be added and removed."""

    shelf = "libraries"
    noun = "library"

    settings: Reading = Reading()
    removals: tuple[str, ...] = ()
