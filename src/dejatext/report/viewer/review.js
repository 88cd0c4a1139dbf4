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
});
const ENTRY_LISTS = ["sources", "matches", "notes"];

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
  return { ...review, ...Object.fromEntries(lists) };
}

/** How many of the review's entries name a passage or a file that this report does not have. */
function countStrays() {
  const places = new Set(
    documents.flatMap((file) =>
      [null, ...file.matches].map((match) => placeKey(placeOf(file, match))),
    ),
  );
  const lost = [...review.matches, ...review.notes].filter((each) => !places.has(placeKey(each)));
  return lost.length + review.sources.length - narrowReview(documents, present).sources.length;
}
