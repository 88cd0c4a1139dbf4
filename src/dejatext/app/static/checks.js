// The start page, and the page of one check. A view returns its content and how to update it.

import { call } from "./api.js";
import { button, card, count, h, problemLine, quiet, region, size, when } from "./dom.js";
import { deleter, heading, isBusy, recordList, sender, status } from "./job.js";
import { picker } from "./picker.js";
import { options } from "./settings.js";

export async function checksView() {
  const list = h("div");
  const describe = ({ created, report }) =>
    [when(created), report && count(report.compared, "document")].filter(Boolean).join(" · ");
  const draw = region(list, (checks) =>
    recordList("checks", checks, describe, "None yet. Each check is kept here until you delete it."));
  const open = ({ id }) => { location.hash = `#/checks/${id}`; };
  return {
    title: "Checks",
    content: [
      h("h1", { tabindex: -1 }, "Check documents"),
      quiet("See which passages they share with one another and with your sources."),
      h("div", { class: "columns" },
        card(null, await checkForm("Start the check", "checks", null, open)),
        card("Past checks", list)),
    ],
    async update() {
      const checks = await call("GET", "checks");
      draw(checks.map((check) => ({ ...check, stage: null })));
      return checks.some(isBusy);
    },
  };
}

export async function checkView(id, refresh) {
  const path = `checks/${id}`;
  const first = await call("GET", path);
  const state = status(path, refresh);
  const [report, files, problem] = [h("div"), h("div"), problemLine()];
  const drawReport = region(report, (shown) => shown.report && reportCard(path, shown));
  const drawFiles = region(files, (uploads) => fileList(path, uploads, problem, refresh));
  const sent = () => {
    scrollTo(0, 0);
    return refresh();
  };
  const question = "Delete this check from the disk, with its files, its report and your notes?";
  return {
    title: first.title,
    content: [
      heading(first, "", "All checks"),
      quiet(`Started ${when(first.created)}`),
      h("div", { class: "columns" },
        h("div", { class: "stack" },
          state.element,
          report,
          first.state !== "damaged" && card(null, h("details", {},
            h("summary", {}, "Add a late essay, a source or a template, or change the options"),
            quiet("The whole check runs again. Your exclusions and notes are kept."),
            await checkForm("Update the check", `${path}/run`, first, sent)))),
        h("div", { class: "stack" },
          card("Files", files, problem),
          deleter("Delete this check", question, path, "#/"))),
    ],
    async update() {
      const check = await call("GET", path);
      state.show(check);
      drawReport({ report: check.report, current: check.state === "done" });
      drawFiles(check.files);
      return isBusy(check);
    },
  };
}

async function checkForm(label, path, check, sent) {
  const settings = check?.settings ?? {};
  const pickers = {
    documents: picker("Documents", "Drop essays here: files, a folder, or the zip from Moodle or Canvas.", { large: !check }),
    sources: picker("Sources", "Optional. Searched, but not checked themselves."),
    template: picker("Template", "Optional. Text that was handed out, and is set aside."),
  };
  const ticks = (await call("GET", "libraries")).map(({ id, title }) => ({
    title,
    input: h("input", { type: "checkbox", value: id, checked: settings.libraries?.includes(id) }),
  }));
  const title = h("input", { type: "text", maxlength: 200, placeholder: "Named after the files" });
  const more = options(settings, { checking: true });
  const fields = () => {
    const libraries = ticks.filter(({ input }) => input.checked).map(({ input }) => input.value);
    return { title: title.value, settings: JSON.stringify({ ...more.read(), libraries }) };
  };
  return h("div", { class: "app-form" },
    pickers.documents.element,
    h("div", { class: "app-pair" }, pickers.sources.element, pickers.template.element),
    h("fieldset", {},
      h("legend", {}, "Libraries"),
      ticks.map((each) => h("label", { class: "app-tick" }, each.input, h("bdi", {}, each.title))),
      !ticks.length && quiet("To search the same sources often, ", h("a", { href: "#/libraries" }, "make a library"), ".")),
    !check && h("label", { class: "app-field" }, h("b", {}, "Title"), title),
    more.element,
    sender(label, path, pickers, fields, sent));
}

function reportCard(path, { report, current }) {
  const figure = (number, words) => h("p", {}, h("b", {}, number.toLocaleString("en")), " ", words);
  const download = (label, name) => h("a", { class: "button", href: `api/${path}/${name}`, download: true }, label);
  return card(current ? "Report" : "Earlier report",
    !current && quiet(`From ${when(report.finished)}. It lacks whatever has changed since.`),
    h("div", { class: "app-figures" },
      figure(report.compared, report.compared === 1 ? "document compared" : "documents compared"),
      figure(report.with_reuse, "with matches that count"),
      report.unread > 0 && figure(report.unread, "not read in full")),
    report.grouping.length > 0 && quiet(report.grouping.join(" ")),
    report.shortfalls.length > 0 && quiet(`This was less than a full check. ${report.shortfalls.join(" ")}`),
    h("a", { class: "button app-primary", href: `api/${path}/report` }, "Open the report"),
    h("h3", {}, "Download"),
    h("div", { class: "app-actions" },
      download("Report", "report.html"),
      download("Anonymised report", "report.html?anonymise=true"),
      download("CSV", "report.csv"),
      download("Anonymised CSV", "report.csv?anonymise=true"),
      download("Key to the pseudonyms", "key.csv"),
      download("JSON", "report.json")),
    quiet("A downloaded report is one file that works offline, with your exclusions and notes. The CSV and the JSON give the totals before your exclusions."));
}

const byName = (a, b) => a.name.localeCompare(b.name);

function fileList(path, uploads, problem, refresh) {
  const remove = ({ id, name }) => async () => {
    if (!confirm(`Remove ${name}, and run the check again?`)) return;
    await call("DELETE", `${path}/files/${id}`);
    await refresh();
  };
  return h("ul", { class: "app-list app-scroll" }, uploads.toSorted(byName).map((file) =>
    h("li", { class: "app-row" },
      h("span", {}, h("bdi", {}, file.name), " ", h("span", { class: "quiet app-size" }, size(file.size))),
      button("Remove", problem, remove(file), { class: "app-link", "aria-label": `Remove ${file.name}` }))));
}
