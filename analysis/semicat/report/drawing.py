"""A page's figures as files."""

import io
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from semicat.report.blocks import Page, Plot
from semicat.report.labels import relabel_figure

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_NO_DATE: dict[str, dict[str, Any]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}


def finished(plot: Plot, page: Page) -> "Figure":
    """The figure with the dataset's labels, and marked if its people are simulated. Call it once."""
    from semicat.report.style import mark_simulated  # a page without figures never loads matplotlib

    relabel_figure(plot.figure, page.labels)
    return mark_simulated(plot.figure, page.mark) if page.is_simulated(plot) else plot.figure


def draw(plot: Plot, page: Page, formats: Iterable[str]) -> dict[str, bytes]:
    from semicat.report.style import lay_out

    figure, drawn = finished(plot, page), {}
    lay_out(figure)
    for form in dict.fromkeys(formats):
        buffer = io.BytesIO()
        figure.savefig(buffer, format=form, metadata=_NO_DATE[form])
        drawn[form] = buffer.getvalue()
    return drawn
