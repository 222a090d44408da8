"""Trains the network of fovea's `neural` predictor. See docs/neural.md."""

import argparse
import random
from pathlib import Path

import torch

from corpus import load_corpus
from lettering import Lettering
from scores import report
from student import Labeller, Student, distil, export
from teacher import Teacher, learn_clips, learn_stills
from views import STUDENT_SIZE


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder that holds stills/ and train/")
    parser.add_argument("output", type=Path, help="the ONNX file to write")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--teacher", default="facebook/dinov2-base", help="a name or a folder")
    parser.add_argument("--still-steps", type=int, default=500)
    parser.add_argument("--clip-steps", type=int, default=150)
    parser.add_argument("--lesson-batches", type=int, default=800, help="45 MB each")
    parser.add_argument("--student-steps", type=int, default=27000)
    parser.add_argument("--batch", type=int, default=128)
    parser.add_argument("--overwrite", action="store_true", help="replace the output")
    options = parser.parse_args()
    if options.output.exists() and not options.overwrite:
        parser.error(f"{options.output} exists; --overwrite replaces it")
    return options


def main() -> None:
    options = parse_arguments()
    options.output.parent.mkdir(parents=True, exist_ok=True)
    random.seed(options.seed)
    torch.manual_seed(options.seed)
    torch.backends.cudnn.benchmark = True
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    corpus = load_corpus(options.corpus, device)

    teacher = Teacher(options.teacher).to(device)
    learn_stills(teacher, corpus, options.still_steps, options.batch // 4)
    learn_clips(teacher, corpus, options.clip_steps, options.batch * 3 // 8)
    report("teacher", teacher, teacher.size, corpus)
    lessons = Labeller(teacher, corpus, options.batch).lessons(options.lesson_batches)

    student = Student(len(teacher.readouts)).to(device, memory_format=torch.channels_last)
    lettering = Lettering(12 * options.batch, device)
    distil(student, lessons, lettering, options.student_steps, options.batch)
    report("student", lambda pictures: student(pictures)[0], STUDENT_SIZE, corpus)
    export(student, options.output)


if __name__ == "__main__":
    main()
