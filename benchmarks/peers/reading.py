"""Reading a large CSV file, against polars and pandas. benchmarks/reading.cpp measures the memory."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

from harness.data import rmse, write_measurements
from harness.job import Contest, Job, program, write_spec

COLUMNS = 30
# Faster than the version in pins.txt, which statsforecast holds back; so it gets a process of its own.
PANDAS = "3.1.2"
PEER = """
import sys, time, pandas
pandas.set_option("mode.max_threads", 1)
pandas.read_csv(sys.argv[1])  # Warms it up.
wall, cpu = time.perf_counter(), time.process_time()
y = pandas.read_csv(sys.argv[1])["y"].to_numpy()
error = y[len(y) // 2 :] - y[: len(y) // 2].mean()
print(time.perf_counter() - wall, time.process_time() - cpu, (error**2).mean() ** 0.5)
"""


def prepare(rows: int, folder: Path) -> Contest:
    """Both sides parse every column, then score the mean of the first half of the rows on the second."""
    import polars as pl

    packages = Path(os.environ["RUNNER_BENCH_CACHE"]) / f"pandas-{PANDAS}"
    if not packages.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(packages)]
        subprocess.run([*pip, f"pandas=={PANDAS}", f"numpy=={np.__version__}"], check=True, stdout=sys.stderr)

    path = folder / "wide.csv"
    dataset = write_measurements(path, rows, COLUMNS - 1)

    def by_polars() -> float:
        y = pl.read_csv(path)["y"].to_numpy()
        return rmse(y[rows // 2 :], y[: rows // 2].mean())

    by_polars()
    peer = program("env", f"PYTHONPATH={packages}", sys.executable, "-c", PEER, path)
    spec = {
        "dataset": dataset,
        "features": ["x1"],
        "split": {"type": "holdout", "test": 0.5, "shuffle": False},
        "model": "mean",
        "metrics": ["rmse"],
    }
    return Contest(
        write_spec(folder, spec), {f"pandas {PANDAS} read_csv": peer, "polars read_csv": by_polars}
    )


JOBS = [
    Job(
        f"reading/{rows}",
        f"Reading {rows:,} rows of {COLUMNS} columns",
        "1 file",
        1,
        partial(prepare, rows),
        pypi=["polars"],
    )
    for rows in (100_000, 1_000_000)
]
