"""A model is prepared for ONNX Runtime on its first use, and found in the cache after that.

`copy` is the folder of the user's own copy of the encoder, if there is one.
"""

import hashlib
from functools import partial
from pathlib import Path

from rhetorica._support.disk import cache_folder
from rhetorica._support.paths import given_path
from rhetorica._support.version import __version__
from rhetorica.models.neural.encoders.files import FILES, Report, encoder_in, encoder_of, is_local
from rhetorica.models.neural.runtime import cache
from rhetorica.models.storage.folder import digest_of, read_checksums
from rhetorica.models.storage.manifest import EncoderManifest, Manifest, NetworkManifest
from rhetorica.models.storage.settings import Precision
from rhetorica.models.storage.weights import read_weights

# Raise it when a prepared model's files or their arithmetic change, so that they are made again.
_PREPARED_VERSION = 5
DEFAULT_PRECISION: Precision = "int8"


def key_of(folder: Path, manifest: Manifest, copy: Path | None = None) -> str:
    """Changes with the model, with an encoder that lies in another folder, and with Rhetorica."""
    facts: list[object] = [__version__, _PREPARED_VERSION, digest_of(folder)]
    facts.append(read_checksums(folder))
    if isinstance(manifest, EncoderManifest) and not manifest.own_encoder:
        name = manifest.encoder.name
        if local := copy or (given_path(name) if is_local(name) else None):
            encoder = encoder_in(local).folder
            paths = ((encoder / file).resolve() for file in FILES)
            facts += [(path, path.stat().st_size, path.stat().st_mtime_ns) for path in paths]
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def place_in_cache(key: str, precision: Precision = DEFAULT_PRECISION) -> Path:
    return cache_folder() / "models" / f"{key}-{precision}"


def prepared_model(
    folder: Path, manifest: NetworkManifest, copy: Path | None, precision: Precision, report: Report
) -> Path | None:
    """The folder that ONNX Runtime can run, or None if the encoder is not of a kind for it."""
    if cache.is_intact(prepared := place_in_cache(key_of(folder, manifest, copy), precision)):
        return prepared
    # Imported late, because a prepared model starts without the onnx library.
    from rhetorica.models.neural.encoders.arrays import read_config
    from rhetorica.models.neural.engines.preparing import prepare

    # This checks the files. The key would differ if one had changed since it was prepared.
    weights = read_weights(folder)
    files = encoder_of(folder, manifest, copy, report, weights)
    if not read_config(files.folder).is_exportable:
        return None
    write = partial(prepare, folder, manifest, weights, files, precision, report)
    cache.fill(prepared, write, report)
    return prepared


def prepared_heads(folder: Path, manifest: Manifest, report: Report) -> Path:
    """The same for a model that has no encoder."""
    if not cache.is_intact(prepared := place_in_cache(key_of(folder, manifest))):
        from rhetorica.models.neural.engines.preparing import prepare_heads

        cache.fill(prepared, partial(prepare_heads, folder, read_weights(folder)), report)
    return prepared
