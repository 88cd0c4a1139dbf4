"""The API of checks. Each docstring is its route's description in the OpenAPI document."""

import json
import re
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

from fastapi import APIRouter, Body, Form
from fastapi.responses import FileResponse, HTMLResponse, Response

from dejatext.app.forms import (
    LONGEST_TITLE,
    Files,
    SettingsField,
    TheJobs,
    incoming,
    parse_settings,
)
from dejatext.app.jobs import Incoming, Jobs
from dejatext.app.records import Check, ConflictError, Library, Role, Settings
from dejatext.app.saved import RESULT, VIEWER, load_result
from dejatext.app.upload_paths import UploadPaths
from dejatext.errors import InputError
from dejatext.report import to_csv, to_html, to_json
from dejatext.report.anonymous import Pseudonyms
from dejatext.report.json import encode_json
from dejatext.report.review import read_review

router = APIRouter()

Title = Annotated[str, Form(max_length=LONGEST_TITLE)]

_MEDIA_TYPES = {"html": "text/html", "json": "application/json", "csv": "text/csv"}
# The report is one file, so its script and style are inline. Its own policy, which holds as well,
# admits just those two by their digests.
_REPORT_POLICY = (
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'none'; base-uri 'none'; frame-ancestors 'none'"
)


@router.get("", response_model_exclude={"__all__": {"files"}})
async def list_checks(jobs: TheJobs) -> list[Check]:
    """The newest first, without their `files`."""
    return jobs.every(Check)


@router.post("", status_code=201)
def create_check(
    jobs: TheJobs,
    documents: Files = None,
    sources: Files = None,
    template: Files = None,
    title: Title = "",
    settings: SettingsField = None,
) -> Check:
    """Upload files, and queue their check."""
    if not documents:
        raise InputError("There is nothing to check. Add documents: files, a zip or a text.")
    files = _files(documents, sources, template)
    title = title.strip() or _suggest_title(files)
    return jobs.create(Check(title=title, settings=_settings(settings, jobs)), files)


@router.get("/{check}")
async def get_check(check: str, jobs: TheJobs) -> Check:
    """Its state, progress and files."""
    return jobs.get(Check, check)


@router.post("/{check}/run")
def run_check(
    check: str,
    jobs: TheJobs,
    documents: Files = None,
    sources: Files = None,
    template: Files = None,
    title: Title = "",
    settings: SettingsField = None,
) -> Check:
    """Run it again in full, with any further files, and with new settings if they are given."""
    changes: dict[str, Any] = {"settings": _settings(settings, jobs)} if settings else {}
    if title.strip():
        changes["title"] = title.strip()
    return jobs.run(Check, check, _files(documents, sources, template), **changes)


@router.post("/{check}/cancel")
def cancel_check(check: str, jobs: TheJobs) -> Check:
    """Stop it, or take it from the queue. An earlier report stays."""
    return jobs.cancel(Check, check)


@router.delete("/{check}/files/{file}")
def remove_file(check: str, file: str, jobs: TheJobs) -> Check:
    """Delete one upload, by its id, and run the check again."""
    return jobs.remove_file(check, file)


@router.delete("/{check}", status_code=204)
def delete_check(check: str, jobs: TheJobs) -> None:
    """Delete its uploads, report and review from the disk."""
    jobs.delete(Check, check)


@router.get("/{check}/report", response_class=HTMLResponse)
def view_report(check: str, jobs: TheJobs) -> Response:
    """The report as a page that keeps its review here."""
    page = _report(jobs.get(Check, check), jobs) / VIEWER
    if not page.is_file():
        raise ConflictError("The report is gone from the disk. Run the check again.")
    return FileResponse(page, headers={"Content-Security-Policy": _REPORT_POLICY})


@router.get("/{check}/report.{format}", response_class=Response)
def download_report(
    check: str,
    format: Literal["html", "json", "csv"],
    jobs: TheJobs,
    anonymise: bool = False,
    submission: str | None = None,
) -> Response:
    """As `dejatext check` writes them. The HTML holds the review, and may show one submission."""
    record = jobs.get(Check, check)
    if anonymise and format == "json":
        raise InputError("The JSON always holds names. Ask for report.html or report.csv.")
    if submission is not None and format != "html":
        raise InputError("Only report.html can be narrowed to one submission.")
    result = load_result(_report(record, jobs) / RESULT)
    content: str | bytes
    if format == "html":
        review = _read_review(check, jobs)
        content = to_html(result, anonymise=anonymise, submission=submission, review=review)
    elif format == "csv":
        content = to_csv(result, anonymise=anonymise)
    else:
        content = encode_json(to_json(result))
    # A title may well be a student's name.
    stem = "anonymised" if anonymise else re.sub(r"[/\\]", "_", record.title)
    return _download(content, f"{stem} - dejatext", format)


@router.get("/{check}/key.csv", response_class=Response)
def download_key(check: str, jobs: TheJobs) -> Response:
    """Whom each pseudonym of the anonymised downloads stands for."""
    result = load_result(_report(jobs.get(Check, check), jobs) / RESULT)
    return _download(Pseudonyms(result).key(), "key to the pseudonyms", "csv")


def _download(content: str | bytes, stem: str, format: str) -> Response:
    name = quote(UploadPaths().assign(f"{stem}.{format}"))
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{name}"}
    return Response(content, headers=headers, media_type=_MEDIA_TYPES[format])


@router.get("/{check}/review", response_model=dict[str, Any])
def view_review(check: str, jobs: TheJobs) -> Response:
    """The reviewer's exclusions and notes, as the report's page stored them; at first `{}`."""
    return Response(encode_json(_read_review(check, jobs)), media_type="application/json")


@router.put("/{check}/review", status_code=204)
def put_review(check: str, review: Annotated[dict[str, Any], Body()], jobs: TheJobs) -> None:
    """Replace the review. It outlasts any further run."""
    jobs.save_review(check, encode_json(read_review(review)))


def _read_review(check: str, jobs: Jobs) -> dict[str, Any]:
    try:
        return dict(json.loads(jobs.data.review(jobs.get(Check, check)).read_bytes()))
    except FileNotFoundError:
        return {}
    except (ValueError, TypeError):
        raise ConflictError("The review is damaged. Save a new one in the report.") from None


def _files(documents: Files, sources: Files, template: Files) -> list[Incoming]:
    return [
        *incoming(Role.DOCUMENTS, documents),
        *incoming(Role.SOURCES, sources),
        *incoming(Role.TEMPLATE, template),
    ]


def _settings(text: str | None, jobs: Jobs) -> Settings:
    settings = parse_settings(Settings, text)
    for library in settings.libraries:
        jobs.get(Library, library)
    return settings


def _suggest_title(files: list[Incoming]) -> str:
    names = (UploadPaths().assign(file.name) for file in files if file.role is Role.DOCUMENTS)
    first, *others = sorted({name.partition("/")[0] for name in names})
    return f"{first} and {len(others):,} more" if others else first


def _report(check: Check, jobs: Jobs) -> Path:
    if not check.report:
        raise ConflictError(f"This check has no report: it is {check.state}.")
    return jobs.data.report(check, check.report.id)
