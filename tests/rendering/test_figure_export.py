"""Figures that are written with matplotlib."""

import io

import numpy as np

from tui_bandit.rendering import figure_export
from tui_bandit.rendering.axes import Axis
from tui_bandit.rendering.charts import Chart, Plot, Series
from tui_bandit.rendering.styled_text import TextStyle


def test_y_axis_contains_the_confidence_band(monkeypatch):
    figures = []
    monkeypatch.setattr(figure_export, "save_figure", lambda figure, *arguments: figures.append(figure))
    series = Series([0, 10], [0, 1], TextStyle.REWARD, band=np.full(2, 3.0))
    plot = Plot("Average reward", "steps", Chart(Axis(0, 10), Axis(0, 1), (series,)))

    figure_export.write_figure([plot], "title", "caption", io.BytesIO(), "png")

    assert figures[0].axes[0].get_ylim() == (-3, 4)
