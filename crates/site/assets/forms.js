// Sends a form without leaving its page, so that a refusal loses nothing that was typed.

import { each, parsed } from "./dom.js";

/** @type {(event: SubmitEvent) => Promise<void>} */
export async function send(event) {
  const { target: form, submitter } = event;
  if (!(form instanceof HTMLFormElement) || form.method !== "post") return;
  event.preventDefault();
  if (form.ariaBusy === "true" || (form.dataset.confirm && !confirm(form.dataset.confirm))) return;
  const output = each(".output", form)[0] ?? form.appendChild(document.createElement("div"));
  Object.assign(output, { className: "output", role: "status", textContent: "Working…" });
  form.ariaBusy = "true";
  try {
    const url = submitter?.getAttribute("formaction") ?? form.action;
    const response = await fetch(url, { method: "POST", body: new FormData(form, submitter) });
    if (response.redirected) return location.assign(response.url);
    const answer = (await parsed(response)).getElementById("answer");
    output.replaceChildren(...(answer?.childNodes ?? [`The server answered with status ${response.status}.`]));
  } catch {
    output.textContent = "No answer came from the server. Before you send it again, look whether it has arrived.";
  }
  form.ariaBusy = "false";
  output.scrollIntoView({ block: "nearest" });
}

/** A page that the browser brings back may have been left while it was sending. */
export function resetForms() {
  for (const form of each("form[aria-busy=true]")) {
    form.ariaBusy = "false";
    each(".output", form)[0]?.remove();
  }
}
