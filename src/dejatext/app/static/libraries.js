// The list of libraries, and the page of one.

import { call, form } from "./api.js";
import { PRIMARY, button, card, count, fill, h, problemLine, quiet, region, when } from "./dom.js";
import { deleter, heading, isBusy, recordList, sender, status } from "./job.js";
import { picker } from "./picker.js";
import { options } from "./settings.js";

const MOST_LISTED = 200;

export async function librariesView() {
  const [list, problem] = [h("div"), problemLine()];
  const draw = region(list, (libraries) =>
    recordList("libraries", libraries, ({ created }) => `Made ${when(created)}`, "None yet."));
  const title = h("input", { type: "text", maxlength: 200, placeholder: "Essays of earlier years" });
  const create = button("Create the library", problem, async () => {
    if (!title.value.trim()) throw new Error("Give the library a name.");
    const { id } = await call("POST", "libraries", form({ title: title.value }));
    location.hash = `#/libraries/${id}`;
  }, PRIMARY);
  title.onkeydown = ({ key }) => { if (key === "Enter") create.click(); };
  return {
    title: "Libraries",
    content: [
      h("h1", { tabindex: -1 }, "Libraries"),
      quiet("A library holds sources that are read once, and can then be searched by any check."),
      h("div", { class: "columns" },
        card("Your libraries", list),
        card("New library", h("div", { class: "app-form" },
          h("label", { class: "app-field" }, "Name", title),
          h("div", {}, problem, create)))),
    ],
    async update() {
      const libraries = await call("GET", "libraries");
      draw(libraries.map((library) => ({ ...library, stage: null })));
      return libraries.some(isBusy);
    },
  };
}

export async function libraryView(id, refresh) {
  const path = `libraries/${id}`;
  const first = await call("GET", path);
  const state = status(path, refresh, ({ files, removals }) => files.length + removals.length > 0);
  const holdings = holdingList(path, refresh);
  const documents = picker("Add documents", "Drop files, a folder or a zip here.", { large: true });
  const more = options(first.settings, { checking: false });
  const fields = () => {
    if (!documents.files().length) throw new Error("Choose some files first.");
    return { settings: JSON.stringify(more.read()) };
  };
  const question = "Delete this library from the disk, with all its documents?";
  let listed;
  return {
    title: first.title,
    content: [
      heading(first, "libraries", "All libraries"),
      quiet(`Made ${when(first.created)}`),
      h("div", { class: "columns" },
        h("div", { class: "stack" },
          state.element,
          card(null, h("div", { class: "app-form" },
            documents.element,
            more.element,
            sender("Add to the library", `${path}/run`, { documents }, fields, refresh)))),
        h("div", { class: "stack" },
          holdings.element,
          deleter("Delete this library", question, path, "#/libraries"))),
    ],
    async update() {
      const library = await call("GET", path);
      state.show(library);
      // The list may be long, so it is fetched only when a job has moved on.
      const moment = JSON.stringify({ ...library, stage: null });
      if (moment !== listed) holdings.show(await call("GET", `${path}/documents`), library.removals);
      listed = moment;
      return isBusy(library);
    },
  };
}

function holdingList(path, refresh) {
  let [held, leaving] = [[], []];
  const [total, list, problem] = [quiet("Opening…"), h("ul", { class: "app-list app-scroll" }), problemLine()];
  const search = h("input", { type: "search", placeholder: "Search by name", "aria-label": "Search by name", hidden: true });
  const remove = (name) => async () => {
    if (!confirm(`Erase ${name} from this library?`)) return;
    await call("POST", `${path}/remove`, form({ name }));
    await refresh();
  };
  function draw() {
    const found = held.filter(({ name }) => name.toLowerCase().includes(search.value.toLowerCase()));
    fill(list,
      found.slice(0, MOST_LISTED).map(({ name, words }) =>
        h("li", { class: "app-row" },
          h("span", {}, h("bdi", {}, name), " ", h("span", { class: "quiet app-size" }, count(words, "word"))),
          leaving.includes(name)
            ? h("span", { class: "quiet app-size" }, "To be removed")
            : button("Remove", problem, remove(name), { class: "app-link", "aria-label": `Remove ${name}` }))),
      found.length > MOST_LISTED && h("li", { class: "quiet" }, `Search to find the other ${found.length - MOST_LISTED}.`));
  }
  search.oninput = draw;
  return {
    element: card("Documents", total, search, list, problem),
    show(documents, removals) {
      [held, leaving] = [documents, removals];
      const words = held.reduce((sum, each) => sum + each.words, 0);
      total.textContent = held.length ? `${count(held.length, "document")}, ${count(words, "word")}` : "None yet.";
      search.hidden = held.length < 10 && !search.value;
      draw();
    },
  };
}
