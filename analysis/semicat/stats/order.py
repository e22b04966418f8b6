"""What came before each trial, where the order of the trials is known."""

import numpy as np

from semicat.arrays import Bools, Floats
from semicat.boundaries.cells import Answers
from semicat.boundaries.people import person_cells
from semicat.models.kernels.compiling import kernel
from semicat.trials import Trials

FEWEST_TRIALS = 8
"""Fewer trials in a cell can look sorted by chance."""


def follows_a_trial(answers: Answers) -> Bools:
    return np.append(False, answers.person[1:] == answers.person[:-1])


def previous_answers(trials: Trials, follows: Bools) -> Floats:
    """1 after an answer in the second category, -1 after one in the first, and else 0."""
    last = np.roll(trials.table["response"].cat.codes.to_numpy(), 1)
    return np.where(follows & (last >= 0), 2.0 * last - 1, 0.0)


@kernel
def running_means(values: Floats, counted: Bools, follows: Bools, rate: float, start: float) -> Floats:
    """For each trial, the running mean of the `counted` values from two trials back and earlier."""
    means, level, lagged = np.empty(len(values)), start, start
    for t in range(len(values)):
        if not follows[t]:
            level = lagged = start
        means[t], lagged = lagged, level
        if counted[t]:
            level += rate * (values[t] - level)
    return means


def is_sorted(trials: Trials, answers: Answers) -> bool:
    """Whether most people's trials stand in order of the stimulus or of the answer, cell by cell.

    The file was then sorted, or the stimuli were shown in series. Either way the effect of the trial before
    cannot be told from that of the stimulus.
    """
    used = answers.n > 0
    cell = person_cells(trials)[used]
    inside = (cell[1:] == cell[:-1]) & (cell[1:] >= 0)
    place = cell[1:][inside]
    for values in (answers.x[used], answers.chose[used]):
        steps = np.diff(values)[inside]
        rises, falls = np.bincount(place, steps > 0), np.bincount(place, steps < 0)
        telling = (np.bincount(place) >= FEWEST_TRIALS - 1) & (rises + falls > 0)
        if 2 * np.sum(telling & (np.minimum(rises, falls) == 0)) > telling.sum():
            return True
    return False
