"""The interval of a share of independent yes-or-no outcomes, such as replications that found an effect."""

import math
from statistics import NormalDist

Z95 = NormalDist().inv_cdf(0.975)


def wilson(hits: int, total: int, level: float = 0.95) -> tuple[float, float]:
    """Wilson's score interval."""
    z = NormalDist().inv_cdf((1 + level) / 2)
    middle, reach = hits + z**2 / 2, z * math.sqrt(hits * (total - hits) / total + z**2 / 4)
    low, high = ((middle + side * reach) / (total + z**2) for side in (-1, 1))
    return (float(low) if hits else 0.0), (float(high) if hits < total else 1.0)
