"""Gathering what a check compares: each text once, under a name of its own, in a fixed order."""

from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain

from dejatext.detect.caveats import Caveat
from dejatext.detect.libraries import Opened, Own, OwnEntries, as_sources, take_stock
from dejatext.detect.origins import Origins
from dejatext.detect.passage import Origin
from dejatext.detect.result import Library, Settings, Source
from dejatext.detect.selection import Selection
from dejatext.errors import InputError
from dejatext.fingerprint.segment import Segment
from dejatext.readers.distinct import distinct_names, each_once, named_apart
from dejatext.tasks.progress import Progress
from dejatext.text.document import Document
from dejatext.text.rarity import read_words
from dejatext.text.tokens import Words, count_words


@dataclass(frozen=True, slots=True)
class Collection:
    documents: list[tuple[int, Document]]
    """Those to be checked, each after the number of its submission."""
    origins: Origins
    templates: list[tuple[Origin, Words]]
    plain_sources: list[Source]
    libraries: list[Library]
    caveats: list[Caveat]
    own_entries: OwnEntries

    @property
    def submissions(self) -> int:
        return 1 + max(owner for owner, _ in self.documents)

    def sources(self, named: Container[str]) -> tuple[Source, ...]:
        """All that were given as files or texts, and of libraries' documents the `named` ones."""
        listed = list(self.plain_sources)
        for number, origin in self.origins.made.items():
            if origin.name in named:
                part = self.origins.part_of(number)
                source = describe(
                    origin.name, origin.about, int(part.segment.words[number - part.first])
                )
                listed.append(replace(source, library=part.library))
        return tuple(sorted(listed, key=lambda source: source.name))

    @property
    def template_sources(self) -> tuple[Source, ...]:
        return tuple(describe(o.name, o.about, count_words(words)) for o, words in self.templates)


def describe(name: str, about: Document, words: int) -> Source:
    details = about.status, about.reason, about.encoding, words
    return Source(name, *details, unread_pages=about.unread_pages, metadata=about.metadata)


def gather(
    documents: Iterable[Document],
    sources: Iterable[Document],
    templates: Iterable[Document],
    libraries: Sequence[Opened],
    as_files: Sequence[Opened],
    selection: Selection,
    settings: Settings,
    build: Callable[[Iterable[Document]], list[Segment]],
    progress: Progress,
) -> Collection:
    """A template is neither checked nor searched, even if it lies among the documents.

    A document that is among the sources too keeps its name, and is not its own source. The
    libraries `as_files` are searched by their texts, not by their keys.
    """
    names: set[str] = set()
    progress.start("Reading documents")
    seen: set[str] = set()
    supplied = named_apart(each_once(templates, seen, progress), names)
    # Without its template, a whole class would seem to have copied from each other.
    if unread := next((each for each in supplied if not each.status.has_text), None):
        raise InputError(f"The template could not be read: {unread.reason}")
    checked = named_apart(each_once(documents, set(seen), progress), names)
    numbers: dict[tuple[bool, str], int] = {}
    owned = [
        (numbers.setdefault((bool(d.submission), d.submission or d.name), len(numbers)), d)
        for d in checked
    ]
    own_entries = OwnEntries([*libraries, *as_files], owned)
    own = {d.origin: Own(owner, d.name) for owner, d in owned if d.origin} | own_entries.by_origin()
    copies = {origin for origin, each in own.items() if each.name}

    progress.start("Reading sources")
    sources = each_once(
        chain(sources, as_sources(as_files)),
        seen if settings.sources_only else seen | copies,
        progress,
    )
    sources = (d for d in sources if not d.status.has_text or selection.accepts(d.metadata))
    segments = build(sources)
    entries = [entry for segment in segments for entry in segment.entries]
    fresh = distinct_names([e.about for e in entries if e.about.origin not in copies], names)
    origins: list[Origin] = []
    for number, entry in enumerate(entries, len(numbers)):
        owner, name = own.get(entry.about.origin) or Own(number)
        name = name or next(fresh)
        origins.append(Origin(name, entry.text, entry.about, owner, number=len(origins)))
    listed = [describe(o.name, o.about, e.words) for o, e in zip(origins, entries, strict=True)]

    if not settings.sources_only and len(numbers) > 1:
        peers = build(checked)
        owner_of = {document.name: owner for owner, document in owned}
        origins += [
            Origin(e.about.name, e.text, e.about, owner_of[e.about.name], peer=True, number=number)
            for number, e in enumerate((e for peer in peers for e in peer.entries), len(entries))
        ]
        segments += peers
    stored, totals, caveats = take_stock(
        libraries,
        own_entries,
        len(origins),
        len(numbers) + len(entries),
        names,
        selection,
        settings,
    )
    caveats = [*own_entries.caveats, *caveats, *selection.conclude()]
    has_library = bool(own_entries.caveats) or any(total.documents for total in totals)
    _refuse_nothing(owned, origins, has_library, settings)
    return Collection(
        owned,
        Origins(origins, segments, stored),
        [(Origin(t.name, t.text, t, template=True), read_words(t.text)) for t in supplied],
        listed,
        totals,
        caveats,
        own_entries,
    )


def _refuse_nothing(
    owned: list[tuple[int, Document]], origins: list[Origin], has_library: bool, settings: Settings
) -> None:
    checked = [document for _, document in owned]
    owners = {owner for owner, document in owned if document.status.has_text}
    if not owners:
        raise InputError(f"No document could be read.{_first_failure(checked)}")
    others = {origin.owner for origin in origins if origin.about.status.has_text}
    if not (has_library or settings.web) and (not others or len(owners | others) == 1):
        remedy = "sources" if settings.sources_only else "a second submission or some sources"
        failure = _first_failure([origin.about for origin in origins] + checked)
        raise InputError(f"There is nothing to compare with: name {remedy} (--against).{failure}")


def _first_failure(documents: Iterable[Document]) -> str:
    return next((f" {d.reason}" for d in documents if not d.status.has_text), "")
