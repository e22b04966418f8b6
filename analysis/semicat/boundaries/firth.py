"""Many logistic curves in one batch, by Firth's penalised likelihood or by plain maximum likelihood."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit

from semicat.arrays import Bools, Floats, Ints
from semicat.boundaries.likelihood import OUTPUTS, fit_all

SORT_FROM = 10_000
"""numpy sorts a cell with more rows than this, several times faster than the compiled code would."""


@dataclass(frozen=True, eq=False)
class Curves:
    """An entry per cell, in the stimulus's units. A cell with one stimulus or one response has no curve."""

    n: Ints
    """How many answers the cell has."""
    chose: Ints
    """How many of them are the second category."""
    low: Floats
    high: Floats
    """The cell's smallest and largest stimulus."""
    separated: Bools
    """Whether one threshold sorts all answers, apart from those at the threshold itself."""
    boundary: Floats
    """NaN for a flat curve."""
    slope: Floats
    """Log odds of the second category per unit of the stimulus."""
    ci_low: Floats
    ci_high: Floats
    """The boundary's 95% profile interval: infinite where the slope does not differ from zero."""
    objective: Floats
    """The log-likelihood at its maximum, with the penalty on the standardised stimulus if there is one."""


def fit_curves(
    x: ArrayLike,
    chose: ArrayLike,
    n: ArrayLike = 1.0,
    cell: ArrayLike = 0,
    cells: int | None = None,
    *,
    firth: bool = True,
    lapse: ArrayLike = 0.0,
    intervals: bool = True,
) -> Curves:
    """Fit a curve to the rows of each `cell`, numbered from 0 up to `cells`; rows in cell -1 are skipped.

    In a row, `chose` of `n` answers to the stimulus `x` were the second category. `lapse` is one rate, or
    one per cell. Without `firth`, a separated cell gets an infinite slope, and the middle of the gap between
    the two categories as its boundary. A `lapse` without `firth` gives no interval, since step functions then
    fit at many places.
    """
    x, chose, n, cell = np.broadcast_arrays(x, chose, n, cell)
    cells = int(cell.max(initial=0)) + 1 if cells is None else cells
    used = np.flatnonzero((cell >= 0) & (n > 0))
    used = used[np.argsort(cell[used], kind="stable")]
    offsets = np.searchsorted(cell[used], np.arange(cells + 1))
    for large in np.flatnonzero(np.diff(offsets) > SORT_FROM):
        rows = used[offsets[large] : offsets[large + 1]]
        rows[:] = rows[np.argsort(x[rows])]
    out = np.full((OUTPUTS, cells), np.nan)
    stimuli, hits, totals = (column[used].astype(np.float64) for column in (x, chose, n))
    fit_all(stimuli, hits, totals, offsets, np.full(cells, lapse, dtype=np.float64), firth, intervals, out)
    return Curves(out[0].astype(np.int64), out[1].astype(np.int64), out[2], out[3], out[4] == 1, *out[5:])


def curve(x: ArrayLike, boundary: ArrayLike, slope: ArrayLike, lapse: ArrayLike = 0.0) -> Floats:
    """The probability of the second category at `x`."""
    distance = np.subtract(x, boundary)
    with np.errstate(invalid="ignore"):  # an infinite slope, at the boundary itself
        eta = np.where(distance == 0, 0.0, np.multiply(slope, distance))
    return 0.5 + np.subtract(1, lapse) * (expit(eta) - 0.5)
