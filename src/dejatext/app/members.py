"""The documents in uploads, each known as a member, and an upload without some of them."""

import json
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from typing import NamedTuple

from pydantic import TypeAdapter

from dejatext.app.records import ConflictError, Member, Role, Settings, Upload, new_id
from dejatext.app.wording import in_app_words
from dejatext.detect.options import CheckOptions
from dejatext.index.identity import WRITER, digest
from dejatext.index.records import Record
from dejatext.readers import ReadOptions
from dejatext.readers.cleaned.cuts import Cuts
from dejatext.readers.cleaned.rewriter import Rewriter
from dejatext.readers.distinct import distinct_names
from dejatext.readers.files import Budget, File, FileInfo
from dejatext.readers.inputs import Stored, read_stored
from dejatext.readers.outcome import NotReadError
from dejatext.readers.quizzes.answers import Answer
from dejatext.store.atomic import write_whole
from dejatext.store.paths import real_path
from dejatext.tasks.progress import Progress
from dejatext.text.document import Document
from dejatext.text.names import UNSPACED

_TEXTS_VERSION = 1
_SILENT = Progress()


class Text(NamedTuple):
    member: Member
    document: Document

    def under(self, home: str) -> Document:
        """With an origin by which a library knows its writer again, and `member_of` its member."""
        member = self.member
        rest = json.dumps([member.batch, member.path, member.student, member.name])
        return replace(self.document, origin=f"{home}/{member.writer}\0{rest}")


def member_of(row: Record) -> Member:
    """For a document of a library. Its `upload` is the `home` that it was added under."""
    about = row.document()
    name, origin = row.name, about.origin
    identity, _, rest = origin.partition("\0")
    if rest:
        batch, path, student, _ = json.loads(rest)
    else:  # An earlier release added it, from the file that it kept in `uploads`.
        upload, _, inside = origin.replace("\\", "/").rpartition("/uploads/")[2].partition("/")
        batch, path = (upload, f"{name.partition('/')[0]}/{inside}") if inside else ("", name)
        student = ""
    return Member(
        id=name,
        name=name,
        upload=identity.partition("/")[0] if rest else "",
        batch=batch,
        path=path,
        student=student,
        digest=row.text_digest,
        is_handed_in=WRITER in about.metadata,
    )


def read_uploads(
    uploads: Sequence[Upload], folder: Path, settings: Settings, progress: Progress = _SILENT
) -> list[Text]:
    """In the order of the uploads, under the names that a check gives them."""
    texts: list[Text] = []
    taken: set[str] = set()
    students = {upload.student for upload in uploads}
    for role in Role.TEMPLATE, Role.DOCUMENTS, Role.SOURCES:
        found = []
        for each in _read([u for u in uploads if u.role is role], folder, _options(settings, role)):
            progress.advance()
            found.append(each)
        names = distinct_names([document for _, document in found], taken)
        for (upload, document), name in zip(found, names, strict=True):
            # A file that stood alone is one submission with those that were added to it.
            student = upload.student or document.submission or name * (name in students)
            member = Member(
                id=digest(f"{upload.batch.id}\n{name}\n{document.text}")[:16],
                name=name,
                role=role,
                upload=upload.id,
                place=document.origin,
                batch=upload.batch.id,
                path=_path(upload, document.name),
                student=student,
                question=document.question or upload.question,
                digest=digest(document.text) if document.status.has_text else "",
                words=_count_words(document.text),
                problem=in_app_words(document.reason),
            )
            told = replace(document, name=name, submission=student, reason=member.problem)
            texts.append(Text(member, replace(told, question=member.question)))
    order = {upload.id: number for number, upload in enumerate(uploads)}
    return sorted(texts, key=lambda text: order[text.member.upload])


def without(upload: Upload, places: Collection[str], folder: Path, settings: Settings) -> Upload:
    """A new upload beside this one, which lacks the members at these places.

    An archive is packed again. Of a table, and of an archive that cannot be copied, the other
    texts are kept as they were read: so no row changes its number, and no format can refuse.
    """
    key, options = new_id(), _options(settings, upload.role)
    as_text = upload.as_text or not _repack(upload, places, folder, key, options)
    if as_text:
        documents = [document for _, document in _read([upload], folder, options)]
        kept = [asdict(document) for document in documents if document.origin not in places]
        if len(documents) - len(kept) != len(places):
            raise ConflictError(f"{upload.name} is to be read anew. Try again after that.")
        with write_whole(folder / key) as file:
            file.write(json.dumps({"format_version": _TEXTS_VERSION, "documents": kept}).encode())
    size = (folder / key).stat().st_size
    return upload.model_copy(update={"id": key, "size": size, "as_text": as_text})


def _count_words(text: str) -> int:
    if not UNSPACED.search(text):
        return len(text.split())

    from dejatext.text.tokens import count_words, tokenise  # Numba would slow every upload.

    return count_words(tokenise(text))


def _repack(
    upload: Upload, places: Collection[str], folder: Path, key: str, options: ReadOptions
) -> bool:
    if any(":" in place for place in places):
        return False
    rewriter = Rewriter(Cuts((upload.id + place, True) for place in places), options)
    path = folder / upload.id
    with suppress(NotReadError), path.open("rb") as stream, write_whole(folder / key) as out:
        file = File(stream, upload.size, Budget(upload.size), path=path)
        rewriter.rewrite(file, FileInfo(upload.name, upload.id), out)
        return rewriter.left_out == len(places)
    return False


def _options(settings: Settings, role: Role) -> ReadOptions:
    options = CheckOptions(**settings.keywords())
    return options.reading(grouped=role is Role.DOCUMENTS)


def _read(
    uploads: Sequence[Upload], folder: Path, options: ReadOptions
) -> Iterator[tuple[Upload, Document]]:
    """The origin of each is its place in its upload."""
    by_id, files = {upload.id: upload for upload in uploads}, []
    for upload in uploads:
        if upload.as_text:
            yield from ((upload, each) for each in _load_texts(folder / upload.id))
        else:
            level = upload.name.count("/") - (upload.role is not Role.DOCUMENTS)
            files.append(Stored(folder / upload.id, upload.name, level))
    start = len(real_path(folder)) + 1
    for document in read_stored(files, options):
        origin = document.origin[start:]
        upload = by_id[origin.partition("/")[0].partition(":")[0]]
        yield upload, replace(document, origin=origin.removeprefix(upload.id))


def _load_texts(path: Path) -> list[Document]:
    with suppress(ValueError, KeyError, TypeError):
        if (stored := json.loads(path.read_bytes()))["format_version"] == _TEXTS_VERSION:
            return list(TypeAdapter(list[Answer | Document]).validate_python(stored["documents"]))
    raise ConflictError("The stored texts of a table are damaged. Remove it, and add it again.")


def _path(upload: Upload, name: str) -> str:
    """A row's id stands below its table, as a file does below its archive."""
    rest = name.removeprefix(upload.name)
    is_below = name.startswith(upload.name) and rest[:1] in ("", "/", ":")
    return (upload.path or upload.name) + (rest if is_below else f"/{name}")
