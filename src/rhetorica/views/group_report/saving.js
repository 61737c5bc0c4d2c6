// Saving a figure as SVG or PNG. It is made from the page, which may have been sent on alone.

// 300 dots to the inch, as journals ask, where a CSS pixel is a 96th of one.
const PNG_SCALE = 300 / 96;

/** @param {SVGSVGElement} svg */
function sourceOf(svg) {
  return new XMLSerializer().serializeToString(svg);
}

/**
 * @param {SVGSVGElement} svg
 * @returns {Promise<Blob>}
 */
async function pngOf(svg) {
  const image = new Image();
  image.src = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(sourceOf(svg))}`;
  await image.decode();
  const canvas = document.createElement("canvas");
  canvas.width = Math.round(svg.viewBox.baseVal.width * PNG_SCALE);
  canvas.height = Math.round(svg.viewBox.baseVal.height * PNG_SCALE);
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  return new Promise((resolve, reject) =>
    canvas.toBlob((png) => (png ? resolve(png) : reject(new Error("the canvas gave no PNG")))),
  );
}

/**
 * @param {Blob} content
 * @param {string} name
 */
function save(content, name) {
  const link = document.createElement("a");
  // The address is never revoked, since a browser may first ask where to save.
  link.href = URL.createObjectURL(content);
  link.download = name;
  link.click();
}

for (const figure of document.querySelectorAll("figure")) {
  const svg = /** @type {SVGSVGElement} */ (figure.querySelector("svg"));
  for (const button of figure.querySelectorAll("button")) {
    button.hidden = false;
    button.addEventListener("click", async () => {
      const name = `${figure.dataset.stem}.${button.value}`;
      if (button.value === "svg") save(new Blob([sourceOf(svg)], { type: "image/svg+xml" }), name);
      else save(await pngOf(svg), name);
    });
  }
}
