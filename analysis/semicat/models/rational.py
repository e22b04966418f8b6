"""The rational learner of Zhu et al. (2010): one Dirichlet-process mixture over stimuli and labels.

With f(x) and P(label | cluster) as in `clusters.py`, a cluster of N items attracts a new item with the score

    N f(x), or alpha f(x) for a new cluster;  times P(label | cluster) if the item has a label.

    P(k | x) is proportional to the sum over partitions and their clusters of
               P(partition) score(x) P(label k | cluster)

The item joins a cluster in proportion to its score, and P(partition) is multiplied by the sum of the scores.
An unlabeled item counts `w` times: it adds w to N, and that sum is raised to the power w. So with w = 0 it
changes nothing. With forgetting, all that earlier trials added to a cluster is first multiplied by
1 - forgetting. Each prior item starts a cluster of its own. `resampling.py` approximates the sum.
"""

from functools import lru_cache
from typing import Any, ClassVar

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.errors import InputError
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.clusters import (
    attraction,
    refresh_densities,
    refresh_labels,
    rows_of_category,
    starting_clusters,
    table_rows,
)
from semicat.models.compiled import (
    PROBE,
    add_up,
    dot,
    exp,
    inlined,
    kernel,
    log,
    normalise,
    use_widest_vectors,
)
from semicat.models.parameters import Parameter, Values, as_table
from semicat.models.particles import Particles, fade_clusters, join, new_particles, open_clusters
from semicat.models.priors import FORGETTING, Placed, W, known_at, place
from semicat.models.resampling import (
    all_children_fit,
    choose_best,
    draw_children,
    replace_by_children,
)

ALPHA = Parameter(
    "alpha", 0.3, 0.03, 10.0, "log", "Concentration: how readily a new cluster opens", valid=(1e-12, 1e12)
)
MOST_BYTES = 2**30


class Rational(Learner):
    """Sorts items into as many clusters as they seem to need, and keeps several ways of doing so in mind."""

    name = "rational"
    parameters = (ALPHA, W, FORGETTING)
    options: ClassVar[dict[str, Any]] = {"particles": 64, "seed": 0, "clusters": 64}
    allowed: ClassVar = {"particles": range(1, 200_001), "seed": range(2**64), "clusters": range(1, 10_001)}
    noisy: ClassVar[bool] = True
    smooth = False

    def _fill(self, out: Floats, sequences: Sequences, values: Values, prior: PriorItems | None) -> None:
        placed, count = place(prior, values, sequences.dimensions), int(self.chosen.get("particles", 1))
        room = len(placed[1]) + min(int(self.chosen["clusters"]), sequences.longest)
        rows = table_rows(sequences.dimensions, sequences.categories)
        if 8 * rows * room * count > MOST_BYTES:
            raise InputError(
                f"{count} particles of up to {room} clusters need over 1 GB; lower `particles` or `clusters`."
            )
        table = as_table(values["alpha"], values["w"], 1 - values["forgetting"])
        uniforms = _uniforms(int(self.chosen.get("seed", 0)), sequences.longest)
        data = (sequences.stimuli, sequences.labels, sequences.offsets, sequences.levels)
        _run(out, data, placed, table, not self.noisy, uniforms, count, room)


@lru_cache(maxsize=8)
def _uniforms(seed: int, trials: int) -> Floats:
    """Two per trial that is learned. A longer table starts with a shorter one."""
    return np.random.default_rng(seed).random((trials, 2))


@inlined
def _weigh(votes: Floats, cloud: Particles, clusters: int, fresh: float, dims: int) -> None:
    """(categories, particles) the sum over clusters of score(x) P(label | cluster)."""
    use_widest_vectors()
    categories, count = votes.shape
    for k in range(categories):
        vote, chance = votes[k], cloud.table[rows_of_category(k, dims)[1]]
        for p in range(count):
            vote[p] = fresh / categories
        for c in range(clusters):
            scores, chances = cloud.scores[c * count :], chance[c * count :]
            for p in range(count):
                vote[p] += scores[p] * chances[p]


@inlined
def _reweigh(cloud: Particles, votes: Floats, clusters: int, label: int, w: float, dims: int) -> None:
    """Bring the label into the scores, and the item's likelihood into the particles' weights."""
    use_widest_vectors()
    (categories, count), total, weight = votes.shape, cloud.total, cloud.weight
    if label >= 0:
        chance = cloud.table[rows_of_category(label, dims)[1]]
        for i in range(clusters * count):
            cloud.scores[i] *= chance[i]
    for p in range(count):
        total[p] = votes[max(label, 0), p]
    for k in range(1, categories if label < 0 else 1):
        for p in range(count):
            total[p] += votes[k, p]
    scale = 1 / dot(weight, total, count)
    if label >= 0 or w == 1:
        for p in range(count):
            weight[p] *= total[p]
    else:
        for p in range(count):
            cloud.spare[p] = w * log(max(total[p] * scale, 1e-300))
        for p in range(count):
            weight[p] *= exp(min(cloud.spare[p], 600.0))
        scale = 1 / add_up(weight)
    for p in range(count):
        weight[p] *= scale


@kernel
def _run(
    out: Floats,
    data: tuple[Floats, Ints, Ints, Ints],
    placed: Placed,
    table: Floats,
    greedy: bool,
    uniforms: Floats,
    count: int,
    room: int,
) -> None:
    use_widest_vectors()
    stimuli, labels, offsets, levels = data
    dims, categories, priors = stimuli.shape[1], out.shape[1], len(placed[1])
    rows = table_rows(dims, categories)
    cloud, start = new_particles(rows, room, count), np.zeros((rows, priors + 1))
    votes, chosen = np.zeros((categories, count)), np.zeros((rows, count))
    answered = np.zeros(len(uniforms), np.int64)  # per distinct stimulus, the row after its last prediction

    for sequence in range(len(offsets) - 1):
        own = min(sequence, table.shape[1] - 1)
        alpha, w, kept = table[0, own], table[1, own], table[2, own]
        starting_clusters(start, known_at(placed, own), dims, categories)
        clusters, learned, exact, changed = priors, 0, True, offsets[sequence]
        fade_clusters(cloud.table, start, 0.0, clusters, count)
        for p in range(count):
            cloud.weight[p], cloud.size[p] = p == 0, priors
        for t in range(offsets[sequence], offsets[sequence + 1]):
            x, label = stimuli[t], labels[t]
            ignored, earlier = label == PROBE or (label < 0 and w == 0 and kept == 1), answered[levels[t]] - 1
            if ignored and earlier >= changed:
                for k in range(categories):
                    out[t, k] = out[earlier, k]
                continue
            fresh = attraction(cloud.scores, cloud.table, clusters * count, x, alpha)
            _weigh(votes, cloud, clusters, fresh, dims)
            for k in range(categories):
                out[t, k] = dot(cloud.weight, votes[k], count)
            normalise(out[t], categories)
            answered[levels[t]] = t + 1
            if ignored:
                continue

            changed = t + 1
            if label >= 0 or w > 0:
                _reweigh(cloud, votes, clusters, label, w, dims)
            if kept < 1:
                fade_clusters(cloud.table, start, kept, clusters, count)
                refresh_densities(cloud.table, clusters * count, dims)
                refresh_labels(cloud.table, clusters * count, dims, categories)
            if label < 0 and w == 0:
                continue

            fresh /= categories if label >= 0 else 1
            shift, turn = uniforms[learned, 0], uniforms[learned, 1]
            learned += 1
            if greedy:
                choose_best(cloud, fresh)
            elif exact or dot(cloud.weight, cloud.weight, count) * count > 2:
                exact = exact and all_children_fit(cloud)
                replace_by_children(cloud, fresh, clusters, exact, shift)
            else:
                draw_children(cloud, clusters, shift, turn)

            clusters = open_clusters(cloud, start, clusters, room)
            join(cloud, chosen, x, label, 1.0 if label >= 0 else w, categories)
