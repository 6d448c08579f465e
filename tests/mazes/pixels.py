"""Judging a maze by its picture alone."""

from pathlib import Path

import numpy as np
from PIL import Image
from scipy import ndimage

import labyrinth

DPI = 150


class Sheet:
    """A sheet with no words on it, and where a maze's grid units lie in its pixels."""

    def __init__(self, cli, flags, name="m"):
        Path("mute.toml").write_text('[words]\nStart = ""\nFinish = ""\n')
        line = f"maze {flags} --seed px --preset mute.toml --dpi {DPI} --paper a5 --force"
        self.report = report = cli(f"{line} -o {name}.png")
        self.maze = labyrinth.load(f"{name}.json")
        self.scale = report["tile_mm"] * DPI / 25.4
        origin = np.array(report["origin_mm"]) * DPI / 25.4
        low, high = origin - 0.6 * self.scale, origin + np.add(self.maze.size, 0.6) * self.scale
        box = np.rint([*low, *high]).astype(int).clip(0).tolist()
        self.origin = origin - box[:2]
        self.ink = (
            np.asarray(Image.open(f"{name}.png").convert("L"))[box[1] : box[3], box[0] : box[2]]
            < 128
        )

    def at(self, points):
        return tuple(np.floor(self.origin + self.scale * points).astype(int).T[::-1])

    def walls(self):
        return ndimage.label(self.ink, np.ones((3, 3)))[1]

    def sealed_rooms(self):
        """Those larger than the specks that sharp corners leave."""
        rooms = ndimage.label(~self.ink)[0]
        return np.count_nonzero(np.bincount(rooms.ravel())[1:] > 6) - 1

    def clearance(self, line):
        """From the nearest ink, in grid units."""
        dense = np.linspace(line[:-1], line[1:], 8).reshape(-1, 2)
        return ndimage.distance_transform_edt(~self.ink)[self.at(dense)].min() / self.scale
