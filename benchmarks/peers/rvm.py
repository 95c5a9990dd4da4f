"""The relevance vector machine, kernel included, against fastrvm."""

import statistics
from functools import partial
from pathlib import Path

from harness.data import cohort, rmse
from harness.job import Array, Contest, Job, read_column, write_spec, write_table

# By name: the number of inputs, the kernel's gamma, and the speed wanted.
SHAPES = {"wide": (7, 1.0, 3), "narrow": (7, 10.0, 3), "200-input": (200, 0.05, 2)}
# By training rows. The two sides reach different local optima, which on one table can differ by over 1% in
# RMSE either way, so each fit gets a table of its own.
TABLES = {900: 30, 3000: 4, 8000: 2}


def prepare(rows: int, inputs: int, gamma: float, folder: Path) -> Contest:
    """Each table's last fifth is its test set."""
    from fastrvm import RVR

    tables = [cohort(rows + rows // 4, inputs, seed=seed) for seed in range(TABLES[rows])]

    def score(x: Array, y: Array) -> float:
        return rmse(y[rows:], RVR(gamma=gamma, fit_intercept=True).fit(x[:rows], y[:rows]).predict(x[rows:]))

    spec = {
        "dataset": {
            "sweep": [write_table(folder / f"{seed}.csv", *table) for seed, table in enumerate(tables)]
        },
        "split": {"type": "holdout", "test": 0.2, "shuffle": False},
        "input_scaling": "none",
        "model": {"type": "rvm", "kernel": {"type": "rbf", "gamma": gamma}},
        "metrics": ["rmse"],
    }
    return Contest(
        write_spec(folder, spec),
        {"fastrvm": lambda: statistics.mean(score(x, y) for x, y in tables)},
        accuracy=lambda out: statistics.mean(read_column(out / "summary.csv", "rmse")),
    )


JOBS = [
    Job(
        f"rvm/{rows}/{width}",
        f"RVM, {rows:,} rows, {width} RBF",
        f"{tables} fits",
        target,
        partial(prepare, rows, inputs, gamma),
        pypi=["fastrvm", "scikit-learn"],
    )
    for rows, tables in TABLES.items()
    for width, (inputs, gamma, target) in SHAPES.items()
    if rows * inputs < 1_000_000
]
