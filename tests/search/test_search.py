"""The scores of a search, and whole searches on small designs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special

from search.builders import searched
from semicat.checks.generators import Generator
from semicat.fitting import compare_models
from semicat.fitting.data import Data
from semicat.fitting.fits import predict
from semicat.report.apa import number
from semicat.report.blocks import Caution, Finding, Page
from semicat.report.context import Context
from semicat.search import separation
from semicat.search.goals import Separating
from semicat.search.mimicry import closest
from semicat.search.optimiser import best_design
from semicat.search.outcome import OWN, SEARCHED
from semicat.search.predictions import predictions
from semicat.search.recovery import Recoverer, sizes_up_to
from semicat.search.report.search import sections
from semicat.search.result import search_design
from semicat.search.space import Space
from semicat.search.stage import Stage
from semicat.simulate import simulate_trials
from semicat.trials import no_exclusions
from simulate.builders import TEACH, simulated, two_groups

pytestmark = pytest.mark.slow


def goal_of(dataset):
    return Separating(Stage.of(dataset, 1), Space(dataset.simulate, dataset.search), None)


def page_of(result, dataset):
    context = Context("pilot", dataset, lambda _: simulate_trials(dataset, 1), no_exclusions())
    return Page("", sections(result, context))


@pytest.mark.parametrize(("truth", "rival"), [(0, 1), (1, 0)])
def test_a_rival_mimics_as_closely_as_a_plain_fit_of_the_learner_itself(truth, rival):
    """The reference is SciPy's L-BFGS-B from three starts, with no spline."""
    goal = goal_of(searched())
    data, spec = goal.stage.data(goal.stage.design, 1, 1), goal.generators[rival].spec
    target = goal.generators[truth].expected(data, 1)[1]

    def divergence(point):
        return special.rel_entr(target, predict(spec, spec.values(point), data, 0)).sum()

    starts = [np.full(len(spec.axes), u) for u in (0.3, 0.5, 0.7)]
    plain = min(optimize.minimize(divergence, u, bounds=[(0, 1)] * len(u)).fun for u in starts)
    found = special.rel_entr(target, closest(spec, data, target[None], 1)[0]).sum()
    assert found == pytest.approx(plain, abs=0.3)
    assert divergence(spec.usual) > plain + 3


def test_one_family_at_two_distant_values_is_not_separated():
    """At their own values the two would differ plainly, but each can refit itself to be the other."""
    goal = goal_of(searched())
    source, data = goal.generators[1], goal.stage.data(goal.stage.design, 1, 1, 3)
    twins = [
        Generator(replace(source.spec, name=str(u)), np.vstack([[u, u], source.windows[1:]]), {})
        for u in (0.1, 0.9)
    ]
    first, second = (twin.expected(data, 1)[1] for twin in twins)
    assert special.rel_entr(first, second).sum() / len(data.names) > 5
    assert np.abs(separation.standardized_leads(twins, data, 2, 1)).max() < 0.05


def test_the_lead_is_that_of_simulated_answers():
    """The reference is the mean and SD of 40,000 simulated people's log-likelihood ratios."""
    goal = goal_of(searched())
    data, random = goal.stage.data(goal.stage.design, 20, 1), np.random.default_rng(1)
    right, rival = (source.expected(data, 1)[1] for source in goal.generators)
    ratios = np.log(right / rival)
    answers = random.random((1000, len(right))) < right[:, 1]
    leads = np.add.reduceat(np.where(answers, ratios[:, 1], ratios[:, 0]), data.offsets[:-1], axis=1)
    assert separation._lead(data, right, ratios) == pytest.approx(
        leads.mean() / np.sqrt(leads.var() + 1), rel=0.03
    )


@pytest.mark.parametrize("timing", ["cue", "feedback"])
def test_a_search_fits_the_trials_that_a_report_would(timing):
    """The reference is the way from a simulated trial table to a report's fit."""
    prior = [{"stimulus": 2, "label": "b"}]
    stage = Stage.of(searched(top={"label_timing": timing, "prior_items": prior}), 1)
    found, report = stage.data(stage.design, 3, 1), Data.of(simulate_trials(stage.dataset, 1), stage.dataset)
    assert found.sequences.stimuli == pytest.approx(report.sequences.stimuli)
    assert found.origins[0].prior.stimuli == pytest.approx(report.origins[0].prior.stimuli)
    assert (found.sequences.labels == report.sequences.labels).all()
    assert (found.counts.sum(axis=1) == report.counts.sum(axis=1)).all()
    assert (found.condition == report.condition).all()


def test_the_optimiser_finds_a_known_optimum_and_never_meets_the_same_people_in_the_run_off():
    """Closed form: the loss is least where the items are at -0.5 and 1.5."""
    dataset, seeds = searched(vary="labeled", low=-2, high=2, designs=300), {1: set(), 4: set()}

    def loss(design, seed, effort):
        seeds[effort].add(seed)
        return sum((i.stimulus[0] - x) ** 2 for i, x in zip(design.blocks[0].items, (-0.5, 1.5), strict=True))

    found = best_design(Space(dataset.simulate, dataset.search), loss, 1, "")
    assert [item.stimulus[0] for item in found.blocks[0].items] == pytest.approx([-0.5, 1.5], abs=0.03)
    assert len(seeds[1]) == len(seeds[4]) == 1 and seeds[1] != seeds[4]


def test_sizes_start_where_the_comparison_can_decide():
    assert sizes_up_to(20, 2) == [3, 4, 6, 8, 12, 16, 20]
    assert sizes_up_to(2, 1) == [6]


def test_the_sizes_end_at_the_first_that_is_enough_or_at_the_one_to_compare(monkeypatch):
    def studies(self, size, whole=True):
        return pd.DataFrame(
            {"size": size, "whole": whole, "right": np.arange(20) < {3: 17, 4: 18}.get(size, 20)}
        )

    monkeypatch.setattr(Recoverer, "studies", studies)
    test = Recoverer("own", None, None, [None, None], 10, 0.9, 1)
    for whole, expected in ((0, [[3, False], [4, False]]), (8, [[3, False], [4, False], [8, True]])):
        assert [rows.iloc[0, :2].tolist() for rows in test.ladder([3, 4, 6, 8, 12], whole)] == expected


def test_a_search_gives_the_same_on_any_number_of_threads_and_reports_its_studies(monkeypatch):
    monkeypatch.setattr(separation, "STUDIES", 1)
    dataset = searched(top={"plan": {"participants": 3}})
    one, three = (search_design(dataset, 1, threads) for threads in (1, 3))
    assert one.text == three.text
    for name, table in one.tables().items():
        pd.testing.assert_frame_equal(table, three.tables()[name])
    people, confusion = (one.tables()[f"search_{name}"] for name in ("people", "confusion"))
    right = confusion.query("criterion == 'verdict' and correct").groupby("design")["n"].sum()
    assert people.set_index("design")["n"].to_dict() == right.to_dict()
    page = page_of(one, dataset)
    assert "not shown to be better" in page.headlines[0] and "needs" not in page.headlines[0]
    assert "do not differ from each other" in " ".join(
        b.text for b in page.blocks() if isinstance(b, Caution)
    )


def test_the_report_gives_no_size_that_was_not_reached_and_names_the_weakest_model(monkeypatch):
    """The outcomes are set by hand: 18 of 20 in the searched design from 8 people on, and 8 in the other."""

    def studies(self, size, whole=True):
        right = np.arange(20) < (18 if self.name == SEARCHED and size > 3 else 8)
        source = np.repeat(["exemplar", "prototype"], 10)
        columns = {"participants": 2 * size, "generator": source, "best": source}
        return pd.DataFrame(columns | {"named": right, "right": right})

    monkeypatch.setattr(Recoverer, "studies", studies)
    monkeypatch.setattr("semicat.search.result.best_design", lambda space, *_: space.design)
    dataset = searched(top={"plan": {"participants": 6}}, replications=10)
    page = page_of(search_design(dataset), dataset)
    text = " ".join(block.text for block in page.blocks() if isinstance(block, Finding | Caution))
    assert "needs about 8 participants in all (with 8: 18 of 20 studies" in text
    assert "Yours needs more than 12 (with 12: 8 of 20 studies" in text
    assert "<i>prototype</i>, the searched design with 8 participants names it less often (8 of 10" in text


def test_teaching_finds_the_items_whose_midpoint_is_the_target():
    """Closed form: an exemplar model with equally many copies of two items has its boundary midway."""
    keys = {"search": {"teach": {"boundary": 0.6}, "vary": "labeled", "low": -2, "high": 2, "designs": 120}}
    dataset = simulated([TEACH], keys, population={"model": "exemplar"})
    result = search_design(dataset)
    middle = np.mean([item.stimulus for item in result.designs[SEARCHED].blocks[0].items])
    boundaries = result.tables()["search_boundaries"].set_index("design")["boundary"]
    assert middle == pytest.approx(0.6, abs=0.03)
    assert boundaries[[OWN, SEARCHED]].tolist() == pytest.approx([0, middle], abs=1e-3)
    assert "The target is 0.600" in page_of(result, dataset).headlines[0]


def test_conditions_that_miss_the_target_on_either_side_are_not_reported_as_a_hit(monkeypatch):
    monkeypatch.setattr("semicat.search.result.best_design", lambda space, *_: space.design)
    dataset = searched(teach={"boundary": 0})
    result = search_design(dataset)
    page, rows = (
        page_of(result, dataset),
        result.tables()["search_boundaries"].query("learner == 'prototype'"),
    )
    left, right = rows["boundary"].iloc[:2]
    assert left < -0.05 and right > 0.05
    assert f"of {number(left)} in “left” and {number(right)} in “right”" in page.headlines[0]
    assert any("kept your design" in block.text for block in page.blocks() if isinstance(block, Caution))


def test_a_block_that_opens_every_condition_has_the_same_predictions_in_each():
    dataset = searched()
    goal = goal_of(dataset)
    table = predictions(goal.stage, goal.generators, dataset.simulate, 1)
    left, right = (
        rows.sort_values(["learner", "stimulus"])
        for _, rows in table.query("block == @TEACH['name']").groupby("condition")
    )
    assert left["probability"].tolist() == pytest.approx(right["probability"].tolist(), abs=0.03)


def test_estimates_bring_their_scale_and_their_peoples_bias():
    """The pilot's people favour the second category, so an even pair of items leaves them left of 0."""
    population = {"model": "prototype", "parameters": {"n0": 2, "w": 0, "bias": 1}}
    keys = {"models": {"prototype": {"n0": 2, "w": 0, "lapse": 0}}, "scale": {"center": 0, "spread": 1.5}}
    keys["fitting"] = {"points": 32, "people": False, "splits": "trials"}
    pilot = two_groups(top=keys, population=population, participants=10)
    dataset = searched(teach={"boundary": 0, "learner": "prototype"}, estimates="pilot")
    result = search_design(dataset, estimates=compare_models(simulate_trials(pilot, 1), pilot))
    found = result.verdict.summary("design").set_index("design")
    assert result.scale.spread == [1.5] and result.estimates_simulated
    assert found.loc[OWN, "boundary"] < -0.3 and found.loc[SEARCHED, "distance"] < found.loc[OWN, "distance"]
