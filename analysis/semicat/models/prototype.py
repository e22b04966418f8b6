"""The prototype learner of Zhu, Gibson, Jun, Rogers, Harrison & Kalish (2010): a normal per category.

Category k keeps a count N, a sum S and a sum of squares Q, which start at n0, 0 and n0 I.

    P(k | x) is proportional to N Normal(x; mean S / N, covariance Q / N - (S / N)(S / N)')
    then   N += g_k     S += g_k x     Q += g_k x x'

where g is the one-hot label, or `w` times the prediction just made. There is one update a trial.
With forgetting, all that earlier trials added is first multiplied by 1 - forgetting.
"""

from typing import Any, ClassVar

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.compiled import PROBE, credit, kernel
from semicat.models.gaussians import add, begin, classify, estimate, fade, new_normals, new_sums
from semicat.models.line import HARD, SOFT, run_on_a_line
from semicat.models.parameters import Parameter, Values, as_table
from semicat.models.priors import FORGETTING, Placed, W, known_at, place

N0 = Parameter(
    "n0",
    12.0,
    0.1,
    100.0,
    "log",
    "Pseudo-count: how firmly categories start as unit normals",
    valid=(1e-6, 1e9),
)
COVARIANCES = ("full", "diagonal")


class Prototype(Learner):
    """Summarises each category by a normal distribution, updated once per trial."""

    name = "prototype"
    parameters = (N0, W, FORGETTING)
    options: ClassVar[dict[str, Any]] = {"covariance": "full"}
    allowed: ClassVar = {"covariance": COVARIANCES}
    hard_labels: ClassVar[bool] = False

    def _fill(self, out: Floats, sequences: Sequences, values: Values, prior: PriorItems | None) -> None:
        table = as_table(values["n0"], values["w"], 1 - values["forgetting"])
        data = (sequences.stimuli, sequences.labels, sequences.offsets)
        placed = place(prior, values, sequences.dimensions)
        if (sequences.dimensions, sequences.categories) == (1, 2):
            run_on_a_line(out, data, placed, table, HARD if self.hard_labels else SOFT)
        else:
            _run(out, data, placed, table, self.chosen["covariance"] == "full", self.hard_labels)


@kernel
def _run(
    out: Floats, data: tuple[Floats, Ints, Ints], placed: Placed, table: Floats, full: bool, hard: bool
) -> None:
    stimuli, labels, offsets = data
    dims, categories = stimuli.shape[1], out.shape[1]
    start, sums = new_sums(dims, categories), new_sums(dims, categories)
    normals, g = new_normals(dims, categories), np.zeros(categories)
    for sequence in range(len(offsets) - 1):
        own = min(sequence, table.shape[1] - 1)
        n0, w, kept = table[0, own], table[1, own], table[2, own]
        begin(start, n0, known_at(placed, own), dims, categories)
        fade(sums, start, 0.0, dims, categories)
        for t in range(offsets[sequence], offsets[sequence + 1]):
            estimate(normals, sums, n0, full, dims, categories)
            classify(out[t], normals, stimuli[t], dims, categories)
            if labels[t] == PROBE:
                continue
            if kept < 1:
                fade(sums, start, kept, dims, categories)
            credit(g, out[t], labels[t], w, hard, categories)
            for k in range(categories):
                add(sums, k, stimuli[t], g[k], dims)
