"""Reading a large CSV file, against pandas. benchmarks/reading.cpp measures the memory."""

from functools import partial
from pathlib import Path

import numpy as np

from harness.data import rmse
from harness.job import Contest, Job, write_spec

COLUMNS = 30


def prepare(rows: int, folder: Path) -> Contest:
    """Both sides parse every column, then score the mean of the first half of the rows on the second."""
    import pandas  # type: ignore[import-untyped,import-not-found,unused-ignore]

    path = folder / "wide.csv"
    names = [f"x{column}" for column in range(1, COLUMNS)] + ["y"]
    values = np.random.default_rng(1).normal(100, 30, size=(rows, COLUMNS))
    # Counts, and measurements of one to four decimals.
    formats = [f"%.{column % 5}f" for column in range(COLUMNS)]
    np.savetxt(path, values, fmt=formats, delimiter=",", header=",".join(names), comments="")

    def peer() -> float:
        y = pandas.read_csv(path)["y"].to_numpy()
        return rmse(y[rows // 2 :], y[: rows // 2].mean())

    spec = {
        "dataset": {"path": str(path), "target": "y"},
        "features": ["x1"],
        "split": {"type": "holdout", "test": 0.5, "shuffle": False},
        "model": "mean",
        "metrics": ["rmse"],
    }
    return Contest(write_spec(folder, spec), {"pandas.read_csv": peer})


JOBS = [
    Job(
        f"reading/{rows}",
        f"Reading {rows:,} rows of {COLUMNS} columns",
        "1 file",
        1,
        partial(prepare, rows),
        pypi=["pandas"],
    )
    for rows in (100_000, 1_000_000)
]
