"""Keeping curves that run against the majority's in the tests."""

from dataclasses import replace

import numpy as np
import pandas as pd

from semicat.arrays import Bools
from semicat.boundaries.cells import Answers
from semicat.boundaries.people import person_cells
from semicat.trials import Trials


def mirrored(trials: Trials, answers: Answers, fits: Bools) -> tuple[Trials, Answers]:
    """With the two answers swapped in `fits`, which are rows of the table of boundaries.

    The mixed model's curves all run one way. Swapping turns a curve round and leaves its boundary in place.
    """
    if not fits.any():
        return trials, answers
    swapped = np.append(fits, False)[person_cells(trials)]
    response = trials.table["response"]
    codes = response.cat.codes.to_numpy()
    codes = np.where(swapped & (codes >= 0), 1 - codes, codes)
    table = trials.table.assign(response=pd.Categorical.from_codes(codes, dtype=response.dtype))
    chose = np.where(swapped, answers.n - answers.chose, answers.chose)
    return replace(trials, table=table), replace(answers, chose=chose)
