"""Reading a large CSV file, against polars and pandas. benchmarks/reading.cpp measures the memory."""

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import numpy as np

from harness.data import write_measurements
from harness.job import Contest, Job, Peer, program, write_spec

COLUMNS = 30
# Faster than the version in pins.txt, which statsforecast holds back; so it gets a process of its own.
PANDAS = "3.1.2"
# A process of its own also lets polars have another number of threads than the harness's.
PEER = """
import importlib, sys, time
library = importlib.import_module(sys.argv[1])
if sys.argv[1] == "pandas":
    library.set_option("mode.max_threads", 1)
for _ in range(3):  # The first two warm it up.
    wall, cpu = time.perf_counter(), time.process_time()
    y = library.read_csv(sys.argv[2])["y"].to_numpy()
    error = y[len(y) // 2 :] - y[: len(y) // 2].mean()
print(time.perf_counter() - wall, time.process_time() - cpu, (error**2).mean() ** 0.5)
"""


def pandas_peer(path: Path) -> Peer:
    """On one thread."""
    packages = Path(os.environ["RUNNER_BENCH_CACHE"]) / f"pandas-{PANDAS}"
    if not packages.exists():
        pip = [sys.executable, "-m", "pip", "install", "--quiet", "--target", str(packages)]
        subprocess.run([*pip, f"pandas=={PANDAS}", f"numpy=={np.__version__}"], check=True, stdout=sys.stderr)
    return program("env", f"PYTHONPATH={packages}", sys.executable, "-c", PEER, "pandas", path)


def prepare(rows: int, threads: int, folder: Path) -> Contest:
    """Both sides parse every column, then score the mean of the first half of the rows on the second."""
    path = folder / "wide.csv"
    spec = {
        "dataset": write_measurements(path, rows, COLUMNS - 1),
        "features": ["x1"],
        "split": {"type": "holdout", "test": 0.5, "shuffle": False},
        "model": "mean",
        "metrics": ["rmse"],
    }
    polars = program("env", f"POLARS_MAX_THREADS={threads}", sys.executable, "-c", PEER, "polars", path)
    peers = {"polars read_csv": polars}
    if threads == 1:
        peers[f"pandas {PANDAS} read_csv"] = pandas_peer(path)
    return Contest(write_spec(folder, spec), peers, peers_read=True)


JOBS = [
    Job(
        f"reading/{rows}" if threads == 1 else f"reading/threads/{rows}",
        f"Reading {rows:,} rows of {COLUMNS} columns" + (f", on {threads} threads" if threads > 1 else ""),
        "1 file",
        1,
        partial(prepare, rows, threads),
        pypi=["polars"],
        threads=threads,
    )
    for rows, threads in ((100_000, 1), (1_000_000, 1), (1_000_000, 2))
]
