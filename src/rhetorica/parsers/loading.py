"""From a model's name or folder to a parser."""

from pathlib import Path

from rhetorica.files import StrPath
from rhetorica.parsers.base import Parser
from rhetorica.parsers.branching import SHAPES, BranchingParser


def load(
    model: StrPath | None = None, *, encoder: StrPath | None = None, device: str | None = None
) -> Parser:
    """The default model, a model or baseline by name, or the model in a folder.

    The model's encoder is downloaded on first use, unless `encoder` names a folder with a copy.
    `device` is "cpu", "cuda" or "mps"; by default a GPU is used where there is one.
    """
    if model in SHAPES:
        return BranchingParser(str(model), lambda: load(encoder=encoder, device=device))

    # Imported here, cheapest first, so that `import rhetorica` and each refusal stay quick.
    from rhetorica.models.folder import DEFAULT_MODEL, find_model, read_manifest

    folder = find_model(DEFAULT_MODEL if model is None else model, tuple(SHAPES))
    manifest = read_manifest(folder)

    from rhetorica.models.encoders import encoder_in, find_encoder

    if encoder is None:
        encoder_files = find_encoder(manifest.encoder.name, manifest.encoder.revision)
    else:
        encoder_files = encoder_in(Path(encoder).expanduser())

    from rhetorica.parsers.splitter import SplitterParser

    return SplitterParser.from_folder(folder, manifest, encoder_files, device)
