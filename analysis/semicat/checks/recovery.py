"""Would the comparison find the truth? Studies are simulated from each model, and fitted by all."""

from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from semicat.checks import tallies
from semicat.checks.answers import Rerun
from semicat.checks.effects import simulable
from semicat.checks.generators import Generator, fitted_generators
from semicat.checks.refit import Refit, Refitter
from semicat.checks.sample import data_of, sample_people, trials_of
from semicat.fitting.comparison import Comparison
from semicat.fitting.data import Data
from semicat.fitting.specs import Spec
from semicat.job import Job
from semicat.seeds import derive
from semicat.settings.dataset import Dataset
from semicat.settings.recovery import RecoverySettings
from semicat.stats.analysis import unlabeled_effect
from semicat.trials import Trials

VERDICTS = ["generator", "replication", "best", "named", "unlabeled"]
ESTIMATES = [
    "generator",
    "replication",
    "model",
    "parameter",
    "scale",
    "true",
    "estimate",
    "ci_low",
    "ci_high",
]


@dataclass(frozen=True, eq=False)
class Recovery:
    """docs/checks.md describes each table."""

    settings: RecoverySettings
    replications: int
    specs: Mapping[str, Spec]
    measure: str
    """What the verdicts rest on."""
    verdicts: pd.DataFrame
    """Per study: the model that scores best, whether the verdict names it, and its answer on learning."""
    estimates: pd.DataFrame
    ranges: pd.DataFrame
    """Of the true values: generator, parameter, true_low, true_high."""
    people: int
    all_people: int
    """`people` is fewer if a sample of the sequences was used."""
    pooled: bool
    differing: bool

    @property
    def base_models(self) -> list[str]:
        return list(dict.fromkeys(spec.base_model for spec in self.specs.values()))

    @cached_property
    def models(self) -> pd.DataFrame:
        return tallies.confusion(self.verdicts, self.specs)

    @cached_property
    def unlabeled(self) -> pd.DataFrame:
        return tallies.learning(self.verdicts, self.specs)

    @cached_property
    def parameters(self) -> pd.DataFrame:
        return tallies.accuracy(self.estimates)

    def tables(self) -> dict[str, pd.DataFrame]:
        tables = {
            "recovery_models": self.models,
            "recovery_unlabeled": self.unlabeled,
            "recovery_parameters": self.parameters,
            "recovery_estimates": self.estimates,
        }
        return {name: table.assign(simulated=True) for name, table in tables.items()}


def recover(comparison: Comparison, dataset: Dataset, seed: int = 1, threads: int = 1) -> Recovery:
    """Recovery on the sequences that `comparison` was fitted to, around its estimates."""
    generators, count = fitted_generators(comparison.fits, dataset.recovery), dataset.recovery.replications
    dataset = dataset.model_copy(update={"fitting": comparison.settings})
    return run_recovery(generators, comparison.data, comparison.trials, dataset, count, seed, threads)


def run_recovery(
    generators: Sequence[Generator],
    everybody: Data,
    trials: Trials | None,
    dataset: Dataset,
    replications: int,
    seed: int,
    threads: int = 1,
    parameters: bool = True,
) -> Recovery:
    """Only the number of answers on each trial is taken from `everybody.counts`."""
    settings = dataset.recovery
    people = sample_people(everybody, settings.most_trials)
    data, rerun = data_of(everybody, people), Rerun.of(trials_of(trials, people)) if trials else None
    dataset = simulable(dataset)
    specs = {source.spec.name: source.spec for source in generators}
    refit = Refitter(list(specs.values()), data, dataset.fitting, seed)

    def replicate(task: tuple[Generator, int]) -> tuple[tuple, list[tuple]]:
        source, number = task
        key = (source.spec.name, number)
        truth, counts, expected = source.study(data, derive(seed, "recovery", *key))
        study = refit(counts, expected)
        measured = unlabeled_effect(rerun.answered(counts), dataset, rough=True) if rerun else None
        found = _estimates(study.fits[_recovered_by(source.spec, specs)], truth) if parameters else ()
        learning = measured.answer if measured and measured.basis else study.verdict.unlabeled
        outcome = (study.ranking.base_model, study.ranking.clear, learning)
        return (*key, *outcome), [(*key, *row) for row in found]

    tasks = [(source, number) for source in generators for number in range(1, replications + 1)]
    with ThreadPoolExecutor(threads) as pool:
        done = list((pool.map if threads > 1 else map)(replicate, tasks))
    ranges = [(g.spec.name, name, *ends) for g in generators for name, ends in g.ranges.items()]
    return Recovery(
        settings,
        replications,
        specs,
        refit.measure,
        pd.DataFrame([verdict for verdict, _ in done], columns=VERDICTS),
        pd.DataFrame([row for _, rows in done for row in rows], columns=ESTIMATES),
        pd.DataFrame(ranges, columns=["generator", "parameter", "true_low", "true_high"]),
        int(data.headcounts.sum()),
        int(everybody.headcounts.sum()),
        bool(data.pooled.any()),
        any(source.vary for source in generators),
    )


def _recovered_by(source: Spec, specs: Mapping[str, Spec]) -> str:
    """A supervised version's people are fitted with `w` free, if that can reach 0, so that 0 is recovered."""
    full = specs[source.base_model]
    lowest = [axis.parameter.low for axis in full.axes if axis.name == "w"] or full.grid.get("w", [np.nan])
    return full.name if min(lowest) == 0 else source.name


def _estimates(fit: Refit, truth: Mapping[str, float]) -> Iterator[tuple]:
    for row in fit.estimates[fit.estimates["status"] != "fixed"].itertuples():
        scale = "log" if row.scale == "log" else "linear"
        yield fit.name, row.parameter, scale, truth[row.parameter], row.estimate, row.ci_low, row.ci_high


def step(job: Job) -> Recovery:
    return recover(
        replace(job.load("fitting"), trials=job.load("trials")), job.dataset, job.seed, job.threads
    )
