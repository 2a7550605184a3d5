// Every page works without this. It adds what needs no reload.

import { each, onClick, root, stored } from "./dom.js";
import { dropDrafts, setUpEditor } from "./editor.js";
import { resetForms, send } from "./forms.js";
import { keepUpToDate } from "./live.js";

/** @type {(theme: string | null | undefined) => void} */
function showTheme(theme) {
  if (theme) root.style.colorScheme = theme;
  const isDark = theme ? theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  for (const button of each(".theme")) button.ariaPressed = String(isDark);
}

showTheme(stored((storage) => storage.getItem("theme")));
onClick(".theme", (button) => {
  const theme = button.ariaPressed === "true" ? "light" : "dark";
  stored((storage) => storage.setItem("theme", theme));
  showTheme(theme);
});

onClick("[data-copy]", (button) => {
  const text = button.closest("figure")?.querySelector("pre")?.textContent ?? "";
  const copy = (/** @type {ClipboardEvent} */ event) => {
    event.clipboardData?.setData("text/plain", text);
    event.preventDefault();
  };
  addEventListener("copy", copy, { once: true });
  // `navigator.clipboard` needs TLS, which a classroom's server may lack.
  button.textContent = document.execCommand("copy") ? "Copied" : "Not copied";
  removeEventListener("copy", copy);
  setTimeout(() => (button.textContent = "Copy"), 2000);
});

for (const button of each(".theme, [data-copy]")) button.hidden = false;
if (root.dataset.person !== undefined) dropDrafts(true);
for (const form of each(".leave")) form.addEventListener("submit", () => dropDrafts(false));
for (const form of each("#editor")) if (form instanceof HTMLFormElement) setUpEditor(form);
addEventListener("submit", send);
addEventListener("pageshow", resetForms);
keepUpToDate();
