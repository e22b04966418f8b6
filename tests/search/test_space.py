"""Every design of a search keeps its constraints, and impossible ones are refused."""

import numpy as np
import pytest

from search.builders import BLOCKS, searched
from semicat.errors import InputError
from semicat.search.export import design_text
from semicat.search.result import check_search
from semicat.search.space import Space, longest
from semicat.search.stage import Stage
from semicat.settings.dataset import load_dataset
from semicat.settings.search import estimates_problems
from simulate.builders import TEACH, TEST, mixture, simulated


def space_of(dataset):
    return Space(dataset.simulate, dataset.search)


def designs(space, count=12):
    size = len(space.own)
    return map(space.at, [np.zeros(size), np.ones(size), *np.random.default_rng(0).random((count, size))])


def test_the_search_starts_from_the_users_own_trials():
    dataset = searched()
    space = space_of(dataset)
    for own, start in zip(dataset.simulate.blocks, space.at(space.own).blocks, strict=True):
        assert (start.items, start.order, start.length) == (own.items, own.order, own.length)
        assert not own.mixture or start.mixture.components == own.mixture.components


def test_a_design_grows_to_the_budget_only_if_its_lengths_may_vary():
    dataset = searched(trials=400, vary="unlabeled")
    space = Space(dataset.simulate, dataset.search)
    assert longest(space.at(space.own)) == longest(dataset.simulate) < 400


@pytest.mark.parametrize("budget", [24, 91, 400])
def test_every_design_keeps_the_budget_the_range_the_step_and_the_categories_sides(budget):
    dataset = searched(trials=budget, low=-1.6, high=1.25, round_to=0.25)
    stage = Stage.of(dataset, 1)
    for design in designs(space_of(dataset)):
        assert max(budget - 21, 24) <= longest(design) <= budget  # a copy of the grid has 21 trials
        for person in stage.people(design, 1, 1):
            chosen = person.stimuli[person.blocks < 3, 0]
            assert chosen.min() >= -1.5 and chosen.max() <= 1.25 and not (chosen % 0.25).any()
            assert person.stimuli[person.labels == 0].max() < person.stimuli[person.labels == 1].min()


def test_only_what_is_named_changes():
    dataset = searched(vary="unlabeled", blocks="exposure")
    own, found = dataset.simulate.blocks, [design.blocks for design in designs(space_of(dataset))]
    assert all((blocks[0], blocks[3]) == (own[0], own[3]) for blocks in found)
    assert {(blocks[1].order, blocks[1].length) for blocks in found} == {("shuffled", 60)}
    assert len({blocks[1].mixture.components[0].mean[0] for blocks in found}) > 10


def test_exclusive_or_stays_exclusive_or():
    items = [{"stimulus": [x, y], "label": "ab"[x != y]} for x in (0, 100) for y in (0, 100)]
    dataset = simulated([{"name": "teach", "items": items}], {"search": {}}, stimulus=["x", "y"])
    for design in designs(space_of(dataset)):
        stimuli = np.array([item.stimulus for item in design.blocks[0].items])
        assert ((stimuli > stimuli.min(axis=0)) == [[0, 0], [0, 1], [1, 0], [1, 1]]).all()
        assert np.ptp(stimuli, axis=0).min() >= 10 and not (stimuli % 1).any()


def test_the_written_design_reads_back_as_it_was(tmp_path):
    odd = {"name": "no: #1", "points": [0.5], "items": [{"stimulus": 0.25}], "shared": True}
    dataset = searched([*BLOCKS, odd])
    found = Stage.of(dataset, 1).dataset.model_copy(update={"simulate": [*designs(space_of(dataset))][-1]})
    file = tmp_path / "found.yaml"
    file.write_text("categories: [a, b]\nbetween: group\n" + design_text(found), encoding="utf-8")
    assert (load_dataset(file).simulate, load_dataset(file).scale) == (found.simulate, found.scale)


MANY = {"name": "many", "points": list(range(250))}
HALF = {"name": "half", "mixture": {"draws": 9, "components": [{"mean": 9, "sd": 1, "label": "b"}]}}
HALF["mixture"]["components"] += mixture()["components"]


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"trials": 23}, "23 are too few.*still has 24"),
        ({"trials": 31, "blocks": "exposure"}, "still has 32"),
        ({"low": 250, "high": 1450}, "lies beside your design's stimuli"),
        ({"trials": 10_001}, "10,?000"),
        ({"low": 3}, "`low` must be below `high`, but for x they are 3 and 2"),
        ({"low": [0, 0]}, "search.low has 2 numbers"),
        ({"low": 0.1, "high": 1.9, "round_to": 1}, "fewer than two multiples"),
        ({"blocks": "expo"}, "no block 'expo'. The design has teach, exposure, test"),
        ({"blocks": "test", "vary": "unlabeled"}, "nothing to choose"),
        ({"teach": {"boundary": 5}}, "5 must lie between .* -2 and 2"),
        ({"teach": {"boundary": 0, "learner": "alcove"}}, "'alcove' is none of .*prototype, exemplar"),
    ],
)
def test_an_impossible_search_is_refused(keys, message):
    with pytest.raises(InputError, match=message):
        check_search(searched(top={"search": keys}), 1)


@pytest.mark.parametrize(
    ("blocks", "keys", "message"),
    [
        ([TEST], {}, "no labeled trial"),
        ([TEACH], {"top": {"models": ["prototype"]}}, "two or more `models`"),
        ([TEACH], {"top": {"recovery": {"plan_models": ["prototype"]}}}, "two or more `models`"),
        ([TEACH], {"top": {"fitting": {"train_per_condition": 4}}}, "Use `fitting.folds`"),
        ([TEACH], {"top": {"label_timing": "cue"}}, "only unlabeled trials are scored"),
        ([TEACH, MANY], {}, "The limit is 200"),
        ([TEACH, HALF], {"vary": "unlabeled", "high": 2}, "fixed component outside"),
        ([TEACH, HALF], {"low": 0, "high": 1, "round_to": 1}, "take 3 values of x.*only 2"),
    ],
)
def test_a_design_that_cannot_be_searched_is_refused(blocks, keys, message):
    with pytest.raises(InputError, match=message):
        check_search(searched(blocks, **keys), 1)


def test_estimates_must_come_from_a_dataset_that_fits_the_same_models_to_the_same_task():
    dataset = searched(estimates="pilot")
    other = simulated(top={"models": ["prototype"], "prior_items": [{"stimulus": 0, "label": "a"}]})
    assert list(estimates_problems(dataset, {"pilot": simulated()})) == []
    assert "This study has plot" in next(estimates_problems(dataset, {"plot": other}))
    first, second = estimates_problems(dataset, {"pilot": other})
    assert "does not fit 'exemplar'" in first and "prior_items" in second
