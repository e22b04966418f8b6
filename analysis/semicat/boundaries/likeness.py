"""Whether cells whose boundaries are compared were given like stimuli.

Guesses flatten a fitted curve, and where the stimuli lie unevenly about the boundary they move its midpoint
too. With two modes it moves toward the trough, in people who learn nothing as in people who learn from them.
"""

from typing import NamedTuple

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.boundaries.cells import Answers

UNLIKE = 0.25
"""The gap between two cells' mean stimuli that is worth a caution, in SDs of the stimuli within cells."""


class Unlike(NamedTuple):
    cells: Ints
    """The cell with the lowest mean stimulus, and that with the highest."""
    means: Floats


def unlike_stimuli(answers: Answers, cell: Ints) -> Unlike | None:
    """`cell` is each trial's, or -1."""
    used = (cell >= 0) & (answers.n > 0)
    if not used.any():
        return None
    x, n = answers.x[used], answers.n[used]
    cells, place = np.unique(cell[used], return_inverse=True)
    means = np.bincount(place, n * x) / np.bincount(place, n)
    sd = np.sqrt(np.average((x - means[place]) ** 2, weights=n))
    ends = [means.argmin(), means.argmax()]
    return Unlike(cells[ends], means[ends]) if np.ptp(x) and np.ptp(means) > UNLIKE * sd else None
