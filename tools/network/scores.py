"""Scores a network on the training clips, with only a sharpness and a centre bias fitted."""

from collections.abc import Callable

import torch
from torch import Tensor

from corpus import Corpus
from teacher import mixed_precision
from views import resize, whole_views


def score_maps(logits: Tensor, gaze: Tensor, position: Tensor, weight: Tensor) -> str:
    """Takes a row of cells per frame, and frame weights that sum to 1."""
    x, y = position.unbind(1)
    inside = (x.abs() < 1) & (y.abs() < 1)
    cells = inside.sum(1, keepdim=True)
    gaze = gaze * inside / (gaze * inside).sum(1, keepdim=True).clamp(min=1e-12)

    def density(scores: Tensor) -> Tensor:
        return scores.masked_fill(~inside, -torch.inf).softmax(1) * cells

    def bits(relative: Tensor) -> Tensor:
        return ((0.999 * relative + 0.001).log2() * gaze).sum(1) @ weight

    terms = torch.stack((logits - logits.mean(1, keepdim=True), x * x, y * y, y), 2)
    fitted = logits.new_tensor([1.0, -1.5, -1.5, 0.0]).requires_grad_()
    optimiser = torch.optim.Adam([fitted], 0.08, betas=(0.7, 0.99))
    for _ in range(80):
        optimiser.zero_grad()
        torch.autograd.backward(-bits(density(terms @ fitted)))
        optimiser.step()
    predicted = density(terms @ fitted.detach())
    deviation = (((predicted - 1) ** 2 * inside).sum(1, keepdim=True) / cells).sqrt()
    nss = ((predicted - 1) / deviation * gaze).sum(1) @ weight
    gain = bits(predicted) - bits(density(-(x * x + (y + 0.14) ** 2) / (2 * 0.38**2)))
    return f"NSS {nss:.3f}, gain {gain:.3f} bits, sharpness {fitted[0].item():.2f}"


def report(
    name: str, network: Callable[[Tensor], Tensor], size: tuple[int, int], corpus: Corpus
) -> None:
    """Takes a network with a map for each of the teacher's readouts."""
    frames = (corpus.clip >= 0).nonzero()[:, 0]
    parts = []
    for index in frames.split(64):
        views = whole_views(corpus, index, (392, 672))
        with torch.no_grad(), mixed_precision(index.device):
            parts.append(
                (network(resize(views.pictures, size)).float(), views.gaze, views.position)
            )
    logits, gaze, position = (torch.cat(part).flatten(2) for part in zip(*parts, strict=True))
    weight = 1 / torch.bincount(corpus.clip[frames])[corpus.clip[frames]]
    out_of_fold = logits[torch.arange(len(frames)), 1 + corpus.fold[frames]]
    maps = {
        "stills only": logits[:, 0],
        "with clips, out of fold": out_of_fold,
        "with clips, in sample": logits[:, -1],
    }
    for kind, chosen in maps.items():
        scores = score_maps(chosen, gaze[:, 0], position, weight / weight.sum())
        print(f"{name}, {kind}: {scores}", flush=True)
