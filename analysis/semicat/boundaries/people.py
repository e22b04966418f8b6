"""A boundary per person and cell, each with its status."""

import math
from typing import Any

import numpy as np
import pandas as pd

from semicat.arrays import Bools, Floats, Ints
from semicat.boundaries.cells import Answers, cell_codes, cell_levels, person_codes, shape_of
from semicat.boundaries.firth import Curves, fit_curves
from semicat.boundaries.shape import rises_and_falls
from semicat.settings.boundaries import BoundarySettings
from semicat.trials import Trials

STATUSES = {
    "too_few": "too few answers or stimuli to fit",
    "one_response": "the same answer on every trial",
    "not_monotonic": "answers that both rise and fall with the stimulus",
    "reversed": "a curve that runs against the majority's",
    "out_of_range": "a boundary beyond the stimuli shown",
}
"""Why a fit is not `ok`. A cell gets the first that applies."""

LAPSES = np.linspace(0, 0.3, 31)
"""The rates among which `lapse: fit` chooses."""


def person_cells(trials: Trials) -> Ints:
    """(rows,) each trial's row in the table of boundaries, or -1."""
    within = cell_codes(trials.table, trials.within)
    return np.where(
        within < 0, -1, person_codes(trials) * math.prod(shape_of(trials.table, trials.within)) + within
    )


def _cells(trials: Trials) -> tuple[dict[str, Any], Ints, int]:
    """The table's first columns, each trial's row in it, and the number of rows per person."""
    people = trials.people()[["participant", *trials.between]].head(0 if trials.aggregated else None)
    each = math.prod(shape_of(trials.table, trials.within))
    rows = np.arange(len(people) * each)
    keys = {name: people[name].array.take(rows // each) for name in people}
    cell = np.full(len(trials.table), -1) if trials.aggregated else person_cells(trials)
    return keys | dict(cell_levels(trials.table, trials.within, rows % each)), cell, each


def fit_people(
    trials: Trials, answers: Answers, settings: BoundarySettings, intervals: bool = True
) -> pd.DataFrame:
    """A row per participant and within cell, empty cells too, in the order of `trials.people()`."""
    keys, cell, each = trials.once(_cells)
    cells = len(keys["participant"])
    lapse = _best_lapses(answers, cell, cells // each, each) if settings.lapse == "fit" else settings.lapse
    firth = settings.method == "firth"
    fit = fit_curves(
        answers.x, answers.chose, answers.n, cell, cells, firth=firth, lapse=lapse, intervals=intervals
    )
    status = statuses(fit, settings.min_trials, rises_and_falls(answers, cell, cells))
    shown = np.where(status == "too_few", np.nan, 1.0)
    return pd.DataFrame(
        {
            **keys,
            "n_trials": fit.n,
            "boundary": fit.boundary * shown,
            "slope": fit.slope * shown,
            "ci_low": fit.ci_low * shown,
            "ci_high": fit.ci_high * shown,
            "separated": fit.separated,
            "status": pd.array(status, dtype="str"),
            "lapse": np.full(cells, lapse),
            "n_second": fit.chose,
            "stimulus_low": fit.low,
            "stimulus_high": fit.high,
        }
    )


def statuses(fit: Curves, min_trials: int, bent: Bools, flat: Bools | None = None) -> np.ndarray:
    """`ok`, or a key of `STATUSES`, for each curve. A `flat` one is `undetermined`."""
    flat = np.zeros(len(fit.n), dtype=bool) if flat is None else flat
    too_few = (fit.n < min_trials) | ~(fit.low < fit.high)
    fitted = ~too_few & ~np.isnan(fit.slope)
    against = np.sign(fit.slope) * majority_direction(fit.slope[fitted & ~flat & ~bent]) < 0
    causes = {"too_few": too_few, "one_response": ~fitted, "not_monotonic": bent, "undetermined": flat}
    causes |= {"reversed": against, "out_of_range": ~_inside(fit.boundary, fit.low, fit.high)}
    return np.select(list(causes.values()), list(causes), "ok")


def _inside(boundary: Floats, low: Floats, high: Floats) -> Bools:
    margin = 1e-9 * (high - low)  # a boundary on an end point is in range, whatever the rounding
    return np.asarray((low - margin <= boundary) & (boundary <= high + margin))


def overlooking(table: pd.DataFrame, shape: bool, direction: bool) -> pd.Series:
    """The fits' statuses, were a faulty `shape` or `direction` no fault."""
    if not (shape or direction):
        return table["status"]
    slope, *places = table[["slope", "boundary", "stimulus_low", "stimulus_high"]].to_numpy().T
    status, inside = table["status"], _inside(*places)
    if shape:
        along = slope * majority_direction(slope[status == "ok"]) > 0
        status = status.mask((status == "not_monotonic") & (along | direction) & inside, "ok")
    if direction:
        status = status.mask((status == "reversed") & inside, "ok").replace("reversed", "out_of_range")
    return status


def against_majority(table: pd.DataFrame) -> Bools:
    """The fits that are `reversed`, or would be without the test of their shape."""
    slope, status = table["slope"].to_numpy(), table["status"].to_numpy()
    against = slope * majority_direction(slope[status == "ok"]) < 0
    return np.asarray((status == "reversed") | ((status == "not_monotonic") & against))


def unbounded(table: pd.DataFrame) -> Bools:
    """The fits that are `ok` although their slope cannot be told from zero."""
    return ((table["status"] == "ok") & np.isinf(table["ci_low"])).to_numpy()


def majority_direction(slopes: Floats) -> float:
    """1 if most curves rise and -1 if most fall. In a tie the steepest decides."""
    if len(slopes) == 0:
        return 1.0
    return float(np.sign(np.sign(slopes).sum() or slopes[np.abs(slopes).argmax()]))


def _best_lapses(answers: Answers, cell: Ints, people: int, each: int) -> Floats:
    """(cells,) the rate with the highest penalised likelihood over all of a person's cells."""
    objectives = [
        fit_curves(
            answers.x, answers.chose, answers.n, cell, people * each, lapse=rate, intervals=False
        ).objective.reshape(people, each)
        for rate in LAPSES
    ]
    return np.repeat(LAPSES[np.nansum(objectives, axis=2).argmax(axis=0)].round(2), each)
