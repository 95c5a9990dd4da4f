"""The relevance vector machine, kernel included, against fastrvm."""

from functools import partial
from pathlib import Path

import numpy as np

from harness.data import cohort, kfold_rmse
from harness.job import Array, Contest, Job, write_spec, write_table

GAMMAS = {"wide": 1.0, "narrow": 10.0}
FOLDS = {900: 31, 3000: 4, 8000: 2}  # By training rows. Each fold is a fit on different rows.


def prepare(rows: int, gamma: float, folder: Path) -> Contest:
    """Cross-validation on a table just large enough for each fold to train on `rows`."""
    from fastrvm import RVR

    folds = FOLDS[rows]
    x, y = cohort(rows * folds // (folds - 1))

    def predict(train_x: Array, train_y: Array, test_x: Array) -> Array:
        return np.asarray(RVR(gamma=gamma, fit_intercept=True).fit(train_x, train_y).predict(test_x))

    spec = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": {"type": "kfold", "folds": folds, "shuffle": False},
        "input_scaling": "none",
        "model": {"type": "rvm", "kernel": {"type": "rbf", "gamma": gamma}},
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {"fastrvm": lambda: kfold_rmse(x, y, folds, predict)})


JOBS = [
    Job(
        f"rvm/{rows}/{width}",
        f"RVM, {rows:,} rows, {width} RBF",
        f"{folds} fits",
        3,
        partial(prepare, rows, gamma),
        pypi=["fastrvm", "scikit-learn"],
    )
    for rows, folds in FOLDS.items()
    for width, gamma in GAMMAS.items()
]
