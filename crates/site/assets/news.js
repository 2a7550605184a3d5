// Answers and announcements stay at the top of every page until they are dismissed.

import { each, onClick, root, stored } from "./dom.js";

const DISMISSED = `dismissed ${root.dataset.person}`;
const dismissed = () => stored((storage) => storage.getItem(DISMISSED))?.split(" ") ?? [];

export function hideDismissedNews() {
  for (const news of each(".news")) news.hidden = dismissed().includes(news.dataset.written ?? "");
}

onClick("[data-dismiss]", ({ parentElement: news }) => {
  if (!news) return;
  stored((storage) => storage.setItem(DISMISSED, [news.dataset.written, ...dismissed().slice(0, 50)].join(" ")));
  news.hidden = true;
});
