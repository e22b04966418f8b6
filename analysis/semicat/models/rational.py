"""The rational model of Zhu et al. (2010): one Dirichlet-process mixture over stimuli and labels.

A partition sorts the items so far into clusters. A cluster of N items has, on each dimension, their mean m
and their sum of squared deviations SS. c_k of its items were labeled k, out of K categories.

    kappa = 1 + N     mu = N m / kappa     a = 1 + N / 2     b = 1 + SS / 2 + N m^2 / (2 kappa)
    f(x) = Student t with 2a degrees of freedom, location mu, squared scale b (kappa + 1) / (a kappa)
    score(x, k) = N f(x) (c_k + 1) / (sum c + K)        a new cluster has N = 0, and alpha for the first N

    P(k | x) is proportional to the sum, over partitions and their clusters, of P(partition) score(x, k)

Dimensions are independent within a cluster. An item joins a cluster in proportion to its label's score, or
to the sum over k if it has none, and P(partition) is multiplied by the clusters' total. An unlabeled item
counts `w` times: it adds w to N, and that total is raised to the power w. So with w = 0 it changes nothing.
With forgetting, the weights of earlier items are first multiplied by 1 - forgetting. Each prior item starts
a cluster of its own. Beyond `clusters` others, a new cluster replaces the lightest.

The methods below take the exact sum, for up to 9 items. The kernel approximates it with a particle filter.
"""

from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import beta

from semicat.arrays import Floats
from semicat.errors import InputError
from semicat.models.custom import CustomLearner
from semicat.models.kernels import rational
from semicat.models.kernels.particles import TIE
from semicat.models.parameters import Parameter
from semicat.models.priors import FORGETTING, W

ALPHA = Parameter(
    "alpha", 0.3, 0.03, 10.0, "log", "Concentration: how readily a new cluster opens", valid=(1e-12, 1e12)
)
MOST_ITEMS = 9
"""Nine items have 21,147 partitions, and twelve have four million."""


@dataclass(eq=False)
class Item:
    x: Floats
    label: int
    weight: float
    spread: float = 0.0


Cluster = tuple[Item, ...]
Partition = tuple[Cluster, ...]
NEW: Cluster = ()


class Rational(CustomLearner, kernel=rational.run):
    """Sorts items into as many clusters as they seem to need, and keeps several ways of doing so in mind."""

    name = "rational"
    parameters = (ALPHA, W, FORGETTING)
    options: ClassVar = {"particles": 64, "seed": 0, "clusters": 64}
    allowed: ClassVar = {"particles": range(1, 200_001), "seed": range(2**64), "clusters": range(1, 10_001)}
    noisy = True
    smooth = False

    def start(self, dimensions: int, categories: int) -> None:
        self.categories = categories
        self.known: list[Item] = []
        self.stored: list[Item] = []
        self.partitions: list[tuple[float, Partition]] = [(1.0, ())]

    def learn_prior_item(self, stimulus: Floats, label: int) -> None:
        self.known.append(Item(stimulus, label, self.prior_strength, self.prior_spread))
        self.partitions = [(1.0, tuple((item,) for item in self.known))]

    def guess(self, stimulus: Floats) -> Floats:
        scores = self.scores(stimulus)
        votes = np.sum([p * scores[c] for p, clusters in self.partitions for c in (*clusters, NEW)], axis=0)
        return votes / votes.sum()

    def learn(self, stimulus: Floats, label: int) -> None:
        scores = {c: s[label] if label >= 0 else s.sum() for c, s in self.scores(stimulus).items()}
        for earlier in self.stored:
            earlier.weight *= 1 - self.forgetting
        item, children = Item(stimulus, label, 1.0 if label >= 0 else self.w), []
        if item.weight == 0:
            return
        self.stored.append(item)
        for p, clusters in self.partitions:
            own = np.array([scores[c] for c in (*clusters, NEW)])
            for index, chance in self.choices(own).items():
                children.append((p * own.sum() ** item.weight * chance, self.joined(clusters, index, item)))
        total = sum(p for p, _ in children)
        self.partitions = [(p / total, clusters) for p, clusters in children]

    def choices(self, scores: Floats) -> dict[int, float]:
        """The chance that the item joins each cluster of a partition. The last is a new one."""
        if len(self.known + self.stored) > MOST_ITEMS:
            raise InputError(
                f"Without its kernel the {self.name} learner sums over every partition, "
                f"so it can learn at most {MOST_ITEMS} items, prior items included."
            )
        return dict(enumerate(scores / scores.sum()))

    def joined(self, partition: Partition, index: int, item: Item) -> Partition:
        clusters = [*partition, NEW]
        if index == len(self.known) + self.clusters:  # no room for a new cluster
            weights = np.array([sum(i.weight for i in c) for c in partition[len(self.known) :]])
            index = len(self.known) + int((weights <= weights.min() * (1 + TIE)).argmax())
            clusters[index] = NEW
        clusters[index] += (item,)
        return tuple(cluster for cluster in clusters if cluster)

    def scores(self, x: Floats) -> dict[Cluster, Floats]:
        distinct = {c for _, clusters in self.partitions for c in (*clusters, NEW)}
        return {cluster: self.score(x, cluster) for cluster in distinct}

    def score(self, x: Floats, cluster: Cluster) -> Floats:
        """(categories,) score(x, k)."""
        n = sum(item.weight for item in cluster)
        m = sum(item.weight * item.x for item in cluster) / n if n else 0.0
        ss = sum(item.weight * ((item.x - m) ** 2 + item.spread**2) for item in cluster)
        kappa, a = 1 + n, 1 + n / 2
        mu, b = n * m / kappa, 1 + ss / 2 + n * m**2 / (2 * kappa)
        width = 2 * a * (b * (kappa + 1) / (a * kappa))  # degrees of freedom times squared scale
        f = np.prod((1 + (x - mu) ** 2 / width) ** -(a + 0.5) / (np.sqrt(width) * beta(a, 0.5)))
        c = np.array(
            [sum(item.weight for item in cluster if item.label == k) for k in range(self.categories)]
        )
        return (n if cluster else self.alpha) * f * (c + 1) / (c.sum() + self.categories)
