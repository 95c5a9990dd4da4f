"""Ridge regression, over a grid and from a large file, against scikit-learn."""

import math
from functools import partial
from pathlib import Path

import numpy as np

from harness.data import cohort, kfold_rmse, write_measurements
from harness.job import Array, Contest, Job, write_spec, write_table


def prepare_grid(rows: int, folder: Path) -> Contest:
    """Both sides fit the scaler inside each fold. A practised user gives Ridge all the penalties at once."""
    from sklearn.linear_model import Ridge
    from sklearn.model_selection import KFold
    from sklearn.preprocessing import StandardScaler

    ridges = np.logspace(-3, 3, 200)
    x, y = cohort(rows)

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


def prepare_file(rows: int, inputs: int, folder: Path) -> Contest:
    """Both sides read the file, and score one penalty on five folds."""
    import polars as pl
    from sklearn.linear_model import Ridge

    dataset = write_measurements(folder / "table.csv", rows, inputs)

    def predict(train_x: Array, train_y: Array, test_x: Array) -> Array:
        return np.asarray(Ridge(1.0, copy_X=False).fit(train_x, train_y).predict(test_x))

    def peer() -> float:
        table = pl.read_csv(folder / "table.csv").to_numpy()
        return kfold_rmse(table[:, :-1], table[:, -1], 5, predict)

    peer()
    spec = {
        "dataset": dataset,
        "split": {"type": "kfold", "folds": 5, "shuffle": False},
        "model": {"type": "linear", "ridge": 1},
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {"polars read_csv, Ridge": peer}, peers_read=True)


JOBS = [
    Job(
        f"ridge/grid/{rows}",
        f"Scaling and ridge, {rows:,} rows",
        "200 settings x 5 folds",
        target,
        partial(prepare_grid, rows),
        pypi=["scikit-learn"],
    )
    for rows, target in ((900, 1), (30_000, 2))
] + [
    Job(
        f"ridge/file/{rows}x{inputs}",
        f"Ridge from a file of {rows:,} x {inputs:,}",
        "5 folds",
        2,
        partial(prepare_file, rows, inputs),
        pypi=["polars", "scikit-learn"],
    )
    for rows, inputs in ((200_000, 30), (20_000, 300), (300, 5_000))
]
