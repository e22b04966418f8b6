"""The rational model's particles: each is one partition of the items so far, with a weight.

Particles come in blocks of `WIDTH`, and the last is filled up with some of no weight. A block's clusters are
columns as in `clusters.py`, and empty ones pad its smaller particles. `start` has a column for each prior
item's cluster, and last an empty one.
"""

from typing import NamedTuple

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.kernels.clusters import LOG_HEIGHT, N, absorb, count_label, fade, row_of_labels
from semicat.models.kernels.compiling import allocating, helper, inlined
from semicat.models.kernels.lanes import (
    WIDTH,
    Singles,
    filled,
    gather,
    larger,
    largest,
    load,
    scatter,
    store,
    where,
    zeros,
)

TIE = 1e-5
"""Numbers whose ratio is this close to 1 count as equal, so that rounding never picks a cluster."""


class Particles(NamedTuple):
    number: int
    room: int
    """The most clusters that one may have."""
    stride: int
    """The size of a column."""
    table: Singles
    start: Singles
    used: Ints
    """Per block, the columns in use."""
    weight: Singles
    size: Singles
    """How many clusters each has."""
    choice: Singles
    """The cluster that the item joins. A particle's size stands for a new one."""
    scores: Singles
    """How strongly each cluster attracts the item, at its `score_place`."""
    total: Singles
    """Per particle, the sum of its scores and a new cluster's."""
    chosen: Singles
    """Per block, room for a column of the clusters that were chosen."""
    children: Floats
    """(4, particles) room for their parents, choices and weights, and for which places are taken."""


@allocating
def new_particles(number: int, room: int, stride: int, priors: int) -> Particles:
    blocks = -(-number // WIDTH)
    return Particles(
        number,
        room,
        stride,
        zeros(blocks * (room + 1) * stride, np.float32),
        zeros((priors + 1) * stride, np.float32),
        np.zeros(blocks, np.int64),
        zeros(blocks * WIDTH, np.float32),
        zeros(blocks * WIDTH, np.float32),
        zeros(blocks * WIDTH, np.float32),
        zeros(blocks * (room + 1) * WIDTH, np.float32),
        zeros(blocks * WIDTH, np.float32),
        zeros(blocks * stride, np.float32),
        np.zeros((4, blocks * WIDTH)),
    )


@inlined
def column_of(particles: Particles, block: int, cluster: int) -> int:
    """Blocks lie a spare column apart, so that they do not share cache sets."""
    return (block * (particles.room + 1) + cluster) * particles.stride


@inlined
def score_place(particles: Particles, block: int, cluster: int) -> int:
    return (block * (particles.room + 1) + cluster) * WIDTH


@inlined
def _origin(particles: Particles, cluster: int) -> int:
    return min(cluster * particles.stride, len(particles.start) - particles.stride)


@helper
def widen(particles: Particles, block: int, clusters: int) -> None:
    """Give a block at least so many columns. New ones are as at the start."""
    for cluster in range(particles.used[block], clusters):
        column, origin = column_of(particles, block, cluster), _origin(particles, cluster)
        for row in range(0, particles.stride, WIDTH):
            store(particles.table, column + row, load(particles.start, origin + row))
        particles.used[block] = clusters


@helper
def restart(particles: Particles, priors: int) -> None:
    """One particle has all the weight, and only the prior items' clusters."""
    for block in range(len(particles.used)):
        particles.used[block] = 0
        widen(particles, block, priors)
        store(particles.weight, block * WIDTH, 0)
        store(particles.size, block * WIDTH, priors)
    particles.weight[0] = 1


@helper
def fade_clusters(particles: Particles, kept: float, dims: int, categories: int) -> None:
    for block in range(len(particles.used)):
        for cluster in range(particles.used[block]):
            column, origin = column_of(particles, block, cluster), _origin(particles, cluster)
            fade(particles.table, column, particles.start, origin, kept, dims, categories)


@helper
def _make_room(particles: Particles, block: int, priors: int) -> None:
    """A particle that chose a new cluster and has no room gives up its lightest, but never a prior item's."""
    table, choice = particles.table, load(particles.choice, block * WIDTH)
    lightest, least, empty = filled(priors), filled(np.inf), _origin(particles, priors)
    for cluster in range(priors, particles.room):
        n = load(table, column_of(particles, block, cluster) + N)
        lighter = n * (1 + TIE) < least
        lightest, least = where(lighter, cluster, lightest), where(lighter, n, least)
    store(particles.choice, block * WIDTH, where(choice == particles.room, lightest, choice))
    store(particles.chosen, 0, choice == particles.room)
    for lane in range(WIDTH):
        column = column_of(particles, block, int(particles.choice[block * WIDTH + lane]))
        for row in range(lane, particles.stride * int(particles.chosen[lane]), WIDTH):
            table[column + row] = particles.start[empty + row]


@inlined
def open_clusters(particles: Particles, priors: int) -> None:
    """Give an empty cluster to each particle that chose a new one."""
    for block in range(len(particles.used)):
        if largest(load(particles.choice, block * WIDTH)) >= particles.used[block]:
            if particles.used[block] == particles.room:
                _make_room(particles, block, priors)
            else:
                widen(particles, block, particles.used[block] + 1)
        size, choice = load(particles.size, block * WIDTH), load(particles.choice, block * WIDTH)
        store(particles.size, block * WIDTH, larger(size, choice + 1))


@inlined
def join(particles: Particles, x: Floats, label: int, weight: float, categories: int) -> None:
    """Add the item to the cluster that each particle chose."""
    table, chosen, stride, blocks = particles.table, particles.chosen, particles.stride, len(particles.used)
    rows = row_of_labels(len(x)) if label < 0 else stride
    for block in range(blocks):
        first, choice = column_of(particles, block, 0), load(particles.choice, block * WIDTH)
        for row in range(0, rows, WIDTH):
            if row != LOG_HEIGHT:  # which is made anew
                store(chosen, block * stride + row, gather(table, first + row, choice, stride))
    for block in range(blocks):
        absorb(chosen, block * stride, x, weight, 0.0)
        if label >= 0:
            count_label(chosen, block * stride, label, weight, len(x), categories)
    for block in range(blocks):
        first, choice = column_of(particles, block, 0), load(particles.choice, block * WIDTH)
        for row in range(0, rows, WIDTH):
            scatter(table, first + row, choice, stride, load(chosen, block * stride + row))
