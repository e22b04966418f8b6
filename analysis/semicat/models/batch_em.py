"""The Gaussian mixture fitted by EM to all items so far, as Gibson, Rogers & Zhu (2013) describe it.

It predicts as the prototype learner does. But after each trial it goes back over every unlabeled item:

    E step   g_ik = w_i P(k | x_i)           under the present normals
    M step   N, S, Q = the starting values + the labeled items + sum_i g_ik (1, x_i, x_i x_i')

with w_i = `w`, times 1 - forgetting for each later trial. EM starts from the estimates that made the last
prediction, and stops after `iterations` rounds, or when no P(k | x_i) moves by more than 1e-4.
"""

from typing import Any, ClassVar

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.compiled import PROBE, inlined, kernel
from semicat.models.gaussians import add, begin, classify, estimate, fade, new_normals, new_sums
from semicat.models.parameters import Values, as_table
from semicat.models.priors import FORGETTING, Placed, W, known_at, place
from semicat.models.prototype import COVARIANCES, N0

TOLERANCE = 1e-4


class BatchEM(Learner):
    """A prototype learner that remembers every unlabeled item and keeps reconsidering its category."""

    name = "batch_em"
    parameters = (N0, W, FORGETTING)
    options: ClassVar[dict[str, Any]] = {"covariance": "full", "iterations": 100}
    allowed: ClassVar = {"covariance": COVARIANCES, "iterations": range(1, 100_001)}
    smooth = False

    def _fill(self, out: Floats, sequences: Sequences, values: Values, prior: PriorItems | None) -> None:
        table = as_table(values["n0"], values["w"], 1 - values["forgetting"])
        options = (self.chosen["covariance"] == "full", int(self.chosen["iterations"]))
        data = (sequences.stimuli, sequences.labels, sequences.offsets, sequences.levels)
        _run(out, data, sequences.longest, place(prior, values, sequences.dimensions), table, options)


@inlined
def _em(mixture: tuple, unlabeled: tuple, count: int, settings: tuple, dims: int, categories: int) -> None:
    _, labeled, sums, normals, p = mixture
    items, weights, beliefs = unlabeled
    n0, _, _, full, iterations = settings
    for iteration in range(iterations):
        moved = 0.0
        fade(sums, labeled, 0.0, dims, categories)
        for i in range(count):
            if weights[i] > 0:
                classify(p, normals, items[i], dims, categories)
                for k in range(categories):
                    moved = max(moved, abs(p[k] - beliefs[i, k]) if iteration else 1.0)
                    beliefs[i, k] = p[k]
                    add(sums, k, items[i], weights[i] * p[k], dims)
        estimate(normals, sums, n0, full, dims, categories)
        if moved <= TOLERANCE:
            return


@inlined
def _trials(
    out: Floats, data: tuple, mixture: tuple, unlabeled: tuple, settings: tuple, dims: int, categories: int
) -> None:
    stimuli, labels, levels = data
    start, labeled, _, normals, _ = mixture
    items, weights, _ = unlabeled  # equal stimuli share a place
    n0, w, kept, full, _ = settings
    fade(labeled, start, 0.0, dims, categories)
    estimate(normals, labeled, n0, full, dims, categories)
    count = 0
    for t in range(len(labels)):
        classify(out[t], normals, stimuli[t], dims, categories)
        if labels[t] == PROBE:
            continue
        if kept < 1:
            fade(labeled, start, kept, dims, categories)
            for i in range(count):
                weights[i] *= kept
        if w > 0 and levels[t] == count:
            for d in range(dims):
                items[count, d] = stimuli[t, d]
            weights[count] = 0.0
            count += 1
        if labels[t] >= 0:
            add(labeled, labels[t], stimuli[t], 1.0, dims)
        else:
            weights[levels[t]] += w
        _em(mixture, unlabeled, count, settings, dims, categories)


@kernel
def _run(
    out: Floats,
    data: tuple[Floats, Ints, Ints, Ints],
    longest: int,
    placed: Placed,
    table: Floats,
    options: tuple,
) -> None:
    stimuli, labels, offsets, levels = data
    dims, categories = stimuli.shape[1], out.shape[1]
    start, labeled, sums = new_sums(dims, categories), new_sums(dims, categories), new_sums(dims, categories)
    mixture = (start, labeled, sums, new_normals(dims, categories), np.zeros(categories))
    unlabeled = (np.zeros((longest, dims)), np.zeros(longest), np.zeros((longest, categories)))
    for sequence in range(len(offsets) - 1):
        first, stop, own = offsets[sequence], offsets[sequence + 1], min(sequence, table.shape[1] - 1)
        settings = (table[0, own], table[1, own], table[2, own], options[0], options[1])
        begin(start, table[0, own], known_at(placed, own), dims, categories)
        trials = (stimuli[first:stop], labels[first:stop], levels[first:stop])
        if dims == 1 and categories == 2:
            _trials(out[first:stop], trials, mixture, unlabeled, settings, 1, 2)
        else:
            _trials(out[first:stop], trials, mixture, unlabeled, settings, dims, categories)
