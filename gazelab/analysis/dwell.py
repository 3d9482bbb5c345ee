"""The classic smooth map: each fixation's duration spread as a Gaussian around where it fell."""

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from gazelab.analysis.hits import OUTSIDE, area_rows
from gazelab.domain.gaze import EDGES, Gaze

_GRID_COLUMNS = 240


def dwell_grid(fixations: pd.DataFrame, width_px: int, height_px: int, sigma_px: float) -> NDArray[np.float64]:
    """(rows, columns) over the screen. A fixation adds its whole duration where it fell, and less further away."""

    def falloff(positions: pd.Series, size_px: int, cells: int) -> NDArray[np.float64]:
        centres = (np.arange(cells) + 0.5) * size_px / cells
        # Capped, since products of vanishingly small numbers are very slow.
        return np.exp(-0.5 * np.minimum(((positions.to_numpy()[:, None] - centres) / sigma_px) ** 2, 100))

    across = falloff(fixations["x_px"], width_px, _GRID_COLUMNS)
    down = falloff(fixations["y_px"], height_px, max(1, round(_GRID_COLUMNS * height_px / width_px)))
    return (down * fixations["duration_ms"].to_numpy()[:, None]).T @ across


def on_first_layout(gaze: Gaze) -> pd.DataFrame:
    """The fixations that count, from trials of one text, as they would lie on the first trial's pages.

    A trial laid out like the first keeps its positions. In any other, such as one from a smaller screen, a fixation
    keeps its place within its word's box, and one outside the text is left out.
    """
    boxes = gaze.areas[[*EDGES, "page"]].to_numpy(float)
    layouts = boxes.reshape(len(gaze.trials), -1, boxes.shape[1])  # (trials, words, edges and page)
    fixations = gaze.fixations
    placed = fixations[["x_px", "y_px", "page"]].to_numpy(float, copy=True)
    alike = np.isclose(layouts, layouts[0], equal_nan=True).all(axis=(1, 2))
    moved = ~alike[fixations["trial"]] | np.isnan(placed).any(axis=1)
    if moved.any():
        area = area_rows(gaze)[moved]
        own, target = boxes[area], np.where((area == OUTSIDE)[:, None], np.nan, layouts[0, area % layouts.shape[1]])
        within = np.nan_to_num((placed[moved, :2] - own[:, :2]) / np.maximum(own[:, 2:4] - own[:, :2], 1), nan=0.5)
        placed[moved] = np.column_stack([target[:, :2] + within * (target[:, 2:4] - target[:, :2]), target[:, 4]])
    fixations = fixations.assign(x_px=placed[:, 0], y_px=placed[:, 1], page=placed[:, 2])
    return fixations[~fixations["discarded"]].dropna(subset=["x_px", "y_px", "duration_ms"])
