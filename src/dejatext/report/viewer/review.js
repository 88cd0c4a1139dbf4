// The reviewer's exclusions and notes. They name files and spans, so that they outlast a rerun.

const emptyReview = () => ({
  generator: "dejatext",
  format: "review",
  format_version: 1,
  groups: {},
  kinds: [],
  min_words: 0,
  shared_by: null,
  sources: [],
  matches: [],
  notes: [],
  passages: [],
});
const ENTRY_LISTS = ["sources", "matches", "notes", "passages"];

let review = emptyReview();

/** Throws a sentence for the user, and changes nothing, unless `saved` is a review. */
function adoptReview(saved) {
  const broken = new Error("It is not a saved review.");
  if (saved?.format !== "review") throw broken;
  if (saved.format_version !== 1) throw new Error("It is from a newer release of dejatext.");
  const fresh = emptyReview();
  for (const [key, blank] of Object.entries(fresh)) {
    fresh[key] = saved[key] ?? blank;
    if (fresh[key] !== null && fresh[key].constructor !== (blank ?? 0).constructor) throw broken;
  }
  if (ENTRY_LISTS.some((key) => fresh[key].some((each) => each?.constructor !== Object)))
    throw broken;
  review = fresh;
}

const placeOf = (file, match) => ({ document: file.name, span: match?.span ?? null });
const placeKey = (entry) => `${entry.document}\n${entry.span ?? ""}`;
const sourceKey = (name, source) => `${name ?? ""}\n${source}`;

const noteOn = (file, match) =>
  review.notes.find((each) => placeKey(each) === placeKey(placeOf(file, match)))?.text ?? "";

function putEntry(list, place, entry) {
  review[list] = review[list].filter((each) => placeKey(each) !== placeKey(place));
  if (entry) review[list].push(entry);
}

function setNote(file, match, text) {
  const place = placeOf(file, match);
  putEntry("notes", place, text && { ...place, text });
  storeReview();
}

function excludeMatch(match, excluded) {
  const place = placeOf(match.document, match);
  putEntry("matches", place, excluded && place);
  changed();
}

/** The ring or common passage at the middle of an entry's span, since a rerun may move its ends. */
function passageAt({ document: name, span }) {
  const middle = (span?.[0] + span?.[1]) / 2;
  const { matches = [] } = documents.find((file) => file.name === name) ?? {};
  return matches.find((match) => match.span[0] <= middle && middle < match.span[1])?.passage;
}

/** Count a passage for all who hold it, or set it aside. A second decision undoes the first. */
function decidePassage(passage, counted) {
  const { match } = passage;
  review.passages = review.passages.filter((each) => passageAt(each) !== passage);
  if (counted !== (match.group !== "common" || countsGroup("common")))
    review.passages.push({ ...placeOf(match.document, match), counted });
  changed();
}

/** In `file`, or without one in every document. */
function excludeSource(file, source) {
  review.sources.push({ document: file?.name ?? null, source: source.name });
  changed();
}

function restoreSource(file, source) {
  const applies = (each) =>
    each.source === source.name && [null, file.name].includes(each.document);
  review.sources = review.sources.filter((each) => !applies(each));
  changed();
}

/** The review without what it says of anything but these documents and `known` files. */
function narrowReview(own, known) {
  const [names, sources] = [own, known].map((list) => new Set(list.map((file) => file.name)));
  const fits = (each) =>
    (each.document === null || names.has(each.document)) &&
    (!each.source || sources.has(each.source));
  const lists = ENTRY_LISTS.map((key) => [key, review[key].filter(fits)]);
  // A decision on a passage holds for all, whichever holder it names.
  const passages = review.passages.flatMap((entry) => {
    const match = passageAt(entry)?.matches.find((each) => names.has(each.document.name));
    return match ? [{ ...placeOf(match.document, match), counted: entry.counted }] : [];
  });
  return { ...review, ...Object.fromEntries(lists), passages };
}

/** How many of the review's entries name a passage or a file that this report does not have. */
function countStrays() {
  const places = new Set(
    documents.flatMap((file) =>
      [null, ...file.matches].map((match) => placeKey(placeOf(file, match))),
    ),
  );
  const lost = [...review.matches, ...review.notes].filter((each) => !places.has(placeKey(each)));
  const placed = narrowReview(documents, present);
  return lost.length + sum(["sources", "passages"], (key) => review[key].length - placed[key].length);
}
