"""A field in its true boundary, a farm's route and lanes, and a toned wall against a plain one."""

import io
import json
import shlex
import tempfile
from contextlib import redirect_stdout
from functools import partial
from pathlib import Path

import numpy as np
import shapely
from PIL import Image
from scipy import ndimage

import labyrinth
from labyrinth.cli import main
from tests.benchmarks.timing import command, median_seconds
from tests.commands import ROOT
from tests.sites.earth import Local, noisy_circle


def measure():
    with tempfile.TemporaryDirectory() as folder:
        yield from _field(Path(folder, "site.geojson"))
        yield from _farm(Path(folder, "farm.geojson"))
        yield from _noisy_boundary(Path(folder, "walk.geojson"))
        yield from _tone(Path(folder, "photo.png"))


def _field(path):
    angles = np.linspace(0, 2 * np.pi, 2000, endpoint=False)
    radii = 1 + 0.1 * np.sin(3 * angles) + 0.02 * np.sin(40 * angles)
    shape = shapely.Polygon(np.column_stack([1.4 * radii * np.cos(angles), radii * np.sin(angles)]))
    shape = shapely.affinity.scale(shape, *[(100_000 / shape.area) ** 0.5] * 2)
    west, south, east, north = shape.bounds
    rectangle = f"--width {east - west:.0f}m --height {north - south:.0f}m --origin 48,11"
    ours, peak, _ = command(f"generate --boundary {Local().write(shape, path)} --bearing 0", 3)
    yield (
        "A 10 ha boundary (s), against its rectangle",
        ours,
        command(f"generate {rectangle}", 3)[0],
        2,
    )
    yield "A 10 ha boundary (MB)", peak, 500, 1


def _farm(path):
    """The worst of eight seeds. Lanes that were cut after the maze breached about 170 walls."""
    boundary = ROOT.parent / "shared/cases/boundaries/hill-farm.geojson"
    if not boundary.exists():
        return
    line = (
        f"maze --preset corn --boundary {boundary} --gate 41.999977,-93.599276 --checkpoints 8 "
        f"--gate 41.999955,-93.598552 --aerial tractor --exit-within 100m -o {path} --force --json"
    )
    found, here = [], Local(42, -93.6)
    for seed in "abcdefgh":
        with redirect_stdout(io.StringIO()) as printed:
            main.run([*shlex.split(line), "--seed", seed])
        made = json.loads(printed.getvalue())
        crop = shapely.get_parts(here.whole(path, "boundary") - here.whole(path, "corridor"))
        miss = 100 * abs(4 * made["route_length_m"] / made["path_length_m"] - 1)
        found.append((made["passages"], miss, sum(0.01 < it.area < 5 for it in crop)))
    passages, miss, crumbs = np.max(found, axis=0)
    yield "Walls breached for emergency lanes on a 3 ha farm", passages, 170, 0.5
    yield "Its route's distance from a quarter of all paths (%)", miss, 5, 1
    yield "Its pieces of crop under 5 m²", crumbs, 10, 0


def _noisy_boundary(path):
    def run(count):
        walk = Local().write(shapely.LineString(noisy_circle(count)), path)
        return command(f"maze --preset corn --boundary {walk}", 3)

    few, (many, peak, _) = run(1_000)[0], run(100_000)
    yield "A boundary of 100,000 noisy points (s), against 1,000", many, few, 10
    yield "A boundary of 100,000 noisy points (MB)", peak, 600, 1


def _tone(path):
    noise = np.random.default_rng(0).normal(size=(600, 600))
    # As in a photograph, there is detail at every scale, and less of it the finer.
    levels = sum(ndimage.gaussian_filter(noise, blur) * blur**1.5 for blur in (1, 4, 16, 64))
    Image.fromarray(
        np.interp(levels, (levels.min(), levels.max()), (0, 255)).astype(np.uint8)
    ).save(path)
    wall = {"width": "3m", "height": "3m"}
    design, files = labyrinth.generate("316x316", paths=50, seed="benchmark"), {}

    def draw(name, **more):
        files[name] = io.BytesIO()
        labyrinth.save(design, files[name], format="pdf", **wall, **more)

    toned, plain = (
        median_seconds(partial(draw, "toned", tone=path)),
        median_seconds(partial(draw, "plain")),
    )
    yield "`--tone` on 316×316 (s), against plain lines", toned, plain, 3
    yield (
        "Its PDF (MB), against theirs",
        files["toned"].tell() / 1e6,
        files["plain"].tell() / 1e6,
        5,
    )
    peak = command(f"generate --size 316x316 --width 3m --height 3m --tone {path}", 1)[1]
    yield "`--tone` on 316×316 (MB)", peak, 500, 1
