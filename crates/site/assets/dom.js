// What the other modules share.

export const root = document.documentElement;

/** @type {(selector: string, within?: ParentNode) => HTMLElement[]} */
export const each = (selector, within = document) => [.../** @type {NodeListOf<HTMLElement>} */ (within.querySelectorAll(selector))];

/** @type {(response: Response) => Promise<Document>} */
export const parsed = async (response) => new DOMParser().parseFromString(await response.text(), "text/html");

/**
 * Calls `then` for a click on whatever fits, be it on the page now or later.
 * @type {(selector: string, then: (element: HTMLElement) => void) => void}
 */
export const onClick = (selector, then) =>
  addEventListener("click", ({ target }) => {
    const element = target instanceof Element && target.closest(selector);
    if (element instanceof HTMLElement) then(element);
  });

/**
 * A browser may forbid storage, or have no room. The pages work without it.
 * @type {<T>(use: (storage: Storage) => T) => T | undefined}
 */
export function stored(use) {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}
