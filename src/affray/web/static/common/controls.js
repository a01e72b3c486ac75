// Buttons, fields and dialogs.

import { h, set } from "./dom.js";
import { Messages, toast } from "./messages.js";
import { capitalised, percent, plainQuotes } from "./text.js";

let serial = 0;

/**
 * Makes a button that acts once for a double click, and not again while its task is under way.
 * @param {Child} label @param {(event: MouseEvent) => unknown} task @param {Attributes} [given]
 */
export function button(label, task, given = {}) {
  const node = h("button", given, label);
  node.onclick = async (event) => {
    if (event.detail > 1 || node.hasAttribute("aria-busy")) return;
    set(node, { "aria-busy": "true" });
    try {
      await task(event);
    } finally {
      set(node, { "aria-busy": false });
    }
  };
  return node;
}

export const PRIMARY = { class: "primary" };
export const QUIET = { class: "quiet" };

/** Makes a form that is sent once, as `button` acts. @param {() => unknown} task @param {...Child} children */
export function form(task, ...children) {
  const node = h("form", children);
  node.onclick = (event) => {
    const isOnSubmit = event.target instanceof HTMLButtonElement && event.target.type === "submit";
    if (event.detail > 1 && isOnSubmit) event.preventDefault();
  };
  node.onsubmit = async (event) => {
    event.preventDefault();
    if (node.hasAttribute("aria-busy")) return;
    set(node, { "aria-busy": "true" });
    try {
      await task();
    } finally {
      set(node, { "aria-busy": false });
    }
  };
  return node;
}

/** @param {Child} label */
export const submit = (label) => h("button.primary", { type: "submit" }, label);

/** @param {string} label @param {HTMLElement} control @param {string} [help] */
export function labelled(label, control, help) {
  control.id = `control-${++serial}`;
  if (help) set(control, { "aria-describedby": `${control.id}-help` });
  const hint = help && h("small", { id: `${control.id}-help` }, plainQuotes(help));
  return h("div.field", h("label", { for: control.id }, label), control, hint);
}

/** Selects the text of the field that an event is for. @param {{target: HTMLInputElement}} event */
export const selectAll = ({ target }) => target.select();

/** @param {Attributes} [given] */
export const textInput = (given = {}) => h("input", { autocomplete: "off", ...given });

/** @param {Attributes} [given] */
export const checkbox = (given = {}) => h("input", { type: "checkbox", ...given });

/** Puts a label after a checkbox. @param {HTMLInputElement} box @param {string} label */
export const checked = (box, label) => h("label.check", box, label);

/** @param {(string | [unknown, string])[]} options Each a text, or a value with its text. @param {Attributes} [given] */
export function select(options, given = {}) {
  const pairs = options.map((each) => (Array.isArray(each) ? each : [each, each]));
  return h(
    "select",
    given,
    pairs.map(([value, text]) => h("option", { value: `${value}` }, `${text}`)),
  );
}

/** Makes a field for files, which takes the same file again after it is mended. @param {(files: File[]) => unknown} task @param {Attributes} given */
export function fileInput(task, given) {
  const node = h("input", { type: "file", ...given });
  node.onchange = async () => {
    const files = [...(node.files ?? [])];
    if (files.length) await task(files);
    node.value = "";
  };
  return node;
}

/** @param {string} title @param {...Child} children */
export const panel = (title, ...children) => h("section.panel", h("h2", title), children);

/** @param {number} share @param {string} colour */
export function bar(share, colour = "") {
  const filled = h("span", { class: colour });
  filled.style.width = percent(Math.max(0, Math.min(1, share)));
  return h("span.bar", { "aria-hidden": "true" }, filled);
}

/** Opens a dialog, which is gone once it closes. @param {string} title @param {...Child} children */
export function openDialog(title, ...children) {
  const node = h("dialog", { "aria-label": title });
  const close = h(
    "button.quiet.dismiss",
    { "aria-label": "Close", onclick: () => node.close() },
    "×",
  );
  node.append(h("h2", title), h("div.stack", children), close);
  node.addEventListener("close", () => node.remove());
  addEventListener("hashchange", () => node.close(), { once: true });
  document.body.append(node);
  node.showModal();
  return node;
}

/**
 * Asks in a dialog, and gives whether its task was done. If the task fails, the dialog stays and says why.
 * @param {string} title @param {string} yes @param {Child} content @param {() => unknown} [task]
 * @returns {Promise<boolean>}
 */
export function ask(title, yes, content, task = () => {}) {
  const messages = new Messages();
  const done = messages.of(async () => {
    await task();
    node.close("yes");
  });
  const buttons = h(
    "div.row",
    submit(yes),
    button("Cancel", () => node.close()),
  );
  const node = openDialog(title, form(done, h("div.stack", content, messages.node, buttons)));
  return new Promise((answer) =>
    node.addEventListener("close", () => answer(node.returnValue === "yes")),
  );
}

/** Asks for a name. @param {string} title @param {string} yes @param {string} name @param {(name: string) => unknown} task */
export function askName(title, yes, name, task) {
  const input = textInput({ value: name, required: true, onfocus: selectAll });
  return ask(title, yes, labelled("Name", input), () => task(input.value.trim()));
}

/** @param {string} text @param {string} what */
export async function copy(text, what) {
  try {
    await navigator.clipboard.writeText(text);
    toast(`Copied ${what}.`);
  } catch {
    // Without HTTPS, a browser keeps its clipboard to itself.
    const box = h("textarea", {
      rows: 8,
      readonly: true,
      value: text,
      onfocus: selectAll,
    });
    openDialog("Copy this", labelled(capitalised(what), box));
  }
}

/** @param {string} name @param {BlobPart} content */
export function download(name, content) {
  const href = URL.createObjectURL(new Blob([content]));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 10_000);
}
