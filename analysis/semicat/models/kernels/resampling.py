"""A particle filter over partitions. A particle's children are the clusters that the new item could join.

- While there is room for all children, all are kept, and the filter is the exact sum.
- After that each particle draws one child and keeps its own weight, so nothing is copied.
- When the effective number of particles falls below half, a systematic sample of all children replaces them.
"""

import numpy as np

from semicat.models.kernels.compiling import helper, inlined
from semicat.models.kernels.lanes import WIDTH, filled, largest, load, numbered, smaller, store, whole_part
from semicat.models.kernels.particles import TIE, Particles, column_of, score_place, widen


@inlined
def draw_children(particles: Particles, shift: float, turn: float) -> None:
    """Each particle draws its own child, by a shifted lattice: uniform draws that are evenly spread."""
    step = (2 * int(turn * particles.number / 2) + 1) / particles.number
    for block in range(len(particles.used)):
        first = shift + block * WIDTH * step
        u = (first - int(first)) + step * numbered()
        left, choice = (u - whole_part(u)) * load(particles.total, block * WIDTH), filled(0)
        for cluster in range(particles.used[block]):
            left -= load(particles.scores, score_place(particles, block, cluster))
            choice += filled(0) <= left
        store(particles.choice, block * WIDTH, smaller(choice, load(particles.size, block * WIDTH)))


@inlined
def choose_best(particles: Particles, fresh: float) -> None:
    """The only particle takes its likeliest child. Of equals, the oldest cluster wins."""
    best, size = -1.0, int(particles.size[0])
    for cluster in range(size + 1):
        score = particles.scores[score_place(particles, 0, cluster)] if cluster < size else fresh
        if score > best * (1 + TIE):
            best = score
            store(particles.choice, 0, cluster)


@inlined
def all_children_fit(particles: Particles) -> bool:
    children = 0
    for p in range(particles.number):
        children += int(particles.size[p]) + 1 if particles.weight[p] > 0 else 0
    return children <= particles.number


@inlined
def _conceive(particles: Particles, fresh: float, keep_all: bool, shift: float) -> int:
    """Fill `children`, and return their number."""
    count, (parents, choices, weights, taken) = particles.number, _rows(particles)
    born, reached, whole = 0, 0.0, 0.0
    for p in range(count):
        whole += particles.weight[p]
    for p in range(count):
        taken[p], size, until = 0, int(particles.size[p]), reached + count * particles.weight[p] / whole
        share = particles.weight[p] / whole / particles.total[p] if particles.weight[p] > 0 else 0.0
        for c in range(size + 1 if share > 0 else 0):
            if not keep_all and born >= int(until + shift):
                break
            score = particles.scores[score_place(particles, p // WIDTH, c) + p % WIDTH] if c < size else fresh
            reached = min(reached + share * score * count, until) if c < size else until
            wanted = born + 1 if keep_all else min(int(reached + shift), count)
            while born < wanted:
                parents[born], choices[born], weights[born] = p, c, share * score if keep_all else 1 / count
                taken[p] = 1
                born += 1
        reached = until
    return born


@inlined
def _rows(particles: Particles) -> tuple:
    return particles.children[0], particles.children[1], particles.children[2], particles.children[3]


@inlined
def _copy(particles: Particles, parent: int, place: int) -> None:
    size, table = int(particles.size[parent]), particles.table
    widen(particles, place // WIDTH, size)
    source = column_of(particles, parent // WIDTH, 0) + parent % WIDTH
    target = column_of(particles, place // WIDTH, 0) + place % WIDTH
    for at in range(0, size * particles.stride, WIDTH):
        table[np.uint64(target + at)] = table[np.uint64(source + at)]
    empty = len(particles.start) - particles.stride
    for cluster in range(size, int(particles.size[place])):
        for row in range(0, particles.stride, WIDTH):
            table[np.uint64(target + cluster * particles.stride + row)] = particles.start[
                np.uint64(empty + row)
            ]
    particles.size[place] = size


@helper
def replace_by_children(particles: Particles, fresh: float, keep_all: bool, shift: float) -> None:
    """Keep every child with its own weight, or a systematic sample with equal weights."""
    born, (parents, choices, weights, taken) = _conceive(particles, fresh, keep_all, shift), _rows(particles)
    for block in range(len(particles.used)):
        store(particles.weight, block * WIDTH, 0)
        store(particles.choice, block * WIDTH, 0)
    vacant = 0
    for child in range(born):
        place = int(parents[child])
        if child and parents[child - 1] == place:  # a first child stays in its parent's place, uncopied
            while taken[vacant]:
                vacant += 1
            _copy(particles, place, vacant)
            place, taken[vacant] = vacant, 1
        particles.weight[place], particles.choice[place] = weights[child], choices[child]
    for block in range(len(particles.used)):
        particles.used[block] = int(largest(load(particles.size, block * WIDTH)))
