"""What each model predicts for a design, block by block."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from semicat.checks.generators import Generator
from semicat.search.stage import Stage
from semicat.seeds import derive
from semicat.settings.simulate import Simulation

COLUMNS = ["learner", "condition", "block", "dimension", "stimulus", "category", "probability", "trials_each"]
STUDIES, PEOPLE = 40, 5
"""Per model, and per condition of a study."""
BINS = 25


def predictions(stage: Stage, generators: Sequence[Generator], design: Simulation, seed: int) -> pd.DataFrame:
    """The mean probability of the last category, in equal bins along each dimension."""
    parts = []
    for study in range(STUDIES):  # each has trial orders of its own, or their quirks would show in the means
        own_seed = derive(seed, "predictions", study)
        people, data = stage.people(design, PEOPLE, own_seed), stage.data(design, PEOPLE, own_seed)
        stimuli = np.concatenate([person.stimuli for person in people])
        trials = {
            "condition": np.array([c.name for c in design.conditions])[data.per_row(data.condition)],
            "block": np.array([b.name for b in design.blocks])[np.concatenate([p.blocks for p in people])],
        }
        for source in generators:
            answers = {"probability": source.expected(data, derive(own_seed, source.spec.name))[1][:, -1]}
            for name, values in zip(design.stimulus, stimuli.T, strict=True):
                keys = {"learner": source.spec.name, "dimension": name, "stimulus": values}
                parts.append(pd.DataFrame(trials | answers | keys))
    table = pd.concat(parts, ignore_index=True)
    table["bin"] = table.groupby("dimension")["stimulus"].transform(pd.cut, BINS, labels=False)
    groups = table.groupby(["learner", "dimension", "condition", "block", "bin"], sort=False)
    means = groups.mean().assign(trials_each=groups.size() / PEOPLE / STUDIES).reset_index()
    return means.assign(category=stage.origin.categories[-1])[COLUMNS]
