// Keeping a review: on the app's server, in a file, or in a copy of the report.

const policyOf = (page) => page.querySelector("meta[http-equiv]");

let unsaved = false;
let sending = false;
/** False until the server's review is here, since sending ours would overwrite it. */
let connected = false;

function tell(message, isProblem = false) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.className = isProblem ? "problem" : "unseen";
}

function tellStrays() {
  const strays = countStrays();
  if (!strays) return;
  tell(
    `${count(strays, "saved exclusion or note", "saved exclusions or notes")} could not be ` +
      "placed: this report has no such file or passage.",
    true,
  );
}

async function fetchReview() {
  // A policy cannot hold a relative address, so it is narrowed to this one here.
  const url = new URL(data.review_url, location.href);
  const content = `connect-src ${url.origin}${url.pathname}`;
  document.head.append(h("meta", { "http-equiv": "Content-Security-Policy", content }));
  try {
    const response = await fetch(url, { cache: "no-store" });
    if (!response.ok && response.status !== 404) throw new Error(`Status ${response.status}.`);
    const saved = response.ok && JSON.parse((await response.text()) || "null");
    if (saved && Object.keys(saved).length) adoptReview(saved);
    connected = true;
  } catch (error) {
    tell(`The saved review could not be loaded, so changes are not stored. ${error.message}`, true);
  }
}

/** One request at a time, so that the last change is the one that stays. */
async function storeReview() {
  unsaved = true;
  if (!connected || sending) return;
  sending = true;
  try {
    while (unsaved) {
      unsaved = false;
      const headers = { "Content-Type": "application/json" };
      const response = await fetch(data.review_url, {
        method: "PUT",
        headers,
        body: JSON.stringify(review),
      });
      if (!response.ok) throw new Error(`Status ${response.status}.`);
    }
    tell("The review is stored.");
  } catch (error) {
    unsaved = true;
    tell(
      `The review could not be stored. Save it to a file, or try another change. ${error.message}`,
      true,
    );
  }
  sending = false;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveReview() {
  download("dejatext-review.json", "application/json", JSON.stringify(review));
  unsaved = false;
}

async function openReview(file) {
  try {
    const text = await file.text();
    adoptReview(text.trimStart().startsWith("{") ? JSON.parse(text) : null);
  } catch (error) {
    return tell(`${file.name} could not be opened. ${error.message}`, true);
  }
  changed();
  unsaved &&= connected;
  tellStrays();
}

/** This page as it came, with other data and no server. */
function savePage(name, contents) {
  const page = blankPage.cloneNode(true);
  const json = JSON.stringify({ ...contents, review_url: null });
  page.querySelector("#data").textContent = json.replaceAll("<", "\\u003c");
  policyOf(page).content = policyOf(page).content.replace(/; connect-src.*/, "");
  download(name, "text/html", `<!doctype html>\n${page.outerHTML}`);
}

function saveCopy() {
  savePage("dejatext-report.html", { ...data, review: narrowReview(documents, present) });
  unsaved = false;
}

const WITHHELD = { name: "Another submission", role: "document", submission: "", library: "", parts: [] };

/** A match as it is embedded, with one stand-in for the classmates who merely hold it too. */
function withhold(match) {
  const raw = data.files[match.document.id].matches[match.index];
  const isBystander = ({ file, evidence }, n) =>
    file.owner && (match.group === "common" || (n && (match.passage || evidence?.strength === 0)));
  const first = match.held.findIndex(isBystander);
  const held = raw.held
    .map((each, n) => (n === first ? [files.length, ...each.slice(1)] : each))
    .filter((_, n) => n === first || !isBystander(match.held[n], n));
  return { ...raw, held, unlisted: raw.unlisted + raw.held.length - held.length };
}

/** Of other files it keeps only what this submission matches, exactly as payload.py does. */
function exportSubmission(submission) {
  const own = submission.documents;
  const matches = new Map(own.map((file) => [file, file.matches.map(withhold)]));
  const spans = new Map();
  for (const [id, , , from, to] of [...matches.values()].flat().flatMap((match) => match.held)) {
    entryOf(spans, files[id] ?? WITHHELD, () => []).push([from, to]);
  }
  const kept = files.map((file) => {
    if (own.includes(file)) return { ...data.files[file.id], matches: matches.get(file) };
    if (!spans.has(file)) return null;
    const parts = joinSpans(spans.get(file))
      .filter((span) => pieceAt(file, span))
      .map((span) => [span[0], pieceAt(file, span).raw(...span)]);
    return {
      name: file.name,
      role: file.role,
      submission: file.submission,
      library: file.library,
      parts,
      ...(file.question && { question: file.question }),
      ...(file.perhaps && { perhaps: file.perhaps }),
      ...(file.web_source && { web_source: file.web_source }),
    };
  });
  if (spans.has(WITHHELD)) kept.push(WITHHELD);
  const named = new Set(kept.filter(Boolean).map(({ name }) => name));
  const shown = (name) => (named.has(name) ? name : "another document");
  const caveats = data.shareable_caveats.map(([before, names, after]) => [before, names.map(shown), after]);
  savePage(`dejatext-${submission.title.replace(/[^\p{L}\p{N}]+/gu, "-").replace(/-$/, "")}.html`, {
    ...data,
    files: kept,
    only: submission.name,
    not_checked: caveats.map(([before, names, after]) => before + names.join(", ") + after),
    shareable_caveats: caveats,
    review: narrowReview(own, [...own, ...spans.keys()]),
  });
}

addEventListener("beforeunload", (event) => {
  if (unsaved || sending) event.preventDefault();
});
