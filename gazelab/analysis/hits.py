"""Which interest area each fixation is in."""

import numpy as np
from numpy.typing import NDArray

from gazelab.domain.gaze import Gaze

OUTSIDE = -1


def area_rows(gaze: Gaze) -> NDArray[np.int64]:
    """For each fixation, the row in `gaze.areas` that holds it, or OUTSIDE.

    A box holds left <= x < right and top <= y < bottom, on the page that was visible. Where the fixation has
    no position or the area no edges, the fixation's own area id decides.
    """
    trials = np.arange(len(gaze.trials) + 1)
    fixation_bounds = np.searchsorted(gaze.fixations["trial"], trials)
    area_bounds = np.searchsorted(gaze.areas["trial"], trials)
    fixations = gaze.fixations[["x_px", "y_px", "page", "area_id"]].to_numpy(float)
    areas = gaze.areas[["left", "top", "right", "bottom", "page", "area_id"]].to_numpy(float)
    rows = np.full(len(fixations), OUTSIDE)
    for trial in trials[:-1]:
        own = slice(*fixation_bounds[trial : trial + 2])
        x, y, page, given_id = fixations[own].T[:, :, None]
        left, top, right, bottom, area_page, area_id = areas[slice(*area_bounds[trial : trial + 2])].T
        if len(area_id):
            inside = (left <= x) & (x < right) & (top <= y) & (y < bottom) & (page == area_page)
            inside = np.where(np.isnan(x + y) | np.isnan(left), given_id == area_id, inside)
            rows[own] = np.where(inside.any(1), area_bounds[trial] + inside.argmax(1), OUTSIDE)
    return rows
