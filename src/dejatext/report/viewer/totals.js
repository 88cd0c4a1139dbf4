// What counts, under the review. Without exclusions this is the rule of detect/result.py and
// detect/pairs.py.

const SET_ASIDE = ["bibliography", "template", "boilerplate", "common"];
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
  const decided = new Map(review.passages.map((each) => [passageAt(each), each.counted]));
  for (const file of documents) {
    for (const match of file.matches) {
      const decision = match.passage && decided.get(match.passage);
      match.now = judge(match, dismissed.has(placeKey(placeOf(file, match))), decision);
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
function judge(match, dismissed, decision) {
  // Two who took from one known source need not have seen each other's work.
  const isBystander = ({ file, evidence }) =>
    evidence ? !evidence.strength : file.owner && !match.held[0].file.owner;
  const open = match.held.filter(
    (each, n) => !isExcluded(match.document, each.file) && !(n && isBystander(each)),
  );
  const wordsIn = (each) =>
    Math.round((match.words * overlap(each.span, match.span)) / size(match.span));
  // The next source is the first of those that hold most of it.
  const widest = most(open, wordsIn);
  const next = open.find((each) => widest > 0 && wordsIn(each) === widest);
  const held = next ?? match.held[0];
  const words = wordsIn(held);
  const part = [Math.max(held.span[0], match.span[0]), Math.min(held.span[1], match.span[1])];

  const limit = sharedByLimit();
  const ignored = review.shared_by === null ? match.ignored : limit > 0 && match.shared_by >= limit;
  const groupIsOff = !countsGroup(match.group) && !(decision && match.group === "common");
  const isHandout = decision === false;
  const why =
    (groupIsOff && GROUPS[match.group].toLowerCase()) ||
    (isHandout && "set aside as a handout") ||
    (ignored && "shared by many") ||
    (dismissed && "excluded by the reviewer") ||
    (!next && "source excluded") ||
    (match.group === "cited" && isReworded(held.kind) && "cited and reworded") ||
    (review.kinds.includes(held.kind) &&
      `${KINDS[held.kind].toLowerCase()} matches are excluded`) ||
    (words < review.min_words && `under ${count(review.min_words, "word")}`);
  const setAside = ignored || isHandout || (groupIsOff && SET_ASIDE.includes(match.group));
  const span = words === match.words ? match.span : part;
  return { held, open, words, span, why, setAside, isHandout, dismissed, counted: !why };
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

const byName = (a, b) => (a > b) - (a < b);

/** As `Result.pairs` has them, but without those for which a ring stands. */
function pairs() {
  if (knownPairs) return knownPairs;
  const found = new Map();
  for (const match of allMatches) {
    if (!match.now.counted || !match.now.held.file.owner || match.passage) continue;
    const mine = submissions.get(match.document.owner);
    const seen = new Set();
    for (const held of [...match.now.open].sort((a, b) => a.file.id - b.file.id)) {
      const [theirs, part] = [submissions.get(held.file.owner), partOf(held, match)];
      if (!theirs || seen.has(theirs) || !part.strength) continue;
      seen.add(theirs);
      const [a, b] = mine.name < theirs.name ? [mine, theirs] : [theirs, mine];
      const pair = entryOf(found, `${a.id} ${b.id}`, () => ({ a, b, sides: [[], []] }));
      pair.sides[mine === a ? 0 : 1].push(part);
    }
  }
  for (const pair of found.values()) {
    const [first, second] = pair.sides.map(countOnce);
    pair.perhapsOne = pair.sides.flat().some((p) => perhapsOne(p.match.document, p.held.file));
    pair.words = Math.max(first.words, second.words);
    pair.strength = Number(Math.max(first.strength, second.strength).toFixed(1));
    pair.parts = pair.sides[first.words >= second.words && pair.sides[0].length ? 0 : 1];
    [{ reason: pair.reason }] = pair.sides
      .flat()
      .sort((x, y) => y.strength - x.strength || byName(y.reason, x.reason));
  }
  knownPairs = [...found.values()].sort(
    (x, y) =>
      y.strength - x.strength ||
      y.words - x.words ||
      byName(x.a.name, y.a.name) ||
      byName(x.b.name, y.b.name),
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
  const taken = Math.floor((words * common) / size(span));
  // A classic detector weighs nothing, so its words are all that there is to go by.
  const evidence = held.evidence ?? { strength: taken, reason: "" };
  return { match, held, start, end, words: taken, ...evidence };
}

/** The words and strength of these parts, less those from a place that is counted already. */
function countOnce(parts) {
  const [reached, total] = [new Map(), { words: 0, strength: 0 }];
  const ordered = [...parts].sort(
    (a, b) => a.start - b.start || a.end - b.end || a.words - b.words,
  );
  for (const { held, start, end, words, strength } of ordered) {
    const from = Math.max(start, reached.get(held.file) ?? 0);
    reached.set(held.file, Math.max(from, end));
    total.words += Math.floor((words * Math.max(0, end - from)) / (end - start));
    total.strength += (strength * Math.max(0, end - from)) / (end - start);
  }
  return total;
}

/** The passages with matches that pass `test`, and a match for each holder. The widest first. */
function passagesWhere(test) {
  const found = [...sharedPassages].map(([id, passage]) => {
    const holders = new Map();
    for (const match of passage.matches.filter(test))
      entryOf(holders, submissions.get(match.document.owner), () => match);
    return { id, passage, holders: [...holders].sort(([a], [b]) => byName(a.name, b.name)) };
  });
  const words = (each) => each.passage.match.words;
  return found
    .filter((each) => each.holders.length)
    .sort((a, b) => b.holders.length - a.holders.length || words(b) - words(a) || a.id - b.id);
}

const isCommon = ({ group, now }) => now.isHandout || (group === "common" && now.setAside);
const rings = () => passagesWhere((match) => match.now.counted);
const commonPassages = () => passagesWhere(isCommon);

/** Each source that a tenth of the `checked` submissions use, and five at least, with how many. */
function readings(checked) {
  const users = new Map();
  for (const { file } of checked.flatMap((each) => each.totals.sources))
    if (!file.owner) users.set(file, (users.get(file) ?? 0) + 1);
  const least = Math.max(5, checked.length / 10);
  return [...users].filter(([, total]) => total >= least).sort((a, b) => b[1] - a[1]);
}
