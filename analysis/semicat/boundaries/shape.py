"""Lack of fit: answers that both rise and fall along the stimulus, which no single boundary describes.

A cell's stimuli are cut into three stretches, in every way that up to ten bins allow. The shape is bent if,
for some cut, the middle stretch lies plainly below both outer ones, or plainly above both.
"""

import itertools

import numpy as np
from scipy.special import xlogy

from semicat.arrays import Bools, Floats, Ints
from semicat.boundaries.cells import Answers

MOST_BINS, FEWEST_IN_A_BIN = 10, 3
CRITICAL_G = 10.83
"""Of each of the two likelihood-ratio tests: p = .001, which leaves room for the search over cuts."""
SMALLEST_GAP = 0.25
"""Between two stretches' shares. With many answers, a slight dip is reliable and harms no boundary."""
_EDGES = np.array([(0, *cuts, MOST_BINS) for cuts in itertools.combinations(range(1, MOST_BINS), 2)])


def rises_and_falls(answers: Answers, cell: Ints, cells: int) -> Bools:
    """(cells,) `cell` is each trial's, or -1."""
    n, chose = (np.pad(part.cumsum(axis=1), [(0, 0), (1, 0)]) for part in _bins(answers, cell, cells))
    sizes, hits = (np.diff(part[:, _EDGES]) for part in (n, chose))
    gaps = np.diff(hits / np.where(sizes > 0, sizes, np.nan))
    first, second = gaps[..., 0], gaps[..., 1]
    suspects = np.nonzero((first * second < 0) & (np.minimum(abs(first), abs(second)) >= SMALLEST_GAP))
    sizes, hits = sizes[suspects], hits[suspects]
    apart = _log_likelihood(hits, sizes)
    joined = _log_likelihood(hits[:, 1:] + hits[:, :-1], sizes[:, 1:] + sizes[:, :-1])
    plain = (2 * (apart[:, 1:] + apart[:, :-1] - joined) > CRITICAL_G).all(axis=1)
    return np.isin(np.arange(cells), suspects[0][plain])


def _log_likelihood(hits: Floats, n: Floats) -> Floats:
    return np.asarray(xlogy(hits, hits / n) + xlogy(n - hits, 1 - hits / n))


def _bins(answers: Answers, cell: Ints, cells: int) -> tuple[np.ndarray, np.ndarray]:
    """(cells, bins) the answers and the second answers. Bins hold about equally many distinct stimuli."""
    rows = np.flatnonzero((cell >= 0) & (answers.n > 0))
    rows = rows[np.argsort(answers.x[rows])]
    rows = rows[np.argsort(cell[rows].astype(np.min_scalar_type(cells)), kind="stable")]  # by radix, if few
    cell, x, n = cell[rows], answers.x[rows], answers.n[rows]
    new = (np.diff(cell, prepend=-1) > 0) | (np.diff(x, prepend=np.nan) != 0)
    distinct = np.bincount(cell[new], minlength=cells)
    rank = new.cumsum() - 1 - (distinct.cumsum() - distinct)[cell]
    bins = np.clip(np.bincount(cell, n, cells) // FEWEST_IN_A_BIN, 1, MOST_BINS).astype(np.int64)
    place = cell * MOST_BINS + rank * bins[cell] // distinct[cell]
    sizes, hits = (np.bincount(place, part, cells * MOST_BINS) for part in (n, answers.chose[rows]))
    return sizes.reshape(cells, MOST_BINS), hits.reshape(cells, MOST_BINS)
