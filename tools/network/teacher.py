"""The large model that learns from recorded gaze and then labels pictures for the student."""

import copy
from collections.abc import Iterable

import torch
from torch import Tensor, nn
from torch.nn import functional
from transformers import AutoModel

from corpus import CLIP_DOMAIN, FOLDS, Corpus
from views import MAP_SIZE, Views, cross_entropy, normalise, random_views, recolour

PATCH = 14
PATCHES = (21, 36)
TUNED_BLOCKS = 6
CLIP_SHARE = 0.3  # of each batch, when learning from clips
TAPS = (2, 5, 8, 11)  # the transformer blocks that are read out


def mixed_precision(device: torch.device) -> torch.autocast:
    return torch.autocast(device.type, torch.bfloat16, enabled=device.type == "cuda")


def one_cycle(
    groups: Iterable[tuple[Iterable[nn.Parameter], float]], steps: int, decay: float
) -> torch.optim.lr_scheduler.OneCycleLR:
    """AdamW over (parameters, peak learning rate) groups, reached through its schedule."""
    listed = [(list(parameters), rate) for parameters, rate in groups]
    optimiser = torch.optim.AdamW(
        [{"params": p} for p, _ in listed], weight_decay=decay, fused=True
    )
    rates = [rate for _, rate in listed]
    return torch.optim.lr_scheduler.OneCycleLR(
        optimiser, rates, steps, pct_start=0.08, cycle_momentum=False
    )


def descend(loss: Tensor, schedule: torch.optim.lr_scheduler.OneCycleLR) -> None:
    schedule.optimizer.zero_grad()
    torch.autograd.backward(loss)
    schedule.optimizer.step()
    schedule.step()


class Readout(nn.Module):
    """Patch features to log gaze density."""

    def __init__(self, features: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(
            nn.Dropout2d(0.2),
            nn.Conv2d(features, 192, 1),
            nn.GELU(),
            nn.Conv2d(192, 96, 3, padding=1, padding_mode="replicate"),
            nn.GELU(),
            nn.Upsample(MAP_SIZE, mode="bilinear"),
            nn.Conv2d(96, 48, 3, padding=1, padding_mode="replicate"),
            nn.GELU(),
            nn.Conv2d(48, 1, 1),
        )
        # Per source of gaze: a sharpness, and a centre bias over x^2, y^2 and y. Both are
        # left out of the labels, since the predictor's last stage fits its own.
        self.habits = nn.Parameter(torch.tensor([[0.0, -0.15, -0.15, 0.0]] * (CLIP_DOMAIN + 1)))

    def forward(self, features: Tensor) -> Tensor:
        logits: Tensor = self.layers(features)
        return 4 * logits.float()

    def loss(self, features: Tensor, views: Views, domain: Tensor) -> Tensor:
        """Per view, weighted by how much of the picture's gaze falls in it."""
        sharpness, across, down, lift = (10 * self.habits[domain, :, None, None, None]).unbind(1)
        x, y = views.position.clamp(-1, 1).split(1, 1)
        logits = self(features) * (sharpness / 3).exp() + across * x * x + down * y * y + lift * y
        mass = views.gaze.sum((2, 3), keepdim=True)
        return cross_entropy(logits, views.gaze / torch.maximum(mass, mass.mean()))[:, 0]


class Teacher(nn.Module):
    """DINOv2 with one readout at first, and the several of `learn_clips` later."""

    def __init__(self, backbone: str) -> None:
        super().__init__()
        self.size = (PATCHES[0] * PATCH, PATCHES[1] * PATCH)
        self.backbone = AutoModel.from_pretrained(backbone).requires_grad_(False)
        blocks = self.backbone.encoder.layer
        self.tuned = list(blocks[-TUNED_BLOCKS:].requires_grad_(True).parameters())
        self.width = self.backbone.config.hidden_size
        self.readouts = nn.ModuleList([Readout(len(TAPS) * self.width)])

    def features(self, pictures: Tensor) -> Tensor:
        tokens = self.backbone.embeddings(normalise(pictures))
        taps = []
        for number, block in enumerate(self.backbone.encoder.layer):
            tokens = block(tokens)
            if number in TAPS:
                taps.append(functional.layer_norm(tokens[:, 1:], (self.width,)))
        return torch.cat(taps, 2).unflatten(1, PATCHES).permute(0, 3, 1, 2)

    def read(self, features: Tensor) -> Tensor:
        return torch.cat([readout(features) for readout in self.readouts], 1)

    def forward(self, pictures: Tensor) -> Tensor:
        return self.read(self.features(pictures))


def first_readout(teacher: Teacher) -> Readout:
    readout = teacher.readouts[0]
    assert isinstance(readout, Readout)
    return readout


def learn_stills(teacher: Teacher, corpus: Corpus, steps: int, batch: int) -> None:
    readout = first_readout(teacher).train()
    schedule = one_cycle([(readout.parameters(), 6e-4), (teacher.tuned, 3e-5)], steps, 0.05)
    for _ in range(steps):
        index = corpus.draw(batch, clip_share=0)
        views = random_views(corpus, index, teacher.size, zoom=1.5)
        with mixed_precision(index.device):
            features = teacher.features(recolour(views.pictures))
            loss = readout.loss(features, views, corpus.domain[index]).mean()
        descend(loss, schedule)
    teacher.eval()


def learn_clips(teacher: Teacher, corpus: Corpus, steps: int, batch: int) -> None:
    """Adds a readout for each fold, blind to that fold's gaze, and a last one that sees all."""
    readouts = [copy.deepcopy(first_readout(teacher)).train() for _ in range(FOLDS + 1)]
    schedule = one_cycle([(readout.parameters(), 2e-4) for readout in readouts], steps, 0.05)
    for _ in range(steps):
        index = corpus.draw(batch, CLIP_SHARE)
        views = random_views(corpus, index, teacher.size, zoom=1.5)
        with mixed_precision(index.device):
            with torch.no_grad():
                features = teacher.features(recolour(views.pictures))
            losses = [
                readout.loss(features, views, corpus.domain[index]) * (corpus.fold[index] != fold)
                for fold, readout in enumerate(readouts)
            ]
        descend(torch.stack(losses).mean(), schedule)
    teacher.readouts.extend(readouts)
    teacher.eval()
