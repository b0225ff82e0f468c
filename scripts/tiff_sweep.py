"""Writes TIFFs with tifffile, and checks that quadpass reads what tifffile does.

`scripts/tiff-sweep` runs this. A file must give tifffile's values after the conversions of
docs/files.md, unless it is of a kind that the page lists as refused.
"""

import argparse
import itertools
import random
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import tifffile

# No multiple of a tile, a strip or a byte, so that every kind of padding occurs.
ROWS, COLS = 21, 37
SAMPLE_SIZE = 1500

TYPES = ["bool", "u1", "u2", "u4", "u8", "i1", "i2", "i4", "i8", "f2", "f4", "f8"]
COMPRESSIONS = ["none", "lzw", "zlib", "packbits", "zstd", "jpeg"]
# Each photometric interpretation, its own bands, and the extra bands to try after them.
COLORS: dict[str, tuple[int, list[tuple[int, ...]]]] = {
    "minisblack": (1, [(), (0,), (2,), (0, 0), (0, 0, 0), (0, 0, 0, 0)]),
    "miniswhite": (1, [(), (2,), (0, 0)]),
    "rgb": (3, [(), (0,), (2,), (2, 0)]),
    "palette": (1, [()]),
    "separated": (4, [(), (2,)]),
}
NODATA = 7
# tifffile will not write FillOrder, 266. So it writes the unassigned tag before, to be renamed.
FILL_ORDER, STAND_IN = 266, 267


class Kind(NamedTuple):
    dtype: str
    photometric: str
    extras: tuple[int, ...]
    planar: bool
    tiled: bool
    compression: str
    predictor: bool
    fill_order: int
    # These are drawn at random for each combination of the above.
    big_endian: bool = False
    bigtiff: bool = False
    nodata: bool = False
    sparse: bool = False

    def bands(self) -> int:
        return COLORS[self.photometric][0] + len(self.extras)

    def exists(self) -> bool:
        """Whether the format has such files, and tifffile can write them."""
        if self.planar and self.bands() == 1:
            return False
        if self.predictor and (self.compression in ("none", "jpeg") or self.dtype == "bool"):
            return False
        if self.compression == "jpeg":
            is_plain = self.photometric in ("minisblack", "rgb") and not self.extras
            return self.dtype == "u1" and is_plain and self.fill_order == 1
        if self.dtype == "bool":
            return self.bands() == 1 and self.photometric != "palette"
        return self.photometric != "palette" or self.dtype in ("u1", "u2")

    def is_rare(self) -> bool:
        """Whether a random sample would have few files like this."""
        return self.compression == "jpeg" or self.dtype == "bool" or self.photometric == "palette"

    def refusal(self) -> str | None:
        """Words of the error, if docs/files.md says that such a file is refused."""
        if self.photometric == "separated":
            if self.dtype not in ("u1", "u2", "f2", "f4", "f8"):
                return "inks are not CMYK"
            return "CMYK with alpha" if self.extras else None
        return "5 channels" if self.photometric != "rgb" and self.bands() > 4 else None


def kinds(everything: bool) -> list[Kind]:
    chance = random.Random(1)
    colors = [(name, extras) for name, (_, choices) in COLORS.items() for extras in choices]
    either = [False, True]
    found = []
    for dtype, (name, extras), planar, tiled, compression, predictor, order in itertools.product(
        TYPES, colors, either, either, COMPRESSIONS, either, [1, 2]
    ):
        kind = Kind(dtype, name, extras, planar, tiled, compression, predictor, order)
        is_plain = compression != "jpeg" and dtype != "bool"
        kind = kind._replace(
            big_endian=chance.random() < 0.5,
            bigtiff=chance.random() < 0.25,
            # tifffile does not obey a nodata value for i1.
            nodata=is_plain and dtype != "i1" and chance.random() < 0.25,
            sparse=is_plain and tiled and chance.random() < 0.25,
        )
        if kind.exists():
            found.append(kind)
    if everything:
        return found
    common = [kind for kind in found if not kind.is_rare()]
    return [kind for kind in found if kind.is_rare()] + chance.sample(common, SAMPLE_SIZE)


def pixels(kind: Kind, generator: np.random.Generator) -> np.ndarray:
    shape = (ROWS, COLS, kind.bands())
    dtype = np.dtype(kind.dtype)
    values: np.ndarray
    if kind.compression == "jpeg":
        # A ramp, on which two decoders' ways of enlarging the chroma agree.
        rows, cols, bands = np.indices(shape)
        return (40 + rows + 2 * cols + 30 * bands).astype(dtype)
    if dtype.kind == "b":
        return generator.random(shape) < 0.5
    if dtype.kind == "f":
        size = 1 if kind.photometric == "separated" else 1000
        values = (size * generator.normal(size=shape)).astype(dtype)
    else:
        limits = np.iinfo(dtype)
        values = generator.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    # Runs, for the compressions to find.
    values[3:9, 5:30] = values[3, 5]
    values[10, 2:6] = NODATA
    return values


def write(path: Path, kind: Kind, generator: np.random.Generator) -> None:
    values = pixels(kind, generator)
    options: dict[str, Any] = {"tile": (16, 16)} if kind.tiled else {"rowsperstrip": 16}
    if kind.bands() == 1:
        values = values[..., 0]
    else:
        options["planarconfig"] = "separate" if kind.planar else "contig"
        values = np.moveaxis(values, -1, 0) if kind.planar else values
    if kind.photometric == "palette":
        options["colormap"] = generator.integers(0, 65536, (3, 256**values.itemsize), np.uint16)
    if kind.predictor:
        options["predictor"] = 3 if values.dtype.kind == "f" else 2
    tags: list[tuple[int, str, int, Any, bool]] = [(STAND_IN, "H", 1, kind.fill_order, True)]
    if kind.nodata:
        tags.append((42113, "s", 0, str(NODATA), True))
    tifffile.imwrite(
        path,
        values,
        photometric=kind.photometric,
        extrasamples=kind.extras or None,
        compression=kind.compression,
        byteorder=">" if kind.big_endian else "<",
        bigtiff=kind.bigtiff,
        extratags=tags,
        metadata=None,
        **options,
    )
    if kind.fill_order == 2:
        reverse_bits(path, kind)
    if kind.sparse:
        with tifffile.TiffFile(path, mode="r+") as file:
            for name in ["TileOffsets", "TileByteCounts"]:
                tag = file.pages.first.tags[name]
                tag.overwrite((tag.value[0], 0, *tag.value[2:]))


def reverse_bits(path: Path, kind: Kind) -> None:
    """Rewrites a file in fill order 2."""
    content = bytearray(path.read_bytes())
    reversed_bytes = bytes(int(f"{byte:08b}"[::-1], 2) for byte in range(256))
    with tifffile.TiffFile(path) as file:
        page = file.pages.first
        for start, size in zip(page.dataoffsets, page.databytecounts):
            content[start : start + size] = content[start : start + size].translate(reversed_bytes)
        entry = page.tags[STAND_IN].offset
    content[entry : entry + 2] = FILL_ORDER.to_bytes(2, "big" if kind.big_endian else "little")
    path.write_bytes(content)


def expected(path: Path, kind: Kind) -> np.ndarray:
    """What tifffile reads, converted as docs/files.md says, as rows, columns and channels."""
    with tifffile.TiffFile(path) as file:
        stored = file.pages.first.asarray()
        colormap = file.pages.first.colormap
    stored = np.moveaxis(stored, 0, -1) if kind.planar else np.atleast_3d(stored)
    stored = stored[..., :4].copy()

    voids = (stored == NODATA) & kind.nodata
    if kind.extras[:1] == (2,):
        voids[..., -1] = False
    if kind.photometric == "miniswhite" and stored.dtype.kind in "bu":
        stored[..., 0] = ~stored[..., 0]

    if kind.photometric == "palette":
        assert colormap is not None
        values = colormap.T[stored[..., 0]] / 65535
    else:
        values = stored.astype(np.float64) / {"u1": 255, "u2": 65535}.get(kind.dtype, 1)
    values = np.where(voids, np.nan, values)
    if kind.photometric == "separated":
        values = (1 - values[..., :3]) * (1 - values[..., 3:])
    return values.astype(np.float32)


def tolerance(kind: Kind) -> float:
    if kind.compression == "jpeg":
        # Decoders may round differently, and enlarge the chroma differently.
        return 4 / 255
    if kind.photometric == "separated":
        # The product of two inks is rounded to the file's depth.
        return {"u1": 0.51 / 255, "u2": 0.51 / 65535}.get(kind.dtype, 1e-5)
    # A palette's colour is rounded to a float twice.
    return 1e-7 if kind.photometric == "palette" else 0


def judge(binary: Path, folder: Path, kind: Kind, generator: np.random.Generator) -> str:
    """Returns "match", "refused" or what is wrong."""
    image, array = folder / "image.tif", folder / "expected.npy"
    write(image, kind, generator)
    refusal = kind.refusal()
    np.save(array, np.zeros(1) if refusal else expected(image, kind))
    command = [str(binary), "compare", str(image), str(array), "--tol", str(tolerance(kind))]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    if refusal is None and run.returncode == 0:
        return "match"
    if refusal and run.returncode == 1 and refusal in run.stderr:
        return "refused"
    return f"status {run.returncode}: {run.stdout} {run.stderr}".replace("\n", " ")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--all", action="store_true", help="try every combination")
    arguments = parser.parse_args()

    generator = np.random.default_rng(1)
    chosen = kinds(arguments.all)
    counts: Counter[str] = Counter()
    with tempfile.TemporaryDirectory() as folder:
        for kind in chosen:
            verdict = judge(arguments.binary.resolve(), Path(folder), kind, generator)
            is_right = verdict in ("match", "refused")
            counts[verdict if is_right else "wrong"] += 1
            if not is_right:
                print(f"{kind}: {verdict}")
    print(
        f"{len(chosen)} TIFFs: {counts['match']} match, "
        f"{counts['refused']} refused as documented, {counts['wrong']} wrong"
    )
    sys.exit(1 if counts["wrong"] else 0)


if __name__ == "__main__":
    main()
