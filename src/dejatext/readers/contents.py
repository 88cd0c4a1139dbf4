"""From a file to its documents, through whatever archives lie between."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import PurePosixPath

from dejatext.readers.archives import ArchiveMember, tar_members, unpacker, zip_members
from dejatext.readers.delimited import read_delimited
from dejatext.readers.files import MAX_DEPTH, File, FileInfo
from dejatext.readers.folders import is_own_output
from dejatext.readers.formats import HEAD_BYTES, WEB_ARCHIVES, identify, identify_package
from dejatext.readers.formatted import parsing_job, stream_parquet
from dejatext.readers.jsonl import read_jsonl
from dejatext.readers.options import ReadOptions
from dejatext.readers.outcome import MAX_SIZE, NotReadError, too_large
from dejatext.readers.plain import read_plain
from dejatext.readers.platforms import paperwork
from dejatext.readers.submissions import Submissions
from dejatext.readers.zips import DamageError, allowance, open_zip, unpacks_too_far
from dejatext.tasks.isolated import Job
from dejatext.text.document import Document, Status

Item = list[Document] | Job[list[Document]]
"""Documents, or the job that will give them."""

_PACKED_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_EDITOR_TAG = re.compile(r"(?i)</(p|div|span|li)>|<br ?/?>")
_MAY_HOLD_ROWS = ("json", "delimited", "parquet", "ole", "zip", "tar")


@dataclass(frozen=True, slots=True)
class Opener:
    options: ReadOptions
    submissions: Submissions
    only: str = ""
    """The name of the one member, or folder of members, that is wanted from an archive."""
    skim: bool = False
    """Only origins are wanted, so a file that is surely one document is not parsed."""
    web_archives_only: bool = False
    """Only the names of web archives are wanted. Each comes as a document that is `read`."""

    def contents(self, file: File, place: FileInfo) -> Iterator[Item]:
        """Whatever cannot be read comes as a document with its status."""
        try:
            yield from self._contents(file, place)
        except NotReadError as error:
            yield [place.unread(error)]

    def _contents(self, file: File, place: FileInfo) -> Iterator[Item]:
        head, suffix = file.peek(HEAD_BYTES), inner_suffix(place.name)
        if unpack := unpacker(head):
            most = None if file.size is None else allowance(file.size)
            stream = unpack(io.BufferedReader(file))
            inner = File(stream, None, file.budget, depth=_deeper(file), most=most)
            yield from self._contents(inner, place)
            return
        if place.level and place.name != self.only and is_own_output(suffix, head):
            return
        kind = "receipt" if paperwork.is_receipt(place.name) else None
        kind = kind or identify(head, suffix, self.options)
        if kind not in ("zip", "tar") and self._is_above_wanted(place):
            return
        if self.web_archives_only and kind not in ("zip", "tar"):
            if kind in WEB_ARCHIVES:
                yield [Document("", place.name)]
            return
        if self.options.comments and kind not in _MAY_HOLD_ROWS:
            raise _no_comments()
        paperwork.refuse_link_page(place.name, head)
        if student := self.submissions.students.get(place.submission):
            place = replace(place, student=student)
        match kind:
            case "receipt":
                yield from self._receipt(file, place)
            case "json":
                yield from ([row] for row in read_jsonl(file, place, self.options, self.skim))
            case "delimited":
                yield from ([row] for row in read_delimited(file, place, self.options))
            case "parquet":
                rows = stream_parquet(file.path or file.whole(), place, self.options, self.skim)
                yield from ([row] for row in rows)
            case "warc":
                from dejatext.readers.web.warc import read_warc

                yield from read_warc(file, place, self.options)
            case "mediawiki":
                from dejatext.readers.web.articles import read_articles

                yield from read_articles(file, place, self.options)
            case "zip":
                yield from self._zip(file, place)
            case "tar":
                yield from self._tar(file, place)
            case _:
                yield self._parse(kind, file.whole(), place)

    def _receipt(self, file: File, place: FileInfo) -> Iterator[Item]:
        """What the student typed into it. One that only lists their files is passed over."""
        receipt = read_plain(file.whole(), self.options)
        place = replace(place, student=paperwork.student_of(receipt.text))
        if place.submission:
            self.submissions.students[place.submission] = place.student
        typed = paperwork.typed_into(receipt.text)
        if _EDITOR_TAG.search(typed):
            page = f"\ufeff<!DOCTYPE html>{typed}".encode("utf-8", "replace")
            yield self._parse("html", page, place)
        elif typed:
            yield [place.label(replace(receipt, text=typed))]
        elif place.name == self.only or not paperwork.lists_files(receipt.text):
            raise paperwork.bare_receipt()

    def _parse(self, kind: str, data: bytes, place: FileInfo) -> Item:
        if self.skim and kind not in ("workbook", "ole"):
            return [Document("", origin=place.origin)]
        if kind == "plain":
            return [place.label(read_plain(data, self.options))]
        return parsing_job(kind, data, place, self.options)

    def _zip(self, file: File, place: FileInfo) -> Iterator[Item]:
        with file.random_access() as copy:
            file.confirm()
            archive = open_zip(copy)
            kind = identify_package(archive)
            if kind == "zip":
                yield from self._members(zip_members(archive), file, place)
                return
            if self.web_archives_only or self._is_above_wanted(place):
                return
            if self.options.comments and kind != "workbook":
                raise _no_comments()
            size = copy.seek(0, 2)
            if size > MAX_SIZE:
                raise too_large()
            unpacked = sum(info.file_size for info in archive.infolist())
            if unpacked > allowance(size):
                raise unpacks_too_far()
            file.budget.spend(unpacked)
            copy.seek(0)
            yield self._parse(kind, copy.read(), place)

    def _tar(self, file: File, place: FileInfo) -> Iterator[Item]:
        with file.random_access() as copy:
            members, whole = tar_members(copy)
            if members or whole:
                yield from self._members(members, file, place)
        if not whole:
            raise NotReadError("is damaged or cut short, and its last files may be missing.")
        try:
            file.confirm()
        except DamageError as error:
            raise NotReadError("fails its checksum, so its files may be damaged.") from error

    def _members(
        self, members: list[ArchiveMember], archive: File, outer: FileInfo
    ) -> Iterator[Item]:
        if not members:
            raise NotReadError("is an archive with no files to read.", Status.EMPTY)
        depth = _deeper(archive)
        archive.budget.admit(len(members))
        self.submissions.learn((f"{outer.name}/{each.name}", each.size) for each in members)
        for member, place in with_places(members, outer):
            if not self._wants(place.name):
                continue
            place = replace(place, owner=self.submissions.label(place.name, place.level))
            try:
                stream = member.open()
            except NotReadError as error:
                yield [place.unread(error)]
                continue
            with stream:
                most = max(member.size, allowance(0))
                file = File(stream, member.size, archive.budget, depth=depth, most=most)
                yield from self.contents(file, place)

    def _is_above_wanted(self, place: FileInfo) -> bool:
        return len(place.name) < len(self.only)

    def _wants(self, name: str) -> bool:
        shorter, longer = sorted((f"{name}/", f"{self.only}/"), key=len)
        return not self.only or longer.startswith(shorter)


def with_places(
    members: list[ArchiveMember], outer: FileInfo
) -> Iterator[tuple[ArchiveMember, FileInfo]]:
    for number, member in enumerate(members):
        origin = f"{outer.origin}/{member.name}"
        if number and member.name == members[number - 1].name:
            origin += f"#{number}"
        level = outer.level + member.name.count("/") + 1
        yield member, FileInfo(f"{outer.name}/{member.name}", origin, level)


def inner_suffix(name: str) -> str:
    """The extension, of what is inside if the file is compressed."""
    path = PurePosixPath(name.lower())
    return path.with_suffix("").suffix if path.suffix in _PACKED_SUFFIXES else path.suffix


def _no_comments() -> NotReadError:
    return NotReadError("is not a table or an export of comments. Save them as CSV, XLSX or JSON.")


def _deeper(archive: File) -> int:
    if archive.depth == MAX_DEPTH:
        raise NotReadError(
            f"is an archive inside {MAX_DEPTH} others. Unpack it first.", Status.TOO_LARGE
        )
    return archive.depth + 1
