// What counts, under the review. Without exclusions this is the rule of detect/result.py.

const SET_ASIDE = ["bibliography", "template", "boilerplate"];
const countsByDefault = (group) => !SET_ASIDE.includes(group) && group !== "quoted-and-cited";
const countsGroup = (group) => review.groups[group] ?? countsByDefault(group);
const sharedByLimit = () => review.shared_by ?? data.settings.ignore_shared_by ?? 0;
const size = (span) => span[1] - span[0];

let excludedSources = new Set();
let knownPairs = null;

const isExcluded = (file, source) =>
  excludedSources.has(sourceKey(file.name, source.name)) ||
  excludedSources.has(sourceKey(null, source.name));

/** Give each match its `now`, and each document and submission its `totals`. */
function recount() {
  excludedSources = new Set(review.sources.map((each) => sourceKey(each.document, each.source)));
  const dismissed = new Set(review.matches.map(placeKey));
  for (const file of documents) {
    for (const match of file.matches) {
      match.now = judge(match, dismissed.has(placeKey(placeOf(file, match))));
    }
    const setAside = sum(file.matches, (match) => (match.now.setAside ? match.words : 0));
    const listed = countsGroup("bibliography") ? 0 : file.listed_words;
    file.totals = totalsOf(
      file.matches,
      Math.max(0, file.words - setAside - listed),
      file.readable,
    );
  }
  for (const each of submissions.values()) {
    const read = each.documents.filter((file) => file.readable);
    const own = sum(read, (file) => file.totals.own);
    each.totals = totalsOf(
      read.flatMap((file) => file.matches),
      own,
      read.length > 0,
    );
  }
  knownPairs = null;
}

/** The source that a match has now, how much of it that source holds, and why it does not count. */
function judge(match, dismissed) {
  const open = match.held.filter((each) => !isExcluded(match.document, each.file));
  const wordsIn = (each) =>
    Math.round((match.words * overlap(each.span, match.span)) / size(match.span));
  // The next source is the first of those that hold most of it.
  const widest = most(open, wordsIn);
  const next = open.find((each) => widest > 0 && wordsIn(each) === widest);
  const held = next ?? match.held[0];
  const words = wordsIn(held);
  const part = [Math.max(held.span[0], match.span[0]), Math.min(held.span[1], match.span[1])];

  const limit = sharedByLimit();
  const common = review.shared_by === null ? match.ignored : limit > 0 && match.shared_by >= limit;
  const groupIsOff = !countsGroup(match.group);
  const why =
    (groupIsOff && GROUPS[match.group].toLowerCase()) ||
    (common && "shared by many") ||
    (dismissed && "excluded by the reviewer") ||
    (!next && "source excluded") ||
    (match.group === "cited" && isReworded(held.kind) && "cited and reworded") ||
    (review.kinds.includes(held.kind) &&
      `${KINDS[held.kind].toLowerCase()} matches are excluded`) ||
    (words < review.min_words && `under ${count(review.min_words, "word")}`);
  const setAside = common || (groupIsOff && SET_ASIDE.includes(match.group));
  const span = words === match.words ? match.span : part;
  return { held, open, words, span, why, setAside, dismissed, counted: !why };
}

function totalsOf(matches, own, readable) {
  const counted = matches.filter((match) => match.now.counted);
  const bySource = new Map();
  for (const { now } of counted) {
    const { file } = now.held;
    const source = entryOf(bySource, file, () => ({ file, words: 0, passages: 0, longest: 0 }));
    source.words += now.words;
    source.passages += 1;
    source.longest = Math.max(source.longest, now.words);
  }
  const sources = [...bySource.values()].sort((a, b) => b.words - a.words);
  const reused = sum(sources, (each) => each.words);
  const share = readable ? Math.min(1, reused / Math.max(1, own)) : null;
  return { counted, sources, reused, own, share, longest: most(sources, (each) => each.longest) };
}

/** The pairs of submissions that share counted text, as `Result.pairs` has them. */
function pairs() {
  if (knownPairs) return knownPairs;
  const found = new Map();
  for (const match of allMatches) {
    // Two who took from one known source need not have seen each other's work.
    if (!match.now.counted || !match.now.held.file.owner) continue;
    const mine = submissions.get(match.document.owner);
    const seen = new Set();
    for (const held of [...match.now.open].sort((a, b) => a.file.id - b.file.id)) {
      const theirs = submissions.get(held.file.owner);
      if (!theirs || seen.has(theirs)) continue;
      seen.add(theirs);
      const [a, b] = mine.id < theirs.id ? [mine, theirs] : [theirs, mine];
      const pair = entryOf(found, `${a.id} ${b.id}`, () => ({ a, b, sides: [[], []] }));
      pair.sides[mine === a ? 0 : 1].push(partOf(held, match));
    }
  }
  for (const pair of found.values()) {
    const [first, second] = pair.sides.map(countOnce);
    pair.words = Math.max(first, second);
    pair.parts = pair.sides[first >= second && pair.sides[0].length ? 0 : 1];
  }
  knownPairs = [...found.values()].sort(
    (x, y) => y.words - x.words || x.a.id - y.a.id || x.b.id - y.b.id,
  );
  return knownPairs;
}

/** About where a source has the match, and how many of the match's words it has. */
function partOf(held, match) {
  const { span, words } = match.now;
  const [common, scale] = [overlap(held.span, span), size(held.there) / size(held.span)];
  const start = held.there[0] + Math.trunc(scale * Math.max(0, span[0] - held.span[0]));
  const exact = scale * common;
  const length = exact % 1 === 0.5 ? 2 * Math.round(exact / 2) : Math.round(exact); // as in Python
  const end = start + Math.max(1, length);
  return { match, held, start, end, words: Math.floor((words * common) / size(span)) };
}

/** The words of these parts, less those from a place that is counted already. */
function countOnce(parts) {
  const reached = new Map();
  const ordered = [...parts].sort(
    (a, b) => a.start - b.start || a.end - b.end || a.words - b.words,
  );
  return sum(ordered, ({ held, start, end, words }) => {
    const from = Math.max(start, reached.get(held.file) ?? 0);
    reached.set(held.file, Math.max(from, end));
    return Math.floor((words * Math.max(0, end - from)) / (end - start));
  });
}

/** One match for each passage that three or more submissions hold, the most widely held first. */
function commonPassages() {
  const seen = new Map();
  const wide = allMatches.filter((match) => match.shared_by >= 3 && match.group !== "template");
  wide.sort((a, b) => b.shared_by - a.shared_by || b.words - a.words);
  return wide.filter((match) => {
    const places = [
      [match.document, match.span],
      ...match.held.map((each) => [each.file, each.there]),
    ];
    const known = places.map(([file, span]) => {
      const spans = entryOf(seen, file, () => []);
      return spans.some((other) => 2 * overlap(span, other) > size(span)) || !spans.push(span);
    });
    return !known.includes(true);
  });
}
