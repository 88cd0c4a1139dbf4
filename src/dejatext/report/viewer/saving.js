// Keeping a review: on the app's server, in a file, or in a copy of the report.

const policyOf = (page) => page.querySelector("meta[http-equiv]");

let unsaved = false;
let sending = false;
/** The server's review as it was last seen, and its ETag. Another tab may have changed it since. */
let stored = null;

function tell(message, isProblem = false) {
  const notice = document.getElementById("notice");
  notice.textContent = message;
  notice.className = isProblem ? "problem" : "unseen";
}

async function connect() {
  // A policy cannot hold a relative address, so it is narrowed to this one here.
  const url = new URL(data.review_url, location.href);
  const content = `connect-src ${url.origin}${url.pathname}`;
  document.head.append(h("meta", { "http-equiv": "Content-Security-Policy", content }));
  await fetchReview().catch((error) =>
    tell(`The saved review could not be loaded. ${error.message}`, true),
  );
  addEventListener("focus", () => storeReview(false));
}

async function refusal(response) {
  const { detail } = await response.json().catch(() => ({}));
  return new Error(detail ?? `Status ${response.status}.`);
}

/** Take in what others have changed. Returns whether there was anything. */
async function fetchReview() {
  const response = await fetch(data.review_url, { cache: "no-store" });
  if (!response.ok && response.status !== 404) throw await refusal(response);
  const [text, tag] = [response.ok ? await response.text() : "", response.headers.get("ETag")];
  if (tag && tag === stored?.tag) return false;
  const saved = JSON.parse(text || "{}");
  const theirs = Object.keys(saved).length ? readReview(saved) : emptyReview();
  review = mergeReviews(stored?.review ?? emptyReview(), review, theirs);
  stored = { review: structuredClone(theirs), tag };
  return true;
}

/** One request at a time, so that the last change is the one that stays. */
async function storeReview(isChanged = true) {
  unsaved ||= isChanged;
  if (!data.review_url || sending) return;
  sending = true;
  try {
    let isStale = !stored || !unsaved;
    while (isStale || unsaved) {
      if (isStale && (await fetchReview())) redraw();
      isStale = unsaved && !(await putReview());
    }
  } catch (error) {
    if (unsaved)
      tell(`The review could not be stored. Save it to a file, or try another change. ${error.message}`, true);
  }
  sending = false;
}

/** False if the server's has changed meanwhile. */
async function putReview() {
  const body = JSON.stringify(review);
  const headers = { "Content-Type": "application/json", ...(stored.tag && { "If-Match": stored.tag }) };
  const response = await fetch(data.review_url, { method: "PUT", headers, body });
  if (response.status === 412) return false;
  if (!response.ok) throw await refusal(response);
  stored = { review: JSON.parse(body), tag: response.headers.get("ETag") };
  unsaved = JSON.stringify(review) !== body;
  tell("The review is stored.");
  return true;
}

function download(name, type, text) {
  const href = URL.createObjectURL(new Blob([text], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

function saveReview() {
  download("dejatext-review.json", "application/json", JSON.stringify(review));
  unsaved &&= Boolean(data.review_url);
}

async function openReview(file) {
  const wasUnsaved = unsaved;
  try {
    const text = await file.text();
    const opened = readReview(text.trimStart().startsWith("{") ? JSON.parse(text) : null);
    review = mergeReviews(emptyReview(), review, opened);
  } catch (error) {
    return tell(`${file.name} could not be opened. ${error.message}`, true);
  }
  changed();
  if (!data.review_url) unsaved = wasUnsaved;
}

/** This page as it came, with the review and no server. */
function saveCopy() {
  const page = blankPage.cloneNode(true);
  const json = JSON.stringify({ ...data, review, review_url: null });
  page.querySelector("#data").textContent = json.replaceAll("<", "\\u003c");
  policyOf(page).content = policyOf(page).content.replace(/; connect-src.*/, "");
  download("dejatext-reviewed.html", "text/html", `<!doctype html>\n${page.outerHTML}`);
  unsaved &&= Boolean(data.review_url);
}

addEventListener("beforeunload", (event) => {
  if (unsaved) event.preventDefault();
});
