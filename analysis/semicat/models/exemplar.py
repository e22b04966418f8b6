"""The exemplar learner: Algorithm 1 of Gibson, Rogers & Zhu (2013), with the weight of Zhu et al. (2010).

    P(k | x) = sum_i w_i K_i v_ik / sum_i w_i K_i          K_i = exp(-d(x, x_i)^2 / 2 h^2)

A labeled item i is stored with a one-hot v and w_i = 1, an unlabeled one with the prediction just made and
w_i = `w`. Each later trial multiplies w_i by 1 - forgetting. An empty memory predicts uniformly.

    metric       euclidean: d^2 = sum_d a_d (x_d - x_id)^2      cityblock: d = sum_d a_d |x_d - x_id|
    similarity   gaussian: K_i as above                         exponential: K_i = exp(-d / h)

with the attention weights a of `attention.py`. A prior item has the bandwidth h' = sqrt(h^2 + spread^2) and
w_i = strength (h / h')^dimensions, which for a Gaussian K is exactly a normal cloud of that many items.

Items with equal stimuli share one place in memory, and their similarities are computed once.
"""

import math
from typing import Any, ClassVar, NamedTuple

import numpy as np

from semicat.arrays import Floats, Ints
from semicat.models.attention import WEIGHTINGS, attend, attention_parameters
from semicat.models.base import Learner, PriorItems, Sequences
from semicat.models.compiled import PROBE, credit, dot, exp, helper, inlined, kernel, normalise
from semicat.models.gaussians import add, begin, fade, new_sums
from semicat.models.parameters import Parameter, Values, as_table
from semicat.models.priors import FORGETTING, Knowledge, Placed, W, known_at, place

H = Parameter("h", 0.6, 0.05, 5.0, "log", "Bandwidth: how far similarity reaches", valid=(1e-9, 1e9))
REMEMBERED = 128
"""Similarities are kept for this many distinct stimuli of a sequence."""


class Exemplar(Learner):
    """Stores every item, and lets the similar ones vote."""

    name = "exemplar"
    parameters = (H, W, FORGETTING)
    options: ClassVar[dict[str, Any]] = {
        "metric": "euclidean",
        "similarity": "gaussian",
        "weighting": "fixed",
    }
    allowed: ClassVar = {
        "metric": ("euclidean", "cityblock"),
        "similarity": ("gaussian", "exponential"),
        "weighting": WEIGHTINGS,
    }
    hard_labels: ClassVar[bool] = False

    @classmethod
    def parameters_for(cls, dimensions: int, categories: int, has_prior: bool) -> tuple[Parameter, ...]:
        return super().parameters_for(dimensions, categories, has_prior) + attention_parameters(dimensions)

    def _fill(self, out: Floats, sequences: Sequences, values: Values, prior: PriorItems | None) -> None:
        dims, chosen = sequences.dimensions, self.chosen
        attention = (values[f"attention_{d + 1}"] for d in range(1, dims))
        table = as_table(values["h"], values["w"], 1 - values["forgetting"], *attention)
        form = (chosen["metric"] == "euclidean", chosen["similarity"] == "gaussian")
        weighting = (dims > 1 and chosen["weighting"] != "fixed", chosen["weighting"] == "all")
        data = (sequences.stimuli, sequences.labels, sequences.offsets, sequences.levels)
        _run(
            out, data, sequences.longest, place(prior, values, dims), table, self.hard_labels, form, weighting
        )


class Memory(NamedTuple):
    """Prior items come first, then the distinct stimuli in order of appearance."""

    stimuli: Floats
    """(dimensions, places)"""
    votes: Floats
    """(categories, places) the sum of w_i v_ik."""
    sharpness: Floats
    """(places,) 1 / bandwidth."""
    attention: Floats


@helper
def _exponents(out: Floats, memory: Memory, x: Floats, first: int, stop: int, form: tuple) -> None:
    """log K_i for the places from `first` up to `stop`."""
    euclidean, gaussian = form
    out, sharpness = out[first:stop], memory.sharpness[first:stop]
    for d in range(len(x)):
        stored, here, a = memory.stimuli[d][first:stop], x[d], memory.attention[d]
        for i in range(len(out)):
            gap = abs(stored[i] - here) * sharpness[i]
            out[i] = (out[i] if d else 0.0) + a * (gap * gap if euclidean else gap)
    if euclidean and not gaussian:
        for i in range(len(out)):
            out[i] = -math.sqrt(out[i])
    else:
        for i in range(len(out)):
            out[i] *= -1.0 if not gaussian else -0.5 if euclidean else -0.5 * out[i]


@helper
def _exponentiate(values: Floats) -> None:
    for i in range(len(values)):
        values[i] = exp(values[i])


@helper
def _vote_from_afar(p: Floats, memory: Memory, exponents: Floats, places: int) -> None:
    """Where every K_i is tiny, divide them all by the largest, so that the nearest items still decide."""
    nearest = -math.inf
    for k in range(len(p)):
        for i in range(places):
            if memory.votes[k, i] > 0:
                nearest = max(nearest, exponents[i])
    for i in range(places):
        exponents[i] = exp(min(exponents[i] - nearest, 0.0))
    for k in range(len(p)):
        p[k] = dot(exponents, memory.votes[k], places) if nearest > -math.inf else 1.0
    normalise(p, len(p))


@inlined
def _forget(votes: Floats, kept: float, first: int, stop: int) -> None:
    for k in range(len(votes)):
        learned = votes[k][first:stop]
        for i in range(len(learned)):
            learned[i] *= kept


@helper
def _prepare(memory: Memory, known: Knowledge, h: float, places: int, trials: int) -> None:
    """Forget all that is in the first `places`, store the prior items, and make ready for `trials`."""
    wide, dims = math.sqrt(h * h + known.spread * known.spread), len(memory.stimuli)
    _forget(memory.votes, 0.0, 0, places)
    for i in range(len(known.labels) + trials):
        memory.sharpness[i] = 1 / h
    for i in range(len(known.labels)):
        memory.sharpness[i] = 1 / wide
        memory.votes[known.labels[i], i] = known.strength * math.pow(h / wide, float(dims))
        for d in range(dims):
            memory.stimuli[d, i] = known.stimuli[i, d]


@inlined
def _trials(out: Floats, data: tuple, memory: Memory, spare: tuple, settings: tuple, categories: int) -> int:
    """Run one sequence, and return how many places are then in use."""
    stimuli, labels, levels = data
    similarity, computed, place_of, g, sums, start, attention = spare
    w, kept, priors, hard, form, (learned, from_all) = settings
    dims = stimuli.shape[1]
    fade(sums, start, 0.0, dims, categories)
    attend(memory.attention, attention, sums, learned)
    places, unforgotten = priors, 1.0
    for row in range(REMEMBERED):
        computed[row] = 0
    for level in range(len(labels)):
        place_of[level] = -1
    for t in range(len(labels)):
        row = REMEMBERED if learned else min(levels[t], REMEMBERED)
        if computed[row] < places:
            _exponents(similarity[row], memory, stimuli[t], computed[row], places, form)
            _exponentiate(similarity[row][computed[row] : places])
            computed[row] = places if row < REMEMBERED else 0
        for k in range(categories):
            out[t, k] = dot(similarity[row], memory.votes[k], places)
        if normalise(out[t], categories) < 1e-30:
            _exponents(similarity[REMEMBERED], memory, stimuli[t], computed[REMEMBERED], places, form)
            _vote_from_afar(out[t], memory, similarity[REMEMBERED], places)
        if labels[t] == PROBE:
            continue

        # Fading all items alike changes no prediction, so it waits rather than fade them to zero.
        unforgotten, stored = unforgotten * kept, w > 0 or labels[t] >= 0
        if unforgotten < 1 and (priors or stored):
            _forget(memory.votes, unforgotten, priors, places)
            unforgotten = 1.0
        credit(g, out[t], labels[t], w, hard, categories)
        if stored:
            if place_of[levels[t]] < 0:
                place_of[levels[t]] = places
                for d in range(dims):
                    memory.stimuli[d, places] = stimuli[t, d]
                places += 1
            for k in range(categories):
                memory.votes[k, place_of[levels[t]]] += g[k]
        if learned:
            fade(sums, start, kept, dims, categories)
            for k in range(categories if from_all or labels[t] >= 0 else 0):
                add(sums, k, stimuli[t], g[k], dims)
            attend(memory.attention, attention, sums, learned)
    return places


@kernel
def _run(
    out: Floats,
    data: tuple[Floats, Ints, Ints, Ints],
    longest: int,
    placed: Placed,
    table: Floats,
    hard: bool,
    form: tuple,
    weighting: tuple,
) -> None:
    stimuli, labels, offsets, levels = data
    dims, categories, priors = stimuli.shape[1], out.shape[1], len(placed[1])
    room = priors + longest
    memory = Memory(np.zeros((dims, room)), np.zeros((categories, room)), np.zeros(room), np.zeros(dims))
    similarity = np.empty((REMEMBERED + 1, room))  # the last row is room to work in
    place_of = np.zeros(longest, np.int64)  # per distinct stimulus, or -1 until it is stored
    computed = np.zeros(REMEMBERED + 1, np.int64)
    g, sums, start = np.zeros(categories), new_sums(dims, categories), new_sums(dims, categories)
    attention, places = np.ones(dims), priors
    spare = (similarity, computed, place_of, g, sums, start, attention)
    for sequence in range(len(offsets) - 1):
        first, stop, own = offsets[sequence], offsets[sequence + 1], min(sequence, table.shape[1] - 1)
        h, w, kept, known = table[0, own], table[1, own], table[2, own], known_at(placed, own)
        for d in range(1, dims):
            attention[d] = table[2 + d, own]
        _prepare(memory, known, h, places, stop - first)
        begin(start, 0.0, known, dims, categories)
        trials = (stimuli[first:stop], labels[first:stop], levels[first:stop])
        settings = (w, kept, priors, hard, form, weighting)
        if categories == 2:
            places = _trials(out[first:stop], trials, memory, spare, settings, 2)
        else:
            places = _trials(out[first:stop], trials, memory, spare, settings, categories)
