// Building pages. Strings only ever become text, so markup in a name stays as it is.

export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element[name] = value;
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, children);
}

export function fill(element, ...children) {
  element.replaceChildren(...children.flat(Infinity).filter(Boolean));
  return element;
}

// Returns a function that redraws `element` only if its data changed, so that focus survives.
export function region(element, draw) {
  let shown;
  return (data) => {
    const key = JSON.stringify(data);
    if (key !== shown) fill(element, draw(data));
    shown = key;
  };
}

export const quiet = (...text) => h("p", { class: "quiet" }, text);
export const problemLine = () => h("p", { class: "problem", role: "alert" });
export const card = (title, ...content) =>
  h("div", { class: "card" }, title && h("h2", {}, title), content);

// A button that is off while its action runs, and shows a failure in `problem`.
export function button(label, problem, action, properties = {}) {
  const onclick = async ({ currentTarget }) => {
    currentTarget.disabled = true;
    problem.textContent = "";
    try {
      await action();
    } catch (error) {
      problem.textContent = error.message;
    }
    currentTarget.disabled = false;
  };
  return h("button", { type: "button", class: "button", onclick, ...properties }, label);
}

export const PRIMARY = { class: "button app-primary" };

export const count = (number, noun) =>
  `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;

export const when = (time) =>
  new Date(time).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });

export const size = (bytes) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
