"""Each observed effect against the same effect in studies simulated from a fitted model."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd
from scipy import special

from semicat.arrays import Floats
from semicat.checks.answers import Rerun, draw_answers
from semicat.checks.effects import ETA, D, Effect, G, Study, effects_of
from semicat.checks.people import simulated_people
from semicat.fitting.data import Data
from semicat.fitting.fits import ModelFit
from semicat.seeds import derive, generator
from semicat.settings.dataset import Dataset
from semicat.trials import Trials

COLUMNS = [
    *("model", "kind", "effect", "measure", "observed", "simulated_studies", "simulated_center"),
    *("simulated_low", "simulated_high", "missed_below", "missed_above", "p", "p_corrected", "status"),
]
WITHIN, MISSED, ABSENT = "ok", "missed", "not produced"
ALPHA = 0.05
SURE = 2.5
"""How many Monte Carlo errors must lie between a statistic and its limit for the outcome to be settled."""
MOST_BATCHES = 8

Transform = Callable[[Floats], Floats]


def _eta_to_normal(eta: Floats) -> Floats:
    return np.cbrt(eta / np.maximum(1 - eta, 1e-12))


def _eta_from_normal(root: Floats) -> Floats:
    return 1 - 1 / (1 + np.maximum(root, 0) ** 3)


NEAR_NORMAL: dict[str, tuple[Transform, Transform]] = {
    ETA: (_eta_to_normal, _eta_from_normal),
    G: (np.cbrt, lambda root: np.maximum(root, 0) ** 3),
    D: (np.arcsinh, np.sinh),
}
"""To a scale on which a statistic is about normal, and back. F and G take Wilson and Hilferty's cube root."""


def simulate_studies(
    fit: ModelFit, trials: Trials, data: Data, dataset: Dataset, count: int, seed: int, batch: int = 0
) -> list[Study]:
    """`count` studies with new people on the same sequences, who answer on the same trials."""
    seed = derive(seed, "checks", fit.name, batch)
    rerun, cast, rows = Rerun.of(trials), simulated_people(fit, data, seed), np.arange(len(data.counts))

    def study(random: np.random.Generator) -> Study:
        chosen = data.per_row(random.integers(len(cast), size=len(data.names)))
        return effects_of(rerun.answered(draw_answers(data, cast[chosen, rows], random)), dataset, rough=True)

    return [study(generator(seed, "study", number)) for number in range(count)]


def check_model(
    model: str, observed: Study, batch: Callable[[int], list[Study]], settle: bool
) -> tuple[pd.DataFrame, list[Study]]:
    """The model's rows and its simulated studies. `batch` simulates some, with new people for each number.

    With `settle`, batches are added until other random numbers would not change whether it misses anything.
    """
    studies: list[Study] = []
    for number in range(MOST_BATCHES if settle else 1):
        studies += batch(number)
        table = compare_effects(model, observed, studies)
        if is_settled(table):
            break
    return table, studies


def is_settled(table: pd.DataFrame) -> bool:
    """Whether one of a model's statistics is surely missed, or all are surely met."""
    if (table["status"] == ABSENT).any():
        return True
    count, tail = table["simulated_studies"], ALPHA / 2 / len(table)
    distance, limit = -special.stdtrit(count - 1, table["p"].clip(1e-30) / 2), -special.ndtri(tail)
    noise = SURE * np.sqrt((1 + limit**2 / 2) / count)  # from the simulated studies' mean and SD
    missed = distance > noise - special.stdtrit(count - 1, tail)
    return bool(missed.any() or (distance < limit - noise).all())


def compare_effects(model: str, observed: Study, simulated: Sequence[Study]) -> pd.DataFrame:
    """A row per effect that the data have.

    Bonferroni's correction runs over all rows. Unlike Holm's it gives limits that a figure can show.
    """
    effects = {effect: value for effect, value in observed.effects.items() if np.isfinite(value)}
    rows = []
    for effect, value in effects.items():
        values = np.array([study.effects.get(effect, np.nan) for study in simulated])
        rows.append((model, *effect, value, *_range(effect, value, values, len(effects))))
    table = pd.DataFrame(rows, columns=COLUMNS[:-2]).astype({"p": float})
    table["p_corrected"] = (table["p"] * len(table)).clip(upper=1)
    table["status"] = np.select([table["p"].isna(), table["p_corrected"] < ALPHA], [ABSENT, MISSED], WITHIN)
    return table


def _range(effect: Effect, observed: float, values: Floats, checks: int) -> tuple[float, ...]:
    """How many studies have the effect, its center, its prediction interval plain and corrected, and p.

    A t distribution, and not ranks, so that a few dozen studies can give a p small enough to be corrected.
    """
    forth, back = NEAR_NORMAL.get(effect.kind, (np.asarray, np.asarray))
    found = forth(values[np.isfinite(values)])
    count = len(found)
    if count < max(len(values) / 4, 2):
        return count, *[np.nan] * 6
    mean = found.mean()
    # Where every study gives one value, it is met or missed up to rounding.
    error = max(found.std(ddof=1) * np.sqrt(1 + 1 / count), 1e-9 * (abs(mean) or 1))
    p = 2 * special.stdtr(count - 1, -abs(forth(np.array(observed)) - mean) / error)
    plain, corrected = special.stdtrit(count - 1, 1 - ALPHA / 2 / np.array([1, checks]))
    return count, *back(mean + error * np.array([0, -plain, plain, -corrected, corrected])), float(p)
