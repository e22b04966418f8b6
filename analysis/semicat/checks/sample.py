"""A random sample of a large dataset's people, which bounds the cost of simulating it many times."""

from dataclasses import replace

import numpy as np

from semicat.arrays import Ints
from semicat.fitting.data import Data, rows_of, subset
from semicat.fitting.folds import DEAL
from semicat.fitting.intervals import FEWEST_PEOPLE
from semicat.seeds import derive
from semicat.trials import Trials


def sample_people(data: Data, most_trials: int, fewest: int = FEWEST_PEOPLE) -> Ints:
    """People with about `most_trials` trials in all: the same share of each condition, chosen by name."""
    share = most_trials / len(data.counts)
    if share >= 1 or data.pooled.any():
        return np.arange(len(data.names))
    order = np.argsort([derive(DEAL, "sample", name) for name in data.names], kind="stable")
    groups = (order[data.condition[order] == condition] for condition in np.unique(data.condition))
    return np.sort(np.concatenate([g[: max(fewest, round(share * len(g)))] for g in groups]))


def data_of(data: Data, people: Ints) -> Data:
    """The part of `data` that is about `people`. Stimuli keep the whole dataset's scale."""
    if len(people) == len(data.names):
        return data
    seen, sequence = np.unique(data.sequence[people], return_inverse=True)
    return replace(
        data,
        sequences=subset(data.sequences, seen),
        counts=data.counts[rows_of(data.offsets, people)],
        offsets=np.concatenate([[0], np.cumsum(np.diff(data.offsets)[people])]),
        names=tuple(data.names[i] for i in people),
        sequence=sequence,
        origin=data.origin[people],
        condition=data.condition[people],
        headcounts=data.headcounts[people],
    )


def trials_of(trials: Trials, people: Ints) -> Trials:
    table = trials.table.iloc[rows_of(trials.offsets(), people)].reset_index(drop=True)
    return replace(trials, table=table)
