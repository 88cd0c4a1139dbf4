// What checks and libraries share: a state, an upload, and deletion.

import { call, upload } from "./api.js";
import { PRIMARY, button, h, problemLine, quiet, region } from "./dom.js";

const STATES = {
  queued: "Waiting",
  running: "Running",
  done: "Ready",
  failed: "Failed",
  cancelled: "Cancelled",
  interrupted: "Interrupted",
  damaged: "Unreadable",
};

export const isBusy = ({ state }) => state === "queued" || state === "running";
export const badge = ({ state }) => h("span", { class: `app-state app-${state}` }, STATES[state]);

export function heading(record, shelf, back) {
  return [
    h("a", { class: "app-back", href: `#/${shelf}` }, `← ${back}`),
    h("h1", { tabindex: -1 }, h("bdi", {}, record.title)),
  ];
}

// Progress, or why there is none, with the button that fits.
export function status(path, refresh, canRetry = () => true) {
  const problem = problemLine();
  const [words, actions, bar] = [h("div", { role: "status" }), h("div", { class: "app-actions" }), h("progress")];
  const steps = quiet();
  const post = (action) => () => call("POST", `${path}/${action}`).then(refresh);
  const drawWords = region(words, ({ state, stage, error, notes }) => [
    h("p", { class: "app-now" }, badge({ state }), state === "queued" ? "Jobs run one at a time." : stage),
    error && h("p", { class: "problem" }, error),
    notes.length > 0 && h("ul", { class: "app-notes" }, notes.map((note) => h("li", { dir: "auto" }, note))),
  ]);
  const drawActions = region(actions, ({ busy, retry }) =>
    busy ? button("Cancel", problem, post("cancel")) : retry && button("Run again", problem, post("run")));
  const element = h("div", { class: "card" }, words, bar, steps, actions, problem);
  bar.setAttribute("aria-label", "Progress");
  return {
    element,
    show(record) {
      const { state, stage, error, notes } = record;
      element.hidden = state === "done" && !notes.length;
      drawWords({ state, stage: stage?.name, error, notes });
      const stopped = ["failed", "cancelled", "interrupted"].includes(state);
      drawActions({ busy: isBusy(record), retry: stopped && canRetry(record) });
      bar.hidden = state !== "running";
      if (stage?.total) bar.value = stage.done / stage.total;
      else bar.removeAttribute("value");
      const far = stage?.total ? `${stage.done} of ${stage.total}` : stage?.done && `${stage.done} so far`;
      steps.textContent = [far, stage?.note].filter(Boolean).join(" · ");
    },
  };
}

// The button that sends what `pickers` hold, with the `fields()` of that moment.
export function sender(label, path, pickers, fields, sent) {
  const problem = problemLine();
  const bar = h("progress", { hidden: true, "aria-label": "Upload" });
  async function send() {
    const files = Object.fromEntries(Object.entries(pickers).map(([role, each]) => [role, each.files()]));
    const given = fields();
    bar.value = 0;
    bar.hidden = false;
    try {
      const record = await upload(path, given, files, (share) => { bar.value = share || 0; });
      for (const each of Object.values(pickers)) each.clear();
      await sent(record);
    } finally {
      bar.hidden = true;
    }
  }
  return h("div", { class: "app-send" }, problem, bar, button(label, problem, send, PRIMARY));
}

export function deleter(label, question, path, next) {
  const problem = problemLine();
  const remove = async () => {
    if (!confirm(question)) return;
    await call("DELETE", path);
    location.hash = next;
  };
  return h("div", {}, button(label, problem, remove, { class: "button app-danger" }), problem);
}

export function recordList(shelf, records, describe, empty) {
  if (!records.length) return quiet(empty);
  return h("ul", { class: "app-list" }, records.map((record) =>
    h("li", { class: "app-row" },
      h("div", {}, h("a", { href: `#/${shelf}/${record.id}` }, h("bdi", {}, record.title)), quiet(describe(record))),
      badge(record))));
}
