// Dragging one row onto another, by mouse, pen or finger. The browser's own dragging lacks the last.

const PIXELS_OF_A_CLICK = 6;
// A finger that moves sooner means to scroll.
const MILLISECONDS_TO_HOLD = 400;
const PIXELS_OF_THE_EDGE = 24;

/**
 * @param {HTMLElement} box It scrolls while a row is held at its edge.
 * @param {(source: Element, target: Element) => void} onDrop
 */
export function listenToDragging(box, onDrop) {
  let isDragging = false;
  // Unless this is there before the touch begins, the browser scrolls without asking.
  box.addEventListener("touchmove", (event) => isDragging && event.preventDefault(), {
    passive: false,
  });
  // Letting go after a drag is no click.
  let hasDragged = false;
  box.addEventListener("click", (event) => hasDragged && event.stopPropagation(), true);

  box.addEventListener("pointerdown", (down) => {
    const source = /** @type {Element} */ (down.target).closest(".row");
    if (!down.isPrimary || down.button !== 0) return;
    hasDragged = false;
    if (!source) return;
    const isFinger = down.pointerType === "touch";
    const holding = isFinger ? setTimeout(start, MILLISECONDS_TO_HOLD) : undefined;
    const listening = new AbortController();
    let [x, y] = [down.clientX, down.clientY];
    let target = /** @type {Element | undefined} */ (undefined);

    function start() {
      isDragging = hasDragged = true;
      box.classList.add("dragging");
      source?.classList.add("dragged");
      scroll();
    }
    function aim() {
      const row = document.elementFromPoint(x, y)?.closest(".row") ?? undefined;
      if (row === target) return;
      target?.classList.remove("target");
      target = row && box.contains(row) ? row : undefined;
      target?.classList.add("target");
    }
    function scroll() {
      if (listening.signal.aborted) return;
      const { top, bottom } = box.getBoundingClientRect();
      const inside = Math.min(Math.max(y, top + PIXELS_OF_THE_EDGE), bottom - PIXELS_OF_THE_EDGE);
      box.scrollBy(0, (y - inside) / 2);
      aim();
      requestAnimationFrame(scroll);
    }
    function end() {
      listening.abort();
      clearTimeout(holding);
      isDragging = false;
      box.classList.remove("dragging");
      source?.classList.remove("dragged");
      target?.classList.remove("target");
    }
    /** @type {<Name extends keyof WindowEventMap>(name: Name, listener: (event: WindowEventMap[Name]) => void) => void} */
    const on = (name, listener) =>
      addEventListener(name, listener, { capture: true, signal: listening.signal });

    on("pointermove", (event) => {
      if (event.pointerId !== down.pointerId) return;
      [x, y] = [event.clientX, event.clientY];
      if (isDragging || Math.hypot(x - down.clientX, y - down.clientY) < PIXELS_OF_A_CLICK) return;
      if (isFinger) end();
      else start();
    });
    on("pointerup", (event) => {
      if (event.pointerId !== down.pointerId) return;
      if (isDragging) aim();
      end();
      // A hand that slips within one row still means to click it.
      if (target === source && !isFinger) hasDragged = false;
      else if (target && target !== source) onDrop(source, target);
    });
    on("pointercancel", end);
    on("contextmenu", (event) => (isFinger ? event.preventDefault() : end()));
    on("keydown", (event) => {
      if (!isDragging) return;
      // Any other key could change the rows under the pointer.
      event.preventDefault();
      event.stopPropagation();
      if (event.key === "Escape") end();
    });
  });
}
