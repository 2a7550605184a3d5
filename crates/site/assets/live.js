// Keeps the parts that are marked `data-live` as the server would render them now, and the clocks running.

import { each, parsed, root } from "./dom.js";
import { hideDismissedNews } from "./news.js";

const POLLING = 5000;
const FOCUSABLE = "a, button, input, select, summary, textarea, [tabindex]";

/** Each part as the server last sent it. */
const served = new Map(each("[data-live]").map((part) => [part.id, part.cloneNode(true)]));
/** How far the server's clock is ahead. */
let skew = Number(root.dataset.now) - Date.now();
let refreshing = Promise.resolve();
let isRefreshWaiting = false;
/** @type {EventSource | undefined} */
let events;

/** @type {(isOffline: boolean) => void} */
const showOffline = (isOffline) => each("#offline").forEach((notice) => (notice.hidden = !isOffline));

function refresh() {
  if (isRefreshWaiting) return;
  isRefreshWaiting = true;
  refreshing = refreshing.then(fetchParts).catch(() => showOffline(true));
}

async function fetchParts() {
  isRefreshWaiting = false;
  const response = await fetch(location.href, { headers: { "X-Refresh": "yes" } });
  // The session has ended.
  if (response.redirected) return location.reload();
  showOffline(response.status >= 500);
  if (!response.ok) return;
  const fresh = await parsed(response);
  skew = Number(fresh.documentElement.dataset.now) - Date.now();
  root.dataset.change = fresh.documentElement.dataset.change;
  for (const part of each("[data-live]")) {
    const update = fresh.getElementById(part.id);
    if (!update || update.isEqualNode(served.get(part.id) ?? null)) continue;
    served.set(part.id, update.cloneNode(true));
    replace(part, update);
  }
  hideDismissedNews();
  tick();
}

/**
 * What has been typed, opened, scrolled or focused in it stays so.
 * @type {(part: HTMLElement, update: HTMLElement) => void}
 */
function replace(part, update) {
  const [focused, before] = [document.activeElement, each("[id]", part).map((it) => ({ old: it, left: it.scrollLeft }))];
  /** @type {(element: Element | null) => string} */
  const identity = (it) => it?.id || [it?.closest("[id]")?.id, it?.getAttribute("href"), it?.ariaLabel, it?.textContent].join();
  const hadFocus = part.contains(focused) && identity(focused);
  part.replaceChildren(...update.childNodes);
  for (const { old, left } of before) {
    const now = document.getElementById(old.id);
    if (now) now.scrollLeft = left;
    if (old instanceof HTMLTextAreaElement) now?.replaceWith(old);
    if (old instanceof HTMLDetailsElement && old.open) now?.setAttribute("open", "");
  }
  each(FOCUSABLE, part).find((it) => identity(it) === hadFocus)?.focus({ preventScroll: true });
}

function tick() {
  for (const clock of each("[data-until]")) {
    const seconds = Math.ceil((Number(clock.dataset.until) - Date.now() - skew) / 1000);
    const [days, time] = [Math.floor(seconds / 86400), new Date(Math.max(0, seconds) * 1000).toISOString()];
    clock.textContent = `${days > 0 ? `${days} d ` : ""}${Number(time.slice(11, 13))}${time.slice(13, 19)}`;
  }
}

// A browser has six connections for a site, so only the tabs that are in view keep one.
function listen() {
  events?.close();
  if (document.hidden || root.dataset.person === undefined) return;
  const own = (events = new EventSource(`/events?after=${root.dataset.change}`));
  own.onmessage = refresh;
  own.onopen = () => showOffline(false);
  own.onerror = () => {
    own.close();
    setTimeout(() => events === own && (refresh(), listen()), 3000);
  };
}

export function keepUpToDate() {
  hideDismissedNews();
  listen();
  addEventListener("visibilitychange", listen);
  addEventListener("pageshow", ({ persisted }) => persisted && (refresh(), listen()));
  addEventListener("pagehide", () => events?.close());
  if ("polled" in root.dataset) setInterval(() => document.hidden || refresh(), POLLING);
  setInterval(() => {
    tick();
    if (each("[data-until]").some((clock) => Number(clock.dataset.until) < Date.now() + skew)) refresh();
  }, 1000);
}
