"""Loads the photographs and a few frames per second of the training clips into tensors."""

import csv
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import cv2
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

CANVAS_ROWS, CANVAS_COLUMNS = 384, 640
CLIP_ROWS = 360
GAZE_CELL = 4  # canvas pixels per cell of a stored gaze density
FRAMES_PER_SECOND = 4
FOLDS = 4
STILL_SETS = ("osie", "eyecrowd", "mit1003")
CLIP_DOMAIN = len(STILL_SETS)

# Clips that share a set or people with another clip, and so must share its fold.
SAME_SCENE = {
    "basketballpass": "basketballdrive",
    "female": "male",
    "blowingbubbles": "partyscene",
    "johnny": "fourpeople",
    "kristenandsara": "fourpeople",
}


@dataclass(frozen=True)
class Example:
    """One BGR picture and its gaze points, as (x, y) fractions of its width and height."""

    picture: NDArray[np.generic]
    points: NDArray[np.float64]
    domain: int
    clip: int = -1
    fold: int = -1


@dataclass(frozen=True)
class Corpus:
    """Every example, each at the top left of a black canvas."""

    pictures: Tensor  # N x 3 x rows x columns, RGB bytes
    gaze: Tensor  # N x 1 x rows / GAZE_CELL x columns / GAZE_CELL, each summing to 1
    size: Tensor  # N x 2, the width and height in use
    domain: Tensor  # N, an index into STILL_SETS, or CLIP_DOMAIN
    clip: Tensor  # N, the row in clips.csv, or -1
    fold: Tensor  # N, the cross-validation fold, or -1

    def draw(self, count: int, clip_share: float) -> Tensor:
        """Random indices, `clip_share` of them from clips, with every clip equally likely."""
        frames = torch.bincount(self.clip + 1)
        share = torch.where(self.clip < 0, 1 - clip_share, clip_share / (len(frames) - 1))
        return torch.multinomial(share / frames[self.clip + 1], count, replacement=True)


def read_stills(folder: Path) -> Iterator[Example]:
    for domain, name in enumerate(STILL_SETS):
        points = defaultdict(list)
        with (folder / f"{name}.csv").open() as table:
            for row in csv.DictReader(table):
                points[row["image"]].append((float(row["x"]), float(row["y"])))
        for image, fixations in points.items():
            picture = cv2.imread(str(folder / name / image))
            if picture is None:
                raise OSError(f"cannot read {folder / name / image}")
            yield Example(picture, np.array(fixations) / picture.shape[1::-1], domain)


def read_clips(folder: Path) -> Iterator[Example]:
    with (folder / "clips.csv").open() as table:
        rows = list(csv.DictReader(table))
    scenes: dict[str, int] = {}
    for clip, row in enumerate(rows):
        name = Path(row["video"]).stem
        fold = scenes.setdefault(SAME_SCENE.get(name, name), len(scenes)) % FOLDS
        gaze = np.loadtxt(folder / row["gaze"], delimiter=",", skiprows=1)
        points = gaze[:, 2:] / (int(row["width"]), int(row["height"]))
        step = max(1, round(Fraction(row["fps"]) / FRAMES_PER_SECOND))
        video = cv2.VideoCapture(str(folder / row["video"]))
        for frame in range(int(row["frames"])):
            decoded, picture = video.read()
            near = np.abs(gaze[:, 1] - frame) <= step // 3
            if decoded and frame % step == 0 and near.any():
                yield Example(shrink(picture, CLIP_ROWS), points[near], CLIP_DOMAIN, clip, fold)


def shrink(picture: NDArray[np.generic], rows: int) -> NDArray[np.generic]:
    scale = min(rows / picture.shape[0], CANVAS_COLUMNS / picture.shape[1])
    if scale >= 1:
        return picture
    return cv2.resize(picture, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def load_corpus(folder: Path, device: torch.device) -> Corpus:
    """Reads `folder`/stills and `folder`/train."""
    examples = [*read_stills(folder / "stills"), *read_clips(folder / "train")]
    cells = (CANVAS_ROWS // GAZE_CELL, CANVAS_COLUMNS // GAZE_CELL)
    pictures = np.zeros((len(examples), CANVAS_ROWS, CANVAS_COLUMNS, 3), np.uint8)
    gaze = np.zeros((len(examples), 1, *cells), np.float32)
    sizes = []
    for index, example in enumerate(examples):
        picture = shrink(example.picture, CANVAS_ROWS)
        rows, columns = picture.shape[:2]
        pictures[index, :rows, :columns] = picture
        x, y = (example.points * (columns, rows) / GAZE_CELL).T
        counts = np.histogram2d(y, x, cells, ((0, cells[0]), (0, cells[1])))[0]
        blurred = cv2.GaussianBlur(counts, (0, 0), rows / GAZE_CELL / 64)
        gaze[index, 0] = blurred / blurred.sum()
        sizes.append((columns, rows))
    return Corpus(
        pictures=torch.from_numpy(pictures).to(device).permute(0, 3, 1, 2).flip(1),
        gaze=torch.from_numpy(gaze).to(device),
        size=torch.tensor(sizes, dtype=torch.float32, device=device),
        domain=torch.tensor([example.domain for example in examples], device=device),
        clip=torch.tensor([example.clip for example in examples], device=device),
        fold=torch.tensor([example.fold for example in examples], device=device),
    )
