"""The psychometric function of the mixed model, with its score and Fisher information.

    drive = slope * ((x - boundary) + pull * (previous x - boundary)) + repeat * previous answer
    guess = logistic(lean + stick * previous answer)
    P(second category) = lapse * guess + (1 - lapse) * logistic(drive)

A person's boundary, log slope and logit lapse are uncertain. So each quantity is averaged over six points
that have the mean and the covariance of the person's posterior (the cubature rule of degree three).
"""

import math

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.kernels.compiling import inlined, kernel, use_widest_vectors
from semicat.models.kernels.lanes import (
    WIDTH,
    Lanes,
    larger,
    load,
    numbered,
    root,
    smaller,
    store,
    total,
    zeros,
)
from semicat.models.kernels.powers import exp2, log2

BOUNDARY, LOG_SLOPE, LAPSE, PULL, REPEAT, LEAN, STICK = range(7)
CURVE, TERMS = 3, 7
"""The first `CURVE` of the `TERMS` parameters differ between people and cells."""
POINTS = 2 * CURVE
RESIDUAL, PAIRS = TERMS, TERMS * (TERMS + 3) // 2
FURTHEST = 40.0
"""No log odds count as further from 0."""


def packed(rows: Floats, kind: type) -> np.ndarray:
    """`Sample.rows` as the kernel takes them. `kind` is the precision in which it will work."""
    return np.pad(rows, ((0, 0), (0, WIDTH))).astype(kind)


@inlined
def _odds_against(drive: Lanes) -> Lanes:
    return exp2(larger(smaller(drive, FURTHEST), -FURTHEST) * (-1 / math.log(2)))


@inlined
def _differentiate(
    work: np.ndarray, rows: np.ndarray, t: int, stop: int, mean: Floats, points: Floats
) -> Lanes:
    """For some trials from `t`, store each point's derivatives of p and the residual, all over sqrt(p q).

    Returns the sum over the points of the log-likelihood, to base 2.
    """
    x, chose, follows = load(rows[0], t), load(rows[1], t), load(rows[2], t)
    last_x, last_answer, real = load(rows[3], t), load(rows[4], t), numbered() < stop - t
    guess, chances = 1 / (1 + _odds_against(mean[LEAN] + mean[STICK] * last_answer)), 1 + 0 * x
    for point in range(POINTS):
        boundary, slope, lapse = points[point, BOUNDARY], points[point, LOG_SLOPE], points[point, LAPSE]
        before = slope * follows * (last_x - boundary)
        seen = slope * (x - boundary) + mean[PULL] * before
        odds = _odds_against(seen + mean[REPEAT] * last_answer)
        pure = 1 / (1 + odds)
        p, q = lapse * guess + (1 - lapse) * pure, lapse * (1 - guess) + (1 - lapse) * pure * odds
        weight = real / root(p * q)
        rate, lean = weight * (1 - lapse) * pure * (pure * odds), weight * lapse * guess * (1 - guess)
        at = point * (TERMS + 1) * WIDTH
        store(work, at + BOUNDARY * WIDTH, rate * -slope * (1 + mean[PULL] * follows))
        store(work, at + LOG_SLOPE * WIDTH, rate * seen)
        store(work, at + LAPSE * WIDTH, weight * (lapse * (1 - lapse)) * (guess - pure))
        store(work, at + PULL * WIDTH, rate * before)
        store(work, at + REPEAT * WIDTH, rate * last_answer)
        store(work, at + LEAN * WIDTH, lean)
        store(work, at + STICK * WIDTH, lean * last_answer)
        store(work, at + RESIDUAL * WIDTH, weight * (chose * q - (1 - chose) * p))
        chances *= chose * p + (1 - chose) * q
    return real * log2(larger(chances, 1e-37))


@inlined
def _at_points(work: np.ndarray, term: int) -> tuple[Lanes, ...]:
    at, step = term * WIDTH, (TERMS + 1) * WIDTH
    return (
        load(work, at),
        load(work, at + step),
        load(work, at + 2 * step),
        load(work, at + 3 * step),
        load(work, at + 4 * step),
        load(work, at + 5 * step),
    )


@inlined
def _add_products(sums: np.ndarray, work: np.ndarray) -> None:
    """Of each term with itself and with the later ones, of which the residual is the last."""
    pair = 0
    for j in range(TERMS):
        a, b, c, d, e, f = _at_points(work, j)  # named, so that they stay in registers
        for k in range(j, TERMS + 1):
            u, v, w, x, y, z = _at_points(work, k)
            store(
                sums, pair * WIDTH, load(sums, pair * WIDTH) + a * u + b * v + c * w + d * x + e * y + f * z
            )
            pair += 1


@kernel
def expected_terms(
    rows: np.ndarray, offsets: Ints, means: Floats, roots: Floats
) -> tuple[Floats, Floats, Floats]:
    """The log-likelihood (runs,), score (runs, 7) and information (runs, 7, 7) of each run of trials.

    `rows` are `packed`. `roots` (runs, 3, 3) are square roots of the posterior covariances.
    """
    use_widest_vectors()
    runs, points = len(means), np.empty((POINTS, CURVE))
    likelihood, score, information = np.zeros(runs), np.zeros((runs, TERMS)), np.zeros((runs, TERMS, TERMS))
    work, sums = zeros(POINTS * (TERMS + 1) * WIDTH, rows.dtype), zeros(PAIRS * WIDTH, rows.dtype)
    for run in range(runs):
        mean, stop = means[run], offsets[run + 1]
        for point in range(POINTS):
            axis, reach = point // 2, math.sqrt(CURVE) * (1 - 2 * (point % 2))
            points[point, BOUNDARY] = mean[BOUNDARY] + reach * roots[run, BOUNDARY, axis]
            points[point, LOG_SLOPE] = math.exp(mean[LOG_SLOPE] + reach * roots[run, LOG_SLOPE, axis])
            points[point, LAPSE] = 1 / (1 + math.exp(-mean[LAPSE] - reach * roots[run, LAPSE, axis]))
        for t in range(offsets[run], stop, WIDTH):
            likelihood[run] += total(_differentiate(work, rows, t, stop, mean, points)) * math.log(2) / POINTS
            _add_products(sums, work)
        pair = 0
        for j in range(TERMS):
            for k in range(j, TERMS + 1):
                found = total(load(sums, pair * WIDTH)) / POINTS
                store(sums, pair * WIDTH, 0)
                pair += 1
                if k == RESIDUAL:
                    score[run, j] = found
                else:
                    information[run, j, k] = information[run, k, j] = found
    return likelihood, score, information
