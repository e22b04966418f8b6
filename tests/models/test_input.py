"""Bad arguments get a sentence, and never reach compiled code."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal

from models.builders import FAMILIES
from semicat.errors import InputError
from semicat.models import Exemplar, PriorItems, Prototype, Rational, Sequences, check_learner

BATCH = Sequences([0, 1], [0, 1], [0, 2], 2)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: Exemplar(h=0), "`h` is 0, but must be above 0"),
        (lambda: Exemplar(h=np.nan), "finite"),
        (lambda: Exemplar(h="wide"), "must be a number"),
        (lambda: Exemplar(w=-1), "`w` is -1, but must lie between"),
        (lambda: Exemplar(n0=1), "no setting 'n0'; it has h, w"),
        (lambda: Exemplar(metric="manhattan"), "one of euclidean, cityblock"),
        (lambda: Prototype(forgetting=1), "between 0 and 0.99"),
        (lambda: Rational(particles=0), "whole number from 1"),
        (lambda: Rational(particles=2.5), "whole number"),
        (lambda: Rational(seed=-1), "whole number from 0"),
        (lambda: Rational(particles=200_000, clusters=299).predict([0] * 299, [0] * 299), "over 1 GB"),
        (
            lambda: Exemplar(attention_7=2).predict([[0, 0]], [0]),
            "For these data .* no parameter 'attention_7'",
        ),
        (lambda: Exemplar(prior_strength=2).predict([0], [0]), "no parameter 'prior_strength'"),
        (lambda: Exemplar().predict([0, np.nan], [0, 1]), "Row 2 of the stimuli holds nan"),
        (lambda: Exemplar().predict([0, 1e300], [0, 1]), "near unit scale"),
        (lambda: Exemplar().predict(["a"], [0]), "must be numbers"),
        (lambda: Exemplar().predict([[0, 1], [0]], [0, 1]), "equal length"),
        (lambda: Exemplar().predict(np.zeros((1, 1, 1)), [0]), "have shape"),
        (lambda: Exemplar().predict(3, [0]), "have shape"),
        (lambda: Exemplar().predict([0, 1], [0]), "2 stimuli, but the labels"),
        (lambda: Exemplar().predict([0, 1], ["b", "p"]), "0, 1, ... for categories"),
        (lambda: Exemplar().predict([0, 1], [0, None]), "Row 2 of the labels holds nan.*-1 for an unlabeled"),
        (lambda: Exemplar().predict([0, 1], [0, 0.5]), "Row 2 of the labels holds 0.5"),
        (lambda: Exemplar().predict([0, 1], [0, -2]), "must be from -1 to 1"),
        (lambda: Exemplar().predict([0, 1], [0, 2], 2), "must be from -1 to 1"),
        (lambda: Exemplar().predict([0], [0], 1), "`categories` is 1"),
        (lambda: Exemplar().predict([0], [0], 2, PriorItems([0], [2])), "prior items' labels holds 2"),
        (lambda: Exemplar().predict([0], [0], 2, PriorItems([[0, 0]], [0])), "prior items have 2 dimensions"),
        (lambda: Exemplar().predict([0], [0], 2, [(0, 1)]), "must be PriorItems"),
        (lambda: Exemplar().probe([0], [0], [[0, 0]]), "probes have 2 dimensions"),
        (lambda: Exemplar().log_predict(BATCH, {"h": [1, -1]}), "`h` is -1"),
        (lambda: Exemplar().log_predict(BATCH, {"h": [1, np.nan, 2]}), "`h` is nan"),
        (lambda: Exemplar().log_predict(BATCH, {"h": np.ones((1, 7))}), "points of h have shape"),
        (lambda: Exemplar().log_predict(BATCH, {"h": [1, 2], "w": [1]}), "equally many"),
        (lambda: Exemplar().log_predict(BATCH, {"lapse": [0]}), "no parameter 'lapse'"),
        (lambda: PriorItems([0], [-1]), "must be from 0"),
        (lambda: Sequences([0, 1], [0, 1], [0, 3], 2), "offsets must rise"),
        (lambda: Sequences([0, 1], [0, 1], [0, 3, 2], 2), "offsets must rise"),
        (lambda: check_learner(Exemplar()), "takes a learner's class"),
    ],
)
def test_a_mistake_is_named(call, message):
    with pytest.raises(InputError, match=message):
        call()


@pytest.mark.parametrize("family", FAMILIES)
def test_any_container_or_layout_gives_the_same_predictions_and_is_left_alone(family):
    stimuli, labels = np.array([[0, 1], [2, 1], [1, 1], [3, 0]]), np.array([0, 1, -1, -1])
    stimuli.flags.writeable = labels.flags.writeable = False
    expected = family(w=1).predict(stimuli.tolist(), labels.tolist())
    for x, y in [
        (stimuli, labels),
        (np.asfortranarray(stimuli, dtype=np.float32), labels.astype(np.int8)),
        (pd.DataFrame(stimuli), pd.Series(labels, dtype=float)),
    ]:
        assert_array_equal(family(w=np.float32(1)).predict(x, y, np.int64(2)), expected)
        assert family().probe(x, y, x).shape == (4, 2)
