"""One look for all figures: sizes, fonts, and a colour and marker per condition."""

import io
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import matplotlib as mpl
import numpy as np
import pandas as pd
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.colors import to_hex
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter, LogLocator, NullFormatter

from semicat.report.fonts import FONT, choose_fonts, quick_embedding

# Okabe and Ito's palette, less its yellow. Markers and dashes repeat the distinction for print.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = ("o", "s", "^", "D", "v", "P", "X", "<", ">", "*")
DASHES = ("-", "--", "-.", ":")
GREY = "#6b6b6b"
INK = "#222222"
EVERYONE = "all"

WIDTHS = tuple(mm / 25.4 for mm in (84, 129, 174))
"""A journal's column, a column and a half, and its page, in inches."""
REDUCTION = 0.76
"""Figures are laid out in the inches that they take on a screen. In print they are smaller by this factor."""
ONE_COLUMN = 6.5
"""A single panel that takes no more than this on a screen fits a column."""

THEME: dict[str, Any] = {
    **dict.fromkeys(("text.color", "axes.labelcolor", "axes.edgecolor", "xtick.color", "ytick.color"), INK),
    "font.size": 7.9,
    "axes.titlesize": "medium",
    "axes.titley": 1.0,  # looking for a free place is slow
    **dict.fromkeys(("xtick.labelsize", "ytick.labelsize", "legend.fontsize"), 7.2),
    "axes.axisbelow": True,
    "grid.color": "0.8",
    "lines.linewidth": 1.2,
    "lines.markersize": 4.8,
    "lines.solid_capstyle": "round",
    "patch.edgecolor": "white",
    "patch.force_edgecolor": True,
    "patch.linewidth": 0.8,
    "axes.linewidth": 0.7,
    **{f"{axis}tick.major.{key}": value for axis in "xy" for key, value in (("width", 0.7), ("size", 3))},
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.labelsize": "medium",
    "font.family": [FONT, "sans-serif"],
    "font.sans-serif": ["Arial", "Helvetica", FONT],  # for a reader of the SVG who lacks the first
    "legend.frameon": False,
    "text.parse_math": False,  # a level called $x$ is text
    "pdf.fonttype": 42,  # journals ask for embedded TrueType
    "svg.fonttype": "none",  # text stays text that can be edited
    "svg.hashsalt": "semicat",  # the same figure gives the same bytes
    "savefig.dpi": 300,
}


class _Shown(Figure):
    """A figure that finds fonts for its labels, and that a notebook shows without pyplot."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with mpl.rc_context(choose_fonts(self).settings), quick_embedding():
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        picture = io.BytesIO()
        self.savefig(picture, format="png", dpi=140)
        return picture.getvalue()


def lay_out(figure: Figure) -> None:
    """Fix the places of a figure's parts. Saving would find them anew for each file, and draw it twice."""
    if engine := figure.get_layout_engine():
        choose_fonts(figure)
        FigureCanvasSVG(figure)
        figure.set_dpi(72)
        engine.execute(figure)
        figure.set_layout_engine(None)


def panels(
    count: int = 1, columns: int = 3, size: tuple[float, float] = (3.0, 2.6), share: bool = True
) -> tuple[Figure, list[Any]]:
    """A figure with `count` axes of `size` inches, `columns` to a row. It needs no pyplot and no closing."""
    mpl.rcParams.update(THEME)  # type: ignore[arg-type,unused-ignore]
    columns = max(1, min(columns, count))
    rows = -(-count // columns)
    figure = _Shown(layout="constrained")
    axes = np.ravel(figure.subplots(rows, columns, sharex=share, sharey=share, squeeze=False))
    for spare in range(count, len(axes)):
        axes[spare].remove()
        axes[spare - columns].xaxis.set_tick_params(labelbottom=True)
    for panel in axes:
        panel.locator_params(axis="x", nbins=5)
    resize(figure, size[0] * columns, size[1] * rows + 0.4)
    return figure, list(axes[:count])


def resize(figure: Figure, width: float, height: float) -> None:
    """Give a figure of this size on a screen its size in print, with one of the journals' widths."""
    column = len(figure.axes) == 1 and width <= ONE_COLUMN
    wide_enough = [w for w in WIDTHS if column or w >= 0.95 * REDUCTION * width]
    figure.set_size_inches(min(wide_enough, default=WIDTHS[-1]), REDUCTION * height)


def log_ticks(axis: Any, multiples: Sequence[int]) -> None:
    """Plain numbers on a logarithmic axis, at these multiples of each power of ten."""
    axis.set_major_locator(LogLocator(subs=multiples))
    axis.set_major_formatter(FuncFormatter(lambda value, _: f"{value:g}"))
    axis.set_minor_formatter(NullFormatter())


def palette(levels: Sequence[str]) -> dict[str, Any]:
    """A colour per level that stays distinct under colour blindness."""
    many = map(to_hex, mpl.colormaps["viridis"](np.linspace(0.05, 0.9, len(levels))))
    return dict(zip(levels, COLOURS if len(levels) <= len(COLOURS) else many, strict=False))


def legend(
    figure: Figure,
    entries: Mapping[str, Mapping[str, Any]],
    title: str | None = None,
    above: bool = False,
) -> None:
    """A legend beside or `above` the panels. `entries` maps each label to `Line2D` keywords."""
    handles = [Line2D([], [], **style) for style in entries.values()]
    if figure.get_figwidth() > WIDTHS[0] and not above:
        figure.legend(handles, list(entries), title=title, loc="outside right upper")
        return
    # A column has no room beside the panel, and the place above it is the title's.
    room = max(1, int(14 * figure.get_figwidth() / (6 + max(map(len, entries), default=0))))
    rows = math.ceil(len(entries) / room)
    across = math.ceil(len(entries) / rows) if rows else 1  # equally long rows
    order = sorted(range(len(entries)), key=lambda i: i % across)  # Matplotlib fills columns first
    handles, labels = [handles[i] for i in order], [[*entries][i] for i in order]
    place: Any = "outside upper center" if above else "outside lower center"
    shown = figure.legend(handles, labels, title=title, loc=place, ncols=across, columnspacing=1.2)
    shown.set_gid("legend_above" if above else None)
    figure.set_figheight(figure.get_figheight() + shown.get_window_extent().height / figure.dpi)


@dataclass(frozen=True)
class Look:
    """How one dataset is drawn: colour follows one between factor, and the others make panels."""

    factor: str | None = None
    levels: tuple[str, ...] = (EVERYONE,)
    panel_factors: tuple[str, ...] = ()
    axis_labels: Mapping[str, str] = field(default_factory=dict)
    colours: Mapping[str, str] = field(default_factory=dict)
    """The dataset's own, by level."""

    @classmethod
    def of(
        cls,
        table: pd.DataFrame,
        between: Sequence[str],
        colour_by: str | None = None,
        axis_labels: Mapping[str, str] | None = None,
        colours: Mapping[str, str] | None = None,
    ) -> "Look":
        """The look of a table whose `between` columns are categorical."""
        if not between:
            return cls(axis_labels=axis_labels or {})
        factor = colour_by or max(between, key=lambda name: len(table[name].cat.categories))
        others = tuple(name for name in between if name != factor)
        return cls(factor, tuple(table[factor].cat.categories), others, axis_labels or {}, colours or {})

    def label(self, column: str) -> str:
        """The axis label of a stimulus column, with its units."""
        return self.axis_labels.get(column, column)

    def unit(self, column: str) -> str:
        """What its label has in brackets at the end."""
        found = re.search(r"\(([^()]+)\)$", self.label(column))
        return found[1] if found else ""

    def colour(self, level: str) -> Any:
        return self.colours.get(level) or palette(self.levels)[level]

    def marks(self, level: str) -> dict[str, Any]:
        """A level's colour and marker, as keywords for matplotlib."""
        return {"color": self.colour(level), "marker": MARKERS[self.levels.index(level) % len(MARKERS)]}

    def by_colour(self, table: pd.DataFrame) -> list[tuple[str, pd.DataFrame]]:
        """The rows of `table` per level of the colour factor."""
        if self.factor is None:
            return [(EVERYONE, table)]
        return [(str(level), rows) for level, rows in table.groupby(self.factor, observed=True)]

    def add_legend(self, figure: Figure) -> None:
        if self.factor is not None:
            legend(figure, {level: self.marks(level) for level in self.levels}, self.factor)


def by_panel(table: pd.DataFrame, factors: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """The rows of `table` per combination of `factors`, each with a title."""
    if not factors:
        return [("", table)]
    return [
        (", ".join(f"{factor} = {level}" for factor, level in zip(factors, levels, strict=True)), rows)
        for levels, rows in table.groupby(list(factors), observed=True)
    ]


def mark_simulated(figure: Figure, mark: str) -> Figure:
    """Say in the figure itself that its people are simulated, so that the fact travels with the file."""
    for shown in figure.legends:
        if shown.get_gid() == "legend_above":  # it has the title's place
            shown.set_title(f"{mark.capitalize()}\n{shown.get_title().get_text()}".strip())
            return figure
    title = figure.get_suptitle()
    if "simulated" not in title.lower():
        text = f"{title} ({mark})" if title else mark.capitalize()
        figure.suptitle(text, fontsize="medium", color=GREY)
    return figure
