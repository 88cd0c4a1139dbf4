// The list of libraries, and the page of one.

import { call, form, upload } from "./api.js";
import { PRIMARY, button, card, count, h, problemLine, quiet, region, rowButton, when } from "./dom.js";
import { chooser, deleter, heading, isBusy, recordList, restorer, searchList, sender, status } from "./job.js";
import { picker } from "./picker.js";
import { options } from "./settings.js";

const MOST_STALLED = 50;

export function librariesView() {
  const [list, problem] = [h("div"), problemLine()];
  const draw = region(list, (libraries) =>
    recordList("libraries", libraries, ({ created }) => `Made ${when(created)}`, "None yet."));
  const title = h("input", { type: "text", maxlength: 200, placeholder: "Essays of earlier years" });
  const create = button("Create the library", problem, async () => {
    if (!title.value.trim()) throw new Error("Give the library a name.");
    const { id } = await call("POST", "libraries", form({ title: title.value }));
    title.value = "";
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
  const head = heading(path, "libraries", "All libraries", refresh);
  const state = status(path, refresh, ({ files, removals }) => removals.length > 0 && !files.length);
  const documents = picker("Add documents", "Drop files, a folder or a zip here. One that you added before is updated.", { large: true });
  const [more, restore] = [options({ checking: false }), restorer()];
  const settings = () => JSON.stringify(more.read());
  const [holdings, stalled] = [holdingList(path, settings, refresh), stalledList(path, settings, refresh)];
  const fields = () => {
    if (!documents.files().length) throw new Error("Choose some files first.");
    return { settings: settings(), restore: restore.read() };
  };
  const sent = () => {
    restore.clear();
    scrollTo(0, 0);
    return refresh();
  };
  const [problem, damaged] = [problemLine(), h("p", { class: "problem" }, "Damage was found, so no check can use this library.")];
  const mend = (task, question) => async () => {
    if (question && !confirm(question)) return;
    await call("POST", `${path}/${task}`);
    await refresh();
    state.element.scrollIntoView({ block: "nearest" });
  };
  const question = "Delete this library from the disk, with all its documents?";
  let listed;
  return {
    get title() { return head.title; },
    content: [
      head.element,
      quiet(`Made ${when(first.created)}`),
      h("div", { class: "columns" },
        h("div", { class: "stack" },
          state.element,
          stalled.element,
          card(null, h("div", { class: "app-form" },
            documents.element,
            restore.element,
            more.element,
            sender("Add to the library", `${path}/run`, { documents }, fields, sent))),
          holdings.element),
        h("div", { class: "stack" },
          card("Damage",
            damaged,
            quiet("Verifying reads every byte. Repairing gives up what is damaged, so that the rest can be searched."),
            h("div", { class: "app-actions" },
              button("Verify", problem, mend("verify")),
              button("Repair", problem, mend("repair", "Give up any documents that are damaged? You can then add them again."))),
            problem),
          deleter("Delete this library", question, path, "#/libraries"))),
    ],
    async update() {
      const library = await call("GET", path);
      for (const part of [head, state, restore, stalled]) part.show(library);
      more.show(library.settings);
      damaged.hidden = !library.damaged;
      // The list may be long, so it is fetched only when a job has moved on.
      const moment = JSON.stringify({ ...library, stage: null });
      if (moment !== listed) await holdings.update(library.removals);
      listed = moment;
      return isBusy(library);
    },
  };
}

// The uploads that were not added.
function stalledList(path, settings, refresh) {
  const [list, problem] = [h("ul", { class: "app-list app-scroll", tabindex: 0 }), problemLine()];
  const draw = region(list, (files) => [
    files.slice(0, MOST_STALLED).map(({ name, problem }) => h("li", {}, h("bdi", {}, name), quiet(problem))),
    files.length > MOST_STALLED && h("li", { class: "quiet" }, `and ${files.length - MOST_STALLED} more`),
  ]);
  const content = card("Not added",
    quiet("These wait here, and join no other upload. Trying again uses the options below."),
    list,
    h("div", { class: "app-actions" },
      button("Try again", problem, () => call("POST", `${path}/run`, form({ settings: settings() })).then(refresh)),
      button("Discard them", problem, () => call("DELETE", `${path}/files`).then(refresh))),
    problem);
  const element = h("div");
  const toggle = region(element, (some) => some && content);
  return {
    element,
    show(library) {
      const files = library.files.filter(({ problem }) => problem);
      draw(files);
      toggle(files.length > 0);
    },
  };
}

function holdingList(path, settings, refresh) {
  const [total, problem] = [quiet("Opening…"), problemLine()];
  const files = chooser(problem);
  const remove = (name) => async () => {
    if (!confirm(`Erase ${name} from this library?`)) return;
    await call("POST", `${path}/remove`, form({ name }));
    await refresh();
  };
  const replace = (name) => () => files.ask(async (documents) => {
    if (!confirm(`Erase ${name}, and put ${documents[0].name} in its place?`)) return;
    await upload(`${path}/run`, { settings: settings(), replaces: name }, { documents }, () => {});
    await refresh();
  });
  const row = ({ name, words, student, leaving }) =>
    h("li", { class: "app-row app-wrap" },
      h("div", {}, h("bdi", {}, name), quiet(student && student !== name && [h("bdi", {}, student), " · "], count(words, "word"))),
      leaving
        ? h("span", { class: "quiet app-size" }, "To be removed")
        : h("span", { class: "app-links" },
          rowButton("Replace", name, problem, replace(name)),
          rowButton("Remove", name, problem, remove(name))));
  const list = searchList("Documents", row, ({ name, student }) => `${name} ${student}`);
  return {
    element: card("Documents", total, problem, list.element, files.element),
    async update(removals) {
      let held = [];
      try {
        held = await call("GET", `${path}/documents`);
        const words = held.reduce((sum, each) => sum + each.words, 0);
        total.textContent = held.length ? `${count(held.length, "document")}, ${count(words, "word")}` : "None yet.";
        total.className = "quiet";
      } catch (error) {
        if (!error.status) throw error;
        total.textContent = error.message;
        total.className = "problem";
      }
      list.show(held.map((each) => ({ ...each, leaving: removals.includes(each.name) })));
    },
  };
}
