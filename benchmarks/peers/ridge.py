"""Scaling and ridge regression over a grid, against scikit-learn."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from harness.data import cohort
from harness.job import Contest, Job, write_spec, write_table


def prepare(folder: Path) -> Contest:
    """Both sides fit the scaler inside each fold. A practised user gives Ridge all the penalties at once."""
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import StandardScaler

    ridges = np.logspace(-3, 3, 200)
    x, y = cohort(900)

    def by_vector(solver: str) -> float:
        errors = np.zeros(len(ridges))
        for train, test in KFold(5).split(x):
            scaler = StandardScaler().fit(x[train])
            model = Ridge(ridges, solver=solver).fit(scaler.transform(x[train]), np.tile(y[train, None], 200))
            errors += np.sum((model.predict(scaler.transform(x[test])) - y[test, None]) ** 2, axis=0)
        return math.sqrt(errors.min() / len(y))

    spec = {
        "dataset": write_table(folder / "cohort.csv", x, y),
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "preprocess": ["standardize"],
        "model": {"type": "linear", "ridge": {"sweep": ridges.tolist()}},
        "metrics": ["rmse"],
    }
    peers = {f"Ridge(alpha=vector, solver={name})": partial(by_vector, name) for name in ("cholesky", "svd")}
    return Contest(write_spec(folder, spec), peers)


JOBS = [
    Job("ridge", "Scaling and ridge, 900 rows", "200 settings x 5 folds", 1, prepare, pypi=["scikit-learn"])
]
