"""Each kernel against its learner's plain methods: to 1e-6, or to 1e-5 in single precision."""

import runpy
from itertools import product

import numpy as np
import pytest
from numpy.testing import assert_allclose

from models.builders import LEARNERS, WITH_KERNEL, prior_for, some_values, trials
from semicat.models import Exemplar, Prototype, Rational, Sequences, without_kernel
from semicat.models.kernels.exemplar import REMEMBERED
from semicat.resources import ROOT


def agree(family, count, dims, categories, has_prior, **changes):
    """On one sequence, on probes after it, and on a batch in which each sequence has values of its own."""
    dims = max(dims, family.fewest_dimensions)
    stimuli, labels = trials(count, dims, categories, seed=dims + has_prior)
    prior = prior_for(dims, categories) if has_prior else None
    own = [some_values(family, dims, categories, has_prior, seed) for seed in range(2)]
    batch = Sequences(stimuli, labels, [0, count // 3, count], categories)
    points = {name: [[values[name] for values in own]] for name in own[0] if name not in changes}

    def predictions(learner):
        alone = learner.predict(stimuli, labels, categories, prior)
        probed = learner.probe(stimuli[:-1], labels[:-1], stimuli[[0, -1, 0]], categories, prior)
        return np.vstack([alone, probed, np.exp(learner.log_predict(batch, points, prior)[0])])

    fast, plain = (predictions(kind(**own[0] | changes)) for kind in (family, without_kernel(family)))
    assert_allclose(fast, plain, rtol=1e-5 if issubclass(family, Rational) else 1e-6, atol=1e-300)


def cases(family):
    """Sizes of data with and without prior items, the papers' and the supervised values, and each option."""
    for (dims, categories), has_prior in product([(1, 2), (1, 3), (2, 2), (4, 3)], [False, True]):
        yield dims, categories, has_prior, {}
    declared = {p.name for p in family.parameters}
    for values in ({"w": 1, "forgetting": 0}, {"w": 0, "forgetting": 0}, {"w": 0, "forgetting": 0.2}):
        yield 1, 2, False, {name: value for name, value in values.items() if name in declared}
    choices = {name: values for name, values in family.allowed.items() if isinstance(values, tuple)}
    for has_prior, *chosen in product([False, True], *choices.values()) if choices else ():
        yield 3, 3, has_prior, dict(zip(choices, chosen, strict=True))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "dims", "categories", "has_prior", "changes"),
    [(name, *case) for name, family in WITH_KERNEL.items() for case in cases(family)],
    ids=str,
)
def test_a_kernel_gives_what_the_plain_methods_give(name, dims, categories, has_prior, changes):
    family = WITH_KERNEL[name]
    if "particles" in family.options:  # a particle filter is exact while it has room for every partition
        agree(family, 5, dims, categories, has_prior, particles=3000, **changes)
    else:
        agree(family, 20, dims, categories, has_prior, **changes)


def test_em_stops_after_the_given_iterations():
    agree(LEARNERS["batch_em"], 15, 1, 2, False, iterations=2)


@pytest.mark.slow
def test_more_distinct_stimuli_than_similarities_are_kept_for():
    agree(Exemplar, 2 * REMEMBERED, 1, 2, True, forgetting=0.01)


@pytest.mark.slow
@pytest.mark.parametrize(("offset", "unit"), [(0, 1), (0, 1e-4), (900_000, 1000), (300, 1)])
def test_single_precision_holds_in_a_long_sequence_in_any_units(offset, unit):
    """Against the plain methods, in double precision."""
    stimuli, labels = trials(1500)
    greedy, seen = LEARNERS["greedy_rational"], (offset + unit * stimuli, labels)
    assert_allclose(greedy(w=0.01).predict(*seen), without_kernel(greedy)(w=0.01).predict(*seen), rtol=1e-4)


def test_many_dimensions_neither_overflow_nor_underflow():
    agree(Prototype, 8, 60, 2, False, n0=0.3)
    agree(Rational, 4, 60, 2, True, particles=500)


@pytest.mark.parametrize("has_prior", [False, True])
def test_a_new_cluster_replaces_the_lightest_when_there_is_no_room(has_prior):
    agree(LEARNERS["greedy_rational"], 40, 2, 2, has_prior, alpha=10, clusters=3)
    agree(Rational, 5, 2, 2, has_prior, alpha=10, clusters=2, particles=3000)


@pytest.mark.slow
@pytest.mark.parametrize("w", [1, 0.4])
def test_the_sampling_filter_converges_to_the_exact_sum(w):
    """Ten trials have 115,975 partitions. With room for all of them the filter is exact, as shown above."""
    stimuli, labels = trials(11, seed=3)
    exact = Rational(alpha=1, w=w, particles=116_000).predict(stimuli, labels)
    errors = []
    for particles in (16, 256):
        runs = [
            Rational(alpha=1, w=w, particles=particles, seed=s).predict(stimuli, labels) for s in range(200)
        ]
        errors.append(np.sqrt(np.mean((runs - exact) ** 2)))
    assert errors[1] < errors[0] / 3.5  # 4 for independent samples
    assert_allclose(np.mean(runs, axis=0), exact, atol=5e-4)


@pytest.mark.slow
def test_a_long_run_with_resampling_agrees_with_an_independent_filter():
    """The NumPy filter of the benchmark resamples on every trial, and shares no code with the kernel."""
    numpy_filter = runpy.run_path(str(ROOT / "benchmarks/learners.py"))["numpy_filter"]
    stimuli, labels = trials(80, seed=5)
    theirs = np.mean([numpy_filter(stimuli[:, 0], labels, seed, 4000) for seed in range(4)], axis=0)
    ours = np.mean([Rational(particles=2000, seed=s).predict(stimuli, labels) for s in range(16)], axis=0)
    assert np.sqrt(np.mean((ours - theirs) ** 2)) < 0.004
