"""The file that a page saves, in either browser."""

import tempfile
from pathlib import Path
from types import SimpleNamespace

_NOTE_THE_NEXT = """() => {
  const [blobs, { createObjectURL }] = [new Map(), URL];
  const { click } = HTMLAnchorElement.prototype;
  URL.createObjectURL = (blob) => {
    const address = createObjectURL(blob);
    blobs.set(address, blob);
    return address;
  };
  window.nextSaved = new Promise((done, fail) => {
    setTimeout(() => fail(new Error("nothing was saved")), 120_000);
    HTMLAnchorElement.prototype.click = function () {
      click.call(this);
      HTMLAnchorElement.prototype.click = click;
      blobs.get(this.href).bytes().then((bytes) => done([this.download, [...bytes]]));
    };
  });
}"""
_FOLDER = tempfile.TemporaryDirectory()


def downloaded(page, step):
    """What the step saves, with a `path()` and a `suggested_filename`.

    Firefox saves a blob too, but Playwright drops its news of that. There, this is the blob that
    the page hands over.
    """
    if page.context.browser.browser_type.name != "firefox":
        with page.expect_download() as saving:
            step()
        return saving.value
    page.evaluate(_NOTE_THE_NEXT)
    step()
    name, content = page.evaluate("nextSaved")
    path = Path(tempfile.mkdtemp(dir=_FOLDER.name), "download")
    path.write_bytes(bytes(content))
    return SimpleNamespace(path=lambda: path, suggested_filename=name)
