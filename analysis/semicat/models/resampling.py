"""A particle filter over partitions. A particle's children are the clusters that the new item could join.

- While there is room for all children, all are kept, and the filter is the exact sum.
- After that each particle draws one child and keeps its own weight, so nothing is copied.
- When the effective number of particles falls below half, a systematic sample of all children replaces them.
"""

from semicat.models.compiled import helper, inlined, use_widest_vectors
from semicat.models.particles import Particles


@inlined
def draw_children(cloud: Particles, clusters: int, shift: float, turn: float) -> None:
    """Each particle draws its own child, by a shifted lattice: uniform draws that are evenly spread."""
    use_widest_vectors()
    count, left, choice = len(cloud.weight), cloud.spare, cloud.choice
    step = (2 * int(turn * count / 2) + 1) / count
    for p in range(count):
        u = shift + p * step
        left[p] = (u - int(u)) * cloud.total[p]
        choice[p] = 0
    for c in range(clusters):
        scores = cloud.scores[c * count :]
        for p in range(count):
            left[p] -= scores[p]
            choice[p] += left[p] >= 0
    for p in range(count):
        choice[p] = min(choice[p], cloud.size[p])


@inlined
def choose_best(cloud: Particles, fresh: float) -> None:
    """The only particle takes its likeliest child. Of equals, the oldest cluster wins."""
    best = -1.0
    for c in range(cloud.size[0] + 1):
        score = cloud.scores[c] if c < cloud.size[0] else fresh
        if score > best * (1 + 1e-9):
            best, cloud.choice[0] = score, c


@inlined
def all_children_fit(cloud: Particles) -> bool:
    children = 0
    for p in range(len(cloud.weight)):
        children += cloud.size[p] + 1 if cloud.weight[p] > 0 else 0
    return children <= len(cloud.weight)


@helper
def replace_by_children(cloud: Particles, fresh: float, clusters: int, keep_all: bool, shift: float) -> None:
    """Keep every child with its own weight, or a systematic sample with equal weights."""
    count = len(cloud.weight)
    parents, choices, taken = cloud.children[0], cloud.children[1], cloud.children[2]
    born, reached = 0, 0.0
    for p in range(count):
        taken[p] = 0
        share = cloud.weight[p] / cloud.total[p] if cloud.weight[p] > 0 else 0.0
        for c in range(cloud.size[p] + 1 if share > 0 else 0):
            weight = share * (cloud.scores[c * count + p] if c < cloud.size[p] else fresh)
            reached += weight * count
            wanted = born + 1 if keep_all else min(int(reached + shift), count)
            while born < wanted:
                parents[born], choices[born], cloud.spare[born] = p, c, weight if keep_all else 1 / count
                taken[p] = 1
                born += 1
    for p in range(count):
        cloud.weight[p] = 0.0
        cloud.choice[p] = 0

    vacant = 0
    for child in range(born):
        p = place = parents[child]
        if child and parents[child - 1] == p:  # a first child stays in its parent's place, uncopied
            while taken[vacant]:
                vacant += 1
            place, taken[vacant] = vacant, 1
            for c in range(max(cloud.size[p], cloud.size[place])):
                for row in range(len(cloud.table)):
                    cloud.table[row, c * count + place] = cloud.table[row, c * count + p]
            cloud.size[place] = cloud.size[p]
        cloud.weight[place], cloud.choice[place] = cloud.spare[child], choices[child]
