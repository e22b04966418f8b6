"""What can be said of a dataset without fitting a model: its size, and all that is wrong with it.

The checks that few datasets need import their own code, which would otherwise be a third of the time.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Any

from semicat.accuracy.analysis import checked_scores
from semicat.api.job import load_trials
from semicat.checks.generators import check_ranges
from semicat.errors import InputError, refuse
from semicat.fitting.compare import check_models
from semicat.fitting.data import Data
from semicat.fitting.specs import specs_of
from semicat.ingest.download import at_hand
from semicat.report.apa import count, percent
from semicat.report.labels import presentation_problems
from semicat.rt_confidence.analysis import checked_values
from semicat.seeds import derive
from semicat.settings.dataset import Dataset
from semicat.settings.search import estimates_problems
from semicat.stats.design import check_design
from semicat.study import Study
from semicat.trials import Trials

CELLS_SHOWN = 40
_PLAN_TRIES = 5


@dataclass
class Inspection:
    facts: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)

    def attempt(self, check: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return check(*arguments)
        except InputError as error:
            self.problems += error.problems
            return None


def inspect_dataset(study: Study, name: str) -> Inspection:
    """The working directory is the study folder."""
    if name in study.broken:
        return Inspection(problems=list(study.broken[name].problems))
    found, dataset = Inspection(), study.datasets[name]
    if dataset.download and not found.attempt(at_hand, dataset.download, name, study.root):
        found.facts.append("Not downloaded yet, so only its dataset file was checked.")
    elif trials := found.attempt(load_trials, dataset, name, derive(study.config.seed, name)):
        found.facts += [_size(trials, dataset.kind), *_cells(trials), *trials.remarks, *_excluded(trials)]
        found.doubts += trials.doubts
        found.problems += presentation_problems(trials, dataset)
        categorization = [check_design, checked_scores, checked_values, _check_models]
        for check in categorization if dataset.kind == "categorization" else [_check_generalization]:
            found.attempt(check, trials, dataset)
        if not found.problems:
            found.attempt(_check_plan, dataset, derive(study.config.seed, name))
            found.attempt(_check_search, study, dataset, derive(study.config.seed, name))
    found.problems = list(InputError(*found.problems).within(study.paths[name]).problems)
    return found


def _check_models(trials: Trials, dataset: Dataset) -> None:
    check_models(trials, dataset)
    if dataset.models and dataset.recovery.ranges:
        check_ranges(specs_of(dataset, Data.of(trials, dataset)), dataset.recovery)


def _check_generalization(trials: Any, dataset: Dataset) -> None:
    from semicat.generalization.families import models_of

    models_of(trials, dataset)


def _check_plan(dataset: Dataset, seed: int) -> None:
    """A test can fail in one simulated study, so a name is unknown only if several of the largest lack it."""
    plan = dataset.plan
    if not (plan and plan.tests):
        return
    from semicat.planning.power import unknown_tests
    from semicat.planning.tests import has_tests, run_tests
    from semicat.simulate.trials import Simulator

    simulator, names = Simulator(dataset, seed), dict[str, None]()
    for number in range(_PLAN_TRIES if has_tests(dataset) else 0):
        (trials,) = simulator.nested(derive(seed, "check", number), plan.participants[-1:])
        names |= dict.fromkeys(outcome.test for outcome in run_tests(trials, dataset, number)[0])
        if names.keys() >= set(plan.tests):
            break
    refuse(unknown_tests(plan, list(names)))


def _check_search(study: Study, dataset: Dataset, seed: int) -> None:
    if dataset.search:
        from semicat.search.result import check_search

        check_search(dataset, seed)
        refuse(estimates_problems(dataset, study.datasets))


def _size(trials: Trials, kind: str) -> str:
    parts = [trials.description, count(len(trials.table), "trial")]
    if kind == "categorization":
        parts += [f"{percent(float((trials.labels() >= 0).mean()), 1)} labeled"]
        parts += [count(int(trials.counts().sum()), "scored answer")]
    return ", ".join(parts) + "."


def _excluded(trials: Trials) -> Iterator[str]:
    left = trials.exclusions
    for person, reason in left[["participant", "reason"]].head(CELLS_SHOWN).itertuples(index=False):
        yield f"Excluded {person}: {reason}"
    if len(left) > CELLS_SHOWN:
        yield f"... and {len(left) - CELLS_SHOWN:,} more exclusions."


def _cells(trials: Trials) -> Iterator[str]:
    if trials.between:
        people = trials.people().assign(_people=trials.headcounts())
        sizes = people.groupby(list(trials.between), observed=True)["_people"].sum().reset_index()
        for *levels, size in sizes.head(CELLS_SHOWN).itertuples(index=False):
            place = ", ".join(f"{f} = {level}" for f, level in zip(trials.between, levels, strict=True))
            yield f"{place}: {count(size, 'simulated ' * trials.simulated + 'participant')}"
        if len(sizes) > CELLS_SHOWN:
            yield f"... and {len(sizes) - CELLS_SHOWN} more conditions."
    for factor in trials.within:
        sizes = trials.table.groupby([factor, "participant"], observed=False).size().groupby(factor)
        for level, low, high in sizes.agg(["min", "max"]).head(CELLS_SHOWN).itertuples():
            yield f"{factor} = {level}: {low:,}{f' to {high:,}' if high > low else ''} trials each"
