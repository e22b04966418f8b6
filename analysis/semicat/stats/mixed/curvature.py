"""How fast a person's score really changes with their curve, which standard errors need.

Fisher's information overstates it for slopes. A steeper curve also narrows the posterior of the boundary,
which lets the curve be steeper still. With the expected information alone, a slope's standard error is too
small by up to 40% where a cell has 21 trials.
"""

from collections.abc import Callable

import numpy as np

from semicat.arrays import Floats
from semicat.stats.mixed.likelihood import CURVE

Terms = Callable[[Floats, Floats], tuple[Floats, Floats]]
"""People's scores and information, from their posteriors' means and covariances."""

ROWS, COLUMNS = np.triu_indices(CURVE)
WIDENINGS = np.array([np.outer(v, v) for v in np.eye(CURVE)[ROWS] + np.eye(CURVE)[COLUMNS]])
"""Six ways to change a cell's covariance, all of which keep it positive."""
STEPS, ROUGH_STEPS = (1e-5, 1e-7), (1e-3, 1e-4)
"""Of a mean and of a variance, in double and in single precision."""


def curvature(
    terms: Terms, at: tuple[Floats, Floats], there: tuple[Floats, Floats], cells: int, rough: bool
) -> Floats:
    """(people, size, size) the information, with minus the total derivative of the score for the curves.

    `at` is the posteriors' means and covariances, and `there` their `terms`. A cell's terms depend on its own
    curve alone, so nine finite differences serve all cells.
    """
    (means, covariances), (score, information) = at, there
    people, curves = len(means), CURVE * cells
    mean_step, variance_step = ROUGH_STEPS if rough else STEPS
    rows, columns = ((CURVE * np.arange(cells)[:, None] + index).ravel() for index in (ROWS, COLUMNS))

    def change(shift: Floats, widening: Floats) -> Floats:
        """(people, cells, 9) of each cell's three scores and six entries of information."""
        moved, wider = means.copy(), covariances.copy()
        for first in range(0, curves, CURVE):
            moved[:, first : first + CURVE] += shift
            wider[:, first : first + CURVE, first : first + CURVE] += widening
        new_score, new_information = terms(moved, wider)
        parts = (new_score - score)[:, :curves], (new_information - information)[:, rows, columns]
        return np.concatenate([part.reshape(people, cells, -1) for part in parts], axis=2)

    def diagonal(blocks: Floats) -> Floats:
        whole = np.einsum("pcij,cd->pcidj", blocks, np.eye(cells))
        return np.asarray(whole.reshape(people, cells * blocks.shape[2], -1))

    by_mean = np.stack([change(mean_step * v, 0 * WIDENINGS[0]) for v in np.eye(CURVE)], axis=3) / mean_step
    by_width = np.stack([change(np.zeros(CURVE), variance_step * w) for w in WIDENINGS], axis=3)
    by_width = by_width @ np.linalg.inv(variance_step * WIDENINGS[:, ROWS, COLUMNS].T)

    # More information, dI, changes a covariance S by -S dI S.
    first, second = covariances[:, rows], covariances[:, columns]
    narrowing = first[..., rows] * second[..., columns] + first[..., columns] * second[..., rows]
    narrowing[..., rows == columns] /= 2
    feedback = np.eye(len(rows)) + narrowing @ diagonal(by_width[:, :, CURVE:])
    narrower = np.linalg.solve(feedback, narrowing @ diagonal(by_mean[:, :, CURVE:]))
    total = diagonal(by_width[:, :, :CURVE]) @ narrower - diagonal(by_mean[:, :, :CURVE])
    information[:, :curves, :curves] = (total + total.transpose(0, 2, 1)) / 2
    return information
