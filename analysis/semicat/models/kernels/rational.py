"""The rational model's kernel: a particle filter that approximates the sum over partitions."""

import math
from functools import lru_cache

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.errors import InputError
from semicat.models.kernels.arithmetic import exp, log, normalise
from semicat.models.kernels.batch import PROBE, Batch, batch_of, own
from semicat.models.kernels.clusters import (
    LOG_HEIGHT,
    N,
    column_size,
    fall_off,
    row_of_category,
    starting_clusters,
)
from semicat.models.kernels.compiling import inlined, kernel, use_widest_vectors
from semicat.models.kernels.lanes import (
    WIDTH,
    Lanes,
    Singles,
    filled,
    larger,
    largest,
    load,
    smaller,
    store,
    total,
)
from semicat.models.kernels.particles import (
    Particles,
    column_of,
    fade_clusters,
    join,
    new_particles,
    open_clusters,
    restart,
    score_place,
)
from semicat.models.kernels.powers import exp2, log2
from semicat.models.kernels.resampling import (
    all_children_fit,
    choose_best,
    draw_children,
    replace_by_children,
)
from semicat.models.parameters import Settings, per_sequence
from semicat.models.sequences import PriorItems, Sequences

MOST_BYTES = 2**30
FAINTEST = -80.0
"""No density is further below the highest, in powers of 2. Smaller numbers would turn arithmetic slow."""


def run(
    out: Floats, sequences: Sequences, settings: Settings, prior: PriorItems | None, greedy: bool = False
) -> None:
    batch, count = batch_of(sequences, settings, prior), int(settings.get("particles", 1))
    room = len(batch.prior.labels) + min(int(settings["clusters"]), sequences.longest)
    if 4 * column_size(sequences.dimensions, sequences.categories) * room * -(-count // WIDTH) > MOST_BYTES:
        raise InputError(
            f"{count} particles of up to {room} clusters need over 1 GB; lower `particles` or `clusters`."
        )
    uniforms = _uniforms(int(settings.get("seed", 0)), sequences.longest)
    _run(out, batch, sequences.levels, per_sequence(settings["alpha"]), greedy, uniforms, count, room)


@lru_cache(maxsize=8)
def _uniforms(seed: int, trials: int) -> Floats:
    """Two per trial that is learned. A longer table starts with a shorter one."""
    return np.random.default_rng(seed).random((trials, 2))


@inlined
def _densities(particles: Particles, x: Floats, dims: int) -> Lanes:
    """Score each cluster with the logarithm of f(x), and return the highest. A constant `dims` is quicker."""
    table, highest, first = particles.table, filled(-np.inf), filled(x[0])
    for block in range(len(particles.used)):
        for cluster in range(particles.used[block]):
            column = column_of(particles, block, cluster)
            density = load(table, column + LOG_HEIGHT) - fall_off(table, column, 0, first)
            for d in range(1, dims):
                density -= fall_off(table, column, d, filled(x[d]))
            store(particles.scores, score_place(particles, block, cluster), density)
            highest = larger(highest, density)
    return highest


@inlined
def _attract(particles: Particles, x: Floats, alpha: float) -> float:
    """Score N f(x) for each cluster and return alpha f(x) for a new one, all up to a common factor."""
    table, scores, fresh = particles.table, particles.scores, 0.0
    for here in x:
        fresh -= 2 + 1.5 / math.log(2) * log(1 + 0.25 * here * here)  # f(x) at N = 0
    best = largest(
        larger(_densities(particles, x, 1) if len(x) == 1 else _densities(particles, x, len(x)), fresh)
    )
    for block in range(len(particles.used)):
        for cluster in range(particles.used[block]):
            place, n = (
                score_place(particles, block, cluster),
                load(table, column_of(particles, block, cluster) + N),
            )
            store(scores, place, n * exp2(larger(load(scores, place) - best, FAINTEST)))
    return alpha * exp(math.log(2) * max(fresh - best, FAINTEST))


@inlined
def _vote(out: Floats, votes: Singles, particles: Particles, fresh: float, dims: int) -> None:
    """For each category and particle, the sum over clusters of score(x) P(label | cluster), and its mean."""
    for k in range(len(out)):
        mean = filled(0)
        for block in range(len(particles.used)):
            vote = filled(fresh / len(out))
            for cluster in range(particles.used[block]):
                chance = load(
                    particles.table, column_of(particles, block, cluster) + row_of_category(k, dims)
                )
                vote += chance * load(particles.scores, score_place(particles, block, cluster))
            store(votes, k * len(particles.weight) + block * WIDTH, vote)
            mean += vote * load(particles.weight, block * WIDTH)
        out[k] = total(mean)


@inlined
def _reweigh(particles: Particles, votes: Singles, label: int, w: float, mean: float, dims: int) -> float:
    """Bring the label into the scores, and the item's likelihood into the particles' weights.

    `mean` is that likelihood's. Returns the effective number of particles.
    """
    weights, size, sums = particles.weight, len(particles.weight), filled(0)
    for block in range(len(particles.used)):
        for cluster in range(particles.used[block] if label >= 0 else 0):
            place, column = score_place(particles, block, cluster), column_of(particles, block, cluster)
            chance = load(particles.table, column + row_of_category(label, dims))
            store(particles.scores, place, chance * load(particles.scores, place))
        likelihood = load(votes, max(label, 0) * size + block * WIDTH)
        for k in range(1, len(votes) // size if label < 0 else 1):
            likelihood += load(votes, k * size + block * WIDTH)
        store(particles.total, block * WIDTH, likelihood)
        ratio = smaller(larger(likelihood * (1 / mean), 1e-30), 1e30)
        if label < 0 and w != 1:
            ratio = exp2(smaller(larger(w * log2(ratio), -100), 100))
        weight = ratio * load(weights, block * WIDTH)
        store(weights, block * WIDTH, weight)
        sums += weight
    scale, squares = 1 / total(sums), filled(0)
    for block in range(len(particles.used)):
        weight = scale * load(weights, block * WIDTH)
        store(weights, block * WIDTH, weight)
        squares += weight * weight
    return 1 / total(squares)


@kernel
def _run(
    out: Floats,
    batch: Batch,
    levels: Ints,
    alphas: Floats,
    greedy: bool,
    uniforms: Floats,
    count: int,
    room: int,
) -> None:
    use_widest_vectors()
    stimuli, labels, offsets = batch.stimuli, batch.labels, batch.offsets
    dims, categories, priors = stimuli.shape[1], out.shape[1], len(batch.prior.labels)
    particles = new_particles(count, room, column_size(dims, categories), priors)
    votes = np.zeros(categories * len(particles.weight), np.float32)
    answered = np.zeros(len(uniforms), np.int64)  # per distinct stimulus, the row after its last prediction

    for sequence in range(len(offsets) - 1):
        alpha, w, kept = own(alphas, sequence), own(batch.w, sequence), own(batch.kept, sequence)
        starting_clusters(particles.start, batch.prior, sequence, dims, categories)
        restart(particles, priors)
        learned, exact, changed = 0, True, offsets[sequence]
        for t in range(offsets[sequence], offsets[sequence + 1]):
            x, label = stimuli[t], labels[t]
            ignored, earlier = label == PROBE or (label < 0 and w == 0 and kept == 1), answered[levels[t]] - 1
            if ignored and earlier >= changed:
                for k in range(categories):
                    out[t, k] = out[earlier, k]
                continue
            fresh = _attract(particles, x, alpha)
            _vote(out[t], votes, particles, fresh, dims)
            mean = normalise(out[t], categories) * (out[t, label] if label >= 0 else 1.0)
            answered[levels[t]] = t + 1
            if ignored:
                continue

            changed = t + 1
            if kept < 1 and label < 0 and w == 0:
                fade_clusters(particles, kept, dims, categories)
                continue
            effective = _reweigh(particles, votes, label, w, mean, dims)
            if kept < 1:
                fade_clusters(particles, kept, dims, categories)

            fresh /= categories if label >= 0 else 1
            shift, turn = uniforms[learned, 0], uniforms[learned, 1]
            learned += 1
            if greedy:
                choose_best(particles, fresh)
            elif exact or effective < count / 2:
                exact = exact and all_children_fit(particles)
                replace_by_children(particles, fresh, exact, shift)
            else:
                draw_children(particles, shift, turn)

            open_clusters(particles, priors)
            join(particles, x, label, 1.0 if label >= 0 else w, categories)
