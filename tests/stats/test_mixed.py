"""The mixed model on simulated people, whose true values are known."""

import numpy as np
import pandas as pd
import pytest
import yaml
from scipy import stats
from scipy.special import expit

import semicat
from semicat.resources import ROOT
from semicat.stats import analyse
from semicat.stats.mixed import fit
from semicat.stats.mixed.influence import Errors
from stats.builders import GRID, answers, dataset, mixed, trials_of
from stats.test_sections import report

MIXED = {"statistics": {"procedure": "mixed"}}


def shuffled(rng, sizes=(15, 15), times=("early", "late"), repeats=3, **more):
    table = answers(rng, sizes, times, x=GRID.repeat(repeats), **more).sample(frac=1, random_state=0)
    return table.sort_values(["participant", "time"], kind="stable").reset_index(drop=True)


def covers(estimates, term, measure, truth):
    (row,) = estimates.query("term == @term and measure == @measure").itertuples()
    return abs(row.estimate - truth) < 0.8 * (row.ci_high - row.ci_low)  # about three standard errors


TABLE = shuffled(np.random.default_rng(0), boundary=lambda g, t: 0.3 * g * t)


def test_effects_come_in_the_units_of_the_stimulus():
    ours, moved = (
        analyse(mixed(TABLE.assign(x=a + b * TABLE["x"])), None, dataset()).mixed
        for a, b in [(0, 1), (500, -40)]
    )
    term = "group: g1 minus g0 by time: late minus early"
    assert covers(ours.estimates, term, "boundary", 0.3) and covers(moved.estimates, term, "boundary", -12)
    assert covers(moved.estimates, "group = g0, time = early", "slope", -6 / 40)
    assert moved.tests["p"].tolist() == pytest.approx(ours.tests["p"].tolist(), rel=0.01)


def test_lapses_and_the_trial_before_are_recovered():
    rng = np.random.default_rng(1)
    x, y = rng.choice(GRID, (30, 300)), np.zeros((30, 300), int)
    for t in range(300):
        drive = 8 * (x[:, t] - 0.2 * x[:, t - 1]) + 0.6 * (2 * y[:, t - 1] - 1)
        y[:, t] = rng.random(30) < 0.05 + 0.9 * expit(drive)
    table = pd.DataFrame(
        {"participant": np.arange(30).repeat(300).astype(str), "x": x.ravel(), "y": y.ravel()}
    )
    found = analyse(trials_of(table), None, dataset()).mixed.estimates
    assert covers(found, "everybody", "lapse", 0.1) and covers(found, "everybody", "slope", 8)
    assert covers(found, "previous stimulus", "pull", -0.2) and covers(
        found, "previous answer", "repeat", 0.6
    )
    assert (found.query("measure in ('pull', 'repeat')")["p"] < 0.001).all()


def test_guessers_are_named_and_change_nothing():
    rng = np.random.default_rng(2)
    guessers = TABLE.query("participant in ('p0', 'p1', 'p2')")
    guessers = guessers.assign(participant="?" + guessers["participant"], y=rng.integers(0, 2, len(guessers)))
    clean, spoilt = (analyse(mixed(t), None, dataset()).mixed for t in (TABLE, pd.concat([TABLE, guessers])))
    assert [name for name, *_ in spoilt.left_out] == ["?p0", "?p1", "?p2"]
    assert spoilt.tests["F"].tolist() == pytest.approx(clean.tests["F"].tolist(), rel=0.02, abs=0.02)


def test_a_covariate_gets_its_effect_per_unit():
    rng, table = np.random.default_rng(3), TABLE.copy()
    age = dict(zip(table["participant"].unique(), rng.uniform(20, 60, 30), strict=True))
    boundary = table["participant"].map(age) * 0.01 - 0.4
    table["y"] = (rng.random(len(table)) < expit(6 * (table["x"] - boundary))) * 1
    trials = mixed(table.assign(age=table["participant"].map(age)), measures=("age",))
    found = analyse(trials, None, dataset(statistics={"mixed": {"covariates": ["age"]}})).mixed.estimates
    assert covers(found, "age", "boundary", 0.01) and covers(found, "age", "log_slope", 0)
    assert found.query("term == 'age'")["p"].iloc[0] < 1e-6


def test_groups_with_items_of_their_own_differ_only_if_items_are_ignored():
    """Clark's (1973) fallacy: six items a group, whose offsets happen to average -0.1 and 0.1."""
    rng, table = np.random.default_rng(4), TABLE.copy()
    item = rng.integers(0, 6, len(table)) + 6 * (table["group"] == "g1")
    offsets = np.tile(np.linspace(-0.4, 0.4, 6), 2) + np.repeat([-0.1, 0.1], 6)
    table["y"] = (rng.random(len(table)) < expit(6 * (table["x"] - offsets[item]))) * 1
    table["item"] = pd.Categorical(item.astype(str))
    ignored, modelled = (analyse(mixed(table, has_items=b), None, dataset()).mixed for b in (False, True))
    assert ignored.tests["p"][0] < 0.001 and modelled.tests["p"][0] > 0.1
    sd = modelled.estimates.query("term == 'items'")["estimate"].item()
    assert sd == pytest.approx(offsets[:6].std(ddof=1), rel=0.2)


@pytest.mark.slow
def test_a_fit_that_does_not_converge_gives_way_to_a_simpler_one_and_the_report_says_which(
    monkeypatch, tmp_path
):
    run = fit._Fitting.run
    monkeypatch.setattr(
        fit._Fitting, "run", lambda self: run(self) if self.structure.random == "people" else None
    )
    html, result = report(mixed(TABLE), tmp_path)
    assert result.mixed.random == "people" and result.mixed.tests["p"][2] < 0.001
    assert "did not converge. In the one used, people differ in boundary and slope, but" in html


def test_the_mean_of_the_adjusted_boundaries_is_the_models_estimate():
    result = analyse(mixed(TABLE), None, dataset(**MIXED))
    cells = result.mixed.estimates.query("kind == 'cell' and measure == 'boundary'")
    assert result.cell_means["boundary"].tolist() == pytest.approx(cells["estimate"].tolist())


def test_where_cells_share_their_stimuli_the_anova_is_that_of_the_two_step_route():
    auto, asked = (
        analyse(mixed(TABLE), None, dataset(statistics={"procedure": p})) for p in ("auto", "two_step")
    )
    pd.testing.assert_frame_equal(auto.anova, asked.anova)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("trials", "sentence", "fitted"),
    [
        (
            trials_of(TABLE.query("participant == 'p0'"), [], ["time"]),
            "would rest on fewer than two people",
            False,
        ),
        (trials_of(TABLE), "model was fitted to the trials of 30 participants", True),
        (mixed(TABLE.sort_values("x")), "so it has no terms for the trial before", True),
        (mixed(TABLE), "No column gives the order of the trials", True),
    ],
    ids=["one person", "one cell", "sorted", "no trial numbers"],
)
def test_a_study_gets_what_can_be_computed_and_a_sentence_on_the_rest(trials, sentence, fitted, tmp_path):
    html, result = report(trials, tmp_path)
    assert sentence in html and (len(result.mixed.estimates) > 0) == fitted


@pytest.mark.slow
def test_a_group_of_one_has_no_model_and_so_no_adjusted_anova(tmp_path):
    table = TABLE.assign(group=TABLE["group"].mask(TABLE["participant"] == "p0", "typo"))
    html, result = report(mixed(table), tmp_path, **MIXED)
    assert result.anova.empty and result.mixed.problem and "a group has only one person" in html


def test_cells_of_flat_curves_get_no_adjusted_boundary():
    """The simulated controls end up guessing among stimuli from 80 to 165. The model's boundary is 200."""
    path = ROOT / "config/datasets/kalish2011_islands.yaml"
    design = yaml.safe_load(path.read_text(encoding="utf-8"))["simulate"]
    for condition in design["conditions"]:
        condition["population"] = {"model": "exemplar", "parameters": {"h": 0.6}}
    study = semicat.load(path, simulate=design, statistics={})
    result = analyse(study.data, None, study.dataset)
    assert result.anova.empty and "group = control" in result.problem
    assert set(result.adjusted_boundaries["group"]) == {"experimental"}
    assert result.exclusions["reason"].str.contains("locate no boundary").any()


def errors_of_means(*groups):
    """As `Errors.of` would make them for the means of groups, each a (people, values) array."""
    roots = [(g - g.mean(axis=0)) / np.sqrt(len(g) * (len(g) - 1)) for g in groups]
    places = np.eye(len(groups))
    return Errors(
        [np.kron(p, r) for p, r in zip(places, roots, strict=True)], np.array([len(g) - 1.0 for g in groups])
    )


def test_on_two_means_the_tests_are_welchs_as_in_scipy():
    rng = np.random.default_rng(5)
    a, b = rng.normal(0, 1, (7, 1)), rng.normal(1, 3, (12, 1))
    errors, theirs, gap = (
        errors_of_means(a, b),
        stats.ttest_ind(a[:, 0], b[:, 0], equal_var=False),
        a.mean() - b.mean(),
    )
    ours = errors.t_test(gap, np.array([1.0, -1]))
    assert (ours.t, ours.df) == pytest.approx((theirs.statistic, theirs.df))
    assert errors.f_test(np.array([gap]), np.array([[1.0, -1]])) == pytest.approx(
        (theirs.df, theirs.statistic**2)
    )


def test_on_one_groups_means_the_f_is_hotellings_closed_form():
    values = np.random.default_rng(6).normal(0.5, 1, (9, 3))
    mean = values.mean(axis=0)
    t2 = 9 * mean @ np.linalg.solve(np.cov(values.T), mean)
    assert errors_of_means(values).f_test(mean, np.eye(3)) == pytest.approx((6, t2 * 6 / (8 * 3)))


@pytest.mark.slow
def test_answers_that_rise_at_both_ends_get_no_boundary_and_leave_with_the_reason(tmp_path):
    bent = (TABLE["participant"] == "p3") & (TABLE["x"] < -0.65)
    trials = mixed(TABLE.assign(y=TABLE["y"].mask(bent, 1)))
    _, result = report(trials, tmp_path)
    left = result.exclusions.query("stage in ('ANOVA and t-tests', 'mixed model')")
    assert left["participant"].tolist() == ["p3", "p3"] and left["reason"].str.contains("rise and fall").all()
    assert result.anova["n"][0] == 29
    html, result = report(trials, tmp_path, statistics={"procedure": "two_step"})
    assert result.anova["n"][0] == 30 and "has no test of a curve" in html


@pytest.mark.parametrize("model", [{}, {"lapse": False}, {"history": False}])
@pytest.mark.parametrize("slope", [2, 6, 40])
@pytest.mark.parametrize("repeats", [1, 8])
def test_a_rough_fit_gives_the_tests_of_the_exact_one(model, slope, repeats):
    rng = np.random.default_rng(slope)
    trials = mixed(
        shuffled(rng, repeats=repeats, boundary=lambda g, t: 0.1 * g * t, slope=lambda g, t: slope)
    )
    keys = dataset(statistics={"procedure": "mixed", "mixed": model})
    exact, rough = (analyse(trials, None, keys, fast=True, rough=rough).ttests for rough in (False, True))
    assert len(exact) and rough["t"].tolist() == pytest.approx(exact["t"].tolist(), rel=0.003, abs=0.005)
