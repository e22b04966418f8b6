"""Where a model gives an answer some probability, how often is that answer given?"""

import numpy as np
import pandas as pd
from scipy import special

from semicat.arrays import Bools, Floats, Ints
from semicat.fitting.comparison import Comparison
from semicat.fitting.data import rows_of
from semicat.fitting.fits import ModelFit, predict, run_seeds
from semicat.fitting.intervals import FEWEST_PEOPLE

COLUMNS = ["bin_low", "bin_high", "n", "n_effective", "predicted", "observed", "ci_low", "ci_high"]


def tested_predictions(result: Comparison, fit: ModelFit) -> tuple[Floats, Floats]:
    """(rows, categories) the probabilities and the answers that the verdict's measure scores.

    Each held-out answer has the prediction of the fit that never saw it. Counts are judged by AIC, which
    scores all of them.
    """
    data, split = result.data, result.verdict.measure
    if split not in result.splits:
        return fit.probabilities, data.counts
    probabilities, counts = fit.probabilities.copy(), np.zeros_like(data.counts)
    for fold in (fold for fold in result.folds if fold.split == split):
        own = fit.by_fold[(fit.by_fold["split"] == split) & (fit.by_fold["fold"] == fold.number)]
        values = {**fit.values, **dict(zip(own["parameter"], own["estimate"], strict=True))}
        test = fold.test(data)
        people = np.flatnonzero(data.per_person(test))
        start = data.anchored_by(fold.train(data))
        runs = (predict(fit.spec, values, start, seed, people) for seed in run_seeds(fit.seed, fit.runs))
        probabilities[rows_of(data.offsets, people)] = sum(runs) / fit.runs
        counts += test
    return probabilities, counts


def calibrate(
    probabilities: Floats, counts: Floats, person: Ints, headcounts: Ints | None = None, bins: int = 10
) -> pd.DataFrame:
    """A row per bin of predicted probability that holds answers. `person` is (rows,), counted from 0.

    With two categories the prediction is that for the second. With more, every category's is one. The
    interval is Korn and Graubard's: Clopper and Pearson's, for the number of independent answers that would
    vary as much as these do between people. `headcounts` says how many people each "person" stands for.
    """
    answers = counts.sum(axis=1)
    first = 1 if counts.shape[1] == 2 else 0
    predicted, chosen = probabilities[:, first:], counts[:, first:]
    people = int(person.max()) + 1
    headcounts = np.ones(people, dtype=np.int64) if headcounts is None else headcounts
    cell = (np.minimum((predicted * bins).astype(np.int64), bins - 1) * people + person[:, None]).ravel()
    sizes, expected, hits = (
        np.bincount(cell, np.broadcast_to(part, chosen.shape).ravel(), bins * people).reshape(bins, people)
        for part in (answers[:, None], answers[:, None] * predicted, chosen)
    )
    rows = []
    for number in np.flatnonzero(sizes.any(axis=1)):
        present: Bools = sizes[number] > 0
        n, share = sizes[number].sum(), hits[number].sum() / sizes[number].sum()
        misses = (hits[number] - expected[number])[present]
        effective = _effective(sizes[number, present].astype(float), misses, headcounts[present], share)
        limits = _lowest(share, effective), 1 - _lowest(1 - share, effective)
        rows.append(
            (
                number / bins,
                (number + 1) / bins,
                int(n),
                effective,
                expected[number].sum() / n,
                share,
                *limits,
            )
        )
    return pd.DataFrame(rows, columns=COLUMNS)


def _lowest(share: float, answers: float) -> float:
    """Clopper and Pearson's lower 95% limit."""
    return float(special.betaincinv(share * answers, (1 - share) * answers + 1, 0.025)) if share > 0 else 0.0


def _effective(sizes: Floats, misses: Floats, headcounts: Ints, share: float) -> float:
    """How many independent answers one bin is worth. The arrays have an entry per person in it."""
    n, people = sizes.sum(), len(sizes)
    if people < FEWEST_PEOPLE or (headcounts > 1).any():
        # The spread between people is unknown, so one person's answers are taken to be perfectly correlated.
        return float(n**2 / (sizes**2 / np.minimum(headcounts, sizes)).sum())
    variance = ((misses - sizes * misses.sum() / n) ** 2).sum() / n**2 * people / (people - 1)
    effective = share * (1 - share) / variance if variance > 0 and 0 < share < 1 else n
    return float(
        min(effective * (special.stdtrit(n - 1, 0.975) / special.stdtrit(people - 1, 0.975)) ** 2, n)
    )


def calibration_error(table: pd.DataFrame) -> dict[str, float]:
    """The mean gap between predicted and observed, and the gap that a perfect model would show by chance."""
    predicted, gap = table["predicted"], (table["observed"] - table["predicted"]).abs()
    noise = np.sqrt(2 / np.pi * predicted * (1 - predicted) / table["n_effective"])
    return {
        "error": np.average(gap, weights=table["n"]),
        "error_by_chance": np.average(noise, weights=table["n"]),
        "bins": len(table),
        "bins_off": int((~predicted.between(table["ci_low"], table["ci_high"])).sum()),
    }
