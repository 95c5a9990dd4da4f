"""Support vector regression over a grid, against scikit-learn."""

from pathlib import Path

from harness.grid_search import grid_search_contest
from harness.job import Contest, Job

COSTS = [0.1, 0.3, 1.0, 3.0, 10.0]
GAMMAS = [0.1, 0.3, 1.0, 3.0, 10.0]


def prepare(folder: Path) -> Contest:
    """The table is in [0, 1] already, so neither side scales it. The other defaults agree."""
    from sklearn.svm import SVR

    model = {"type": "svr", "c": {"sweep": COSTS}, "kernel": {"type": "rbf", "gamma": {"sweep": GAMMAS}}}
    spec = {"input_scaling": "none", "target_scaling": "none", "model": model}
    return grid_search_contest(folder, spec, SVR(), {"C": COSTS, "gamma": GAMMAS})


JOBS = [Job("svr", "SVR, 900 rows", "25 settings x 5 folds", 2, prepare, pypi=["scikit-learn"])]
