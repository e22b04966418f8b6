"""Response time against the distance of a stimulus from the person's own boundary."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
import pandas as pd

from semicat.arrays import Floats
from semicat.boundaries.cells import Answers, cell_codes, cell_levels
from semicat.boundaries.people import person_cells
from semicat.boundaries.summary import mean_over_people
from semicat.trials import Trials

BINS = 8
FEWEST_TIMES = 5
COLUMNS = ["boundary_distance", "n_people", "median_rt", "ci_low", "ci_high"]


@dataclass(frozen=True, eq=False)
class ResponseTimes:
    curves: pd.DataFrame
    """Per group and bin of distance, the mean of people's median times. A bin is named by its median."""
    correlations: Floats
    """Spearman's correlation of time with distance, for each person who has one."""
    left_out: int
    """Fitted answers with no time, or in a cell whose fit is not `ok`."""


def response_times(trials: Trials, answers: Answers, boundaries: pd.DataFrame) -> ResponseTimes:
    """Medians and ranks need no trimming of slow answers. The bins hold about equally many answers."""
    nothing = ResponseTimes(pd.DataFrame(columns=[*trials.between, *COLUMNS]), np.empty(0), 0)
    if "rt" not in trials.table or boundaries.empty:
        return nothing
    cell = person_cells(trials)
    boundary = boundaries["boundary"].where(boundaries["status"] == "ok").to_numpy()
    timed = pd.DataFrame({"distance": np.abs(answers.x - boundary[cell]), "rt": trials.table["rt"]})
    fitted = (cell >= 0) & (answers.n > 0)
    used = fitted & timed.notna().all(axis=1).to_numpy()
    if not used.any():
        return nothing
    timed, person = timed[used], answers.person[used]

    bins = np.searchsorted(np.quantile(timed["distance"], np.arange(1, BINS) / BINS), timed["distance"])
    medians = timed["rt"].groupby([person, bins]).median().rename("median_rt")
    who, where = (medians.index.get_level_values(level).to_numpy() for level in (0, 1))
    group, where, means = mean_over_people(medians, cell_codes(trials.people(), trials.between)[who], where)
    middles = timed["distance"].groupby(bins).median().loc[where].to_numpy()
    curves = cell_levels(trials.table, trials.between, group).assign(boundary_distance=middles).join(means)

    n = np.bincount(person)
    # Ranking sorts all the rows that it is given, so it gets a few hundred people at a time.
    cuts = np.unique(np.searchsorted(person, [*range(0, len(n), 200), len(n)]))
    ranks = [timed.iloc[i:j].groupby(person[i:j]).rank().to_numpy() for i, j in pairwise(cuts)]
    a, b = np.concatenate(ranks).T - (n[person] + 1) / 2
    scale = np.sqrt(np.bincount(person, a * a) * np.bincount(person, b * b))
    enough = (n >= FEWEST_TIMES) & (scale > 0)
    return ResponseTimes(
        curves, np.bincount(person, a * b)[enough] / scale[enough], int((fitted & ~used).sum())
    )
