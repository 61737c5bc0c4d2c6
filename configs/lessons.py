"""Packs a teacher's lessons from the cache into small volumes, and unpacks them on another machine.

    python configs/lessons.py pack TEACHER configs/lessons
    python configs/lessons.py unpack TEACHER configs/lessons

The teacher takes hours to read the unlabelled texts. A volume holds what it made of them, with the
scores rounded, and none of their text. Packing adds one volume for the lessons that are in none.
Those in `configs/lessons` are model-labelled, by `en-large` with `encoder.bare_openings` set.
"""

import argparse
import io
import lzma
from pathlib import Path

import numpy as np

from rhetorica.models.neural.networks.array_cache import keep_arrays, kept_arrays
from rhetorica.models.storage.configs import DistillationSettings
from rhetorica.models.training.teacher import Teacher
from rhetorica.parsing.decoding.top_down import candidate_splits

POSITIONS = "edus", "tree", "spans", "rows"
STEPS = {
    "piece_scores": 1,
    "split_scores": 0.5,
    "label_scores": 0.25,
    "span_shares": 1 / 16,
    "row_shares": 1 / 16,
}
SUREST_PIECE = 14
# A rival this far behind the best has under 2% of its probability. It is kept as hopeless.
FAR_SPLIT, HOPELESS_SPLIT = -8, -24
FAR_LABEL, HOPELESS_LABEL = -4, -6.5


def rounded(notes):
    """As small whole numbers, which compress well."""
    scores = {name: notes[name].astype(np.float32) for name in STEPS}
    scores["piece_scores"] = scores["piece_scores"].clip(-SUREST_PIECE, SUREST_PIECE)
    if len(notes["spans"]):
        splits, counts = scores["split_scores"], candidate_splits(notes["spans"].astype(int))[1]
        behind = splits - np.maximum.reduceat(splits, counts.cumsum() - counts).repeat(counts)
        scores["split_scores"] = np.where(behind < FAR_SPLIT, HOPELESS_SPLIT, behind)
    if len(notes["rows"]):
        behind = scores["label_scores"] - scores["label_scores"].max(axis=1, keepdims=True)
        scores["label_scores"] = np.where(behind < FAR_LABEL, HOPELESS_LABEL, behind)
    small = {name: (scores[name] / step).round().astype(np.int8) for name, step in STEPS.items()}
    return small | {name: as_distances(notes[name]) for name in POSITIONS}


def restored(small):
    scores = {name: (small[name] * step).astype(np.float16) for name, step in STEPS.items()}
    return scores | {name: as_positions(small[name]) for name in POSITIONS}


def as_distances(rows):
    """Each row's start from that of the row before, and its next two columns from its start."""
    if not rows.size:
        return rows.astype(np.int16)
    distances = rows.copy()
    distances[:, 1:3] -= rows[:, :1]
    distances[1:, 0] -= rows[:-1, 0]
    return distances.astype(np.int16)


def as_positions(distances):
    rows = distances.astype(np.int32)
    if rows.size:
        rows[:, 0] = rows[:, 0].cumsum()
        rows[:, 1:3] += rows[:, :1]
    return rows


def write_volume(path, lessons):
    """Like values stand together, so that they compress well."""
    columns = {"texts": np.array([list(bytes.fromhex(text)) for text in lessons], np.uint8)}
    for name in (*POSITIONS, *STEPS):
        arrays = [small[name] for small in lessons.values()]
        order = "F" if name in POSITIONS else "C"
        columns[name] = np.concatenate([array.ravel(order) for array in arrays])
        columns[f"{name} shapes"] = np.array([(*array.shape, -1)[:2] for array in arrays], np.int32)
    stream = io.BytesIO()
    np.savez(stream, **columns)
    path.write_bytes(lzma.compress(stream.getvalue(), preset=9 | lzma.PRESET_EXTREME))


def read_volume(path):
    columns = dict(np.load(io.BytesIO(lzma.decompress(path.read_bytes()))))
    lessons = {text.tobytes().hex(): {} for text in columns["texts"]}
    for name in (*POSITIONS, *STEPS):
        shapes = [shape[shape >= 0] for shape in columns[f"{name} shapes"]]
        parts = np.split(columns[name], np.cumsum([shape.prod() for shape in shapes])[:-1])
        for small, part, shape in zip(lessons.values(), parts, shapes, strict=True):
            small[name] = part.reshape(shape, order="F" if name in POSITIONS else "C")
    return lessons


def pack(cache, folder):
    volumes = sorted(folder.glob("*.xz"))
    packed = {text for volume in volumes for text in read_volume(volume)}
    new = [path for path in sorted(cache.glob("*.npz")) if path.stem not in packed]
    if new:
        folder.mkdir(exist_ok=True)
        lessons = {path.stem: rounded(kept_arrays(path)) for path in new}
        write_volume(folder / f"{len(volumes) + 1:02}.xz", lessons)
    return len(new)


def unpack(cache, folder):
    count = 0
    for volume in sorted(folder.glob("*.xz")):
        for text, small in read_volume(volume).items():
            if not (path := cache / f"{text}.npz").exists():
                keep_arrays(path, restored(small))
                count += 1
    return count


def main():
    arguments = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    arguments.add_argument("action", choices=["pack", "unpack"])
    arguments.add_argument("teacher", help="the model that made the lessons")
    arguments.add_argument("volumes", type=Path, help="the folder of that teacher's volumes")
    given = arguments.parse_args()
    cache = Teacher(DistillationSettings((given.teacher,), "")).folder
    count = (pack if given.action == "pack" else unpack)(cache, given.volumes)
    print(f"{given.action}ed {count:,} lessons")


if __name__ == "__main__":
    main()
