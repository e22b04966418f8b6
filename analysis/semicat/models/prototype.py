"""The prototype learner of Zhu, Gibson, Jun, Rogers, Harrison & Kalish (2010): a normal per category.

Category k keeps a count N, a sum S and a sum of squares Q, which start at n0, 0 and n0 I.

    P(k | x) is proportional to N Normal(x; mean S / N, covariance Q / N - (S / N)(S / N)')
    then   N += g_k     S += g_k x     Q += g_k x x'

where g is the one-hot label, or `w` times the prediction just made. There is one update a trial.
With forgetting, all that earlier trials added is first multiplied by 1 - forgetting.
"""

import math
from typing import Any, ClassVar

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.compiled import PROBE, TIE, credit, exp, helper, kernel
from semicat.models.gaussians import Sums, add, begin, classify, estimate, fade, new_normals, new_sums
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
        _run(out, data, placed, table, self.chosen["covariance"] == "full", self.hard_labels)


@helper
def _two_on_a_line(out: Floats, stimuli: Floats, labels: Ints, start: Sums, settings: tuple) -> None:
    """The papers' case of one dimension and two categories, here called a and b, with all in registers."""
    n0, w, kept, hard = settings
    na, sa, qa = na0, sa0, qa0 = start.n[0], start.s[0, 0], start.q[0, 0, 0]
    nb, sb, qb = nb0, sb0, qb0 = start.n[1], start.s[1, 0], start.q[1, 0, 0]
    for t in range(len(labels)):
        x = stimuli[t, 0]
        va, vb = max(na * qa - sa * sa, n0 * na), max(nb * qb - sb * sb, n0 * nb)  # N^2 variance
        za, zb = na * x - sa, nb * x - sb  # N (x - mean)
        exponent = (za * za * vb - zb * zb * va) / (2 * va * vb)
        a = na * na * math.sqrt(vb) * exp(min(-exponent, 0.0))
        b = nb * nb * math.sqrt(va) * exp(min(exponent, 0.0))
        out[t, 0], out[t, 1] = pa, pb = a / (a + b), b / (a + b)
        if labels[t] == PROBE:
            continue
        if kept < 1:
            na, sa, qa = na0 + kept * (na - na0), sa0 + kept * (sa - sa0), qa0 + kept * (qa - qa0)
            nb, sb, qb = nb0 + kept * (nb - nb0), sb0 + kept * (sb - sb0), qb0 + kept * (qb - qb0)
        if labels[t] >= 0:
            ga, gb = 1.0 - labels[t], float(labels[t])
        elif hard:
            gb = w / 2 if abs(pa - pb) <= TIE else w * (pb > pa)
            ga = w - gb
        else:
            ga, gb = w * pa, w * pb
        na, sa, qa = na + ga, sa + ga * x, qa + ga * (x * x)
        nb, sb, qb = nb + gb, sb + gb * x, qb + gb * (x * x)


@kernel
def _run(
    out: Floats, data: tuple[Floats, Ints, Ints], placed: Placed, table: Floats, full: bool, hard: bool
) -> None:
    stimuli, labels, offsets = data
    dims, categories = stimuli.shape[1], out.shape[1]
    start, sums = new_sums(dims, categories), new_sums(dims, categories)
    normals, g = new_normals(dims, categories), np.zeros(categories)
    for sequence in range(len(offsets) - 1):
        first, stop, own = offsets[sequence], offsets[sequence + 1], min(sequence, table.shape[1] - 1)
        n0, w, kept, _ = settings = table[0, own], table[1, own], table[2, own], hard
        begin(start, n0, known_at(placed, own), dims, categories)
        if dims == 1 and categories == 2:
            _two_on_a_line(out[first:stop], stimuli[first:stop], labels[first:stop], start, settings)
            continue
        fade(sums, start, 0.0, dims, categories)
        for t in range(first, stop):
            estimate(normals, sums, n0, full, dims, categories)
            classify(out[t], normals, stimuli[t], dims, categories)
            if labels[t] == PROBE:
                continue
            if kept < 1:
                fade(sums, start, kept, dims, categories)
            credit(g, out[t], labels[t], w, hard, categories)
            for k in range(categories):
                add(sums, k, stimuli[t], g[k], dims)
