from functools import cache

import numpy as np
import pandas as pd
import pytest
from pydantic import ValidationError
from scipy import stats

from checks.builders import experiment, fitted, learners, two_families, with_keys
from semicat.checks import tallies
from semicat.checks.design import design_generators, recover_design
from semicat.checks.generators import fitted_generators
from semicat.checks.lattice import STEPS, Lattice
from semicat.checks.recovery import recover, run_recovery
from semicat.checks.refit import Refitter
from semicat.checks.report.recovery import sections
from semicat.errors import InputError
from semicat.fitting import compare_models
from semicat.fitting.data import Data
from semicat.fitting.specs import specs_of
from semicat.fitting.surface import Exact
from semicat.report.blocks import Page
from semicat.report.render import write_page
from semicat.settings.recovery import CheckSettings, RecoverySettings
from semicat.simulate import simulate_trials

CLEAR = {"h": (0.5, 1), "n0": (0.5, 2), "w": (0.5, 1), "determinism": (1.5, 3), "lapse": (0, 0.05)}
"""True values at which the families differ and unlabeled trials matter."""


@cache
def recovered():
    _, result, dataset = two_families()
    return recover(result, with_keys(dataset, "recovery", replications=8, ranges=CLEAR))


@pytest.mark.slow
def test_the_generating_family_wins_where_the_design_can_tell():
    verdicts = recovered().verdicts
    right = verdicts["best"] == verdicts["generator"].str.removesuffix("_supervised")
    assert right[verdicts["generator"].isin(["exemplar", "prototype"])].all()
    assert not (verdicts["named"] & ~right).any()


@pytest.mark.slow
def test_people_who_ignore_unlabeled_trials_are_not_said_to_use_them():
    said = recovered().unlabeled.query("answer == 'yes'").set_index("generator")["n"]
    assert said[["exemplar_supervised", "prototype_supervised"]].sum() <= 1
    assert said["prototype"] == 8


@pytest.mark.slow
def test_parameters_are_recovered_and_their_intervals_cover():
    table = recovered().parameters
    bias = table[table["parameter"] == "bias"]
    assert bias["correlation"].median() > 0.8
    assert (bias["rmse"] < 0.35).all()  # guessing the middle of the true range would give 0.52
    assert 0.88 < table["coverage"].mean() <= 1
    supervised = recovered().estimates.query("generator == 'prototype_supervised' and parameter == 'w'")
    assert (supervised["model"] == "prototype").all() and (supervised["true"] == 0).all()
    assert supervised["estimate"].median() < 0.02


def test_a_design_without_unlabeled_trials_is_not_asked_about_them():
    design = experiment().simulate.model_dump(by_alias=True, exclude_defaults=True)
    design["blocks"] = [design["blocks"][0] | {"copies": 15}]
    dataset = experiment(simulate=design, within=[], windows={}, recovery={"plan_replications": 3})
    result = recover_design(simulate_trials(dataset, 1), dataset).recovery
    assert set(result.verdicts["unlabeled"]) == {"not tested"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("models", "tolerance"),
    [(["exemplar", "prototype"], 1.0), ([{"family": "rational", "options": {"particles": 8}}], 6.0)],
)
def test_a_refit_agrees_with_the_reports_own_fit(models, tolerance):
    fitting = {"splits": "participants", "people": False, "points": 32 if len(models) > 1 else 64}
    _, result, _ = fitted(experiment(models=models, fitting=fitting)) if len(models) == 1 else two_families()
    specs = [fit.spec for fit in result.fits.values()]
    study = Refitter(specs, result.data, result.settings, result.seed)(result.data.counts)
    fits = study.fits
    assert study.verdict.given(result.verdict.measured) == result.verdict
    assert study.ranking == result.verdict.ranking
    for name, fit in fits.items():
        held_out = (f.scores["participants"].by_person.sum() for f in (fit, result.fits[name]))
        assert next(held_out) == pytest.approx(next(held_out), abs=tolerance)
    if "prototype" in fits:
        ours, theirs = (
            f.estimates["estimate"].tolist() for f in (fits["prototype"], result.fits["prototype"])
        )
        assert ours == pytest.approx(theirs, rel=0.05, abs=0.01)


@pytest.mark.slow
def test_a_guided_refit_of_a_large_study_agrees_with_a_blind_one():
    """The blind one has the report's search. Supervised models cannot follow these people at all."""
    models = ["exemplar", "prototype", "equal_frequency"]
    dataset = experiment(participants=100, models=models, recovery={"ranges": CLEAR})
    data = Data.of(simulate_trials(dataset, 1), dataset)
    specs = specs_of(dataset, data)
    refit = Refitter(specs, data, dataset.fitting, 1)
    _, counts, expected = design_generators(dataset, specs, differing=False)[2].study(data, 1)
    guided, blind, leads = refit(counts, expected), refit(counts), refit.guide.leads(expected)
    assert guided.ranking == blind.ranking and guided.ranking.best == "prototype"
    assert guided.verdict.unlabeled == blind.verdict.unlabeled == "yes"
    assert leads["prototype_supervised"].hopeless and not leads["prototype"].hopeless
    for name, lead in leads.items():
        ours, theirs = (study.fits[name].scores["participants"].by_person.sum() for study in (guided, blind))
        assert ours == pytest.approx(theirs, abs=15 if lead.hopeless else 2)
    pd.testing.assert_frame_equal(guided.fits["prototype"].estimates, blind.fits["prototype"].estimates)


def test_a_small_study_is_not_guided():
    _, result, _ = two_families()
    assert Refitter([fit.spec for fit in result.fits.values()], result.data, result.settings, 1).guide is None


def test_the_lattice_is_exact_at_nodes_close_between_them_and_runs_each_once():
    _, result, _ = two_families()
    exact = Exact(result.fits["prototype"].spec, result.data, 0)
    lattice = Lattice(exact, 10**8)
    nodes = np.array([[0, 0], [20, 50], [STEPS, STEPS]]) / STEPS
    assert lattice.odds(nodes) == pytest.approx(exact.odds(nodes), abs=1e-9)
    point = np.array([0.4031, 0.6517])
    found, true = lattice.slopes(point), exact.slopes(point)
    errors = np.linalg.norm(found - true, axis=(1, 2)) / np.linalg.norm(true, axis=(1, 2))
    assert (errors < [0.002, 0.1, 0.1]).all()
    runs = lattice.node.cache_info().misses
    lattice.slopes(point + 1e-4)
    assert lattice.node.cache_info().misses == runs


@pytest.mark.slow
def test_results_depend_neither_on_threads_nor_on_the_number_of_replications():
    _, result, dataset = two_families()
    dataset = dataset.model_copy(update={"recovery": recovered().settings})
    generators = fitted_generators(result.fits, dataset.recovery)
    other = run_recovery(generators, result.data, result.trials, dataset, 2, seed=1, threads=3)
    for name in ("verdicts", "estimates"):
        first = getattr(recovered(), name).query("replication <= 2").reset_index(drop=True)
        pd.testing.assert_frame_equal(getattr(other, name), first, check_exact=True)


def test_true_values_lie_around_the_estimates_and_users_use_unlabeled_trials():
    _, result, _ = two_families()
    generators = {g.spec.name: g for g in fitted_generators(result.fits, RecoverySettings())}
    for name, (low, high) in generators["prototype"].ranges.items():
        assert low - 1e-9 <= result.fits["prototype"].values[name] <= high + 1e-9
    assert generators["exemplar"].ranges["w"][0] >= 0.05 - 1e-9
    assert generators["exemplar_supervised"].study(result.data, 1)[0]["w"] == 0
    whole = fitted_generators(result.fits, RecoverySettings(width=1))[0]
    assert whole.ranges["bias"] == (-3, 3)


@pytest.mark.slow
def test_differing_people_vary_as_fitted():
    _, result, _ = learners()
    source = fitted_generators(result.fits, RecoverySettings(people="differing"))[0]
    fit, random = result.fits["prototype"], np.random.default_rng(0)
    table = fit.people.population.set_index("parameter")
    assert source.study(result.data, 1).expected is None  # or a fold's start would know its held-out people
    biases = [source.vary({**fit.values, **table["median"]}, random)["bias"] for _ in range(2000)]
    expected = table.loc["bias", ["people_low", "people_high"]].tolist()
    assert np.quantile(biases, [0.025, 0.975]) == pytest.approx(expected, abs=0.12)
    with pytest.raises(InputError, match="differences between people were not fitted"):
        fitted_generators(two_families()[1].fits, RecoverySettings(people="differing"))


@pytest.mark.slow
def test_the_papers_grid_is_recovered_on_the_grid():
    trials, _, _ = learners()
    models = [{"family": "prototype", "parameters": {"n0": [0.5, 2, 8]}}]
    fitting = {"procedure": "grid", "people": False, "points": 32}
    dataset = experiment(models=models, fitting=fitting, recovery={"replications": 5, "width": 1})
    estimates = recover(compare_models(trials, dataset), dataset).estimates
    assert (
        estimates["model"] == estimates["generator"]
    ).all()  # w is 1, so a supervised version is fitted by itself
    assert estimates["true"].nunique() == 3
    assert estimates["estimate"].tolist() == estimates["true"].tolist()


@pytest.mark.slow
def test_a_plan_centers_each_family_on_the_designs_values():
    recovery = {"plan_models": ["exemplar", "prototype"], "plan_replications": 1, "width": 0}
    dataset = experiment(models=[], recovery=recovery)
    result = recover_design(simulate_trials(dataset, 1), dataset).recovery
    true = result.ranges.set_index(["generator", "parameter"])["true_low"]
    assert true["prototype"][["n0", "w", "determinism"]].tolist() == pytest.approx([1, 1, 2])
    assert true["exemplar"][["h", "determinism"]].tolist() == pytest.approx([0.6, 2])
    assert result.verdicts.set_index("generator").loc["prototype", "best"] == "prototype"


def test_tallies_agree_with_scipy():
    true = np.array([1.0, 2, 4, 8, 16])
    found = true * np.exp([0.1, 0.3, -0.1, 0.9, 0.0])
    rows = {"true": true, "estimate": found, "ci_low": found / 1.5, "ci_high": found * 1.5}
    keys = {"generator": "g", "model": "m", "parameter": "p", "scale": "log"}
    row = tallies.accuracy(pd.DataFrame(rows).assign(**keys)).iloc[0]
    errors = np.log(found / true)
    assert row["bias"] == pytest.approx(0.24)
    assert (row["bias_low"], row["bias_high"]) == pytest.approx(
        stats.ttest_1samp(errors, 0).confidence_interval()
    )
    assert row["correlation"] == pytest.approx(stats.spearmanr(true, found).statistic)
    wilson = stats.binomtest(4, 5).proportion_ci(method="wilson")
    assert (row["coverage"], row["coverage_low"], row["coverage_high"]) == pytest.approx((0.8, *wilson))
    for table in (
        recovered().models.groupby(["generator", "criterion"]),
        recovered().unlabeled.groupby("generator"),
    ):
        assert (table["n"].sum() == 8).all()


@pytest.mark.slow
def test_tables_and_page_call_the_people_simulated(tmp_path):
    assert all(table["simulated"].all() for table in recovered().tables().values())
    page = Page("Recovery", sections(recovered(), str), simulated=True)
    right = int(recovered().models.query("criterion == 'verdict' and correct")["n"].sum())
    assert f"names the right model in <b>{right} of 32</b> studies" in page.headlines[0]
    write_page(page, tmp_path / "page.html")
    assert "With 8 simulated studies per model, a correlation" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("ranges", "cause"),
    [({"nO": (1, 2)}, "no model fits such a parameter"), ({"bias": (0, 9)}, "fitted between -3 and 3")],
)
def test_a_range_that_cannot_be_used_is_refused(ranges, cause):
    with pytest.raises(InputError, match=cause):
        fitted_generators(two_families()[1].fits, RecoverySettings(ranges=ranges))


@pytest.mark.parametrize(
    ("group", "keys", "cause"),
    [
        (RecoverySettings, {"ranges": {"h": ["2", "1"]}}, "lower end"),
        (RecoverySettings, {"ranges": {"w": ["0", "1"]}}, "above 0"),
        (CheckSettings, {"studies": "5"}, "at least 20"),
    ],
)
def test_bad_settings_name_their_cause(group, keys, cause):
    with pytest.raises(ValidationError, match=cause):
        group.model_validate(keys)
