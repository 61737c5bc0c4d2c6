// Each text has an address, so that Back, Forward and bookmarks work.

/** @param {string} key */
export const addressOf = (key) => `#${key.split("/").map(encodeURIComponent).join("/")}`;

export function keyInAddress() {
  const typed = location.hash.slice(1);
  try {
    return decodeURIComponent(typed) || null;
  } catch {
    // A name such as "50%" was typed as it is.
    return typed;
  }
}

/**
 * @param {string | null} key
 * @param {boolean} isNewEntry Whether Back is to lead to the present address.
 */
export function showInAddress(key, isNewEntry) {
  if (key === keyInAddress()) return;
  const address = key === null ? location.pathname : addressOf(key);
  history[isNewEntry ? "pushState" : "replaceState"](null, "", address);
}
