"""Planned contrasts, trends and aligned shifts, of any measure: what each one tests and what it found."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from semicat.boundaries.report.figures import MOST_PANELS, strip
from semicat.report import apa
from semicat.report.apa import listing, say
from semicat.report.blocks import Block, Caution, Note, Plot
from semicat.report.context import Context
from semicat.report.methods import method
from semicat.report.references import SATTERTHWAITE
from semicat.report.style import GREY, panels
from semicat.settings.statistics import Contrast, Taught
from semicat.stats.contrasts import Tested
from semicat.stats.design import Design, matching
from semicat.stats.report.tests import Row, t_clause
from semicat.stats.weights import positions_of

MEASURES = {"boundary": "boundaries", "slope": "slopes", "log_slope": "log slopes"}
_NAMED = MEASURES | {"rt": "response times", "unlabeled_accuracy": "accuracy on unlabeled trials"}
LOPSIDED = 0.2
"""From this mean of people's signs, it is a caution and no small print that they do not balance."""


def is_plain(contrast: Contrast) -> bool:
    """Whether it has no weights, trend or signs."""
    return not (contrast.weights or contrast.trend or contrast.align)


def estimate_name(test: Tested) -> str:
    """What stands before a test's estimate."""
    contrast = test.contrast
    if len(contrast.trend) == 1 and not contrast.weights:
        ((factor, shape),) = contrast.trend.items()
        unit = "step" if isinstance(contrast.positions.get(factor), list) else "unit"
        name = f"change per {unit} of {factor}" if shape == "linear" else f"{shape} coefficient of {factor}"
        return "difference in the " * bool(contrast.compare or test.test.against) + name + " ="
    if contrast.trend or contrast.weights:
        return "contrast ="
    if contrast.align:
        return "difference in the aligned shift =" if test.test.result.test == "Welch" else "aligned shift ="
    return "difference"


def named_sentence(test: Tested, row: Row) -> str:
    against = f", against {_plain(row['against'])}" if abs(row["against"]) > apa.ROUNDING_ERROR else ""
    return say("Contrast “{}”{}: {}.", row["contrast"], against, t_clause(row, estimate_name(test)))


def planned_blocks(tested: Sequence[Tested]) -> Iterator[Block]:
    """How each contrast that is more than a plain difference was made."""
    ran = [test for test in tested if not math.isnan(test.test.result.p)]
    for test in {test.contrast.name: test for test in ran}.values():
        contrast = test.contrast
        if is_plain(contrast) and len(test.sides) <= 2:
            continue
        steps = [*_aligning(contrast), *_weighing(test)]
        text, name = "For “{}”, a test on {}, {}.", contrast.name
        what = _NAMED.get(test.test.measure, test.test.measure)
        if len(test.sides) > 2:
            text += " Each group kept its own variance, with approximate degrees of freedom ({})."
            yield method("Statistical analysis", text, name, what, say("; ").join(steps), SATTERTHWAITE)
        else:
            yield method("Statistical analysis", text, name, what, say("; ").join(steps))
    for test in (test for test in ran if test.signs.min() < test.signs.max()):
        if test.test.result.test != "Welch" and (leak := abs(test.signs.mean())):
            text = say(
                "In “{}”, {:,} people have the sign −1 and {:,} the sign +1. So whatever moves them all the "
                "same way does not cancel: {} of it stays in the aligned shift.",
                test.test.contrast,
                int((test.signs < 0).sum()),
                int((test.signs > 0).sum()),
                apa.percent(leak),
            )
            yield Caution(text) if leak >= LOPSIDED else Note(text)


def _plain(value: float) -> str:
    return f"{value:.4g}".replace("-", "−")


def _numbered(numbers: Mapping[str, float]) -> str:
    return listing(f"{_plain(value)} for {level}" for level, value in numbers.items())


def _aligning(contrast: Contrast) -> Iterator[str]:
    for name, signs in contrast.align.items():
        against, origin = contrast.against, ""
        if isinstance(against, dict):
            origin = say(" less a reference value ({})", _numbered(*against.values()))
        elif isinstance(against, Taught):
            origin = say(" less the mean item labeled “{}”", against.labeled)
        elif against:
            origin = (
                f" less {_plain(against)}" if isinstance(against, float) else " less the labeled midpoint"
            )
        flipped = listing((level for level, sign in signs.items() if sign < 0), "or")
        yield say("the values{} were reversed in sign where {} was {}", origin, name, flipped)


def _weighing(test: Tested) -> Iterator[str]:
    contrast = test.contrast
    if isinstance(contrast.against, dict) and not contrast.align:
        ((name, values),) = contrast.against.items()
        yield say("a reference value for each level of {} was subtracted ({})", name, _numbered(values))
    for name, shape in contrast.trend.items():
        places = positions_of(contrast, name, list(test.weights[name]))
        if isinstance(contrast.positions.get(name), list):
            levels = say("{}, at equal steps", listing(places))
        elif name in contrast.positions:
            levels = say("placed at {}", _numbered(places))
        else:
            levels = listing(map(_plain, sorted(places.values())))
        yield say("orthogonal polynomial weights gave the {} trend over {} ({})", shape, name, levels)
    for name in contrast.weights:
        yield say("the levels of {} had the weights {}", name, _numbered(test.weights[name]))
    for name, (first, second) in contrast.compare.items():
        yield say("the difference was {} minus {} ({})", first, second, name)


def aligned_plot(tested: Sequence[Tested], design: Design, context: Context) -> Iterator[Plot]:
    """The people behind the tests that pool groups by their sign."""
    pooled = [
        (test, name)
        for test in tested
        for name in test.contrast.align
        if name in design.people and test.test.result.test != "Welch" and test.people.any()
    ]
    if not pooled:
        return
    look, parts = context.look, pooled[:MOST_PANELS]
    figure, axes = panels(len(parts), 3, (4.4, 2.8) if len(parts) == 1 else (3.0, 2.7), share=False)
    grey = {"color": GREY, "marker": "o"}
    for axis, (test, name) in zip(axes, parts, strict=True):
        strips = [
            (level, test.scores[members], look.marks(level) if name == look.factor else grey)
            for level in design.levels_of(name)
            if (members := matching(design.people, {name: [level]})[test.people]).any()
        ]
        strips.append(("pooled", test.scores, grey))
        for place, (_, scores, marks) in enumerate(strips):
            strip(axis, np.array([float(place)]), scores[:, None], marks, len(test.scores))
        measure = test.test.measure
        axis.axhline(0, color="black", lw=0.9, ls="--")
        axis.set_xticks(range(len(strips)), [level for level, *_ in strips])
        axis.set_title(textwrap.fill(test.test.contrast, 36), fontsize="medium")
        unit = look.label(context.trials.stimulus[0] if measure == "boundary" else measure)
        axis.set(xlabel=name, ylabel=textwrap.fill(f"Aligned shift: {unit}", 32))
    caption = (
        "Each participant’s shift, multiplied by their group’s sign. Outlined marks are means, with 95% "
        "intervals."
    )
    yield Plot("aligned_shifts", figure, caption + apa.only_first(MOST_PANELS, len(pooled), "tests"))
