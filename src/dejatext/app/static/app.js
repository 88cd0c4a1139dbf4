// Shows the view that the address names, and keeps it up to date.

import { checkView, checksView } from "./checks.js";
import { commentsView } from "./comments.js";
import { fill, h } from "./dom.js";
import { librariesView, libraryView } from "./libraries.js";
import { phrasesView } from "./phrases.js";

const [BUSY_PAUSE, IDLE_PAUSE] = [300, 3000];
const VIEWS = {
  checks: [checksView, checkView], libraries: [librariesView, libraryView], phrases: [phrasesView], comments: [commentsView],
};
const main = document.getElementById("view");
const offline = document.getElementById("offline");
let latest;

async function route() {
  const visit = (latest = {});
  const [, shelf = "checks", id] = location.hash.match(/^#\/(checks|libraries|phrases|comments)(?:\/(\w+))?(?:\?.*)?$/) ?? [];
  const [every, one = every] = VIEWS[shelf];
  let view, timer;

  async function refresh() {
    if (visit !== latest) return;
    let [busy, problem] = [false, ""];
    try {
      busy = await view.update();
    } catch (error) {
      problem = error.message;
    }
    if (visit !== latest) return;
    if (offline.textContent !== problem) offline.textContent = problem;
    clearTimeout(timer);
    timer = setTimeout(refresh, busy ? BUSY_PAUSE : IDLE_PAUSE);
  }

  try {
    view = await (id ? one(id, refresh) : every());
  } catch (error) {
    const content = [h("p", { class: "problem", role: "alert" }, error.message), h("a", { href: "." }, "All checks")];
    view = { title: "Not available", content, update: () => false };
  }
  await refresh();
  if (visit !== latest) return;
  fill(main, view.content);
  document.title = `${view.title} · dejatext`;
  for (const link of document.querySelectorAll("[data-shelf]")) {
    link.ariaCurrent = link.dataset.shelf === shelf ? "page" : null;
  }
  (main.querySelector("[autofocus]") ?? main.querySelector("h1"))?.focus({ preventScroll: true });
  scrollTo(0, 0);
}

// A file that misses its target must not replace the page.
addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
});
addEventListener("hashchange", route);
route();
