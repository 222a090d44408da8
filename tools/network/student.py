"""The small network that ships, and how it learns from the teacher."""

import copy
from dataclasses import dataclass
from pathlib import Path

import timm
import torch
from torch import Tensor, nn
from torch.nn import functional

from corpus import Corpus
from lettering import Lettering
from teacher import Teacher, descend, mixed_precision, one_cycle
from views import (
    MAP_SIZE,
    STUDENT_SIZE,
    cross_entropy,
    degrade,
    normalise,
    random_views,
    recolour,
    resize,
    splice,
)

BACKBONE = "mobilenetv2_100.ra_in1k"
# Principal components of the teacher's features that the student also predicts.
HINTS = 96
HINT_SIZE = (STUDENT_SIZE[0] // 16, STUDENT_SIZE[1] // 16)


def convolution(inputs: int, outputs: int, kernel: int, dilation: int = 1) -> nn.Sequential:
    padding = kernel // 2 * dilation
    layer = nn.Conv2d(inputs, outputs, kernel, padding=padding, dilation=dilation, bias=False)
    return nn.Sequential(layer, nn.BatchNorm2d(outputs), nn.ReLU())


def doubled(features: Tensor) -> Tensor:
    return functional.interpolate(features, scale_factor=2.0)


class Student(nn.Module):
    """Most of MobileNetV2 and a small top-down decoder, in operators that OpenCV 4.6 runs."""

    def __init__(self, maps: int) -> None:
        super().__init__()
        net = timm.create_model(BACKBONE, pretrained=True, act_layer="relu")
        stem = net.get_submodule("conv_stem"), net.get_submodule("bn1")
        stages = list(net.get_submodule("blocks").children())
        parts = [(*stem, *stages[:3]), stages[3:5], list(stages[5].children())[:2]]
        self.backbone = nn.ModuleList(nn.Sequential(*part) for part in parts)
        self.top = convolution(160, 64, 1)
        self.context = nn.ModuleList(convolution(64, 64, 3, dilation) for dilation in (1, 2, 3))
        self.side16, self.merge16 = convolution(96, 64, 1), convolution(64, 48, 3)
        self.side8, self.merge8 = convolution(32, 48, 1), convolution(48, 24, 3)
        self.head = nn.Conv2d(24, maps, 3, padding=1)
        self.hint16, self.hint32 = nn.Conv2d(96, HINTS, 1), nn.Conv2d(160, HINTS, 1)

    def forward(self, pictures: Tensor) -> tuple[Tensor, Tensor]:
        """Log densities at an eighth of the size, and a guess at the teacher's features."""
        at8 = self.backbone[0](normalise(pictures))
        at16 = self.backbone[1](at8)
        at32 = self.backbone[2](at16)
        features = self.top(at32)
        for layer in self.context:
            features = features + layer(features)
        features = self.merge16(doubled(features) + self.side16(at16))
        logits = self.head(self.merge8(doubled(features) + self.side8(at8)))
        return logits, self.hint16(at16) + doubled(self.hint32(at32))


@dataclass(frozen=True)
class Lessons:
    """Pictures as bytes, with the teacher's log densities and hints."""

    pictures: Tensor
    logits: Tensor
    hints: Tensor


class Labeller:
    """Makes random views of the photographs and has the teacher label them."""

    def __init__(self, teacher: Teacher, corpus: Corpus, batch: int) -> None:
        self.teacher, self.corpus, self.batch = teacher, corpus, batch
        samples = (
            torch.cat([self.label_batch()[2] for _ in range(4)]).permute(0, 2, 3, 1).flatten(0, 2)
        )
        self.mean = samples.mean(0)
        variance, axes = torch.linalg.eigh(samples.T.cov())
        self.axes = axes[:, -HINTS:] / variance[-HINTS:] ** 0.25

    @torch.no_grad()
    def label_batch(self) -> tuple[Tensor, Tensor, Tensor]:
        index = self.corpus.draw(self.batch, clip_share=0)
        pictures = splice(random_views(self.corpus, index, self.teacher.size, zoom=2).pictures, 0.4)
        with mixed_precision(index.device):
            features = self.teacher.features(pictures)
            logits = self.teacher.read(features)
        last = functional.adaptive_avg_pool2d(features[:, -self.teacher.width :].float(), HINT_SIZE)
        return (resize(pictures, STUDENT_SIZE) * 255).round().byte(), logits, last

    def lessons(self, batches: int) -> Lessons:
        count, device = batches * self.batch, self.mean.device
        made = Lessons(
            torch.empty(count, 3, *STUDENT_SIZE, dtype=torch.uint8, device=device),
            torch.empty(count, len(self.teacher.readouts), *MAP_SIZE, device=device),
            torch.empty(count, HINTS, *HINT_SIZE, dtype=torch.half, device=device),
        )
        for start in range(0, count, self.batch):
            part = slice(start, start + self.batch)
            made.pictures[part], made.logits[part], features = self.label_batch()
            hints = torch.einsum("nchw,ck->nkhw", features - self.mean[:, None, None], self.axes)
            made.hints[part] = functional.normalize(hints)
        return made


def lesson_loss(
    student: Student, lettering: Lettering, pictures: Tensor, logits: Tensor, hints: Tensor
) -> Tensor:
    density = logits.flatten(2).softmax(2).view_as(logits)
    pictures, density, slide = lettering.apply(recolour(pictures / 255), density)
    with mixed_precision(pictures.device):
        predicted, guessed = student(
            degrade(pictures).contiguous(memory_format=torch.channels_last)
        )
    # The flattened copy teaches the faint parts of a map, which decide what may be starved.
    flattened = density.sqrt() / density.sqrt().sum((2, 3), keepdim=True)
    maps = cross_entropy(predicted, density) + 2 * cross_entropy(predicted / 2, flattened)
    agreement = (functional.normalize(guessed.float()) * hints * ~slide).sum(1)
    return maps.mean() + 1 - agreement.mean()


def distil(
    student: Student, lessons: Lessons, lettering: Lettering, steps: int, batch: int
) -> None:
    student.train()
    schedule = one_cycle([(student.parameters(), 2e-3)], steps, 0.02)
    loss_of = torch.compile(
        lesson_loss, mode="reduce-overhead", disable=not lessons.pictures.is_cuda
    )
    for step in range(steps):
        index = torch.randint(len(lessons.pictures), (batch,), device=lessons.pictures.device)
        chosen = [part[index] for part in (lessons.pictures, lessons.logits, lessons.hints)]
        pictures, logits, hints = (part.flip(3) if step % 2 else part for part in chosen)
        student.zero_grad()
        loss = loss_of(student, lettering, pictures, logits, hints)
        descend(loss, schedule)
        if step % 500 == 0:
            print(f"step {step}: loss {loss.item():.3f}", flush=True)
    student.eval()


class Shipped(nn.Module):
    """The student's last map, as a density: the contract of docs/neural.md."""

    def __init__(self, student: Student) -> None:
        super().__init__()
        self.student = copy.deepcopy(student).cpu()
        head = self.student.head
        assert head.bias is not None
        head.weight, head.bias = (nn.Parameter(part[-1:]) for part in (head.weight, head.bias))

    def forward(self, pictures: Tensor) -> Tensor:
        logits: Tensor = self.student(pictures)[0]
        return logits.exp()


def export(student: Student, path: Path) -> None:
    torch.onnx.export(
        Shipped(student).eval(),
        (torch.zeros(1, 3, *STUDENT_SIZE),),
        path,
        input_names=["picture"],
        output_names=["density"],
        dynamic_axes={
            "picture": {2: "rows", 3: "columns"},
            "density": {2: "map_rows", 3: "map_columns"},
        },
        opset_version=10,  # OpenCV 4.6 cannot read the Clip of later versions.
        dynamo=False,
    )
