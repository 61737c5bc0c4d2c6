// Links unfold what they lead to, and printing unfolds the rest. The page can be read without this.

const folds = /** @type {HTMLDetailsElement[]} */ ([...document.querySelectorAll("details.fold")]);

/** @param {string} hash */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  const fold = target?.closest("details");
  if (fold) fold.open = true;
  return target;
}

/** Not every browser moves the focus with the view, and a screen reader follows only the focus. */
function arrive() {
  const target = reveal(location.hash);
  if (!target) return;
  target.tabIndex = -1;
  target.focus({ preventScroll: true });
}

document.addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (!link) return;
  const figure = reveal(link.hash)?.closest("figure");
  // Several findings may share a figure, whose way back leads to the one that was followed.
  const back = link.closest(".finding")?.querySelector(".back")?.getAttribute("href");
  const row = link.closest("tr");
  const origin = row ? `#${row.id}` : back;
  if (origin) figure?.querySelector(".back")?.setAttribute("href", origin);
});
addEventListener("hashchange", arrive);
if (reveal(location.hash)) arrive();

const unfold = document.getElementById("unfold");
if (unfold) {
  const own = folds.filter((fold) => fold.closest("section") === unfold.closest("section"));
  const areOpen = () => own.every((fold) => fold.open);
  const label = () => {
    unfold.textContent = areOpen() ? "Fold all" : "Unfold all";
  };
  unfold.addEventListener("click", () => {
    const open = !areOpen();
    for (const fold of own) fold.open = open;
  });
  for (const fold of own) fold.addEventListener("toggle", label);
  label();
  unfold.hidden = false;
}

/** @type {HTMLDetailsElement[]} */
const unfoldedForPrint = [];
addEventListener("beforeprint", () => {
  unfoldedForPrint.push(...folds.filter((fold) => !fold.open));
  for (const fold of unfoldedForPrint) fold.open = true;
});
addEventListener("afterprint", () => {
  for (const fold of unfoldedForPrint.splice(0)) fold.open = false;
});
