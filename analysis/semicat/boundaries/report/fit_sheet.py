"""A sheet of every person's fit, for checking by eye."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.collections import LineCollection
from matplotlib.colors import LinearSegmentedColormap, to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from semicat.arrays import Floats, Ints
from semicat.boundaries.cells import Answers, cell_levels, cell_names, shape_of
from semicat.boundaries.firth import curve
from semicat.boundaries.people import person_cells
from semicat.boundaries.report.figures import binned
from semicat.report.style import DASHES, MARKERS, panels
from semicat.trials import Trials


def fit_sheet(
    table: pd.DataFrame, trials: Trials, answers: Answers, people: Ints, marks: Sequence[str], columns: int
) -> Figure:
    """A small plot per person in `people`, with their entry of `marks` and a colour per within cell.

    All are drawn into one pair of axes, since hundreds of real axes would take a minute.
    """
    each = int(np.prod(shape_of(table, trials.within)))
    names = cell_names(cell_levels(table, trials.within), trials.within)
    # Groups own the report's colours, so the cells of a person get a range of their own.
    shown = np.flatnonzero(table["n_trials"].to_numpy().reshape(-1, each).any(axis=0)).tolist()
    shades = LinearSegmentedColormap.from_list("cells", ["#8c8c8c", "#8e44ad", "#000000"])
    colours = [to_hex(shades(place)) for place in np.linspace(1, 0, len(shown))[::-1]]
    cell = np.where(answers.n > 0, person_cells(trials), -1)
    low, high = table["stimulus_low"].min(), table["stimulus_high"].max()
    columns = min(columns, len(people))
    rows = -(-len(people) // columns)
    figure, (axis,) = panels(1, size=(min(9.0, 1.5 * columns), rows * min(9.0 / columns, 1.5) * 0.7))
    offsets, fits = trials.offsets(), table.iloc[(people[:, None] * each + np.arange(each)).ravel()]
    records = fits[["participant", "boundary", "slope", "lapse", "stimulus_low", "stimulus_high"]]
    records = records.to_numpy().reshape(len(people), each, -1)
    frames, lines, dots = [], [[] for _ in names], [[] for _ in names]  # type: ignore[var-annotated]
    for place, person in enumerate(people):
        corner = np.array([place % columns + 0.06, -(place // columns)])

        def drawn(x: Any, y: Any, corner: Floats = corner) -> Floats:
            return corner + np.column_stack(
                [0.88 * (np.asarray(x) - low) / (high - low), 0.66 * np.asarray(y)]
            )

        frames.append(drawn([low, low, high], [1, 0, 0]))
        own = np.arange(offsets[person], offsets[person + 1])
        for index, (_, boundary, slope, lapse, first, last) in enumerate(records[place]):
            used = own[cell[own] == person * each + index]
            if len(used):
                dots[index].append(
                    drawn(*binned(answers.x[used], answers.chose[used], answers.n[used], 15, 12)[:2])
                )
                grid = np.linspace(first, last, 50)
                lines[index].append(drawn(grid, curve(grid, boundary, slope, lapse)))
        name, mark = str(records[place, 0, 0]), marks[place]
        room = 150 // columns
        name = name if len(name) <= room else f"{name[: room // 3]}…{name[-(room - room // 3 - 1) :]}"
        style = {"color": "#a50f15", "weight": "bold"} if mark else {}
        axis.text(
            *(corner + np.array([0, 0.74])),
            f"{name} {mark}".rstrip(),
            size=5.5 if columns > 6 else 7,
            **style,
        )
    axis.add_collection(LineCollection(frames, color="#bbbbbb", lw=0.5))
    pixels = len(people) > 50
    for rank, (index, colour) in enumerate(zip(shown, colours, strict=True)):
        dash, marker = DASHES[rank % len(DASHES)], MARKERS[rank % len(MARKERS)]
        axis.add_collection(LineCollection(lines[index], color=colour, lw=0.8, ls=dash, rasterized=pixels))
        points = np.concatenate(dots[index] or [np.empty((0, 2))])
        axis.plot(*points.T, ls="", marker=marker, ms=1.8, mew=0, color=colour, alpha=0.7, rasterized=pixels)
    axis.set(xlim=(0, columns), ylim=(0.9 - rows, 0.95))
    axis.set_axis_off()
    if trials.within:
        handles = [Line2D([], [], color=c, ls=DASHES[i % len(DASHES)]) for i, c in enumerate(colours)]
        labels = [names[index] for index in shown]
        axis.legend(handles, labels, loc="lower center", bbox_to_anchor=(0.5, 1), ncols=min(each, 3))
    return figure
