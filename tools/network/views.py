"""Cuts windows out of the corpus and varies their look, on the device that holds it."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor
from torch.nn import functional

from corpus import CANVAS_COLUMNS, CANVAS_ROWS, Corpus

STUDENT_SIZE = (224, 384)
MAP_SIZE = (28, 48)
ASPECT = MAP_SIZE[1] / MAP_SIZE[0]


@dataclass(frozen=True)
class Views:
    pictures: Tensor  # N x 3 x rows x columns, RGB in 0..1
    gaze: Tensor  # N x 1 x MAP_SIZE, proportional to gaze density
    position: Tensor  # N x 2 x MAP_SIZE, each cell's (x, y) in its source picture, -1..1 inside


def uniform(like: Tensor, low: float, high: float, *shape: int) -> Tensor:
    """Random numbers, a block of `shape` for each item of the batch `like`."""
    return torch.rand(len(like), *shape, device=like.device) * (high - low) + low


def chance(like: Tensor, probability: float) -> Tensor:
    """A random choice per picture, shaped to broadcast over it."""
    return uniform(like, 0, 1, 1, 1, 1) < probability


def resize(pictures: Tensor, size: tuple[int, int]) -> Tensor:
    return functional.interpolate(pictures, size, mode="bilinear", antialias=True)


def cut(corpus: Corpus, index: Tensor, window: Tensor, size: tuple[int, int]) -> Views:
    """`window` holds an affine map per view, from -1..1 across the view to source pixels."""
    canvas = window.new_tensor((CANVAS_COLUMNS, CANVAS_ROWS))

    def source_pixels(rows: int, columns: int) -> Tensor:
        return functional.affine_grid(window, [len(index), 1, rows, columns], align_corners=False)

    def sample(source: Tensor, rows: int, columns: int) -> Tensor:
        grid = source_pixels(rows, columns) / canvas * 2 - 1
        return functional.grid_sample(source, grid, align_corners=False)

    gaze = sample(corpus.gaze[index], 4 * MAP_SIZE[0], 4 * MAP_SIZE[1])
    position = source_pixels(*MAP_SIZE) / corpus.size[index, None, None] * 2 - 1
    return Views(
        pictures=sample(corpus.pictures[index] / 255, *size),
        gaze=functional.avg_pool2d(gaze, 4),
        position=position.permute(0, 3, 1, 2),
    )


def whole_views(corpus: Corpus, index: Tensor, size: tuple[int, int]) -> Views:
    """Each picture in full, with black bars where its shape differs from the view's."""
    half = corpus.size[index] / 2
    reach = torch.maximum(half[:, 1], half[:, 0] / ASPECT)
    scale = torch.diag_embed(torch.stack((reach * ASPECT, reach), 1))
    return cut(corpus, index, torch.cat((scale, half[..., None]), 2), size)


def random_views(corpus: Corpus, index: Tensor, size: tuple[int, int], zoom: float) -> Views:
    """Shifted, mirrored and slightly turned windows, magnified up to `zoom` times."""
    half = corpus.size[index] / 2
    reach = half[:, 1] * uniform(index, -math.log(zoom), 0.12).exp()
    extent = torch.stack((reach * ASPECT * uniform(index, -0.12, 0.12).exp(), reach), 1)
    centre = half + (half - extent).abs() * uniform(index, -1, 1, 2)
    extent[:, 0] *= uniform(index, -1, 1).sign()
    angle = uniform(index, -1, 1) ** 3 * 0.15
    turn = torch.stack((angle.cos(), -angle.sin(), angle.sin(), angle.cos()), 1).view(-1, 2, 2)
    return cut(corpus, index, torch.cat((turn * extent[:, None], centre[..., None]), 2), size)


def splice(pictures: Tensor, probability: float) -> Tensor:
    """Replaces a side or a corner of some pictures by another's, so that new things compete."""
    rows, columns = pictures.shape[2:]

    def side(ramp: Tensor, whole: float) -> Tensor:
        beyond = ramp * uniform(pictures, -1, 1, 1, 1, 1).sign() > uniform(
            pictures, -0.4, 0.4, 1, 1, 1
        )
        return beyond | chance(pictures, whole)

    across = side(torch.linspace(-1, 1, columns, device=pictures.device), 0)
    down = side(torch.linspace(-1, 1, rows, device=pictures.device)[:, None], 0.6)
    return torch.where(across & down & chance(pictures, probability), pictures.roll(1, 0), pictures)


def recolour(pictures: Tensor) -> Tensor:
    """Changes saturation, white balance, gamma and exposure; some come out grey or dark."""
    grey = pictures.mean(1, keepdim=True)
    saturation = uniform(pictures, 0.6, 1.4, 1, 1, 1) * ~chance(pictures, 0.06)
    pictures = (grey + (pictures - grey) * saturation) * uniform(pictures, 0.9, 1.1, 3, 1, 1)
    pictures = pictures.clamp(0, 1) ** uniform(pictures, -0.35, 0.35, 1, 1, 1).exp()
    dimmed = uniform(pictures, 0.2, 0.7, 1, 1, 1)
    exposure = torch.where(chance(pictures, 0.12), dimmed, uniform(pictures, 0.8, 1.15, 1, 1, 1))
    haze = uniform(pictures, 0, 0.25, 1, 1, 1) * chance(pictures, 0.15)
    return (pictures * exposure * (1 - haze) + haze * 0.7).clamp(0, 1)


def degrade(pictures: Tensor) -> Tensor:
    """Softens or sharpens, and adds noise, as scalers and cameras do."""
    detail = pictures - functional.avg_pool2d(pictures, 3, 1, 1, count_include_pad=False)
    noise = torch.randn_like(pictures) * uniform(pictures, 0, 1, 1, 1, 1) ** 4 * 0.03
    return (pictures + detail * uniform(pictures, -0.6, 0.9, 1, 1, 1) + noise).clamp(0, 1)


def normalise(pictures: Tensor) -> Tensor:
    """Roughly ImageNet's statistics, which both backbones were trained with."""
    return (pictures - 0.45) / 0.226


def cross_entropy(logits: Tensor, density: Tensor) -> Tensor:
    """Per picture and channel; `density` need not sum to 1."""
    return -(logits.float().flatten(2).log_softmax(2) * density.flatten(2)).sum(2)
