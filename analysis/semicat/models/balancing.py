"""Two rivals in which unlabeled items teach nothing about the categories, and yet move the boundary.

Gibson, Rogers & Zhu (2013) describe both in words; the formulas are ours. The learner is a prototype
learner that is taught by labels alone. It also keeps a tally (N, S and Q, from the same start) of all that
it has put in each category: labeled items, and unlabeled ones by `w` times its prediction. It then
leans away from the category that is ahead:

    equal frequency   P(k | x) is proportional to P_supervised(k | x) N_k^-balance
    equal variance    P(k | x) is proportional to P_supervised(k | x) V_k^-balance

where V_k is the tally's variance, summed over the dimensions.
"""

import math
from typing import Any, ClassVar

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.compiled import PROBE, credit, inlined, kernel
from semicat.models.gaussians import Sums, add, begin, classify, estimate, fade, new_normals, new_sums
from semicat.models.line import EQUAL_FREQUENCY, EQUAL_VARIANCE, run_on_a_line
from semicat.models.parameters import Parameter, Values, as_table
from semicat.models.priors import FORGETTING, Placed, W, known_at, place
from semicat.models.prototype import COVARIANCES, N0

BALANCE = Parameter("balance", 5.0, 0.3, 50.0, "log", "How hard an imbalance is corrected", valid=(0, 1e6))


class EqualFrequency(Learner):
    """Tries to give each label equally often."""

    name = "equal_frequency"
    parameters = (N0, BALANCE, W, FORGETTING)
    options: ClassVar[dict[str, Any]] = {"covariance": "full"}
    allowed: ClassVar = {"covariance": COVARIANCES}
    by_variance: ClassVar[bool] = False

    def _fill(self, out: Floats, sequences: Sequences, values: Values, prior: PriorItems | None) -> None:
        table = as_table(values["n0"], values["w"], 1 - values["forgetting"], values["balance"])
        data = (sequences.stimuli, sequences.labels, sequences.offsets)
        placed = place(prior, values, sequences.dimensions)
        if (sequences.dimensions, sequences.categories) == (1, 2):
            run_on_a_line(out, data, placed, table, EQUAL_VARIANCE if self.by_variance else EQUAL_FREQUENCY)
        else:
            _run(out, data, placed, table, self.chosen["covariance"] == "full", self.by_variance)


class EqualVariance(EqualFrequency):
    """Tries to keep the categories equally variable."""

    name = "equal_variance"
    by_variance = True


@inlined
def _variance(tally: Sums, k: int, n0: float, dims: int) -> float:
    total = 0.0
    for d in range(dims):
        total += max(tally.q[k, d, d] - tally.s[k, d] * tally.s[k, d] / tally.n[k], n0)
    return total / tally.n[k]


@kernel
def _run(
    out: Floats, data: tuple[Floats, Ints, Ints], placed: Placed, table: Floats, full: bool, by_variance: bool
) -> None:
    stimuli, labels, offsets = data
    dims, categories = stimuli.shape[1], out.shape[1]
    start, taught, tally = new_sums(dims, categories), new_sums(dims, categories), new_sums(dims, categories)
    normals, g = new_normals(dims, categories), np.zeros(categories)
    for sequence in range(len(offsets) - 1):
        own = min(sequence, table.shape[1] - 1)
        n0, w, kept, balance = table[0, own], table[1, own], table[2, own], table[3, own]
        begin(start, n0, known_at(placed, own), dims, categories)
        fade(taught, start, 0.0, dims, categories)
        fade(tally, start, 0.0, dims, categories)
        for t in range(offsets[sequence], offsets[sequence + 1]):
            estimate(normals, taught, n0, full, dims, categories)
            for k in range(categories):
                lead = _variance(tally, k, n0, dims) if by_variance else tally.n[k]
                normals.log_height[k] -= balance * math.log(lead)
            classify(out[t], normals, stimuli[t], dims, categories)
            if labels[t] == PROBE:
                continue
            if kept < 1:
                fade(taught, start, kept, dims, categories)
                fade(tally, start, kept, dims, categories)
            credit(g, out[t], labels[t], w, False, categories)
            for k in range(categories):
                add(tally, k, stimuli[t], g[k], dims)
            if labels[t] >= 0:
                add(taught, labels[t], stimuli[t], 1.0, dims)
