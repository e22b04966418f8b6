"""The response layer's log-likelihood, gradient and Fisher information, in one compiled pass.

    q = softmax(determinism odds + bias)        p = (1 - lapse) q + lapse / K

as in `semicat.models.response`. With n_k answers of category k out of n, a trial adds sum_k n_k log p_k to
the log-likelihood, sum_k n_k p_k' / p_k to the gradient and n sum_k p_k' p_k'^T / p_k to the information.
Trials are taken a block at a time, so that every inner loop runs over trials and vectorises.
"""

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.base import SMALLEST
from semicat.models.kernels.arithmetic import dot, exp, log
from semicat.models.kernels.compiling import helper, kernel

BLOCK = 256
FLOOR = 1e-12
"""No answer is scored as less probable. Without a lapse, an exemplar learner that has seen one label is
certain, and a single slip would make its log-likelihood minus infinity. Reports count such answers."""
LAPSE_FLOOR = 1e-6
"""The same for derivatives, where the lapse is fitted. At a lapse of 0 the information about it is
otherwise so large that a search would never take a step away from there."""


@kernel
def score_answers(
    slopes: Floats, counts: Floats, spans: Ints, response: Floats, derive: bool, floor: float
) -> tuple[Floats, Floats, Floats]:
    """One problem per row of `spans`: a first row of `slopes`, a first row of `counts`, and a length.

    `slopes` is (1 + d, rows, categories - 1): log odds, then their derivatives in d learner parameters.
    A problem's row of `response` is determinism, the biases and the lapse. Derivatives: the d, then these.
    """
    categories = counts.shape[1]
    size = len(slopes) + categories
    value, gradient = np.zeros(len(spans)), np.zeros((len(spans), size))
    information = np.zeros((len(spans), size, size))
    odds = np.zeros((len(slopes), categories, BLOCK))
    n, q, p = np.zeros((categories, BLOCK)), np.zeros((categories, BLOCK)), np.zeros((categories, BLOCK))
    change, spare = np.zeros((size, BLOCK)), np.zeros((3, BLOCK))
    for i in range(len(spans)):
        for done in range(0, spans[i, 2], BLOCK):
            rows = min(BLOCK, spans[i, 2] - done)
            for j in range(len(slopes)):
                _transpose(odds[j][1:], slopes[j][spans[i, 0] + done :], rows)
            _transpose(n, counts[spans[i, 1] + done :], rows)
            value[i] += _respond(q, p, odds[0], n, response[i], spare, rows)
            # With two categories p_0' = -p_1', so one of them carries both.
            for k in range(categories if not derive else 1 if categories == 2 else 0, categories):
                _differentiate(change, k, odds, q, p, response[i], spare[0], rows)
                _accumulate(gradient[i], information[i], change, k, n, p, floor, spare, rows)
    return value, gradient, information


@kernel
def log_odds(out: Floats, beliefs: Floats) -> None:
    """(rows, categories - 1) against the first category. A belief of 0 counts as the smallest float."""
    contrasts, odds, flat = out.shape[1], out.reshape(-1), beliefs.reshape(-1)
    for t in range(len(out) if contrasts == 1 else 0):  # with constant steps, this vectorises
        odds[t] = log(max(flat[2 * t + 1], SMALLEST) / max(flat[2 * t], SMALLEST))
    for t in range(len(out) if contrasts > 1 else 0):
        for k in range(contrasts):
            out[t, k] = log(max(beliefs[t, k + 1], SMALLEST) / max(beliefs[t, 0], SMALLEST))


@helper
def _transpose(out: Floats, values: Floats, rows: int) -> None:
    for k in range(len(out)):
        for t in range(rows):
            out[k, t] = values[t, k]


@helper
def _respond(
    q: Floats, p: Floats, odds: Floats, n: Floats, response: Floats, spare: Floats, rows: int
) -> float:
    """Fill q and p, and return the log-likelihood."""
    categories, determinism, lapse = len(q), response[0], response[-1]
    top, norm, logs = spare[0], spare[1], spare[2]
    for t in range(rows):
        q[0, t] = top[t] = norm[t] = 0.0
    for k in range(1, categories):
        bias = response[k]
        for t in range(rows):
            q[k, t] = determinism * odds[k, t] + bias
            top[t] = max(top[t], q[k, t])
    for k in range(categories):
        for t in range(rows):
            q[k, t] = exp(max(q[k, t] - top[t], -600.0))
            norm[t] += q[k, t]
    total = 0.0
    for k in range(categories):
        for t in range(rows):
            q[k, t] /= norm[t]
            p[k, t] = (1 - lapse) * q[k, t] + lapse / categories
        for t in range(rows):
            logs[t] = log(max(p[k, t], FLOOR))
        total += dot(n[k], logs, rows)
    return total


@helper
def _differentiate(
    change: Floats, k: int, odds: Floats, q: Floats, p: Floats, response: Floats, gap: Floats, rows: int
) -> None:
    """Fill `change` with the derivatives of p_k."""
    own, categories, kept = len(odds) - 1, len(q), 1 - response[-1]
    for j in range(own + 1):
        # The derivative in determinism has the form of the learner's, with the odds as their own slope.
        row, factor = (j - 1, kept * response[0]) if j else (own, kept)
        for t in range(rows):
            gap[t] = 0.0
        for other in range(categories):
            if other != k:
                for t in range(rows):
                    gap[t] += q[other, t] * (odds[j, k, t] - odds[j, other, t])
        for t in range(rows):
            change[row, t] = factor * q[k, t] * gap[t]
    for b in range(1, categories):
        same = 1.0 if b == k else 0.0
        for t in range(rows):
            change[own + b, t] = kept * q[k, t] * (same - q[b, t])
    for t in range(rows):
        change[own + categories, t] = 1 / categories - q[k, t]


@helper
def _accumulate(
    gradient: Floats,
    information: Floats,
    change: Floats,
    k: int,
    n: Floats,
    p: Floats,
    floor: float,
    spare: Floats,
    rows: int,
) -> None:
    """Add category k's terms."""
    observed, expected, weighted = spare[0], spare[1], spare[2]
    both = 1.0 if len(p) == 2 else 0.0
    for t in range(rows):
        weighted[t] = 0.0
    for other in range(len(p)):
        for t in range(rows):
            weighted[t] += n[other, t]
    for t in range(rows):
        own, first = 1 / max(p[k, t], floor), both / max(p[0, t], floor)
        observed[t] = n[k, t] * own - n[0, t] * first
        expected[t] = weighted[t] * (own + first)
    for a in range(len(change)):
        gradient[a] += dot(observed, change[a], rows)
        for t in range(rows):
            weighted[t] = expected[t] * change[a, t]
        for b in range(a + 1):
            information[a, b] += dot(weighted, change[b], rows)
            information[b, a] = information[a, b]
