"""Made-up subtitles, captions and slides: the corpus has too few to teach that they are read."""

import random
import string
from pathlib import Path

import matplotlib
import numpy as np
import torch
from PIL import Image, ImageDraw, ImageFont
from torch import Tensor
from torch.nn import functional

from views import MAP_SIZE, STUDENT_SIZE, chance, uniform

ROWS, COLUMNS = (2 * STUDENT_SIZE[0], 2 * STUDENT_SIZE[1])  # drawn at twice the final size
FONTS = ("DejaVuSans", "DejaVuSans-Bold", "DejaVuSerif", "DejaVuSansMono", "STIXGeneral", "cmss10")
LETTERS = "eeeeetttaaaooiinnsshhrrdl" + string.ascii_lowercase
SUBTITLE_CHANCE, SLIDE_CHANCE = 0.14, 0.04
CENTRE_BIAS = 1.3  # about what the predictor's last stage adds


def made_up_line(length: int) -> str:
    words: list[str] = []
    while sum(map(len, words)) + len(words) < length:
        words.append("".join(random.choices(LETTERS, k=random.randint(1, 8))))
    return random.choice((str.capitalize, str.capitalize, str.title, str.upper))(" ".join(words))


def draw_layers(lines: list[tuple[float, float, int, int]], anchor: str) -> Tensor:
    """Ink, outline and bounding boxes of lines given as (x, y, font size, characters)."""
    path = Path(matplotlib.get_data_path()) / "fonts" / "ttf" / f"{random.choice(FONTS)}.ttf"
    layers = [Image.new("L", (COLUMNS, ROWS)) for _ in range(3)]
    ink, outline, boxes = map(ImageDraw.Draw, layers)
    for x, y, size, length in lines:
        text, font = made_up_line(length), ImageFont.truetype(path, size)
        ink.text((x, y), text, 255, font, anchor)
        outline.text((x, y), text, 255, font, anchor, stroke_width=1 + size // 20)
        boxes.rectangle(ink.textbbox((x, y), text, font, anchor, stroke_width=3), 255)
    return torch.from_numpy(np.stack([np.asarray(layer.reduce(2)) for layer in layers]))


def draw_subtitle() -> Tensor:
    size, count = random.randint(14, 32), random.choice((1, 1, 2))
    x, y = COLUMNS / 2, ROWS * random.uniform(0.84, 0.96) - (count - 1) * size * 1.2
    if random.random() < 0.25:
        x, y = COLUMNS * random.uniform(0.25, 0.75), ROWS * random.uniform(0.06, 0.9)
    longest = int(1.4 * COLUMNS / size)
    lines = [(x, y + line * size * 1.2, size, random.randint(8, longest)) for line in range(count)]
    return draw_layers(lines, "mm")


def draw_slide() -> Tensor:
    size, x = random.randint(9, 28), COLUMNS * random.uniform(0.02, 0.3)
    y, bottom = ROWS * random.uniform(0.04, 0.3), ROWS * random.uniform(0.6, 0.95)
    longest = int(1.7 * (COLUMNS - x) / size * random.uniform(0.5, 1))
    lines = [(x, y, size * 3 // 2, random.randint(6, 20))]
    y += size
    while (y := y + size * random.choice((1.3, 1.3, 1.6, 2.6))) < bottom:
        lines.append((x + size * random.choice((0, 0, 2)), y, size, random.randint(6, longest)))
    return draw_layers(lines, "lm")


class Lettering:
    """A stock of drawn text to lay over training pictures."""

    def __init__(self, count: int, device: torch.device) -> None:
        self.subtitles = torch.stack([draw_subtitle() for _ in range(count)]).to(device)
        self.slides = torch.stack([draw_slide() for _ in range(count // 4)]).to(device)

    def apply(self, pictures: Tensor, density: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        """Returns the pictures, their densities with a share on the text, and which are slides.

        Text keeps that share once the density is multiplied by exp(-CENTRE_BIAS * (x^2 + y^2)).
        """

        def pick(stock: Tensor) -> Tensor:
            return stock[torch.randint(len(stock), (len(pictures),), device=stock.device)]

        slide = chance(pictures, SLIDE_CHANCE)
        lettered = slide | chance(pictures, SUBTITLE_CHANCE)
        layers = torch.where(slide, pick(self.slides), pick(self.subtitles)) / 255 * lettered
        ink, outline, boxes = layers.split(1, 1)

        light = 1 - uniform(pictures, 0, 1, 3, 1, 1) ** 6 * 0.8
        dark = uniform(pictures, 0, 1, 3, 1, 1) ** 3 * 0.35
        dark_ink = torch.where(slide, chance(pictures, 0.7), chance(pictures, 0.08))
        backing = torch.where(chance(pictures, 0.25), boxes, outline) * uniform(
            pictures, 0.4, 1, 1, 1, 1
        )
        pictures = pictures.lerp(torch.where(dark_ink, light, dark), torch.where(slide, 1, backing))
        pictures = pictures.lerp(torch.where(dark_ink, dark, light), ink)

        text = functional.adaptive_avg_pool2d(boxes, MAP_SIZE)
        text = text + 2 * functional.avg_pool2d(text, 3, 1, 1)
        cells = text.sum((2, 3), keepdim=True) / 3
        # A longer subtitle takes longer to read.
        share = torch.where(slide, 0.95, (cells / 200).clamp(0.12, 0.35) * lettered)
        rest = torch.where(slide, 1 / (MAP_SIZE[0] * MAP_SIZE[1]), density)
        y, x = (torch.linspace(-1, 1, side, device=text.device) for side in MAP_SIZE)
        lift = (CENTRE_BIAS * (x * x + y[:, None] ** 2 - 0.3)).exp()
        mixed = rest.lerp(lift * text / (3 * cells + 1e-6), share)
        return pictures, mixed / mixed.sum((2, 3), keepdim=True), slide
