"""The rational model's clusters, in the symbols of `semicat.models.rational`:

    precision = kappa / (2 b (kappa + 1))        f(x) = height (1 + precision (x - mu)^2)^-(a + 1/2)

A column holds one cluster of each of `WIDTH` particles, and is named by its place in a flat table. Its rows
are N, the height's logarithm to base 2, mu and precision for each dimension, sum c + K, and P(label) for each
category. Means and spreads are updated, and not sums of squares, which single precision would lose.
"""

import math

from semicat.arrays import Floats
from semicat.models.kernels.batch import own
from semicat.models.kernels.compiling import helper, inlined
from semicat.models.kernels.lanes import WIDTH, Lanes, Singles, filled, load, store
from semicat.models.kernels.powers import log2, log2_of_one_plus
from semicat.models.priors import Placed

N, LOG_HEIGHT = 0, WIDTH
"""Rows are given by their distance from the start of their column."""


@inlined
def rows_of_dimension(d: int) -> tuple[int, int]:
    """mu and precision."""
    return (2 + 2 * d) * WIDTH, (3 + 2 * d) * WIDTH


@inlined
def row_of_labels(dims: int) -> int:
    """sum c + K. All rows from here on are about labels."""
    return (2 + 2 * dims) * WIDTH


@inlined
def row_of_category(k: int, dims: int) -> int:
    return (3 + 2 * dims + k) * WIDTH


@inlined
def column_size(dims: int, categories: int) -> int:
    return row_of_category(categories, dims)


@inlined
def gamma_ratio(a: Lanes) -> Lanes:
    """(Gamma(a + 1/2) / Gamma(a))^2 for a from 1, by Bauer's continued fraction at a + 2; good to 1e-6."""
    y, steps = 8 * a + 14, a * (a + 1) / ((a + 0.5) * (a + 1.5))
    return steps * steps * (y / 8 + (y * y + 25) / (4 * y * (y * y + 34)))


@inlined
def _converted(kappa: Lanes, value: Lanes) -> Lanes:
    """The precision from b, or b from the precision."""
    return kappa / (2 * value * (kappa + 1))


@inlined
def _refresh_height(table: Singles, column: int, dims: int) -> None:
    shared, height = gamma_ratio(1 + 0.5 * load(table, column + N)) * (1 / math.pi), filled(0)
    for d in range(dims):
        height += 0.5 * log2(shared * load(table, column + rows_of_dimension(d)[1]))
    store(table, column + LOG_HEIGHT, height)


@inlined
def absorb(table: Singles, column: int, x: Floats, weight: float, spread: float) -> None:
    """Add items of this total weight, mean and SD."""
    n = load(table, column + N)
    before, after = 1 + n, 1 + (n + weight)
    share = weight / after
    store(table, column + N, n + weight)
    for d in range(len(x)):
        mu, precision = rows_of_dimension(d)
        gap = x[d] - load(table, column + mu)
        b = _converted(before, load(table, column + precision)) + 0.5 * weight * spread * spread
        store(table, column + mu, load(table, column + mu) + share * gap)
        store(table, column + precision, _converted(after, b + 0.5 * share * before * gap * gap))
    _refresh_height(table, column, len(x))


@inlined
def count_label(table: Singles, column: int, label: int, weight: float, dims: int, categories: int) -> None:
    before = load(table, column + row_of_labels(dims))
    store(table, column + row_of_labels(dims), before + weight)
    for k in range(categories):
        row = column + row_of_category(k, dims)
        store(table, row, (load(table, row) * before + weight * (k == label)) / (before + weight))


@helper
def fade(
    table: Singles, column: int, start: Singles, origin: int, kept: float, dims: int, categories: int
) -> None:
    """Keep a share of the sums that a column has gained since it was the column `origin` of `start`."""
    n, first_n = load(table, column + N), load(start, origin + N)
    store(table, column + N, kept * n + (1 - kept) * first_n)
    new, old = kept * (1 + n), (1 - kept) * (1 + first_n)
    share = old / (new + old)
    for d in range(dims):
        mu, precision = rows_of_dimension(d)
        gap = load(start, origin + mu) - load(table, column + mu)
        b = kept * _converted(1 + n, load(table, column + precision)) + 0.5 * share * new * gap * gap
        b += (1 - kept) * _converted(1 + first_n, load(start, origin + precision))
        store(table, column + mu, load(table, column + mu) + share * gap)
        store(table, column + precision, _converted(new + old, b))
    _refresh_height(table, column, dims)
    labels = row_of_labels(dims)
    new, old = kept * load(table, column + labels), (1 - kept) * load(start, origin + labels)
    store(table, column + labels, new + old)
    for k in range(categories):
        row = row_of_category(k, dims)
        store(
            table,
            column + row,
            (new * load(table, column + row) + old * load(start, origin + row)) / (new + old),
        )


@helper
def starting_clusters(table: Singles, prior: Placed, sequence: int, dims: int, categories: int) -> None:
    """A column for each prior item, and an empty one at the end."""
    strength, spread = own(prior.strength, sequence), own(prior.spread, sequence)
    for item in range(len(prior.labels) + 1):
        column = item * column_size(dims, categories)
        store(table, column + N, 0)
        for d in range(dims):
            mu, precision = rows_of_dimension(d)
            store(table, column + mu, 0)
            store(table, column + precision, 0.25)
        _refresh_height(table, column, dims)
        store(table, column + row_of_labels(dims), categories)
        for k in range(categories):
            store(table, column + row_of_category(k, dims), 1 / categories)
        if item < len(prior.labels):
            absorb(
                table, column, prior.stimuli[min(sequence, len(prior.stimuli) - 1), item], strength, spread
            )
            count_label(table, column, prior.labels[item], strength, dims, categories)


@inlined
def fall_off(table: Singles, column: int, d: int, here: Lanes) -> Lanes:
    """How far dimension `d` of a stimulus takes the logarithm of f(x) below that of the height."""
    mu, precision = rows_of_dimension(d)
    gap = here - load(table, column + mu)
    return (1.5 + 0.5 * load(table, column + N)) * log2_of_one_plus(
        load(table, column + precision) * gap * gap
    )
