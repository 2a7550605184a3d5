// The form for a program: its draft, its Tab key, and its files.

import { each, root, stored } from "./dom.js";

const DRAFTS = "draft ";
const OWN_DRAFTS = `${DRAFTS}${encodeURIComponent(root.dataset.person ?? "")} `;
const DRAFT_FIELDS = ["language", "source", "input"];

/**
 * The next person at this computer is not to find them.
 * @type {(keepsOwn: boolean) => void}
 */
export const dropDrafts = (keepsOwn) =>
  stored((storage) => {
    const isDropped = (/** @type {string} */ key) => key.startsWith(DRAFTS) && !(keepsOwn && key.startsWith(OWN_DRAFTS));
    Object.keys(storage).filter(isDropped).forEach((key) => storage.removeItem(key));
  });

/** @type {(form: HTMLFormElement) => void} */
export function setUpEditor(form) {
  for (const name of DRAFT_FIELDS) {
    const [field, key] = [form.elements.namedItem(name), `${OWN_DRAFTS}${form.getAttribute("action")} ${name}`];
    if (!(field instanceof HTMLTextAreaElement || field instanceof HTMLSelectElement)) continue;
    field.value = stored((storage) => storage.getItem(key)) ?? field.value;
    field.addEventListener("input", () => stored((storage) => storage.setItem(key, field.value)));
  }
  const [source, files] = ["source", "files"].map((name) => form.elements.namedItem(name));
  if (!(source instanceof HTMLTextAreaElement && files instanceof HTMLInputElement)) return;
  const [keys, chosen] = each("#keys, #chosen", form);
  keys.hidden = false;
  indentWithTab(source);

  const showChoice = () => (chosen.hidden = !(source.disabled = Boolean(files.files?.length)));
  files.addEventListener("change", showChoice);
  each("button", chosen)[0].addEventListener("click", () => {
    files.value = "";
    showChoice();
    source.focus();
  });
  showChoice();
}

/**
 * Only once something was typed, so that the key still leads through the page.
 * @type {(source: HTMLTextAreaElement) => void}
 */
function indentWithTab(source) {
  let indents = false;
  source.addEventListener("input", () => (indents = true));
  source.addEventListener("blur", () => (indents = false));
  source.addEventListener("keydown", (event) => {
    indents &&= event.key !== "Escape";
    if (event.key !== "Tab" || event.shiftKey || !indents) return;
    event.preventDefault();
    // Nothing newer keeps the history for undo.
    document.execCommand("insertText", false, "    ");
  });
}
