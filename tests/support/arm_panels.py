"""Draws the arm panels without an app, and reads values back from their cells."""

import re
from dataclasses import dataclass

import numpy as np

from tui_bandit.ui.panels.arms import draw_arm_panels
from tui_bandit.ui.panels.layout import Layout, compute_layout
from tui_bandit.ui.panels.rows import ArmRows

WINDOW_SIZES = [(80, 24), (120, 40), (160, 48), (240, 60)]

_STATUS_AND_FOOTER_HEIGHT = 2


@dataclass
class DrawnPanel:
    """The lines of one panel, including its border."""

    lines: list
    layout: Layout

    @property
    def text(self):
        return "\n".join(map(str, self.lines))

    def get_arm_lines(self, arm):
        start = self.layout.first_row_top + arm * self.layout.row_height
        return self.lines[start : start + self.layout.row_height]

    def get_text_line(self, arm):
        return self.get_arm_lines(arm)[self.layout.text_line_index]

    def find_column(self, arm, glyphs):
        """Return the column of the first of `glyphs` in the lines of `arm`, or None."""
        for line in self.get_arm_lines(arm):
            match = re.search(f"[{glyphs}]", line.cells)
            if match:
                return match.start()
        return None

    def get_styled_text(self, arm, style):
        line = self.get_text_line(arm)
        return "".join(cell for cell, code in zip(line.cells, line.styles, strict=True) if code == style)

    def read_ticks(self):
        """Return the value of each label of the ruler, by column."""
        labels = re.finditer(r"-?[\d.]+", self.lines[-1].cells)
        return {label.start() + len(label[0]) // 2: float(label[0]) for label in labels}

    def compute_column(self, value):
        """Return the fractional column at which the ruler puts `value`."""
        ticks = self.read_ticks()
        slope, intercept = np.polyfit(list(ticks.values()), list(ticks), deg=1)
        return slope * value + intercept


def create_rows(timeline, step_phase=0, **options):
    step = timeline.preview_next_step() if step_phase else timeline.get_last_step()
    arms = range(timeline.problem.arms)
    return ArmRows(timeline.current_snapshot, step, arms, -1, False, step_phase=step_phase, **options)


def draw_panels(rows, size):
    """Return each `DrawnPanel` of a window of `size`, by name."""
    width, height = size
    layout = compute_layout(width, height - _STATUS_AND_FOOTER_HEIGHT, rows.problem.arms)
    block = draw_arm_panels(rows, layout)
    panels = {}
    for name in ("values", "outlook", "counts"):
        area = block.find_panel_area(name)
        panels[name] = DrawnPanel([line.slice_cells(area.x, area.right) for line in block.lines], layout)
    return panels
