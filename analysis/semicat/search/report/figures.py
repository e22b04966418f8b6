"""The searched design beside the user's own: its trials, its predictions, and how well it does."""

import textwrap
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator, PercentFormatter

from semicat.planning.report.figures import LEARNER_COLOURS
from semicat.report.style import COLOURS, DASHES, GREY, INK, MARKERS, Look, legend, panels
from semicat.search.outcome import OWN, SEARCHED, Searched, Teaching

TITLES = {OWN: "Your design", SEARCHED: "Searched design"}
DESIGN_STYLES: dict[str, dict[str, Any]] = {
    OWN: {"color": GREY, "marker": "s", "markersize": 4.5, "linestyle": "--"},
    SEARCHED: {"color": INK, "marker": "o", "markersize": 4.5},
}
MOST_ROWS = 6


def _learner_styles(names: Sequence[str], planned: Sequence[str]) -> dict[str, dict[str, Any]]:
    """The plan's learners keep the colours that they have further down the page."""
    return {
        name: {"color": LEARNER_COLOURS[i % len(LEARNER_COLOURS)], "linestyle": DASHES[i % len(DASHES)]}
        for i, name in enumerate(dict.fromkeys([*planned, *names]))
        if name in names
    }


def rows_of(result: Searched) -> list[tuple[int, str, int, str]]:
    """A figure's rows: each condition and dimension, by number and name."""
    design = result.designs[OWN]
    return [
        (c, k.name, d, name)
        for c, k in enumerate(design.conditions)
        for d, name in enumerate(design.stimulus)
    ]


def _title(axis: Any, result: Searched, design: str, condition: str, block: str = "") -> None:
    several = len(result.designs[OWN].conditions) > 1
    part = ", ".join([condition] * several + [block] * bool(block))
    axis.set_title("\n".join([TITLES[design], *textwrap.wrap(part, 30)]), fontsize="medium")


def people_figure(people: pd.DataFrame, accuracy: float) -> Figure:
    figure, (axis,) = panels(size=(5.6, 2.8))
    axis.axhline(accuracy, color="0.7", linestyle=":", linewidth=0.9, zorder=0)
    for (name, style), nudge in zip(DESIGN_STYLES.items(), (1.012, 1 / 1.012), strict=True):
        rows = people[people["design"] == name]
        x, short = rows["participants"] * nudge, rows["cut_short"]
        axis.vlines(x, rows["ci_low"], rows["ci_high"], style["color"], linewidth=0.9)
        axis.plot(x[~short], rows["share"][~short], clip_on=False, **style)
        axis.plot(
            x[short],
            rows["share"][short],
            **style | {"linestyle": "", "markerfacecolor": "white", "clip_on": False},
        )
    sizes = sorted(set(people["participants"]))
    axis.set(xscale="log", ylim=(0, 1.02), xlabel="Participants in all", ylabel="Right model named")
    axis.set_xlim(sizes[0] / 1.15, sizes[-1] * 1.15)
    axis.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axis.xaxis.set_minor_locator(NullLocator())
    axis.yaxis.set_major_formatter(PercentFormatter(1))
    legend(figure, {TITLES[name]: style for name, style in DESIGN_STYLES.items()})
    return figure


def trials_figure(result: Searched, categories: Sequence[str], look: Look) -> Figure:
    rows = rows_of(result)[:MOST_ROWS]
    figure, axes = panels(2 * len(rows), 2, size=(3.4, 1.9), share=False)
    styles: dict[str, dict[str, Any]] = {"none": {"color": "0.55", "marker": ".", "markersize": 2.5}}
    styles |= {
        f"“{name}”": {
            "color": COLOURS[k % len(COLOURS)],
            "marker": MARKERS[k % len(MARKERS)],
            "markersize": 3,
        }
        for k, name in enumerate(categories)
    }
    styles = {name: style | {"linestyle": "", "markeredgewidth": 0} for name, style in styles.items()}
    for (c, condition, d, dimension), *pair in zip(rows, axes[::2], axes[1::2], strict=True):
        pair[1].sharey(pair[0])
        for design, axis in zip(TITLES, pair, strict=True):
            person = result.examples[design][c]
            if axis is not axes[0]:
                axis.sharex(axes[0])
            for edge in np.flatnonzero(np.diff(person.blocks)):
                axis.axvline(edge + 1.5, color="0.85", linewidth=0.7, zorder=0)
            for label, style in enumerate(styles.values(), -1):
                shown = np.flatnonzero(person.labels == label)
                axis.plot(shown + 1, person.stimuli[shown, d], **style)
            _title(axis, result, design, condition)
        pair[0].set_ylabel(textwrap.fill(look.label(dimension), 22))
    for axis in axes[-2:]:
        axis.set_xlabel("Trial")
    legend(figure, styles, "Label")
    return figure


def _most_disputed(rows: pd.DataFrame) -> str:
    """The block in which the models' predictions vary most, summed over its trials."""
    bins = rows.groupby(["block", "stimulus"], sort=False)
    return (bins["probability"].var() * bins["trials_each"].first()).groupby("block").sum().idxmax()


def predictions_figure(result: Searched, planned: Sequence[str], look: Look) -> Figure:
    table, rows = result.predictions, rows_of(result)[:MOST_ROWS]
    styles = _learner_styles(table["learner"].unique().tolist(), planned)
    figure, axes = panels(2 * len(rows), 2, size=(3.2, 2.1), share=False)
    groups = table.groupby(["design", "condition", "dimension"])
    for (_, condition, _, dimension), *pair in zip(rows, axes[::2], axes[1::2], strict=True):
        pair[1].sharex(pair[0])
        for design, axis in zip(TITLES, pair, strict=True):
            own, block = groups.get_group((design, condition, dimension)).sort_values("stimulus"), ""
            if isinstance(result.verdict, Teaching):
                axis.axvline(result.verdict.target, color="0.6", linestyle=":", linewidth=0.9, zorder=0)
            else:
                own = own[own["block"] == (block := _most_disputed(own))]
            for name, curve in own.groupby("learner", sort=False):
                axis.plot(
                    curve["stimulus"], curve["probability"], marker="." if block else "", **styles[name]
                )
            axis.axhline(0.5, color="0.9", linewidth=0.7, zorder=0)
            axis.set(ylim=(-0.02, 1.02), xlabel=look.label(dimension))
            _title(axis, result, design, condition, block)
        pair[0].set_ylabel(textwrap.fill(f"P(“{table['category'].iloc[0]}”)", 22))
    legend(figure, {textwrap.fill(name, 20): style for name, style in styles.items()}, "Model")
    return figure


def boundaries_figure(taught: Teaching, label: str) -> Figure:
    people = taught.people.assign(row=taught.people["learner"])
    if people["condition"].nunique() > 1:
        people["row"] += ", " + people["condition"]
    learners = people["row"].unique().tolist()
    figure, (axis,) = panels(size=(6.0, 0.9 + 0.6 * len(learners)))
    axis.axvline(taught.target, color="0.6", linestyle=":", linewidth=0.9, zorder=0)
    for (design, learner), rows in people.dropna().groupby(["design", "row"], sort=False):
        y, style = learners.index(learner) + (0.2 if design == SEARCHED else -0.2), DESIGN_STYLES[design]
        jitter = np.linspace(-0.13, 0.13, len(rows))
        axis.plot(rows["boundary"], y + jitter, ".", color=style["color"], alpha=0.25, markersize=3, mew=0)
        axis.plot(rows["boundary"].mean(), y, **style | {"markeredgecolor": "white", "markersize": 7})
    axis.set_yticks(range(len(learners)), [textwrap.fill(name, 20) for name in learners])
    axis.set(ylim=(len(learners) - 0.5, -0.5), xlabel=f"Last boundary: {label}")
    legend(figure, {TITLES[name]: style | {"linestyle": ""} for name, style in DESIGN_STYLES.items()})
    return figure
