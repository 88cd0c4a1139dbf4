// The embedded data (see payload.py) as linked objects, and the words for what it holds.

const blankPage = document.documentElement.cloneNode(true);
const data = JSON.parse(document.getElementById("data").textContent);

const GROUPS = {
  unmarked: "Not quoted or cited",
  quoted: "Quoted, not cited",
  cited: "Cited, not quoted",
  "quoted-and-cited": "Quoted and cited",
  bibliography: "Bibliography",
  template: "Template",
  boilerplate: "Boilerplate",
  common: "Common wording",
};
const KINDS = {
  verbatim: "Word for word",
  edited: "Edited",
  paraphrased: "Paraphrased",
  summarised: "Summarised",
  translated: "Translated",
};
const isReworded = (kind) => kind !== "verbatim" && kind !== "edited";

const files = data.files.map((file, id) => file && { ...file, id });
const present = files.filter(Boolean);
const documents = present.filter((file) => file.matches);
const submissions = new Map();

for (const file of present) {
  file.owner = file.role === "document" ? file.submission || file.name : null;
  const isPage = file.web_source?.url === file.name;
  file.base = isPage
    ? (file.web_source.title ?? file.name)
    : file.name.slice(file.name.lastIndexOf("/") + 1);
}
for (const file of documents) {
  const make = () => ({ name: file.owner, id: file.id, documents: [] });
  entryOf(submissions, file.owner, make).documents.push(file);
  file.matches = file.matches.map((match, index) => {
    const held = match.held.map(([id, start, end, from, to, kind, pages, evidence]) => ({
      file: files[id],
      span: [start, end],
      there: [from, to],
      kind,
      pages,
      evidence,
    }));
    return { ...match, held, index, span: held[0].span, document: file };
  });
}
const allMatches = documents.flatMap((file) => file.matches);

/** By their numbers: the rings and the common passages, each with the match that stands for all. */
const sharedPassages = new Map();
for (const match of allMatches.filter((each) => each.shared_passage !== null)) {
  match.passage = entryOf(sharedPassages, match.shared_passage, () => ({ matches: [] }));
  match.passage.matches.push(match);
}
for (const passage of sharedPassages.values()) {
  const { matches } = passage;
  passage.match = [...matches].sort((a, b) => a.words - b.words)[matches.length >> 1];
}

// Where a file's own name is unique, its folders only get in the way. Full names stand beside it.
const baseCounts = new Map();
for (const { base } of present) baseCounts.set(base, (baseCounts.get(base) ?? 0) + 1);
const shortName = (file) => (baseCounts.get(file.base) === 1 && file.base) || file.name;

/** Whether two files of different submissions may be one person's, going by their names. */
const perhapsOne = (a, b) => a.perhaps && a.perhaps === b.perhaps;
const onePersonTag = () => h("span.tag.warn", "May be one person");

function titleOf(file) {
  if (!file.submission) return shortName(file);
  if (file.question) return `${file.submission}: ${file.question}`;
  if (file.name.startsWith(`${file.submission}, file `)) return file.name;
  const several = submissions.get(file.owner)?.documents.length > 1;
  return several ? `${file.submission}: ${file.base}` : file.submission;
}

for (const each of submissions.values()) {
  each.title = each.documents[0].submission || shortName(each.documents[0]);
}

/** A source's number in a document. No exclusion changes it, so that notes can cite it. */
function sourceNumber(file, source) {
  if (!file.numbers) {
    const words = new Map();
    for (const match of file.matches) {
      const weight = ["template", "common"].includes(match.group) ? 1e-6 : match.words;
      match.held.forEach((each, n) =>
        words.set(each.file, (words.get(each.file) ?? 0) + !n * weight),
      );
    }
    const ranked = [...words.keys()].sort((a, b) => words.get(b) - words.get(a));
    file.numbers = new Map(ranked.map((each, n) => [each, n + 1]));
  }
  return file.numbers.get(source);
}

const HUES = [45, 205, 330, 150, 270, 20, 180, 90];
const hueOf = (file, source) => HUES[(sourceNumber(file, source) - 1) % HUES.length];
const badge = (file, source) =>
  h(
    "span.badge",
    { "--hue": hueOf(file, source) },
    h("span.unseen", "Source "),
    String(sourceNumber(file, source)),
  );

const documentUrl = (file, match) => `#/document/${file.id}${match ? `/${match.index}` : ""}`;
const matchUrl = (match, held) =>
  `#/match/${match.document.id}/${match.index}${held ? `/${match.held.indexOf(held)}` : ""}`;
const sheetUrl = (submission) => `#/submission/${submission.id}`;
const pairUrl = (pair) => `#/pair/${pair.a.id}/${pair.b.id}`;
