#!/usr/bin/env python3
"""Prints the values that validation_values_test.cpp pins. Needs `pip install pysaliency "numpy<2.3"`."""

import sys
from unittest.mock import MagicMock

import numpy as np
from scipy import interpolate, special, stats

# Only pysaliency's wrappers of other people's models need these.
sys.modules.update(
    {name: MagicMock() for name in ("pysaliency.external_models", "pysaliency.external_datasets")}
)
import pysaliency
from pysaliency import metrics


def pattern(a, b, levels):
    y, x = np.mgrid[:9, :16]
    return ((a * x + b * y + x * y) % levels).astype(float)


def fixations(xs, ys):
    zeros = np.zeros(len(xs), int)
    return pysaliency.Fixations.create_without_history(np.array(xs), np.array(ys), zeros)


class Fixed(pysaliency.SaliencyMapModel):
    def _saliency_map(self, stimulus):
        return predicted


class Density(pysaliency.Model):
    def __init__(self, values):
        super().__init__()
        self.values = 0.999 * values / values.sum() + 0.001 / values.size

    def _log_density(self, stimulus):
        return np.log(self.values)


predicted, recorded, baseline = pattern(3, 5, 11), pattern(3, 4, 11), pattern(1, 2, 7) + 1
stimuli = pysaliency.Stimuli([predicted])
gaze = fixations([3, 7, 15, 0, 10, 3], [0, 4, 8, 2, 6, 0])
elsewhere = fixations([1, 2, 4, 8, 12, 13, 0], [1, 3, 5, 7, 8, 2, 0])
print("nss", Fixed().NSS(stimuli, gaze))
print("auc", Fixed().AUC(stimuli, gaze, nonfixations="uniform"))
print("shuffled auc", Fixed().AUC(stimuli, gaze, nonfixations=elsewhere))
print("gain", Density(predicted).information_gain(stimuli, gaze, baseline_model=Density(baseline)))
print("cc", metrics.CC(predicted, recorded))
print("sim", metrics.SIM(predicted, recorded))
with np.errstate(divide="ignore"):
    print("kl", metrics.MIT_KLDiv(predicted, recorded))

first, second = [2.1, 3.4, 1.9, 5.6, 4.4, 3.8], [1.7, 2.9, 2.2, 4.1, 3.0, 3.1]
print("one sample", stats.ttest_1samp(first, 2), stats.ttest_1samp(first, 2).confidence_interval())
print("paired", stats.ttest_rel(first, second))
print("two samples", stats.ttest_ind(first, second[:4]))
print("correlation", stats.pearsonr(first, second).statistic)

near, far = np.array([30, 55, 80, 41, 0, 24]), np.array([90, 120, 110, 95, 0, 35])
distance = stats.ks_2samp(np.repeat(range(6), near), np.repeat(range(6), far)).statistic
root = np.sqrt(near.sum() * far.sum() / (near.sum() + far.sum()))
print("ks", distance, special.kolmogorov((root + 0.12 + 0.11 / root) * distance))
print("homogeneity", stats.chi2_contingency([near[near > 0], far[far > 0]])[:3])
near, far = pattern(3, 5, 11), pattern(3, 4, 11)
for step in range(1, 9):
    merged = [
        np.add.reduceat(np.add.reduceat(h, range(0, 9, step)), range(0, 16, step), 1).ravel()
        for h in (near, far)
    ]
    if stats.contingency.expected_freq(merged).min() >= 5:
        print("homogeneity with bins merged by", step, stats.chi2_contingency(merged)[:3])
        break

down = interpolate.CubicSpline(range(9), predicted, bc_type="natural")([0.25, 7.5])
print(
    "spline",
    interpolate.CubicSpline(range(16), down, 1, bc_type="natural")([0.5, 6.2, 15]).tolist(),
)
