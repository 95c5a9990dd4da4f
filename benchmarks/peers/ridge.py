"""Scaling and ridge regression over a grid, against scikit-learn."""

from pathlib import Path

import numpy as np

from harness.grid_search import grid_search_contest
from harness.job import Contest, Job


def prepare(folder: Path) -> Contest:
    """Both sides fit the scaler inside each fold."""
    from sklearn.linear_model import Ridge
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    ridges = np.logspace(-3, 3, 200).tolist()
    spec = {"preprocess": ["standardize"], "model": {"type": "linear", "ridge": {"sweep": ridges}}}
    return grid_search_contest(
        folder, spec, make_pipeline(StandardScaler(), Ridge()), {"ridge__alpha": ridges}
    )


JOBS = [
    Job("ridge", "Scaling and ridge, 900 rows", "200 settings x 5 folds", 50, prepare, pypi=["scikit-learn"])
]
