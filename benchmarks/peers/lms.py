"""The quiniela paper's Prueba 2, against the plain loop in Armadillo and in Numba."""

from functools import partial
from pathlib import Path
from statistics import fmean

import numpy as np

from harness.job import ROOT, Array, Contest, Job, program, read_column, write_spec
from harness.native import compiled

PAIRINGS = ROOT / "experiments/quiniela/pairings.csv"
RATE = 0.0015
REPEATS = 1000


def plain_lms(x: Array, y: Array, seed: int) -> float:
    """The lowest validation error, by one matrix-vector product for each update. `x` has the constant."""
    np.random.seed(seed)  # noqa: NPY002 (Numba has no default_rng)
    training_rows = len(y) * 4 // 5
    best = np.inf
    for _ in range(10):
        order = np.random.permutation(len(y))  # noqa: NPY002
        held_x, held_y = x[order[training_rows:]], y[order[training_rows:]]
        weights = np.ones(x.shape[1])
        for row in order[:training_rows]:
            weights += RATE * (y[row] - weights @ x[row]) * x[row]
            errors = held_x @ weights - held_y
            best = min(best, float(errors @ errors) / 2 / len(errors))
    return best


def prepare(subsets: list[int], folder: Path) -> Contest:
    """Each side reports its mean validation error."""
    from numba import njit

    table = np.loadtxt(PAIRINGS, delimiter=",", skiprows=1)
    table = np.repeat(table, np.where(table[:, -1] == 1, 1, 9), axis=0)
    np.savetxt(folder / "table.txt", table)
    y = table[:, -1].copy()
    inputs = [np.column_stack([table[:, :count], np.ones(len(y))]) for count in subsets]
    jitted = njit(fastmath={"reassoc", "contract"})(plain_lms)
    jitted(inputs[0], y, 0)

    armadillo = compiled("lms_armadillo", [f"-I{ROOT}/src", f"-I{ROOT}/tests"])
    peers = {
        "Armadillo loop": program(armadillo, folder / "table.txt", *map(str, (RATE, REPEATS, *subsets))),
        "Numba": lambda: fmean(jitted(x, y, seed) for x in inputs for seed in range(REPEATS)),
    }
    spec = {
        "dataset": {"path": str(PAIRINGS), "target": "label"},
        "features": {"first": {"sweep": subsets}},
        "split": {"type": "file", "path": str(PAIRINGS.with_name("matchday17.csv"))},
        "resample": "repeat_minority",
        "repeats": REPEATS,
        "model": {"type": "lms", "learning_rate": RATE},
        "metrics": ["mse", "hits", "rmse", "mape"],
    }
    return Contest(
        write_spec(folder, spec),
        peers,
        accuracy=lambda out: fmean(read_column(out / "summary.csv", "validation_error")),
    )


JOBS = [
    Job(
        f"lms/{name}",
        f"LMS, Prueba 2, {title}",
        f"{REPEATS * len(subsets):,} fits",
        20,
        partial(prepare, subsets),
        pypi=["numba", "scipy"],
        metric="validation_error",
    )
    for name, title, subsets in [
        ("26", "26 inputs", [26]),
        ("all", "26, 20, 10 and 6 inputs", [26, 20, 10, 6]),
    ]
]
